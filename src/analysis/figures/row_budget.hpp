#pragma once

#include <map>
#include <set>
#include <string>

#include "analysis/figures/measures.hpp"
#include "analysis/verdict/identity.hpp"

namespace clgauge {

// Of a run without headlines, so many rows stand in for them.
constexpr std::size_t kMostFeaturedRows = 24;

// Keeps a fleet's report in little memory. Runs stay whole until they hold `mostRows` between them,
// and after that the first few of each model, driver and label. The runs of a few devices all stay
// whole, since a history may chart any row. The others keep their context, headlines
// and omissions, and the rows that a caveat is about.
class RowBudget {
 public:
  explicit RowBudget(std::size_t mostRows = 30'000) : mostRows_(mostRows) {}

  void admit(Run& run);

 private:
  std::size_t mostRows_;
  std::size_t rows_ = 0;
  std::map<std::string, std::size_t> wholeRuns_;  // by model, driver and label
  std::set<DeviceId> devices_;
};

}  // namespace clgauge
