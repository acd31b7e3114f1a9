#include "kernel_file/spirv.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <iterator>

#include "common/errors.hpp"
#include "common/units.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kWordBytes = 4;
constexpr std::size_t kModuleHeaderBytes = 5 * kWordBytes;
constexpr std::uint32_t kOpEntryPoint = 15;
// An entry point has its opcode, its execution model and its function before its name.
constexpr std::size_t kEntryNameAt = 3 * kWordBytes;

std::uint32_t firstWordOf(std::string_view bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  return word;
}

// Each starts with a word that holds its length and its opcode.
std::vector<std::string_view> instructionsOf(std::string_view module) {
  std::vector<std::string_view> instructions;
  for (module.remove_prefix(kModuleHeaderBytes); !module.empty();) {
    const std::size_t bytes = kWordBytes * (firstWordOf(module) >> 16U);
    if (bytes == 0 || bytes > module.size()) throw InputError("it is cut off or damaged");
    instructions.push_back(module.substr(0, bytes));
    module.remove_prefix(bytes);
  }
  return instructions;
}

// Empty for any instruction but an entry point.
std::string_view entryNameOf(std::string_view instruction) {
  const std::size_t end = instruction.find('\0', kEntryNameAt);
  if ((firstWordOf(instruction) & 0xFFFFU) != kOpEntryPoint || end == instruction.npos) return {};
  return instruction.substr(kEntryNameAt, end - kEntryNameAt);
}

std::size_t paddedLength(std::size_t letters) { return (letters / kWordBytes + 1) * kWordBytes; }

}  // namespace

std::string readSpirv(const std::filesystem::path& path, std::uint64_t mostBytes) try {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(error.message());
  if (size > mostBytes) throw InputError("it is larger than " + formatByteSize(mostBytes));
  std::ifstream file(path, std::ios::binary);
  std::string module(std::istreambuf_iterator<char>(file), {});
  if (!module.starts_with("\x03\x02\x23\x07") || module.size() < kModuleHeaderBytes ||
      module.size() % kWordBytes != 0) {
    throw InputError("it is no little-endian SPIR-V module");
  }
  if (kernelsOfSpirv(module).empty()) throw InputError("it has no kernel");
  return module;
} catch (const InputError& error) {
  throw InputError(fmt::format("cannot use '{}': {}", path.string(), error.what()));
}

std::vector<std::string> kernelsOfSpirv(const std::string& module) {
  std::vector<std::string> names;
  for (const std::string_view instruction : instructionsOf(module)) {
    if (const auto name = entryNameOf(instruction); !name.empty()) names.emplace_back(name);
  }
  return names;
}

std::string withKernelsRenamed(const std::string& module, const std::string& suffix) {
  std::string result = module.substr(0, kModuleHeaderBytes);
  for (const std::string_view instruction : instructionsOf(module)) {
    std::string changed(instruction);
    if (const auto name = entryNameOf(instruction); !name.empty()) {
      std::string longer = std::string(name) + suffix;
      longer.resize(paddedLength(longer.size()));
      changed.replace(kEntryNameAt, paddedLength(name.size()), longer);
      const auto start = static_cast<std::uint32_t>(changed.size() / kWordBytes << 16U);
      const std::uint32_t word = start | kOpEntryPoint;
      std::memcpy(changed.data(), &word, sizeof word);
    }
    result += changed;
  }
  return result;
}

}  // namespace clgauge
