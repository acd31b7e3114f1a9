#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/ledger.hpp"

// The files that the interception library leaves for `bench capture`. The two come from one build,
// so structures are written as they are in memory.
namespace clgauge {

// A program's folder has its source and headers, or its SPIR-V, or the IDs of the programs that it
// was linked from; and its build options.
constexpr const char* kSourceFile = "program.cl";
constexpr const char* kSpirvFile = "program.spv";
constexpr const char* kPartsFile = ".parts";
constexpr const char* kOptionsFile = ".options";

// A launch's folder has this file: a LaunchRecord, its MemoryRecords, its ArgumentRecords, the
// arguments' values and the kernel's name.
constexpr const char* kLaunchFile = "launch";

// It also has each memory's contents before the launch and, if they changed, after it.
inline std::string beforeFile(std::size_t memory) { return std::to_string(memory) + ".before"; }
inline std::string afterFile(std::size_t memory) { return std::to_string(memory) + ".after"; }

struct LaunchRecord {
  std::uint32_t dimensions = 0;
  std::array<std::uint64_t, 3> offset{};
  std::array<std::uint64_t, 3> global{};
  std::array<std::uint64_t, 3> local{};  // zeros where the driver chose
  std::uint32_t memories = 0;
  std::uint32_t arguments = 0;
  bool hasOutputs = false;  // there was room to read the memories after the launch
  FixedText<256> platform{};
  FixedText<256> device{};
};

// An image, or a range of a buffer or of shared virtual memory. Ranges that overlap are one.
struct MemoryRecord {
  std::uint64_t bytes = 0;
  bool readOnly = false;
  std::uint32_t imageKind = 0;  // 0 for a buffer
  std::uint32_t channelOrder = 0;
  std::uint32_t channelFormat = 0;
  std::array<std::uint64_t, 3> region{};  // with an array's layers after its last dimension
};

struct SamplerRecord {
  std::uint32_t normalized = 0;
  std::uint32_t addressMode = 0;
  std::uint32_t filterMode = 0;
};

struct ArgumentRecord {
  // NoValue is local memory or a null buffer, and a Value may be a null buffer too. Only the
  // kernel's signature tells.
  enum class Kind : std::uint8_t { NoValue, Value, Memory, Sampler };

  Kind kind = Kind::NoValue;
  std::uint64_t bytes = 0;
  std::uint32_t memory = 0;
  std::uint64_t origin = 0;  // within that memory
  SamplerRecord sampler;
};

// As optionsIn, but "-D X" and "-I X" become "-DX" and "-IX".
std::vector<std::string> splitOptions(std::string_view options);

}  // namespace clgauge
