#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ledger/records.hpp"

// Reads what the interception library left.
namespace clgauge {

struct RecordedArgument : ArgumentRecord {
  std::string value;
};

struct RecordedLaunch : LaunchRecord {
  std::string kernel;
  std::vector<MemoryRecord> memoryRecords;
  std::vector<RecordedArgument> argumentRecords;
};

RecordedLaunch readRecordedLaunch(const std::filesystem::path& folder);

// Copies a program with its headers into `folder`, as one that any driver builds in one step.
// Returns its build options.
std::string assembleProgram(const Ledger& ledger, std::uint64_t program,
                            const std::filesystem::path& folder);

}  // namespace clgauge
