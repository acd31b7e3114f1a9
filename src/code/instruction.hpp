#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// One line of assembly, in any instruction set.
namespace clgauge::assembly {

// It points into the text that it was made from.
struct Instruction {
  explicit Instruction(std::string_view text);

  std::string_view prefix;  // a predicate such as "@!P0" or "(f0.0)", or x86's "lock"
  std::string_view opcode;
  std::string_view operands;
};

// `text` with each word, such as a register or a label, replaced by what `replace` gives for it.
std::string withWordsReplaced(std::string_view text,
                              const std::function<std::string(std::string)>& replace);
std::vector<std::string> wordsIn(std::string_view text);

// On one line, with single blanks.
std::string tidied(std::string_view text);

bool mentions(std::string_view text, std::string_view part);
bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts);

// These give an empty text where there is no `mark`, except for textBefore, which gives it all.
std::string_view textBefore(std::string_view text, std::string_view mark);
std::string_view textAfter(std::string_view text, std::string_view mark);
std::string_view textAfterLast(std::string_view text, std::string_view mark);

// The number that `text` starts with, after any blanks. "0x" makes it hexadecimal.
std::optional<std::uint64_t> leadingNumber(std::string_view text, int base = 10);

}  // namespace clgauge::assembly
