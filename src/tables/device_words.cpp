#include "tables/device_words.hpp"

#include <cctype>

#include "common/text.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {

std::string wordsOfName(std::string_view name) {
  std::string words = " ";
  for (const char letter : lowerCase(plainText(name)) + ' ') {
    const auto code = static_cast<unsigned char>(letter);
    if (code >= 0x80 || std::isalnum(code) != 0) {
      words += letter;
    } else if (words.back() != ' ') {
      words += ' ';
    }
  }
  return words;
}

bool hasWholeWords(std::string_view name, std::string_view part) {
  return part.empty() || wordsOfName(name).find(wordsOfName(part)) != std::string::npos;
}

}  // namespace clgauge
