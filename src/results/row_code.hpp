#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

// The code that a driver made for a row. docs/results.md describes it as a result file holds it.
namespace clgauge {

// What is known of a kernel's size and needs, by JSON key, such as "registers".
using CodeFigures = std::map<std::string, std::uint64_t>;

struct KernelCode {
  std::string name;
  std::vector<std::size_t> group;  // of its timed launch; empty where the driver chose
  std::uint64_t launches = 1;      // among the row's timed commands
  CodeFigures figures;
  std::string instructionSet;  // "instruction_set"; empty if the code could not be read
  // Labels and instructions, with no name or address that could differ between two builds.
  std::vector<std::string> lines;
  std::vector<std::string> data;  // constants, and whatever else is part of the code
  // The version of a driver that compiles these lines further, into code that it does not give out.
  std::string finishedBy;  // "finished_by"
  std::string missing;     // why no more is known, and what would give more
};

struct RowCode {
  std::vector<KernelCode> kernels;  // in the order of their first timed launches
  std::string missing;              // why there are none
};

using CodeByRow = std::map<std::string, RowCode>;  // by full name

}  // namespace clgauge
