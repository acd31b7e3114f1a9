#include "trial_inputs.hpp"

#include <algorithm>
#include <numeric>

namespace clgauge::ops {
namespace {

constexpr std::size_t kLeastInputs = 4 * kTrialBatch;

// Fewer edges for more operands, since every combination is tried.
std::vector<Bits> edgesOfReal(const Element& type, std::size_t operands) {
  const Real epsilon = type.ulpAt(1.5);
  const Real normal = type.leastNormal();
  std::vector<Real> sizes = {
      0, 1, HUGE_VALL, NAN, normal * epsilon, normal, type.highest(), 3, 1 + epsilon};
  if (operands <= 2) {
    sizes.insert(sizes.end(),
                 {0.25, 0.5, 0.5 - epsilon / 4, 1 - epsilon / 2, 1.5, 2, 2.5, 4, 10, kPi / 2, kPi,
                  normal * (1 - epsilon), 1 / epsilon - 0.5, 1 / epsilon + 1, 2 / epsilon});
  }
  // The limits of the integer types and of the narrower reals, and the ties beside them.
  if (operands == 1) {
    for (const int exponent :
         {-150, -149, -126, -25, -24, -14, 7, 8, 15, 16, 31, 32, 63, 64, 128}) {
      const Real power = std::scalbn(Real{1}, exponent);
      sizes.insert(sizes.end(), {power, power * (1 - epsilon / 2), power * (1 + epsilon),
                                 power * 1.5, power - 1, power - 0.5, power + 0.5, power + 1,
                                 power * (1 - 0x1p-12L), power * (1 - 0x1p-25L)});
    }
  }
  std::vector<Bits> edges;
  for (const Real size : sizes) {
    edges.insert(edges.end(), {type.bitsOf(type.rounded(size)), type.bitsOf(type.rounded(-size))});
  }
  return edges;
}

std::vector<Bits> edgesOfInteger(const Element& type, std::size_t operands) {
  std::vector<Bits> sizes = {0, 1, 2, 3};
  for (std::uint32_t bit = 2; bit < type.bits; ++bit) {
    const bool isLimit = bit == type.bits - 1 || bit == type.bits / 2;
    const bool isNearByte = bit <= 6 || (bit + 1) % 8 <= 1;
    if (!isLimit && operands > 1 && !(operands == 2 && isNearByte && bit <= 32)) continue;
    sizes.insert(sizes.end(), {(Bits{1} << bit) - 1, Bits{1} << bit});
  }
  std::vector<Bits> edges;
  for (const Bits size : sizes) {
    for (const Bits edge : {type.wrap(size), type.wrap(-size)}) {
      if (std::ranges::count(edges, edge) == 0) edges.push_back(edge);
    }
  }
  // Four operands take the first few, and the extremes.
  if (operands == 4) edges.erase(edges.begin() + 5, edges.end() - 3);
  return edges;
}

// A way to draw values. The operands of a call often share one, so that they are alike in size.
struct Style {
  enum Kind { AnyBits, Small, Moderate, Wider, Round, Alike, Edge, kKinds };
  explicit Style(Random& random)
      : kind(static_cast<Kind>(random() % kKinds)), place(fractionOf(random)) {}

  Kind kind;
  double place;  // for Alike: where in the type's exponents
};

int wholeBetween(int low, int high, Random& random) {
  return low + static_cast<int>(random() % (high - low + 1));
}

Bits randomReal(const Element& type, const Style& style, Random& random) {
  const double sign = random() % 2 == 0 ? 1 : -1;
  const auto withExponent = [&](int low, int high) {
    const int exponent = wholeBetween(low, high, random);
    return type.encode(std::ldexp(sign * (1 + fractionOf(random)), exponent));
  };
  const int top = type.highestExponent();
  switch (style.kind) {
    case Style::Small:
      return type.encode(sign * 2 * fractionOf(random));
    case Style::Moderate:
      return withExponent(-6, 9);
    case Style::Wider:
      return withExponent(-std::min(30, top), std::min(65, top));
    case Style::Round: {
      // Whole numbers, ties and their neighbours.
      const int bits = wholeBetween(1, 26, random);
      const auto significand = static_cast<double>(random() >> (64 - bits));
      const Bits round = type.encode(std::ldexp(sign * significand, -wholeBetween(0, 2, random)));
      return type.wrap(round + (random() % 2 == 0 ? 0 : wholeBetween(-1, 1, random)));
    }
    case Style::Alike: {
      const int exponent = static_cast<int>((2 * style.place - 1) * top);
      return withExponent(exponent - 2, exponent + 1);
    }
    default:
      return type.wrap(random());
  }
}

Bits randomInteger(const Element& type, const Style& style, Random& random) {
  const auto anyBit = [&] { return random() % type.bits; };
  Bits size = type.wrap(random());
  switch (style.kind) {
    case Style::Small:
      return size % (type.bits + 1);
    case Style::Moderate:
      size %= 2200U >> random() % 8;
      break;
    case Style::Wider:
    case Style::Alike:
      size >>= anyBit();
      break;
    case Style::Round:
      // Few bits make the ties of conversions, and long carries.
      size = 0;
      for (int bit = 0; bit < 3; ++bit) size |= Bits{1} << anyBit();
      size += wholeBetween(-1, 1, random);
      break;
    default:
      break;
  }
  return type.wrap(random() % 2 == 0 ? size : -size);
}

class InputMaker {
 public:
  InputMaker(const Operation& operation, const Element& type, const Conformance& device)
      : rules_(operation.traits.rules), device_(device), call_(operation, type) {
    for (const std::size_t place : call_.used()) {
      const Element& operand = typeAt(place);
      bitsInAll_ += operand.bits * call_.lanes();
      edges_[place] =
          (operand.isReal() ? edgesOfReal : edgesOfInteger)(operand, call_.used().size());
    }
  }

