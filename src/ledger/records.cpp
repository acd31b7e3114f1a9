#include "ledger/records.hpp"

namespace clgauge {

std::vector<std::string> splitOptions(std::string_view options) {
  std::vector<std::string> words(1);
  bool isQuoted = false;
  char previous = ' ';
  for (const char letter : options) {
    if (letter == '"' && previous != '\\') isQuoted = !isQuoted;
    const bool isBlank = letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r';
    if (!isBlank || isQuoted || previous == '\\') {
      words.back() += letter;
    } else if (!words.back().empty() && words.back() != "-D" && words.back() != "-I") {
      words.emplace_back();
    }
    previous = letter;
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

}  // namespace clgauge
