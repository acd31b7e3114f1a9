#include "cli/measuring_flags.hpp"

#include <cctype>
#include <set>

namespace clgauge {
namespace {

std::vector<Flag> libraryFlags() {
  const std::vector<std::string> formats = {"console", "json", "csv"};
  std::vector<Flag> flags = {
      {"benchmark_filter", "REGEX",
       "The rows to run, or 'all'. This POSIX extended regular expression searches the whole "
       "catalogue, and a leading - excludes. 'all' leaves out the stress tests, which run only by "
       "name. Without a filter, the default run is made."},
      {"benchmark_list_tests", "", "List the rows instead of running them."},
      {"benchmark_repetitions", "N", "Repetitions of each row. A row's figure is their median.",
       "9"},
      {"benchmark_min_time", "SECONDS",
       "Device time in each repetition, as '0.1' or '0.1s'; or a number of launches, as '5x'. "
       "Unless it is given, a row whose launches agree to 0.1% gets shorter repetitions.",
       "0.02"},
      {"benchmark_min_warmup_time", "SECONDS", "Extra warm-up before each row.", "0"},
      {"benchmark_out", "FILE",
       "Also write the results to this file. It is replaced whole after every row. %h, %d and %r "
       "in its name become the host, the device's selector, written as 1_0, and the rank."},
      {"benchmark_out_format", "FORMAT", "Format of the --benchmark_out file.", "json", formats},
      {"benchmark_format", "FORMAT", "Format of standard output.", "console", formats},
      {"benchmark_context",
       "KEY=VALUE,...",
       "Extra entries for the result's context. A key that is already taken is stored as user_KEY.",
       "",
       {},
       "",
       true},
      {"benchmark_enable_random_interleaving", "",
       "Shuffle the repetitions of all rows. This is slow, since a row's buffers are made again at "
       "each switch."},
      {"benchmark_report_aggregates_only", "", "Leave single repetitions out of every output."},
      {"benchmark_display_aggregates_only", "", "Leave single repetitions off standard output."},
      {"benchmark_color", "WHEN",
       "Whether to use colour: 'auto', 'true' or 'false'. 'auto' uses it on a terminal, unless "
       "NO_COLOR is set.",
       "auto"},
      {"benchmark_dry_run", "", "Give each row one repetition of one launch."},
      {"benchmark_counters_tabular", "", "Has no effect: the console is always a table."},
      {"benchmark_time_unit",
       "UNIT",
       "Has no effect: real_time is always in ns, so that files pair up.",
       "",
       {"ns", "us", "ms", "s"}},
      {"benchmark_perf_counters", "NAME,...",
       "Host performance counters, where Google Benchmark was built with them."},
      {"v", "LEVEL", "Google Benchmark's own logging.", "0"},
  };
  // As in the library, each of its flags may come from a variable of the same name in capitals.
  for (Flag& flag : flags) {
    if (!flag.name.starts_with("benchmark_")) continue;
    for (const char letter : flag.name) flag.variable += static_cast<char>(std::toupper(letter));
  }
  return flags;
}

}  // namespace

Flag deviceFlag() {
  return {.name = "device",
          .value = "SEL",
          .help =
              "The device: 'gpu', 'cpu', '1:0' or part of its name. The command 'devices' lists "
              "selectors such as '1:0'. A UUID works too, and 'rank' takes the launcher's "
              "node-local rank. For several devices, give a list with commas, or 'all', which is "
              "every GPU and accelerator, or else every device.",
          .variable = "CLGAUGE_DEVICE"};
}

Flag timeoutFlag() {
  return {"timeout", "SECONDS",
          "How long a driver call may take. After that, the driver counts as hung.", "60"};
}

double timeoutSeconds(const Arguments& arguments) { return arguments.number("timeout", 0.01, 1e6); }

std::vector<Flag> measuringFlags() {
  std::vector<Flag> flags = {
      deviceFlag(),
      {"max_memory", "SIZE",
       "The most memory to use, such as 512M or 2GiB. It caps the buffers and images held at once. "
       "Without it, the cap is a safe share of the device, the host and its cgroup."},
      timeoutFlag(),
      {"timer",
       "TIMER",
       "What times a launch. 'auto' uses the driver's events, and the host clock where they are "
       "absent or prove wrong. With 'event', such a row fails instead.",
       "auto",
       {"auto", "event", "host"}},
      {"statistic",
       "STATISTIC",
       "What a repetition reports of its launches. 'fastest' takes the best of many short ones, "
       "which steadies throughput on a noisy machine.",
       "mean",
       {"mean", "fastest"}},
      {"soak", "DURATION", "How long each soak row lasts, such as 90s or 2h.", "30s"},
      {.name = "kernels",
       .value = "FILE|FOLDER",
       .help = "Measure your own kernels. Each is a .cl file that starts with a description, and "
               "becomes the rows user_NAME and build_NAME. Without a filter, only they run.",
       .repeats = true},
      {"dump", "FOLDER",
       "Keep each row's source, build options, build log, program binary, launch geometry and "
       "disassembly, and a kernel file that runs it again."},
      {"spec", "FILE", "A table of theoretical peaks. They replace the built-in ones."},
  };
  const auto library = libraryFlags();
  flags.insert(flags.end(), library.begin(), library.end());
  const std::set<std::string> usual = {"device",       "max_memory",       "kernels",
                                       "spec",         "benchmark_filter", "benchmark_list_tests",
                                       "benchmark_out"};
  for (Flag& flag : flags) flag.seldom = !usual.contains(flag.name);
  return flags;
}

}  // namespace clgauge
