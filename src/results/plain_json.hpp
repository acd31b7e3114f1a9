#pragma once

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

namespace clgauge {

// Reads JSON whose strings are printable ASCII without escapes, as nearly every result's are, and
// gives the events of nlohmann's SAX interface. The library's lexer makes two calls for each
// character, which is most of the time of a command on many files. Anything else, valid or not, is
// left to the library: this stops there. `Events` must bound the nesting.
template <typename Events>
class PlainJsonScanner {
 public:
  PlainJsonScanner(std::string_view text, Events& events) : rest_(text), events_(events) {}

  // False if it stopped. The events up to that place have then been given.
  bool scan() { return value() && next() == '\0' && rest_.empty(); }

 private:
  static bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

  // The next character that is not white space, which stays unread; 0 at the end.
  char next() {
    const auto isBlank = [](char letter) { return letter == ' ' || letter == '\n'; };
    while (!rest_.empty() && isBlank(rest_.front())) rest_.remove_prefix(1);
    return rest_.empty() ? '\0' : rest_.front();
  }

  bool take(char sign) {
    if (next() != sign) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool string() {
    if (!take('"')) return false;
    const auto end = std::ranges::find_if(rest_, [](char letter) {
      return letter == '"' || letter == '\\' || letter < ' ' || letter > '~';
    });
    text_.assign(rest_.data(), end - rest_.begin());
    rest_.remove_prefix(text_.size());
    return rest_.starts_with('"') && take('"');
  }

  // from_chars takes more than JSON does, such as "inf", "01" and "1.".
  bool number() {
    double figure = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), figure);
    if (error != std::errc()) return false;
    std::string_view digits(rest_.data(), end);
    rest_.remove_prefix(digits.size());
    if (digits == "-0") return false;  // the library reads it as a whole number, without the sign
    if (digits.starts_with('-')) digits.remove_prefix(1);
    const auto isDigitAt = [&](std::size_t at) {
      return at < digits.size() && isDigit(digits[at]);
    };
    const std::size_t point = digits.find('.');
    return isDigitAt(0) && !(digits[0] == '0' && isDigitAt(1)) &&
           (point == digits.npos || isDigitAt(point + 1)) && events_.number_float(figure, text_);
  }

  bool member() { return string() && events_.key(text_) && take(':') && value(); }

  bool items(bool (PlainJsonScanner::*item)(), char closing) {
    if (take(closing)) return true;
    do {
      if (!(this->*item)()) return false;
    } while (take(','));
    return take(closing);
  }

  bool value() {
    if (next() == '"') return string() && events_.string(text_);
    if (take('{')) {
      return events_.start_object(0) && items(&PlainJsonScanner::member, '}') &&
             events_.end_object();
    }
    if (take('[')) {
      return events_.start_array(0) && items(&PlainJsonScanner::value, ']') && events_.end_array();
    }
    if (isDigit(next()) || next() == '-') return number();
    if (take("true")) return events_.boolean(true);
    if (take("false")) return events_.boolean(false);
    return take("null") && events_.null();
  }

  std::string_view rest_;
  Events& events_;
  std::string text_;  // the last string
};

}  // namespace clgauge
