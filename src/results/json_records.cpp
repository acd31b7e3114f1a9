#include "results/json_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "results/plain_json.hpp"

namespace clgauge {
namespace {

class RecordCollector final : public nlohmann::json::json_sax_t {
 public:
  RecordCollector(std::string_view text, const RecordVisitor& visit) : text_(text), visit_(visit) {}

  bool null() override { return add(std::monostate()); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(static_cast<double>(value)); }
  bool number_float(number_float_t value, const string_t&) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t&) override { return true; }
  bool start_object(std::size_t) override { return open(Container::Object); }
  bool start_array(std::size_t) override { return open(Container::Array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    key_ = name;
    return true;
  }

  bool parse_error(std::size_t position, const std::string&,
                   const nlohmann::json::exception&) override {
    if (open_.empty() && !closedRoot_) throw InputError("not a result file: it is not JSON");
    if (position > text_.size()) throw InputError("cut off: the JSON ends in the middle");
    const auto before = text_.substr(0, position);
    throw JsonSyntaxError(fmt::format("not valid JSON at line {}",
                                      1 + std::count(before.begin(), before.end(), '\n')));
  }

 private:
  static constexpr std::size_t kKeptLevels = 4;
  static constexpr std::size_t kMostMembers = 100'000;

  bool inKeptContainer() const {
    return open_.back() == Container::Object ? open_.size() <= kKeptLevels : open_.size() == 2;
  }

  template <typename Value>
  bool add(const Value& value) {
    if (open_.empty()) throw InputError("not a result file: it is not a JSON object");
    if (!inKeptContainer()) return true;
    if (open_.back() == Container::Array && !std::is_same_v<Value, string_t>) return true;
    auto& members = records_.at(open_.size() - 1).members;
    if (members.size() == kMostMembers) {
      throw InputError(fmt::format("an object has more than {} keys", kMostMembers));
    }
    members.emplace_back(key_, value);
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

  std::string_view text_;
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
  RecordCollector collector(text, visit);
  nlohmann::json::sax_parse(text.begin(), text.end(), &collector);
}

bool visitPlainJsonRecords(std::string_view text, const RecordVisitor& visit) {
  RecordCollector collector(text, visit);
  return PlainJsonScanner(text, collector).scan();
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
