#pragma once

#include <fmt/format.h>

#include <string>
#include <type_traits>

#include "render/escape.hpp"

namespace clgauge {

// Finished HTML or SVG. Text gets into it only through html(), which escapes it.
struct Html {
  std::string markup;

  bool empty() const { return markup.empty(); }
  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return std::move(first += second); }
};

template <typename Value>
using Embedded = std::conditional_t<std::is_arithmetic_v<Value>, Value, std::string>;

template <typename Value>
Embedded<Value> embedded(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else if constexpr (std::is_same_v<Value, Html>) {
    return value.markup;
  } else {
    return escapeHtml(value);
  }
}

// Fills a literal pattern: numbers and Html go in as they are, and all text escaped.
template <typename... Values>
Html html(fmt::format_string<Embedded<Values>...> pattern, const Values&... values) {
  return {fmt::format(pattern, embedded(values)...)};
}

}  // namespace clgauge
