#include "tables/table_layout.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <regex>

#include "common/text.hpp"
#include "tables/device_words.hpp"
#include "tables/table_cells.hpp"
#include "tables/table_units.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kSeparators = ",;\t|:~^!\x1F ";
constexpr std::size_t kLongestHeader = 100'000;
// The library's regular expressions recurse on each letter, so they see no more than this.
constexpr std::size_t kLongestMatched = 200;

using Cells = std::vector<std::string>;
using Column = std::string TableEntry::*;  // null for a column that is ignored

struct Header {
  std::size_t line = 0;
  char separator = ',';
  Cells cells;
  std::vector<Column> columns;
  std::string unit;  // from "peak (GB/s)"

  std::size_t indexOf(Column column) const {
    return std::find(columns.begin(), columns.end(), column) - columns.begin();
  }
  bool has(Column column) const { return indexOf(column) < columns.size(); }
};

bool matches(std::string_view text, const std::regex& pattern) {
  return text.size() <= kLongestMatched && std::regex_match(text.begin(), text.end(), pattern);
}

// Such as "GPU", "card model" or "device_name", and not "GPU clock".
bool isDeviceHeading(std::string_view heading) {
  static const std::regex kHeading(
      " (for |target |graphics )?((device|gpu|cpu|card|accelerator|processor|chip|board|product|"
      "model|hardware|sku)s? ?)+((name|type)s? )?");
  return matches(wordsOfName(heading), kHeading);
}

Header asHeader(std::string_view text, std::size_t line, char separator,
                std::string_view valueColumn) {
  const std::map<std::string_view, Column> columnNamed = {
      {"metric", &TableEntry::metric}, {valueColumn, &TableEntry::value},
      {"type", &TableEntry::type},     {"data type", &TableEntry::type},
      {"param", &TableEntry::params},  {"parameter", &TableEntry::params},
      {"unit", &TableEntry::unit}};
  Header header{line, separator, takeRecord(text, separator).cells};
  for (const std::string& cell : header.cells) {
    const auto open = cell.find_first_of("([");
    std::string name = keywordOf(cell.substr(0, open));
    if (name.ends_with('s')) name.pop_back();
    const Column other = isDeviceHeading(name) ? &TableEntry::device : nullptr;
    header.columns.push_back(columnNamed.contains(name) ? columnNamed.at(name) : other);
    if (name == valueColumn && open != std::string::npos) {
      header.unit = trimmed(cell.substr(open + 1, cell.find_first_of(")]", open) - open - 1));
    }
  }
  return header;
}

// A title such as "Peak per metric" looks like a header with blanks between its cells, so one with
// any other separator wins.
Header findHeader(const std::vector<std::string>& lines, std::string_view valueColumn) {
  std::optional<Header> blankSeparated;
  std::size_t lineWithMetric = 0;
  for (std::size_t number = 1; number <= lines.size(); ++number) {
    const std::string& line = lines[number - 1];
    if (line.size() > kLongestHeader || !containsIgnoringCase(line, "metric")) continue;
    for (const char separator : kSeparators) {
      if (line.find(separator) == std::string::npos) continue;
      Header header = asHeader(line, number, separator, valueColumn);
      if (!header.has(&TableEntry::metric)) continue;
      lineWithMetric = number;
      if (!header.has(&TableEntry::value)) continue;
      if (separator != ' ') return header;
      if (!blankSeparated || !blankSeparated->has(&TableEntry::unit)) blankSeparated = header;
    }
  }
  if (blankSeparated) return *blankSeparated;
  if (lineWithMetric != 0) rejectLine(lineWithMetric, "the header has no '{}' column", valueColumn);
  throw InputError(
      fmt::format("no header with the columns 'metric' and '{0}'; expected CSV that starts with "
                  "metric,type,{0},unit",
                  valueColumn));
}

// Empty, or the dashes that stand for nothing and rule off a Markdown header.
bool isFiller(std::string_view cell) {
  return cell.find_first_not_of("-:=+ ") == std::string_view::npos;
}

