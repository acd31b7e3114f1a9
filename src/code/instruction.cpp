#include "code/instruction.hpp"

#include <algorithm>
#include <charconv>

#include "common/text.hpp"

namespace clgauge::assembly {
namespace {

bool isPrefix(std::string_view word) {
  constexpr std::string_view kOfX86[] = {"lock", "rep", "notrack", "data16", "cs"};
  return startsWithAny(word, {"@", "("}) || std::ranges::count(kOfX86, word) > 0;
}

bool isPartOfWord(char letter) {
  const auto isIn = [&](char first, char last) { return letter >= first && letter <= last; };
  return isIn('a', 'z') || isIn('A', 'Z') || isIn('0', '9') || mentions("_$.%", {&letter, 1});
}

}  // namespace

Instruction::Instruction(std::string_view text) {
  text = trimmed(text);
  std::string_view rest = text;
  while (isPrefix(textBefore(rest, " "))) rest = textAfter(rest, " ");
  prefix = text.substr(0, text.size() - rest.size());
  opcode = textBefore(rest, " ");
  operands = textAfter(rest, " ");
}

std::string withWordsReplaced(std::string_view text,
                              const std::function<std::string(std::string)>& replace) {
  std::string result;
  for (auto at = text.begin(); at != text.end();) {
    const auto start = std::find_if(at, text.end(), isPartOfWord);
    result.append(at, start);
    at = std::find_if_not(start, text.end(), isPartOfWord);
    if (at != start) result += replace({start, at});
  }
  return result;
}

std::vector<std::string> wordsIn(std::string_view text) {
  std::vector<std::string> words;
  withWordsReplaced(text, [&](std::string word) {
    words.push_back(std::move(word));
    return std::string();
  });
  return words;
}

std::string tidied(std::string_view text) {
  std::string line = printable(text);
  const auto areBlanks = [](char one, char next) { return one == ' ' && next == ' '; };
  line.erase(std::unique(line.begin(), line.end(), areBlanks), line.end());
  return std::string(trimmed(line));
}

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

std::string_view textBefore(std::string_view text, std::string_view mark) {
  return text.substr(0, text.find(mark));
}

std::string_view textAfter(std::string_view text, std::string_view mark) {
  const auto at = text.find(mark);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

std::string_view textAfterLast(std::string_view text, std::string_view mark) {
  const auto at = text.rfind(mark);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

std::optional<std::uint64_t> leadingNumber(std::string_view text, int base) {
  text = trimmed(text);
  if (text.starts_with("0x")) return leadingNumber(textBefore(text.substr(2), "x"), 16);
  std::uint64_t number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return read.ec == std::errc() ? std::optional(number) : std::nullopt;
}

}  // namespace clgauge::assembly
