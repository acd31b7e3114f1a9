#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/verdict/findings.hpp"
#include "results/result.hpp"
#include "tables/spec_table.hpp"

// The judges of a single result. Each has a file of its own, and a place in the list in check.cpp.
namespace clgauge {

struct CheckRules {
  std::optional<SpecTable> peaks;  // over those in the results
  std::optional<SpecTable> limits;
  std::set<std::string> metricsWithHeadline;
  std::size_t devicesOnEachHost = 0;    // 0 if any number will do
  std::optional<double> maxAgeSeconds;  // counted back from `now`
  double now = 0;                       // in seconds since 1970
  bool needsAJudgedFigure = true;  // not for the summary of a run, which was only asked to measure
};

// A figure that reaches this share of its bar is marginal.
constexpr double kMarginalShare = 0.5;

// What the judges so far have said of one result.
struct Judgement {
  std::vector<Finding> findings;  // their origin is filled in later
  std::vector<std::string> notes;
  Judged judged;
};

// The finding that a table has no `what`, such as a limit, for the result's device.
Finding notInTable(const SpecTable& table, std::string_view what, const Result& result);

// The finding that a row met its bar in too little memory for that to prove anything.
Finding mayComeFromCache(const std::string& key, const Row& row);

// Failed rows, rows and drivers that were lost, and a run that ended early.
void judgeRun(const Result& result, const CheckRules& rules, Judgement& judgement);
void judgeAge(const Result& result, const CheckRules& rules, Judgement& judgement);
void judgeLimits(const Result& result, const CheckRules& rules, Judgement& judgement);
// Each headline and each row, against its own pass mark.
void judgePeaks(const Result& result, const CheckRules& rules, Judgement& judgement);
// Error counts, the link, and slow-downs by heat or by the power supply.
void judgeHealth(const Result& result, const CheckRules& rules, Judgement& judgement);
// Whether the rows that hold a load for a long time keep their rate, and leak no memory.
void judgeEndurance(const Result& result, const CheckRules& rules, Judgement& judgement);
// Gives the findings about a row their likely cause and next step. It is in causes.cpp.
void explainFindings(const Result& result, const CheckRules& rules, Judgement& judgement);

}  // namespace clgauge
