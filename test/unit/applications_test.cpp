#include <gmock/gmock.h>

#include "common/json.hpp"
#include "render/application_text.hpp"
#include "render/bisection_output.hpp"
#include "render/comparison_output.hpp"

namespace clgauge {
namespace {

using testing::HasSubstr;

// Five runs of three captured kernels and one other. `blur` takes `blurFactor` times as long.
std::vector<Result> capturedRuns(double blurFactor, bool hasSharpen = true) {
  std::vector<Result> runs;
  for (const double noise : {0.995, 1.0, 1.005, 1.002, 0.998}) {
    Result& run = runs.emplace_back(Result{.complete = true});
    const auto add = [&](const std::string& kernel, double time, const char* application,
                         const char* share) {
      const double value = time * noise;
      run.rows.push_back({.name = "user_" + kernel + "/manual_time",
                          .unit = units::kMicroseconds,
                          .samples = {value, value, value},
                          .median = value,
                          .repetitions = 3,
                          .realTime = 1000 * value});
      if (application == nullptr) return;
      run.context["user_" + kernel + "_application"] = application;
      run.context["user_" + kernel + "_share"] = share;
    };
    add("blur", 10 * blurFactor, "darktable", "0.48");
    if (hasSharpen) add("sharpen", 5000, "darktable", "0.48");
    add("md5", 70, "hashcat", "1");
    add("own", 3 * blurFactor, nullptr, nullptr);
  }
  return runs;
}

TEST(CapturedApplication, ChangesAsItsRowsDoWeighedByTheirShares) {
  const Comparison comparison = compareRuns(capturedRuns(1), capturedRuns(1.24), {});
  const Json applications = Json::parse(comparisonJson(comparison))["applications"];
  ASSERT_EQ(applications.size(), 2);
  const Json& darktable = applications[0];
  EXPECT_EQ(darktable["name"], "darktable");
  EXPECT_NEAR(darktable["change"], 0.12, 1e-6);
  EXPECT_NEAR(darktable["covered"], 0.96, 1e-9);
  EXPECT_THAT(darktable["low"].get<double>(), testing::AllOf(testing::Gt(0.09), testing::Lt(0.12)));
  EXPECT_THAT(darktable["high"].get<double>(),
              testing::AllOf(testing::Gt(0.12), testing::Lt(0.15)));
  EXPECT_NEAR(applications[1]["change"], 0, 1e-9);
  EXPECT_EQ(comparison.applications[0].mostlyIn, "blur");
  for (const std::string& output : {comparisonText(comparison, {}), comparisonMarkdown(comparison),
                                    bisectionText({.ends = comparison}, {})}) {
    EXPECT_THAT(output, HasSubstr("12% slower"));
  }
}

TEST(CapturedApplication, DoesNotCountALostKernelAsCovered) {
  const ApplicationChange darktable =
      compareRuns(capturedRuns(1), capturedRuns(0.5, false), {}).applications.at(0);
  EXPECT_NEAR(darktable.covered, 0.48, 1e-9);
  EXPECT_NEAR(*darktable.change, -0.5, 1e-6);
  EXPECT_EQ(darktable.broken, 1);
}

TEST(CapturedApplication, HasASentence) {
  EXPECT_EQ(sentenceOf({"darktable", 0.12, 0.1, 0.14, 0.96, "blur"}),
            "darktable's kernel time: 12% slower (10 to 14), 96% of it covered, mostly in `blur`.");
  EXPECT_THAT(sentenceOf({"a", -0.3, -0.35, -0.25, 1}), HasSubstr("30% faster (25 to 35)"));
}

}  // namespace
}  // namespace clgauge