  std::vector<TrialInput> make() {
    const bool triesAll = bitsInAll_ <= 16;
    if (triesAll) {
      for (const std::size_t place : call_.used()) {
        edges_[place].resize(std::size_t{1} << typeAt(place).bits);
        std::iota(edges_[place].begin(), edges_[place].end(), 0);
      }
    }
    addCombinations({}, 0);
    const std::size_t least = triesAll ? kTrialBatch : kLeastInputs;
    while (inputs_.size() < least || inputs_.size() % kTrialBatch != 0) addRandomCall();
    return std::move(inputs_);
  }

 private:
  using Call = std::array<TrialInput, kComponents>;

  const Element& typeAt(std::size_t place) const { return call_.signature().operands[place]; }

  void addCombinations(TrialInput input, std::size_t operandsSet) {
    if (operandsSet == call_.used().size()) return addIfAllowed({input, input, input, input});
    const std::size_t place = call_.used()[operandsSet];
    for (const Bits edge : edges_[place]) {
      input[place] = edge;
      addCombinations(input, operandsSet + 1);
    }
  }

  void addRandomCall() {
    const Style shared(random_);
    const bool mixes = random_() % 2 == 0;
    Call call{};
    for (std::size_t lane = 0; lane < call_.lanes(); ++lane) {
      for (const std::size_t place : call_.used()) {
        const Style style = mixes ? Style(random_) : shared;
        const auto draw = typeAt(place).isReal() ? randomReal : randomInteger;
        call[lane][place] = style.kind == Style::Edge
                                ? edges_[place][random_() % edges_[place].size()]
                                : draw(typeAt(place), style, random_);
      }
    }
    addIfAllowed(call);
  }

  bool isAllowed(const Element& type, Bits bits) const {
    if (!type.isReal()) return true;
    const double value = type.decode(bits);
    if (rules_.isNative && (value == 0 || !std::isfinite(value))) return false;
    if (type.isSubnormal(value)) return !device_.flushes(type, rules_);
    if (!std::isfinite(value) && type == kFloat && !device_.hasFloatInfinities) return false;
    // Signalling NaNs are optional, and emulated types have no room for a payload.
    return !std::isnan(value) || type.wrap(bits << 1U) == type.wrap(type.encode(NAN) << 1U);
  }

  void addIfAllowed(const Call& call) {
    for (std::size_t lane = 0; lane < call_.lanes(); ++lane) {
      for (const std::size_t place : call_.used()) {
        if (!isAllowed(typeAt(place), call[lane][place])) return;
      }
    }
    if (rules_.domain != nullptr && !std::ranges::all_of(call_.read(call.data()), rules_.domain))
      return;
    for (std::size_t lane = 0; lane < call_.lanes(); ++lane) inputs_.push_back(call[lane]);
  }

  const Rules& rules_;
  const Conformance& device_;
  CallOperands call_;
  std::size_t bitsInAll_ = 0;
  std::array<std::vector<Bits>, 4> edges_;
  Random random_;
  std::vector<TrialInput> inputs_;
};

}  // namespace

bool Conformance::flushes(const Element& type, const Rules& rules) const {
  if (!type.isReal() || type.bits == 64) return false;
  if (rules.mayFlush || rules.isNative) return true;
  return !(type == kHalf ? hasHalfSubnormals : hasFloatSubnormals);
}

std::vector<TrialInput> trialInputs(const Operation& operation, const Element& type,
                                    const Conformance& device) {
  return InputMaker(operation, type, device).make();
}

CallOperands::CallOperands(const Operation& operation, const Element& type)
    : signature_(operation.traits.signature(type)),
      lanes_(operation.traits.acrossLanes ? kComponents : 1) {
  for (std::size_t place = 0; place < kOperandNames.size(); ++place) {
    if (operation.uses(kOperandNames[place])) used_.push_back(place);
  }
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    values_[lane] = {{1, 1, 1, 1, signature_.operands.data()}, {values_.data(), lanes_}, lane};
  }
}

std::span<const ExactOperands> CallOperands::read(const TrialInput* first) {
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    ExactOperands& v = values_[lane];
    Real* const operands[] = {&v.x, &v.y, &v.k, &v.s};
    for (const std::size_t place : used_) {
      *operands[place] = signature_.operands[place].exact(first[lane][place]);
    }
  }
  return {values_.data(), lanes_};
}

}  // namespace clgauge::ops