// A spreadsheet's errors, such as #REF! and #N/A, and a line's number, such as #1, are no comments.
bool isComment(std::string_view cell) {
  const auto codeEnd = cell.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/!?", 1);
  return cell == "#" || (cell.starts_with('#') && codeEnd != std::string_view::npos);
}

// An unquoted `3,352` between commas, or `3 352` between blanks, leaves its tail in the next cell.
void rejectSplitNumber(const Cells& cells, std::string_view typed, std::size_t line,
                       const Header& header) {
  const auto isDigit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  static const std::regex kOneNumber(R"(\+?\d{1,3}(,\d{1,3}| \d{3})(\.\d+)?( ?[a-zA-Z]+/s)?)");
  const std::size_t tail = header.indexOf(&TableEntry::value) + 1;
  if (tail >= cells.size() || cells[tail - 1].empty()) return;
  if (!isDigit(cells[tail - 1].back()) || !isDigit(cells[tail][0])) return;
  const std::string joined = cells[tail - 1] + header.separator + cells[tail];
  const bool hasNoPlace = cells.size() > header.columns.size() || header.cells[tail].empty() ||
                          header.columns[tail] == &TableEntry::unit;
  if (hasNoPlace && header.separator == ',') {
    rejectLine(line,
               "a comma splits the number in two cells; put it in quotes, or write it without");
  }
  if (matches(joined, kOneNumber) && typed.find(joined) != std::string_view::npos) {
    rejectLine(line,
               "{} is ambiguous: it may be one number, or two cells; write the number without the "
               "separator, or write {}.0",
               quotedCell(joined), cells[tail - 1]);
  }
}

// A column that is ignored must not be what says which device a line is for.
void rejectIgnoredDevice(const Cells& cells, std::size_t line, const Header& header) {
  static const std::regex kRemarks(".*(note|comment|remark|source).*");
  static const std::regex kDevice(
      R"( ((nvidia|amd|intel|tesla|geforce|quadro|radeon|instinct|arc|t4|l4|l40s?|g?[abhv]\d{2,3}s?|)"
      R"(mi\d{2,3}[ax]?|gfx\w+|(rtx|gtx|rx) ?a?\d{3,4}) )+((pcie|sxm\d?|nvl|ti|xtx?|\d+ ?gb) )*)");
  if (header.has(&TableEntry::device)) return;
  for (std::size_t i = 0; i < std::min(cells.size(), header.columns.size()); ++i) {
    if (header.columns[i] != nullptr || !matches(wordsOfName(cells[i]), kDevice)) continue;
    if (matches(wordsOfName(header.cells[i]), kRemarks)) continue;
    rejectLine(line, "{} names a device in the column {}; call that column 'device', or 'note'",
               quotedCell(cells[i]), quotedCell(header.cells[i]));
  }
}

TableEntry entryOf(const Cells& cells, std::size_t line, const Header& header) {
  // Blanks cannot mark an empty cell, so a short line is taken to leave out the optional ones.
  std::vector<Column> columns = header.columns;
  for (const Column optional : {&TableEntry::params, &TableEntry::device, &TableEntry::type}) {
    if (header.separator == ' ' && cells.size() < columns.size()) std::erase(columns, optional);
  }
  TableEntry entry{.line = line, .unit = header.unit};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (isFiller(cells[i])) continue;
    if (i >= columns.size()) {
      rejectLine(
          line,
          "{} is past the header's last column; put a cell that holds the separator in quotes",
          quotedCell(cells[i]));
    }
    if (columns[i] != nullptr) entry.*columns[i] = cells[i];
  }
  return entry;
}

// A title or caption that does so was meant as an entry, and must not be lost.
bool startsWithMetric(std::string_view cell, const std::map<std::string, Unit>& metrics) {
  const std::string text = keywordOf(cell);
  const auto wordEnd = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
  return metrics.contains(text.substr(0, wordEnd));
}

// What a line that was meant as an entry has, however badly it was typed.
struct Signs {
  bool metric = false;  // or a word that is nearly one
  bool number = false;
  bool figure = false;  // a number with the unit of a rate or a time
};

