#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "results/text.hpp"

namespace clgauge::test {

// Ends the process, so that libFuzzer keeps the input.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

inline void requirePrintable(std::string_view text) {
  require(printable(text) == text, "text is one printable line");
}

}  // namespace clgauge::test
