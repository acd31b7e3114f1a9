#include <iostream>

#include "cli/measuring_flags.hpp"
#include "cli/measuring_settings.hpp"

namespace clgauge {
namespace {

ExitCode measure(const Arguments& arguments) {
  RunRequest request = requestOf(arguments);
  const std::string filter = arguments.text("benchmark_filter");
  request.rows = selectRows(catalogue(), filter);
  for (const auto& doubt : doubtsAboutFilter(catalogue(), filter))
    printMessage("warning: " + doubt);
  if (!arguments.isOn("benchmark_list_tests")) return runRows(std::move(request)).exitCode;
  for (const SelectedRow& row : request.rows) std::cout << row.name.full() << '\n';
  return ExitCode::Done;
}

// A command that compares two drivers must not let each record what it is then held to.
std::vector<Flag> measureCommandFlags() {
  std::vector<Flag> all = measuringFlags();
  all.push_back({.name = "record",
                 .help = "Write the expect files of --kernels, from a driver that you trust.",
                 .seldom = true});
  return all;
}

const CommandRegistration kMeasureCommand({
    .summary = "Measure what an OpenCL device really delivers. Every figure is verified.",
    .flags = measureCommandFlags(),
    .examples = {"", "--benchmark_filter=gmem_readbw", "--device=gpu --benchmark_out=run.json"},
    .run = measure,
});

}  // namespace
}  // namespace clgauge
