#include "accuracy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cfenv>

namespace clgauge::ops {
namespace {

// Stands for any greater error, and for a result that is no number.
constexpr double kMostUlps = 1e15;

// With the digits that tell it from its neighbours.
std::string valueText(const Element& type, Real value) {
  if (!type.isReal())
    return value < 0 ? fmt::format("-{}", static_cast<Bits>(-value))
                     : fmt::to_string(static_cast<Bits>(value));
  const auto narrow = static_cast<double>(value);
  return type.bits == 64 ? fmt::to_string(narrow) : fmt::to_string(static_cast<float>(narrow));
}

std::string bitsText(const Element& type, Bits bits) {
  return fmt::format("{} ({:#0{}x})", valueText(type, type.exact(bits)), type.wrap(bits),
                     2 + type.bits / 4);
}

// How one result compares with one right value.
struct Miss {
  double ulps = 0;  // infinite where no tolerance applies
  bool isAllowed = true;
  Real right = 0;
};

class Judge {
 public:
  Judge(const Operation& operation, const Element& type, const Conformance& device)
      : operation_(operation),
        rules_(operation.traits.rules),
        device_(device),
        type_(type),
        call_(operation, type),
        allowed_(rules_.ulps.of(call_.signature().result, device.profile)) {}

  std::optional<Accuracy> run(std::span<const TrialInput> inputs, const TrialResults& results) {
    const Reference& reference = operation_.reference;
    const Signature& signature = call_.signature();
    const std::function<Real(Exact)> second = reference.second;
    const std::function<Real(Exact)> alternative = rules_.alternative;
    for (std::size_t first = 0; first < inputs.size(); first += call_.lanes()) {
      for (Exact v : call_.read(&inputs[first])) {
        const std::size_t at = first + v.lane;
        const Bits got = results.first[at];
        Miss miss = reference.exact ? missOf(signature.result, got, reference.exact, v)
                                    : missOfBits(got, inputs[at]);
        if (alternative && (!miss.isAllowed || miss.ulps > kCorrectlyRounded)) {
          const Miss other = missOf(signature.result, got, alternative, v);
          if (other.isAllowed) miss = other;
        }
        note(miss, {&inputs[first], v.lane, signature.result, got, "gives"});
        if (!second) continue;
        const Bits stored = reduced(results.second[at]);
        note(missOf(signature.second, stored, second, v),
             {&inputs[first], v.lane, signature.second, stored, "stores"});
      }
    }
    if (wrongResults_ > 0) {
      throw Inaccuracy(complaint(results.first.size() + results.second.size()),
                       worstPlace_.call - inputs.data());
    }
    if (!signature.result.isReal() && !signature.operands[0].isReal()) return std::nullopt;
    Accuracy accuracy{.maxUlp = std::min(mostUlps_, kMostUlps)};
    if (allowed_ != kNoBound)
      accuracy.allowedUlp = rules_.rounding == Rounding::Nearest ? allowed_ : 2 * allowed_;
    return accuracy;
  }

 private:
  struct Place {
    const TrialInput* call = nullptr;
    std::size_t lane = 0;
    Element type;
    Bits got = 0;
    const char* verb = "";
  };

  Bits reduced(Bits stored) const {
    if (rules_.secondModulo == 0) return stored;
    const Element& type = call_.signature().second;
    return type.wrap(static_cast<Bits>(type.integer(stored) % rules_.secondModulo));
  }

  static Miss missUnless(bool isRight, Real right) {
    return {isRight ? 0 : HUGE_VAL, isRight, right};
  }

  Miss missOfBits(Bits got, const TrialInput& in) const {
    const Bits right = operation_.reference.compute({in[0], in[1], in[2], in[3], &type_});
    const bool bothNan = std::isnan(type_.decode(right)) && std::isnan(type_.decode(got));
    return missUnless(got == right || bothNan, type_.exact(right));
  }

  // Whether the reference itself raises one of these floating-point exceptions.
  static bool raises(int exceptions, const std::function<Real(Exact)>& reference, Exact v) {
    std::feclearexcept(FE_ALL_EXCEPT);
    reference(v);
    return std::fetestexcept(exceptions) != 0;
  }

  double ulpsBetween(const Element& type, Real got, Real right, Exact v) const {
    if (got == right) return 0;
    if (std::isnan(got)) return HUGE_VAL;
    // Overflow counts as the next value after the highest.
    if (std::isinf(got)) {
      got = std::copysign(type.highest() + type.ulpAt(got), got);
      if (right / got >= 1) return 0;
    }
    Real unit = type.ulpAt(right);
    if (rules_.scale != nullptr) {
      const Real least = device_.flushes(type, rules_) ? type.leastNormal() : type.ulpAt(0);
      unit = std::max(least, rules_.scale(v) * type.ulpAt(1.5));
    }
    return static_cast<double>(std::min<Real>(std::abs(got - right) / unit, kMostUlps));
  }

