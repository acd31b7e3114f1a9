#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/row_code.hpp"

// The list of the kernels that a row timed, which a dump holds, and the way from it to their code.
namespace clgauge {

struct TimedKernel {
  KernelCode known;     // without reading its binary
  std::string stem;     // of its files in the dump
  std::string binary;   // the file with the code of its timed launch
  std::string options;  // of its build
};

constexpr const char* kTimedKernelsFile = "timed.jsonl";

// Where a row's files are, below a dump's folder.
std::filesystem::path folderOfRow(std::string_view row);

// Throws std::system_error.
void writeTimedKernels(const std::filesystem::path& folder,
                       const std::vector<TimedKernel>& kernels);

// Whatever goes wrong in these two is told in `missing`.
KernelCode readKernelCode(const TimedKernel& kernel, const std::filesystem::path& folder);
RowCode readDumpedCode(const std::filesystem::path& folder);

}  // namespace clgauge
