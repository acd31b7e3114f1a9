#include "render/report/chapters.hpp"
#include "render/report/ranking.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

Html cardsOf(const Review& review, const Runs& fleet) {
  const bool onCpu = isOfCpu(fleet.front()->result);
  Html cards;
  for (const Measure& measure : review.featured(eachAlone(fleet))) {
    const Ranking ranking(measure, fleet, {onCpu, traitsOf(review.metrics, measure.key).hostBound});
    if (ranking.empty()) continue;
    cards += card(keyOf(measure.key), directionOf(measure.unit), "",
                  ranking.chart(review.setupOf(*fleet.front()).index));
  }
  return cards;
}

}  // namespace

Section fleetChapter(const Review& review) {
  Html body;
  for (const Runs& fleet : fleetsOf(review.runs)) {
    const Html cards = cardsOf(review, fleet);
    if (cards.empty()) continue;
    body += html("<h3>{} <small>{}</small></h3>{}", deviceNameOf(*fleet.front()),
                 counted(fleet.size(), "device"), cardGrid(cards));
  }
  return {"fleet", "Across the fleet",
          "The latest run of each device. An outlier is worse than the others of its model by more "
          "than their spread explains; percentages are from the model's median. These axes need "
          "not start at zero.",
          body};
}

}  // namespace clgauge
