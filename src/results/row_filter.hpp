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

// For a filter that matches nothing: the metric that it is nearest to, or if it has a slash, the
// row.
std::string nearestFilter(const std::string& filter, const std::vector<std::string>& rows);

}  // namespace clgauge
