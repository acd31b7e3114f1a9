#include "analysis/figures/instruction_grid.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

Html cellOf(const Measure& measure, const Setup& setup, bool leads) {
  const auto& readout = measure.readouts[setup.index];
  if (!readout) return html("<td>{}</td>", setup.absence(measure.key));
  const Html figure = html("{}", formatFigure(readout->value));
  return html(R"(<td title="{} to {}. {}">{} {}</td>)", formatFigure(readout->low),
              quantity(readout->high, measure.unit), readout->label, doubtsAbout(*readout),
              leads ? html("<b>{}</b>", figure) : figure);
}

Html cellOf(const Measure& measure, const ReferenceColumn& reference) {
  Html figure;
  if (const auto value = reference.valueOf(measure)) {
    figure = html("{}", formatFigure(*value));
  } else if (const auto perCycle = reference.perCycleOf(measure)) {
    figure = html("{} <small>per cycle</small>", gridFigure(*perCycle));
  }
  return html(R"(<td class="published">{}</td>)", figure);
}

Html tableOf(const Review& review, const char* heading, const std::vector<Measure>& measures) {
  auto references = review.references;
  std::erase_if(references, [&](const ReferenceColumn& one) { return !one.coversAny(measures); });
  Html head = html("<th>{}</th>", heading);
  for (const Setup& setup : review.setups) head += html("<th>{}</th>", setup.caption());
  for (const ReferenceColumn& reference : references) {
    head += html(R"(<th class="published">{}</th>)", reference.label());
  }
  Html body;
  for (const Measure& measure : measures) {
    const auto leader = measure.leader();
    Html cells;
    for (const Setup& setup : review.setups) cells += cellOf(measure, setup, leader == setup.index);
    for (const ReferenceColumn& reference : references) cells += cellOf(measure, reference);
    body += html("<tr><th scope=\"row\">{} <small>{}</small></th>{}</tr>\n", keyOf(measure.key),
                 measure.unit.name, cells);
  }
  return html(R"(<div class="panel" tabindex="0"><table><thead><tr>{}</tr></thead>)"
              "<tbody>{}</tbody></table></div>",
              head, body);
}

}  // namespace

Section tablesChapter(const Review& review) {
  Html body;
  if (!review.headlines.empty()) body += tableOf(review, "Headline", review.headlines);
  if (!review.rows.empty()) {
    body += html("<details{}><summary>Every row ({})</summary>{}</details>",
                 review.headlines.empty() ? " open" : "", review.rows.size(),
                 tableOf(review, "Row", review.rows));
  }
  const char* introduction =
      review.setups.size() > 1
          ? "Medians. Bold marks a lead of 2% or more that is clear of the spread."
          : "Medians.";
  return {"figures", "All the figures", introduction, body};
}

}  // namespace clgauge
