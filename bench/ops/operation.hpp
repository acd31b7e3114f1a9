#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "element.hpp"
#include "results/row_name.hpp"

// What one line of the instruction table says. docs/architecture.md explains how to write one.
namespace clgauge::ops {

// What an expression can name, and what each is in a timed chain.
template <typename Value>
struct Operands {
  Value x;                        // this chain
  Value y;                        // the next chain; in a latency row, this one a link earlier
  Value k;                        // a constant, different in every lane
  Value s;                        // a constant that is the kernel's scalar argument
  const Element* type = nullptr;  // of x
};

using Integers = Operands<Wide>;
using Words = Operands<Bits>;

// The lanes of a geometric function's vectors.
constexpr std::uint32_t kComponents = 4;

struct ExactOperands : Operands<Real> {
  std::span<const ExactOperands> vector;  // all lanes, for a function across them
  std::size_t lane = 0;
};
using Exact = const ExactOperands&;

// The expression on the host.
struct Reference {
  std::function<Bits(const Words&)> compute;  // the result's bits; may be left to `exact`
  // The result before it is rounded. For an integer result, NaN says that any value will do.
  std::function<Real(Exact)> exact;
  Real (*second)(Exact) = nullptr;  // what the function stores through the pointer `second`
  bool wraps = false;               // the kernel then computes unsigned, where overflow is defined
};

Reference real(Real (*function)(Exact), Real (*second)(Exact) = nullptr);
Reference ofX(Real (*function)(Real));
Reference ofXY(Real (*function)(Real, Real));
Reference integers(Wide (*function)(Integers));
Reference bitwise(Bits (*function)(Words));
Reference words(Bits (*function)(Words));  // as `bitwise`, and wraps

// For arithmetic whose chain the host follows bit for bit. Going through Real would round a double
// twice, so the function is compiled for both.
Reference reals(double (*ofDoubles)(Operands<double>), Real (*exact)(Exact));
template <typename Generic>
Reference reals(Generic function) {
  return reals(function, [](Exact v) -> Real { return Generic()(v); });
}

Reference numbers(Real (*ofReals)(Exact), Wide (*ofIntegers)(Integers));
template <typename Generic>
Reference numbers(Generic function) {
  return numbers([](Exact v) -> Real { return Generic()(v); }, function);
}

using Random = std::mt19937_64;
using Draw = std::function<Bits(const Element&, Random&)>;

double fractionOf(Random& random);  // from 0 to 1
Draw between(double low, double high);
Draw eitherSign(double low, double high);
// Any integer, or a real of either sign near 1.
Bits anyValue(const Element& type, Random& random);

enum class Cost {
  // An instruction or two that round, so that no compiler may merge a link with the next. Such
  // a chain can safely have many links in one trip.
  Rounding,
  Transcendental,  // an instruction of a slow unit, which can't be merged either
  Quickest,        // one instruction of which a GPU can start one in every cycle
  One,             // about one instruction
  Several,         // a short sequence, or an instruction of a slow unit
  Sequence,        // as Several, but on some devices far longer
  Call,            // a library function
  LongCall,        // one of which a few copies fill any device, and more only slow the build
};

// How a timed chain goes on from the expression.
enum class Link {
  Direct,        // its value replaces x
  Negated,       // the same, for -x
  Lifted,        // its value plus k replaces x
  SharedFactor,  // as Direct, with k in the place of y
  // An xor turns its bits back into x, so every call has the same operands, and needs the last.
  Restored,
  // As Restored, in lanes of plain bits, by the line's own `packedLink`.
  Packed,
};

enum class Profile { Full, Embedded };

constexpr double kCorrectlyRounded = 0.5;
constexpr double kNoBound = HUGE_VAL;

// The most error that the OpenCL C specification allows, by the type of the result.
struct Ulps {
  double ofHalf = 0;
  double ofFloat = 0;
  double ofDouble = 0;
  // Where the embedded profile allows more.
  double ofEmbeddedHalf = 0;
  double ofEmbeddedFloat = 0;

  double of(const Element& type, Profile profile = Profile::Full) const;
};

constexpr Ulps kRounded{kCorrectlyRounded, kCorrectlyRounded, kCorrectlyRounded};
constexpr Ulps kUnbounded{kNoBound, kNoBound, kNoBound};

bool hasSpecialOperand(Exact v);  // x or y is zero, infinite or NaN

// What the specification says of an operation, apart from its value.
struct Rules {
  Ulps ulps;
  bool (*domain)(Exact) = nullptr;  // where the result is defined, if not everywhere
  // Where the bound is absolute: the magnitude whose last place is the unit of error.
  Real (*scale)(Exact) = nullptr;
  Real (*alternative)(Exact) = nullptr;  // another result that is as right
  // Where a result that the type can hold must be met exactly. So must a zero and its sign, unless
  // this is null.
  bool (*prescribes)(Exact) = hasSpecialOperand;
  Rounding rounding = Rounding::Nearest;
  bool mayFlush = false;  // subnormals, even on a device that has them
  // Its range is the driver's choice, so only ordinary numbers are tried.
  bool isNative = false;
  int secondModulo = 0;  // above 0, only this remainder of the second result counts
};

// The types of an expression's operands and results.
struct Signature {
  std::array<Element, 4> operands;  // x, y, k and s
  Element result;
  Element second;

  static Signature allOf(const Element& type) { return {{type, type, type, type}, type, type}; }
  bool involves(const Element& type) const;
};

enum class HalfUse {
  None,        // other than the signature says
  Held,        // as ushort, for the functions that load and store halves
  Storage,     // packed in lanes, and only converted
  Arithmetic,  // packed in lanes, and computed with
};

// What not every compiler has.
enum class Needs { Nothing, OpenClC2, BitOperations, DotProducts };

struct Traits {
  Cost cost = Cost::One;
  Rules rules;
  Link link = Link::Direct;
  // Where the chains start.
  Draw x = anyValue;
  Draw k = anyValue;
  Draw s = anyValue;
  // In timed launches both constants have this value, which keeps a long chain in range.
  std::optional<double> steady;
  // Of a restored chain: the value of y, which then costs another xor. Otherwise y is as x.
  std::optional<double> y;
  bool roundsLikeHost = false;  // at those values, whatever its bound
  std::string helper;           // what else is in each link, and not counted
  std::string remark;
  std::string packedLink;
  std::uint32_t elements = 1;  // in each lane
  std::uint32_t lanes = 0;     // of each vector, where the device may not choose
  bool acrossLanes = false;    // a call takes kComponents lanes together, and counts as one
  std::function<Signature(const Element&)> signature = Signature::allOf;
  HalfUse half = HalfUse::None;
  bool emulatesHalf = false;  // kernels/op_types.cl has it for NVIDIA, which has no half functions
  Needs needs = Needs::Nothing;
  Parameters parameters;  // in place of `type`
};

// Lines of one name make one metric, which the first line's summary describes.
struct Operation {
  std::string name;
  std::string summary;
  std::vector<Element> types;
  std::string expression;
  Reference reference;
  Traits traits;

  bool uses(char operand) const;
  // Whether the host can tell the bits of its chain.
  bool isExact(const Element& type) const;
};

using Table = std::vector<Operation>;

}  // namespace clgauge::ops
