// Which question a heap of runs asks.
#include "render/report/answers.hpp"

#include <algorithm>

#include "analysis/check/outliers.hpp"
#include "render/html/page.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

// Whether `check` has enough devices of some model to tell the odd one out.
bool isFleet(Runs runs) {
  std::erase_if(runs, [](const Run* run) { return !isVerified(*run); });
  const auto models =
      groupBy(latestOfEachDevice(runs), [](const Run& run) { return modelOf(run.result); });
  return std::ranges::any_of(models,
                             [](const Runs& model) { return model.size() >= kSmallestFleet; });
}

// The runs that speak for their devices now. In a comparison, each side has its own.
Runs latestRuns(const Review& review, bool isComparison) {
  Runs latest;
  for (const Runs& side : isComparison ? review.groups() : std::vector<Runs>{review.runs}) {
    std::ranges::copy(latestOfEachDevice(side), std::back_inserter(latest));
  }
  return latest;
}

// Set-ups that take turns are a comparison and no history.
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

enum class Question { Readiness, Comparison, History };

Question questionOf(const Review& review) {
  const bool several = review.setups.size() > 1;
  if (several && (review.isLabelled() || takeTurns(review))) return Question::Comparison;
  if (review.trend.rowsJudged() > 0 || !review.trend.steps.empty()) return Question::History;
  return several && !isFleet(review.runs) ? Question::Comparison : Question::Readiness;
}

}  // namespace

std::vector<OpeningAnswer> answersTo(const Review& review, const ReportOptions& options) {
  std::vector<OpeningAnswer> answers;
  const Question question = options.isAcceptance ? Question::Readiness : questionOf(review);
  if (question == Question::History) {
    answers.push_back(stepsAnswer(review));
    if (auto latest = latestRunAnswer(review)) answers.push_back(std::move(*latest));
  } else if (question == Question::Comparison) {
    answers.push_back(changesAnswer(review));
  }

  OpeningAnswer findings = findingsAnswer(
      review,
      options.isAcceptance ? review.runs : latestRuns(review, question == Question::Comparison),
      options);
  // A comparison or a history of figures that have no peak, such as a user's, is whole without one.
  const bool wasBesideThePoint = findings.outcome == Outcome::NoAnswer && !answers.empty() &&
                                 answers.front().outcome && review.check.judged.againstPeaks == 0;
  if (wasBesideThePoint) {
    findings = {.detail = html(
                    "No figure has a peak or a limit, so the devices themselves were not judged."),
                .picture = fold(html("What <code>bench check</code> says"), findings.picture)};
  }
  answers.push_back(std::move(findings));

  if (question == Question::Readiness && review.setups.size() == 1) {
    answers.push_back(peaksAnswer(review));
  }
  std::ranges::stable_sort(answers, {}, [](const OpeningAnswer& answer) {
    return std::pair(!answer.outcome, answer.outcome);
  });
  return answers;
}

}  // namespace clgauge
