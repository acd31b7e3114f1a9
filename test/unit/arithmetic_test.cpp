#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <set>

#include "bench/flops/chain_plan.hpp"
#include "bench/matrix/matrix_problem.hpp"
#include "bench/support/half.hpp"

namespace clgauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Names = std::vector<std::string>;

DeviceFacts nvidia(std::uint32_t capability, std::size_t maxGroupSize = 1024) {
  return {.type = DeviceType::Gpu, .nvidiaCapability = capability, .maxGroupSize = maxGroupSize};
}

DeviceFacts cpu(std::uint32_t floatWidth, const char* extensions = "") {
  return {.extensions = extensions, .type = DeviceType::Cpu, .nativeFloatWidth = floatWidth};
}

Names chainForms(const DeviceFacts& facts, Number number) {
  const ChainPlan plan(facts, number, {});
  Names names;
  for (const ChainForm& form : plan.forms()) names.push_back(form.name);
  return names;
}

TEST(Chains, RivalFormsAreBuiltOnlyWhereTheyCanDiffer) {
  EXPECT_THAT(chainForms(nvidia(90), Number::Float), ElementsAre("fma"));
  EXPECT_THAT(chainForms(nvidia(90), Number::Half), ElementsAre("fma.rn.f16x2"));
  EXPECT_THAT(chainForms(cpu(8), Number::Half), ElementsAre("fma", "mad"));
  EXPECT_THAT(chainForms(nvidia(61), Number::Dot8), ElementsAre("dp4a"));
  EXPECT_THAT(chainForms(nvidia(60), Number::Dot8), ElementsAre("emulated"));
  EXPECT_THAT(chainForms(cpu(8, "cl_khr_integer_dot_product"), Number::Dot8),
              ElementsAre("dot_4x8packed", "emulated"));
}

TEST(Chains, OnlyNvidiasFp64HasAShortLoopBody) {
  const auto flopsPerTrip = [](const DeviceFacts& facts, Number number) {
    return ChainPlan(facts, number, {}).operationsPerTrip();
  };
  EXPECT_EQ(flopsPerTrip(nvidia(90), Number::Double), 1024);
  EXPECT_EQ(flopsPerTrip(nvidia(90), Number::Float), 4096);
  EXPECT_EQ(flopsPerTrip({.type = DeviceType::Gpu}, Number::Double), 4096);
}

DeviceFacts gpuOf(std::uint32_t vendorId, const char* extensions = "") {
  return {.vendorId = vendorId, .extensions = extensions, .type = DeviceType::Gpu};
}

TEST(Chains, AVendorsFormsAreForItsGpusAlone) {
  EXPECT_THAT(chainForms(gpuOf(0x1002), Number::Float),
              ElementsAre("fma", "mad", "fma with a constant addend"));
  EXPECT_THAT(chainForms(gpuOf(0x1002), Number::Int24), ElementsAre("mad24", "v_mad_u32_u24"));
  EXPECT_THAT(chainForms(gpuOf(0x8086), Number::Float),
              ElementsAre("fma", "mad", "fma of three registers"));
  const DeviceFacts intelCpu{.vendorId = 0x8086, .type = DeviceType::Cpu};
  EXPECT_THAT(chainForms(intelCpu, Number::Float), ElementsAre("fma", "mad"));
}

TEST(Chains, ADotProductThatDoesNotBuildIsEmulated) {
  ChainPlan plan(gpuOf(0x1002, "cl_khr_integer_dot_product"), Number::Dot8, {});
  EXPECT_EQ(plan.forms().size(), 3U);
  plan.dropUnless([](const ChainForm&) { return false; });
  EXPECT_THAT(plan.forms(), ElementsAre(testing::Field(&ChainForm::name, "emulated")));
}

