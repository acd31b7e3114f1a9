#include "kernel_file/argument_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "common/text.hpp"
#include "kernel_file/contents.hpp"
#include "kernel_file/layout_reader.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostNamedBuffers = 64;
constexpr std::size_t kMostValueBytes = 4 * kKiB;
// Past the seeds of all arguments, which are their positions.
constexpr std::uint64_t kFirstNamedSeed = std::uint64_t{1} << 32U;

const std::vector<std::string> kArgumentKeys = {
    "type",   "count",      "fill",    "range",  "file",   "output",    "scratch",
    "expect", "tolerance",  "partial", "value",  "local",  "unordered", "absolute_tolerance",
    "size",   "channels",   "format",  "fields", "packed", "align",     "hex",
    "null",   "normalized", "address", "filter", "buffer", "origin",    "bytes"};

KernelArgument localMemoryOf(const Field& entry) {
  entry.requireOnly("local memory", {"local", "type"});
  return {.kind = KernelArgument::Kind::Local, .bytes = entry["local"].count(kGiB)};
}

KernelArgument nullBufferOf(const Field& entry) {
  entry.requireOnly("a null buffer", {"null", "type"});
  if (!entry.isOn("null")) entry["null"].reject("'null' can only be true");
  return {.kind = KernelArgument::Kind::Null};
}

KernelArgument samplerOf(const Field& entry) {
  entry.requireOnly("a sampler", {"type", "normalized", "address", "filter"});
  const auto modeOf = [&](const char* key, const std::vector<SamplerMode>& modes) {
    return entry.has(key) ? entry[key].choiceOf(modes) : modes.front();
  };
  const SamplerMode address = modeOf("address", addressModes());
  if (address.name.ends_with("repeat") && !entry.isOn("normalized")) {
    entry["address"].reject(fmt::format("'{}' needs normalized = true", address.name));
  }
  return {
      .kind = KernelArgument::Kind::Sampler,
      .sampler = {entry.isOn("normalized"), address.code, modeOf("filter", filterModes()).code}};
}

KernelArgument rawValueOf(const Field& entry) {
  entry.requireOnly("a value in 'hex'", {"hex"});
  std::string digits = entry["hex"].text();
  std::erase(digits, ' ');
  if (digits.empty() || digits.size() % 2 != 0 || digits.size() > 2 * kMostValueBytes ||
      lowerCase(digits).find_first_not_of("0123456789abcdef") != std::string::npos) {
    entry["hex"].reject(fmt::format(
        "'hex' needs two digits for each of up to {} bytes, as in \"ff00\"", kMostValueBytes));
  }
  KernelArgument argument;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    std::uint8_t value = 0;
    std::from_chars(&digits[at], &digits[at + 2], value, 16);
    argument.value.push_back(std::byte{value});
  }
  return argument;
}

KernelArgument typedValueOf(const Field& entry) {
  entry.requireOnly("a value", {"type", "value", "fields", "packed", "align"});
  const KernelMemory value{.layout = readLayout(entry)};
  if (lacksContents(value)) {
    entry.reject("each field of a structure needs a 'value', unless 'count' makes it a buffer");
  }
  if (value.layout.bytes > kMostValueBytes) {
    entry.reject("a value has at most " + formatByteSize(kMostValueBytes));
  }
  KernelArgument argument{.type = value.layout.type};
  argument.value.resize(value.layout.bytes);
  fillMemory(value, argument.value);
  return argument;
}

}  // namespace

ArgumentReader::ArgumentReader(const Field& description, DataFiles files,
                               std::vector<KernelMemory>& memory)
    : files_(std::move(files)), memory_(memory) {
  if (!description.has("buffers")) return;
  const Field table = description["buffers"];
  names_ = table.keys();
  if (names_.size() > kMostNamedBuffers) {
    table.reject(fmt::format("[buffers] has at most {} entries", kMostNamedBuffers));
  }
  for (const std::string& name : names_) {
    if (!table[name].node().is_table()) {
      table[name].reject(
          fmt::format("{} is no buffer or image, so it belongs above [buffers]", quotedCell(name)));
    }
    KernelMemory each = readMemory(table[name], files_);
    each.name = fmt::format("{} {}", each.image ? "image" : "buffer", quotedCell(name));
    each.seed = kFirstNamedSeed + memory_.size();
    // It has nothing to give, so it can only be what one launch leaves for the next.
    if (!each.isOutput() && lacksContents(each)) each.role = KernelMemory::Role::Scratch;
    memory_.push_back(std::move(each));
  }
}

std::vector<KernelArgument> ArgumentReader::read(const Field& list, const std::string& owner) {
  std::vector<KernelArgument> arguments;
  for (const Field& entry : list.elements(kMostKernelArguments, 0)) {
    arguments.push_back(argumentOf(entry, fmt::format("argument {}{}", arguments.size(), owner)));
    arguments.back().line = entry.line();
    ++argumentsRead_;
  }
  return arguments;
}

KernelArgument ArgumentReader::argumentOf(const Field& entry, const std::string& name) {
  if (entry.node().is_string()) return namedMemory(entry);
  entry.requireKeysAmong(kArgumentKeys);
  if (entry.has("local")) return localMemoryOf(entry);
  if (entry.has("null")) return nullBufferOf(entry);
  if (entry.has("hex")) return rawValueOf(entry);
  if (entry.has("buffer")) return partOfBuffer(entry);
  const std::string type = entry["type"].text();
  if (type == "sampler_t") return samplerOf(entry);
  const bool isOneStructure =
      type == "struct" && !entry.has("count") && !entry.has("file") && !entry.has("output");
  return entry.has("value") || isOneStructure ? typedValueOf(entry) : ownMemory(entry, name);
}

KernelArgument ArgumentReader::ownMemory(const Field& entry, const std::string& name) {
  KernelMemory memory = readMemory(entry, files_);
  if (memory.role == KernelMemory::Role::Input && lacksContents(memory)) {
    entry.reject(fmt::format("{} needs 'fill' or 'file', or output = true",
                             memory.image ? "an image" : "a buffer"));
  }
  memory.name = name;
  memory.seed = argumentsRead_;
  memory_.push_back(std::move(memory));
  return wholeOf(memory_.size() - 1);
}

KernelArgument ArgumentReader::namedMemory(const Field& name) const {
  const std::string wanted = name.text();
  const auto found = std::find(names_.begin(), names_.end(), wanted);
  if (found != names_.end()) return wholeOf(found - names_.begin());
  name.reject(fmt::format("[buffers] has no {}{}", quotedCell(wanted), didYouMean(wanted, names_)));
}

KernelArgument ArgumentReader::partOfBuffer(const Field& entry) const {
  entry.requireOnly("a part of a buffer", {"buffer", "origin", "bytes", "type"});
  KernelArgument part = namedMemory(entry["buffer"]);
  if (part.kind == KernelArgument::Kind::Image)
    entry.reject("an image is passed by its name alone");
  if (entry.has("type")) part.type = elementTypeOf(entry["type"]);
  if (entry.has("origin")) part.origin = entry["origin"].count(part.bytes - 1, 0);
  part.bytes -= part.origin;
  if (entry.has("bytes")) part.bytes = entry["bytes"].count(part.bytes);
  return part;
}

KernelArgument ArgumentReader::wholeOf(std::size_t index) const {
  const KernelMemory& memory = memory_[index];
  return {.kind = memory.image ? KernelArgument::Kind::Image : KernelArgument::Kind::Buffer,
          .type = memory.layout.type,
          .memory = index,
          .bytes = memory.bytes};
}

}  // namespace clgauge
