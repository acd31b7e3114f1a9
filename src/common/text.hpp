#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

// Valid UTF-8 on one line: white space becomes a blank, and whatever else could steer a terminal
// or is no character becomes U+FFFD.
std::string printable(std::string_view text);

std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
bool containsIgnoringCase(std::string_view text, std::string_view part);
std::vector<std::string> split(std::string_view text, char separator);

// The whole of `text` as a finite number, in any locale.
std::optional<double> parseNumber(std::string_view text);

// The choice that takes the fewest edits to reach from `word`; empty if there are no choices.
std::string nearestChoice(std::string_view word, const std::vector<std::string>& choices);

// "; did you mean 'x'?" if a choice is a near miss, and otherwise nothing.
std::string didYouMean(std::string_view word, const std::vector<std::string>& choices);

std::string counted(std::size_t count, std::string_view noun);  // "1 run", "1,200 runs"

// "a, b and c", or past `most` of them, "a, b and 7 more".
std::string listed(const std::vector<std::string>& items, std::size_t most = 6);

// Characters, not bytes, of valid UTF-8.
std::size_t columnsOf(std::string_view text);

// Lines of at most `columns`, broken at blanks where there are any.
std::vector<std::string> wrapped(std::string_view text, std::size_t columns);

}  // namespace clgauge
