#include "measure/google_benchmark.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "common/text.hpp"
#include "measure/google_benchmark_versions.hpp"
#include "system/process.hpp"

namespace clgauge {
namespace {

Entry entryOfRun(const benchmark::BenchmarkReporter::Run& run) {
  // The variation of something that is always 0 is NaN, which JSON lacks.
  const auto finite = [](double value) { return std::isfinite(value) ? value : 0; };
  const bool isShare = run.aggregate_name == "cv";
  Entry entry{.aggregate = run.aggregate_name,
              .index = static_cast<std::size_t>(run.repetition_index),
              .iterations = run.iterations,
              .realTime = finite(isShare ? run.real_accumulated_time : run.GetAdjustedRealTime()),
              .cpuTime = finite(isShare ? run.cpu_accumulated_time : run.GetAdjustedCPUTime())};
  for (const auto& [name, counter] : run.counters) entry.counters[name] = finite(counter.value);
  return entry;
}

// Hands on each finished row.
class RowReporter : public benchmark::BenchmarkReporter {
 public:
  explicit RowReporter(const OnRowEnd& onRowEnd) : onRowEnd_(onRowEnd) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  // Called with a row's repetitions and then, if there are several, with their aggregates.
  void ReportRuns(const std::vector<Run>& runs) override {
    if (runs.empty()) return;
    const std::string name = runs.front().run_name.str();
    const bool areRepetitions = runs.front().run_type == Run::RT_Iteration;
    if (areRepetitions) {
      entries_.clear();
      if (failed(runs.back())) return onRowEnd_(name, {});
    } else if (entries_.empty()) {
      return;
    }
    for (const Run& run : runs) entries_.push_back(entryOfRun(run));
    if (!areRepetitions || runs.size() == 1) onRowEnd_(name, entries_);
  }

 private:
  const OnRowEnd& onRowEnd_;
  std::vector<Entry> entries_;
};

// clgauge sizes repetitions and writes the outputs, so the library's own ways of doing so are
// turned off, whatever its environment variables say.
void setLibraryFlags(const Settings& settings, int repetitions) {
  // The library keeps a pointer to the first word.
  static std::string program = printable(ownExecutable().string());
  std::vector<std::string> flags = {
      fmt::format("--benchmark_repetitions={}", repetitions),
      fmt::format("--benchmark_min_time=1e-15{}", secondsSuffix<benchmark::State>()),
      fmt::format("--benchmark_enable_random_interleaving={}", settings.interleave),
      fmt::format("--benchmark_perf_counters={}", settings.perfCounters),
      fmt::format("--v={}", settings.verbosity),
      "--benchmark_min_warmup_time=0",
      "--benchmark_filter=.",
      "--benchmark_list_tests=false",
      "--benchmark_dry_run=false",
      "--benchmark_out=",
      "--benchmark_format=console",
      "--benchmark_out_format=json",
      "--benchmark_report_aggregates_only=false",
      "--benchmark_display_aggregates_only=false"};
  std::vector<char*> words = {program.data()};
  for (auto& flag : flags) words.push_back(flag.data());
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
}

}  // namespace

// Texts are part of the family's name, and whole numbers are the library's arguments.
void registerRow(const RowName& name, std::unique_ptr<Fixture> fixture) {
  std::vector<std::string> argumentNames;
  std::vector<std::int64_t> arguments;
  for (const Parameter& parameter : name.parameters) {
    if (!parameter.isWholeNumber()) continue;
    argumentNames.push_back(parameter.name);
    arguments.push_back(std::stoll(parameter.value));
  }
  RowName family = name;
  std::erase_if(family.parameters, [](const Parameter& each) { return each.isWholeNumber(); });
  fixture->Name(family.brief())->UseManualTime()->Unit(benchmark::kNanosecond);
  if (!arguments.empty()) fixture->ArgNames(argumentNames)->Args(arguments);
  handToLibrary(std::move(fixture));
}

void registerRow(const RowName& name, const std::function<Repetition()>& nextRepetition) {
  const auto repeat = [nextRepetition](benchmark::State& state) {
    nextRepetition().reportTo(state);
  };
  benchmark::RegisterBenchmark(name.brief().c_str(), repeat)
      ->UseManualTime()
      ->Unit(benchmark::kNanosecond);
}

void runRegisteredRows(const Settings& settings, int repetitions, const OnRowEnd& onRowEnd) {
  setLibraryFlags(settings, repetitions);
  RowReporter reporter(onRowEnd);
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
}

Json hostContext() {
  static const Json context = [] {
    setLibraryFlags({}, 1);
    std::ostringstream text;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&text);
    reporter.ReportContext({});
    const std::string opening = text.str();
    const auto begin = opening.find('{', 1);
    return Json::parse(printable(opening.substr(begin, opening.rfind('}') - begin + 1)));
  }();
  return context;
}

}  // namespace clgauge
