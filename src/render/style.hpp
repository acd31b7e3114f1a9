#pragma once

#include <string>
#include <string_view>

namespace clgauge {

// Text for a file or a pipe fits this many columns, and so does prose on a wider terminal.
constexpr std::size_t kConsoleColumns = 100;
// Help and a run's summary fit the classic terminal.
constexpr std::size_t kScreenColumns = 80;

// What a cell, a tag or a bar says of its content.
enum class Tone { Plain, Warning, Bad, Good, Quiet };

// What the console can show. Emphasis leaves text as it is where colour is off.
struct Style {
  bool color = false;
  std::size_t columns = kConsoleColumns;
  bool unicode = false;

  std::string bold(std::string_view text) const { return painted("1", text); }
  std::string dim(std::string_view text) const { return painted("2", text); }
  std::string red(std::string_view text) const { return painted("31", text); }
  std::string green(std::string_view text) const { return painted("32", text); }
  std::string yellow(std::string_view text) const { return painted("33", text); }
  std::string in(Tone tone, std::string_view text) const;

  Style within(std::size_t mostColumns) const;

  // `text` made printable and wrapped to the console, each line indented and ended.
  std::string paragraph(std::string_view text, std::size_t indent = 0) const;
  // The same, with `lead` in the first line's indent. One that is too long gets a line of its own.
  std::string beside(std::string_view lead, std::string_view text, std::size_t indent) const;

  // `cells` columns wide, and filled to `fraction`.
  std::string bar(double fraction, std::size_t cells) const;

 private:
  std::string painted(std::string_view code, std::string_view text) const;
};

}  // namespace clgauge
