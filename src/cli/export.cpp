#include "render/export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "cli/command.hpp"
#include "cli/load_result.hpp"
#include "common/text.hpp"
#include "supervisor/output_guard.hpp"

namespace clgauge {
namespace {

std::vector<std::string> formatNames() {
  std::vector<std::string> names;
  for (const ExportFormat& format : exportFormats()) names.emplace_back(format.name);
  return names;
}

const ExportFormat& chosenFormat(const Arguments& arguments) {
  for (const ExportFormat& format : exportFormats()) {
    if (format.name == arguments.text("format")) return format;
  }
  throw InputError(fmt::format("export needs --format={}", fmt::join(formatNames(), "|")));
}

ExitCode exportResult(const Arguments& arguments) {
  const ExportFormat& format = chosenFormat(arguments);
  const std::string& file = arguments.operands().front();
  OutputGuard guard;
  guard.addInputs({file});
  guard.requireNoInput("/dev/stdout");
  const Result result = loadResult(file);
  const std::string text = format.write(result);
  std::cout << text;

  // A dashboard draws nothing for a row that is missing, and so raises no alarm.
  const auto warn = [&](std::string_view what) {
    std::cerr << fmt::format("clgauge: {}: {}\n", printable(file), what);
  };
  if (!result.complete) warn("the run did not finish, so rows may be missing");
  if (result.anyRowFailed()) warn("some rows failed, and have no figure to export");
  if (result.rows.empty() || trimmed(text) == "[]") {
    warn(fmt::format("no measured row for --format={}", format.name));
  }
  return ExitCode::Done;
}

const CommandRegistration kExportCommand({
    .name = "export",
    .summary = "Print a result file for a dashboard or a spreadsheet. Each row becomes one entry, "
               "under the row's name.",
    .operands = {"FILE", 1, 1},
    .flags = {{.name = "format",
               .value = "FORMAT",
               .help =
                   "What to print; this flag is required. 'github-rates' and 'github-times' are "
                   "for github-action-benchmark's customBiggerIsBetter and customSmallerIsBetter.",
               .choices = formatNames()}},
    .examples = {"export run.json --format=csv > run.csv",
                 "export run.json --format=markdown >> \"$GITHUB_STEP_SUMMARY\"",
                 "export run.json --format=github-rates > rates.json"},
    .run = exportResult,
});

}  // namespace
}  // namespace clgauge
