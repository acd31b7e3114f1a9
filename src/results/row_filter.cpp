#include "results/row_filter.hpp"

#include <fmt/format.h>

#include <regex>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

std::regex expressionOf(const std::string& filter, std::string_view flag) {
  try {
    return std::regex(filter.substr(filter.starts_with('-') ? 1 : 0), std::regex::extended);
  } catch (const std::regex_error& error) {
    throw InputError(
        fmt::format("{}={} is not a POSIX extended regular expression ({}); for any text "
                    "write .*",
                    flag, filter, error.what()));
  }
}

}  // namespace

RowFilter::RowFilter(const std::string& filter, std::string_view flag) {
  if (filter.empty() || filter == "all") {
    matches_ = [](std::string_view) { return true; };
    return;
  }
  matches_ = [expression = expressionOf(filter, flag),
              excludes = filter.starts_with('-')](std::string_view name) {
    // The library recurses for each character, so a damaged file's name could exhaust the stack.
    constexpr std::size_t kLongestName = 2000;
    name = name.substr(0, kLongestName);
    return std::regex_search(name.begin(), name.end(), expression) != excludes;
  };
}

void RowFilter::narrow(Result& result) const {
  std::erase_if(result.rows, [&](const Row& row) { return !matches(row.name); });
  std::erase_if(result.omitted, [&](const Omission& row) { return !matches(row.name); });
  std::erase_if(result.oddEntries, [&](const OddEntry& row) { return !matches(row.name); });
  std::erase_if(result.summary, [&](const Headline& headline) { return !matches(headline.row); });
  if (result.requested) std::erase_if(*result.requested, [&](auto& row) { return !matches(row); });
}

std::string hintFor(const std::string& filter, const std::vector<std::string>& rows) {
  const bool namesARow = filter.find('/') != std::string::npos;
  std::vector<std::string> choices;
  for (const std::string& row : rows) {
    std::string choice = namesARow ? std::string(briefName(row)) : row.substr(0, row.find('/'));
    if (choices.empty() || choices.back() != choice) choices.push_back(std::move(choice));
  }
  std::string word = filter;
  std::erase_if(word, [](char letter) { return letter == '^' || letter == '$'; });
  if (didYouMean(word, choices).empty()) return {};
  return "; did you mean " + nearestChoice(word, choices) + '?';
}

}  // namespace clgauge
