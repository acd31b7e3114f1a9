#include "capture/source_traits.hpp"

#include <algorithm>

#include "capture/capture_folder.hpp"
#include "common/text.hpp"
#include "ledger/records.hpp"

namespace clgauge {
namespace {

void addUnconditionalExtensions(const std::string& source, std::set<std::string>& extensions) {
  int depth = 0;
  for (std::string line : split(source, '\n')) {
    std::erase_if(line,
                  [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; });
    constexpr std::string_view kPragma = "#pragmaOPENCLEXTENSION";
    if (line.starts_with("#if")) ++depth;
    if (line.starts_with("#endif")) --depth;
    const std::size_t end = line.find(":enable");
    if (depth == 0 && line.starts_with(kPragma) && end != std::string::npos) {
      extensions.insert(line.substr(kPragma.size(), end - kPragma.size()));
    }
  }
}

}  // namespace

SourceTraits traitsOfSource(const std::filesystem::path& folder, const std::string& options) {
  if (std::filesystem::exists(folder / kSpirvFile)) return {.isSpirv = true, .hasReals = true};
  std::string text = options;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().extension() != ".npy") text += readBytes(entry);
  }
  const auto mentions = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](auto word) { return text.find(word) != std::string::npos; });
  };
  SourceTraits traits{
      .hasReals = mentions({"float", "double", "half", "imagef"}),
      .hasAtomics = mentions({"atomic", "atom_"}),
      .hasSubGroups = mentions({"sub_group", "work_group_scan", "work_group_broadcast"}),
      .hasAssembly = mentions({"asm"}),
      .isRelaxed = mentions({"native_", "half_", "-relaxed-math", "-cl-unsafe-math"}),
      .namesLinearFilter = mentions({"CLK_FILTER_LINEAR"}),
      .asksLanguageVersion = mentions({"__OPENCL_C_VERSION__"})};
  addUnconditionalExtensions(readBytes(folder / kSourceFile), traits.extensions);
  return traits;
}

std::string rearrangement(const SourceTraits& source) {
  std::string lines = "#pragma OPENCL FP_CONTRACT OFF\n";
  if (!source.hasAtomics) return lines;
  lines += "#define get_group_id(d) (get_num_groups(d) - 1 - get_group_id(d))\n";
  // A collective function knows a work-item's true place in its group.
  if (!source.hasSubGroups) {
    lines += "#define get_local_id(d) (get_local_size(d) - 1 - get_local_id(d))\n";
  }
  return lines +
         "#define get_global_id(d) "
         "(get_global_offset(d) + get_group_id(d) * get_local_size(d) + get_local_id(d))\n";
}

}  // namespace clgauge
