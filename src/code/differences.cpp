#include "code/differences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "code/profile.hpp"
#include "common/text.hpp"

namespace clgauge::assembly {
namespace {

struct WorkName {
  Work work;
  std::string_view one;
  std::string_view several;
};

constexpr WorkName kWorkNames[] = {
    {Work::Store, "store", "stores"},
    {Work::Load, "load", "loads"},
    {Work::Scatter, "scatter", "scatters"},
    {Work::Gather, "gather", "gathers"},
    {Work::StackAccess, "stack access", "stack accesses"},
    {Work::LocalAccess, "access to local memory", "accesses to local memory"},
    {Work::VectorOperation, "operation", "operations"},
    {Work::Call, "call", "calls"},
    {Work::Division, "division", "divisions"},
    {Work::Barrier, "barrier", "barriers"},
    {Work::Atomic, "atomic", "atomics"},
    {Work::Branch, "branch", "branches"},
};

struct FigureName {
  const char* key;
  std::string_view name;
  std::string_view unit;
};

// The first decide how a GPU runs a kernel, so they are told before its instructions.
constexpr FigureName kLeadingFigures[] = {{"spill_bytes", "spills", " bytes"},
                                          {"registers", "registers", ""},
                                          {"simd_width", "the SIMD width", ""}};
constexpr FigureName kOtherFigures[] = {
    {"stack_bytes", "the stack", " bytes"},
    {"scalar_registers", "scalar registers", ""},
    {"local_bytes", "local memory", " bytes"},
    {"private_bytes", "the private memory that OpenCL reports", " bytes"},
    {"max_group_size", "the largest work-group", " work-items"},
};

// "8 vector stores of 32 bytes and 1 scalar store of 4 bytes"; empty if there are none.
std::string amountOf(const WorkName& name, const InstructionCounts& counts) {
  std::vector<std::string> parts;
  for (const auto& [operation, count] : counts.operations) {
    if (operation.work != name.work) continue;
    const std::string_view noun = count == 1 ? name.one : name.several;
    const bool isVector = operation.bytes >= 16 || name.work == Work::VectorOperation;
    parts.insert(parts.begin(),
                 operation.bytes == 0
                     ? fmt::format("{} {}", count, noun)
                     : fmt::format("{} {} {} of {}", count, isVector ? "vector" : "scalar", noun,
                                   counted(operation.bytes, "byte")));
  }
  return fmt::to_string(fmt::join(parts, " and "));
}

// How far the counts of one kind of work are apart, from 0 to 1 where they have nothing in common.
double distanceIn(Work work, const InstructionCounts& before, const InstructionCounts& after) {
  constexpr double kFew = 2;  // so that one instruction more than none is not the greatest change
  double all = 0;
  double common = 0;
  for (const auto& [operation, count] : before.operations) {
    if (operation.work != work) continue;
    all += static_cast<double>(count);
    const auto other = after.operations.find(operation);
    if (other != after.operations.end()) common += 2.0 * std::min(count, other->second);
  }
  for (const auto& [operation, count] : after.operations) {
    if (operation.work == work) all += static_cast<double>(count);
  }
  return (all - common) / (all + kFew);
}

// "2 more vaddps and 2 fewer vfmadd231ps", for the opcodes whose counts moved most.
std::string opcodeChanges(const InstructionCounts& before, const InstructionCounts& after) {
  constexpr std::size_t kMostOpcodes = 4;
  std::map<std::string, long> gains;
  for (const auto& [opcode, count] : after.opcodes) gains[opcode] += static_cast<long>(count);
  for (const auto& [opcode, count] : before.opcodes) gains[opcode] -= static_cast<long>(count);
  std::vector<std::pair<std::string, long>> moved(gains.begin(), gains.end());
  std::ranges::stable_sort(moved, {}, [](const auto& each) { return -std::abs(each.second); });
  std::vector<std::string> parts;
  for (const auto& [opcode, gain] : moved) {
    if (gain == 0 || parts.size() == kMostOpcodes) break;
    parts.push_back(fmt::format("{} {} {}", std::abs(gain), gain > 0 ? "more" : "fewer", opcode));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string groupText(const KernelCode& kernel) {
  if (kernel.group.empty()) return "the driver's choice";
  return fmt::to_string(fmt::join(kernel.group, " x "));
}

class DifferenceList {
 public:
  DifferenceList(const KernelCode& before, const KernelCode& after)
      : before_(before), after_(after) {
    if (before.group != after.group) {
      add("the work-group went from {} to {}", groupText(before), groupText(after));
    }
    if (before.launches != after.launches) {
      add("the timed launches went from {} to {}", before.launches, after.launches);
    }
    for (const FigureName& figure : kLeadingFigures) addFigure(figure);
    const bool bothWereRead = !before.instructionSet.empty() && !after.instructionSet.empty();
    if (bothWereRead && before.instructionSet != after.instructionSet) {
      add("the code was {}, and is now {}", before.instructionSet, after.instructionSet);
    } else if (bothWereRead) {
      if (before.lines != after.lines) addInstructions(profileOf(before), profileOf(after));
      if (before.lines == after.lines && before.data != after.data) {
        add("the instructions are the same, but the program's constants or settings are not");
      }
    }
    for (const FigureName& figure : kOtherFigures) addFigure(figure);
  }

  std::vector<std::string> sentences;

 private:
  template <typename... Values>
  void add(fmt::format_string<Values...> pattern, Values&&... values) {
    sentences.push_back(fmt::format(pattern, std::forward<Values>(values)...));
  }

  void addFigure(const FigureName& figure) {
    const auto before = before_.figures.find(figure.key);
    const auto after = after_.figures.find(figure.key);
    if (before == before_.figures.end() || after == after_.figures.end()) return;
    if (before->second == after->second) return;
    add("{} went from {} to {}{}", figure.name, before->second, after->second, figure.unit);
  }

  void addInstructions(const CodeProfile& before, const CodeProfile& after) {
    const std::size_t told = sentences.size();
    if (before.loopLimits.empty() != after.loopLimits.empty()) {
      add("the kernel had {} loop, and now has {}", before.loopLimits.empty() ? "no" : "a",
          after.loopLimits.empty() ? "none" : "one");
    }
    const bool bothLoop = !before.loopLimits.empty() && !after.loopLimits.empty();
    if (bothLoop) {
      addInterchange(before, after);
      addCounts("the inner loop", before.innerLoop, after.innerLoop);
    }
    if (bothLoop && sentences.size() > told) {
      addSize("the kernel", before.whole, after.whole);
    } else {
      addCounts("the kernel", before.whole, after.whole);
    }
    if (sentences.size() > told) return;
    add("the kernel has the same {}, in another order or with other operands",
        counted(after.whole.instructions, "instruction"));
  }

  // A CPU's driver turns a work-group into a loop, and chooses where among the kernel's own it
  // goes.
  void addInterchange(const CodeProfile& before, const CodeProfile& after) {
    if (before_.group.empty() || before_.group != after_.group) return;
    const std::uint64_t items = before_.group.front();
    const auto placeIn = [&](const CodeProfile& profile) -> std::string_view {
      const auto& limits = profile.loopLimits;
      if (std::ranges::count(limits, items) != 1) return {};
      return limits.front() == items ? "the inner loop" : "around the inner loop";
    };
    const std::string_view was = placeIn(before);
    const std::string_view is = placeIn(after);
    if (was.empty() || is.empty() || was == is) return;
    add("the loop that counts to {}, the work-group's width, was {}, and is now {}", items, was,
        is);
  }

  void addCounts(std::string_view part, const InstructionCounts& before,
                 const InstructionCounts& after) {
    // Small changes wait until the size has been told.
    constexpr double kTelling = 0.3;
    const auto addWork = [&](bool telling) {
      for (const WorkName& name : kWorkNames) {
        const double distance = distanceIn(name.work, before, after);
        if (distance == 0 || (distance >= kTelling) != telling) continue;
        const std::string was = amountOf(name, before);
        // A count without a size needs its noun only once.
        std::string is = amountOf(name, after);
        if (!mentions(is, " of ") && !mentions(was, " of ")) is.resize(textBefore(is, " ").size());
        const std::string_view kind = name.work == Work::VectorOperation ? "vector " : "";
        add("{} had {}, and now has {}", part,
            was.empty() ? fmt::format("no {}{}", kind, name.one) : was, is.empty() ? "none" : is);
      }
    };
    addWork(true);
    addSize(part, before, after);
    addWork(false);
    const std::string opcodes = opcodeChanges(before, after);
    if (!opcodes.empty()) add("{} now has {}", part, opcodes);
  }

  void addSize(std::string_view part, const InstructionCounts& before,
               const InstructionCounts& after) {
    if (before.instructions == after.instructions) return;
    add("{} went from {} to {}", part, before.instructions,
        counted(after.instructions, "instruction"));
  }

  const KernelCode& before_;
  const KernelCode& after_;
};

}  // namespace

std::vector<std::string> differencesBetween(const KernelCode& before, const KernelCode& after) {
  return DifferenceList(before, after).sentences;
}

}  // namespace clgauge::assembly
