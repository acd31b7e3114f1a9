#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <numeric>
#include <random>

#include "bench/execution/code_layout.hpp"
#include "bench/execution/collective.hpp"
#include "metric/headlines.hpp"
#include "render/report/report.hpp"
#include "support/posed_curves.hpp"
#include "support/posed_device.hpp"
#include "support/posed_result.hpp"

namespace clgauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

void applyOnce(Collective operation, std::vector<std::uint32_t>& lanes,
               const std::vector<std::uint32_t>& own, std::uint32_t source) {
  const std::uint32_t sum = std::accumulate(lanes.begin(), lanes.end(), 0U);
  const std::uint32_t sent = lanes[source];
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    if (operation == Collective::Reduce) lanes[lane] += sum;
    if (operation == Collective::Scan && lane > 0) lanes[lane] += lanes[lane - 1];
    if (operation == Collective::Broadcast) lanes[lane] = sent + own[lane];
  }
}

TEST(Collectives, TheHostsShortCutsAgreeWithEveryLinkAndTellThemApart) {
  std::mt19937 random(27);
  for (const Collective operation : {Collective::Reduce, Collective::Scan, Collective::Broadcast}) {
    for (const std::uint32_t count : {2, 8, 32, 64}) {
      std::vector<std::uint32_t> own(count);
      for (std::uint32_t& value : own) value = random() | 1U;
      const std::uint32_t source = random() % count;
      std::vector<std::uint32_t> lanes = own;
      for (std::uint32_t links = 0; links < 70; ++links) {
        ASSERT_EQ(afterCollectives(operation, own, source, links), lanes) << count << " " << links;
        applyOnce(operation, lanes, own, source);
      }
      EXPECT_NE(afterCollectives(operation, own, source, 1U << 20U),
                afterCollectives(operation, own, source, 1U << 19U));
    }
  }
}

TEST(CodeLayout, FillsTheBytesWhereTheSizeOfAnInstructionIsKnown) {
  const auto instructionsOn = [](const char* device) {
    return codeLayout(posedDevice(device).facts(), 64 * kKiB).blocks *
           CodeLayout::kBlockInstructions;
  };
  EXPECT_EQ(instructionsOn("nvidia-a100"), 4096U);
  EXPECT_EQ(instructionsOn("nvidia-gtx1080"), 6144U);
  EXPECT_EQ(instructionsOn("amd-mi210"), 8192U);
  EXPECT_EQ(instructionsOn("mali-g610"), 0U);
  EXPECT_EQ(codeLayout({.type = DeviceType::Cpu, .nativeFloatWidth = 1}, 64 * kKiB).blocks, 0U);
}

// A run of every row of a sweep, each with the time that `timeAt` gives for its parameter.
clgauge::Run sweepRun(const std::string& name, const std::function<double(double)>& timeAt,
                      const char* type = "GPU") {
  clgauge::Run run{
      .result = {.context = {{"device_name", "posed"}, {"device_type", type}}, .complete = true}};
  for (const RowSpec& row : std::ranges::find(catalogue(), name, &Metric::name)->rows) {
    run.result.rows.push_back(posedRow(RowName{name, row.parameters}.brief(),
                                       timeAt(std::stod(row.parameters.at(0).value)),
                                       units::kNanoseconds));
  }
  summarize(catalogue(), run.result);
  return run;
}

std::map<std::string, double> derivedIn(const clgauge::Run& run) {
  std::map<std::string, double> figures;
  for (const Headline& figure : run.result.summary) {
    if (figure.derived) figures[figure.key] = figure.value;
  }
  return figures;
}

TEST(HardwareRows, DivergenceGivesTheWidthAtWhichItLevelsOff) {
  for (const double width : {1, 8, 32, 64}) {
    const clgauge::Run run =
        sweepRun("divergence", [&](double ways) { return 60 + 500 * std::min(ways, width); });
    EXPECT_THAT(derivedIn(run), ElementsAre(Pair("divergence_width", width)));
    EXPECT_THAT(reportPage({run}, {}, {}), HasSubstr(fmt::format("lockstep</dt><dd>{}<", width)));
  }
  EXPECT_THAT(derivedIn(sweepRun("divergence", [](double ways) { return ways; })), IsEmpty());
  EXPECT_THAT(derivedIn(sweepRun("divergence", [](double ways) { return ways == 2 ? 1 : ways; })),
              IsEmpty());
}

TEST(HardwareRows, ABarrierGivesWhatEachWorkItemAdds) {
  const clgauge::Run run = sweepRun("barrier", [](double items) { return 10 + items / 32; });
  EXPECT_THAT(derivedIn(run), ElementsAre(Pair("barrier_per_item", 1.0 / 32)));
  EXPECT_THAT(reportPage({run}, {}, {}), HasSubstr("work-item</dt><dd>0.03125 ns"));
  EXPECT_THAT(derivedIn(sweepRun("barrier", [](double) { return 10; })), IsEmpty());
}

TEST(HardwareRows, SubGroupOperationsShareOneCard) {
  const std::string page = reportPage({posedMemorySystem()}, {}, {});
  const auto card = page.find("One operation of each kind");
  ASSERT_EQ(card, page.rfind("One operation of each kind"));
  ASSERT_NE(card, std::string::npos);
  EXPECT_THAT(page.substr(card, page.find("Each is over 32 items") - card),
              testing::AllOf(HasSubstr("reduce"), HasSubstr("scan"), HasSubstr("broadcast")));
  EXPECT_THAT(page, HasSubstr("Each is over 32 items"));
}

TEST(HardwareRows, EachKindOfCacheHasItsOwnLevels) {
  const auto constant = [](double bytes) { return bytes <= 2 * kKiB ? 15 : 50; };
  const clgauge::Run run = sweepRun("cmem_latency", constant);
  EXPECT_THAT(derivedIn(run), ElementsAre(Pair("cmem_l1_latency", 15), Pair("cmem_l1_size", 2)));
  EXPECT_THAT(reportPage({run}, {}, {}), HasSubstr("L1, up to 2 KiB"));
  EXPECT_THAT(derivedIn(sweepRun("cmem_latency", constant, "CPU")), IsEmpty());
  EXPECT_THAT(
      derivedIn(sweepRun("icache", [](double bytes) { return bytes <= 32 * kKiB ? 1 : 1.5; })),
      ElementsAre(Pair("icache_l1_latency", 1), Pair("icache_l1_size", 32)));
  EXPECT_THAT(derivedIn(sweepRun("icache", [](double) { return 1; })), IsEmpty());
}

}  // namespace
}  // namespace clgauge::test