// One link, in the type's own arithmetic.
std::int64_t link(Number number, const ChainPlan& plan, std::int64_t x, bool rising) {
  if (number == Number::Dot8) {
    std::int64_t sum = plan.addend();
    for (int shift = 0; shift < 32; shift += 8) {
      sum += (x >> shift & 255) * (plan.factor() >> shift & 255);
    }
    return sum;
  }
  const std::int64_t next = x * plan.factor() + (rising ? 1 : -1) * std::int64_t{plan.addend()};
  if (number == Number::Half) return std::llround(halfValue(halfBits(static_cast<double>(next))));
  return number == Number::Int8 ? next & 0xFF : number == Number::Int16 ? next & 0xFFFF : next;
}

std::int64_t afterTrips(Number number, const ChainPlan& plan, const ChainForm& form, std::int64_t x,
                        std::uint32_t trips) {
  for (std::uint32_t i = 0; i < trips * form.links; ++i) {
    x = link(number, plan, x, i % form.links < form.rises);
  }
  return number == Number::Dot8 ? x % 255 : x;
}

TEST(Chains, CountsAreWhatTheLinksComeToAndDependOnEveryTrip) {
  constexpr std::uint32_t kSalt = 0xFFFFFF70;
  for (const DeviceFacts& facts : {nvidia(90), cpu(4), cpu(16, "cl_khr_integer_dot_product")}) {
    for (const Number number : {Number::Half, Number::Int8, Number::Int16, Number::Int24,
                                Number::Int32, Number::Int64, Number::Dot8}) {
      const ChainPlan plan(facts, number, {});
      for (const ChainForm& form : plan.forms()) {
        SCOPED_TRACE(fmt::format("{} of number {}", form.name, static_cast<int>(number)));
        EXPECT_EQ(form.lanes() * form.links, plan.forms()[0].lanes() * plan.forms()[0].links);
        std::uint32_t sum = kSalt;
        for (std::uint32_t lane = 0; lane < form.lanes(); ++lane) {
          sum += afterTrips(number, plan, form, (kSalt + 9) % ChainPlan::kStarts + lane, 21);
        }
        EXPECT_EQ(plan.counts(form, kSalt, 21)[9], sum);
        std::set<ChainPlan::Counts> seen;
        for (std::uint32_t trips = 0; trips < 255; ++trips) {
          EXPECT_TRUE(seen.insert(plan.counts(form, kSalt, trips)).second) << trips;
        }
      }
    }
  }
}

TEST(Chains, AHalfStaysExactForAllItsTrips) {
  for (const DeviceFacts& facts : {nvidia(90), cpu(16)}) {
    const ChainPlan plan(facts, Number::Half, {});
    const ChainForm& form = plan.forms()[0];
    const std::uint32_t highestStart = ChainPlan::kStarts + form.lanes() - 2;
    EXPECT_GT(plan.mostTrips(), 1500U);
    EXPECT_EQ(afterTrips(Number::Half, plan, form, highestStart, plan.mostTrips()),
              highestStart + plan.mostTrips());
  }
}

Names matrixForms(const DeviceFacts& facts, std::string_view type) {
  Names names;
  for (const MatrixForm& form : matrixFormsFor(facts, matrixTypeNamed(type))) {
    names.push_back(form.name());
  }
  return names;
}

TEST(Matrix, TheInstructionGoesByComputeCapability) {
  EXPECT_THAT(matrixForms(nvidia(75), "half"), ElementsAre("mma.sync m16n8k8"));
  EXPECT_THAT(matrixForms(nvidia(75), "char"), ElementsAre("mma.sync m8n8k16"));
  EXPECT_THAT(matrixForms(nvidia(80), "double"), ElementsAre("mma.sync m8n8k4"));
  EXPECT_THAT(matrixForms(nvidia(86), "tf32"), ElementsAre("mma.sync m16n8k8"));
  EXPECT_THAT(matrixForms(nvidia(89), "fp8"), ElementsAre("mma.sync m16n8k32"));
  EXPECT_THAT(matrixForms(nvidia(90), "bf16"),
              ElementsAre("wgmma m64n256k16", "mma.sync m16n8k16"));
  EXPECT_THAT(matrixForms(nvidia(90), "double"), ElementsAre("mma.sync m16n8k8"));
  EXPECT_THAT(matrixForms(nvidia(90), "fp8"), ElementsAre("wgmma m64n256k32"));
  EXPECT_THAT(matrixForms(nvidia(90, 64), "half"), ElementsAre("mma.sync m16n8k16"));
  EXPECT_THAT(matrixForms(nvidia(100), "half"), ElementsAre("mma.sync m16n8k16"));
  EXPECT_THAT(matrixForms(nvidia(120), "fp8"), ElementsAre("mma.sync m16n8k32"));
}

