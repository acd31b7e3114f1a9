#include "cli/reporting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <numeric>
#include <random>

#include "analysis/check/check.hpp"
#include "analysis/figures/row_budget.hpp"
#include "cli/load_result.hpp"
#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/timestamp.hpp"
#include "metric/metric.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

// `report` was made of the runs in that order.
CheckReport inOrderOfRuns(CheckReport report, const std::vector<std::size_t>& order) {
  const std::vector<Origin> origins = report.origins;
  for (std::size_t place = 0; place < order.size(); ++place) {
    report.origins[order[place]] = origins[place];
  }
  for (Finding& finding : report.findings) finding.origin = order[finding.origin];
  std::ranges::stable_sort(report.findings, {}, &Finding::origin);
  return report;
}

struct Readings {
  std::vector<Run> runs;
  CheckReport check;
  RowLog log;
};

// In a fixed random order, so that the runs which keep their rows are a fair sample. Each is
// checked and logged while it is still whole.
Readings readRuns(const std::vector<LabelledFile>& files, CheckRules rules) {
  std::vector<std::size_t> order(files.size());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(files.size()));
  std::vector<Run> runs(files.size());
  std::vector<fs::path> shuffled;
  shuffled.reserve(files.size());
  for (const std::size_t index : order) shuffled.push_back(files[index].file);
  ResultQueue results(std::move(shuffled));
  RowBudget budget;
  RowLog log;
  Check check(std::move(rules));
  for (const std::size_t index : order) {
    Run& run = runs[index];
    run = {
        .file = files[index].file.string(), .result = results.next(), .label = files[index].label};
    run.time = parseTimestamp(run.result.fact("date"));
    check.add(run.result, run.file);
    log.add(run);
    budget.admit(run);
  }
  return {std::move(runs), inOrderOfRuns(check.report(), order), std::move(log)};
}

// The page gets passed around, so it names no folder unless two files share a name.
void shortenFileNames(std::vector<Run>& runs) {
  std::map<fs::path, std::size_t> uses;
  for (const Run& run : runs) ++uses[fs::path(run.file).filename()];
  for (Run& run : runs) {
    const fs::path name = fs::path(run.file).filename();
    run.file = printable(uses[name] == 1 ? name.string() : run.file);
  }
}

std::string titleOf(Family family) {
  constexpr std::array kTitles = {"Transfers",    "Arithmetic",   "Memory access",
                                  "Execution",    "API calls",    "Instructions",
                                  "Applications", "Stress tests", "Your kernels"};
  static_assert(kTitles.size() == static_cast<std::size_t>(Family::User) + 1);
  return kTitles.at(static_cast<std::size_t>(family));
}

std::vector<MetricNote> metricNotes() {
  std::vector<MetricNote> notes;
  for (const Metric& metric : catalogue()) {
    notes.push_back(
        {metric.name, metric.measures, titleOf(metric.family), metric.isLevel0(), metric.title});
  }
  return notes;
}

void warnOfIdleReferences(const std::vector<ReferenceColumn>& references,
                          const std::vector<Run>& runs) {
  Runs all;
  for (const Run& run : runs) all.push_back(&run);
  const auto rows = references.empty() ? std::vector<Measure>() : rowMeasures({all});
  for (const ReferenceColumn& reference : references) {
    if (reference.coversAny(rows)) continue;
    std::cerr << fmt::format("clgauge: warning: {} has no rate for any row that was measured\n",
                             printable(reference.title));
  }
}

}  // namespace

void writeReport(const std::vector<LabelledFile>& files, const std::string& out,
                 const std::vector<ReferenceColumn>& references, ReportOptions options,
                 CheckRules rules) {
  options.judgesLimits = rules.limits.has_value();
  options.judgesDeviceCount = rules.devicesOnEachHost > 0;
  options.judgesAge = rules.maxAgeSeconds.has_value();
  auto [runs, check, log] = readRuns(files, std::move(rules));
  options.log = &log;
  if (!options.check) options.check = std::move(check);
  shortenFileNames(runs);
  warnOfIdleReferences(references, runs);
  const std::string text = reportPage(runs, metricNotes(), references, options);
  if (out == "-") {
    std::cout << text;
    return;
  }
  try {
    replaceFile(out, text);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot write '{}': {}", out, error.code().message()));
  }
  std::cerr << fmt::format("clgauge: wrote {}\n", printable(out));
}

void writeAcceptanceReport(const std::vector<fs::path>& files, const std::string& out,
                           const CheckReport& verdict, const CheckRules& rules) {
  std::vector<LabelledFile> inputs;
  inputs.reserve(files.size());
  for (const fs::path& file : files) inputs.push_back({file});
  writeReport(inputs, out, {}, {.check = verdict, .isAcceptance = true}, rules);
}

}  // namespace clgauge
