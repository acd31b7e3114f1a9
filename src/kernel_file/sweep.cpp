#include "kernel_file/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernel_file/kernel_file.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostParameters = 16;
constexpr std::size_t kMostConstraints = 16;
constexpr std::size_t kMostCombinations = 16384;

// As it stands after -D and in the row's name.
std::string spellingOf(const Field& value) {
  if (const auto* whole = value.node().as_integer()) return std::to_string(whole->get());
  if (const auto* truth = value.node().as_boolean()) return truth->get() ? "1" : "0";
  if (const auto* real = value.node().as_floating_point()) {
    const std::string number = fmt::to_string(real->get());
    return number.find_first_of(".en") == std::string::npos ? number + ".0" : number;
  }
  std::string word = value.word(".+-");
  if (Parameter("", word).isWholeNumber()) value.reject("write a whole number without quotes");
  return word;
}

std::vector<std::string> spellingsOf(const Field& list) {
  std::vector<std::string> spellings;
  for (const Field& value : list.elements(kMostSweepRows)) {
    const std::string spelling = spellingOf(value);
    if (std::find(spellings.begin(), spellings.end(), spelling) != spellings.end()) {
      value.reject(spelling + " is in the list twice");
    }
    spellings.push_back(spelling);
  }
  return spellings;
}

std::vector<Parameters> combinationsOf(const Field& table, const std::vector<std::string>& keys,
                                       bool isConstrained) {
  std::vector<std::string> names = table.keys();
  // The summary has a headline for each `type`, whose rows must follow each other.
  std::stable_partition(names.begin(), names.end(),
                        [](const auto& name) { return name == "type"; });
  if (names.size() > kMostParameters) {
    table.reject(fmt::format("a sweep has at most {} parameters", kMostParameters));
  }
  const std::size_t most = isConstrained ? kMostCombinations : kMostSweepRows;
  std::vector<Parameters> rows(1);
  for (const std::string& name : names) {
    const Field list = table[name];
    const bool isCacheKey = name == "cache" && list.node().value_or(std::string()) == "cold";
    if (isCacheKey || std::find(keys.begin(), keys.end(), name) != keys.end()) {
      list.reject(fmt::format("'{}' belongs above [parameters]", name));
    }
    if (!isMadeOf(name) || (name.front() >= '0' && name.front() <= '9')) {
      list.reject(fmt::format("{} is no name for a macro", quotedCell(name)));
    }
    const std::vector<std::string> values = spellingsOf(list);
    if (rows.size() * values.size() > most) {
      list.reject(fmt::format("the sweep has more than {} {}", most,
                              isConstrained ? "combinations" : "rows"));
    }
    std::vector<Parameters> longer;
    for (const Parameters& row : rows) {
      for (const std::string& value : values) longer.emplace_back(row).emplace_back(name, value);
    }
    rows = std::move(longer);
  }
  return rows;
}

void applyConstraints(const Field& list, std::vector<Parameters>& rows) {
  for (const Field& constraint : list.elements(kMostConstraints)) {
    std::erase_if(rows, [&](const Parameters& row) {
      return Field(constraint.node(), "constraint", row).number(Division::RoundsDown) == 0;
    });
  }
  if (rows.empty()) list.reject("no combination of the parameters meets the constraint");
  if (rows.size() > kMostSweepRows) {
    list.reject(fmt::format("the sweep has more than {} rows", kMostSweepRows));
  }
}

}  // namespace

std::vector<Parameters> sweepOf(const Field& description, const std::vector<std::string>& keys) {
  const bool isConstrained = description.has("constraint");
  std::vector<Parameters> rows(1);
  if (description.has("parameters")) {
    rows = combinationsOf(description["parameters"], keys, isConstrained);
  }
  if (isConstrained) applyConstraints(description["constraint"], rows);
  // Google Benchmark puts whole numbers last in a row's name.
  for (Parameters& row : rows) {
    std::stable_partition(row.begin(), row.end(),
                          [](const Parameter& each) { return !each.isWholeNumber(); });
  }
  return rows;
}

}  // namespace clgauge
