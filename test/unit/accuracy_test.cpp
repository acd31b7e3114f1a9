#include "bench/ops/accuracy.hpp"

#include <gmock/gmock.h>

#include <cfloat>
#include <set>

#include "bench/ops/references.hpp"
#include "bench/ops/tables.hpp"
#include "metric/expect.hpp"

namespace clgauge::ops {
namespace {

constexpr double kInf = HUGE_VAL;

const Operation& operationOn(const Element& type, const std::string& name,
                             const Element* to = nullptr) {
  for (const Table* table : throughputTables()) {
    for (const Operation& line : *table) {
      if (line.name != name || std::ranges::count(line.types, type) == 0) continue;
      if (to == nullptr || line.traits.signature(type).result == *to) return line;
    }
  }
  throw std::logic_error("no line " + name);
}

// One call, as a device answered it.
struct Answered {
  std::string function;
  std::vector<double> operands;
  double result = 0;
  double second = 0;
  Element type = kFloat;
  const Element* to = nullptr;
  Conformance device;

  std::optional<Accuracy> judged() const {
    const Operation& line = operationOn(type, function, to);
    const CallOperands call(line, type);
    TrialInput input{};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      input[call.used()[i]] = call.signature().operands[call.used()[i]].encode(operands[i]);
    }
    return judgeResults(
        line, type, device, {&input, 1},
        {{call.signature().result.encode(result)}, {call.signature().second.encode(second)}});
  }

