#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "code/instruction_sets.hpp"
#include "code/readers.hpp"
#include "code/tools.hpp"
#include "common/text.hpp"

namespace clgauge::assembly {
namespace {

constexpr const char* kRocmTools = "/opt/rocm/llvm/bin";

class AmdParser {
 public:
  AmdParser() { program.instructionSet = kAmdGpu; }

  void parse(std::string_view line) {
    const auto address = leadingNumber(line, 16);
    if (address && line.ends_with(".kd")) {
      descriptors.push_back(*address);
    } else if (address && line.ends_with(">:")) {
      start_ = *address;
      program.beginFunction(std::string(textBefore(textAfter(line, "<"), ">:")));
    } else if (line.starts_with('\t') && mentions(line, "//")) {
      parseInstruction(tidied(textBefore(line, "//")), textAfter(line, "//"));
    }
  }

  Disassembly program;
  std::vector<std::uint64_t> descriptors;  // one for each kernel, among the constants

 private:
  static std::string placeAt(std::uint64_t address) { return fmt::format("at_{:x}", address); }

  // The comment is as in "000000001930: BF850013 <scale+0x80>".
  void parseInstruction(std::string text, std::string_view comment) {
    if (text.starts_with('.')) {
      throw UnreadableCode("llvm-objdump does not know some instructions; ROCm's own may");
    }
    const std::uint64_t address = leadingNumber(comment, 16).value_or(0);
    const std::uint64_t bytes = 4 * wordsIn(textBefore(textAfter(comment, ":"), "<")).size();
    const std::string head = text.substr(0, text.rfind(' ') + 1);
    if (mentions(comment, "<")) {
      text = head + placeAt(start_ + leadingNumber(textAfter(comment, "+")).value_or(0));
    } else if (text.starts_with("s_getpc")) {
      counter_ = address + bytes;
    } else if (counter_ && startsWithAny(text, {"s_add_u32", "s_add_co_u32"})) {
      // The address of a function or a constant is the program counter and a signed distance.
      const auto distance = static_cast<std::int32_t>(
          leadingNumber(textAfterLast(trimmed(comment), " "), 16).value_or(0));
      const std::string place = placeAt(*std::exchange(counter_, std::nullopt) + distance);
      program.dataNames.insert(place);
      text = head + place;
    }
    program.addLabel(placeAt(address));
    program.addInstruction(text, bytes);
  }

  std::uint64_t start_ = 0;
  std::optional<std::uint64_t> counter_;
};

CodeFigures amdFigures(const CodeFigures& metadata) {
  const std::map<std::string, std::string> keys = {{"vgpr_count", "registers"},
                                                   {"sgpr_count", "scalar_registers"},
                                                   {"vgpr_spill_count", "spill_bytes"},
                                                   {"private_segment_fixed_size", "stack_bytes"},
                                                   {"group_segment_fixed_size", "local_bytes"},
                                                   {"max_flat_workgroup_size", "max_group_size"},
                                                   {"wavefront_size", "simd_width"}};
  CodeFigures figures;
  for (const auto& [theirs, ours] : keys) {
    if (metadata.contains(theirs)) figures[ours] = metadata.at(theirs);
  }
  if (figures.contains("spill_bytes")) figures["spill_bytes"] *= sizeof(std::uint32_t);
  return figures;
}

}  // namespace

void readAmdObject(std::string_view object, KernelCode& kernel) {
  const Tool objdump{"llvm-objdump", "llvm", kRocmTools};
  const Workshop workshop;
  const std::string file = workshop.write("object", object);
  const CodeFigures figures = amdFigures(kernelMetadata(
      workshop.run({"llvm-readelf", "llvm", kRocmTools}, {"--notes", file}), kernel.name));
  kernel.figures.insert(figures.begin(), figures.end());

  AmdParser parser;
  for (const std::string& line : split(workshop.run(objdump, {"-t", "-d", file}), '\n')) {
    parser.parse(line);
  }
  // A descriptor holds an address, and what else it says is in the figures.
  constexpr std::uint64_t kDescriptorBytes = 64;
  for (auto& line : dataInDump(workshop.run(objdump, {"-s", file}))) {
    const auto holdsLine = [&](std::uint64_t start) {
      return line.first - start < kDescriptorBytes;
    };
    if (std::ranges::none_of(parser.descriptors, holdsLine)) {
      parser.program.data.push_back(std::move(line.second));
    }
  }
  parser.program.copyKernel(kernel.name, kernel);
}

}  // namespace clgauge::assembly
