#include "render/report/measure_bars.hpp"

#include "common/text.hpp"
#include "render/html/ink.hpp"
#include "render/report/wording.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

// The parameters that the key does not already give, such as the width that won.
std::string provenanceOf(const Measure& measure, const GroupFigure& figure) {
  const std::string_view row = briefName(figure.row);
  const std::string prefix = measure.key + '/';
  if (!row.starts_with(prefix)) return {};
  std::string text;
  for (const std::string& part : split(row.substr(prefix.size()), '/')) {
    constexpr std::string_view kBytes = "bytes:";
    const auto size =
        part.starts_with(kBytes) ? parseByteSize(part.substr(kBytes.size())) : std::nullopt;
    text += (text.empty() ? "" : ", ") + (size ? formatByteSize(*size) : part);
  }
  return text;
}

Bar barOf(const Review& review, const Measure& measure, const RunGroup& setup) {
  const auto& figure = measure.figures[setup.index];
  if (!figure) return {setup.caption(), setup.absence(measure.key)};
  Bar::Extent extent{figure->value, figure->low, figure->high};
  if (figure->peak) extent.limit = figure->peak->value;
  const Prefixed shown = withFittingPrefix(figure->value, measure.unit);
  return {review.captionOf(setup),
          html("<b>{}</b> <small>{}</small>", formatFigure(shown.value), shown.unit),
          remarkOn(measure, *figure), setup.index, extent};
}

}  // namespace

Html remarkOn(const Measure& measure, const GroupFigure& figure) {
  // In the unit of the figure beside it.
  const double scale =
      figure.value > 0 ? withFittingPrefix(figure.value, measure.unit).value / figure.value : 1;
  Html remark;
  const auto add = [&](const Html& part) { remark += remark.empty() ? part : html(" · {}", part); };
  if (figure.peak) {
    add(html(R"(<span title="{}"><b>{}</b> of {} {}</span>)", figure.peak->source,
             percent(figure.value / figure.peak->value), nameOfPeak(*figure.peak),
             formatFigure(scale * figure.peak->value)));
  }
  // A narrow range would only crowd the card; the tables have it.
  if (figure.high - figure.low > 0.025 * figure.value) add(html("{}", rangeOf(figure, scale)));
  const std::string provenance = provenanceOf(measure, figure);
  if (!provenance.empty()) add(html(R"(<span title="{}">{}</span>)", figure.label, provenance));
  return remark + doubtsAbout(figure);
}

void addBars(const Review& review, const Measure& measure, const Html& caption,
             std::vector<Bar>& bars) {
  const std::size_t first = bars.size();
  for (const RunGroup& setup : review.setups) bars.push_back(barOf(review, measure, setup));
  for (const ReferenceColumn& reference : review.references) {
    const auto value = reference.valueOf(measure);
    if (!value) continue;
    bars.push_back({reference.label(),
                    html("<i>{}</i> <small>{}</small>", formatFigure(*value), measure.unit.name),
                    {},
                    kInks - 1,
                    Bar::Extent{.limit = value}});
  }
  for (std::size_t index = first; index < bars.size(); ++index) {
    bars[index].name = caption + bars[index].name;
  }
}

}  // namespace clgauge
