#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "bench/ops/chain_model.hpp"
#include "bench/ops/tables.hpp"
#include "bench/ops/tile_operations.hpp"
#include "metric/launch.hpp"
#include "metric/metric.hpp"

namespace clgauge::ops {
namespace {

using testing::ElementsAre;

DeviceFacts avx2() { return {.type = DeviceType::Cpu, .nativeFloatWidth = 8}; }
DeviceFacts hopper() { return {.type = DeviceType::Gpu, .nvidiaCapability = 90}; }

void forEachRow(const std::function<void(const Operation&, const Element&)>& visit) {
  for (const Table* table : {&arithmeticTable(), &logicTable(), &compoundTable(), &narrowingTable(),
                             &compareTable(), &castTable(), &bitTable()}) {
    for (const Operation& line : *table) {
      for (const Element& type : line.types) {
        SCOPED_TRACE(line.expression + " on " + std::string(type.name));
        visit(line, type);
      }
    }
  }
}

const Operation& lineOf(const Table& table, const std::string& name,
                        const Parameters& parameters = {}) {
  const auto line = std::find_if(table.begin(), table.end(), [&](const Operation& each) {
    return each.name == name && each.traits.parameters == parameters;
  });
  if (line == table.end()) throw std::logic_error("no line " + name);
  return *line;
}

// Zero counts: it slows no hardware down.
bool allNormal(const Element& type, const std::vector<Bits>& values) {
  return std::all_of(values.begin(), values.end(), [&](Bits bits) {
    const double magnitude = std::abs(type.decode(bits));
    const double leastNormal = type.decode(1) / type.ulpAt(1);
    return magnitude == 0 || (std::isfinite(magnitude) && magnitude >= leastNormal);
  });
}

TEST(InstructionTable, HasManyOperationsWithOneRowOfEachName) {
  std::set<std::string> metrics;
  std::set<std::string> rows;
  for (const Metric& metric : catalogue()) {
    if (!metric.name.starts_with("op_")) continue;
    EXPECT_TRUE(metrics.insert(metric.name).second) << metric.name;
    EXPECT_EQ(metric.clocking, Clocking::SecondsAndCycles) << metric.name;
    for (const RowSpec& row : metric.rows) {
      EXPECT_TRUE(rows.insert(RowName{metric.name, row.parameters}.brief()).second);
    }
  }
  EXPECT_GE(metrics.size(), 50);
  EXPECT_THAT(rows, testing::IsSupersetOf({"op_add/type:float", "op_cast/from:float/to:half"}));
}

TEST(InstructionTable, ChainsThatCouldBeShortenedHaveOneLinkInATrip) {
  forEachRow([](const Operation& line, const Element& type) {
    for (const DeviceFacts& facts : {avx2(), hopper(), DeviceFacts{.type = DeviceType::Gpu}}) {
      const ChainLayout layout = chainLayout(facts, type, line.traits.cost, Timing::Throughput);
      const bool mergeable = !type.isReal() || line.name.ends_with("recip") ||
                             line.name.starts_with("min") || line.name.starts_with("max") ||
                             line.name == "abs" || line.name == "relu";
      EXPECT_TRUE(!mergeable || layout.links == 1);
    }
  });
}

TEST(InstructionTable, CpuVectorsFillARegister) {
  const auto width = [](const Element& type) {
    return chainLayout(avx2(), type, Cost::One, Timing::Throughput).width;
  };
  EXPECT_THAT((std::vector{width(kDouble), width(kFloat), width(kShort), width(kChar)}),
              ElementsAre(4, 8, 16, 16));
}

// More steps than a half can count, so that a chain which only grows or shrinks would show.
TEST(InstructionTable, ChainsStayFiniteAndNormal) {
  forEachRow([](const Operation& line, const Element& type) {
    if (!type.isReal()) return;
    const std::uint32_t links =
        chainLayout(hopper(), type, line.traits.cost, Timing::Throughput).links;
    ChainModel model(line, type, {.chains = 2, .links = links});
    EXPECT_TRUE(allNormal(type, model.variedResults()));
    EXPECT_TRUE(allNormal(type, model.steadyResults(5000 / links)));
  });
}

TEST(InstructionTable, EveryRowRefusesAKernelThatDoesNothing) {
  forEachRow([](const Operation& line, const Element& type) {
    const ChainModel model(line, type, {.chains = 3});
    std::vector<Bits> untouched;
    for (std::size_t i = 0; i < model.varied().vectors.size(); ++i) {
      if (i % 4 != 3) untouched.push_back(model.varied().vectors[i]);
    }
    EXPECT_NO_THROW(model.checkVaried(model.variedResults()));
    EXPECT_THROW(model.checkVaried(untouched), std::runtime_error);
  });
}

TEST(InstructionTable, AFunctionIsHeldToTheSpecifiedError) {
  const ChainModel model(lineOf(arithmeticTable(), "exp"), kFloat, {.chains = 2});
  std::vector<Bits> results = model.variedResults();
  results.back() += 3;
  EXPECT_NO_THROW(model.checkVaried(results));
  results.back() += 1;
  EXPECT_THROW(model.checkVaried(results), std::runtime_error);
  results.back() = kFloat.encode(std::nan(""));
  EXPECT_THROW(model.checkVaried(results), std::runtime_error);
}

TEST(InstructionTable, TheEmbeddedProfileAllowsMoreError) {
  for (const auto& [name, ulps] :
       {std::pair("div", 3), {"recip", 3}, {"sqrt", 4}, {"rsqrt", 4}, {"exp", 4}, {"log", 4}}) {
    EXPECT_EQ(lineOf(arithmeticTable(), name).traits.ulps.of(kFloat, Profile::Embedded), ulps);
  }
  // By the table for half precision in the OpenCL C specification.
  for (const auto& [name, ulps] : {std::pair("div", 1.0),
                                   {"recip", 1},
                                   {"sqrt", 1.5},
                                   {"rsqrt", 1},
                                   {"exp", 3},
                                   {"log", 3},
                                   {"sin", 2}}) {
    EXPECT_EQ(lineOf(arithmeticTable(), name).traits.ulps.of(kHalf, Profile::Embedded), ulps);
  }
  const ChainModel model(lineOf(arithmeticTable(), "exp"), kFloat, {.chains = 2});
  std::vector<Bits> results = model.variedResults();
  results.back() += 4;
  EXPECT_NO_THROW(model.checkVaried(results, Profile::Embedded));
  results.back() += 1;
  EXPECT_THROW(model.checkVaried(results, Profile::Embedded), std::runtime_error);
}

TEST(InstructionTable, ATimedLaunchOfOtherLengthIsRefused) {
  ChainModel model(lineOf(compoundTable(), "fma"), kFloat, {.chains = 2, .links = 8});
  const std::vector<Bits> results = model.steadyResults(100);
  EXPECT_NEAR(kFloat.decode(results[0]), kFloat.decode(model.steady().vectors[0]) + 800, 0.001);
  EXPECT_THROW(model.checkSteady(results, 200), std::runtime_error);
  EXPECT_THROW(model.checkSteady(results, 99), std::runtime_error);
  EXPECT_NO_THROW(model.checkSteady(results, 100));
}

TEST(InstructionTable, ConversionsKeepTheirInputInTimedLaunches) {
  forEachRow([](const Operation& line, const Element& type) {
    if (!line.traits.restoresInput) return;
    ChainModel model(line, type, {.chains = 2});
    EXPECT_EQ(model.steadyResults(kMostTrips), model.steadyResults(0));
  });
}

TEST(InstructionTable, CastsRoundSaturateAndPack) {
  const auto cast = [](const char* from, const char* to, Bits x) {
    const Operation line = lineOf(castTable(), "cast", {{"from", from}, {"to", to}});
    return line.reference.compute(line.types.front(), {.x = x});
  };
  EXPECT_EQ(cast("float", "int", kFloat.encode(-2.75)), 0xFFFFFFFE);
  EXPECT_EQ(cast("int", "short", 40000), 0x7FFF);
  EXPECT_EQ(cast("float", "bf16", 0x3F818000), 0x3F82);
  EXPECT_EQ(cast("i4", "half", 0xE1), 0xC0003C00);
  EXPECT_EQ(cast("half", "i4", 0xC0003C00), 0xE1);
}

TEST(InstructionTable, EveryTileOperationNeedsWork) {
  for (const TileOperation& operation : tileOperations()) {
    for (const Element& type : operation.types) {
      const Tile from = operation.input(type);
      Tile to(from.size());
      operation.reference(type, from, to);
      EXPECT_NE(to, Tile(from.size())) << operation.name << " would pass with an untouched tile";
      EXPECT_EQ(to == from, operation.name == "local_copy") << operation.name;
    }
  }
}

}  // namespace
}  // namespace clgauge::ops
