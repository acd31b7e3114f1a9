#include "capture/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "capture/capture_folder.hpp"
#include "capture/outcome.hpp"
#include "common/text.hpp"
#include "common/units.hpp"
#include "kernel_file/npy.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;
using Keys = std::vector<std::string>;

template <typename Table>
const auto& entryWithCode(const Table& table, std::uint32_t code) {
  const auto entry =
      std::ranges::find_if(table, [&](const auto& each) { return each.code == code; });
  if (entry != table.end()) return *entry;
  throw Skipped(SkipCode::NoReplay,
                fmt::format("a kernel file can't describe its image or sampler ({:#x})", code));
}

// JSON's strings are TOML's too. Neither end of a C comment may be in one.
std::string tomlString(const std::string& text) {
  std::string result;
  for (const char letter : Json(text).dump(-1, ' ', true, Json::error_handler_t::replace)) {
    const bool completesMark =
        (letter == '/' && result.ends_with('*')) || (letter == '*' && result.ends_with('/'));
    result += completesMark ? fmt::format("\\u{:04X}", int{letter}) : std::string(1, letter);
  }
  return result;
}

std::string inlineTable(const Keys& keys) { return fmt::format("{{ {} }}", fmt::join(keys, ", ")); }

// Nothing for a value that only its bytes give exactly.
std::optional<std::string> numberText(const ScalarType& type, const char* bytes) {
  const long double value = type.load(reinterpret_cast<const std::byte*>(bytes));
  if (!type.isReal()) return value < 0x1p63L ? std::optional(type.show(value)) : std::nullopt;
  if (!std::isfinite(value)) return std::nullopt;
  const std::string text = type.bytes == 8 ? fmt::format("{}", static_cast<double>(value))
                                           : fmt::format("{}", static_cast<float>(value));
  if (std::abs(value) == type.highest) return std::nullopt;  // its short form lies beyond the type
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string valueText(const std::string& bytes, const Declared& declared) {
  const auto type = ElementType::named(declared.type);
  Keys numbers;
  for (std::size_t lane = 0; type && type->bytes() == bytes.size() && lane < type->lanes; ++lane) {
    if (auto number = numberText(*type->scalar, &bytes[lane * type->scalar->bytes])) {
      numbers.push_back(*number);
    }
  }
  if (!type || numbers.size() != type->lanes) {
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    return fmt::format(R"({{ hex = "{:02x}" }})", fmt::join(first, first + bytes.size(), ""));
  }
  return fmt::format(
      R"({{ type = "{}", value = {} }})", type->name(),
      type->lanes == 1 ? numbers.front() : fmt::format("[{}]", fmt::join(numbers, ", ")));
}

class KernelFileWriter {
 public:
  KernelFileWriter(const StudiedLaunch& launch, const StudyRequest& request)
      : launch_(launch), request_(request), name_(fs::path(request.kernelFile).stem()) {}

  void write() {
    const std::string text = description();
    std::uint64_t bytes = 0;
    for (const DataFile& file : files_) bytes += file.contents.size();
    if (bytes > request_.mostBytes) {
      throw Skipped(SkipCode::TooLarge,
                    fmt::format("its data takes {}, for which --max_size has no room",
                                formatByteSize(bytes)));
    }
    // The record goes first, so that the disk never holds both.
    for (std::size_t index = 0; index < launch_.memories.size(); ++index) {
      fs::remove(fs::path(request_.launchFolder) / beforeFile(index));
      fs::remove(fs::path(request_.launchFolder) / afterFile(index));
    }
    for (const DataFile& file : files_) {
      writeNpy(fs::path(request_.kernelFile).parent_path() / file.path, *file.type,
               std::as_bytes(std::span(file.contents)));
    }
    replaceFile(request_.kernelFile, text);
  }

 private:
  struct DataFile {
    std::string path;
    const ScalarType* type;
    std::string_view contents;
  };

  std::string description() {
    const RecordedLaunch& record = launch_.record;
    const auto sizes = [&](const auto& values) {
      return fmt::format("[{}]", fmt::join(std::span(values).first(record.dimensions), ", "));
    };
    const bool isSpirv = fs::exists(fs::path(request_.kernelFile).replace_extension() / kSpirvFile);
    Keys lines = {"/* clgauge", "# " + request_.origin, "kernel = " + tomlString(record.kernel),
                  "source = " + tomlString(name_ + "/" + (isSpirv ? kSpirvFile : kSourceFile))};
    if (!launch_.options.empty()) lines.push_back("options = " + tomlString(launch_.options));
    if (!request_.mayLaunch) lines.emplace_back(R"(reference_options = "-cl-opt-disable")");
    if (!launch_.extensions.empty())
      lines.push_back("requires = " + Json(launch_.extensions).dump());
    lines.push_back("application = " + tomlString(request_.application));
    lines.push_back(fmt::format("share = {:.9f}", std::floor(request_.share * 1e9) / 1e9));
    lines.push_back("global = " + sizes(record.global));
    if (record.local[0] != 0) lines.push_back("local = " + sizes(record.local));
    if (record.offset != decltype(record.offset){})
      lines.push_back("offset = " + sizes(record.offset));
    lines.emplace_back("args = [");
    for (std::size_t place = 0; place < launch_.signature.size(); ++place) {
      const std::string& name = launch_.signature[place].name;
      lines.push_back(
          fmt::format("  {},{}", argumentText(place), name.empty() ? "" : "  # " + safeName(name)));
    }
    lines.emplace_back("]");
    if (!named_.empty()) lines.emplace_back("\n[buffers]");
    for (const auto& [name, text] : named_) lines.push_back(fmt::format("{} = {}", name, text));
    return fmt::format("{}\n*/\n", fmt::join(lines, "\n"));
  }

  std::string argumentText(std::size_t place) {
    using Kind = ArgumentRecord::Kind;
    const RecordedArgument& argument = launch_.record.argumentRecords[place];
    const Declared& declared = launch_.signature[place];
    if (argument.kind == Kind::Memory) return memoryArgumentText(argument, declared);
    if (declared.space == Declared::Space::Memory) return "{ null = true }";
    if (declared.space == Declared::Space::Local)
      return fmt::format("{{ local = {} }}", argument.bytes);
    if (argument.kind != Kind::Sampler) return valueText(argument.value, declared);
    return fmt::format(
        R"({{ type = "sampler_t", normalized = {}, address = "{}", filter = "{}" }})",
        argument.sampler.normalized != 0,
        entryWithCode(addressModes(), argument.sampler.addressMode).name,
        entryWithCode(filterModes(), argument.sampler.filterMode).name);
  }

  // Memory that several arguments share has a name.
  std::string memoryArgumentText(const RecordedArgument& argument, const Declared& declared) {
    const auto sharesMemory = [&](const RecordedArgument& other) {
      return other.kind == argument.kind && other.memory == argument.memory;
    };
    if (std::ranges::count_if(launch_.record.argumentRecords, sharesMemory) == 1) {
      return memoryText(argument.memory);
    }
    const StudiedMemory& memory = launch_.memories[argument.memory];
    const std::string name =
        memory.name.substr(memory.name.find('-') + 1) + std::to_string(argument.memory);
    if (!named_.contains(name)) named_[name] = memoryText(argument.memory);
    Keys keys = {"buffer = " + tomlString(name)};
    if (argument.bytes != launch_.record.memoryRecords[argument.memory].bytes) {
      keys.push_back(fmt::format("origin = {}, bytes = {}", argument.origin, argument.bytes));
    }
    const auto type = ElementType::named(declared.type);
    if (type && type->scalar != memory.type.scalar)
      keys.push_back("type = " + tomlString(type->name()));
    return keys.size() == 1 ? tomlString(name) : inlineTable(keys);
  }

  std::string memoryText(std::size_t index) {
    const StudiedMemory& memory = launch_.memories[index];
    const MemoryRecord& record = launch_.record.memoryRecords[index];
    Keys keys = {record.imageKind != 0
                     ? imageKeys(record)
                     : fmt::format(R"(type = "{}", count = {})", memory.type.name(),
                                   memory.before.size() / memory.type.bytes())};
    if (!memory.startsAsPoison) keys.push_back(contentsKey(memory, record));
    if (!memory.isOutput) return inlineTable(keys);
    keys.emplace_back("output = true");
    if (request_.mayLaunch)
      keys.push_back("expect = " + dataFile(memory, ".expected.npy", memory.expected));
    const Allowance& tolerance = memory.tolerance;
    if (tolerance.relative > 0)
      keys.push_back(fmt::format("tolerance = {:.2g}", tolerance.relative));
    if (tolerance.absolute > 0)
      keys.push_back(fmt::format("absolute_tolerance = {:.2g}", tolerance.absolute));
    if (tolerance.unordered) keys.emplace_back("unordered = true");
    if (memory.isPartial) keys.emplace_back("partial = true");
    return inlineTable(keys);
  }

  static std::string imageKeys(const MemoryRecord& image) {
    const ChannelOrder& order = entryWithCode(channelOrders(), image.channelOrder);
    std::vector<ImageKind> kinds = imageKinds();
    std::erase_if(kinds,
                  [&](const ImageKind& kind) { return kind.isDepth != (order.name == "DEPTH"); });
    const ImageKind& kind = entryWithCode(kinds, image.imageKind);
    return fmt::format(R"(type = "{}", size = [{}], channels = "{}", format = "{}")", kind.name,
                       fmt::join(std::span(image.region).first(kind.dimensions), ", "), order.name,
                       channelFormatOf(image).name);
  }

  std::string contentsKey(const StudiedMemory& memory, const MemoryRecord& record) {
    const std::string_view bytes = memory.before;
    const std::size_t size = memory.type.scalar->bytes;
    const bool isConstant =
        record.imageKind == 0 && bytes.substr(size) == bytes.substr(0, bytes.size() - size);
    const auto number = isConstant ? numberText(*memory.type.scalar, bytes.data()) : std::nullopt;
    return number ? "fill = " + *number : "file = " + dataFile(memory, ".npy", bytes);
  }

  std::string dataFile(const StudiedMemory& memory, const char* ending, std::string_view contents) {
    files_.push_back({name_ + "/" + memory.name + ending, memory.type.scalar, contents});
    return tomlString(files_.back().path);
  }

  const StudiedLaunch& launch_;
  const StudyRequest& request_;
  std::string name_;
  std::vector<DataFile> files_;
  std::map<std::string, std::string> named_;
};

}  // namespace

std::string safeName(std::string_view text) {
  constexpr std::size_t kMostLetters = 56;
  std::string name(text.empty() ? "unnamed" : text.substr(0, kMostLetters));
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter > 127 || !std::isalnum(letter); }, '_');
  return name;
}

const ChannelFormat& channelFormatOf(const MemoryRecord& image) {
  return entryWithCode(channelFormats(), image.channelFormat);
}

void writeKernelFile(const StudiedLaunch& launch, const StudyRequest& request) {
  KernelFileWriter(launch, request).write();
}

}  // namespace clgauge
