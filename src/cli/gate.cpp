#include "cli/gate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "common/text.hpp"
#include "metric/metric.hpp"
#include "render/comparison_output.hpp"
#include "results/row_filter.hpp"

namespace clgauge {

Flag thresholdFlag() {
  return {.name = "threshold",
          .value = "[REGEX=]PERCENT",
          .help =
              "The smallest change that matters. With REGEX it holds only for the rows that "
              "match, and where several match, the last counts.",
          .fallback = "5",
          .repeats = true};
}

Thresholds thresholdsOf(const Arguments& arguments) {
  Thresholds thresholds;
  for (const std::string& value : arguments.list("threshold")) thresholds.add(value);
  return thresholds;
}

void requireKnownRows(const Thresholds& thresholds, std::vector<std::string> rowsOfFiles) {
  for (const Metric& metric : catalogue()) {
    for (const RowSpec& row : metric.rows) {
      rowsOfFiles.push_back(RowName{metric.name, row.parameters}.full());
    }
  }
  thresholds.requireMatchesAmong(rowsOfFiles);
}

Flag failOnFlag() {
  return {.name = "fail_on",
          .value = "VERDICTS",
          .help =
              "More verdicts that give exit 1. Name 'inconclusive', 'unpaired' or both, with a "
              "comma between them. Regressed, lost and failed rows always give it. Name "
              "'regressed' to get exit 0, and not 4, where there is no answer.",
          .repeats = true};
}

Flag verdictFormatFlag() {
  return {"format",
          "FORMAT",
          "Format of standard output. Markdown suits a pull request, and JUnit XML a CI server.",
          "text",
          {"text", "markdown", "json", "junit"}};
}

std::vector<Flag> withGateFlags(std::vector<Flag> own) {
  own.push_back(thresholdFlag());
  own.push_back(failOnFlag());
  own.push_back(verdictFormatFlag());
  return own;
}

ComparisonRules gateRules(const Arguments& arguments) {
  ComparisonRules rules{.thresholds = thresholdsOf(arguments)};
  const std::vector<std::string> known = {"regressed", "lost", "failed", "inconclusive",
                                          "unpaired"};
  if (!arguments.given("fail_on")) return rules;
  for (const std::string& item :
       split(fmt::to_string(fmt::join(arguments.list("fail_on"), ",")), ',')) {
    const std::string verdict(trimmed(item));
    if (std::find(known.begin(), known.end(), verdict) == known.end()) {
      arguments.reject("fail_on", fmt::format("a list of {}{}", fmt::join(known, ", "),
                                              hintFor(verdict, known)));
    }
    rules.inconclusiveFails |= verdict == "inconclusive";
    rules.unpairedFails |= verdict == "unpaired";
    rules.needsAnswer &= verdict != "regressed";
  }
  return rules;
}

Flag judgedRowsFlag() {
  return {"benchmark_filter", "REGEX", "The rows to judge. A leading - excludes them."};
}

JudgedRows::JudgedRows(const Arguments& arguments)
    : expression_(arguments.text("benchmark_filter")), filter_(expression_) {}

Result JudgedRows::of(Result run) {
  for (const Row& row : run.rows) seen_.insert(row.name);
  for (const Omission& omission : run.omitted) seen_.insert(omission.name);
  filter_.narrow(run);
  return run;
}

void JudgedRows::requireMatches(const Thresholds& thresholds) const {
  const std::vector<std::string> names(seen_.begin(), seen_.end());
  requireKnownRows(thresholds, names);
  const auto matches = [&](const std::string& name) { return filter_.matches(name); };
  if (expression_.empty() || std::ranges::any_of(names, matches)) return;
  throw InputError(fmt::format("--benchmark_filter={} matches no row of these files{}", expression_,
                               hintFor(expression_, names)));
}

ExitCode announce(const Comparison& comparison, const Arguments& arguments, const Style& style) {
  const std::string format = arguments.text("format");
  std::cout << (format == "json"       ? comparisonJson(comparison)
                : format == "junit"    ? comparisonJunit(comparison)
                : format == "markdown" ? comparisonMarkdown(comparison)
                                       : comparisonText(comparison, style));
  return comparison.verdict().exitCode();
}

}  // namespace clgauge
