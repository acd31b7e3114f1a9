#pragma once

// toml++ asserts things that bad input makes false, such as a key after `[`, and with NDEBUG it
// has the compiler assume them. With neither, it reports such input as it does any other mistake.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "kernel_file/expression.hpp"

// The TOML of a kernel file, and its values. Every mistake is an InputError that names the line.
namespace clgauge {

constexpr std::string_view kIdentifierLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
constexpr std::size_t kLongestName = 100;

// Whether it is an identifier's letters and `moreLetters`, and no longer than a name may be.
bool isMadeOf(std::string_view word, std::string_view moreLetters = "");

bool hasDescription(std::string_view source);
toml::table descriptionIn(std::string_view source);

// The value of one key, or one element of a list, as one row of a sweep sees it.
class Field {
 public:
  // `parameters` must outlive it, and the fields that it gives.
  Field(const toml::node& node, std::string key, const Parameters& parameters)
      : node_(&node), key_(std::move(key)), parameters_(&parameters) {}

  const toml::node& node() const { return *node_; }
  const Parameters& parameters() const { return *parameters_; }
  std::size_t line() const { return node_->source().begin.line; }
  [[noreturn]] void reject(const std::string& cause) const;

  // For a table.
  bool has(const std::string& key) const { return table().contains(key); }
  bool isOn(const std::string& key) const;  // false if it is missing
  Field operator[](const std::string& key) const;
  std::vector<std::string> keys() const;  // in the order of the file
  void requireKeysAmong(const std::vector<std::string>& known) const;
  // For keys that are known, and mean nothing for a `thing` such as "a sampler".
  void requireOnly(std::string_view thing, const std::vector<std::string>& allowed) const;

  // A single value counts as a list of one.
  std::vector<Field> elements(std::size_t most, std::size_t least = 1) const;

  // In these, {NAME} stands for a parameter's value.
  std::string text() const;
  std::string word(std::string_view moreLetters = "") const;
  std::filesystem::path pathIn(const std::filesystem::path& folder) const;
  std::size_t choiceAmong(const std::vector<std::string>& names) const;  // in any case

  // The entry of `entries` whose `name` it is.
  template <typename Entry>
  const Entry& choiceOf(const std::vector<Entry>& entries) const {
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const Entry& entry : entries) names.emplace_back(entry.name);
    return entries[choiceAmong(names)];
  }

  // These also take an expression in quotes, such as "(N + 15) / 16".
  long double number(Division division = Division::Exact) const;
  std::uint64_t count(std::uint64_t most, std::uint64_t least = 1) const;

 private:
  const toml::table& table() const;

  const toml::node* node_;
  std::string key_;
  const Parameters* parameters_;
};

}  // namespace clgauge
