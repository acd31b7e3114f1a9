#pragma once

#include <string>
#include <string_view>

#include "kernel_file/element_type.hpp"

// What is right on another driver, judged from how an output moves on this one.
namespace clgauge {

// The type that bytes seem to hold, for a kernel that passes reals as `uchar*` or in a structure.
// Null unless that is float or double. Words that are the same in `unwritten` don't count.
const ScalarType* realTypeOf(std::string_view bytes, std::string_view unwritten = {});

// Moves each ordinary real up or down by one unit in the last place.
std::string nudged(std::string bytes, const ScalarType& type);

struct Allowance {
  double relative = 0;
  double absolute = 0;
  bool unordered = false;
};
Allowance scaled(Allowance allowance, double factor);

// The outputs that a kernel gave in trials which a correct driver could have caused.
class Spread {
 public:
  // Near is within the widest tolerance, which still fails an error of 1% in a typical element.
  enum class Fit { Near, NearInAnotherOrder, Far };

  // `expected` must outlive this.
  Spread(const ElementType& type, std::string_view expected);

  Fit fitOf(std::string_view output) const;
  // An element that moved far counts for nothing: it was at a threshold, not rounded.
  Fit add(std::string_view output, bool mayReorder);

  // Built-ins of limited precision differ more between drivers than any trial on one shows, and the
  // hardware that filters and stores pixels more still.
  enum class Precision { Full, Relaxed, Coarse };
  Allowance tolerance(Precision precision) const;
  // How many times `allowance` the furthest element of `values` is from what is expected.
  double tolerancesFrom(std::string_view values, const Allowance& allowance) const;

 private:
  template <typename Visit>
  bool areNear(std::string_view expected, std::string_view output, Visit visit) const;
  std::string sorted(std::string_view values) const;

  ElementType type_;
  std::string_view expected_;
  double typical_ = 0;  // the median magnitude
  Allowance widest_;
  Allowance seen_;
};

}  // namespace clgauge