  std::string complaint() const try {
    judged();
    return {};
  } catch (const WrongResult& wrong) {
    return wrong.what();
  }
};

bool passes(const Answered& call) { return call.complaint().empty(); }

TEST(Accuracy, AFunctionMayUseItsBoundAndNoMore) {
  const auto off = [](double ulps) { return 1.5 + ulps * FLT_EPSILON; };
  const Accuracy accuracy = Answered{"sqrt", {2.25}, off(3)}.judged().value();
  EXPECT_EQ(accuracy.maxUlp, 3);
  EXPECT_EQ(accuracy.allowedUlp, 3);
  EXPECT_FALSE(passes({"sqrt", {2.25}, off(4)}));
  EXPECT_FALSE(passes({"sqrt", {2.25}, NAN}));
  const Conformance embedded{.profile = Profile::Embedded};
  EXPECT_EQ((Answered{.function = "sqrt", .operands = {2.25}, .result = off(4), .device = embedded}
                 .judged()
                 ->allowedUlp),
            4);
}

TEST(Accuracy, AComplaintHasTheInputTheResultAndTheRightValue) {
  EXPECT_THAT((Answered{"sqrt", {2.25}, 1.75}.complaint()),
              testing::ContainsRegex("sqrt.*2.25 .0x40100000.*1.75.*1.5 "));
  EXPECT_THAT(
      (Answered{.function = "mul_hi", .operands = {-65536, 196608}, .result = -2, .type = kInt}
           .complaint()),
      testing::ContainsRegex("mul_hi.*-65536.*196608.* -2 .* -3 "));
}

TEST(Accuracy, EdgeCasesHaveNoTolerance) {
  EXPECT_TRUE(passes({"sin", {-0.0}, -0.0}));
  EXPECT_FALSE(passes({"sin", {-0.0}, 0.0}));
  EXPECT_FALSE(passes({"ceil", {-0.5}, 0.0}));
  EXPECT_FALSE(passes({"exp", {0}, 1 + FLT_EPSILON}));
  EXPECT_FALSE(passes({"pow", {1, 7.5}, 1 + FLT_EPSILON}));
  EXPECT_FALSE(passes({"exp", {-kInf}, FLT_TRUE_MIN}));
  EXPECT_FALSE(passes({"log", {-1}, 0}));
  EXPECT_FALSE(passes({"lgamma", {1}, 1e-9}));
  // These results are not prescribed.
  EXPECT_TRUE(passes({"exp", {-1e30}, FLT_TRUE_MIN}));
  EXPECT_TRUE(passes({"acospi", {0}, 0.5 + FLT_EPSILON}));
  EXPECT_TRUE(passes({"fmin", {0.0, -0.0}, 0.0}));
  EXPECT_TRUE(passes({"fmin", {0.0, -0.0}, -0.0}));
}

TEST(Accuracy, OverflowIsAllowedOnlyWithinTheBound) {
  EXPECT_TRUE(passes({"hypot", {FLT_MAX, 1}, kInf}));
  EXPECT_FALSE(passes({"hypot", {FLT_MAX / 2, 1}, kInf}));
  EXPECT_FALSE(passes({"exp", {100}, FLT_MAX}));
}

TEST(Accuracy, OnlyADeviceWithoutSubnormalsMayFlushThem) {
  Answered call{"mul", {FLT_MIN, 0.5}, 0};
  EXPECT_FALSE(passes(call));
  call.device.hasFloatSubnormals = false;
  EXPECT_TRUE(passes(call));
  EXPECT_TRUE(passes({"half_exp2", {-130}, 0}));
}

TEST(Accuracy, ATieGoesToTheEvenValueUnlessTheReferenceMadeIt) {
  EXPECT_TRUE(passes({"add", {1, FLT_EPSILON / 2}, 1}));
  EXPECT_FALSE(passes({"add", {1, FLT_EPSILON / 2}, 1 + FLT_EPSILON}));
  const double justOverHalf = DBL_EPSILON / 2 * (1 + DBL_EPSILON);
  EXPECT_TRUE(passes({.function = "add",
                      .operands = {1, justOverHalf},
                      .result = 1 + DBL_EPSILON,
                      .type = kDouble}));
}

TEST(Accuracy, NativeFormsOnlyReport) {
  const Accuracy accuracy = Answered{"native_sqrt", {2.25}, 1.75}.judged().value();
  EXPECT_EQ(accuracy.maxUlp, 0.25 / FLT_EPSILON);
  EXPECT_FALSE(accuracy.allowedUlp);
}

TEST(Accuracy, AStoredResultCountsToo) {
  EXPECT_TRUE(passes({"frexp", {12}, 0.75, 4}));
  EXPECT_FALSE(passes({"frexp", {12}, 0.75, 3}));
  EXPECT_TRUE(passes({"remquo", {-1001, 5}, -1, -72}));
  EXPECT_TRUE(passes({"remquo", {-1001, 5}, -1, -200}));
  EXPECT_FALSE(passes({"remquo", {-1001, 5}, -1, 0}));
}

TEST(Accuracy, ConversionsRoundAndSaturateAsNamed) {
  const auto gives = [](const char* form, const Element& to, double x, double result) {
    return passes({.function = form, .operands = {x}, .result = result, .to = &to});
  };
  EXPECT_TRUE(gives("convert_rte", kInt, 2.5, 2));
  EXPECT_FALSE(gives("convert_rte", kInt, 2.5, 3));
  EXPECT_TRUE(gives("convert_rtn", kInt, -0.25, -1));
  EXPECT_TRUE(gives("convert_sat_rtp", kUchar, 255.5, 255));
  EXPECT_FALSE(gives("convert_sat", kChar, NAN, 1));
  EXPECT_TRUE(gives("convert", kChar, 1000, 77));  // the driver's choice
  EXPECT_TRUE(gives("vstore_half_rtz", kHalf, 1e6, 65504));
  EXPECT_FALSE(gives("vstore_half_rtp", kHalf, 1e-20, 0));
}

TEST(Accuracy, RoundingToTheHighestValueIsNoError) {
  const Answered call{.function = "vstore_half_rtz", .operands = {1e30}, .result = 65504};
  EXPECT_LE(call.judged().value().maxUlp, call.judged().value().allowedUlp);
}

TEST(Accuracy, ReferencesKeepTheSpecifiedEdgeCases) {
  const auto isExactly = [](Real got, Real wanted) {
    return got == wanted && std::signbit(got) == std::signbit(wanted);
  };
  EXPECT_TRUE(isExactly(exactly::sinpi(-3), -0.0));
  EXPECT_TRUE(isExactly(exactly::cospi(-1.5), 0.0));
  EXPECT_TRUE(isExactly(exactly::tanpi(3), -0.0));
  EXPECT_TRUE(isExactly(exactly::tanpi(1.5), -kInf));
  EXPECT_TRUE(isExactly(exactly::rootn(-0.0, -3), -kInf));
  EXPECT_TRUE(isExactly(exactly::powr(-0.0, 3), 0.0));
  EXPECT_TRUE(std::isnan(exactly::powr(1, kInf)));
  EXPECT_TRUE(std::isnan(exactly::rootn(-8, 2)));
}

std::set<Bits> valuesTried(const std::string& name, const Element& type,
                           const Conformance& device = {}) {
  std::set<Bits> values;
  for (const TrialInput& input : trialInputs(operationOn(type, name), type, device))
    values.insert(input[0]);
  return values;
}

TEST(Accuracy, InputsCoverTheDomain) {
  const std::set<Bits> floats = valuesTried("sin", kFloat);
  for (const double edge :
       {0.0, -0.0, kInf, -kInf, double{NAN}, double{FLT_TRUE_MIN}, double{-FLT_MAX}}) {
    EXPECT_TRUE(floats.contains(kFloat.encode(edge))) << edge;
  }
  std::set<Bits> signsAndExponents;
  for (const Bits bits : floats) signsAndExponents.insert(bits >> 23U);
  EXPECT_EQ(signsAndExponents.size(), 512U);
  EXPECT_FALSE(valuesTried("sin", kFloat, {.hasFloatSubnormals = false}).contains(1));
  EXPECT_EQ(valuesTried("popcount", kShort).size(), 65536U);

  const auto pairs = trialInputs(operationOn(kLong, "mul_hi"), kLong, {});
  EXPECT_GT(std::ranges::count(pairs, TrialInput{Bits{1} << 63U, ~Bits{0}}), 0);
}

}  // namespace
}  // namespace clgauge::ops
