#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace clgauge {

// The decoded text of a file or pipe, which may be packed with gzip. Throws InputError, naming the
// file and the cause, if it can't be read or holds more than `mostBytes` once unpacked.
std::string readTextFile(const std::filesystem::path& path, std::uint64_t mostBytes);

// The bytes of a gzip file that holds `text`.
std::string gzipped(std::string_view text);

// Drops a byte order mark, and turns UTF-16 of either byte order into UTF-8. Without a mark, UTF-16
// is known by a first character below U+0100. Other bytes pass unchecked. Throws InputError for
// UTF-16 with half a character in it.
std::string decodeText(std::string bytes);

std::string withUnixLineEnds(std::string_view text);

}  // namespace clgauge
