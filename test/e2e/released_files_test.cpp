#include <gmock/gmock.h>

#include "support/run.hpp"

namespace clgauge::test {
namespace {

// They are default runs of healthy machines.
TEST(ReleasedFiles, EveryCommandTakesThemAndTheyPassTheCheck) {
  int files = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(CLGAUGE_SOURCE_DIR "/test/results")) {
    const std::string file = entry.path();
    for (const Words& command : std::vector<Words>{{"compare", file, file},
                                                   {"export", file, "--format=csv"},
                                                   {"report", file, "--out=-"}}) {
      const Outcome run = runBench(command);
      EXPECT_EQ(run.exitCode, 0) << run;
      EXPECT_THAT(run.output, testing::HasSubstr("gmem_readbw/width:4")) << command[0];
    }
    const Outcome check = runBench({"check", file});
    EXPECT_EQ(check.exitCode, 0) << check;
    ++files;
  }
  EXPECT_GE(files, 3);
}

}  // namespace
}  // namespace clgauge::test
