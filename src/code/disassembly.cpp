#include "code/disassembly.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "code/profile.hpp"

namespace clgauge::assembly {
namespace {

constexpr std::size_t kMostInstructions = 500'000;
constexpr std::size_t kLongestInstruction = 4096;

// What fills the room after a function's end. NVIDIA's is led by a jump to itself.
bool isFiller(const Statement& statement) {
  const Instruction instruction(statement.text);
  const std::vector<std::string> words = wordsIn(instruction.operands);
  if (words.size() == 1 && std::ranges::count(statement.labels, words.front()) > 0) return true;
  constexpr std::string_view kFillers[] = {"nop", "NOP", "s_nop", "s_code_end", "illegal"};
  return std::ranges::count(kFillers, instruction.opcode) > 0;
}

}  // namespace

void Disassembly::beginFunction(const std::string& name) {
  functions_.push_back({name});
  labels_ = {name};
}

void Disassembly::addInstruction(std::string_view text, std::uint64_t bytes) {
  if (functions_.empty()) return;
  if (++instructions_ > kMostInstructions || text.size() > kLongestInstruction) {
    throw UnreadableCode("the program is too long to compare");
  }
  functions_.back().statements.push_back({std::exchange(labels_, {}), tidied(text), bytes});
}

bool Disassembly::hasFunction(const std::string& name) const {
  return std::ranges::any_of(functions_, [&](const Function& function) {
    return function.name == name && !function.statements.empty();
  });
}

std::vector<Disassembly::Function> Disassembly::reachedFrom(const std::string& entry) const {
  std::map<std::string, const Function*> owners;
  for (const Function& function : functions_) {
    for (const Statement& statement : function.statements) {
      for (const std::string& label : statement.labels) owners.emplace(label, &function);
    }
  }
  std::vector<const Function*> order = {owners.at(entry)};
  std::set<const Function*> seen = {order.front()};
  std::vector<Function> reached;
  while (reached.size() < order.size()) {
    std::vector<Statement>& statements = reached.emplace_back(*order[reached.size()]).statements;
    while (statements.size() > 1 && isFiller(statements.back())) statements.pop_back();
    for (const Statement& statement : statements) {
      for (const std::string& word : wordsIn(Instruction(statement.text).operands)) {
        const auto owner = owners.find(word);
        if (owner != owners.end() && seen.insert(owner->second).second) {
          order.push_back(owner->second);
        }
      }
    }
  }
  return reached;
}

void Disassembly::copyKernel(const std::string& entry, KernelCode& kernel) const {
  if (!hasFunction(entry)) throw UnreadableCode("the driver's binary has no code for the kernel");
  const std::vector<Function> functions = reachedFrom(entry);
  std::set<std::string> used;
  for (const Function& function : functions) {
    for (const Statement& statement : function.statements) {
      for (std::string& word : wordsIn(Instruction(statement.text).operands)) {
        used.insert(std::move(word));
      }
    }
  }

  std::map<std::string, std::string> names;
  std::vector<std::string> lines;
  std::size_t labels = 0;
  std::uint64_t bytes = 0;
  for (std::size_t place = 0; place < functions.size(); ++place) {
    const std::string title = place == 0 ? "kernel" : fmt::format("function{}", place);
    lines.push_back(title + ':');
    for (const Statement& statement : functions[place].statements) {
      const std::size_t labelsBefore = labels;
      for (const std::string& label : statement.labels) {
        if (label == functions[place].name) names[label] = title;
        if (names.contains(label) || !used.contains(label)) continue;
        if (labels == labelsBefore) lines.push_back(fmt::format("L{}:", ++labels));
        names[label] = fmt::format("L{}", labels);
      }
      lines.push_back(statement.text);
      bytes += statement.bytes;
    }
  }

  std::size_t variables = 0;
  const auto rename = [&](const std::string& word) {
    if (!names.contains(word) && dataNames.contains(word)) {
      names[word] = fmt::format("data{}", ++variables);
    }
    const auto name = names.find(word);
    return name == names.end() ? word : name->second;
  };
  for (std::string& line : lines) {
    const std::string_view operands = Instruction(line).operands;
    line = line.substr(0, line.size() - operands.size()) + withWordsReplaced(operands, rename);
  }

  std::erase_if(used, [&](const std::string& word) { return !libraryNames.contains(word); });
  if (!used.empty()) {
    kernel.missing =
        fmt::format("it calls {} in a library, whose code is not compared", fmt::join(used, ", "));
  }
  kernel.instructionSet = instructionSet;
  kernel.lines = std::move(lines);
  kernel.data = data;
  const CodeProfile profile = profileOf(kernel);
  kernel.figures["instructions"] = profile.whole.instructions;
  kernel.figures["bytes"] = bytes;
  if (bytes == 0) kernel.figures.erase("bytes");
  if (instructionSet == kX86 || instructionSet == kArm) {
    kernel.figures["stack_bytes"] = profile.stackBytes;
  }
  // What the driver itself said stands.
  kernel.figures.insert(figures.begin(), figures.end());
}

}  // namespace clgauge::assembly
