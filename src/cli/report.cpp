#include "render/report/report.hpp"

#include <fmt/format.h>

#include <iostream>
#include <set>

#include "cli/command.hpp"
#include "harness/metric.hpp"
#include "results/result_reader.hpp"
#include "results/text.hpp"
#include "results/timestamp.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

// A file that is named twice counts once.
std::vector<Run> readRuns(const std::vector<fs::path>& files) {
  std::vector<Run> runs;
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    std::error_code unresolved;
    const fs::path real = fs::canonical(file, unresolved);
    if (!unresolved && !seen.insert(real).second) continue;
    Run run{file.string(), readResult(file)};
    run.time = parseTimestamp(run.result.fact("date"));
    runs.push_back(std::move(run));
  }
  return runs;
}

// The page gets passed around, so it names no folder unless two files share a name.
void shortenFileNames(std::vector<Run>& runs) {
  std::multiset<fs::path> names;
  for (const Run& run : runs) names.insert(fs::path(run.file).filename());
  for (Run& run : runs) {
    const fs::path name = fs::path(run.file).filename();
    run.file = printable(names.count(name) == 1 ? name.string() : run.file);
  }
}

void protectResults(const fs::path& out, const std::vector<fs::path>& inputs) {
  std::error_code absent;
  for (const fs::path& input : inputs) {
    if (!fs::equivalent(out, input, absent)) continue;
    throw InputError(fmt::format("--out={} is one of the files to read", out.string()));
  }
  // `--out *.json` hands the first result file to the flag.
  if (lowerCase(out.extension().string()) == ".json") {
    throw InputError(fmt::format("--out={} names a result file; the report is HTML", out.string()));
  }
}

std::vector<MetricNote> metricNotes() {
  std::vector<MetricNote> notes;
  for (const Metric& metric : catalogue()) notes.push_back({metric.name, metric.measures});
  return notes;
}

ExitCode writeReport(const Arguments& arguments) {
  const std::string out = arguments.text("out");
  if (out.empty()) arguments.reject("out", "a file's name");
  const auto files = resultFilesIn(arguments.operands());
  protectResults(out, files);
  auto runs = readRuns(files);
  shortenFileNames(runs);
  const std::string text = reportPage(runs, metricNotes());
  if (out == "-") {
    std::cout << text;
    return ExitCode::Done;
  }
  try {
    replaceFile(out, text);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot write '{}': {}", out, error.code().message()));
  }
  std::cerr << fmt::format("clgauge: wrote {}\n", printable(out));
  return ExitCode::Done;
}

const CommandRegistration registration({
    .name = "report",
    .summary = "Make one HTML page of charts and tables from result files. A folder stands for the "
               ".json files in it. The page needs no network and runs no script.",
    .operands = {"FILE...", 1, Operands::kAny},
    .flags = {{"out", "FILE", "The page to write, or - for standard output.", "report.html"}},
    .examples = {"report gpu.json cpu.json --out=report.html", "report nightly/ --out=trend.html"},
    .run = writeReport,
});

}  // namespace
}  // namespace clgauge
