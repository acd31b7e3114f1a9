#include "kernel_file/memory_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"
#include "kernel_file/layout_reader.hpp"
#include "kernel_file/npy.hpp"
#include "system/files.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

const std::vector<std::string> kCheckKeys = {"tolerance", "absolute_tolerance", "unordered",
                                             "partial", "expect"};

class MemoryReader {
 public:
  MemoryReader(const Field& entry, const DataFiles& files)
      : entry_(entry), files_(files), memory_{.line = entry.line()} {}

  KernelMemory read() {
    memory_.image = readImageShape(entry_);
    if (memory_.image) {
      takeImage();
    } else {
      takeBuffer();
    }
    if (entry_.has("file")) {
      if (entry_.has("fill")) entry_["fill"].reject("give 'fill' or 'file', not both");
      memory_.file = npyPathOf(entry_["file"]);
      requireMatch(entry_["file"], memory_.file);
    }
    takeRole();
    if (memory_.bytes == 0) entry_.reject("a buffer needs 'count', and a scalar needs 'value'");
    return memory_;
  }

 private:
  void requireKeys(std::string_view thing, std::vector<std::string> keys) const {
    keys.insert(keys.end(), {"type", "fill", "range", "file", "output", "scratch"});
    keys.insert(keys.end(), kCheckKeys.begin(), kCheckKeys.end());
    entry_.requireOnly(thing, keys);
  }

  void takeBuffer() {
    requireKeys("a buffer", {"count", "fields", "packed", "align"});
    memory_.layout = readLayout(entry_);
    const std::size_t each = memory_.layout.bytes;
    if (entry_.has("count")) memory_.bytes = each * entry_["count"].count(kMostBufferBytes / each);
  }

  void takeImage() {
    requireKeys("an image", {"size", "channels", "format"});
    memory_.layout = readPixelLayout(entry_, *memory_.image);
    memory_.bytes = memory_.layout.bytes;
    for (const std::size_t size : memory_.image->size) {
      if (size > kMostBufferBytes / memory_.bytes) {
        entry_["size"].reject("the image is larger than " + formatByteSize(kMostBufferBytes));
      }
      memory_.bytes *= size;
    }
  }

  void takeRole() {
    if (entry_.isOn("scratch")) memory_.role = KernelMemory::Role::Scratch;
    if (entry_.isOn("output")) {
      if (entry_.isOn("scratch")) entry_["scratch"].reject("give 'output' or 'scratch', not both");
      memory_.role = KernelMemory::Role::Output;
      takeTolerances();
      memory_.check.unordered = entry_.isOn("unordered");
      memory_.check.partial = entry_.isOn("partial");
      if (entry_.has("expect")) takeExpectFile(entry_["expect"]);
      return;
    }
    for (const std::string& key : kCheckKeys) {
      if (entry_.has(key)) entry_[key].reject(fmt::format("'{}' needs output = true", key));
    }
  }

  void takeTolerances() {
    OutputCheck& check = memory_.check;
    if (entry_.has("tolerance")) {
      check.tolerance = static_cast<double>(entry_["tolerance"].number());
      if (!(check.tolerance >= 0 && check.tolerance < 1)) {
        entry_["tolerance"].reject("'tolerance' is a share of the value: at least 0, and below 1");
      }
    }
    if (!entry_.has("absolute_tolerance")) return;
    const Field absolute = entry_["absolute_tolerance"];
    check.absoluteTolerance = static_cast<double>(absolute.number());
    if (!(check.absoluteTolerance >= 0 && std::isfinite(check.absoluteTolerance))) {
      absolute.reject("'absolute_tolerance' must be finite, and at least 0");
    }
    // Less than one step of a normalized channel can only mean the value that a kernel sees.
    if (memory_.image && memory_.image->format->isNormalized() && check.absoluteTolerance < 1) {
      check.absoluteTolerance *= static_cast<double>(memory_.layout.members[0].type->highest);
    }
  }

  void takeExpectFile(const Field& expect) {
    memory_.check.expect = npyPathOf(expect);
    if (files_.expectFiles == ExpectFiles::Check) {
      std::error_code error;
      const bool isMissing = !std::filesystem::exists(memory_.check.expect, error);
      return requireMatch(expect, memory_.check.expect, isMissing ? "; --record writes it" : "");
    }
    try {
      checkWritable(memory_.check.expect);
    } catch (const std::system_error& error) {
      expect.reject(error.what());
    }
  }

  // A file from a stranger's bug report must not make --record write anything else.
  std::filesystem::path npyPathOf(const Field& field) const {
    if (lowerCase(field.text()).ends_with(".npy")) return field.pathIn(files_.folder);
    field.reject(fmt::format("{} is not the name of a .npy file", quotedCell(field.text())));
  }

  // A buffer without a count takes the file's.
  void requireMatch(const Field& field, const std::filesystem::path& path,
                    std::string_view advice = "") {
    const ScalarType& type = *memory_.layout.fileType;
    try {
      const NpyHeader header = readNpyHeader(path);
      if (header.type != &type) {
        throw InputError(fmt::format("it holds {}, not {} (astype('{}') converts it)",
                                     header.type->name, type.name, type.numpyCode));
      }
      const std::uint64_t bytes = header.values * type.bytes;
      if (bytes == 0 || bytes > kMostBufferBytes || bytes % memory_.layout.bytes != 0) {
        throw InputError(fmt::format("its {} values are not up to {} of elements with {} each",
                                     header.values, formatByteSize(kMostBufferBytes),
                                     memory_.layout.bytes / type.bytes));
      }
      if (memory_.bytes != 0 && memory_.bytes != bytes) {
        throw InputError(fmt::format("it holds {} values, and the {} {}", header.values,
                                     memory_.image ? "image" : "buffer",
                                     memory_.bytes / type.bytes));
      }
      memory_.bytes = bytes;
    } catch (const InputError& error) {
      field.reject(fmt::format("cannot use '{}': {}{}", path.string(), error.what(), advice));
    }
  }

  const Field& entry_;
  const DataFiles& files_;
  KernelMemory memory_;
};

}  // namespace

KernelMemory readMemory(const Field& entry, const DataFiles& files) {
  return MemoryReader(entry, files).read();
}

bool lacksContents(const KernelMemory& memory) {
  return memory.file.empty() &&
         std::ranges::any_of(memory.layout.members, [](const Member& member) {
           return member.fill.kind == Fill::Kind::Poison;
         });
}

}  // namespace clgauge
