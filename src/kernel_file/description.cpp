#include "kernel_file/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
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
  return source.npos;
}

}  // namespace

bool isMadeOf(std::string_view word, std::string_view moreLetters) {
  const std::string letters = fmt::format("{}{}", kIdentifierLetters, moreLetters);
  return !word.empty() && word.size() <= kLongestName &&
         word.find_first_not_of(letters) == std::string_view::npos;
}

bool hasDescription(std::string_view source) { return startOfDescription(source) != source.npos; }

toml::table descriptionIn(std::string_view source) {
  if (!hasDescription(source)) {
    rejectLine(1, "no description; start the file with a comment that begins /* clgauge");
  }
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
  return {table().at(key), key, *parameters_};
}

std::vector<std::string> Field::keys() const {
  std::vector<std::string> names;
  for (const auto& entry : table()) names.emplace_back(entry.first.str());
  std::sort(names.begin(), names.end(), [&](const std::string& one, const std::string& other) {
    return table().at(one).source().begin < table().at(other).source().begin;
  });
  return names;
}

bool Field::isOn(const std::string& key) const {
  if (!has(key)) return false;
  if (const auto* truth = table().at(key).as_boolean()) return truth->get();
  (*this)[key].reject(fmt::format("'{}' needs true or false", key));
}

void Field::requireKeysAmong(const std::vector<std::string>& known) const {
  for (const std::string& key : keys()) {
    if (std::find(known.begin(), known.end(), key) != known.end()) continue;
    (*this)[key].reject(fmt::format("unknown key {}{}", quotedCell(key), didYouMean(key, known)));
  }
}

void Field::requireOnly(std::string_view thing, const std::vector<std::string>& allowed) const {
  for (const std::string& key : keys()) {
    if (std::find(allowed.begin(), allowed.end(), key) != allowed.end()) continue;
    (*this)[key].reject(
        fmt::format("{} takes no {}{}", thing, quotedCell(key), didYouMean(key, allowed)));
  }
}

std::vector<Field> Field::elements(std::size_t most, std::size_t least) const {
  std::vector<Field> fields;
  if (const toml::array* list = node_->as_array()) {
    for (const toml::node& element : *list) fields.emplace_back(element, key_, *parameters_);
  } else {
    fields.push_back(*this);
  }
  if (fields.size() >= least && fields.size() <= most) return fields;
  reject(fmt::format("'{}' has {} entries, and takes {}", key_, fields.size(),
                     least == most ? fmt::to_string(most) : fmt::format("{} to {}", least, most)));
}

std::string Field::text() const {
  if (!node_->is_string()) reject(fmt::format("'{}' needs a text in quotes", key_));
  std::string text = unshielded(node_->as_string()->get());
  for (const Parameter& parameter : *parameters_) {
    const std::string mark = '{' + parameter.name + '}';
    for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at)) {
      text.replace(at, mark.size(), parameter.value);
    }
  }
  return text;
}

std::string Field::word(std::string_view moreLetters) const {
  std::string given = text();
  if (isMadeOf(given, moreLetters)) return given;
  reject(fmt::format("{} must be 1 to {} letters, digits and signs of _{}", quotedCell(given),
                     kLongestName, moreLetters));
}

std::filesystem::path Field::pathIn(const std::filesystem::path& folder) const {
  std::string name = text();
  if (name.empty() || printable(name) != name) {
    reject(fmt::format("{} is not the name of a file", quotedCell(name)));
  }
  std::replace(name.begin(), name.end(), '\\', '/');
  return (folder / name).lexically_normal();
}

std::size_t Field::choiceAmong(const std::vector<std::string>& names) const {
  const std::string given = text();
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (lowerCase(names[index]) == lowerCase(given)) return index;
  }
  const std::string guess = didYouMean(given, names);
  reject(
      fmt::format("'{}' is {}{}", key_, quotedCell(given),
                  guess.empty() ? fmt::format(", and takes {}", fmt::join(names, ", ")) : guess));
}

long double Field::number(Division division) const {
  if (node_->is_integer()) return node_->as_integer()->get();
  if (node_->is_floating_point()) return node_->as_floating_point()->get();
  if (!node_->is_string()) reject(fmt::format("'{}' needs a number", key_));
  try {
    return evaluate(plainText(text()), *parameters_, division);
  } catch (const InputError& error) {
    reject(fmt::format("in '{}', {}", key_, error.what()));
  }
}

std::uint64_t Field::count(std::uint64_t most, std::uint64_t least) const {
  const long double value = number(Division::RoundsDown);
  if (value >= least && value <= most && value == std::floor(value)) {
    return static_cast<std::uint64_t>(value);
  }
  reject(fmt::format("'{}' is {}, and must be a whole number from {} to {}", key_,
                     static_cast<double>(value), least, most));
}

}  // namespace clgauge
