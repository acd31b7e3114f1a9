#pragma once

#include "operation.hpp"

// The inputs on which an operation's accuracy is tried.
namespace clgauge::ops {

// What a device says of its arithmetic.
struct Conformance {
  Profile profile = Profile::Full;
  bool hasHalfSubnormals = true;
  bool hasFloatSubnormals = true;
  bool hasFloatInfinities = true;  // and NaN; the embedded profile needs neither

  bool flushes(const Element& type, const Rules& rules) const;
};

using TrialInput = std::array<Bits, 4>;  // x, y, k and s

// The number of inputs is a multiple of this.
constexpr std::size_t kTrialBatch = 4096;

// Every input where the operands have 16 bits or fewer in all. Otherwise each combination of the
// types' edge cases, and then random values of every magnitude. All are in the operation's domain,
// and they are the same on every run.
std::vector<TrialInput> trialInputs(const Operation& operation, const Element& type,
                                    const Conformance& device);

// The operands of one call, as references take them: one lane, or kComponents across lanes.
class CallOperands {
 public:
  CallOperands(const Operation& operation, const Element& type);
  CallOperands(const CallOperands&) = delete;
  CallOperands& operator=(const CallOperands&) = delete;

  const Signature& signature() const { return signature_; }
  const std::vector<std::size_t>& used() const { return used_; }  // places in a TrialInput
  std::size_t lanes() const { return lanes_; }

  // Takes the call whose first lane is `first`. An operand that it doesn't use is 1.
  std::span<const ExactOperands> read(const TrialInput* first);

 private:
  Signature signature_;
  std::vector<std::size_t> used_;
  std::size_t lanes_;
  std::array<ExactOperands, kComponents> values_;
};

constexpr std::string_view kOperandNames = "xyks";

}  // namespace clgauge::ops
