#include "e2e/guide_page.hpp"

#include <algorithm>
#include <regex>
#include <stdexcept>
#include <utility>

#include "common/text.hpp"

namespace clgauge::test {
namespace {

// A rate's prefix follows the machine's speed.
std::vector<std::string> wordsOf(const std::string& text) {
  static const std::regex kPrefix(R"(\b[kMGT](?=(B|FLOP|OP)/s))");
  return allMatches(std::regex_replace(text, kPrefix, ""), "([A-Za-z_]+)");
}

std::pair<std::string, std::string> markOf(const std::string& line) {
  static const std::regex kMark("<!-- (exits|varies|given|file|copy of|not run): (.+) -->");
  std::smatch match;
  if (!std::regex_match(line, match, kMark)) throw std::runtime_error("unknown mark: " + line);
  return {match[1], match[2]};
}

}  // namespace

std::string CodeBlock::mark(const std::string& name) const {
  return marks.contains(name) ? marks.at(name) : "";
}

std::vector<ShownCommand> CodeBlock::commands() const {
  if (language != "console") return {{.text = text, .output = {}}};
  std::vector<ShownCommand> found;
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with("$ ")) {
      found.push_back({.text = line.substr(2), .output = {}});
    } else if (found.empty()) {
      throw std::runtime_error("output without a command: " + line);
    } else if (found.back().text.ends_with('\\')) {
      found.back().text.append("\n").append(line);
    } else {
      found.back().output.push_back(line);
    }
  }
  return found;
}

GuidePage readGuidePage(const std::string& markdown) {
  GuidePage page;
  CodeBlock block;
  bool inBlock = false;
  for (const std::string& line : split(markdown, '\n')) {
    if (line.starts_with("```")) {
      if (inBlock) page.blocks.push_back(std::exchange(block, {}));
      block.language = line.substr(3);
      inBlock = !inBlock;
    } else if (inBlock) {
      block.text.append(line).append("\n");
    } else if (line.starts_with("<!--")) {
      block.marks.insert(markOf(line));
    } else {
      page.prose.append(line).append("\n");
    }
  }
  return page;
}

std::optional<std::string> firstStaleLine(const std::vector<std::string>& shown,
                                          const std::string& varies, const std::string& printed) {
  const std::regex gap(varies.empty() ? R"(\.\.\.)" : varies + R"(|\.\.\.)");
  const std::vector<std::string> words = wordsOf(printed);
  auto next = words.begin();
  for (const std::string& line : shown) {
    for (const std::string& piece : split(std::regex_replace(line, gap, "\n"), '\n')) {
      const std::vector<std::string> wanted = wordsOf(piece);
      if (wanted.empty()) continue;
      next = std::search(next, words.end(), wanted.begin(), wanted.end());
      if (next == words.end()) return line;
      next += std::ssize(wanted);
    }
  }
  return std::nullopt;
}

std::vector<std::string> allMatches(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

}  // namespace clgauge::test
