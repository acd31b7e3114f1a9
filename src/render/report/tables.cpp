#include "analysis/figures/instruction_grid.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"
#include "render/table.hpp"

namespace clgauge {
namespace {

Html cellOf(const Measure& measure, const RunGroup& setup, bool leads) {
  const auto& figure = measure.figures[setup.index];
  if (!figure) return setup.absence(measure.key);
  const Html value = html("{}", formatFigure(figure->value));
  return html(R"(<span title="{} to {}. {}">{} {}</span>)", formatFigure(figure->low),
              quantity(figure->high, measure.unit), figure->label, doubtsAbout(*figure),
              leads ? html("<b>{}</b>", value) : value);
}

Html cellOf(const Measure& measure, const ReferenceColumn& reference) {
  if (const auto value = reference.valueOf(measure)) return html("{}", formatFigure(*value));
  const auto perCycle = reference.perCycleOf(measure);
  return perCycle ? html("{} <small>per cycle</small>", gridFigure(*perCycle)) : Html();
}

Html tableOf(const Review& review, const char* heading, const std::vector<Measure>& measures) {
  auto references = review.references;
  std::erase_if(references, [&](const ReferenceColumn& one) { return !one.coversAny(measures); });
  Table table{.columns = {{heading}}};
  for (const RunGroup& setup : review.setups) {
    table.columns.push_back(
        {.title = setup.caption().markup, .align = Table::Align::Right, .isMarkup = true});
  }
  for (const ReferenceColumn& reference : references) {
    table.columns.push_back({.title = reference.label().markup,
                             .align = Table::Align::Right,
                             .isMarkup = true,
                             .htmlClass = "published"});
  }
  for (const Measure& measure : measures) {
    const auto leader = measure.leader();
    std::vector<Table::Cell> cells = {
        html("{} <small>{}</small>", keyOf(measure.key), measure.unit.name)};
    for (const RunGroup& setup : review.setups)
      cells.emplace_back(cellOf(measure, setup, leader == setup.index));
    for (const ReferenceColumn& reference : references)
      cells.emplace_back(cellOf(measure, reference));
    table.add(std::move(cells));
  }
  return table.html();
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
