#pragma once

#include <string>
#include <string_view>

namespace clgauge {

// All text for the terminal fits this many columns.
constexpr std::size_t kConsoleColumns = 100;

// Emphasis that leaves text as it is where colour is off.
struct Style {
  bool color = false;

  std::string bold(std::string_view text) const { return painted("1", text); }
  std::string dim(std::string_view text) const { return painted("2", text); }
  std::string red(std::string_view text) const { return painted("31", text); }
  std::string green(std::string_view text) const { return painted("32", text); }
  std::string yellow(std::string_view text) const { return painted("33", text); }

 private:
  std::string painted(std::string_view code, std::string_view text) const;
};

// `text` made printable and wrapped to the console, each line indented and ended.
std::string paragraph(std::string_view text, std::size_t indent);

}  // namespace clgauge
