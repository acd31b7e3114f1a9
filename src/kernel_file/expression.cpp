#include "kernel_file/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

bool isWhole(long double value) { return value == std::floor(value); }

// A whole number keeps all of its 64 bits.
std::optional<long double> literalOf(std::string_view word) {
  const bool isHexadecimal = lowerCase(word).starts_with("0x");
  const char* end = word.data() + word.size();
  std::uint64_t whole = 0;
  const auto [stop, error] =
      std::from_chars(word.data() + (isHexadecimal ? 2 : 0), end, whole, isHexadecimal ? 16 : 10);
  if (error == std::errc() && stop == end) return whole;
  return parseNumber(word);
}

// One method for each of C's levels of precedence, from the loosest.
class Evaluator {
 public:
  Evaluator(std::string_view text, const Parameters& parameters, Division division)
      : rest_(text), parameters_{"", parameters}, division_(division) {}

  long double whole() {
    const long double value = either();
    if (trimmed(rest_).empty()) return value;
    throw InputError(fmt::format("an operator is missing before {}", quotedCell(trimmed(rest_))));
  }

 private:
  bool takes(std::string_view sign) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  long double either() {
    long double value = both();
    while (takes("||")) value = both() != 0 || value != 0 ? 1 : 0;
    return value;
  }

  long double both() {
    long double value = comparison();
    while (takes("&&")) value = comparison() != 0 && value != 0 ? 1 : 0;
    return value;
  }

  long double comparison() {
    const long double left = sum();
    for (const std::string_view sign : {"==", "!=", "<=", ">=", "<", ">"}) {
      if (!takes(sign)) continue;
      const long double right = sum();
      const char relation = left < right ? '<' : left > right ? '>' : '=';
      const bool holds = sign == "!=" ? relation != '=' : sign.find(relation) != sign.npos;
      return holds ? 1 : 0;
    }
    return left;
  }

  long double sum() {
    for (long double value = product();;) {
      if (takes("+")) {
        value += product();
      } else if (takes("-")) {
        value -= product();
      } else {
        return value;
      }
    }
  }

  long double product() {
    for (long double value = factor();;) {
      if (takes("*")) {
        value *= factor();
      } else if (takes("%")) {
        value = std::fmod(value, divisor());
      } else if (takes("/")) {
        const long double by = divisor();
        const bool rounds = division_ == Division::RoundsDown && isWhole(value) && isWhole(by);
        value = rounds ? std::trunc(value / by) : value / by;
      } else {
        return value;
      }
    }
  }

  long double divisor() {
    const long double value = factor();
    if (value == 0) throw InputError("it divides by zero");
    return value;
  }

  long double factor() {
    constexpr int kDeepest = 64;
    if (++depth_ > kDeepest) throw InputError(fmt::format("it nests deeper than {}", kDeepest));
    long double value = 0;
    if (takes("(")) {
      value = either();
      if (!takes(")")) throw InputError("a bracket is not closed");
    } else if (takes("-")) {
      value = -factor();
    } else if (takes("!")) {
      value = factor() == 0 ? 1 : 0;
    } else {
      value = valueOf(word());
    }
    --depth_;
    return value;
  }

  std::string_view word() {
    const auto isPart = [&](std::size_t at) {
      const auto letter = static_cast<unsigned char>(rest_[at]);
      if (std::isalnum(letter) != 0 || letter == '_' || letter == '.') return true;
      // The sign of an exponent, as in 1e-3.
      return (letter == '-' || letter == '+') && at > 1 && std::tolower(rest_[at - 1]) == 'e' &&
             parseNumber(rest_.substr(0, at - 1)).has_value();
    };
    std::size_t length = 0;
    while (length < rest_.size() && isPart(length)) ++length;
    if (length == 0) {
      throw InputError(rest_.empty() ? "a number is missing at its end"
                                     : "a number is missing before " + quotedCell(rest_));
    }
    return std::exchange(rest_, rest_.substr(length)).substr(0, length);
  }

  long double valueOf(std::string_view name) const {
    if (const auto value = literalOf(parameters_.find(name).value_or(std::string(name)))) {
      return *value;
    }
    throw InputError(
        fmt::format("{} is neither a number nor a parameter that is one", quotedCell(name)));
  }

  std::string_view rest_;
  RowName parameters_;
  Division division_;
  int depth_ = 0;
};

}  // namespace

long double evaluate(std::string_view expression, const Parameters& parameters, Division division) {
  // A plain product such as "3 / 2 * N" is a fraction of N, wherever that comes out whole.
  if (division == Division::RoundsDown && expression.find_first_of("()+%<>=") == expression.npos) {
    const long double exact = Evaluator(expression, parameters, Division::Exact).whole();
    if (std::abs(exact - std::round(exact)) <= 1e-18L * std::abs(exact)) return std::round(exact);
  }
  return Evaluator(expression, parameters, division).whole();
}

}  // namespace clgauge
