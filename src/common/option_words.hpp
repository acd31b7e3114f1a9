#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

// A compiler's options, each as it is written, with its quotes and its operand: "-D N=4" is one.
inline std::vector<std::string> optionsIn(std::string_view text) {
  std::vector<std::string> options(1);
  bool isQuoted = false;
  char previous = ' ';
  for (const char letter : text) {
    if (letter == '"' && previous != '\\') isQuoted = !isQuoted;
    const bool isBlank = letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r';
    std::string& option = options.back();
    if (!isBlank || isQuoted || previous == '\\') {
      option += letter;
    } else if (option == "-D" || option == "-U" || option == "-I") {
      option += ' ';
    } else if (!option.empty() && option != "-D " && option != "-U " && option != "-I ") {
      options.emplace_back();
    }
    previous = letter;
  }
  if (options.back().empty()) options.pop_back();
  return options;
}

}  // namespace clgauge
