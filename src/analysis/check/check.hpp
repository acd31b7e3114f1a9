#pragma once

#include <map>
#include <string>

#include "analysis/check/fleet.hpp"
#include "analysis/check/judges.hpp"

namespace clgauge {

// Judges results one at a time, so that a fleet's files need not be in memory together.
class Check {
 public:
  explicit Check(CheckRules rules) : rules_(std::move(rules)) {}

  void add(const Result& result, const std::string& file);
  void addUnreadable(const std::string& file, const std::string& fault);
  CheckReport report() const;

 private:
  void requireAFigureOfEach(const std::set<std::size_t>& heldAgainstPeers,
                            CheckReport& report) const;
  void noteOldResults(CheckReport& report) const;

  CheckRules rules_;
  CheckReport report_;
  Fleet fleet_;
  std::map<std::string, std::vector<std::size_t>> originsByNote_;
  std::vector<std::size_t> originsWithoutABar_;  // no peak or limit applied to any of their figures
  std::multimap<double, std::size_t> originsByTime_;
};

}  // namespace clgauge
