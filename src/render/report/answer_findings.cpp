// What `check` says of the devices.
#include <algorithm>
#include <set>

#include "render/html/page.hpp"
#include "render/report/answers.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostDevices = 100;
constexpr std::size_t kMostFindingsEach = 30;

// A run with findings, or a host that lacks a device.
struct Suspect {
  const Run* run = nullptr;
  bool isHost = false;
  std::vector<const Finding*> findings;
  bool faulty = false;   // more than unchecked
  bool broken = false;   // worse than slow
  double shortfall = 1;  // how many times its set-up's median is better, in its worst figure

  std::string name() const {
    if (isHost) return run->result.fact("host_name");
    return whereaboutsOf(*run) + (run->label.empty() ? "" : fmt::format(" ({})", run->label));
  }
};

double shortfallOf(const Review& review, const Run& run, const std::string& key) {
  const Headline* own = run.result.findHeadline(key);
  for (const Measure& measure : review.headlines) {
    if (own == nullptr || measure.key != key || measure.unit != own->unit) continue;
    const auto& median = measure.figures[review.setupOf(run).index];
    if (median && own->value > 0) return measure.advantage(median->value, own->value);
  }
  return 1;
}

// The worst first. A host's missing device counts whichever of its runs the finding points to.
std::vector<Suspect> suspectsAmong(const Review& review, const Runs& runs) {
  using enum FindingKind;
  const std::set<const Run*> wanted(runs.begin(), runs.end());
  std::map<std::pair<std::size_t, bool>, Suspect> byOrigin;
  for (const Finding& finding : review.check.findings) {
    const Run* run = review.runs.at(finding.origin);
    const bool isHost = finding.kind == MissingDevice;
    // Another program's file has no figure that `check` could judge.
    if (finding.kind == Unchecked && !isVerified(*run)) continue;
    if (!isHost && !wanted.contains(run)) continue;
    Suspect& suspect =
        byOrigin.try_emplace({finding.origin, isHost}, Suspect{run, isHost}).first->second;
    suspect.findings.push_back(&finding);
    if (finding.kind == Unchecked) continue;
    suspect.faulty = true;
    suspect.broken |= finding.kind != Outlier && finding.kind != BelowPeak;
    suspect.shortfall = std::max(suspect.shortfall, shortfallOf(review, *run, finding.metric));
  }
  std::vector<Suspect> suspects;
  suspects.reserve(byOrigin.size());
  for (auto& [origin, suspect] : byOrigin) suspects.push_back(std::move(suspect));
  std::ranges::stable_sort(suspects, std::greater(), [](const Suspect& suspect) {
    return std::tuple(suspect.faulty, suspect.broken, suspect.shortfall);
  });
  return suspects;
}

Html wordsOn(const Finding& finding) {
  const Tone tone = finding.kind == FindingKind::Unchecked ? Tone::Warning : Tone::Bad;
  Html words =
      html("<div>{} {}</div>", tag(std::string(nameOf(finding.kind)), tone), finding.message);
  for (const std::string& advice : adviceOn(finding)) words += html("<p>{}</p>", withCode(advice));
  return words;
}

Html entryOf(const Suspect& suspect, std::size_t unfolded) {
  std::vector<Html> findings;
  for (const Finding* finding : suspect.findings) findings.push_back(wordsOn(*finding));
  if (findings.size() > kMostFindingsEach) {
    findings.resize(kMostFindingsEach);
    findings.push_back(html("<p><code>bench check</code> lists the rest.</p>"));
  }
  Html lead = html("<b>{}</b>", suspect.name());
  if (!suspect.isHost) {
    for (const std::string& mark : marksOfCard(*suspect.run)) lead += html("<p>{}</p>", mark);
    lead += html("<p>{}</p>", suspect.run->file);
  }
  return entry(lead, folded(findings, unfolded));
}

