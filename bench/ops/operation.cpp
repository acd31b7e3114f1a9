#include "operation.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace clgauge::ops {
namespace {

Reference ofExact(const std::function<Real(Exact)>& exact) {
  const auto compute = [exact](const Words& v) {
    const Element& type = *v.type;
    const ExactOperands operands{
        {type.exact(v.x), type.exact(v.y), type.exact(v.k), type.exact(v.s), &type}};
    return type.bitsOf(type.rounded(exact(operands)));
  };
  return {compute, exact};
}

}  // namespace

Reference real(Real (*function)(Exact), Real (*second)(Exact)) {
  Reference reference = ofExact(function);
  reference.second = second;
  return reference;
}

Reference ofX(Real (*function)(Real)) {
  return ofExact([function](Exact v) { return function(v.x); });
}

Reference ofXY(Real (*function)(Real, Real)) {
  return ofExact([function](Exact v) { return function(v.x, v.y); });
}

Reference reals(double (*ofDoubles)(Operands<double>), Real (*exact)(Exact)) {
  const auto compute = [ofDoubles](const Words& v) {
    const Element& type = *v.type;
    return type.encode(
        ofDoubles({type.decode(v.x), type.decode(v.y), type.decode(v.k), type.decode(v.s), &type}));
  };
  return {compute, exact};
}

Reference integers(Wide (*function)(Integers)) {
  return {[function](const Words& v) {
    const Element& type = *v.type;
    return type.wrap(static_cast<Bits>(function(
        {type.integer(v.x), type.integer(v.y), type.integer(v.k), type.integer(v.s), &type})));
  }};
}

Reference bitwise(Bits (*function)(Words)) {
  return {[function](const Words& v) { return v.type->wrap(function(v)); }};
}

Reference words(Bits (*function)(Words)) {
  Reference reference = bitwise(function);
  reference.wraps = true;
  return reference;
}

Reference numbers(Real (*ofReals)(Exact), Wide (*ofIntegers)(Integers)) {
  const auto compute = [forReals = real(ofReals),
                        forIntegers = integers(ofIntegers)](const Words& v) {
    return (v.type->isReal() ? forReals : forIntegers).compute(v);
  };
  return {compute, ofReals};
}

// The standard's distributions differ between libraries, and the data must not.
double fractionOf(Random& random) { return static_cast<double>(random() >> 11U) * 0x1p-53; }

Draw between(double low, double high) {
  return [low, high](const Element& type, Random& random) {
    return type.encode(low + (high - low) * fractionOf(random));
  };
}

Draw eitherSign(double low, double high) {
  return [low, high](const Element& type, Random& random) {
    const double sign = random() % 2 == 0 ? 1 : -1;
    return between(sign * low, sign * high)(type, random);
  };
}

Bits anyValue(const Element& type, Random& random) {
  return type.isReal() ? eitherSign(0.5, 2)(type, random) : type.wrap(random());
}

double Ulps::of(const Element& type, Profile profile) const {
  if (!type.isReal()) return 0;
  const bool embedded = profile == Profile::Embedded;
  if (type.bits == 16) return embedded ? std::max(ofHalf, ofEmbeddedHalf) : ofHalf;
  if (type.bits == 32) return embedded ? std::max(ofFloat, ofEmbeddedFloat) : ofFloat;
  return ofDouble;
}

bool hasSpecialOperand(Exact v) {
  return v.x == 0 || v.y == 0 || !std::isfinite(v.x) || !std::isfinite(v.y);
}

bool Signature::involves(const Element& type) const {
  return result == type || std::ranges::count(operands, type) > 0;
}

bool Operation::uses(char operand) const {
  const auto continuesName = [&](std::size_t at) {
    return at < expression.size() && (std::isalnum(expression[at]) != 0 || expression[at] == '_');
  };
  for (std::size_t at = 0; at < expression.size(); ++at) {
    if (expression[at] == operand && !continuesName(at - 1) && !continuesName(at + 1)) return true;
  }
  return false;
}

bool Operation::isExact(const Element& type) const {
  const Element result = traits.signature(type).result;
  return traits.roundsLikeHost ||
         traits.rules.ulps.of(result, Profile::Embedded) <= kCorrectlyRounded;
}

}  // namespace clgauge::ops
