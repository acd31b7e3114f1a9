#include "cli/checking.hpp"

#include <chrono>
#include <iostream>

#include "analysis/check/check.hpp"
#include "cli/gate.hpp"
#include "cli/load_result.hpp"
#include "cli/tables.hpp"
#include "common/text.hpp"
#include "metric/metric.hpp"
#include "render/check_output.hpp"
#include "results/result_reader.hpp"
#include "supervisor/console.hpp"

namespace clgauge {
namespace {

std::set<std::string> metricsWithHeadline() {
  std::set<std::string> names;
  for (const Metric& metric : catalogue()) {
    for (const RowSpec& row : metric.rows) {
      if (row.use == RowUse::Headline) names.insert(metric.name);
    }
  }
  return names;
}

Result resultOfDevice(Result result, const std::filesystem::path& file) {
  if (result.fact("clgauge_format").empty()) {
    throw InputError(file.string() + ": not a result of clgauge, so it says nothing of a device");
  }
  return result;
}

}  // namespace

std::vector<Flag> expectationFlags() {
  return {{"expect", "FILE",
           "A table of limits. A limit is a floor for a rate, and a ceiling for a time."},
          {"expect_devices", "N",
           "How many devices each host must have. A host with results for fewer fails."}};
}

Flag maxAgeFlag() {
  return {"max_age", "DURATION", "The oldest result that counts. Write it as 12h or 7d."};
}

std::vector<Flag> checkFlags() {
  std::vector<Flag> flags = expectationFlags();
  flags.insert(flags.begin(), {"spec", "FILE",
                               "A table of theoretical peaks. They replace those in the results."});
  flags.push_back(verdictFormatFlag());
  return flags;
}

CheckRules checkRulesOf(const Arguments& arguments) {
  constexpr int kMostDevices = 4096;
  CheckRules rules{.peaks = tableOfFlag(arguments, "spec", TableKind::Peaks),
                   .limits = tableOfFlag(arguments, "expect", TableKind::Limits),
                   .metricsWithHeadline = metricsWithHeadline()};
  if (arguments.given("expect_devices")) {
    rules.devicesOnEachHost = arguments.wholeNumber("expect_devices", 1, kMostDevices);
  }
  if (arguments.given("max_age")) rules.maxAgeSeconds = arguments.duration("max_age");
  rules.now =
      std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  return rules;
}

CheckReport judgeFiles(const std::vector<std::string>& filesOrFolders, CheckRules rules) {
  Check check(std::move(rules));
  const auto attempt = [&](const std::string& name, const auto& read) {
    try {
      read();
    } catch (const InputError& error) {
      std::cerr << "clgauge: " << printable(error.what()) << '\n';
      check.addUnreadable(name, error.what());
    }
  };
  std::vector<std::string> files;
  for (const std::string& name : filesOrFolders) {
    attempt(name, [&] {
      for (const auto& file : resultFilesIn({name})) files.push_back(file.string());
    });
  }
  const auto distinct = distinctResultFiles(files);
  ResultQueue results(distinct);
  for (const auto& file : distinct) {
    attempt(file.string(), [&] { check.add(resultOfDevice(results.next(), file), file.string()); });
  }
  return check.report();
}

ExitCode printVerdict(const CheckReport& report, const Arguments& arguments) {
  const std::string format = arguments.text("format");
  const bool anyRead = std::any_of(report.origins.begin(), report.origins.end(),
                                   [](const Origin& origin) { return origin.counts; }) ||
                       report.has(FindingKind::Stale);
  if (format == "json") {
    std::cout << checkAsJson(report);
  } else if (format == "junit") {
    std::cout << checkAsJunit(report);
  } else if (format == "markdown") {
    std::cout << checkAsMarkdown(report);
  } else if (anyRead) {  // otherwise standard error has said it all
    std::cout << checkAsText(report, consoleStyle());
  }
  return report.verdict().exitCode();
}

}  // namespace clgauge
