#include <algorithm>

#include "code/instruction_sets.hpp"

namespace clgauge::assembly {
namespace {

// objdump's Intel syntax names the size of every access, as in "YMMWORD PTR [rax]".
std::uint64_t x86AccessBytes(std::string_view operands) {
  constexpr std::pair<std::string_view, std::uint64_t> kSizes[] = {
      {"ZMMWORD", 64}, {"YMMWORD", 32}, {"XMMWORD", 16}, {"QWORD", 8},
      {"DWORD", 4},    {"WORD", 2},     {"BYTE", 1}};
  for (const auto& [name, bytes] : kSizes) {
    if (mentions(operands, name)) return bytes;
  }
  return 0;
}

std::uint64_t x86VectorBytes(std::string_view operands) {
  if (mentions(operands, "zmm")) return 64;
  if (mentions(operands, "ymm")) return 32;
  return mentions(operands, "xmm") ? 16 : 0;
}

bool x86OnlyMoves(std::string_view opcode) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"mov", "extr", "insr", "insert", "broadcast",
                                              "compress", "cvtps2ph", "gather", "scatter"},
      [&](std::string_view part) { return mentions(opcode, part); });
}

bool x86IsPacked(std::string_view opcode) {
  return startsWithAny(opcode, {"vp", "p"}) || opcode.ends_with("ps") || opcode.ends_with("pd") ||
         opcode.ends_with("ph") || opcode.ends_with("2dq");
}

// Only a kernel with a frame pointer keeps its stack behind rbp, and then below it.
bool x86IsOnStack(std::string_view address) { return startsWithAny(address, {"rsp", "rbp-0x"}); }

void addX86Accesses(const Instruction& instruction, std::vector<Operation>& operations) {
  const std::string_view opcode = instruction.opcode;
  const std::string_view address = textAfter(instruction.operands, "[");
  if (address.empty() || startsWithAny(opcode, {"lea", "prefetch", "call"})) return;
  if (mentions(opcode, "gather")) return operations.push_back({Work::Gather});
  if (mentions(opcode, "scatter")) return operations.push_back({Work::Scatter});
  if (mentions(instruction.prefix, "lock") || opcode == "xchg") {
    return operations.push_back({Work::Atomic});
  }
  if (x86IsOnStack(address)) return operations.push_back({Work::StackAccess});
  const std::uint64_t bytes = x86AccessBytes(instruction.operands);
  const bool writes = mentions(textBefore(instruction.operands, ","), "[") &&
                      !startsWithAny(opcode, {"cmp", "test", "push", "jmp", "div", "idiv", "mul",
                                              "imul", "bt", "ldmxcsr", "vldmxcsr"});
  if (writes) operations.push_back({Work::Store, bytes});
  if (!writes || !(x86OnlyMoves(opcode) || opcode.starts_with("set"))) {
    operations.push_back({Work::Load, bytes});
  }
}

// By the first register's name, or for a list of vectors such as "{v0.4s, v1.4s}" by its first.
std::uint64_t armAccessBytes(const Instruction& instruction) {
  if (instruction.opcode.ends_with('b')) return 1;
  if (instruction.opcode.ends_with('h')) return 2;
  constexpr std::pair<std::string_view, std::uint64_t> kSizes[] = {
      {"q", 16}, {"x", 8}, {"d", 8}, {"w", 4}, {"s", 4}, {"h", 2}, {"b", 1}};
  for (const auto& [start, bytes] : kSizes) {
    if (instruction.operands.starts_with(start)) return bytes;
  }
  return 0;
}

}  // namespace

Effect effectOnX86(const Instruction& instruction) {
  const auto [prefix, opcode, operands] = instruction;
  Effect effect{.goesOn = !startsWithAny(opcode, {"jmp", "ret", "ud2"})};
  addX86Accesses(instruction, effect.operations);
  const std::uint64_t vectorBytes = x86VectorBytes(operands);
  if (vectorBytes > 0 && x86IsPacked(opcode) && !x86OnlyMoves(opcode)) {
    effect.operations.push_back({Work::VectorOperation, vectorBytes});
  }
  if (opcode.starts_with("call")) effect.operations.push_back({Work::Call});
  if (opcode.starts_with('j')) effect.operations.push_back({Work::Branch});
  if (mentions(opcode, "div")) effect.operations.push_back({Work::Division});
  const auto constant = leadingNumber(textAfterLast(operands, ","));
  if (opcode == "cmp") effect.comparesWith = constant;
  if (opcode == "sub" && operands.starts_with("rsp,")) effect.stackBytes = constant.value_or(0);
  return effect;
}

Effect effectOnArm(const Instruction& instruction) {
  const auto [prefix, opcode, operands] = instruction;
  Effect effect{.goesOn = opcode != "b" && opcode != "br" && opcode != "ret"};
  const auto add = [&](Operation operation) { effect.operations.push_back(operation); };
  if (startsWithAny(opcode, {"ldadd", "ldset", "ldclr", "ldeor", "cas", "swp", "stxr", "stlxr"})) {
    add({Work::Atomic});
  } else if (startsWithAny(opcode, {"ld", "st"})) {
    const Operation access = startsWithAny(textAfter(operands, "["), {"sp", "x29"})
                                 ? Operation{Work::StackAccess}
                                 : Operation{opcode.starts_with("ld") ? Work::Load : Work::Store,
                                             armAccessBytes(instruction)};
    add(access);
    if (opcode.ends_with('p')) add(access);  // a pair of registers
  } else if (opcode == "bl" || opcode == "blr") {
    add({Work::Call});
  } else if (opcode == "b" || startsWithAny(opcode, {"b.", "cbz", "cbnz", "tbz", "tbnz"})) {
    add({Work::Branch});
  } else if (operands.starts_with('v') && !startsWithAny(opcode, {"mov", "dup", "ins"})) {
    const bool isHalf = startsWithAny(textAfter(operands, "."), {"8b", "4h", "2s"});
    add({Work::VectorOperation, isHalf ? 8U : 16U});
  }
  if (mentions(opcode, "div")) add({Work::Division});
  const auto constant = leadingNumber(textAfter(operands, "#"));
  if (opcode == "cmp") effect.comparesWith = constant;
  if (opcode == "sub" && operands.starts_with("sp, sp")) {
    effect.stackBytes = constant.value_or(0) << (mentions(operands, "lsl #12") ? 12U : 0U);
  }
  return effect;
}

}  // namespace clgauge::assembly
