#include <fmt/format.h>
#include <gmock/gmock.h>

#include "results/accuracy.hpp"
#include "support/measure.hpp"

namespace clgauge::test {
namespace {

// A driver whose built-in gives `wrongly` in place of EXPRESSION.
Environment computing(const std::string& wrongly) {
  return withFaults(
      {{"REPLACE", "return EXPRESSION;"}, {"WITH", fmt::format("return {};", wrongly)}});
}

void expectToFail(const std::string& row, const std::string& wrongly, const std::string& message) {
  const Measured run = measure(filterFor({row}), computing(wrongly), {"--benchmark_dry_run"});
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_EQ(run.omitted(row).code, ReasonCode::WrongResult);
  EXPECT_THAT(run.omitted(row).reason, testing::ContainsRegex(message));
}

TEST(WrongBuiltIns, FailWhereOnlyAnExtremeIntegerShowsIt) {
  expectToFail("op_mul_hi/type:int", "x == INT_MIN && y == INT_MIN ? ZERO : EXPRESSION",
               "x = -2147483648.*y = -2147483648.* 0 .* 1073741824");
}

TEST(WrongBuiltIns, FailFarFromTheTimedValues) {
  expectToFail("op_cbrt/type:float", "fabs(x) > 1e30f ? EXPRESSION * 1.00001f : EXPRESSION",
               "e\\+3.* ulp");
}

TEST(WrongBuiltIns, NameTheOtherLanesIfThoseMatter) {
  expectToFail("op_mul_hi/type:int", "x.s0 == x.s1 && y.s0 == y.s1 ? EXPRESSION : ONE",
               "x = \\(.*, .*y = \\(");
}

TEST(WrongBuiltIns, OnlyReportIfTheyAreNative) {
  const std::string row = "op_native_sqrt/type:float";
  const Measured run = measure(filterFor({row}), computing("sqrt(x) * 1.01f"));
  ASSERT_EQ(run.exitCode, 0) << run;
  const Accuracy accuracy = accuracyOf(run.row(row)).value();
  EXPECT_GT(accuracy.maxUlp, 8192);
  EXPECT_FALSE(accuracy.allowedUlp);
}

TEST(WrongBuiltIns, ShowInAbWhileTheyKeepTheirBound) {
  const Outcome outcome =
      runBench({"ab", "--benchmark_filter=^op_sqrt/type:float", "--rounds=2", "--format=json",
                "--b=FAULT_REPLACE=return EXPRESSION;",
                "--b=FAULT_WITH=return x == 0.25f ? (T)(0.5f - 2 * 0x1p-25f) : EXPRESSION;"},
               withFaults({}));
  const auto accuracy = parseStrictJson(outcome.output)["rows"][0]["accuracy"];
  EXPECT_LE(accuracy["base_max_ulp"], 0.5) << outcome;
  EXPECT_EQ(accuracy["new_max_ulp"], 2);
  EXPECT_EQ(accuracy["allowed_ulp"], 3);
  EXPECT_EQ(accuracy["lost"], true);
}

}  // namespace
}  // namespace clgauge::test
