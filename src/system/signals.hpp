#pragma once

#include <string>
#include <vector>

namespace clgauge {

// What the process still writes if a signal, a crash or a driver's call to exit() ends it.
struct LastWords {
  struct Text {
    int descriptor;
    std::string content;
  };
  std::string activity;  // named on standard error
  std::vector<Text> texts;
};

// A signal still ends the process as itself; an unasked-for exit() gives exit code 1.
void setLastWords(LastWords words);
void clearLastWords();

}  // namespace clgauge
