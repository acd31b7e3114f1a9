#include "analysis/verdict/verdict.hpp"

#include <gmock/gmock.h>

#include "analysis/verdict/identity.hpp"
#include "analysis/verdict/run_verdict.hpp"
#include "support/posed_result.hpp"

namespace clgauge::test {
namespace {

TEST(Verdict, PassesOnlyWhatWasShown) {
  Verdict verdict("nothing");
  EXPECT_EQ(verdict.exitCode(), ExitCode::NoAnswer);
  verdict.shown("one");
  EXPECT_EQ(verdict.exitCode(), ExitCode::Done);
  verdict.leftOpen("two");
  EXPECT_EQ(verdict.exitCode(), ExitCode::NoAnswer);
  verdict.failed("three");
  EXPECT_EQ(verdict.exitCode(), ExitCode::Failed);
  EXPECT_EQ(verdict.line(), "FAIL: three; two.");
  verdict.unreadable("four");
  EXPECT_EQ(verdict.exitCode(), ExitCode::BadInput);
}

TEST(Verdict, OfARunNeedsAMeasuredRow) {
  Result result = posedResult();
  EXPECT_EQ(verdictOfRun(result).outcome(), clgauge::Outcome::Passed);
  result.rows.clear();
  EXPECT_EQ(verdictOfRun(result).outcome(), clgauge::Outcome::NoAnswer);
  result.omitted.push_back({"read", OmissionStatus::Failed});
  EXPECT_EQ(verdictOfRun(result).outcome(), clgauge::Outcome::Failed);
}

TEST(Identity, SurvivesANewNameAndANewPlatformNumber) {
  const auto of = [](const Context& facts) { return identityOf(posedResult(1, facts)); };
  EXPECT_EQ(of({}), of({{"device_name", "G1 SXM"}, {"device_selector", "1:0"}}));
  EXPECT_NE(of({}), of({{"device_selector", "0:1"}}));
  EXPECT_NE(of({}), of({{"host_name", "node2"}}));
  // A launcher shows every card as device 0.
  for (const char* key : {"device_uuid", "pci_address"}) {
    EXPECT_NE(of({{key, "a"}}), of({{key, "b"}}));
    EXPECT_EQ(of({{key, "a"}}), of({{key, "a"}, {"device_selector", "0:3"}}));
  }
  const Context cpu = {{"device_type", "CPU"}, {"device_uuid", "a"}};
  Context second = cpu;
  second["device_selector"] = "0:1";
  EXPECT_NE(of(cpu), of(second));
}

}  // namespace
}  // namespace clgauge::test
