#include "code/listing.hpp"

#include <fmt/format.h>

#include "code/disassembly.hpp"
#include "code/profile.hpp"
#include "code/tools.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

std::string listingOfRow(const RowCode& code) {
  std::string text = code.missing.empty() ? "" : fmt::format("; {}\n", code.missing);
  for (const KernelCode& kernel : code.kernels) {
    if (!text.empty()) text += '\n';
    // One kernel needs no name, which keeps the diff of the same code empty.
    if (code.kernels.size() > 1) text += fmt::format("; {}\n", kernel.name);
    text += listingOf(kernel);
  }
  return text;
}

std::string diffIn(const std::filesystem::path& folder) try {
  constexpr int kFilesDiffer = 1;
  return assembly::Workshop().run(
      {"diff", "diffutils"},
      {"-u", "--label=a.s", "--label=b.s", "--", folder / "a.s", folder / "b.s"}, kFilesDiffer);
} catch (const assembly::UnreadableCode& error) {
  return fmt::format("{}\n", error.what());
}

}  // namespace

std::string listingLine(const std::string& line) {
  return assembly::isLabel(line) ? line : "    " + line;
}

std::string listingOf(const KernelCode& kernel) {
  std::string text;
  if (!kernel.missing.empty()) text += fmt::format("; {}\n", kernel.missing);
  if (!kernel.instructionSet.empty()) text += fmt::format("; {}\n", kernel.instructionSet);
  for (const auto& [key, value] : kernel.figures) text += fmt::format("; {}: {}\n", key, value);
  const assembly::CodeProfile profile = assembly::profileOf(kernel);
  if (!profile.innerLoopLines.empty()) text += "\n; The inner loop\n";
  for (const std::size_t line : profile.innerLoopLines)
    text += listingLine(kernel.lines[line]) + '\n';
  if (!kernel.lines.empty()) text += "\n; All of the code\n";
  for (const std::string& line : kernel.lines) text += listingLine(line) + '\n';
  if (!kernel.data.empty()) text += "\n; Constants and settings\n";
  for (const std::string& line : kernel.data) text += fmt::format("    {}\n", line);
  return text;
}

void writeListings(const CodeChange& change, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  replaceFile(folder / "a.s", listingOfRow(change.before));
  replaceFile(folder / "b.s", listingOfRow(change.after));
  replaceFile(folder / "code.diff", diffIn(folder));
}

}  // namespace clgauge
