#include <algorithm>
#include <iostream>

#include "analysis/check/second_look.hpp"
#include "cli/accept_folder.hpp"
#include "cli/checking.hpp"
#include "cli/load_result.hpp"
#include "cli/measuring_flags.hpp"
#include "cli/measuring_settings.hpp"
#include "cli/reporting.hpp"
#include "cli/tables.hpp"
#include "common/text.hpp"
#include "metric/acceptance.hpp"
#include "render/acceptance_table.hpp"
#include "supervisor/console.hpp"
#include "supervisor/session.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

// Those of measuring that also make sense here.
bool isShared(const Flag& flag) { return flag.name == "max_memory" || flag.name == "timeout"; }

void addLoad(RunRequest& request, const std::string& name, double seconds) {
  request.rows.push_back(findRow(catalogue(), name));
  request.settings.soakSecondsOfRow[name] = seconds;
}

RunRequest requestFor(const Arguments& arguments) {
  const Acceptance& plan = acceptance();
  const AcceptanceLevel& level = arguments.text("level") == "quick" ? plan.quick : plan.standard;
  const std::string devices = arguments.text("device");
  RunRequest request{.devices = devices.empty() ? "all" : devices,
                     .userContext = {{"accept_level", arguments.text("level")}},
                     .needsAccelerator = devices.empty()};
  request.settings.repetitions = level.repetitions;
  request.settings.maxMemory = maxMemoryOf(arguments);
  request.worker.timeoutSeconds = timeoutSeconds(arguments);
  request.outputs.silent = true;
  for (const std::string& filter : level.filters) {
    for (const SelectedRow& row : selectRows(catalogue(), filter)) request.rows.push_back(row);
  }
  for (const auto& [name, seconds] : level.briefLoads) addLoad(request, name, seconds);
  const double soakSeconds =
      arguments.given("soak") ? arguments.duration("soak") : level.soakSeconds;
  if (soakSeconds > 0) addLoad(request, plan.soakRow, soakSeconds);
  return request;
}

bool asksForRowsAgain(Session& session, const CheckRules& rules) {
  const SecondLook look = secondLookAt(session.result(), rules);
  for (const auto& [key, figure] : look.earlierFigures) session.note(key, figure);
  for (const std::string& row : look.rows) session.again(row);
  return !look.rows.empty();
}

void printTable(const std::vector<fs::path>& files, const CheckReport& report,
                const std::string& format) {
  if (format != "text" && format != "markdown") return;
  AcceptanceTable table(acceptance().columns);
  for (std::size_t origin = 0; origin < report.origins.size(); ++origin) {
    // A missing device is no fault of those that are there.
    const auto isItsFault = [&](const Finding& finding) {
      return finding.origin == origin && finding.kind != FindingKind::MissingDevice;
    };
    table.add(loadResult(files.at(origin)),
              std::none_of(report.findings.begin(), report.findings.end(), isItsFault));
  }
  std::cout << (format == "text" ? table.asText(consoleStyle()) : table.asMarkdown()) << '\n';
}

ExitCode acceptNode(const Arguments& arguments) {
  CheckRules rules = checkRulesOf(arguments);
  RunRequest request = requestFor(arguments);
  request.spec = rules.peaks;
  request.afterLastRow = [&](Session& session) { return asksForRowsAgain(session, rules); };
  if (arguments.text("out").empty()) arguments.reject("out", "a folder's name");
  request.guard = guardOfTables(arguments);
  AcceptFolder folder(arguments.text("out"), request.guard);
  request.outputs.file = folder.resultPattern();

  const RunOutcome outcome = runRows(std::move(request));
  folder.removeOutdated(outcome.files);
  const CheckReport report = judgeFiles({outcome.files.begin(), outcome.files.end()}, rules);
  // First, so that the verdict is the last line even where both streams go to one file.
  writeAcceptanceReport(outcome.files, folder.page(), report, rules);
  printTable(outcome.files, report, arguments.text("format"));
  const ExitCode verdict = printVerdict(report, arguments);
  // The files hold all else that went wrong, but not that one of them could not be written.
  return outcome.exitCode == ExitCode::BadInput ? outcome.exitCode : verdict;
}

std::vector<Flag> flags() {
  std::vector<Flag> all = {{"level",
                            "LEVEL",
                            "How thorough to be. 'quick' measures the bus, fp32 arithmetic and "
                            "memory reads in seconds, and suits a job's prolog. 'standard' adds "
                            "the default run, the matrix units, the memory test and a short soak.",
                            "standard",
                            {"quick", "standard"}},
                           {"soak", "DURATION",
                            "How long to hold all devices at full load. Write it as 90s, 10m or "
                            "2h. Without it, the level decides."},
                           {"out", "FOLDER",
                            "Where to keep the results. It receives HOST-DEVICE.json for each "
                            "device and the report HOST.html, and is made if need be.",
                            "accepted"},
                           deviceFlag()};
  for (const Flag& flag : checkFlags()) all.push_back(flag);
  for (const Flag& flag : measuringFlags()) {
    if (isShared(flag)) all.push_back(flag);
  }
  return all;
}

const CommandRegistration kAcceptCommand({
    .name = "accept",
    .summary = "Measure this node, and say whether it is ready or why not. Every GPU and "
               "accelerator is measured, and the CPU only if --device asks for it.",
    .flags = flags(),
    .examples = {"accept", "accept --level=quick --expect_devices=8",
                 "accept --soak=30m --out=delivery"},
    .run = acceptNode,
    .group = CommandGroup::Judging,
});

}  // namespace
}  // namespace clgauge
