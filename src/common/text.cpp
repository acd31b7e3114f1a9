#include "common/text.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "common/units.hpp"

namespace clgauge {
namespace {

bool steersDisplay(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7F && code <= 0x9F);
  const bool reordersOrBreaks =
      (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  const bool noCharacter = code == 0xFFFE || code == 0xFFFF;  // XML refuses these
  return control || reordersOrBreaks || noCharacter;
}

std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i] ? 0 : 1);
      diagonal = costs[i + 1];
      costs[i + 1] = std::min({replaced, costs[i] + 1, diagonal + 1});
    }
  }
  return costs.back();
}

std::size_t bytesOfColumns(std::string_view text, std::size_t columns) {
  auto end = text.begin();
  for (; end != text.end() && columns > 0; --columns) utf8::next(end, text.end());
  return end - text.begin();
}

}  // namespace

std::string printable(std::string_view text) {
  const auto isPlain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (std::ranges::all_of(text, isPlain)) return std::string(text);
  std::u32string characters = utf8::utf8to32(utf8::replace_invalid(text));
  for (char32_t& code : characters) {
    if (steersDisplay(code)) code = code >= '\t' && code <= '\r' ? U' ' : U'\uFFFD';
  }
  return utf8::utf32to8(characters);
}

std::string lowerCase(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return result;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const auto first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

bool containsIgnoringCase(std::string_view text, std::string_view part) {
  return lowerCase(text).find(lowerCase(part)) != std::string::npos;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::optional<double> parseNumber(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string nearestChoice(std::string_view word, const std::vector<std::string>& choices) {
  constexpr std::size_t kLongestComparedWord = 200;
  const std::string wanted = lowerCase(word.substr(0, kLongestComparedWord));
  std::string nearest;
  std::size_t least = std::string::npos;
  for (const auto& choice : choices) {
    // A word that is part of a choice is nearer to it than to any that needs two edits.
    const std::size_t edits = 2 * editDistance(wanted, lowerCase(choice));
    const bool isPart = wanted.size() > 3 && containsIgnoringCase(choice, wanted);
    const std::size_t distance = isPart ? std::min<std::size_t>(edits, 3) : edits;
    if (distance < least) {
      least = distance;
      nearest = choice;
    }
  }
  return nearest;
}

std::string didYouMean(std::string_view word, const std::vector<std::string>& choices) {
  const std::string nearest = nearestChoice(word, choices);
  if (nearest.empty() || word.size() > 2 * nearest.size()) return {};
  // Two letters that have changed places count as two edits.
  const std::size_t mostEdits = word.size() < 4 ? 1 : std::max<std::size_t>(2, word.size() / 4);
  const bool isNear = editDistance(lowerCase(word), lowerCase(nearest)) <= mostEdits ||
                      (word.size() == 3 && std::ranges::is_permutation(word, nearest)) ||
                      (word.size() > 3 && containsIgnoringCase(nearest, word));
  return isNear ? "; did you mean '" + printable(nearest) + "'?" : "";
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format(
      "{} {}{}", count < 1000 ? std::to_string(count) : formatFigure(static_cast<double>(count)),
      noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items, std::size_t most) {
  const bool cut = items.size() > most;
  const std::size_t shown = cut ? most - 1 : items.size();
  std::string text;
  for (std::size_t index = 0; index < shown; ++index) {
    if (index > 0) text += index + 1 == items.size() ? " and " : ", ";
    text += items[index];
  }
  return cut ? fmt::format("{} and {} more", text, items.size() - shown) : text;
}

std::size_t columnsOf(std::string_view text) {
  return utf8::utf8to32(utf8::replace_invalid(text)).size();
}

std::vector<std::string> wrapped(std::string_view text, std::size_t columns) {
  const std::string valid = utf8::replace_invalid(text);
  std::vector<std::string> lines;
  for (text = trimmed(valid); !text.empty();) {
    std::size_t end = bytesOfColumns(text, std::max<std::size_t>(columns, 1));
    if (end < text.size()) end = std::min(end, text.rfind(' ', end));
    lines.emplace_back(trimmed(text.substr(0, end)));
    text = trimmed(text.substr(end));
  }
  return lines;
}

}  // namespace clgauge
