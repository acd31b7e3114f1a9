#include "results/code_entries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/text.hpp"

namespace clgauge {
namespace {

std::vector<std::string> linesOfCode(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  std::erase(lines, "");
  for (std::string& line : lines) line = printable(line);
  return lines;
}

std::optional<std::uint64_t> asCount(std::optional<double> number) {
  if (!number || !(*number >= 0 && *number < 0x1p63)) return std::nullopt;
  return static_cast<std::uint64_t>(*number);
}

}  // namespace

Json entriesOfCode(const CodeByRow& code) {
  Json entries = Json::array();
  for (const auto& [row, ofRow] : code) {
    if (ofRow.kernels.empty()) entries.push_back({{"row", row}, {"missing", ofRow.missing}});
    for (const KernelCode& kernel : ofRow.kernels) {
      Json entry = {{"row", row},
                    {"kernel", kernel.name},
                    {"group", fmt::to_string(fmt::join(kernel.group, "x"))},
                    {"launches", kernel.launches},
                    {"instruction_set", kernel.instructionSet},
                    {"finished_by", kernel.finishedBy},
                    {"missing", kernel.missing}};
      for (const auto& [key, value] : kernel.figures) entry[key] = value;
      entry["text"] = fmt::to_string(fmt::join(kernel.lines, "\n"));
      entry["data"] = fmt::to_string(fmt::join(kernel.data, "\n"));
      entries.push_back(std::move(entry));
    }
  }
  return entries;
}

void addCodeEntry(const JsonRecord& entry, CodeByRow& code) {
  RowCode& ofRow = code[printable(entry.text("row"))];
  if (entry.text("kernel").empty()) {
    ofRow.missing = printable(entry.text("missing"));
    return;
  }
  KernelCode kernel{.name = printable(entry.text("kernel")),
                    .launches = asCount(entry.number("launches")).value_or(1),
                    .instructionSet = printable(entry.text("instruction_set")),
                    .lines = linesOfCode(entry.text("text")),
                    .data = linesOfCode(entry.text("data")),
                    .finishedBy = printable(entry.text("finished_by")),
                    .missing = printable(entry.text("missing"))};
  for (const std::string& size : split(entry.text("group"), 'x')) {
    if (const auto items = asCount(parseNumber(size))) kernel.group.push_back(*items);
  }
  for (const auto& [key, value] : entry.members) {
    const auto figure = asCount(entry.number(key));
    if (figure && key != "launches") kernel.figures[printable(key)] = *figure;
  }
  ofRow.kernels.push_back(std::move(kernel));
}

}  // namespace clgauge
