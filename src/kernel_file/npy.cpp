#include "kernel_file/npy.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cmath>
#include <fstream>
#include <regex>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMostHeaderBytes = 1024;

// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
std::string entryOf(const std::string& dictionary, const char* key, const char* value) {
  const std::regex entry(fmt::format(R"(['"]{}['"] *: *{})", key, value));
  std::smatch match;
  if (std::regex_search(dictionary, match, entry)) return match[1];
  throw InputError(fmt::format("its header has no '{}' of a plain array", key));
}

const ScalarType& typeOf(std::string_view description) {
  if (description.starts_with('>')) throw InputError("it is big-endian; save it as little-endian");
  for (const ScalarType& type : scalarTypes()) {
    if (description.substr(1) == type.numpyCode) return type;
  }
  throw InputError(fmt::format("its values, '{}', are of no OpenCL type", description));
}

}  // namespace

NpyHeader parseNpyHeader(std::string_view start) {
  if (!start.starts_with(kMagic)) throw InputError("it is no .npy file; numpy.save writes one");
  start = start.substr(0, kMostHeaderBytes);
  // Two bytes of version, then the dictionary's length in two bytes, or in four from version 2 on.
  const std::size_t lengthAt = kMagic.size() + 2;
  const std::size_t lengthBytes = start.substr(kMagic.size()).starts_with('\1') ? 2 : 4;
  if (start.size() < lengthAt + lengthBytes) throw InputError("its header is cut off");
  std::size_t length = 0;
  for (std::size_t i = 0; i < lengthBytes; ++i) {
    length += std::size_t{static_cast<unsigned char>(start[lengthAt + i])} << (8 * i);
  }
  const std::string dictionary(start.substr(lengthAt + lengthBytes, length));
  if (dictionary.size() < length) throw InputError("its header is cut off, or too long");

  const ScalarType& type = typeOf(entryOf(dictionary, "descr", R"(['"]([<>|=]\w+))"));
  double values = 1;
  int longAxes = 0;
  for (const auto& axis : split(entryOf(dictionary, "shape", R"(\(([\d, ]*)\))"), ',')) {
    if (trimmed(axis).empty()) continue;
    const double size = parseNumber(trimmed(axis)).value_or(INFINITY);
    values *= size;
    if (size > 1) ++longAxes;
  }
  if (!(values < 0x1p53)) throw InputError("its header has an impossible shape");
  if (entryOf(dictionary, "fortran_order", "(True|False)") == "True" && longAxes > 1) {
    throw InputError("it is in Fortran's order; save numpy.ascontiguousarray of it");
  }
  return {&type, static_cast<std::uint64_t>(values), lengthAt + lengthBytes + length};
}

NpyHeader readNpyHeader(const std::filesystem::path& path) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(error.message());
  std::ifstream file(path, std::ios::binary);
  std::string start(std::min<std::uint64_t>(size, kMostHeaderBytes), '\0');
  if (!file.read(start.data(), std::ssize(start))) {
    throw InputError(std::generic_category().message(errno));
  }
  const NpyHeader header = parseNpyHeader(start);
  const std::uint64_t announced = header.bytes + header.values * header.type->bytes;
  if (size != announced) {
    throw InputError(fmt::format("it has {} bytes, and its header says {}", size, announced));
  }
  return header;
}

void readNpy(const std::filesystem::path& path, std::span<std::byte> to) {
  const NpyHeader header = readNpyHeader(path);
  if (header.values * header.type->bytes != to.size()) {
    throw InputError(fmt::format("'{}' holds {} bytes of values, and {} are needed", path.string(),
                                 header.values * header.type->bytes, to.size()));
  }
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(header.bytes));
  if (!file.read(reinterpret_cast<char*>(to.data()), std::ssize(to))) {
    throw InputError(fmt::format("cannot read all of '{}'", path.string()));
  }
}

std::string npyHeader(const ScalarType& type, std::uint64_t values) {
  constexpr char kLength = 118;
  const std::string dictionary =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},), }}",
                  type.bytes == 1 ? '|' : '<', type.numpyCode, values);
  std::string header(kMagic);
  header += {1, 0, kLength, 0};
  return header + fmt::format("{:<{}}\n", dictionary, kLength - 1);
}

void writeNpy(const std::filesystem::path& path, const ScalarType& type,
              std::span<const std::byte> from) {
  std::string content = npyHeader(type, from.size() / type.bytes);
  content.append(reinterpret_cast<const char*>(from.data()), from.size());
  replaceFile(path, content);
}

}  // namespace clgauge
