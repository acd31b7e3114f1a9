#include "cli/measuring_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/measuring_flags.hpp"
#include "cli/tables.hpp"
#include "common/text.hpp"
#include "supervisor/console.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

constexpr double kMostSeconds = 3600;

double secondsOf(const Arguments& arguments, const std::string& flag) {
  std::string text = arguments.text(flag);
  if (text.ends_with('s')) text.pop_back();
  const auto seconds = parseNumber(text);
  if (!seconds || *seconds < 0 || *seconds > kMostSeconds) {
    arguments.reject(flag, "a time of up to 3600 seconds, such as 0.1 or 0.1s");
  }
  return *seconds;
}

Format formatOf(const Arguments& arguments, const std::string& flag) {
  const std::string name = arguments.text(flag);
  return name == "json" ? Format::JsonText : name == "csv" ? Format::CsvText : Format::Console;
}

OutputSettings outputsOf(const Arguments& arguments) {
  const bool aggregatesOnly = arguments.isOn("benchmark_report_aggregates_only");
  Style style = consoleStyle();
  if (lowerCase(arguments.text("benchmark_color")) != "auto") {
    style.color = arguments.isOn("benchmark_color");
  }
  return {.format = formatOf(arguments, "benchmark_format"),
          .aggregatesOnly = aggregatesOnly || arguments.isOn("benchmark_display_aggregates_only"),
          .style = style,
          .file = arguments.text("benchmark_out"),
          .fileFormat = formatOf(arguments, "benchmark_out_format"),
          .fileAggregatesOnly = aggregatesOnly};
}

Context userContextOf(const Arguments& arguments) {
  Context context;
  for (const auto& list : arguments.list("benchmark_context")) {
    if (list.empty()) continue;
    for (const auto& pair : split(printable(list), ',')) {
      const auto equals = pair.find('=');
      if (equals == 0 || equals == std::string::npos) {
        throw InputError(fmt::format("--benchmark_context: '{}' is not KEY=VALUE", pair));
      }
      context[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
  }
  return context;
}

// Made at once, so that a folder that can't be written is a bad flag, and costs no row.
std::string dumpFolderOf(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.text("dump");
  if (folder.empty()) return {};
  try {
    std::filesystem::create_directories(folder);
    checkWritable(folder / "probe");
  } catch (const std::system_error& error) {
    throw InputError(
        fmt::format("cannot write --dump={}: {}", folder.string(), error.code().message()));
  }
  return folder;
}

}  // namespace

std::uint64_t maxMemoryOf(const Arguments& arguments) {
  if (!arguments.given("max_memory")) return 0;
  const std::uint64_t bytes = parseByteSize(arguments.text("max_memory")).value_or(0);
  if (bytes < 64 * kKiB) {
    arguments.reject("max_memory", "a size of at least 64K, such as 512M or 2GiB");
  }
  return bytes;
}

Settings settingsOf(const Arguments& arguments) {
  Settings settings{.repetitions = arguments.wholeNumber("benchmark_repetitions", 1, 100000),
                    .warmUpSeconds = secondsOf(arguments, "benchmark_min_warmup_time")};
  if (arguments.text("statistic") == "fastest") {
    // About 200 launches a repetition, among which a few meet no disturbance.
    settings.minSeconds = 0.2;
    settings.mostWallSeconds = 0.4;
  }
  const std::string minTime = arguments.text("benchmark_min_time");
  if (minTime.ends_with('x')) {
    const auto count = parseNumber(minTime.substr(0, minTime.size() - 1));
    if (!count || *count < 1 || *count > 1e6 || *count != std::floor(*count)) {
      arguments.reject("benchmark_min_time", "a count of launches from 1x to 1000000x");
    }
    settings.launches = static_cast<std::uint64_t>(*count);
  } else if (arguments.given("benchmark_min_time")) {
    settings.minSeconds = secondsOf(arguments, "benchmark_min_time");
    // The default keeps a run short; someone who names a time wants the device to get it.
    settings.mostWallSeconds = 5 * settings.minSeconds;
  }
  if (arguments.isOn("benchmark_dry_run"))
    settings = {.repetitions = 1, .minSeconds = 0, .soakSeconds = 0.01};
  // A length that the user asks for is kept, and the fastest launch needs many to be found among.
  settings.shortens = !arguments.given("benchmark_min_time") &&
                      !arguments.isOn("benchmark_dry_run") &&
                      arguments.text("statistic") != "fastest";
  if (arguments.given("soak")) settings.soakSeconds = arguments.duration("soak");
  if (arguments.text("statistic") == "fastest") settings.statistic = Statistic::Fastest;

  const std::string timer = arguments.text("timer");
  if (timer != "auto") settings.timer = timer == "host" ? TimerChoice::Host : TimerChoice::Event;
  settings.maxMemory = maxMemoryOf(arguments);
  settings.kernels = {arguments.list("kernels"),
                      arguments.given("record") && arguments.isOn("record")};
  settings.dumpFolder = dumpFolderOf(arguments);
  settings.interleave = arguments.isOn("benchmark_enable_random_interleaving");
  settings.perfCounters = arguments.text("benchmark_perf_counters");
  settings.verbosity = arguments.wholeNumber("v", 0, 100);
  return settings;
}

RunRequest requestOf(const Arguments& arguments) {
  const Settings settings = settingsOf(arguments);
  const UserFiles ofKernels = registerUserKernels(settings.kernels);
  OutputGuard guard = guardOfTables(arguments);
  guard.addInputs(ofKernels.inputs);
  for (const auto& expected : ofKernels.recorded) guard.claim(expected, OutputKind::New);
  guard.addInputs(ofKernels.recorded);
  // One by one, because GCC 12 destroys a nested initialiser twice if a later one throws.
  RunRequest request{.devices = arguments.text("device"), .settings = settings, .guard = guard};
  request.worker.timeoutSeconds = timeoutSeconds(arguments);
  request.outputs = outputsOf(arguments);
  request.spec = tableOfFlag(arguments, "spec", TableKind::Peaks);
  request.userContext = userContextOf(arguments);
  return request;
}

}  // namespace clgauge