  Miss missOf(const Element& type, Bits bits, const std::function<Real(Exact)>& reference,
              Exact v) const {
    const Real right = reference(v);
    const Real got = type.exact(bits);
    if (!type.isReal()) return missUnless(std::isnan(right) || got == right, right);

    const Real nearest = type.rounded(right, rules_.rounding);
    const bool isOrdinary = std::isfinite(nearest);
    if (!isOrdinary && type == kFloat && !device_.hasFloatInfinities) return {};
    if (rules_.isNative && (!isOrdinary || std::abs(right) < type.leastNormal())) return {};
    if (std::isnan(right)) return missUnless(std::isnan(got), right);
    // nextafter may step over the subnormals of a device that has none.
    if (type.isSubnormal(right) && device_.flushes(type, rules_) &&
        (got == 0 || got == std::copysign(type.leastNormal(), right))) {
      return {};
    }

    const bool hasEdgeCases = rules_.prescribes != nullptr;
    const bool isNearest =
        got == nearest && (!hasEdgeCases || std::signbit(got) == std::signbit(nearest));
    Miss miss{ulpsBetween(type, got, right, v), true, nearest};
    // Rounding towards zero ends at the highest value, however far off that is.
    if (isNearest) return std::abs(right) > type.highest() ? Miss() : miss;
    if (allowed_ <= kCorrectlyRounded) {
      // The reference was rounded too, and so may have made a tie that wasn't one.
      miss.isAllowed = rules_.rounding == Rounding::Nearest && miss.ulps == kCorrectlyRounded &&
                       got != nearest && raises(FE_INEXACT, reference, v);
      if (got == nearest && !miss.isAllowed) miss.ulps = HUGE_VAL;
      return miss;
    }
    const bool isPrescribed = hasEdgeCases && !rules_.isNative && nearest == right &&
                              (right == 0 || std::isinf(right) || rules_.prescribes(v)) &&
                              !raises(FE_UNDERFLOW | FE_OVERFLOW, reference, v);
    if (isPrescribed) return missUnless(false, right);
    miss.isAllowed = miss.ulps <= allowed_;
    return miss;
  }

  void note(const Miss& miss, const Place& place) {
    mostUlps_ = std::max(mostUlps_, miss.ulps);
    if (miss.isAllowed) return;
    if (wrongResults_++ > 0 && miss.ulps <= worst_.ulps) return;
    worst_ = miss;
    worstPlace_ = place;
  }

  std::string complaint(std::size_t results) const {
    const auto& [call, lane, type, got, verb] = worstPlace_;
    const std::string inLane = call_.lanes() > 1 ? fmt::format(" in lane {}", lane) : "";
    const std::string bound = allowed_ > kCorrectlyRounded && std::isfinite(worst_.ulps)
                                  ? fmt::format("that is {}{} ulp off, and OpenCL allows {}",
                                                worst_.ulps < kMostUlps ? "" : "over ",
                                                ulpText(worst_.ulps), ulpText(allowed_))
                                  : "OpenCL allows no other";
    return fmt::format("{} with {} {} {}{}, but the right value is {}; {}. Wrong results: {} of {}",
                       operation_.expression, operandsText(call_, {call, call_.lanes()}), verb,
                       bitsText(type, got), inLane, bitsText(type, type.bitsOf(worst_.right)),
                       bound, wrongResults_, results);
  }

  const Operation& operation_;
  const Rules& rules_;
  const Conformance& device_;
  Element type_;
  CallOperands call_;
  double allowed_;
  double mostUlps_ = 0;
  std::size_t wrongResults_ = 0;
  Miss worst_;
  Place worstPlace_;
};

}  // namespace

std::string operandsText(const CallOperands& call, std::span<const TrialInput> lanes) {
  std::vector<std::string> operands;
  for (const std::size_t place : call.used()) {
    const Element& type = call.signature().operands[place];
    std::vector<std::string> values;
    for (const TrialInput& lane : lanes) values.push_back(valueText(type, type.exact(lane[place])));
    const std::string text = lanes.size() == 1 ? bitsText(type, lanes[0][place])
                                               : fmt::format("({})", fmt::join(values, ", "));
    operands.push_back(fmt::format("{} = {}", kOperandNames[place], text));
  }
  return fmt::to_string(fmt::join(operands, ", "));
}

std::optional<Accuracy> judgeResults(const Operation& operation, const Element& type,
                                     const Conformance& device, std::span<const TrialInput> inputs,
                                     const TrialResults& results) {
  return Judge(operation, type, device).run(inputs, results);
}

}  // namespace clgauge::ops
