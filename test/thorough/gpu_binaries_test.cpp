// The code of real GPU binaries, from the vendors' compilers. ci/long/gpu-binaries.sh installs
// them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "code/code_change.hpp"
#include "code/profile.hpp"
#include "code/timed_kernels.hpp"
#include "common/text.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

struct GpuCompiler {
  std::string name;
  std::string instructionSet;
  std::string command;  // makes k.bin of k.cl, in the folder {0}
};

std::ostream& operator<<(std::ostream& stream, const GpuCompiler& compiler) {
  return stream << compiler.name;
}

// It keeps ALIVE vectors in registers while its loop stores VALUE. Another kernel may come first.
constexpr const char* kGpuKernel = R"(
#if defined __AMDGCN__
#define ITEM __builtin_amdgcn_workitem_id_x()
#elif defined __NVPTX__
#define ITEM __nvvm_read_ptx_sreg_tid_x()
#else
#define ITEM get_local_id(0)
#endif
kernel __attribute__((reqd_work_group_size(1024, 1, 1))) void NAME(global VALUE* out, int trips) {
  VALUE alive[ALIVE];
#pragma unroll
  for (int i = 0; i < ALIVE; ++i) alive[i] = out[ITEM + 1024 * i];
#pragma nounroll
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int i = 0; i < ALIVE; ++i) alive[i] = alive[i] * alive[(i + 1) % ALIVE] + 1;
    out[ITEM + 1024 * trip] = alive[0];
  }
})";

class GpuBinaries : public testing::TestWithParam<GpuCompiler> {
 protected:
  std::string compile(const std::string& name, const std::string& value, int alive,
                      const std::string& before = "") {
    writeFile(folder_.path() / "k.cl",
              fmt::format("#define NAME {}\n#define VALUE {}\n#define ALIVE {}\n{}{}", name, value,
                          alive, before, kGpuKernel));
    const Outcome built = runProgram(
        split(fmt::format(fmt::runtime(GetParam().command), folder_.path().string()), ' '));
    EXPECT_EQ(built.exitCode, 0) << built;
    // Some releases of ocloc add the ending themselves.
    const std::filesystem::path bare = folder_.path() / "k";
    return readFile(exists(bare) ? bare : folder_.path() / "k.bin");
  }

  KernelCode read(const std::string& name, const std::string& binary) {
    writeFile(folder_.path() / "read.bin", binary);
    return readKernelCode({.known = {.name = name}, .binary = "read.bin"}, folder_.path());
  }

  TemporaryFolder folder_;
};

TEST_P(GpuBinaries, AreTheSameUnderAnotherNameAndAddress) {
  const KernelCode kernel = read("k", compile("k", "float", 2));
  ASSERT_EQ(kernel.instructionSet, GetParam().instructionSet) << kernel.missing;
  const std::string moved =
      compile("renamed", "float", 2, "kernel void first(global int* p) { *p = 1; }");
  const CodeChange change = compareCode({{kernel}}, {{read("renamed", moved)}});
  EXPECT_EQ(change.same, true) << testing::PrintToString(change.summary());
}

TEST_P(GpuBinaries, ShowVectorStoresBecomingScalar) {
  const CodeChange change = compareCode({{read("k", compile("k", "float4", 2))}},
                                        {{read("k", compile("k", "float", 2))}});
  EXPECT_EQ(change.same, false);
  EXPECT_THAT(change.differences,
              testing::Contains(testing::ContainsRegex("inner loop.*vector store.*scalar store")));
}

TEST_P(GpuBinaries, ShowSpills) {
  const KernelCode small = read("k", compile("k", "float4", 2));
  const KernelCode large = read("k", compile("k", "float4", 72));
  const auto spills = [](const KernelCode& kernel) {
    return assembly::profileOf(kernel).innerLoop.operations[{assembly::Work::StackAccess}];
  };
  EXPECT_EQ(spills(small), 0);
  EXPECT_GT(spills(large), 0);
  if (GetParam().instructionSet == assembly::kIntelGpu) return;
  EXPECT_EQ(small.figures.at("spill_bytes"), 0);
  EXPECT_GT(large.figures.at("spill_bytes"), 0);
  EXPECT_GT(large.figures.at("registers"), small.figures.at("registers"));
}

TEST_P(GpuBinaries, ThatAreDamagedGiveCodeOrAReason) {
  const std::string whole = compile("k", "float", 2);
  std::mt19937 random(26);
  for (int trial = 0; trial < 8; ++trial) {
    std::string binary =
        whole.substr(0, trial % 2 == 0 ? whole.size() : 64 + random() % whole.size());
    for (int byte = 0; byte < 40; ++byte) binary[random() % binary.size()] = char(random());
    const KernelCode kernel = read("k", binary);
    EXPECT_TRUE(!kernel.lines.empty() || !kernel.missing.empty());
  }
}

GpuCompiler forAmd(const std::string& target) {
  return {target, "AMDGPU",
          "clang -target amdgcn-amd-amdhsa -nogpulib -O2 {0}/k.cl -o {0}/k.bin -mcpu=" + target};
}

GpuCompiler forIntel(const std::string& target, const std::string& format) {
  return {target + '_' + format, "Intel GPU",
          fmt::format("ocloc compile -q -file {{0}}/k.cl -out_dir {{0}} -output k "
                      "-output_no_suffix -device {} --format {}",
                      target, format)};
}

INSTANTIATE_TEST_SUITE_P(
    Vendors, GpuBinaries,
    testing::Values(forAmd("gfx90a"), forAmd("gfx1030"), forIntel("pvc", "zebin"),
                    forIntel("dg2", "zebin"), forIntel("tgllp", "patchtokens"),
                    GpuCompiler{"sm_80", "SASS",
                                "clang -target nvptx64-nvidia-nvcl -march=sm_80 -O2 -S {0}/k.cl -o "
                                "{0}/k.bin"}),
    [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace clgauge::test
