#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace clgauge {

// What a program's text suggests. It is not preprocessed, so these err towards true, which only
// costs a trial.
struct SourceTraits {
  bool isSpirv = false;
  bool hasReals = false;
  bool hasAtomics = false;
  bool hasSubGroups = false;
  bool hasAssembly = false;
  bool isRelaxed = false;  // it asks for built-ins of limited precision
  bool namesLinearFilter = false;
  bool asksLanguageVersion = false;
  std::set<std::string> extensions;  // that it enables whatever the device
};

SourceTraits traitsOfSource(const std::filesystem::path& folder, const std::string& options);

// Lines to put before a source. With them no multiply and add are fused, and atomics come in the
// reverse order. Neither changes what a correct kernel means.
std::string rearrangement(const SourceTraits& source);

// After these lines a program builds only if its inline assembly is not in use.
constexpr const char* kWithoutAssembly = "#define asm @\n#define __asm @\n#define __asm__ @\n";

constexpr const char* kNearestFilter =
    "#undef CLK_FILTER_LINEAR\n#define CLK_FILTER_LINEAR CLK_FILTER_NEAREST\n";

}  // namespace clgauge
