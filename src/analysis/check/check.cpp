#include "analysis/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "analysis/check/hosts.hpp"
#include "analysis/check/second_look.hpp"
#include "common/text.hpp"
#include "common/timestamp.hpp"

namespace clgauge {
namespace {

// Each sees what those before it have found.
constexpr std::array kJudges = {judgeRun,    judgeAge,       judgeLimits,     judgePeaks,
                                judgeHealth, judgeEndurance, noteSecondLooks, explainFindings};

// A mistyped device turns its lines off, which must not go unsaid.
void noteUnusedDevices(const SpecTable& table, CheckReport& report) {
  std::set<std::string_view> devices;
  for (const Origin& origin : report.origins) devices.insert(origin.device);
  std::set<std::string_view> seen;
  for (const SpecLine& line : table.lines) {
    const auto isCovered = [&](std::string_view device) { return line.coversDevice(device); };
    if (!seen.insert(line.device).second || std::any_of(devices.begin(), devices.end(), isCovered))
      continue;
    report.notes.push_back(printable(fmt::format("{}: line {}: no result is of a device named '{}'",
                                                 table.source, line.line, line.device)));
  }
}

}  // namespace

void Check::add(const Result& result, const std::string& file) {
  const std::size_t origin = report_.origins.size();
  Judgement judgement;
  for (const auto judge : kJudges) judge(result, rules_, judgement);
  bool stale = false;
  for (Finding& finding : judgement.findings) {
    stale = stale || finding.kind == FindingKind::Stale;
    finding.origin = origin;
    report_.findings.push_back(std::move(finding));
  }
  for (const std::string& note : judgement.notes) originsByNote_[note].push_back(origin);
  report_.judged.verifiedRows += judgement.judged.verifiedRows;
  report_.judged.againstPeaks += judgement.judged.againstPeaks;
  report_.judged.againstLimits += judgement.judged.againstLimits;
  if (judgement.judged.againstPeaks + judgement.judged.againstLimits == 0) {
    originsWithoutABar_.push_back(origin);
  }
  report_.origins.push_back({.file = printable(file),
                             .host = result.fact("host_name"),
                             .device = result.fact("device_name"),
                             .selector = result.fact("device_selector"),
                             .uuid = result.fact("device_uuid"),
                             .pci = result.fact("pci_address"),
                             .serial = result.fact("serial_number"),
                             .id = identityOf(result),
                             .isCpu = isOfCpu(result),
                             .counts = !stale});
  if (const auto time = parseTimestamp(result.fact("date"))) originsByTime_.emplace(*time, origin);
  if (!stale) fleet_.add(result, origin);
}

void Check::addUnreadable(const std::string& file, const std::string& fault) {
  report_.findings.push_back({.kind = FindingKind::Unreadable,
                              .origin = report_.origins.size(),
                              .message = printable(fault)});
  report_.origins.push_back({.file = printable(file)});
}

CheckReport Check::report() const {
  CheckReport report = report_;
  for (const auto& [text, origins] : originsByNote_) {
    report.notes.push_back(
        report.origins.size() == 1 ? text : fmt::format("{} ({})", text, hostsOf(origins, report)));
  }
  if (rules_.peaks) noteUnusedDevices(*rules_.peaks, report);
  if (rules_.limits) noteUnusedDevices(*rules_.limits, report);
  if (!rules_.maxAgeSeconds) noteOldResults(report);
  const std::set<std::size_t> heldAgainstPeers = fleet_.reportTo(report);
  if (rules_.needsAJudgedFigure) requireAFigureOfEach(heldAgainstPeers, report);
  judgeHosts(rules_.devicesOnEachHost, report);
  std::stable_sort(report.findings.begin(), report.findings.end(),
                   [](const Finding& one, const Finding& other) {
                     return std::tie(one.origin, one.kind) < std::tie(other.origin, other.kind);
                   });
  return report;
}

// Right results alone don't show that a device is ready, since it may be ten times too slow.
void Check::requireAFigureOfEach(const std::set<std::size_t>& heldAgainstPeers,
                                 CheckReport& report) const {
  std::set<std::size_t> settled = heldAgainstPeers;
  for (const Finding& finding : report.findings) settled.insert(finding.origin);
  for (const std::size_t origin : originsWithoutABar_) {
    if (settled.contains(origin)) continue;
    report.findings.push_back(
        {.kind = FindingKind::Unchecked,
         .origin = origin,
         .message = "no figure was judged, since none has a peak, a limit or enough peers",
         .nextStep = "give peaks with --spec or limits with --expect, or make a default run"});
  }
}

// A node that wrote nothing this time may have left an earlier file in the folder.
void Check::noteOldResults(CheckReport& report) const {
  std::vector<std::size_t> old;
  for (const auto& [time, origin] : originsByTime_) {
    if (originsByTime_.rbegin()->first - time > 7 * kSecondsPerDay) old.push_back(origin);
  }
  if (old.empty()) return;
  report.notes.push_back(
      fmt::format("over a week older than the newest result: {}; --max_age makes that a finding",
                  hostsOf(old, report)));
}

}  // namespace clgauge