TEST(Matrix, ADeviceWithoutTheInstructionSaysWhy) {
  for (const auto& [facts, type, reason] : {std::tuple(cpu(8), "half", "only NVIDIA's"),
                                            {nvidia(70), "half", "7.5, and the device has 7.0"},
                                            {nvidia(86), "fp8", "capability 8.9"},
                                            {nvidia(100), "fp8", "only emulates"},
                                            {nvidia(90, 16), "half", "whole warp"}}) {
    const auto choose = [&device = facts, name = type] { matrixForms(device, name); };
    EXPECT_THAT(choose, ThrowsMessage<Unsupported>(HasSubstr(reason)));
  }
}

MatrixForm firstForm(std::uint32_t capability, std::string_view type) {
  return matrixFormsFor(nvidia(capability), matrixTypeNamed(type)).front();
}

// Work-item 38 is lane 6 of the second warp: in the PTX ISA's terms, thread 2 of group 1.
TEST(Matrix, LayoutsAreThoseOfThePtxIsa) {
  const MatrixForm half = firstForm(80, "half");
  EXPECT_EQ(cellOfA(half, (1 * 128 + 38) * 2 + 1), (OperandCell{16 + 9, 5}));  // a3
  EXPECT_EQ(cellOfA(half, (2 * 128 + 38) * 2), (OperandCell{16 + 1, 12}));     // a4
  EXPECT_EQ(cellOfB(half, (1 * 32 + 6) * 2 + 1), (OperandCell{1, 13}));        // b3
  EXPECT_EQ(cellOfSum(half, 38, 3), (SumCell{16 + 9, 5}));
  const MatrixForm fp64 = firstForm(80, "double");
  EXPECT_EQ(cellOfA(fp64, 38), (OperandCell{8 + 1, 2}));
  EXPECT_EQ(cellOfSum(fp64, 38, 3), (SumCell{8 + 1, 8 + 5}));
  // In bytes: 16 to a column, 128 to the next block in depth, 256 to the next in columns.
  EXPECT_EQ(cellOfB(firstForm(90, "char"), 8192 + 5 * 256 + 128 + 3 * 16 + 7),
            (OperandCell{5 * 8 + 3, 32 + 16 + 7}));
}

double decode(const MatrixType& type, const std::byte* bytes) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, type.bytes);
  if (type.operand == "f16") return halfValue(bits);
  if (type.operand == "bf16") return bfloat16Value(bits);
  if (type.operand == "tf32") return std::bit_cast<float>(std::uint32_t(bits & 0xFFFFE000));
  if (type.operand == "f64") return std::bit_cast<double>(bits);
  if (type.operand == "s8") return static_cast<std::int8_t>(bits);
  const int exponent = static_cast<int>(bits >> 3 & 15);
  return exponent == 0 ? 0 : (bits & 128 ? -1 : 1) * std::ldexp(8 + (bits & 7), exponent - 10);
}

// An operand as the device sees it, line by line. A cell that the buffer leaves out stays NaN.
std::vector<double> unpack(const MatrixForm& form, const std::vector<std::byte>& buffer,
                           OperandCell (*cellOf)(const MatrixForm&, std::uint32_t)) {
  std::vector<double> values(buffer.size() / form.type->bytes, NAN);
  for (std::uint32_t index = 0; index < values.size(); ++index) {
    const OperandCell cell = cellOf(form, index);
    values.at(cell.line * form.depth() + cell.depth) =
        decode(*form.type, &buffer[index * form.type->bytes]);
  }
  return values;
}

