#pragma once

// toml++ asserts things that bad input makes false, such as a key after `[`, and with NDEBUG it
// has the compiler assume them. With neither, it reports such input as it does any other mistake.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <cstdint>
#include <string>
#include <vector>

#include "results/row_name.hpp"

// The TOML of a kernel file, and its values. Every mistake is an InputError that names the line.
namespace clgauge {

constexpr std::string_view kIdentifierLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

toml::table descriptionIn(std::string_view source);

// The value of one key, or one element of a list.
class Field {
 public:
  Field(const toml::node& node, std::string key) : node_(&node), key_(std::move(key)) {}

  const toml::node& node() const { return *node_; }
  std::size_t line() const { return node_->source().begin.line; }
  [[noreturn]] void reject(const std::string& cause) const;

  // For a table.
  bool has(const std::string& key) const { return table().contains(key); }
  Field operator[](const std::string& key) const;
  std::vector<std::string> keys() const;  // in the order of the file
  void requireKeysAmong(const std::vector<std::string>& known) const;

  // A single value counts as a list of one.
  std::vector<Field> elements(std::size_t most) const;
  std::string text() const;
  bool isOn() const;
  // These two also take a product or quotient of numbers and parameters, such as "N * N / 4".
  long double number(const Parameters& parameters) const;
  std::uint64_t count(const Parameters& parameters, std::uint64_t most) const;

 private:
  const toml::table& table() const;
  long double factor(std::string_view word, const Parameters& parameters) const;

  const toml::node* node_;
  std::string key_;
};

}  // namespace clgauge
