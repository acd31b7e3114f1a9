#pragma once

namespace clgauge {

enum class Stream { Output, Errors };

// A terminal that takes escape sequences, as opposed to a file, a pipe or TERM=dumb.
bool isTerminal(Stream stream);

// Standard output is such a terminal, and NO_COLOR isn't set.
bool wantsColor();

}  // namespace clgauge
