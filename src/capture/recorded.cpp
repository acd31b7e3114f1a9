#include "capture/recorded.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "capture/capture_folder.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

std::string_view takeBytes(std::string_view& bytes, std::size_t count) {
  if (bytes.size() < count) throw std::runtime_error("the record of its launch is cut off");
  bytes.remove_prefix(count);
  return {bytes.data() - count, count};
}

template <typename Record>
Record takeRecord(std::string_view& bytes) {
  Record record;
  std::memcpy(&record, takeBytes(bytes, sizeof record).data(), sizeof record);
  return record;
}

// Another vendor's compiler would refuse these, and the last two only steer a linker.
bool isPortableOption(std::string_view option) {
  constexpr auto kPrefixes =
      std::to_array<std::string_view>({"-cl-nv-", "-cl-intel-", "-cl-amd-", "-cl-arm-",
                                       "-save-temps", "-create-library", "-enable-link-options"});
  return std::ranges::none_of(kPrefixes, [&](auto prefix) { return option.starts_with(prefix); });
}

struct ProgramParts {
  std::vector<fs::path> folders;
  std::vector<std::string> linkOptions;
};

std::vector<std::string> portableOptionsIn(const fs::path& folder) {
  std::vector<std::string> options = splitOptions(readBytes(folder / kOptionsFile));
  std::erase_if(options, std::not_fn(isPortableOption));
  return options;
}

void addParts(const Ledger& ledger, std::uint64_t program, ProgramParts& parts) {
  const fs::path folder = ledger.programFolder(program);
  if (!fs::exists(folder / kPartsFile)) return parts.folders.push_back(folder);
  std::ranges::copy(portableOptionsIn(folder), std::back_inserter(parts.linkOptions));
  std::istringstream ids(readBytes(folder / kPartsFile));
  for (std::uint64_t id = 0; ids >> id;) addParts(ledger, id, parts);
}

// Parts share a header, so that it is read once, unless theirs differ. Returns where `name` went.
fs::path copyPart(const fs::path& from, const fs::path& folder, const fs::path& name) {
  const auto newName = [&](const fs::path& path) {
    return path.stem() == "program" && (path.extension() == ".cl" || path.extension() == ".spv")
               ? name
               : path.filename();
  };
  fs::path subfolder;
  std::vector<fs::path> files(fs::directory_iterator(from), {});
  std::erase(files, from / kOptionsFile);
  for (const fs::path& file : files) {
    const fs::path other = folder / newName(file);
    if (fs::exists(other) && readBytes(other) != readBytes(file)) subfolder = name.stem();
  }
  fs::create_directories(folder / subfolder);
  for (const fs::path& file : files) {
    fs::copy_file(file, folder / subfolder / newName(file), fs::copy_options::skip_existing);
  }
  return subfolder / name;
}

// Each part was compiled with macros of its own. Its other options now hold for all.
std::string includeOfPart(const fs::path& file, const std::vector<std::string>& own,
                          std::vector<std::string>& shared) {
  std::string before;
  std::string after;
  for (const std::string& option : own) {
    if (!option.starts_with("-D")) {
      if (std::ranges::find(shared, option) == shared.end()) shared.push_back(option);
      continue;
    }
    const std::size_t equals = option.find('=');
    const std::string macro = option.substr(0, equals).substr(2);
    before += fmt::format("#define {} {}\n", macro,
                          equals == std::string::npos ? "1" : option.substr(equals + 1));
    after += fmt::format("#undef {}\n", macro.substr(0, macro.find('(')));
  }
  return fmt::format("\n{}#include \"{}\"\n{}", before, file.string(), after);
}

}  // namespace

RecordedLaunch readRecordedLaunch(const fs::path& folder) {
  const std::string file = readBytes(folder / kLaunchFile);
  std::string_view bytes = file;
  RecordedLaunch launch{takeRecord<LaunchRecord>(bytes)};
  while (launch.memoryRecords.size() < launch.memories) {
    launch.memoryRecords.push_back(takeRecord<MemoryRecord>(bytes));
  }
  while (launch.argumentRecords.size() < launch.arguments) {
    launch.argumentRecords.push_back({takeRecord<ArgumentRecord>(bytes)});
  }
  for (RecordedArgument& argument : launch.argumentRecords) {
    if (argument.kind == ArgumentRecord::Kind::Value)
      argument.value = takeBytes(bytes, argument.bytes);
  }
  launch.kernel = bytes;
  return launch;
}

std::string assembleProgram(const Ledger& ledger, std::uint64_t program, const fs::path& folder) {
  ProgramParts parts;
  addParts(ledger, program, parts);
  std::vector<std::string> options = parts.linkOptions;
  const auto isSpirv = [](const fs::path& part) { return fs::exists(part / kSpirvFile); };
  if (parts.folders.size() == 1) {
    const fs::path& only = parts.folders.front();
    copyPart(only, folder, isSpirv(only) ? kSpirvFile : kSourceFile);
    std::ranges::copy(portableOptionsIn(only), std::back_inserter(options));
  } else if (std::ranges::any_of(parts.folders, isSpirv)) {
    throw std::runtime_error("its program is linked from SPIR-V and other parts");
  } else {
    std::string source =
        fmt::format("// Program {:016x}: the application linked these parts.\n", program);
    for (std::size_t index = 0; index < parts.folders.size(); ++index) {
      const fs::path file =
          copyPart(parts.folders[index], folder, fmt::format("part-{}.cl", index + 1));
      source += includeOfPart(file, portableOptionsIn(parts.folders[index]), options);
    }
    replaceFile(folder / kSourceFile, source);
  }
  return fmt::format("{}", fmt::join(options, " "));
}

}  // namespace clgauge
