#include "render/run_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/text.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kNoteIndent = 4;
constexpr std::size_t kLeastCutLabel = 24;  // fewer columns of a label say nothing
constexpr std::size_t kFigureColumns = 25;  // of all that figures() gives

std::string figures(std::string_view median, std::string_view unit, std::string_view spread) {
  return fmt::format(" {:>9} {:<7} {:>6}", median, unit, spread);
}

std::string spreadOf(const Row& row, const Style& style) {
  if (row.repetitions < 2) return "";
  return fmt::format("{}{:.1f}%", style.unicode ? "±" : "", 100 * row.cv);
}

// As many of the words as fit; the result file has them all.
std::string leadingWords(const std::string& text, std::size_t columns) {
  constexpr std::string_view kMore = " ...";
  if (columnsOf(text) <= columns) return text;
  if (columns < kLeastCutLabel) return {};
  return wrapped(text, columns - kMore.size()).front().append(kMore);
}

std::string cyclesOf(const Row& row) {
  if (row.cycles) return fmt::format("{} cycles", formatFigure(*row.cycles));
  return row.perCycle ? fmt::format("{} per cycle", formatFigure(*row.perCycle)) : "";
}

std::string remarksOn(const Row& row) {
  const std::string cycles = cyclesOf(row);
  return std::string(
      trimmed(printable(cycles + (cycles.empty() || row.label.empty() ? "" : "; ") + row.label)));
}

}  // namespace

RunText::RunText(Style style, std::size_t nameColumns)
    : style_(style), nameColumns_(std::min(nameColumns, style.columns - kFigureColumns)) {}

// A name that is too long for its column goes above its figures.
std::string RunText::nameOf(const std::string& row) const {
  const std::string_view name = briefName(row);
  if (columnsOf(name) <= nameColumns_) return fmt::format("{:<{}}", name, nameColumns_);
  return style_.paragraph(name) + std::string(nameColumns_, ' ');
}

std::string RunText::header(const Result& result) const {
  const auto fact = [&](const char* key) { return result.fact(key); };
  const std::string clock =
      fact("measured_clock_mhz").empty()
          ? ""
          : fmt::format("Clock: {} MHz measured, {} reported", fact("measured_clock_mhz"),
                        fact("reported_clock_mhz"));
  return style_.bold(style_.paragraph(fmt::format("clgauge {} on {} ({}, --device={})",
                                                  fact("clgauge_version"), fact("device_name"),
                                                  fact("device_type"), fact("device_selector")))) +
         style_.paragraph(fmt::format("{}, driver {}, {} timer, memory cap {}",
                                      fact("platform_name"), fact("driver_version"), fact("timer"),
                                      fact("max_memory"))) +
         style_.paragraph(clock) + '\n' +
         style_.dim(nameOf("row") + figures("median", "", "spread")) + '\n';
}

std::string RunText::line(const Row& row) {
  const auto [median, unit] = withFittingPrefix(row.median, row.unit);
  std::string text = nameOf(row.name) + figures(formatFigure(median), unit, spreadOf(row, style_));
  const std::string remarks = remarksOn(row);
  const std::size_t used = std::min(nameColumns_ + kFigureColumns + 2, style_.columns);
  const std::string beside = leadingWords(remarks, style_.columns - used);
  if (beside.empty()) {
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  } else {
    text += fmt::format("  {}\n", style_.dim(beside));
  }
  // With no room beside the row, a label's start goes below it, once for the rows that share it.
  const std::string start =
      leadingWords(remarks, style_.within(kConsoleColumns).columns - kNoteIndent);
  if (std::exchange(lastShown_, start) != start && beside.empty()) {
    text += style_.dim(style_.paragraph(start, kNoteIndent));
  }
  if (row.mayFitCache) {
    text += style_.yellow(
        style_.paragraph("little memory: the working set may fit in cache", kNoteIndent));
  }
  if (!row.throttled.empty()) {
    text += style_.yellow(style_.paragraph("throttled: " + row.throttled, kNoteIndent));
  }
  return text;
}

std::string RunText::line(const Omission& omission) const {
  const bool failed = omission.status == OmissionStatus::Failed;
  const std::string text =
      style_.beside(briefName(omission.name),
                    fmt::format("{}: {}", failed ? "FAILED" : "unsupported", omission.reason),
                    std::min(nameColumns_ + 2, style_.within(kConsoleColumns).columns / 2));
  return failed ? style_.red(text) : style_.dim(text);
}

}  // namespace clgauge
