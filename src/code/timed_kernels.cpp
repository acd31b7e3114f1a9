#include "code/timed_kernels.hpp"

#include <algorithm>

#include "code/instruction_sets.hpp"
#include "code/readers.hpp"
#include "code/tools.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "results/row_name.hpp"
#include "system/files.hpp"

namespace clgauge {

// Windows, and GitHub's artifacts with it, take no colon in a name.
std::filesystem::path folderOfRow(std::string_view row) {
  std::string name(briefName(row));
  std::ranges::replace(name, ':', '=');
  return name;
}

void writeTimedKernels(const std::filesystem::path& folder,
                       const std::vector<TimedKernel>& kernels) {
  std::string text;
  for (const TimedKernel& kernel : kernels) {
    const Json entry = {
        {"kernel", kernel.known.name},       {"files", kernel.stem},
        {"binary", kernel.binary},           {"options", kernel.options},
        {"launches", kernel.known.launches}, {"group", kernel.known.group},
        {"figures", kernel.known.figures},   {"finished_by", kernel.known.finishedBy}};
    text += entry.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  }
  replaceFile(folder / kTimedKernelsFile, text);
}

KernelCode readKernelCode(const TimedKernel& kernel, const std::filesystem::path& folder) {
  KernelCode code = kernel.known;
  try {
    const std::string binary = assembly::readCodeFile(folder / kernel.binary);
    // It stands only where the size of the code itself can't be had.
    if (!binary.empty()) code.figures["bytes"] = binary.size();
    assembly::readBinary(binary, kernel.options, code);
  } catch (const std::exception& error) {
    code.missing = printable(error.what());
  }
  if (code.instructionSet != assembly::kPtx && code.instructionSet != assembly::kSass)
    code.finishedBy.clear();
  return code;
}

RowCode readDumpedCode(const std::filesystem::path& folder) try {
  RowCode code;
  for (const std::string& line : split(assembly::readCodeFile(folder / kTimedKernelsFile), '\n')) {
    if (line.empty()) continue;
    const Json entry = Json::parse(line);
    TimedKernel kernel{.binary = entry.at("binary"), .options = entry.at("options")};
    kernel.known = {.name = printable(entry.at("kernel").get<std::string>()),
                    .group = entry.at("group"),
                    .launches = entry.at("launches"),
                    .figures = entry.at("figures").get<CodeFigures>(),
                    .finishedBy = entry.at("finished_by")};
    code.kernels.push_back(readKernelCode(kernel, folder));
  }
  if (code.kernels.empty())
    code.missing = "the row times the driver's own work, and no kernel by itself";
  return code;
} catch (const std::exception&) {
  return {.missing = "one side did not say which kernels it timed"};
}

}  // namespace clgauge
