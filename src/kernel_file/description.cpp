#include "kernel_file/description.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"
#include "kernel_file/kernel_file.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kMark = "clgauge";

// toml++ up to 3.4 has undefined behaviour for some letters outside quotes, é among them. They
// pass through it as characters for private use.
constexpr char32_t kPrivatePlane = 0xF0000;

bool needsShield(char32_t code) {
  return (code > 0xA0 && code < 0x500) || (code >= 0xFB00 && code < 0xFF00);
}

std::string shielded(std::string_view line) {
  std::u32string characters = utf8::utf8to32(printable(line));
  for (char32_t& code : characters) {
    if (code == U'\u00A0') code = ' ';  // pasted from a web page
    if (needsShield(code)) code += kPrivatePlane;
  }
  return utf8::utf32to8(characters);
}

std::string unshielded(std::string_view text) {
  std::u32string characters = utf8::utf8to32(text);
  for (char32_t& code : characters) {
    if (needsShield(code - kPrivatePlane)) code -= kPrivatePlane;
  }
  return utf8::utf32to8(characters);
}

// Where the text after `/* clgauge` starts. A licence may come before it.
std::size_t startOfDescription(std::string_view source) {
  for (auto at = source.find("/*"); at != source.npos; at = source.find("/*", at + 2)) {
    const auto word = std::min(source.find_first_not_of("* \t\n", at + 2), source.size());
    if (lowerCase(source.substr(word, kMark.size())) == kMark) return word + kMark.size();
  }
  rejectLine(1, "no description; start the file with a comment that begins /* clgauge");
}

}  // namespace

toml::table descriptionIn(std::string_view source) {
  const std::size_t start = startOfDescription(source);
  const std::size_t linesAbove = std::count(source.begin(), source.begin() + start, '\n');
  const std::size_t end = source.find("*/", start);
  if (end == source.npos) rejectLine(linesAbove + 1, "the description has no closing */");
  if (end - start > kMostDescriptionBytes) {
    rejectLine(linesAbove + 1, "the description is longer than {}",
               formatByteSize(kMostDescriptionBytes));
  }
  // Empty lines stand for those above, so that the library counts lines as the file does.
  std::string text(linesAbove, '\n');
  for (const std::string& line : split(source.substr(start, end - start), '\n')) {
    // Editors put a star before each line of a comment.
    text += shielded(line.substr(std::min(line.find_first_not_of("* \t"), line.size()))) + '\n';
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    rejectLine(error.source().begin.line, "the description is not TOML: {}", error.description());
  }
}

void Field::reject(const std::string& cause) const { rejectLine(line(), "{}", cause); }

const toml::table& Field::table() const {
  if (!node_->is_table()) reject(fmt::format("'{}' needs a table: {{ key = value, ... }}", key_));
  return *node_->as_table();
}

Field Field::operator[](const std::string& key) const {
  if (!has(key)) reject(fmt::format("'{}' is missing", key));
  return {table().at(key), key};
}

std::vector<std::string> Field::keys() const {
  std::vector<std::string> names;
  for (const auto& entry : table()) names.emplace_back(entry.first.str());
  std::sort(names.begin(), names.end(), [&](const std::string& one, const std::string& other) {
    return table().at(one).source().begin < table().at(other).source().begin;
  });
  return names;
}

void Field::requireKeysAmong(const std::vector<std::string>& known) const {
  for (const std::string& key : keys()) {
    if (std::find(known.begin(), known.end(), key) != known.end()) continue;
    (*this)[key].reject(fmt::format("unknown key {}; did you mean '{}'?", quotedCell(key),
                                    nearestChoice(key, known)));
  }
}

std::vector<Field> Field::elements(std::size_t most) const {
  if (!node_->is_array()) return {*this};
  std::vector<Field> fields;
  for (const toml::node& element : *node_->as_array()) fields.emplace_back(element, key_);
  if (fields.empty() || fields.size() > most) {
    reject(fmt::format("'{}' has {} entries, and takes 1 to {}", key_, fields.size(), most));
  }
  return fields;
}

std::string Field::text() const {
  if (!node_->is_string()) reject(fmt::format("'{}' needs a text in quotes", key_));
  return unshielded(node_->as_string()->get());
}

bool Field::isOn() const {
  if (!node_->is_boolean()) reject(fmt::format("'{}' needs true or false", key_));
  return node_->as_boolean()->get();
}

long double Field::factor(std::string_view word, const Parameters& parameters) const {
  const std::string value = RowName{"", parameters}.find(word).value_or(std::string(word));
  if (const auto parsed = parseNumber(value)) return *parsed;
  reject(fmt::format("in '{}', {} is neither a number nor a parameter that is one", key_,
                     quotedCell(word)));
}

long double Field::number(const Parameters& parameters) const {
  if (node_->is_integer()) return node_->as_integer()->get();
  if (node_->is_floating_point()) return node_->as_floating_point()->get();
  if (!node_->is_string()) reject(fmt::format("'{}' needs a number", key_));
  long double numerator = 1;
  long double denominator = 1;
  for (const std::string& term : split(text(), '*')) {
    const auto words = split(term, '/');
    numerator *= factor(trimmed(words.front()), parameters);
    for (std::size_t i = 1; i < words.size(); ++i) {
      denominator *= factor(trimmed(words[i]), parameters);
    }
  }
  if (denominator == 0) reject(fmt::format("'{}' divides by zero", key_));
  return numerator / denominator;
}

std::uint64_t Field::count(const Parameters& parameters, std::uint64_t most) const {
  const long double value = number(parameters);
  if (value >= 1 && value <= most && value == std::floor(value)) {
    return static_cast<std::uint64_t>(value);
  }
  reject(fmt::format("'{}' is {}, and must be a whole number from 1 to {}", key_,
                     static_cast<double>(value), most));
}

}  // namespace clgauge
