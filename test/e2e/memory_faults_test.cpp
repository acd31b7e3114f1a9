#include <gmock/gmock.h>

#include "common/units.hpp"
#include "support/every_check.hpp"

// Faults of the memory and the bus, beyond those that catalogue_test.cpp tries on every metric.
namespace clgauge::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(MisplacedData, ReversedWordsFailTransfersAndWrites) {
  expectEveryCheckToCatch("reverse", {"bspeed_download/bytes:1048576/pinned:1",
                                      "bspeed_readback/bytes:1048576/pinned:1",
                                      "gmem_writebw/width:4", "gmem_writebw_strided/stride:1024"});
}

TEST(MisplacedData, AKernelThatWritesItsTileInAnotherOrderFails) {
  expectNoFigure(
      {{"REPLACE", "STORE(value, tile + PLACE);"}, {"WITH", "STORE(value, tile + (PLACE ^ 1));"}},
      {"gmem_writebw/width:4", "gmem_writebw_strided/stride:2"});
}

TEST(MisplacedData, TwoSlotsOfLocalMemoryThatAreOneFail) {
  expectNoFigure(
      {{"REPLACE", "#define ROW(slot) ((slot)"}, {"WITH", "#define ROW(slot) ((slot) / 2 * 2"}},
      {"lmem_readbw/width:4", "lmem_writebw/width:4"});
}

TEST(MisplacedData, ArraysThatShareAPageFail) {
  expectNoFigure({{"ALIAS", "between"}}, {"gmem_copybw", "stream_copy", "stream_dot"});
}

TEST(StagedWrites, AreTimedUntilTheyHaveCrossedTheBusAndSaySo) {
  const Words rows = {"bspeed_download/bytes:4194304/pinned:1", "bspeed_duplex"};
  const Measured staged = measure(filterFor(rows), withFaults({{"STAGED_WRITES", "100000000"}}));
  ASSERT_EQ(staged.exitCode, 0) << staged;
  const Measured direct = measure(filterFor(rows));
  for (const std::string& row : rows) {
    EXPECT_THAT(staged.row(row).label, HasSubstr("staged"));
    EXPECT_THAT(direct.row(row).label, Not(HasSubstr("staged")));
  }
  // The stand-in bus carries 0.1 GB/s, and only towards the device.
  EXPECT_LE(staged.row(rows[0]).median, 0.1);
  EXPECT_LE(staged.row(rows[1]).median, 0.2);
}

const Words kPatterns = {"memtest/pattern:address", "memtest/pattern:random",
                         "memtest/pattern:stripes", "memtest/pattern:inversions"};

// As a card of 16 MiB whose largest allocation is 4 MiB. One launch must be enough to find a fault.
Measured memtest(const Words& rows, Environment faults = {}, const Words& flags = {}) {
  faults.insert(
      {{"INFO_4112", std::to_string(4 * kMiB)}, {"INFO_4127", std::to_string(16 * kMiB)}});
  return measure(filterFor(rows), withFaults(faults), flags);
}

TEST(Memtest, CoversWhatItMayInSeveralBuffersAndSaysHowMuch) {
  const Measured run =
      memtest(kPatterns, {{"MEMORY_LIMIT", std::to_string(13 * kMiB)}}, {"--max_memory=13M"});
  ASSERT_EQ(run.exitCode, 0) << run;
  for (const std::string& row : kPatterns) {
    EXPECT_THAT(run.row(row).label, AllOf(HasSubstr("78.1% of"), HasSubstr("in 4 buffers")));
    EXPECT_THAT(run.row(row).counters.at("memory_covered"), testing::Each(12.5 / 16));
  }
}

TEST(Memtest, FindsOneFlippedBitInTheLastWordOfTheSet) {
  for (const std::string& row : kPatterns) {
    const Measured run =
        memtest({row}, {{"CELL", "flipped"}, {"CELL_BUFFER", "3"}, {"CELL_OFFSET", "3670012"}});
    EXPECT_EQ(run.exitCode, 1) << run;
    EXPECT_EQ(run.omitted(row).reason,
              "wrong result: memory fault: 1 word read back wrong, in bits 0x00000020; first at "
              "buffer 3 offset 0x37fffc (bits 0x00000020)");
  }
}

TEST(Memtest, FindsStuckAndCoupledBits) {
  const std::map<std::string, Words> rowsThatFind = {{"stuck_low", kPatterns},
                                                     {"stuck_high", kPatterns},
                                                     {"coupled", {"memtest/pattern:stripes"}}};
  for (const auto& [fault, rows] : rowsThatFind) {
    const Measured run =
        memtest(rows, {{"CELL", fault}, {"CELL_BUFFER", "1"}, {"CELL_OFFSET", "4100"}});
    for (const std::string& row : rows) {
      EXPECT_THAT(run.omitted(row).reason,
                  testing::EndsWith("first at buffer 1 offset 0x1004 (bits 0x00000020)"))
          << fault;
    }
  }
}

TEST(Memtest, FindsAliasedAddressesWithinAndBetweenBuffers) {
  for (const std::string where : {"within", "between"}) {
    const Measured run = memtest(kPatterns, {{"ALIAS", where}});
    for (const std::string& row : kPatterns) {
      EXPECT_EQ(run.omitted(row).code, ReasonCode::MemoryFault) << where;
    }
  }
}

TEST(Memtest, TestsWhatIsLeftWhenTheDriverRefusesMore) {
  const Measured run = memtest({kPatterns[0]}, {{"FREE_MEMORY", std::to_string(10 * kMiB)}});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(run.row(kPatterns[0]).label, AllOf(HasSubstr("59.4% of"), HasSubstr("refused more")));
}

}  // namespace
}  // namespace clgauge::test
