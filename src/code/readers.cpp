#include "code/readers.hpp"

#include <elf.h>

#include <cstring>

#include "code/instruction_sets.hpp"
#include "common/text.hpp"

namespace clgauge::assembly {
namespace {

// Not every C library's header has these.
constexpr Elf64_Half kIntelGpuMachine = 205;
constexpr Elf64_Half kAmdGpuMachine = 224;

// False if no reader takes this ELF file.
bool readElf(std::string_view file, KernelCode& kernel) {
  Elf64_Ehdr header{};
  if (file.size() < sizeof header) return false;
  std::memcpy(&header, file.data(), sizeof header);
  const bool isObject = header.e_type == ET_REL || header.e_type == ET_DYN;
  if (header.e_machine == kIntelGpuMachine || mentions(file, "Intel(R) OpenCL Device Binary")) {
    readIntelGpuBinary(file, kernel);
  } else if (header.e_machine == kAmdGpuMachine) {
    readAmdObject(file, kernel);
  } else if (isObject && (header.e_machine == EM_X86_64 || header.e_machine == EM_AARCH64)) {
    readCpuObject(file, header.e_machine == EM_X86_64 ? kX86 : kArm, kernel);
  } else {
    return false;
  }
  return true;
}

}  // namespace

void readBinary(std::string_view binary, std::string_view options, KernelCode& kernel) {
  if (binary.empty()) throw UnreadableCode("the driver gives no binary");
  // It holds a library for each size of work-group, and any of them might be the wrong one.
  if (binary.starts_with("poclbin")) {
    throw UnreadableCode("the library that PoCL made for the timed launch was not found");
  }
  const std::string_view text = binary.substr(0, binary.find('\0'));
  if (mentions(text, ".target sm_") && mentions(text, ".entry")) {
    return readPtx(text, options, kernel);
  }
  // Intel's CPU runtime wraps its object in an ELF file of a type that no tool opens.
  constexpr int kMostTries = 4;
  std::size_t at = binary.find(ELFMAG);
  for (int tries = 0; at != std::string_view::npos && tries < kMostTries; ++tries) {
    if (readElf(binary.substr(at), kernel)) return;
    at = binary.find(ELFMAG, at + 1);
  }
  throw UnreadableCode("the driver's binary is of an unknown kind");
}

std::vector<std::pair<std::uint64_t, std::string>> dataInDump(std::string_view text) {
  std::vector<std::pair<std::uint64_t, std::string>> lines;
  bool isData = false;
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with("Contents of section ")) {
      isData = mentions(line, "rodata") || line.ends_with(" .data:") || line.ends_with(" .ldata:");
    } else if (const auto address = leadingNumber(line, 16); address && isData) {
      lines.emplace_back(*address, tidied(textBefore(textAfter(trimmed(line), " "), "  ")));
    }
  }
  return lines;
}

CodeFigures kernelMetadata(std::string_view yaml, const std::string& kernel) {
  CodeFigures numbers;
  bool isWanted = false;
  std::string type;
  for (const std::string& line : split(yaml, '\n')) {
    const bool endsEntry = line.starts_with("  - ") || !line.starts_with(' ');
    if (endsEntry && isWanted) break;
    if (endsEntry) numbers.clear();
    const std::size_t indent = std::min(line.find_first_not_of(" -"), line.size());
    std::string key(textBefore(std::string_view(line).substr(indent), ":"));
    if (key.starts_with('.')) key.erase(0, 1);
    const std::string_view value = trimmed(textAfter(line, ":"));
    // Arguments have names too, further in.
    if (key == "name" && indent == 4) isWanted = value == kernel || value == '\'' + kernel + '\'';
    if (key == "type") type = value;
    if (key == "size") key = type + "_size";
    if (const auto number = leadingNumber(value)) numbers[key] = *number;
  }
  return isWanted ? numbers : CodeFigures();
}

}  // namespace clgauge::assembly
