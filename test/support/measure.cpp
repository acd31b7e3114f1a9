#include "support/measure.hpp"

#include <fmt/ranges.h>

#include "metric/metric.hpp"
#include "results/result_reader.hpp"

namespace clgauge::test {
namespace {

template <typename Wanted>
Words rowsWhere(Wanted wanted) {
  Words names;
  for (const Metric& metric : catalogue()) {
    for (std::size_t index = 0; index < metric.rows.size(); ++index) {
      if (!wanted(metric, index)) continue;
      names.push_back(RowName{metric.name, metric.rows[index].parameters}.brief());
    }
  }
  return names;
}

}  // namespace

const Row& Measured::row(const std::string& name) const {
  if (const Row* found = result.findRow(name + "/manual_time")) return *found;
  throw std::runtime_error(fmt::format("{} was not measured:\n{}{}", name, output, errors));
}

const Omission& Measured::omitted(const std::string& name) const {
  for (const Omission& omission : result.omitted) {
    if (briefName(omission.name) == name) return omission;
  }
  throw std::runtime_error(fmt::format("{} was not omitted:\n{}{}", name, output, errors));
}

Measured measure(const std::string& filter, const Environment& environment, const Words& flags) {
  const TemporaryFolder folder;
  const auto file = folder.path() / "run.json";
  Words words = {"--benchmark_filter=" + filter, "--benchmark_out=" + file.string(),
                 "--benchmark_repetitions=3", "--benchmark_min_time=1x", "--max_memory=16M"};
  words.insert(words.end(), flags.begin(), flags.end());
  Measured measured{runBench(words, environment)};
  if (std::filesystem::exists(file)) {
    parseStrictJson(readFile(file));
    measured.result = readResult(file);
  }
  return measured;
}

Environment withFaults(const Environment& faults) {
  Environment environment = {
      {"LD_PRELOAD", CLGAUGE_BUILD_DIR "/test/faulty_driver/libfaulty_driver.so"},
      // AddressSanitizer would insist on being loaded first, and take crashes for its own.
      {"ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=0:handle_segv=0"}};
  for (const auto& [name, value] : faults) environment["FAULT_" + name] = value;
  return environment;
}

std::string filterFor(const Words& names) {
  return fmt::format("^({})/manual_time$", fmt::join(names, "|"));
}

Words sampleRows() {
  return rowsWhere([](const Metric& metric, std::size_t index) {
    return std::count(metric.sampleRows.begin(), metric.sampleRows.end(), index) > 0;
  });
}

Words firstRows() {
  return rowsWhere([](const Metric& metric, std::size_t index) {
    const bool isOfTheTable = metric.file.ends_with("ops/chains.cpp");
    return isOfTheTable ? std::ranges::count(metric.sampleRows, index) > 0 : index == 0;
  });
}

Words allRows() {
  return rowsWhere([](const Metric&, std::size_t) { return true; });
}

}  // namespace clgauge::test
