#include <fmt/format.h>

#include "analysis/check/judges.hpp"
#include "common/text.hpp"

namespace clgauge {
namespace {

struct Measurement {
  RowName name;
  double value = 0;
  Unit unit;
  std::string row;
};

std::vector<Measurement> headlinesUnder(const SpecLine& limit, const Result& result) {
  std::vector<Measurement> found;
  for (const Headline& headline : result.summary) {
    RowName name = RowName::parse(headline.key);
    if (!limit.covers(name)) continue;
    found.push_back({std::move(name), headline.value, headline.unit, headline.row});
  }
  return found;
}

std::vector<Measurement> rowsUnder(const SpecLine& limit, const Result& result) {
  std::vector<Measurement> found;
  for (const Row& row : result.rows) {
    if (!row.name.starts_with(limit.rows.metric)) continue;
    RowName name = RowName::parse(row.name);
    if (limit.covers(name)) found.push_back({std::move(name), row.median, row.unit, row.name});
  }
  return found;
}

std::string whyUnmeasured(const SpecLine& limit, const Result& result) {
  for (const Omission& omission : result.omitted) {
    if (!limit.covers(RowName::parse(omission.name))) continue;
    return fmt::format("{} ({})", nameOf(omission.status), omission.reason);
  }
  return rowsUnder(limit, result).empty() ? "the run did not include it"
                                          : "the run left out rows that its headline needs";
}

void holdAgainst(const SpecLine& limit, const Measurement& measured, const Result& result,
                 Judgement& judgement) {
  const auto miss = [&](const std::string& how, bool marginal) {
    judgement.findings.push_back({.kind = FindingKind::Limit,
                                  .metric = measured.name.summaryKey(),
                                  .message = measured.name.brief() + ' ' + how,
                                  .row = measured.row,
                                  .marginal = marginal});
  };
  ++judgement.judged.againstLimits;
  const auto bound = limit.valueIn(measured.unit, cyclesPerSecondOf(result, measured.row));
  if (!bound) {
    return miss(
        limit.unit.isPerCycle()
            ? std::string("has a limit per cycle, and the run measured no clock")
            : fmt::format("is in {}, which its limit's unit does not suit", measured.unit.name),
        false);
  }
  // A change of prefix may round, and a figure that equals its limit meets it.
  constexpr double kRounding = 1e-12;
  const bool isFloor = measured.unit.higherIsBetter();
  const double share = isFloor ? measured.value / *bound : *bound / measured.value;
  if (share < 1 - kRounding) {
    miss(fmt::format("is {0} {1}, {2} the limit of {3} {1}", formatFigure(measured.value),
                     measured.unit.name, isFloor ? "below" : "above", formatFigure(*bound)),
         share >= kMarginalShare);
  } else if (const Row* row = result.findRow(measured.row); row != nullptr && row->mayFitCache) {
    judgement.findings.push_back(mayComeFromCache(measured.name.summaryKey(), *row));
  }
}

// A line that names no more than a metric and its type is held against the headline, if the metric
// has one. Any other is held against every row that it covers.
void judgeLimit(const SpecLine& limit, const Result& result, bool metricHasHeadline,
                Judgement& judgement) {
  const bool onHeadline = metricHasHeadline && limit.rows.brief() == limit.rows.summaryKey();
  const auto measurements = onHeadline ? headlinesUnder(limit, result) : rowsUnder(limit, result);
  if (measurements.empty()) {
    judgement.findings.push_back(
        {.kind = FindingKind::Limit,
         .metric = limit.rows.summaryKey(),
         .message = printable(fmt::format("{} has a limit and no measurement: {}",
                                          limit.rows.brief(), whyUnmeasured(limit, result)))});
  }
  for (const Measurement& measured : measurements) holdAgainst(limit, measured, result, judgement);
}

}  // namespace

void judgeLimits(const Result& result, const CheckRules& rules, Judgement& judgement) {
  if (!rules.limits) return;
  const auto limits = rules.limits->linesFor(result.fact("device_name"));
  for (const SpecLine* limit : limits) {
    judgeLimit(*limit, result, rules.metricsWithHeadline.contains(limit->rows.metric), judgement);
  }
  if (limits.empty()) judgement.findings.push_back(notInTable(*rules.limits, "limit", result));
}

}  // namespace clgauge
