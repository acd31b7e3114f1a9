#include <algorithm>

#include "render/report/chapters.hpp"
#include "render/report/measure_bars.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

// Instructions stand in their grids, a figure read off a curve beside that curve, and the metrics
// that are not featured among their families.
bool isShownElsewhere(const Review& review, const Measure& measure) {
  const bool amongFamily = !review.headlines.empty() && !review.noteOn(measure.key).featured;
  return amongFamily || traitsOf(review.metrics, measure.key).isInstruction() ||
         std::any_of(measure.figures.begin(), measure.figures.end(),
                     [](const auto& figure) { return figure && figure->derived; });
}

// A metric's types share a card.
Html cardsOf(const Review& review, std::vector<Measure> measures) {
  const auto titleOf = [](const Measure& measure) {
    return measure.key.substr(0, measure.key.find("/type:"));
  };
  // These cards are tall, and among the others they would leave holes.
  std::stable_partition(measures.begin(), measures.end(),
                        [&](const Measure& measure) { return titleOf(measure) == measure.key; });
  Html cards;
  for (auto first = measures.begin(), end = first; first != measures.end(); first = end) {
    const std::string title = titleOf(*first);
    std::vector<Bar> bars;
    for (; end != measures.end() && titleOf(*end) == title && end->unit == first->unit; ++end) {
      addBars(review, *end,
              end->key == title ? Html() : html("{} ", keyOf(end->key.substr(title.size() + 1))),
              bars);
    }
    cards +=
        card(keyOf(title), directionOf(first->unit), review.noteOn(title).description, draw(bars));
  }
  return cards;
}

std::string introductionOf(const Review& review, std::size_t shown) {
  std::string text = "Each bar is a median, and its whisker spans the repetitions";
  if (review.setups.size() < review.runs.size()) text += ", or the runs where there are several";
  text += ". A pale track ends at the theoretical peak, where that is known.";
  if (review.headlines.empty() && shown < review.rows.size()) {
    text += fmt::format(" These are the first {} of {}; the last section has them all.", shown,
                        counted(review.rows.size(), "row"));
  }
  return text;
}

}  // namespace

Section headlinesChapter(const Review& review) {
  auto shown = review.featured(review.groups());
  std::erase_if(shown, [&](const Measure& measure) { return isShownElsewhere(review, measure); });
  return {"headlines", review.headlines.empty() ? "Rows" : "Headlines",
          introductionOf(review, shown.size()), cardGrid(cardsOf(review, shown))};
}

}  // namespace clgauge
