#include "code/instruction_sets.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace clgauge::assembly {
namespace {

struct OpcodeRule {
  std::string_view start;
  Work work;
};

// The first rule that fits says what the instruction is.
Effect effectByRules(std::initializer_list<OpcodeRule> rules, std::string_view opcode,
                     std::uint64_t accessBytes, bool goesOn) {
  const auto* rule =
      std::ranges::find_if(rules, [&](const auto& each) { return opcode.starts_with(each.start); });
  if (rule == rules.end()) return {.goesOn = goesOn};
  const bool hasSize = rule->work == Work::Load || rule->work == Work::Store;
  return {.operations = {{rule->work, hasSize ? accessBytes : 0}}, .goesOn = goesOn};
}

// As in "ld.global.nc.v4.f32". PTX's local memory is OpenCL's private, and its shared is local.
Effect effectOnPtx(const Instruction& instruction) {
  const std::string opcode(instruction.opcode);
  if (mentions(opcode, ".param")) return {};
  if (startsWithAny(opcode, {"ld.", "st."})) {
    if (mentions(opcode, ".local")) return {{{Work::StackAccess}}};
    if (mentions(opcode, ".shared")) return {{{Work::LocalAccess}}};
  }
  const std::string type(textAfterLast(opcode, "."));
  const std::uint64_t bits = type.empty() ? 0 : leadingNumber(type.substr(1)).value_or(0);
  const std::uint64_t lanes = leadingNumber(textAfterLast(opcode, ".v")).value_or(1);
  using enum Work;
  return effectByRules(
      {{"ld.", Load},
       {"ldu.", Load},
       {"st.", Store},
       {"call", Call},
       {"div.", Division},
       {"rem.", Division},
       {"bar", Barrier},
       {"atom.", Atomic},
       {"red.", Atomic},
       {"bra", Branch}},
      opcode, lanes * bits / 8,
      !instruction.prefix.empty() || !startsWithAny(opcode, {"bra", "ret", "exit"}));
}

// As in "LDG.E.128".
Effect effectOnSass(const Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  std::uint64_t bits = 32;
  for (const std::string& part : split(opcode, '.')) {
    const std::size_t sign = startsWithAny(part, {"U", "S"}) ? 1 : 0;
    bits = leadingNumber(part.substr(sign)).value_or(bits);
  }
  const bool leaves = (opcode == "BRA" && !mentions(instruction.operands, ",")) ||
                      startsWithAny(opcode, {"EXIT", "RET"});
  using enum Work;
  return effectByRules({{"LDG.", Load},
                        {"LD.", Load},
                        {"STG.", Store},
                        {"ST.", Store},
                        {"LDL.", StackAccess},
                        {"STL.", StackAccess},
                        {"LDS.", LocalAccess},
                        {"STS.", LocalAccess},
                        {"CALL.", Call},
                        {"BAR.", Barrier},
                        {"ATOM", Atomic},
                        {"RED.", Atomic},
                        {"REDG.", Atomic},
                        {"BRA.", Branch}},
                       std::string(opcode) + '.', bits / 8, !instruction.prefix.empty() || !leaves);
}

// As in "global_load_dwordx4", or from RDNA 3 on "global_load_b128".
std::uint64_t amdAccessBytes(std::string_view opcode) {
  if (mentions(opcode, "dword")) return 4 * leadingNumber(textAfter(opcode, "dwordx")).value_or(1);
  if (mentions(opcode, "short")) return 2;
  if (mentions(opcode, "byte")) return 1;
  const std::string_view type = textAfterLast(opcode, "_");
  return type.empty() ? 0 : leadingNumber(type.substr(1)).value_or(0) / 8;
}

// For OpenCL, the compiler uses buffer instructions only to reach a work-item's scratch memory.
Effect effectOnAmd(const Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  if (mentions(opcode, "_atomic_")) return {{{Work::Atomic}}};
  using enum Work;
  return effectByRules({{"global_load", Load},
                        {"flat_load", Load},
                        {"global_store", Store},
                        {"flat_store", Store},
                        {"buffer_load", StackAccess},
                        {"buffer_store", StackAccess},
                        {"scratch_", StackAccess},
                        {"ds_", LocalAccess},
                        {"s_swappc", Call},
                        {"v_div_fixup", Division},
                        {"s_barrier", Barrier},
                        {"s_branch", Branch},
                        {"s_cbranch", Branch}},
                       opcode, amdAccessBytes(opcode),
                       !startsWithAny(opcode, {"s_branch", "s_endpgm", "s_setpc"}));
}

// Every access is a `send`, which the disassembler explains in a comment: "untyped surface read
// with xyzw", or "load.ugm.d32x4.a64".
std::optional<Operation> operationOfIntelMessage(std::string_view message) {
  if (mentions(message, "scratch") || mentions(message, ".ss")) return Operation{Work::StackAccess};
  if (mentions(message, "atomic")) return Operation{Work::Atomic};
  if (mentions(message, "barrier")) return Operation{Work::Barrier};
  if (mentions(message, "fence")) return std::nullopt;
  if (mentions(message, ".slm")) return Operation{Work::LocalAccess};
  std::uint64_t bytes = 4 * textAfter(message, " with ").size();
  if (const auto bits = leadingNumber(textAfter(message, ".ugm.d"))) {
    const std::string_view shape = textBefore(textAfter(message, ".ugm.d"), ".");
    bytes = *bits / 8 * leadingNumber(textAfter(shape, "x")).value_or(1);
  }
  if (mentions(message, "read") && !mentions(message, "thread"))
    return Operation{Work::Load, bytes};
  if (mentions(message, "load")) return Operation{Work::Load, bytes};
  if (mentions(message, "write") || mentions(message, "store"))
    return Operation{Work::Store, bytes};
  return std::nullopt;
}

Effect effectOnIntel(const Instruction& instruction) {
  const auto [prefix, opcode, operands] = instruction;
  if (opcode.starts_with("send")) {
    Effect effect{.goesOn = !mentions(operands, "EOT")};
    const auto operation = operationOfIntelMessage(textAfterLast(operands, "; "));
    if (operation) effect.operations = {*operation};
    return effect;
  }
  // A `goto` takes only some of a thread's work-items, and the others go on.
  const bool leaves = startsWithAny(opcode, {"jmpi", "ret"}) && !mentions(prefix, "f");
  using enum Work;
  return effectByRules({{"call", Call}, {"goto", Branch}, {"while", Branch}, {"jmpi", Branch}},
                       opcode, 0, !leaves);
}

}  // namespace

Effect effectOf(std::string_view instructionSet, const Instruction& instruction) {
  if (instructionSet == kX86) return effectOnX86(instruction);
  if (instructionSet == kArm) return effectOnArm(instruction);
  if (instructionSet == kPtx) return effectOnPtx(instruction);
  if (instructionSet == kSass) return effectOnSass(instruction);
  if (instructionSet == kAmdGpu) return effectOnAmd(instruction);
  return instructionSet == kIntelGpu ? effectOnIntel(instruction) : Effect();
}

}  // namespace clgauge::assembly
