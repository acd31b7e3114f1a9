#include "results/json_records.hpp"

#include <fmt/format.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "common/text.hpp"

namespace clgauge {
namespace {

// RapidJSON reads, because nlohmann's lexer was most of the time of a command on many files.
class RecordCollector : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, RecordCollector> {
 public:
  explicit RecordCollector(const RecordVisitor& visit) : visit_(visit) {}

  bool hasBegun() const { return !open_.empty() || closedRoot_; }

  // NOLINTBEGIN(readability-identifier-naming): the library's names
  bool Null() { return add(std::monostate()); }
  bool Bool(bool value) { return add(value); }
  bool String(const char* text, unsigned size, bool) { return add(std::string(text, size)); }
  bool StartObject() { return open(Container::Object); }
  bool StartArray() { return open(Container::Array); }
  bool EndObject(unsigned) { return close(); }
  bool EndArray(unsigned) { return close(); }

  // The library's own conversion can be off in the last place.
  bool RawNumber(const char* digits, unsigned size, bool) {
    double value = 0;
    return std::from_chars(digits, digits + size, value).ec == std::errc() ? add(value) : Null();
  }

  bool Key(const char* name, unsigned size, bool) {
    key_.assign(name, size);
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  static constexpr std::size_t kKeptLevels = 4;
  static constexpr std::size_t kMostMembers = 100'000;

  bool inKeptContainer() const {
    return open_.back() == Container::Object ? open_.size() <= kKeptLevels : open_.size() == 2;
  }

  template <typename Value>
  bool add(Value value) {
    if (open_.empty()) throw InputError("not a result file: it is not a JSON object");
    if (!inKeptContainer()) return true;
    if (open_.back() == Container::Array && !std::is_same_v<Value, std::string>) return true;
    auto& members = records_.at(open_.size() - 1).members;
    if (members.size() == kMostMembers) {
      throw InputError(fmt::format("an object has more than {} keys", kMostMembers));
    }
    members.emplace_back(key_, std::move(value));
    return true;
  }

  bool open(Container container) {
    if (open_.size() == kMostNesting) {
      throw InputError(fmt::format("nested more than {} levels deep", kMostNesting));
    }
    if (!open_.empty() || container == Container::Array) {
      add(container);
      path_.push_back(open_.back() == Container::Object ? key_ : "");
    }
    open_.push_back(container);
    return true;
  }

  bool close() {
    if (inKeptContainer()) {
      JsonRecord& record = records_.at(open_.size() - 1);
      visit_(path_, record);
      record.members.clear();
    }
    open_.pop_back();
    closedRoot_ = open_.empty();
    if (!closedRoot_) path_.pop_back();
    return true;
  }

  const RecordVisitor& visit_;
  std::vector<Container> open_;
  JsonPath path_;
  std::array<JsonRecord, kKeptLevels> records_;
  std::string key_;
  bool closedRoot_ = false;
};

// With its quotes; all of `text` if the string never ends.
std::string_view leadingString(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return text.substr(0, end + 1);
}

// Where a string's backslashes aren't JSON's escapes, they stand for themselves.
std::string withValidEscapes(const std::string& string) {
  if (!string.ends_with('"') || string.find('\\') == std::string::npos ||
      nlohmann::json::accept(string))
    return string;
  return nlohmann::json(string.substr(1, string.size() - 2)).dump();
}

std::size_t leadingNonNumber(std::string_view text) {
  for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity", "nan(ind)",
                                      "-nan(ind)", "nan", "-nan", "inf", "-inf"}) {
    if (text.starts_with(word)) return word.size();
  }
  return 0;
}

}  // namespace

const JsonRecord::Value* JsonRecord::find(std::string_view key) const {
  for (const auto& [name, value] : members) {
    if (name == key) return &value;
  }
  return nullptr;
}

std::optional<double> JsonRecord::number(std::string_view key) const {
  const auto* value = std::get_if<double>(find(key));
  return value == nullptr ? std::nullopt : std::optional(*value);
}

std::string_view JsonRecord::text(std::string_view key) const {
  const auto* value = std::get_if<std::string>(find(key));
  return value == nullptr ? std::string_view() : *value;
}

bool JsonRecord::isTrue(std::string_view key) const {
  const auto* value = std::get_if<bool>(find(key));
  return value != nullptr && *value;
}

void visitJsonRecords(std::string_view text, const RecordVisitor& visit) {
  if (trimmed(text).empty()) throw InputError("the file is empty");
  RecordCollector collector(visit);
  // It reads on past the end of a character that is cut off.
  std::string copy = fmt::format("{}{}", text, std::string(4, '\0'));
  rapidjson::InsituStringStream stream(copy.data());
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseValidateEncodingFlag |
                              rapidjson::kParseNumbersAsStringsFlag;
  const bool isValid = !rapidjson::Reader().Parse<kFlags>(stream, collector).IsError();
  const bool reachedEnd = stream.Tell() >= text.size();
  if (isValid && reachedEnd) return;
  if (!collector.hasBegun()) throw InputError("not a result file: it is not JSON");
  if (reachedEnd) throw InputError("cut off: the JSON ends in the middle");
  throw JsonSyntaxError(fmt::format("not valid JSON at line {}",
                                    1 + std::ranges::count(text.substr(0, stream.Tell()), '\n')));
}

std::string repairedJson(std::string_view text) {
  std::string repaired;
  repaired.reserve(text.size());
  while (!text.empty()) {
    const std::size_t plain = std::min(text.find_first_of("\"NIni-"), text.size());
    repaired += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.starts_with('"')) {
      const std::string_view string = leadingString(text);
      repaired += withValidEscapes(printable(string));
      text.remove_prefix(string.size());
    } else if (const std::size_t length = leadingNonNumber(text)) {
      repaired += "null";
      text.remove_prefix(length);
    } else if (!text.empty()) {
      repaired += text.front();
      text.remove_prefix(1);
    }
  }
  return repaired;
}

}  // namespace clgauge
