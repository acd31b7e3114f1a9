#include "ledger/records.hpp"

#include "common/option_words.hpp"

namespace clgauge {

std::vector<std::string> splitOptions(std::string_view options) {
  std::vector<std::string> words = optionsIn(options);
  for (std::string& word : words) {
    if (word.starts_with("-D ") || word.starts_with("-I ")) word.erase(2, 1);
  }
  return words;
}

}  // namespace clgauge