Signs signsIn(std::string_view text, const std::map<std::string, Unit>& metrics) {
  constexpr std::size_t kTellingLetters = 7;
  static const std::regex kPiece(R"(([a-z][a-z0-9_]*)|\d[\d.,]*(?= ?([a-z][a-z/_]*)?))");
  const std::string line = lowerCase(text.substr(0, kLongestMatched));
  Signs signs;
  for (std::sregex_iterator piece(line.begin(), line.end(), kPiece), end; piece != end; ++piece) {
    if (const std::string word = piece->str(1); !word.empty()) {
      const std::string start = word.substr(0, kTellingLetters);
      const auto near = metrics.lower_bound(start);
      signs.metric |=
          metrics.contains(word) || (start.size() == kTellingLetters && near != metrics.end() &&
                                     near->first.starts_with(start));
      continue;
    }
    const auto unit = parseTableUnit(piece->str(2));
    signs.number = true;
    signs.figure |= unit && unit->quantity != Quantity::Bytes;
  }
  return signs;
}

}  // namespace

TableEntries tableEntries(std::string_view text, std::string_view valueColumn,
                          const std::map<std::string, Unit>& metrics) {
  const std::string plain = plainText(text);
  if (trimmed(plain).empty()) throw InputError("the file is empty");
  const std::vector<std::string> lines = split(plain, '\n');
  const Header header = findHeader(lines, valueColumn);
  for (std::size_t i = 0; i < header.columns.size(); ++i) {
    if (header.columns[i] == nullptr || header.indexOf(header.columns[i]) == i) continue;
    rejectLine(header.line, "the column {} appears twice, first as {}; keep or rename one",
               quotedCell(header.cells[i]),
               quotedCell(header.cells[header.indexOf(header.columns[i])]));
  }

  // Titles are read a line at a time, since their quotes need not close. Sorting a sheet with its
  // header leaves entries among them.
  std::string_view rest = plain;
  std::size_t nextLine = 1;
  for (; nextLine < header.line; ++nextLine) {
    std::string_view title = lines[nextLine - 1];
    rest.remove_prefix(title.size() + 1);
    const Signs signs = signsIn(title, metrics);
    Cells cells = takeRecord(title, header.separator).cells;
    cells.resize(header.columns.size());
    const std::string& metric = cells[header.indexOf(&TableEntry::metric)];
    const bool hasValue = !isFiller(cells[header.indexOf(&TableEntry::value)]);
    if (isComment(cells.front())) continue;
    if ((startsWithMetric(metric, metrics) && hasValue) || (signs.metric && signs.figure)) {
      rejectLine(nextLine, "{} stands above the header",
                 quotedCell(metric.empty() ? cells.front() : metric));
    }
  }

  TableEntries table{.separator = header.separator};
  while (!rest.empty()) {
    const char* start = rest.data();
    const auto [cells, quoteLeftOpen] = takeRecord(rest, header.separator);
    const std::size_t line = nextLine;
    nextLine += std::count(start, rest.data(), '\n');
    if (quoteLeftOpen) rejectLine(line, "a quote is never closed");
    const auto first = std::find_if_not(cells.begin(), cells.end(), isFiller);
    if (first == cells.end() || cells == header.cells || isComment(cells.front())) continue;
    const bool isCaption = std::all_of(first + 1, cells.end(), isFiller);
    if (!isCaption) {
      rejectSplitNumber(cells, {start, rest.data()}, line, header);
      rejectIgnoredDevice(cells, line, header);
      table.entries.push_back(entryOf(cells, line, header));
      continue;
    }
    const Signs signs = signsIn(*first, metrics);
    const bool isValue =
        first - cells.begin() == std::ptrdiff_t(header.indexOf(&TableEntry::value));
    if (startsWithMetric(*first, metrics) || signs.figure ||
        (signs.number && (signs.metric || (isValue && first != cells.begin())))) {
      rejectLine(line,
                 "{} has no {} cell beside a metric; use the header's separator, or start a remark "
                 "with #",
                 quotedCell(*first), valueColumn);
    }
  }
  return table;
}

}  // namespace clgauge
