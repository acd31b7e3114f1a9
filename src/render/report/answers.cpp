// Which question a heap of runs asks.
#include "render/report/answers.hpp"

#include <algorithm>
#include <set>

#include "analysis/check/outliers.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

// Whether `check` has enough devices of some model to tell the odd one out.
bool isFleet(const Runs& latest) {
  const auto models =
      groupBy(latestOfEachDevice(latest), [](const Run& run) { return modelOf(run.result); });
  return std::ranges::any_of(models,
                             [](const Runs& model) { return model.size() >= kSmallestFleet; });
}

// The runs that speak for their devices now. In a comparison, each side has its own.
Runs latestRuns(const Review& review, bool isComparison) {
  Runs latest;
  for (const Runs& side : isComparison ? review.groups() : std::vector<Runs>{review.runs}) {
    std::ranges::copy_if(latestOfEachDevice(side), std::back_inserter(latest),
                         [](const Run* run) { return isVerified(*run); });
  }
  return latest;
}

// Set-ups that take turns, as those of `ab` do, are a comparison and no history.
bool takeTurns(const Review& review) {
  return std::any_of(review.histories.begin(), review.histories.end(), [&](const History& history) {
    std::size_t turns = 0;
    for (std::size_t step = 1; step < history.steps.size(); ++step) {
      turns += &review.setupOf(*history.steps[step - 1].back()) !=
               &review.setupOf(*history.steps[step].back());
    }
    return review.setups.size() == 2 && turns > 2;
  });
}

}  // namespace

std::vector<OpeningAnswer> answersTo(const Review& review) {
  std::vector<OpeningAnswer> answers;
  const bool several = review.setups.size() > 1;
  const bool isComparison = several && (review.isLabelled() || takeTurns(review));
  const bool isHistory = !isComparison && !review.histories.empty() &&
                         (review.trend.rowsJudged() > 0 || !review.trend.steps.empty());
  const Runs latest = latestRuns(review, isComparison);
  if (isHistory) {
    answers.push_back(stepsAnswer(review));
  } else if (isComparison || !isFleet(latest)) {
    answers.push_back(several ? changesAnswer(review) : peaksAnswer(review));
  }

  const std::set<const Run*> current(latest.begin(), latest.end());
  bool anyFault = false;
  bool anyUnchecked = false;
  for (const Finding& finding : review.check.findings) {
    if (!current.contains(review.runs.at(finding.origin))) continue;
    (finding.kind == FindingKind::Unchecked ? anyUnchecked : anyFault) = true;
  }
  if (anyFault || anyUnchecked || isFleet(latest)) {
    answers.insert(anyFault ? answers.begin() : answers.end(), findingsAnswer(review, latest));
  }
  return answers;
}

}  // namespace clgauge
