#include "render/escape.hpp"

#include "common/text.hpp"

namespace clgauge {
namespace {

bool isOneOf(char letter, std::string_view set) {
  return set.find(letter) != std::string_view::npos;
}

bool isAlphanumeric(char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

// Row names are full of `_` and `:`, so these are escaped only where they would do something.
bool isMarkdownSyntax(std::string_view before, char letter, std::string_view after) {
  switch (letter) {
    case '_':
      return before.empty() || after.empty() || !isAlphanumeric(before.back()) ||
             !isAlphanumeric(after.front());
    case ':':
      return after.starts_with("//");
    case '.':
      return before.ends_with("www");
    case '-':
    case '+':
      return before.empty();
    default:
      return isOneOf(letter, "\\`*[]<>|~&$#");
  }
}

}  // namespace

std::string escapeHtml(std::string_view text) {
  std::string result;
  for (const char letter : printable(text)) {
    if (letter == '&') {
      result += "&amp;";
    } else if (letter == '<') {
      result += "&lt;";
    } else if (letter == '>') {
      result += "&gt;";
    } else if (letter == '"') {
      result += "&quot;";
    } else if (letter == '\'') {
      result += "&#39;";
    } else {
      result += letter;
    }
  }
  return result;
}

std::string escapeMarkdown(std::string_view text) {
  // GitHub finds mentions and issue numbers after it has taken the backslashes out.
  constexpr std::string_view kWordJoiner = "&#8288;";
  const std::string clean = printable(text);
  const std::string_view whole = clean;
  std::string result;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    const std::string_view after = whole.substr(at + 1);
    if (isMarkdownSyntax(whole.substr(0, at), whole[at], after)) result += '\\';
    result += whole[at];
    if (isOneOf(whole[at], "@#") && !after.empty() && after.front() != ' ') result += kWordJoiner;
  }
  return result;
}

std::string escapeCsv(std::string_view text) {
  std::string cell = printable(text);
  const std::string_view visible = trimmed(cell);
  if (!visible.empty() && isOneOf(visible.front(), "=+-@")) cell.insert(0, 1, '\'');
  // Where the comma marks decimals, spreadsheets split cells at semicolons.
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string escapePrometheus(std::string_view text) {
  std::string result;
  for (const char letter : printable(text)) {
    if (isOneOf(letter, "\\\"")) result += '\\';
    result += letter;
  }
  return result;
}

}  // namespace clgauge
