#include "code/code_change.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "code/differences.hpp"
#include "common/text.hpp"

namespace clgauge {
namespace {

void addOnce(std::vector<std::string>& texts, const std::string& text) {
  if (!text.empty() && std::ranges::count(texts, text) == 0) texts.push_back(text);
}

std::optional<bool> isSameCode(const KernelCode& before, const KernelCode& after) {
  if (before.instructionSet.empty() || after.instructionSet.empty()) return std::nullopt;
  if (std::tie(before.instructionSet, before.lines, before.data) !=
      std::tie(after.instructionSet, after.lines, after.data)) {
    return false;
  }
  // A driver's own count shows where it made other machine code of the same lines.
  for (const char* key : {"registers", "spill_bytes"}) {
    if (before.figures.contains(key) && after.figures.contains(key) &&
        before.figures.at(key) != after.figures.at(key)) {
      return false;
    }
  }
  return before.finishedBy == after.finishedBy ? std::optional(true) : std::nullopt;
}

// Kernels are paired by their order, since their names may differ.
void compareKernels(CodeChange& change) {
  const std::vector<KernelCode>& before = change.before.kernels;
  const std::vector<KernelCode>& after = change.after.kernels;
  bool allAreKnown = true;
  bool anyDiffers = false;
  for (std::size_t place = 0; place < before.size(); ++place) {
    const std::optional<bool> same = isSameCode(before[place], after[place]);
    allAreKnown = allAreKnown && same.has_value();
    anyDiffers = anyDiffers || same == false;
    for (const std::string& sentence : assembly::differencesBetween(before[place], after[place])) {
      addOnce(change.differences, before.size() == 1
                                      ? sentence
                                      : fmt::format("in {}, {}", after[place].name, sentence));
    }
    if (same == true) continue;
    addOnce(change.missing, before[place].missing);
    addOnce(change.missing, after[place].missing);
    if (!same && !before[place].lines.empty() && !after[place].lines.empty()) {
      addOnce(change.missing,
              "the PTX is the same, but the two drivers do not give out the "
              "machine code that they make of it");
    }
  }
  if (allAreKnown || anyDiffers) change.same = !anyDiffers;
}

}  // namespace

CodeChange compareCode(RowCode before, RowCode after) {
  CodeChange change{.before = std::move(before), .after = std::move(after)};
  const std::size_t kernelsBefore = change.before.kernels.size();
  const std::size_t kernelsAfter = change.after.kernels.size();
  if (kernelsBefore == 0 || kernelsAfter == 0) {
    addOnce(change.missing, change.before.missing);
    addOnce(change.missing, change.after.missing);
  } else if (kernelsBefore != kernelsAfter) {
    change.same = false;
    change.differences = {fmt::format("the row launched {}, and now launches {}",
                                      counted(kernelsBefore, "kernel"), kernelsAfter)};
  } else {
    compareKernels(change);
  }
  return change;
}

std::vector<std::string> CodeChange::summary() const {
  constexpr std::size_t kMostDifferences = 3;
  std::vector<std::string> sentences = differences;
  sentences.resize(std::min(sentences.size(), kMostDifferences));
  if (same == true) {
    if (sentences.empty()) return {"same code, so look at the runtime or the machine"};
    return {fmt::format("same code, but {}", fmt::join(sentences, "; "))};
  }
  for (const std::string& reason : missing) {
    sentences.push_back(same ? reason : "the code was not compared: " + reason);
  }
  return sentences;
}

CodeFigures figuresOf(const RowCode& code) {
  CodeFigures all;
  for (const KernelCode& kernel : code.kernels) {
    for (const auto& [key, value] : kernel.figures) {
      const auto [known, isFirst] = all.emplace(key, value);
      if (isFirst) continue;
      if (key == "bytes" || key == "instructions") {
        known->second += value;
      } else {
        const auto [least, most] = std::pair(std::minmax({known->second, value}));
        known->second = key == "max_group_size" ? least : most;
      }
    }
  }
  std::erase_if(all, [&](const auto& figure) {
    return !std::ranges::all_of(code.kernels, [&](const KernelCode& kernel) {
      return kernel.figures.contains(figure.first);
    });
  });
  return all;
}

}  // namespace clgauge
