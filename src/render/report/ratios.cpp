#include "render/html/bars.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

Html cardOf(const Review& review, const ShareMeasure& share) {
  std::vector<Bar> bars;
  for (const RunGroup& setup : review.setups) {
    const auto& figure = share.fractions.figures[setup.index];
    if (!figure) continue;
    bars.push_back({review.captionOf(setup),
                    html("<b>{}</b>", percent(figure->value)),
                    {},
                    setup.index,
                    Bar::Extent{figure->value, figure->low, figure->high, 1}});
  }
  return card(html("{} <small>against</small> {}", keyOf(share.fractions.key), keyOf(share.of)), "",
              "", draw(bars));
}

}  // namespace

Section ratiosChapter(const Review& review) {
  const auto shares = shareMeasures(review.groups());
  Html cards;
  for (const ShareMeasure& share : shares) cards += cardOf(review, share);
  return {"ratios", "Ratios",
          "One headline as a share of another from the same run. The upright mark is 100%.",
          cardGrid(cards)};
}

}  // namespace clgauge
