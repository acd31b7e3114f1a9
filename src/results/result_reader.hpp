#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "results/result.hpp"

// Reads clgauge's result files and plain Google Benchmark ones. Every string comes out printable
// and every figure finite and not negative. An entry that can't be read goes to `oddEntries`; a
// fault of the whole file throws InputError, with the file and the cause. Commands read through
// cli/load_result.hpp.
namespace clgauge {

constexpr std::uint64_t kMostResultBytes = 256 * kMiB;

// `origin` names the text in messages. A plain file has no "clgauge_format" in its context: its
// rows are times, its errored and skipped rows become omissions, and it counts as complete.
Result parseResult(std::string_view text, const std::string& origin);

Result readResult(const std::filesystem::path& path);

// Each file as it is, and for each folder the *.json and *.json.gz files in it and below it. Those
// come by name, with 2.json before 10.json.
std::vector<std::filesystem::path> resultFilesIn(const std::vector<std::string>& filesOrFolders);

}  // namespace clgauge
