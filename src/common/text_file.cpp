#include "common/text_file.hpp"

#include <fmt/format.h>
#include <utf8.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/units.hpp"

namespace clgauge {
namespace {

std::string fromUtf16(std::string_view bytes, std::endian order) {
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  if (order != std::endian::native) {
    for (char16_t& unit : units) unit = std::rotl<std::uint16_t>(unit, 8);
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    throw InputError("it is damaged UTF-16 text");
  }
}

struct CloseFile {
  void operator()(gzFile file) const { gzclose(file); }
};

[[noreturn]] void refuse(const std::filesystem::path& path, const std::string& cause) {
  throw InputError(printable(fmt::format("cannot read '{}': {}", path.string(), cause)));
}

}  // namespace

std::string decodeText(std::string bytes) {
  // Text starts with a byte order mark, or with a character whose high byte is zero.
  const std::string start = bytes.substr(0, 2);
  if (start == "\xFE\xFF" || start.starts_with('\0')) {
    bytes = fromUtf16(bytes, std::endian::big);
  } else if (start == "\xFF\xFE" || start.ends_with('\0')) {
    bytes = fromUtf16(bytes, std::endian::little);
  }
  if (utf8::starts_with_bom(bytes)) bytes.erase(0, sizeof utf8::bom);
  return bytes;
}

std::string gzipped(std::string_view text) {
  constexpr int kWithGzipHeader = MAX_WBITS + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kWithGzipHeader, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.data()));
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string withUnixLineEnds(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at, 2) != "\r\n") result += text[at] == '\r' ? '\n' : text[at];
  }
  return result;
}

std::string readTextFile(const std::filesystem::path& path, std::uint64_t mostBytes) {
  const auto requireAtMost = [&](std::uint64_t size) {
    if (size > mostBytes) refuse(path, "it is larger than " + formatByteSize(mostBytes));
  };
  std::error_code unknown;
  if (std::filesystem::is_directory(path, unknown)) refuse(path, "it is a folder, not a file");
  // zlib passes on a file that is not packed.
  const std::unique_ptr<gzFile_s, CloseFile> file(gzopen(path.c_str(), "rbe"));
  if (!file) refuse(path, std::generic_category().message(errno));

  std::string bytes;
  // A pipe has no size and a packed file grows, so the loop checks as well.
  if (const auto size = std::filesystem::file_size(path, unknown); !unknown) {
    requireAtMost(size);
    bytes.reserve(size);
  }
  std::array<char, 64 * kKiB> block;
  for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;) {
    requireAtMost(bytes.size() + count);
    bytes.append(block.data(), count);
  }
  int fault = Z_OK;
  gzerror(file.get(), &fault);
  if (fault == Z_ERRNO) refuse(path, std::generic_category().message(errno));
  if (fault != Z_OK) refuse(path, "it is a gzip file that is cut off or damaged");
  try {
    return decodeText(std::move(bytes));
  } catch (const InputError& error) {
    refuse(path, error.what());
  }
}

}  // namespace clgauge
