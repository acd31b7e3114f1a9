#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "code/instruction_sets.hpp"
#include "results/row_code.hpp"

namespace clgauge::assembly {

// A line of KernelCode::lines is either this or an instruction.
inline bool isLabel(std::string_view line) { return line.ends_with(':'); }

// Of instructions as they stand in the code, however often each runs.
struct InstructionCounts {
  std::size_t instructions = 0;
  std::map<Operation, std::size_t> operations;
  std::map<std::string, std::size_t> opcodes;
};

// What can be counted in a kernel's code.
struct CodeProfile {
  InstructionCounts whole;
  InstructionCounts innerLoop;
  std::vector<std::size_t> innerLoopLines;  // empty if there is no loop
  // The constant at which each loop ends, if it has one: the inner loop, then those around it.
  std::vector<std::optional<std::uint64_t>> loopLimits;
  std::uint64_t stackBytes = 0;  // on a CPU
};

CodeProfile profileOf(const KernelCode& kernel);

}  // namespace clgauge::assembly
