// What `ab` and --dump say of the code that a driver made.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/measure.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;

// The kernel NAME doubles 4096 numbers, each work-item taking 16 vectors of type T.
std::string doublingKernel(const std::string& name, int lanes, const std::string& local = "4") {
  return fmt::format(R"(/* clgauge
name = "k"
kernel = "{0}"
reference = "plain"
reference_global = [4096]
global = [{2}]
local = [{3}]
args = [{{ type = "uint", count = 4096, fill = "index" }}, {{ type = "uint", count = 4096, output = true }}]
{4}
*/
kernel void {0}(global const uint{1}* in, global volatile uint{1}* out) {{
#pragma nounroll
  for (int i = 0; i < 16; ++i) out[16 * get_global_id(0) + i] = 2 * in[16 * get_global_id(0) + i];
}}
kernel void plain(global const uint* in, global uint* out) {{
  out[get_global_id(0)] = 2 * in[get_global_id(0)];
}}
)",
                     name, lanes == 1 ? "" : std::to_string(lanes), 256 / lanes, local,
                     local == "4" ? "" : "[parameters]\nL = [2, 8]");
}

class DriversCode : public testing::Test {
 protected:
  std::string at(const std::string& name) const { return folder_.path() / name; }

  // With --dump, the code is compared whatever the verdict, so that noise can't matter.
  nlohmann::json codeOfAb(const std::string& before, const std::string& after,
                          const Environment& environment = {}) {
    writeFile(at("a.cl"), before);
    writeFile(at("b.cl"), after);
    outcome_ = runBench(
        {"ab", "--a=--kernels=" + at("a.cl"), "--b=--kernels=" + at("b.cl"),
         "--benchmark_filter=^user_", "--rounds=2", "--benchmark_repetitions=3", "--threshold=90",
         "--fail_on=regressed", "--format=json", "--dump=" + at("dump"), "--keep=" + at("runs")},
        environment);
    return parseStrictJson(outcome_.output).at("rows").at(0).at("code");
  }

  TemporaryFolder folder_;
  Outcome outcome_;
};

TEST_F(DriversCode, ThatDiffersIsCountedAndKept) {
  const nlohmann::json code = codeOfAb(doublingKernel("twice", 4), doublingKernel("twice", 1));
  EXPECT_EQ(code.at("same"), false) << outcome_;
  EXPECT_THAT(code.at("differences").dump(), testing::ContainsRegex("vector store.*scalar store"));
  for (const char* key : {"bytes", "instructions", "max_group_size"}) {
    EXPECT_GT(code.at("new").at(key), 0) << key;
  }
  for (const std::string folder : {"runs/code/user_k/", "dump/code/user_k/"}) {
    EXPECT_THAT(readFile(at(folder + "a.s")), HasSubstr("inner loop"));
    EXPECT_THAT(readFile(at(folder + "code.diff")), HasSubstr("\n+    "));
  }
  EXPECT_EQ(readFile(at("dump/b/user_k/twice.s")), readFile(at("runs/code/user_k/b.s")));
  for (const std::string ending : {"", ".json"}) {
    const Outcome again =
        runBench({"compare", at("runs/a" + ending), at("runs/b" + ending), "--format=json"});
    EXPECT_EQ(parseStrictJson(again.output).at("rows").at(0).at("code"), code) << again;
  }
}

// A wrong result is a change that no noise can hide.
TEST_F(DriversCode, OfAChangedRowNeedsNoDumpAndIsInTheReport) {
  std::string wrong = doublingKernel("twice", 4);
  writeFile(at("a.cl"), wrong);
  writeFile(at("b.cl"), wrong.replace(wrong.find("= 2 * in[16"), 3, "= 7"));
  const Outcome outcome =
      runBench({"ab", "--a=--kernels=" + at("a.cl"), "--b=--kernels=" + at("b.cl"),
                "--benchmark_filter=^user_", "--rounds=2", "--benchmark_repetitions=3",
                "--format=json", "--keep=" + at("runs")});
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_EQ(parseStrictJson(outcome.output).at("rows").at(0).at("code").at("same"), false)
      << outcome;
  const Outcome report =
      runBench({"report", "base=" + at("runs/a"), "new=" + at("runs/b"), "--out=-"});
  EXPECT_LT(report.output.find("The inner loop of twice"), report.output.find("All of twice"));
  EXPECT_THAT(report.output, HasSubstr("All of twice")) << report.errors;
}

