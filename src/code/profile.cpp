#include "code/profile.hpp"

#include "code/loops.hpp"

namespace clgauge::assembly {
namespace {

struct BlockText {
  std::vector<std::size_t> lines;
  std::vector<std::string> targets;
  bool goesOn = true;
  std::optional<std::uint64_t> lastCompared;
};

class ControlFlow {
 public:
  explicit ControlFlow(const KernelCode& kernel) : texts(1), blocks(1) {
    for (std::size_t line = 0; line < kernel.lines.size(); ++line) {
      const std::string& text = kernel.lines[line];
      const bool hasEnded = !texts.back().goesOn || !texts.back().targets.empty();
      if (hasEnded || (isLabel(text) && blocks.back().instructions > 0)) {
        texts.emplace_back();
        blocks.emplace_back();
      }
      texts.back().lines.push_back(line);
      if (isLabel(text)) {
        blockOfLabel_[text.substr(0, text.size() - 1)] = blocks.size() - 1;
      } else {
        add(Instruction(text), kernel.instructionSet);
      }
    }
    link();
  }

  std::vector<BlockText> texts;
  std::vector<BasicBlock> blocks;

 private:
  void add(const Instruction& instruction, std::string_view instructionSet) {
    const Effect effect = effectOf(instructionSet, instruction);
    BlockText& block = texts.back();
    ++blocks.back().instructions;
    block.goesOn = effect.goesOn;
    if (effect.comparesWith) block.lastCompared = effect.comparesWith;
    for (std::string& word : wordsIn(instruction.operands)) {
      if (word.starts_with('L') && leadingNumber(word.substr(1))) {
        block.targets.push_back(std::move(word));
      }
    }
  }

  void link() {
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      std::vector<std::size_t>& successors = blocks[block].successors;
      if (texts[block].goesOn && block + 1 < blocks.size()) successors.push_back(block + 1);
      for (const std::string& target : texts[block].targets) {
        const auto found = blockOfLabel_.find(target);
        if (found != blockOfLabel_.end()) successors.push_back(found->second);
      }
    }
  }

  std::map<std::string, std::size_t> blockOfLabel_;
};

// Gives the stack that the line sets aside.
std::uint64_t countLine(const KernelCode& kernel, std::size_t line, InstructionCounts& counts) {
  if (isLabel(kernel.lines[line])) return 0;
  const Instruction instruction(kernel.lines[line]);
  const Effect effect = effectOf(kernel.instructionSet, instruction);
  ++counts.instructions;
  ++counts.opcodes[std::string(instruction.opcode)];
  for (const Operation& operation : effect.operations) ++counts.operations[operation];
  return effect.stackBytes;
}

}  // namespace

CodeProfile profileOf(const KernelCode& kernel) {
  CodeProfile profile;
  for (std::size_t line = 0; line < kernel.lines.size(); ++line) {
    profile.stackBytes += countLine(kernel, line, profile.whole);
  }
  const ControlFlow flow(kernel);
  const std::vector<Loop> nest = hottestNest(flow.blocks);
  if (nest.empty()) return profile;
  for (const Loop& loop : nest) profile.loopLimits.push_back(flow.texts[loop.latch].lastCompared);
  for (const std::size_t block : nest.front().blocks) {
    for (const std::size_t line : flow.texts[block].lines) {
      profile.innerLoopLines.push_back(line);
      countLine(kernel, line, profile.innerLoop);
    }
  }
  return profile;
}

}  // namespace clgauge::assembly
