#include "render/style.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"

namespace clgauge {

// The colour ends before the last line does, so that a pager or `tail` leaves none switched on.
std::string Style::painted(std::string_view code, std::string_view text) const {
  if (!color || text.empty()) return std::string(text);
  const bool endsLine = text.ends_with('\n');
  if (endsLine) text.remove_suffix(1);
  return fmt::format("\x1b[{}m{}\x1b[0m{}", code, text, endsLine ? "\n" : "");
}

std::string Style::in(Tone tone, std::string_view text) const {
  if (tone == Tone::Plain) return std::string(text);
  if (tone == Tone::Quiet) return dim(text);
  return tone == Tone::Warning ? yellow(text) : tone == Tone::Bad ? red(text) : green(text);
}

Style Style::within(std::size_t mostColumns) const {
  return {color, std::min(columns, mostColumns), unicode};
}

std::string Style::paragraph(std::string_view text, std::size_t indent) const {
  const std::size_t width = std::min(columns, kConsoleColumns);
  std::string lines;
  for (const auto& line : wrapped(printable(text), width - std::min(indent, width))) {
    lines += fmt::format("{:{}}{}\n", "", indent, line);
  }
  return lines;
}

std::string Style::beside(std::string_view lead, std::string_view text, std::size_t indent) const {
  const std::string lines = paragraph(text, indent);
  if (lines.empty() || columnsOf(lead) >= indent) return fmt::format("{}\n{}", lead, lines);
  return std::string(lead) + lines.substr(columnsOf(lead));
}

std::string Style::bar(double fraction, std::size_t cells) const {
  const double filled = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(cells);
  std::string text;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const bool isFull = static_cast<double>(cell) + 0.5 <= filled;
    text += unicode ? (isFull ? "■" : "·") : (isFull ? "#" : ".");
  }
  return text;
}

}  // namespace clgauge