Html listOf(const std::vector<Suspect>& suspects) {
  constexpr std::size_t kUnfolded = 5;
  std::vector<Html> entries;
  for (std::size_t index = 0; index < std::min(suspects.size(), kMostDevices); ++index) {
    entries.push_back(entryOf(suspects[index], suspects.size() == 1 ? kUnfolded : 1));
  }
  if (suspects.size() > kMostDevices) {
    entries.push_back(
        entry(tag("not shown"), html("{}. <code>bench check</code> names them all.",
                                     counted(suspects.size() - kMostDevices, "more device"))));
  }
  return html(R"(<div class="suspects">{}</div>)", entryList(entries, kUnfolded));
}

Html notesOf(const CheckReport& check) {
  std::vector<Html> notes;
  notes.reserve(check.notes.size());
  for (const std::string& note : check.notes) notes.push_back(entry(tag("note"), html("{}", note)));
  return fold(
      html("{} on what was not judged, or is no reason to fail", counted(notes.size(), "note")),
      entryList(notes));
}

Html basisOf(const Review& review, const ReportOptions& options) {
  std::vector<std::string> unjudged;
  if (review.check.judged.againstLimits == 0) unjudged.emplace_back("limits (`--expect`)");
  if (!options.judgesDeviceCount)
    unjudged.emplace_back("the number of devices (`--expect_devices`)");
  if (!options.judgesAge && !options.isAcceptance) {
    unjudged.emplace_back("the age of the results (`--max_age`)");
  }
  const Html basis = html("<code>bench check</code>: {}.", review.check.judged.text());
  return unjudged.empty() ? basis : html("{} Not judged: {}.", basis, withCode(listed(unjudged)));
}

// "2 of 8 devices need attention: node3 1:0 and node5 1:2."
Html sentenceOn(const std::vector<Suspect>& suspects, const Runs& current, Outcome outcome) {
  const char* noun = devicesOf(current).size() == current.size() ? "device" : "run";
  const std::string all = counted(current.size(), noun);
  if (suspects.empty()) {
    return html("Nothing was found wrong with {}.",
                current.size() == 1 ? whereaboutsOf(*current.front()) : "any of the " + all);
  }
  std::vector<std::string> hosts;
  std::vector<std::string> names;
  for (const Suspect& suspect : suspects)
    (suspect.isHost ? hosts : names).push_back(suspect.name());
  Html sentence;
  if (!hosts.empty()) sentence = html("Devices are missing on {}. ", listed(hosts, 3));
  if (names.empty()) return sentence;
  const char* state = outcome == Outcome::NoAnswer ? "could not be judged"
                      : names.size() == 1          ? "needs attention"
                                                   : "need attention";
  if (current.size() == 1) return sentence + html("{} {}.", names.front(), state);
  return sentence + html("{} of {} {}: {}.", names.size(), all, state, listed(names, 3));
}

}  // namespace

OpeningAnswer findingsAnswer(const Review& review, const Runs& current,
                             const ReportOptions& options) {
  const auto suspects = suspectsAmong(review, current);
  const bool allVerified = std::ranges::all_of(current, [](auto* run) { return isVerified(*run); });
  if (suspects.empty() && !allVerified) {
    return {Outcome::NoAnswer,
            html("A plain Google Benchmark file holds only times, and nothing has checked them.")};
  }
  // Whoever asks whether a device is ready hears, as from `check`, that an unchecked one is not.
  const bool asksIfReady = options.isAcceptance || options.judgesLimits ||
                           options.judgesDeviceCount || options.judgesAge;
  const Outcome outcome = suspects.empty()                         ? Outcome::Passed
                          : suspects.front().faulty || asksIfReady ? Outcome::Failed
                                                                   : Outcome::NoAnswer;
  OpeningAnswer answer{outcome, sentenceOn(suspects, current, outcome), basisOf(review, options),
                       listOf(suspects) + notesOf(review.check)};
  if (current.size() < review.runs.size()) {
    const std::size_t earlier = suspectsAmong(review, review.runs).size() - suspects.size();
    answer.detail += html(" Only each device's latest run counts here.");
    if (earlier > 0)
      answer.detail += html(" There are findings in {} too.", counted(earlier, "earlier run"));
  }
  return answer;
}

}  // namespace clgauge
