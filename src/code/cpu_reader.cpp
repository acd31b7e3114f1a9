#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "code/instruction_sets.hpp"
#include "code/readers.hpp"
#include "code/tools.hpp"
#include "common/text.hpp"

namespace clgauge::assembly {
namespace {

// Compilers align loops with these, so their number depends on addresses.
bool isAlignment(const Instruction& instruction) {
  return instruction.opcode.starts_with("nop") || instruction.opcode == "int3" ||
         (instruction.opcode == "xchg" && instruction.operands == "ax,ax");
}

class ObjdumpParser {
 public:
  explicit ObjdumpParser(std::string_view instructionSet) {
    program.instructionSet = instructionSet;
  }

  void parse(std::string_view line) {
    constexpr std::string_view kSection = "Disassembly of section ";
    if (line.starts_with(kSection)) {
      section_ = textBefore(line.substr(kSection.size()), ":");
    } else if (section_.empty()) {
      parseSymbol(line);
    } else if (line.ends_with(">:")) {
      program.beginFunction(std::string(textBefore(textAfter(line, "<"), ">:")));
    } else if (const auto address = leadingNumber(line, 16); address && mentions(line, ":\t")) {
      parseInstruction(*address, textAfter(line, ":\t"));
    }
  }

  Disassembly program;

 private:
  // "0000000000001000 g     F .text\t00000000000003a7 name"
  void parseSymbol(std::string_view line) {
    if (!mentions(line, "\t")) return;
    const std::string name(textAfterLast(line, " "));
    if (mentions(textBefore(line, "\t"), " F ")) functions_.insert(name);
    if (mentions(line, "*UND*")) program.libraryNames.emplace(textBefore(name, "@"));
  }

  // "c5 cd fe f3 \tvpaddd ymm6,ymm6,ymm3", and after another tab any relocation.
  void parseInstruction(std::uint64_t address, std::string_view line) {
    const auto digits = std::ranges::count_if(
        textBefore(line, "\t"), [](unsigned char letter) { return std::isxdigit(letter) != 0; });
    std::string_view text = textAfter(line, "\t");
    std::string relocated;
    if (mentions(text, ": R_")) {
      relocated = nameOfRelocation(textAfterLast(text, "\t"));
      text = textBefore(text, ": R_");
      text = text.substr(0, text.rfind('\t'));
    }
    const std::string tidy = tidied(textBefore(text, "//"));
    if (mentions(tidy, "(bad)") || tidy.starts_with(".inst")) {
      throw UnreadableCode("objdump does not know some instructions; a newer binutils may");
    }
    program.addLabel(placeIn(section_, address));
    if (tidy.empty() || isAlignment(Instruction(tidy))) return;
    program.addInstruction(withoutPageOffset(withNames(tidy, relocated)), digits / 2);
  }

  std::string placeIn(std::string_view section, std::uint64_t offset) {
    const auto number = sections_.emplace(section, sections_.size()).first->second;
    return fmt::format("at_{}_{:x}", number, offset);
  }

  std::string asData(std::string name) {
    program.dataNames.insert(name);
    return name;
  }

  // "sinf-0x4", or ".rodata.cst32+0x40"
  std::string nameOfRelocation(std::string_view target) {
    const std::string symbol(target.substr(0, target.find_first_of("+-")));
    if (functions_.contains(symbol) || program.libraryNames.contains(symbol)) return symbol;
    const std::uint64_t offset = leadingNumber(textAfter(target, "+")).value_or(0);
    return asData(placeIn(symbol, mentions(target, "-") ? ~std::uint64_t{0} : offset));
  }

  // "1180 <kernel+0xb0>", or "1030 <sinf@plt>"
  std::string nameOfAddress(std::string_view address) {
    const std::string symbol(textBefore(textAfter(address, "<"), ">"));
    if (mentions(symbol, "@") && !mentions(symbol, "+"))
      return std::string(textBefore(symbol, "@"));
    if (functions_.contains(symbol)) return symbol;
    return asData(placeIn(section_, leadingNumber(address, 16).value_or(0)));
  }

  // An address is the last operand, or is relative to the instruction and explained in a comment.
  std::string withNames(const std::string& text, const std::string& relocated) {
    const auto nameOf = [&](std::string_view address) {
      return relocated.empty() ? nameOfAddress(address) : relocated;
    };
    if (mentions(text, "[rip") && mentions(text, " # ")) {
      const std::string_view code = textBefore(text, " # ");
      return fmt::format("{}[{}]{}", textBefore(code, "[rip"), nameOf(textAfter(text, " # ")),
                         textAfter(textAfter(code, "[rip"), "]"));
    }
    if (!text.ends_with('>') && relocated.empty()) return text;
    const std::size_t last = textBefore(text, " <").find_last_of(", ") + 1;
    if (!text.ends_with('>') && !text.ends_with(",0x0")) return text + ' ' + relocated;
    return text.substr(0, last) + nameOf(std::string_view(text).substr(last));
  }

  // On Arm, `adrp` gives the page of a constant, and the next use of its register adds the rest.
  std::string withoutPageOffset(std::string text) {
    const Instruction instruction(text);
    if (instruction.opcode == "adrp") {
      pageRegisters_.emplace(textBefore(instruction.operands, ","));
      return text;
    }
    for (const std::string& page : pageRegisters_) {
      const std::size_t use = text.rfind(page + (mentions(text, page + "]") ? "]" : ", #"));
      if (use == std::string::npos) continue;
      text = text.substr(0, use) + page + (text.ends_with(']') ? ", offset]" : ", offset");
      pageRegisters_.erase(std::string(page));
      break;
    }
    return text;
  }

  std::string section_;
  std::map<std::string, std::size_t> sections_;
  std::set<std::string> functions_;
  std::set<std::string> pageRegisters_;
};

}  // namespace

Disassembly parseObjdump(std::string_view text, std::string_view instructionSet) {
  ObjdumpParser parser(instructionSet);
  for (const std::string& line : split(text, '\n')) parser.parse(line);
  return std::move(parser.program);
}

void readCpuObject(std::string_view object, std::string_view instructionSet, KernelCode& kernel) {
  const Tool objdump{"objdump", "binutils"};
  const Workshop workshop;
  const std::string file = workshop.write("object", object);
  std::vector<std::string> flags = {"-t", "-d", "-r", "-w", file};
  if (instructionSet == kX86) flags.emplace_back("-Mintel");
  Disassembly program = parseObjdump(workshop.run(objdump, flags), instructionSet);
  for (auto& [address, line] : dataInDump(workshop.run(objdump, {"-s", file}))) {
    program.data.push_back(std::move(line));
  }
  // PoCL's library may hold a second copy of the kernel, which a launch does not call.
  const std::string ofPocl = fmt::format("_pocl_kernel_{}_workgroup", kernel.name);
  program.copyKernel(program.hasFunction(ofPocl) ? ofPocl : kernel.name, kernel);
}

}  // namespace clgauge::assembly
