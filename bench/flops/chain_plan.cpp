#include "chain_plan.hpp"

#include <algorithm>
#include <array>

#include "bench/support/gpu_vendor.hpp"
#include "metric/launch.hpp"

namespace clgauge {
namespace {

constexpr std::uint32_t kStartMask = ChainPlan::kStarts - 1;
constexpr std::uint64_t kWord = 1ULL << 32U;
constexpr const char* kPackedHalves = "fma_f16x2";
constexpr const char* kKhrDot = "DOT_4X8";
constexpr const char* kDp4a = "dp4a";
constexpr const char* kConstantAddend = "FMA_OF_CONSTANT";
constexpr const char* kAmdMad24 = "amd_mad24";

struct NumberTraits {
  const char* element;
  std::uint32_t bytes;
  bool real;
  std::uint64_t exactBelow;  // 0 for a count that wraps instead
  std::uint64_t wrapsAt;
};

// In the order of Number. The dot product with four ones sums a word's bytes, which keeps its
// remainder by 255; so that remainder counts, and all four products go into it.
constexpr auto kNumbers = std::to_array<NumberTraits>({
    {"half", 2, true, 1U << 11U, kWord},
    {"float", 4, true, 1U << 24U, kWord},
    {"double", 8, true, kWord, kWord},
    {"uchar", 1, false, 0, 1U << 8U},
    {"ushort", 2, false, 0, 1U << 16U},
    {"uint", 4, false, 1U << 24U, kWord},
    {"uint", 4, false, 0, kWord},
    {"ulong", 8, false, kWord, kWord},
    {"uint", 4, false, 0, 255},
});

const NumberTraits& traitsOf(Number number) {
  return kNumbers.at(static_cast<std::size_t>(number));
}

std::uint32_t registerBytes(const DeviceFacts& facts) {
  return facts.isCpu() ? 4 * std::clamp(facts.nativeFloatWidth, 4U, 16U) : 4;
}

// A CPU needs about 12 registers of independent work to fill two FMA pipes, and spills with more
// on AVX2. A GPU hides latency with other work-items, and needs a long body: the loop's own
// instructions take issue slots from the FMAs. Twice this body overflows its instruction cache.
ChainForm layOut(const DeviceFacts& facts, Number number, std::uint32_t width) {
  const std::uint32_t bytes = traitsOf(number).bytes;
  ChainForm form{.width = width};
  if (facts.isCpu()) {
    form.chains = std::max(1U, 12 / std::max(1U, width * bytes / registerBytes(facts)));
    form.links = number == Number::Half ? 32 : 8;
  } else {
    // Halves go two to an instruction, and integers of other than 32 bits take several each.
    const std::uint32_t lanes = number == Number::Half ? 16 : 8;
    std::uint32_t links = traitsOf(number).real ? 256 : bytes == 4 ? 128 : 64;
    // NVIDIA's fp64 leaves every other slot free for the loop, and a short body compiles sooner.
    if (number == Number::Double && facts.nvidiaCapability != 0) links = 64;
    form.chains = std::max(1U, lanes / width);
    form.links = links * lanes / form.lanes();
  }
  // An odd count reaches every value before it wraps, and can rise by just one in a trip.
  if (number == Number::Half || number == Number::Int8 || number == Number::Int16) --form.links;
  form.rises = number == Number::Half ? form.links / 2 + 1 : form.links;
  return form;
}

ChainForm written(ChainForm form, std::string name, std::string function) {
  form.name = std::move(name);
  form.function = std::move(function);
  return form;
}

ChainForm ifItBuilds(ChainForm form) {
  form.mayNotBuild = true;
  return form;
}

// Drivers differ by a factor in which of fma and mad is the hardware's. NVIDIA's makes one of both.
std::vector<ChainForm> realForms(const DeviceFacts& facts, Number number, const ChainForm& form) {
  if (facts.nvidiaCapability != 0) {
    if (number != Number::Half) return {written(form, "fma", "fma")};
    return {written(form, "fma.rn.f16x2", kPackedHalves)};
  }
  std::vector<ChainForm> forms = {written(form, "fma", "fma"), written(form, "mad", "mad")};
  if (isAmdGpu(facts) && number == Number::Float) {
    // Each lane is a chain: for a vector, Clang copies the factor and then pairs nothing.
    forms.push_back(written(form, "fma with a constant addend", kConstantAddend));
    forms.back().chains = form.lanes();
    forms.back().width = 1;
  }
  // An Arc A380 is reported to halve its rate where one register is two of the operands.
  if (isIntelGpu(facts) && number != Number::Double) {
    forms.push_back(written(form, "fma of three registers", "fma"));
    forms.back().ownAddend = true;
  }
  return forms;
}

std::vector<ChainForm> int24Forms(const DeviceFacts& facts, const ChainForm& form) {
  const ChainForm builtIn = written(form, "mad24", "mad24");
  if (!isAmdGpu(facts)) return {builtIn};
  return {builtIn, ifItBuilds(written(form, "v_mad_u32_u24", kAmdMad24))};
}

std::vector<ChainForm> dotForms(const DeviceFacts& facts, const ChainForm& form) {
  if (facts.nvidiaCapability >= 61) return {written(form, "dp4a", kDp4a)};
  // The built-in functions take no vectors of words.
  ChainForm scalar = form;
  scalar.width = 1;
  scalar.links = scalar.rises = form.links * form.width;
  std::vector<ChainForm> forms;
  if (facts.hasExtension("cl_khr_integer_dot_product")) {
    forms.push_back(ifItBuilds(written(scalar, "dot_4x8packed", kKhrDot)));
    // From OpenCL 3.1 on, the language may have it in place of the extension.
    if (facts.versionNumber() >= 310) forms.back().options = facts.newestLanguage();
  } else if (facts.hasExtension("cl_arm_integer_dot_product_accumulate_int8")) {
    forms.push_back(ifItBuilds(written(scalar, "arm_dot_acc", "ARM_DOT")));
  }
  if (isAmdGpu(facts)) forms.push_back(ifItBuilds(written(scalar, "v_dot4_u32_u8", "AMD_DOT")));
  forms.push_back(written(form, "emulated", "DOT_OF_BYTES"));
  return forms;
}

std::vector<ChainForm> formsOf(const DeviceFacts& facts, Number number, std::uint32_t width) {
  const ChainForm form = layOut(facts, number, width);
  if (traitsOf(number).real) return realForms(facts, number, form);
  if (number == Number::Dot8) return dotForms(facts, form);
  if (number == Number::Int24) return int24Forms(facts, form);
  return {written(form, "x * a + b", "PLAIN")};
}

}  // namespace

ChainPlan::ChainPlan(const DeviceFacts& facts, Number number, std::optional<std::uint32_t> width)
    : number_(number) {
  const std::uint32_t fillsRegister = registerBytes(facts) / traitsOf(number).bytes;
  forms_ = formsOf(facts, number, width.value_or(std::clamp(fillsRegister, 1U, 16U)));
}

void ChainPlan::dropUnless(const std::function<bool(const ChainForm&)>& builds) {
  std::erase_if(forms_, [&](const ChainForm& form) { return form.mayNotBuild && !builds(form); });
}

Parameters ChainPlan::defines(const ChainForm& form) const {
  return {{"ELEMENT", traitsOf(number_).element},
          {"WIDTH", form.width},
          {"CHAINS", form.chains},
          {"LINKS", form.links},
          {"RISES", form.rises},
          {"FORM", form.function},
          {"START_MASK", kStartMask},
          {"REAL", traitsOf(number_).real},
          {"LONG", number_ == Number::Int64},
          {"DOT", number_ == Number::Dot8},
          {"KHR_DOT", form.function == kKhrDot},
          {"DP4A", form.function == kDp4a},
          {"AMD_MAD24", form.function == kAmdMad24},
          {"CONSTANT_ADDEND", form.function == kConstantAddend},
          {"OWN_ADDEND", form.ownAddend},
          {"PACKED_HALVES", form.function == kPackedHalves}};
}

std::uint32_t ChainPlan::factor() const { return number_ == Number::Dot8 ? 0x01010101 : 1; }

// A dot product's is one more than a multiple of 255, and leaves no byte of the word empty.
std::uint32_t ChainPlan::addend() const { return number_ == Number::Dot8 ? 0x40404040 : 1; }

double ChainPlan::operationsPerTrip() const {
  return (number_ == Number::Dot8 ? 8.0 : 2.0) * forms_[0].lanes() * forms_[0].links;
}

std::uint32_t ChainPlan::mostTrips() const {
  const std::uint64_t limit = traitsOf(number_).exactBelow;
  if (limit == 0) return kMostTrips;
  const ChainForm& form = forms_[0];
  const std::uint64_t room = limit - (kStartMask + form.lanes() + form.rises);
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(kMostTrips, room / form.countPerTrip()));
}

ChainPlan::Counts ChainPlan::counts(const ChainForm& form, std::uint32_t salt,
                                    std::uint32_t trips) const {
  const std::uint64_t wrapsAt = traitsOf(number_).wrapsAt;
  const std::uint64_t lanes = form.lanes();
  Counts sums{};
  for (std::uint32_t item = 0; item < kStarts; ++item) {
    // The lanes end on consecutive counts, of which the last few may have wrapped.
    const std::uint64_t first =
        (((item + salt) & kStartMask) + std::uint64_t{form.countPerTrip()} * trips) % wrapsAt;
    const std::uint64_t wrapped = first + lanes > wrapsAt ? first + lanes - wrapsAt : 0;
    sums[item] = static_cast<std::uint32_t>(salt + lanes * first + lanes * (lanes - 1) / 2 -
                                            wrapped * wrapsAt);
  }
  return sums;
}

}  // namespace clgauge
