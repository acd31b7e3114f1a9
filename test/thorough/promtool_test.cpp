#include <gmock/gmock.h>

#include "render/export_prometheus.hpp"
#include "support/posed_result.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

Outcome checkWithPromtool(const std::string& metrics) {
  const TemporaryFolder folder;
  const auto file = folder.path() / "run.prom";
  writeFile(file, metrics);
  return runProgram({"sh", "-c", "promtool check metrics < \"$0\"", file});
}

TEST(Export, PromtoolAcceptsTheMetrics) {
  constexpr int kNotFound = 127;
  const Outcome broken = checkWithPromtool("a{b=\"\"\"} 1\n");
  ASSERT_NE(broken.exitCode, kNotFound)
      << "promtool is not on PATH; install the package prometheus (or promtool, where it exists)";
  ASSERT_NE(broken.exitCode, 0) << broken;

  Result everyUnit = posedResult();
  everyUnit.rows.push_back(posedRow("flops", 1, units::kGFlops));
  everyUnit.rows.push_back(posedRow("ops", 1, units::kGOps));
  everyUnit.summary.push_back({.key = "cache", .value = 32, .unit = units::kKibibytes});
  for (const Result& result : {everyUnit, posedResultSaying(kMarkupText), Result()}) {
    const Outcome check = checkWithPromtool(prometheusText(result));
    EXPECT_EQ(check.exitCode, 0) << check;
  }
}

}  // namespace
}  // namespace clgauge::test
