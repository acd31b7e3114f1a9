#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "common/errors.hpp"

// A result file as a stream of flat records.
namespace clgauge {

constexpr std::size_t kMostNesting = 64;

// A fault that repairedJson() may mend.
class JsonSyntaxError : public InputError {
 public:
  using InputError::InputError;
};

enum class Container { Object, Array };

// The members of one JSON object. What is nested in them is left out.
struct JsonRecord {
  using Value = std::variant<std::monostate, bool, double, std::string, Container>;
  std::vector<std::pair<std::string, Value>> members;

  // Each of these treats a member of another type as missing.
  std::optional<double> number(std::string_view key) const;
  std::string_view text(std::string_view key) const;
  bool isTrue(std::string_view key) const;

  const Value* find(std::string_view key) const;
};

// The keys that lead to an object, empty for a place in an array: {}, {"context"},
// {"benchmarks", ""} or {"summary", KEY}.
using JsonPath = std::vector<std::string>;
using RecordVisitor = std::function<void(const JsonPath&, JsonRecord&)>;

// Visits the top-level object and those up to three levels below it, each as it closes. A
// list in the top-level object is visited too, as a record of its strings. Throws InputError with
// the cause if `text` is not one JSON object.
void visitJsonRecords(std::string_view text, const RecordVisitor& visit);

// Google Benchmark writes NaN and Infinity in several spellings, which become null, and raw bytes
// in strings, which become printable. Until 2018 it did not escape the backslashes of a Windows
// path.
std::string repairedJson(std::string_view text);

}  // namespace clgauge
