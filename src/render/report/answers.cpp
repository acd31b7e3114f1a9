// Which question a heap of runs asks.
#include "render/report/answers.hpp"

#include <algorithm>

#include "analysis/check/outliers.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

// Empty unless `check` has enough devices of some model to tell the odd one out.
Runs latestOfFleet(const Review& review) {
  Runs latest;
  std::map<std::string, std::size_t> devicesByModel;
  std::size_t most = 0;
  for (const Runs& device : devicesOf(review.runs)) {
    if (!isVerified(*device.back())) continue;
    latest.push_back(device.back());
    most = std::max(most, ++devicesByModel[device.back()->result.fact("device_name")]);
  }
  return most >= kSmallestFleet ? latest : Runs();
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
  if (several && (review.isLabelled() || takeTurns(review))) {
    answers.push_back(changesAnswer(review));
  } else if (!review.histories.empty() && review.trend.rowsJudged() > 0) {
    answers.push_back(stepsAnswer(review));
  }
  if (const Runs latest = latestOfFleet(review); !latest.empty()) {
    answers.push_back(fleetAnswer(review, latest));
  }
  if (answers.empty()) answers.push_back(several ? changesAnswer(review) : peaksAnswer(review));
  return answers;
}

}  // namespace clgauge