void expectResultsOfTheBuffers(const MatrixForm& form) {
  constexpr std::uint32_t kSalt = 0xDEADBEEF;
  constexpr std::uint32_t kTrips = 3;
  const MatrixProblem problem(form);
  const auto a = unpack(form, problem.bufferA(), cellOfA);
  const auto b = unpack(form, problem.bufferB(), cellOfB);
  const std::uint32_t depth = form.depth();
  const std::uint32_t products = kTrips * form.rounds;
  for (const std::uint32_t item : {0U, 38U, form.groupSize() - 1}) {
    std::uint32_t hash = 0;
    double largest = 0;
    for (std::uint32_t sumRegister = 0; sumRegister < form.sumRegisters(); ++sumRegister) {
      const SumCell cell = cellOfSum(form, item, sumRegister);
      double sum = (item + kSalt) & MatrixProblem::kStartMask;
      for (std::uint32_t k = 0; k < products * depth + form.stepDepth; ++k) {
        sum += a[cell.row * depth + k % depth] * b[cell.column * depth + k % depth];
        largest = std::max(largest, std::abs(sum));
      }
      hash = hash * MatrixProblem::kHashFactor + std::llround(sum);
    }
    EXPECT_EQ(problem.results(kSalt, kTrips).at(item), hash + kSalt);
    EXPECT_LT(largest + (problem.mostTrips() - kTrips) * form.rounds,
              std::ldexp(1, static_cast<int>(form.type->exactSumBits)));
  }
  EXPECT_GT(problem.mostTrips(), 1000U);
  EXPECT_NE(problem.results(kSalt, kTrips), problem.results(kSalt, kTrips - 1));
  EXPECT_GT(*std::max_element(b.begin(), b.end()), 0.9 * form.type->largestOperand);
}

TEST(Matrix, ResultsAreTheProductsOfTheBuffersAndStayExact) {
  for (const std::uint32_t capability : {75, 89, 90}) {
    for (const MatrixType& type : matrixTypes()) {
      if (capability < type.leastCapability) continue;
      const MatrixForm form = firstForm(capability, type.name);
      SCOPED_TRACE(fmt::format("{} in {}", type.name, form.name()));
      expectResultsOfTheBuffers(form);
    }
  }
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(Matrix, AWgmmaTripIssuesTheFlopsThatAreCounted) {
  for (const auto& [type, instruction, depth, lastOperands] :
       {std::tuple("half", "m64n256k16.f32.f16.f16", 16, "%b3, 1, 1, 1, 0;"),
        {"tf32", "m64n256k8.f32.tf32.tf32", 8, "%b3, 1, 1, 1;"},
        {"fp8", "m64n256k32.f32.e4m3.e4m3", 32, "%b3, 1, 1, 1;"},
        {"char", "m64n256k32.s32.s8.s8", 32, "%b3, 1;"}}) {
    const MatrixForm form = firstForm(90, type);
    const std::string ptx = wgmmaProgram(form);
    EXPECT_TRUE(ptx.starts_with(".version 8.0\n.target sm_90a, texmode_independent\n"));
    const auto begin = ptx.find("next_trip:");
    const std::string trip = ptx.substr(begin, ptx.find("next_trip;") - begin);
    EXPECT_EQ(occurrences(trip, instruction) * 2.0 * 64 * 256 * depth, form.flopsPerTrip());
    EXPECT_THAT(trip, HasSubstr(std::string("%d127}, {%a12, %a13, %a14, %a15}, ") + lastOperands));
  }
}

TEST(Matrix, TheProbeIssuesTheKernelsInstruction) {
  const MatrixForm form = firstForm(75, "char");
  EXPECT_THAT(mmaDefines(form),
              testing::IsSupersetOf(Parameters{{"INSTRUCTION", "m8n8k16.row.col.s32.s8.s8.s32"},
                                               {"A_REGISTERS", 1},
                                               {"SUM_REGISTERS", 2}}));
  EXPECT_THAT(mmaProbe(form), HasSubstr("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 "
                                        "{d0, d1}, {x0}, {x0}, {d0, d1};"));
}

}  // namespace
}  // namespace clgauge::test
