#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Reads the small text files of /sys and /proc. One that is missing or can't be read gives nothing.
namespace clgauge::sysfs {

using Path = std::filesystem::path;

std::optional<std::vector<std::string>> lines(const Path& file);
std::vector<std::string> linesOrNone(const Path& file);
std::string firstLine(const Path& file);
// The number that the file begins with.
std::optional<double> number(const Path& file);
std::vector<Path> entriesOf(const Path& folder);

// Decimal, or hexadecimal after "0x"; 0 if the text begins with no number.
unsigned leadingNumber(const std::string& text);

// The folders of the cgroups that enclose this process for one controller, such as "memory", in
// version 1 and 2 alike. A limit applies at every level. `root` stands for "/".
std::vector<Path> enclosingCgroups(std::string_view controller, const Path& root);

}  // namespace clgauge::sysfs
