#include "analysis/trend/trend.hpp"

#include <deque>
#include <iostream>

#include "cli/gate.hpp"
#include "cli/load_result.hpp"
#include "common/text.hpp"
#include "common/timestamp.hpp"
#include "render/trend_output.hpp"
#include "supervisor/console.hpp"

namespace clgauge {
namespace {

struct HistoryFiles {
  std::deque<Run> runs;  // whose rows are in the log
  RowLog log;
  std::vector<UnreadableRun> unreadable;
};

// One damaged file must not hide years of history. A name that leads nowhere is a slip, though.
HistoryFiles readHistory(const Arguments& arguments, const Thresholds& thresholds) {
  JudgedRows judged(arguments);
  const auto files = distinctResultFiles(arguments.operands());
  ResultQueue results(files);
  HistoryFiles history;
  for (std::size_t index = 0; index < files.size(); ++index) {
    try {
      Run run{files[index].string(), judged.of(results.next())};
      run.time = parseTimestamp(run.result.fact("date"));
      history.log.addAndShrink(history.runs.emplace_back(std::move(run)));
    } catch (const InputError& error) {
      std::error_code unreachable;
      if (!std::filesystem::exists(files[index], unreachable)) throw;
      history.unreadable.push_back({printable(files[index].string()), printable(error.what())});
    }
  }
  if (history.runs.empty()) throw InputError(history.unreadable.front().reason);
  judged.requireMatches(thresholds);
  return history;
}

ExitCode showTrend(const Arguments& arguments) {
  constexpr int kMostRecent = 1'000'000;
  const TrendRules rules{thresholdsOf(arguments),
                         static_cast<std::size_t>(arguments.wholeNumber("recent", 0, kMostRecent))};
  const HistoryFiles history = readHistory(arguments, rules.thresholds);
  Runs runs;
  for (const Run& run : history.runs) runs.push_back(&run);

  Trend trend = findTrend(runs, history.log, rules);
  trend.unreadable = history.unreadable;
  const std::string format = arguments.text("format");
  std::cout << (format == "json"       ? trendJson(trend)
                : format == "junit"    ? trendJunit(trend)
                : format == "markdown" ? trendMarkdown(trend)
                                       : trendText(trend, consoleStyle()));
  for (const UnreadableRun& file : trend.unreadable) printMessage(file.reason);
  return trend.verdict().exitCode();
}

const CommandRegistration kTrendCommand({
    .name = "trend",
    .summary = "Find the lasting steps and drifts in a history of result files. Each comes with "
               "the file where it began and what changed there. The exit code is 1 for a recent "
               "loss, a row that fails or a device that has stopped. A folder stands for the .json "
               "and .json.gz files in it and below it.",
    .operands = {"FILE...", 1, Operands::kAny},
    .flags = {thresholdFlag(),
              {"recent", "N",
               "For how many runs a loss gives exit 1. They count from the run at which it could "
               "first be told.",
               "5"},
              judgedRowsFlag(),
              verdictFormatFlag()},
    .examples = {"trend nightly/", "trend nightly/ --threshold=2 --recent=7 --format=junit"},
    .run = showTrend,
    .group = CommandGroup::Comparing,
});

}  // namespace
}  // namespace clgauge
