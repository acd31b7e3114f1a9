// The catalogue-wide tests drop and misplace the applications' work. These cover what is left:
// slight errors, devices with tight limits, and app_build's use of the driver's cache.

#include <gmock/gmock.h>

#include "device/opencl.hpp"
#include "support/measure.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kFft = "app_fft/transforms:8";
const std::string kGemm = "app_gemm/n:128";
const std::string kHistogram = "app_histogram/samples:32768";
const std::string kNbody = "app_nbody/bodies:256";
const std::string kReduce = "app_reduce/elements:16384";
const std::string kScan = "app_scan/elements:16384";
const std::string kSort = "app_sort/keys:4096";
const std::string kSpmv = "app_spmv/rows:256";
const std::string kStencil = "app_stencil/n:128";

Measured runOnce(const Words& rows, const Environment& faults) {
  return measure(filterFor(rows), withFaults(faults), {"--benchmark_dry_run"});
}

std::string answerTo(cl_device_info query) { return "INFO_" + std::to_string(query); }

struct Miscompilation {
  std::string name;
  std::string row;
  std::string text;
  std::string becomes;
};

class MiscompiledApplication : public testing::TestWithParam<Miscompilation> {};

TEST_P(MiscompiledApplication, GivesNoFigure) {
  const Miscompilation& fault = GetParam();
  const Measured run = runOnce({fault.row}, {{"REPLACE", fault.text}, {"WITH", fault.becomes}});
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_THAT(run.omitted(fault.row).reason, testing::StartsWith("wrong result"));
}

// Each still writes all of its output, with values that look right.
const std::vector<Miscompilation> kMiscompilations = {
    {"GemmInTf32", kGemm, "= four.x;", "= as_float(as_uint(four.x) & 0xFFFFE000u);"},
    {"FftWithARoughSine", kFft, "sinpi(2 * turns)", "sinpi(2.001f * turns)"},
    {"NbodyWithARoughRoot", kNbody, "= rsqrt(", "= 1.0001f * rsqrt("},
    {"SpmvShortOfAnEntry", kSpmv, "for (; entry < end;", "for (; entry + 1 < end;"},
    {"StencilWithARoughWeight", kStencil, "corner * (", "1.001f * corner * ("},
    {"ScanWithoutItsCarry", kScan, "carry += through.s77777777;", ""},
    {"SortBlindToABit", kSort, "((key) >> shift)", "(((key) & ~0x100000u) >> shift)"},
};

INSTANTIATE_TEST_SUITE_P(Applications, MiscompiledApplication, testing::ValuesIn(kMiscompilations),
                         [](const auto& instance) { return instance.param.name; });

TEST(Applications, FitAGpuWithSmallGroupsAndLittleLocalMemory) {
  const Measured run =
      runOnce({kFft, kGemm, kHistogram, kNbody, kReduce, kScan, kSort, kSpmv, kStencil},
              {{"GPU_FROM", "0"},
               {"KERNEL_GROUP_LIMIT", "8"},
               {answerTo(CL_DEVICE_MAX_WORK_GROUP_SIZE), "8"},
               {answerTo(CL_DEVICE_LOCAL_MEM_SIZE), "2048"}});
  EXPECT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(run.result.rows.size(), 8U) << run;
  EXPECT_EQ(run.omitted(kFft).reason, "needs 4.5 KiB of local memory, and the device has 2 KiB");
}

TEST(Applications, AGpuMakesTwoTransformsInAGroup) {
  const Measured run = runOnce({kFft}, {{"GPU_FROM", "0"}});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(run.row(kFft).label, HasSubstr("groups of 128"));
}

TEST(Applications, AGpuWithLocalMemoryForOneTransformMakesOneInAGroup) {
  const Measured run =
      runOnce({kFft}, {{"GPU_FROM", "0"}, {answerTo(CL_DEVICE_LOCAL_MEM_SIZE), "8192"}});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(run.row(kFft).label, HasSubstr("groups of 64"));
}

TEST(Applications, ACpuWithNarrowVectorsSolvesAProblemInPieces) {
  const std::string row = "app_gemm/n:1024";
  const Measured run = runOnce({row}, {{answerTo(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), "4"},
                                       {answerTo(CL_DEVICE_MAX_COMPUTE_UNITS), "1"}});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(run.output, HasSubstr(" a launch"));
}

TEST(Applications, ARowThatDoesNotFitIsUnsupportedAndNeverShrunk) {
  const Measured run = measure("^app_reduce/elements:(16384|134217728)/");
  EXPECT_EQ(run.exitCode, 0) << run;
  EXPECT_GT(run.row(kReduce).median, 0);
  EXPECT_EQ(run.omitted("app_reduce/elements:134217728").status, OmissionStatus::Unsupported);
  EXPECT_THAT(run.result.summary, testing::IsEmpty());
}

TEST(Applications, ColdBuildsLeaveNothingInPoclsCache) {
  const TemporaryFolder cache;
  const Measured run =
      measure("app_build/kernel:scan", {{"POCL_CACHE_DIR", cache.path()}}, {"--benchmark_dry_run"});
  ASSERT_EQ(run.result.rows.size(), 1U) << run;
  int entries = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(cache.path())) {
    EXPECT_THAT(entry.path().string(), Not(HasSubstr("_runs")));
    ++entries;
  }
  EXPECT_GT(entries, 0) << "the reference kernel should be there";
}

}  // namespace
}  // namespace clgauge::test