TEST_F(DriversCode, UnderAnotherNameIsTheSame) {
  const nlohmann::json code = codeOfAb(doublingKernel("twice", 4), doublingKernel("other_name", 4));
  EXPECT_EQ(code.at("same"), true) << outcome_;
  EXPECT_EQ(code.at("differences"), nlohmann::json::array());
  EXPECT_EQ(readFile(at("runs/code/user_k/code.diff")), "");
}

TEST_F(DriversCode, WithADisassemblerThatCrashesLeavesTheVerdictAlone) {
  writeFile(at("objdump"), "#!/bin/sh\nkill -SEGV $$\n");
  std::filesystem::permissions(at("objdump"), std::filesystem::perms::owner_all);
  const nlohmann::json code = codeOfAb(doublingKernel("twice", 4), doublingKernel("twice", 4),
                                       {{"PATH", at("") + ':' + ownEnvironment().at("PATH")}});
  EXPECT_EQ(code.at("same"), nullptr);
  EXPECT_THAT(code.at("missing").dump(), HasSubstr("objdump"));
  EXPECT_GT(code.at("base").at("max_group_size"), 0);
  EXPECT_FALSE(code.at("base").contains("instructions"));
  // Noise may decide so short a comparison either way, but nothing else may.
  const std::string verdict = parseStrictJson(outcome_.output).at("rows").at(0).at("verdict");
  EXPECT_THAT(verdict, testing::AnyOf("unchanged", "inconclusive", "improved", "regressed"));
  EXPECT_EQ(outcome_.exitCode, verdict == "regressed" ? 1 : 0) << outcome_;
}

TEST_F(DriversCode, IsThatOfTheTimedWorkGroupSize) {
  writeFile(at("k.cl"), doublingKernel("twice", 4, R"("L")"));
  const Measured run = measure("^user_", {}, {"--kernels=" + at("k.cl"), "--dump=" + at("dump")});
  ASSERT_EQ(run.result.rows.size(), 2) << run;
  const std::string ofTwo = readFile(at("dump/user_k/L=2/twice.s"));
  const std::string ofEight = readFile(at("dump/user_k/L=8/twice.s"));
  EXPECT_THAT(ofTwo, HasSubstr("; instructions: "));
  EXPECT_THAT(ofEight, HasSubstr("; instructions: "));
  EXPECT_NE(ofTwo, ofEight);
}

TEST_F(DriversCode, OfABuiltInRowRunsAgainAsAKernelFileThatChecksIt) {
  const Measured dumped =
      measure(filterFor({"gmem_writebw_strided/stride:1024"}), {}, {"--dump=" + at("dump")});
  const std::string file =
      at("dump/gmem_writebw_strided/stride=1024/replay/gmem_writebw_strided.cl");
  const Words replay = {"--kernels=" + file, "--max_memory=256M"};
  const Measured again = measure("^user_", {}, replay);
  ASSERT_EQ(again.exitCode, 0) << dumped << again;
  EXPECT_EQ(again.row("user_gmem_writebw_strided").unit.name, "GB/s");

  std::string text = readFile(file);
  const std::string step = "value += rise;";
  writeFile(file, text.replace(text.find(step), step.size(), "value -= rise;"));
  EXPECT_EQ(measure("^user_", {}, replay).omitted("user_gmem_writebw_strided").code,
            ReasonCode::WrongResult);
}

TEST_F(DriversCode, OfATimedBuildIsDumped) {
  writeFile(at("k.cl"), doublingKernel("twice", 4));
  const Measured run =
      measure("^build_", {},
              {"--kernels=" + at("k.cl"), "--dump=" + at("dump"), "--benchmark_repetitions=1"});
  const std::string stem =
      parseStrictJson(readFile(at("dump/build_k/timed.jsonl"))).at("files").get<std::string>();
  EXPECT_NE(stem, "twice") << run;
  EXPECT_THAT(readFile(at("dump/build_k/" + stem + ".cl")), HasSubstr("#define twice " + stem));
  EXPECT_THAT(readFile(at("dump/build_k/" + stem + ".s")), HasSubstr("; instructions: "));
}

}  // namespace
}  // namespace clgauge::test
