#include "analysis/check/second_look.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/text.hpp"
#include "results/row_name.hpp"
#include "results/windows.hpp"

namespace clgauge {
namespace {

constexpr const char* kFirstFigure = "first_figure_";
constexpr const char* kSecondFigure = "second_figure_";

std::string keyOfFigure(const char* which, const Row& row) {
  return which + std::string(briefName(row.name));
}

}  // namespace

SecondLook secondLookAt(const Result& result, const CheckRules& rules) {
  const auto hasEarlier = [&](const char* which, const Row& row) {
    return result.context.contains(keyOfFigure(which, row));
  };
  const auto anyHas = [&](const char* which) {
    return std::ranges::any_of(result.rows, [&](const Row& row) { return hasEarlier(which, row); });
  };
  if (anyHas(kSecondFigure) || result.anyRowFailed()) return {};
  Judgement judgement;
  judgeLimits(result, rules, judgement);
  judgePeaks(result, rules, judgement);
  const std::vector<Finding>& misses = judgement.findings;
  // A second miss settles it, and so does a wide one.
  const bool isSecond = anyHas(kFirstFigure);
  if (isSecond ? !misses.empty() : !std::ranges::all_of(misses, &Finding::marginal)) return {};

  SecondLook look;
  for (const Row& row : result.rows) {
    // A headline is the best of several rows, so all of its metric's rows go again. A soak's figure
    // is a median over many seconds already.
    const std::string key = RowName::parse(row.name).summaryKey();
    const bool missed = std::ranges::count(misses, key, &Finding::metric) > 0 && !hasWindows(row);
    if (isSecond ? !hasEarlier(kFirstFigure, row) : !missed) continue;
    look.rows.push_back(row.name);
    look.earlierFigures[keyOfFigure(isSecond ? kSecondFigure : kFirstFigure, row)] =
        fmt::format("{:.6g}", row.median);
  }
  return look;
}

void noteSecondLooks(const Result& result, const CheckRules& /*rules*/, Judgement& judgement) {
  for (const Row& row : result.rows) {
    std::vector<std::string> earlier;
    for (const char* which : {kFirstFigure, kSecondFigure}) {
      const auto figure = parseNumber(result.fact(keyOfFigure(which, row)));
      if (figure) earlier.push_back(formatFigure(*figure));
    }
    if (earlier.empty()) continue;
    judgement.notes.push_back(fmt::format("{} was measured again: {}, then {} {}",
                                          briefName(row.name), fmt::join(earlier, ", then "),
                                          formatFigure(row.median), row.unit.name));
  }
}

}  // namespace clgauge
