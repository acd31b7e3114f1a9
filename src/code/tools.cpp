#include "code/tools.hpp"

#include <fmt/format.h>

#include <fstream>

#include "code/disassembly.hpp"
#include "common/units.hpp"
#include "system/files.hpp"

namespace clgauge::assembly {
namespace {

constexpr double kMostToolSeconds = 20;
constexpr std::uint64_t kMostCodeFileBytes = 256 * kMiB;

}  // namespace

std::filesystem::path Workshop::write(const std::string& name, std::string_view content) const {
  replaceFile(pathOf(name), content);
  return pathOf(name);
}

std::string Workshop::run(const Tool& tool, std::vector<std::string> flags, int worstExit) const {
  flags.insert(flags.begin(), tool.name);
  ProcessSpec spec{.words = std::move(flags),
                   .environment = {{"LC_ALL", "C"}},
                   .output = pathOf("output"),
                   .errors = pathOf("errors")};
  std::optional<Process> process;
  for (const std::filesystem::path folder : {std::string(), tool.folder}) {
    spec.words.front() = folder / tool.name;
    try {
      process.emplace(spec);
      break;
    } catch (const std::system_error&) {
    }
  }
  if (!process)
    throw UnreadableCode(fmt::format("{} is missing; install {}", tool.name, tool.package));
  const auto end = process->waitFor(kMostToolSeconds);
  if (!end)
    throw UnreadableCode(fmt::format("{} did not end in {} s", tool.name, kMostToolSeconds));
  if (end->signal != 0 || end->exitCode > worstExit) {
    throw UnreadableCode(fmt::format("{} cannot read the driver's binary", tool.name));
  }
  return readCodeFile(spec.output);
}

std::string Workshop::errorsOfLastRun() const { return readCodeFile(pathOf("errors")); }

std::string readCodeFile(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) throw UnreadableCode("the driver gives no binary");
  if (size > kMostCodeFileBytes) throw UnreadableCode("the program is too long to compare");
  std::string bytes(size, '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size));
  return bytes;
}

}  // namespace clgauge::assembly
