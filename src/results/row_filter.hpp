#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "results/result.hpp"

namespace clgauge {

// The rows that a `--benchmark_filter` matches: a POSIX extended regular expression, found anywhere
// in the name. A leading '-' inverts it, and "" and "all" match every row.
class RowFilter {
 public:
  // Throws InputError for a bad expression, naming the flag that gave it.
  explicit RowFilter(const std::string& filter, std::string_view flag = "--benchmark_filter");

  bool matches(std::string_view name) const { return matches_(name); }

  // Drops all that the result says of the rows that it does not match.
  void narrow(Result& result) const;

 private:
  std::function<bool(std::string_view)> matches_;  // keeps <regex> out of this header
};

// For a flag's value that matches nothing: "; did you mean x?" for a near miss, or else nothing.
// Among rows, x is a metric unless the value has a slash.
std::string hintFor(const std::string& filter, const std::vector<std::string>& rows);

}  // namespace clgauge
