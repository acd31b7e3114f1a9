#pragma once

#include "metric/expect.hpp"
#include "results/accuracy.hpp"
#include "trial_inputs.hpp"

// Holds what a device computed against the OpenCL C specification.
namespace clgauge::ops {

struct TrialResults {
  std::vector<Bits> first;   // one for each input
  std::vector<Bits> second;  // likewise, if the function stores one
};

// The message has the worst input, its result and the right value.
class Inaccuracy : public WrongResult {
 public:
  Inaccuracy(std::string text, std::size_t worst)
      : WrongResult(text), complaint(std::move(text)), input(worst) {}
  std::string complaint;
  std::size_t input;
};

// "x = (1, 2.5), y = (0, inf)", or with the bits of each where there is one lane.
std::string operandsText(const CallOperands& call, std::span<const TrialInput> lanes);

// Gives nothing for an operation on integers alone. Throws Inaccuracy.
std::optional<Accuracy> judgeResults(const Operation& operation, const Element& type,
                                     const Conformance& device, std::span<const TrialInput> inputs,
                                     const TrialResults& results);

}  // namespace clgauge::ops
