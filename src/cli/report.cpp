#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/checking.hpp"
#include "cli/load_result.hpp"
#include "cli/reporting.hpp"
#include "cli/tables.hpp"
#include "common/text.hpp"
#include "vendors/published_rates.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

bool isThere(const fs::path& path) {
  std::error_code unreachable;
  return fs::symlink_status(path, unreachable).type() != fs::file_type::not_found;
}

// A file's name may hold '=', and so may a label, as in THREADS=1=run.json. So an operand that
// names a file is that file, and otherwise the label ends where the rest names one.
LabelledFile splitOperand(const std::string& operand) {
  const auto first = operand.find('=');
  if (first == std::string::npos || isThere(operand)) return {operand};
  for (auto at = first; at != std::string::npos; at = operand.find('=', at + 1)) {
    const std::string file = operand.substr(at + 1);
    if (file.empty() || !isThere(file)) continue;
    const std::string label = printable(trimmed(operand.substr(0, at)));
    if (label.empty()) throw InputError(fmt::format("'{}' has no label before its '='", operand));
    return {file, label};
  }
  const std::string file = operand.substr(first + 1);
  if (file.empty()) throw InputError(fmt::format("'{}' has no file after its '='", operand));
  const bool isPattern = file.find_first_of("*?") != std::string::npos;
  throw InputError(fmt::format(
      "cannot read '{}': there is no such file, nor, as LABEL=FILE, a file '{}'{}", operand, file,
      isPattern ? ". The shell expands no pattern after a label; give a folder" : ""));
}

// A file that is named twice counts once, with the label that either mention gives it.
std::vector<LabelledFile> filesOf(const std::vector<std::string>& operands) {
  std::vector<LabelledFile> files;
  std::map<fs::path, std::size_t> places;
  for (const std::string& operand : operands) {
    const LabelledFile named = splitOperand(operand);
    for (const fs::path& file : distinctResultFiles({named.file.string()})) {
      std::error_code unresolved;
      const fs::path resolved = fs::canonical(file, unresolved);
      const auto [place, isNew] = places.try_emplace(unresolved ? file : resolved, files.size());
      if (isNew) files.push_back({file});
      std::string& label = files[place->second].label;
      if (label.empty()) label = named.label;
      if (named.label.empty() || named.label == label) continue;
      throw InputError(fmt::format("'{}' has two labels, '{}' and '{}'; a run can have only one",
                                   file.string(), label, named.label));
    }
  }
  return files;
}

std::vector<std::string> publishedNames() {
  std::vector<std::string> names;
  for (const PublishedTable& table : publishedTables()) names.emplace_back(table.name);
  return names;
}

std::vector<ReferenceColumn> referencesOf(const Arguments& arguments) {
  std::vector<ReferenceColumn> columns;
  const auto wanted = arguments.list("reference");
  for (const PublishedTable& table : publishedTables()) {
    if (std::find(wanted.begin(), wanted.end(), table.name) == wanted.end()) continue;
    columns.push_back({std::string(table.title), std::string(table.source), table.peaks()});
  }
  if (const auto spec = tableOfFlag(arguments, "spec", TableKind::Peaks)) {
    for (ReferenceColumn& column : referenceColumnsOf(*spec)) columns.push_back(std::move(column));
  }
  return columns;
}

ExitCode makeReport(const Arguments& arguments) {
  const std::string out = arguments.text("out");
  if (out.empty()) arguments.reject("out", "a file's name");
  const std::string title = printable(trimmed(arguments.text("title")));
  if (arguments.given("title") && title.empty()) arguments.reject("title", "some text");
  const auto files = filesOf(arguments.operands());
  OutputGuard guard = guardOfTables(arguments);
  for (const LabelledFile& input : files) guard.addInputs({input.file});
  guard.claim(out == "-" ? "/dev/stdout" : out, OutputKind::Report);
  writeReport(files, out, referencesOf(arguments), {.title = title}, checkRulesOf(arguments));
  return ExitCode::Done;
}

std::vector<Flag> reportFlags() {
  std::vector<Flag> flags = {
      {"out", "FILE", "The page to write, or - for standard output.", "report.html"},
      {"title", "TEXT", "The page's title, in place of the devices' names."},
      {.name = "reference",
       .value = "NAME",
       .help = "Set a built-in table of published instruction rates beside the measured ones.",
       .choices = publishedNames(),
       .repeats = true},
      {"spec", "FILE",
       "Set a table of theoretical peaks beside the measured figures, and judge by it."}};
  for (const Flag& flag : expectationFlags()) flags.push_back(flag);
  flags.push_back(maxAgeFlag());
  return flags;
}

const CommandRegistration kReportCommand({
    .name = "report",
    .summary =
        "Make one HTML page of charts and tables from result files. A folder stands for the "
        "result files in it and below it. LABEL=FILE names a run, and files with one label are one "
        "series. The page needs no network and runs no script.",
    .operands = {"[LABEL=]FILE...", 1, Operands::kAny},
    .flags = reportFlags(),
    .examples = {"report gpu.json cpu.json --out=report.html",
                 "report old=before.json new=after.json --title='Driver update'",
                 "report nightly/ --out=trend.html", "report ops.json --reference=ascend-a2-a3"},
    .run = makeReport,
});

}  // namespace
}  // namespace clgauge
