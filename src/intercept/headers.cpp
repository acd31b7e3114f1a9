#include "intercept/headers.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>

#include "intercept/disk.hpp"
#include "ledger/records.hpp"

namespace clgauge::intercept {
namespace {

constexpr std::size_t kMostHeaders = 1000;
constexpr int kMostExpansions = 8;
constexpr std::size_t kMostPathBytes = 4096;
constexpr std::string_view kBlanks = " \t\r";

// Not the C library's, which follows the application's locale.
bool isWordLetter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_';
}

std::string_view withoutBlanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view takeWord(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, isWordLetter));
  text.remove_prefix(word.size());
  return word;
}

std::string withoutQuotes(std::string text) {
  std::erase_if(text, [](char letter) { return letter == '"' || letter == '\\'; });
  return text;
}

class HeaderSearch {
 public:
  HeaderSearch(const std::vector<std::string>& options, const Files& given) : given_(given) {
    for (const std::string& option : options) {
      const std::size_t equals = option.find('=');
      if (option.starts_with("-I")) folders_.push_back(withoutQuotes(option.substr(2)) + "/");
      if (option.starts_with("-D") && equals != std::string::npos) {
        macros_[option.substr(2, equals - 2)] = option.substr(equals + 1);
      }
    }
    folders_.emplace_back();
  }

  void add(const std::string& name, const std::string& path, std::string_view text) {
    std::string& copy = files_[name];
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      const auto header = headerOf(line, path.substr(0, path.rfind('/') + 1));
      copy += header ? *header : line;
      text.remove_prefix(line.size());
      if (text.empty()) break;
      copy += '\n';
      text.remove_prefix(1);
    }
  }

  Files& files() { return files_; }

 private:
  // The line to put in place of one that includes a header.
  std::optional<std::string> headerOf(std::string_view line, const std::string& folder) {
    line = withoutBlanks(line);
    if (!line.starts_with('#')) return std::nullopt;
    line = withoutBlanks(line.substr(1));
    const std::string_view directive = takeWord(line);
    line = withoutBlanks(line);
    if (directive == "define") {
      const std::string macro(takeWord(line));
      if (!line.starts_with('(')) macros_.emplace(macro, withoutBlanks(line));
    }
    if (directive != "include" || line.empty()) return std::nullopt;

    const bool isPlain = line.front() == '"' || line.front() == '<';
    const std::size_t end = isPlain ? line.find_first_of("\">", 1)
                                    : std::min({line.find("//"), line.find("/*"), line.size()}) - 1;
    if (end == std::string_view::npos) return std::nullopt;
    const auto name = find(
        isPlain ? std::string(line.substr(1, end - 1)) : expanded(line.substr(0, end + 1)), folder);
    if (!name) return std::nullopt;
    return "#include \"" + *name + '"' + std::string(line.substr(end + 1));
  }

  // Enough of a preprocessor for `#include NAME` and `#include QUOTE(FOLDER/name.h)`.
  std::string expanded(std::string_view operand) const {
    std::string text(withoutBlanks(operand));
    for (int round = 0; round < kMostExpansions && text.size() < kMostPathBytes; ++round) {
      if (text.ends_with(')')) {
        text.pop_back();
        text.erase(0, text.find('(') + 1);
      }
      if (text.starts_with('"') && text.ends_with('"')) break;
      std::string result;
      for (std::string_view rest = text; !rest.empty();) {
        const std::string word(takeWord(rest));
        const auto macro = macros_.find(word);
        result += macro == macros_.end() ? word : macro->second;
        if (!rest.empty()) result += rest.front();
        rest.remove_prefix(rest.empty() ? 0 : 1);
      }
      text = result;
    }
    std::erase_if(text, [](char letter) { return letter == '<' || letter == '>'; });
    return withoutQuotes(text);
  }

  std::optional<std::string> find(const std::string& wanted, const std::string& folder) {
    for (const std::string& path : {folder + wanted, wanted}) {
      if (const auto header = given_.find(path); header != given_.end()) {
        return adopt(path, header->second);
      }
    }
    std::vector<std::string> folders = folders_;
    if (!folder.empty()) folders.insert(folders.begin(), folder);
    if (wanted.starts_with('/')) folders = {""};
    for (const std::string& place : folders) {
      const std::unique_ptr<char, void (*)(void*)> path(realpath((place + wanted).c_str(), nullptr),
                                                        std::free);
      if (path == nullptr) continue;
      if (names_.contains(path.get())) return names_[path.get()];
      if (const auto text = readSourceFile(path.get())) return adopt(path.get(), *text);
    }
    return std::nullopt;
  }

  // The new name is the file's own where that is harmless and free.
  std::optional<std::string> adopt(const std::string& path, const std::string& text) {
    if (names_.contains(path)) return names_[path];
    if (names_.size() == kMostHeaders) return std::nullopt;
    std::string name = path.substr(path.rfind('/') + 1, 100);
    std::ranges::replace_if(
        name, [](char letter) { return !isWordLetter(letter) && letter != '.' && letter != '-'; },
        '_');
    while (name.empty() || !isWordLetter(name.front()) || files_.contains(name)) {
      name.insert(0, std::to_string(names_.size()) + "-");
    }
    if (name.ends_with(".npy")) name += ".h";
    names_[path] = name;
    add(name, path, text);
    return name;
  }

  const Files& given_;
  std::vector<std::string> folders_;
  std::map<std::string, std::string> macros_;
  std::map<std::string, std::string> names_;  // by path
  Files files_;
};

}  // namespace

Files withHeaders(const std::string& source, const std::vector<std::string>& options,
                  const Files& given) {
  HeaderSearch search(options, given);
  search.add(kSourceFile, "", source);
  return std::move(search.files());
}

}  // namespace clgauge::intercept
