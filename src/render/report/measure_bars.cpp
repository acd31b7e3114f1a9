#include "render/report/measure_bars.hpp"

#include "common/text.hpp"
#include "render/html/ink.hpp"
#include "render/report/wording.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

// The parameters that the key does not already give, such as the width that won.
std::string provenanceOf(const Measure& measure, const Readout& readout) {
  const std::string_view row = briefName(readout.row);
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
  const auto& readout = measure.readouts[setup.index];
  if (!readout) return {setup.caption(), setup.absence(measure.key)};
  Bar::Extent extent{readout->value, readout->low, readout->high};
  if (readout->peak) extent.limit = readout->peak->value;
  const Prefixed shown = withFittingPrefix(readout->value, measure.unit);
  return {review.captionOf(setup),
          html("<b>{}</b> <small>{}</small>", formatFigure(shown.value), shown.unit),
          remarkOn(measure, *readout), setup.index, extent};
}

}  // namespace

Html remarkOn(const Measure& measure, const Readout& readout) {
  Html remark;
  const auto add = [&](const Html& part) { remark += remark.empty() ? part : html(" · {}", part); };
  if (readout.peak) {
    add(html(R"(<span title="{}"><b>{}</b> of {} {}</span>)", readout.peak->source,
             percent(readout.value / readout.peak->value), nameOfPeak(*readout.peak),
             formatFigure(readout.peak->value)));
  }
  // A narrow range would only crowd the card; the tables have it.
  if (readout.high - readout.low > 0.025 * readout.value) {
    add(html("{}–{}", formatFigure(readout.low), formatFigure(readout.high)));
  }
  const std::string provenance = provenanceOf(measure, readout);
  if (!provenance.empty()) add(html(R"(<span title="{}">{}</span>)", readout.label, provenance));
  return remark + doubtsAbout(readout);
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
