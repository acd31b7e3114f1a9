#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/trend/trend.hpp"
#include "analysis/verdict/grouping.hpp"
#include "render/html/markup.hpp"
#include "render/report/report.hpp"

namespace clgauge {

// What the report sets side by side: one run, the runs of one label, or those of a model and
// driver.
struct RunGroup {
  Runs runs;
  std::size_t index = 0;  // its place among the figures, and its ink
  std::string name;       // the device's, shortened
  std::string qualifier;  // what tells it from other set-ups of that name
  std::string label;      // the user's name for it, which stands in for both

  std::string fullName() const;
  Html caption() const;  // with its marker

  // A tag that says why it has no figure for that headline or row.
  Html absence(const std::string& key) const;
  bool failedAt(const std::string& row) const;
};

// What every chapter of the report draws on.
class Review {
 public:
  // Keeps pointers into `all`.
  Review(const std::vector<Run>& all, const std::vector<MetricNote>& notes, const RowLog* log);

  // What gets a chart of its own: the headlines, or the first few rows where there are none.
  std::vector<Measure> featured(const std::vector<Runs>& groups) const;

  // Of the metric that a headline or row belongs to; the defaults if it is unknown.
  const MetricNote& noteOn(const std::string& key) const;

  // For a bar: empty where there is no other set-up to tell it from.
  Html captionOf(const RunGroup& setup) const {
    return setups.size() > 1 ? setup.caption() : Html();
  }

  std::vector<Runs> groups() const;  // each set-up's runs
  const RunGroup& setupOf(const Run& run) const { return setups[setupsByRun_.at(&run)]; }
  bool isLabelled() const;

  Runs runs;
  std::vector<RunGroup> setups;
  std::vector<Measure> headlines;  // with a figure for each set-up
  std::vector<Measure> rows;       // likewise
  std::size_t runsBehindRows = 0;  // fewer than all where RowBudget left rows out
  TraitsByMetric metrics;          // of all runs
  std::vector<ReferenceColumn> references;
  CheckReport check;  // with an origin for each run
  std::vector<History> histories;
  Trend trend;  // empty where there is no history

 private:
  std::size_t placeOf(const std::string& key) const;
  std::vector<Measure> ordered(std::vector<Measure> measures) const;

  std::vector<MetricNote> notes_;
  std::map<std::string, std::size_t> places_;
  std::map<const Run*, std::size_t> setupsByRun_;
};

}  // namespace clgauge
