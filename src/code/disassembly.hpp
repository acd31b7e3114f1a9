#pragma once

#include <cstdint>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "results/row_code.hpp"

// A program as a disassembler gives it, and the way from there to one kernel's comparable code.
namespace clgauge::assembly {

// The code can't be had. The message is a clause for the user, and names a package that would help.
class UnreadableCode : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Statement {
  std::vector<std::string> labels;
  std::string text;  // of one instruction, which refers to places by label
  std::uint64_t bytes = 0;
};

class Disassembly {
 public:
  std::string_view instructionSet;
  std::set<std::string> dataNames;     // that say nothing of the code: of variables, or addresses
  std::set<std::string> libraryNames;  // of functions whose code is elsewhere
  std::vector<std::string> data;
  CodeFigures figures;

  // A function's name is a label as well. Labels go to the next instruction.
  void beginFunction(const std::string& name);
  void addLabel(std::string label) { labels_.push_back(std::move(label)); }
  void addInstruction(std::string_view text, std::uint64_t bytes);
  bool hasFunction(const std::string& name) const;

  // Gives `kernel` the function `entry` and those that it calls. Labels, functions and data are
  // numbered as they appear. Throws UnreadableCode if there is no such function.
  void copyKernel(const std::string& entry, KernelCode& kernel) const;

 private:
  struct Function {
    std::string name;
    std::vector<Statement> statements;
  };

  std::vector<Function> reachedFrom(const std::string& entry) const;

  std::vector<Function> functions_;
  std::vector<std::string> labels_;
  std::size_t instructions_ = 0;
};

}  // namespace clgauge::assembly
