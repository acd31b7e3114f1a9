#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "bench/ops/chain_model.hpp"
#include "bench/ops/tables.hpp"
#include "bench/ops/tile_operations.hpp"
#include "common/text.hpp"
#include "metric/launch.hpp"
#include "metric/metric.hpp"

namespace clgauge::ops {
namespace {

using testing::ElementsAre;

DeviceFacts avx2() { return {.type = DeviceType::Cpu, .nativeFloatWidth = 8}; }
DeviceFacts hopper() { return {.type = DeviceType::Gpu, .nvidiaCapability = 90}; }

void forEachRow(const std::function<void(const Operation&, const Element&)>& visit) {
  for (const Table* table : throughputTables()) {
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
    return magnitude == 0 || (std::isfinite(magnitude) && magnitude >= type.leastNormal());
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

// The numeric functions of the OpenCL C specification's section "Built-in Functions".
constexpr const char* kOfReals =
    "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos "
    "cosh cospi erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot "
    "ilogb ldexp lgamma lgamma_r log log2 log10 log1p logb mad maxmag minmag modf nan nextafter "
    "pow pown powr remainder remquo rint rootn round rsqrt sin sincos sinh sinpi sqrt tan tanh "
    "tanpi tgamma trunc clamp degrees max min mix radians step smoothstep sign cross dot distance "
    "length normalize isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater "
    "isfinite isinf isnan isnormal isordered isunordered signbit bitselect select";
constexpr const char* kApproximated =
    "cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan";
constexpr const char* kOfIntegers =
    "abs_diff add_sat hadd rhadd clamp clz ctz mad_hi mad_sat max min mul_hi rotate sub_sat "
    "popcount bitfield_insert bitfield_extract_signed bitfield_extract_unsigned bit_reverse "
    "bitselect select";

// Each as "function type".
std::set<std::string> specifiedOverloads() {
  std::set<std::string> overloads;
  const auto add = [&](const std::string& functions, const std::string& types,
                       const std::string& prefix = "", const std::string& suffix = "") {
    for (const std::string& function : split(functions, ' ')) {
      for (const std::string& type : split(types, ' ')) {
        overloads.insert(fmt::format("{}{}{} {}", prefix, function, suffix, type));
      }
    }
  };
  const std::string integers = "char uchar short ushort int uint long ulong";
  add(kOfReals, "half float double");
  add(kApproximated, "float", "half_");
  add(kApproximated, "float", "native_");
  add("fast_distance fast_length fast_normalize", "float");
  add(kOfIntegers, integers);
  add("upsample", "char uchar short ushort int uint");
  add("mul24 mad24 dot dot_acc_sat", "int uint");
  // The abs of an unsigned value is no work.
  add("abs any all", "char short int long");
  for (const char* dot : {"dot_4x8packed_", "dot_acc_sat_4x8packed_"}) {
    add("uu_uint", "uint", dot);
    add("ss_int us_int su_int", "int", dot);
  }
  add("vload_half vloada_half", "half");
  add("half float double", integers, "convert_");
  add("half double", "float", "convert_");
  for (const std::string mode : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
    add(integers, "half float double", "convert_", mode);
    add(integers, "half float double", "convert_", "_sat" + mode);
    add("half float", "double int uint long ulong", "convert_", mode);
    add("double", "long ulong", "convert_", mode);
    add("vstore_half vstorea_half", "float double", "", mode);
  }
  add("char uchar short ushort int uint", "long ulong", "convert_", "_sat");
  return overloads;
}

TEST(InstructionTable, HasARowThatCallsEachFunctionOfTheSpecification) {
  std::set<std::string> missing = specifiedOverloads();
  ASSERT_GT(missing.size(), 800U);
  forEachRow([&](const Operation& line, const Element& type) {
    std::string expression = line.expression;
    std::erase(expression, 'N');
    std::string function = line.name;
    if (function.starts_with("convert")) {
      function.insert(function.find("convert") + 7,
                      fmt::format("_{}", line.traits.signature(type).result.name));
    }
    if (expression.find(function + '(') != std::string::npos)
      missing.erase(fmt::format("{} {}", function, type.name));
  });
  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST(InstructionTable, ChainsThatCouldBeShortenedHaveOneLinkInATrip) {
  forEachRow([](const Operation& line, const Element& type) {
    for (const DeviceFacts& facts : {avx2(), hopper(), DeviceFacts{.type = DeviceType::Gpu}}) {
      const ChainLayout layout = chainLayout(facts, type, line.traits, Timing::Throughput);
      const bool mergeable = !type.isReal() || line.name.ends_with("recip") ||
                             line.name.starts_with("min") || line.name.starts_with("max") ||
                             line.name == "abs" || line.name == "relu";
      EXPECT_TRUE(!mergeable || layout.links == 1);
    }
  });
}

TEST(InstructionTable, CpuVectorsFillARegister) {
  const auto width = [](const Element& type) {
    return chainLayout(avx2(), type, {.cost = Cost::One}, Timing::Throughput).width;
  };
  EXPECT_THAT((std::vector{width(kDouble), width(kFloat), width(kShort), width(kChar)}),
              ElementsAre(4, 8, 16, 16));
}

// More steps than a half can count, so that a chain which only grows or shrinks would show.
TEST(InstructionTable, ChainsStayFiniteAndNormal) {
  forEachRow([](const Operation& line, const Element& type) {
    if (!type.isReal() || line.traits.link == Link::Restored) return;
    const std::uint32_t links = chainLayout(hopper(), type, line.traits, Timing::Throughput).links;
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

TEST(InstructionTable, TheTimedKernelIsHeldToTheSpecifiedErrorToo) {
  const ChainModel model(lineOf(arithmeticTable(), "exp"), kFloat, {.chains = 2});
  std::vector<Bits> results = model.variedResults();
  results.back() += 3;
  EXPECT_NO_THROW(model.checkVaried(results));
  results.back() += 2;
  EXPECT_THROW(model.checkVaried(results), std::runtime_error);
  results.back() = kFloat.encode(std::nan(""));
  EXPECT_THROW(model.checkVaried(results), std::runtime_error);
}

TEST(InstructionTable, ARestoredChainIsHeldByTheDevicesOwnBits) {
  ChainModel model(lineOf(mathTable(), "tanh"), kFloat, {.chains = 2});
  std::vector<Bits> results = model.variedResults();
  EXPECT_FLOAT_EQ(static_cast<float>(kFloat.decode(results[0])), std::tanh(1.7F));
  for (Bits& result : results) result += 2;
  model.checkVaried(results);
  model.restoreFrom(results);
  const Bits x = kFloat.encode(1.7);
  EXPECT_EQ(results[0] ^ model.steady().vectors.back(), x);
  EXPECT_NO_THROW(model.checkSteady(std::vector{x, x}, 100));
  EXPECT_THROW(model.checkSteady(std::vector{x, x + 1}, 100), std::runtime_error);
}

TEST(InstructionTable, TheEmbeddedProfileAllowsMoreError) {
  for (const auto& [name, ulps] :
       {std::pair("div", 3), {"recip", 3}, {"sqrt", 4}, {"rsqrt", 4}, {"exp", 4}, {"log", 4}}) {
    EXPECT_EQ(lineOf(arithmeticTable(), name).traits.rules.ulps.of(kFloat, Profile::Embedded),
              ulps);
  }
  // By the table for half precision in the OpenCL C specification.
  for (const auto& [name, ulps] : {std::pair("div", 1.0),
                                   {"recip", 1},
                                   {"sqrt", 1.5},
                                   {"rsqrt", 1},
                                   {"exp", 3},
                                   {"log", 3},
                                   {"sin", 2}}) {
    EXPECT_EQ(lineOf(arithmeticTable(), name).traits.rules.ulps.of(kHalf, Profile::Embedded), ulps);
  }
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
    if (line.traits.link != Link::Packed) return;
    ChainModel model(line, type, {.chains = 2});
    EXPECT_EQ(model.steadyResults(kMostTrips), model.steadyResults(0));
  });
}

TEST(InstructionTable, CastsRoundSaturateAndPack) {
  const auto cast = [](const char* from, const char* to, Bits x) {
    const Operation line = lineOf(castTable(), "cast", {{"from", from}, {"to", to}});
    return line.reference.compute({.x = x, .type = line.types.data()});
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
