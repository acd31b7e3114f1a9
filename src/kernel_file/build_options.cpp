#include "kernel_file/build_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "common/option_words.hpp"
#include "common/text.hpp"

namespace clgauge {
namespace {

std::optional<std::filesystem::path> includeFolderOf(const std::string& option) {
  if (!option.starts_with("-I")) return std::nullopt;
  std::string folder(trimmed(std::string_view(option).substr(2)));
  std::erase(folder, '"');
  return folder;
}

// What the option settles about the program's text; empty if it only steers the compiler.
std::string subjectOf(const std::string& option) {
  if (option.starts_with("-I")) return option;
  const std::string_view name = std::string_view(option).substr(0, option.find('='));
  if (name.starts_with("-D") || name.starts_with("-U")) return std::string(trimmed(name.substr(2)));
  return name == "-cl-std" ? std::string(name) : "";
}

std::string joinedOptions(const std::vector<std::string>& options) {
  return fmt::to_string(fmt::join(options, " "));
}

}  // namespace

std::string includeOption(const std::filesystem::path& folder) {
  const char* quote = folder.string().find(' ') == std::string::npos ? "" : "\"";
  return fmt::format("-I {0}{1}{0}", quote, folder.string());
}

std::vector<std::filesystem::path> includeFoldersOf(const std::string& options) {
  std::vector<std::filesystem::path> folders;
  for (const std::string& option : optionsIn(options)) {
    if (const auto folder = includeFolderOf(option)) folders.push_back(*folder);
  }
  return folders;
}

std::string withFoldersRenamed(const std::string& options, const FolderRenamer& rename) {
  std::vector<std::string> all = optionsIn(options);
  for (std::string& option : all) {
    const auto given = includeFolderOf(option);
    if (given && rename(*given) != *given) option = includeOption(rename(*given));
  }
  return joinedOptions(all);
}

std::string withFoldersBeside(const std::string& options, const std::filesystem::path& folder) {
  return withFoldersRenamed(options, [&](const std::filesystem::path& given) {
    std::error_code error;
    if (!std::filesystem::is_directory(folder / given, error)) return given;
    return std::filesystem::absolute(folder / given).lexically_normal();
  });
}

std::string referenceOptions(const std::string& timed, const std::string& own) {
  std::set<std::string> notKept = {""};
  for (const std::string& option : optionsIn(own)) notKept.insert(subjectOf(option));
  std::vector<std::string> options = optionsIn(timed);
  std::erase_if(options,
                [&](const std::string& each) { return notKept.contains(subjectOf(each)); });
  for (const std::string& option : optionsIn(own)) {
    // OpenCL has no -U; leaving the macro out does the same.
    if (!option.starts_with("-U")) options.push_back(option);
  }
  return joinedOptions(options);
}

bool areSameOptions(const std::string& one, const std::string& other) {
  return std::ranges::is_permutation(optionsIn(one), optionsIn(other));
}

}  // namespace clgauge
