#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "code/instruction.hpp"

// What an instruction does, as far as it is counted.
namespace clgauge::assembly {

constexpr std::string_view kX86 = "x86-64";
constexpr std::string_view kArm = "arm64";
constexpr std::string_view kPtx = "PTX";
constexpr std::string_view kSass = "SASS";
constexpr std::string_view kAmdGpu = "AMDGPU";
constexpr std::string_view kIntelGpu = "Intel GPU";

// In the order in which differences are told.
enum class Work {
  Store,
  Load,
  Scatter,
  Gather,
  StackAccess,
  LocalAccess,
  VectorOperation,  // a CPU's, on all lanes of a register
  Call,
  Division,
  Barrier,
  Atomic,
  Branch,
};

struct Operation {
  Work work;
  std::uint64_t bytes = 0;  // of a store, load or vector operation; 0 if it is not known
  friend auto operator<=>(const Operation&, const Operation&) = default;
};

struct Effect {
  std::vector<Operation> operations;
  bool goesOn = true;                         // the next instruction may follow it
  std::optional<std::uint64_t> comparesWith;  // a constant
  std::uint64_t stackBytes = 0;               // that it sets aside
};

// An instruction set that is not known has no effects.
Effect effectOf(std::string_view instructionSet, const Instruction& instruction);

Effect effectOnX86(const Instruction& instruction);
Effect effectOnArm(const Instruction& instruction);

}  // namespace clgauge::assembly
