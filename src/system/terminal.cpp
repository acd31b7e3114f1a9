#include "system/terminal.hpp"

#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace clgauge {

bool isTerminal(Stream stream) {
  const char* kind = std::getenv("TERM");
  if (kind != nullptr && std::string_view(kind) == "dumb") return false;
  return isatty(stream == Stream::Output ? STDOUT_FILENO : STDERR_FILENO) == 1;
}

bool wantsColor() {
  const char* refusal = std::getenv("NO_COLOR");
  return isTerminal(Stream::Output) && (refusal == nullptr || *refusal == '\0');
}

}  // namespace clgauge
