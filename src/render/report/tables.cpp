#include <set>

#include "analysis/figures/instruction_grid.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"
#include "render/table.hpp"

namespace clgauge {
namespace {

// Under it stands what was launched, once for all set-ups if they launched the same.
Table::Cell nameCellOf(const Review& review, const Measure& measure, bool withLabels) {
  Table::Cell cell = keyOf(measure.key);
  std::set<std::string> labels;
  for (const RunGroup& setup : review.setups) {
    const auto& figure = measure.figures[setup.index];
    if (!withLabels || !figure || figure->label.empty()) continue;
    labels.insert(figure->label);
    cell.details.push_back(fmt::format("{}: {}", setup.fullName(), figure->label));
  }
  if (labels.size() == 1) cell.details = {*labels.begin()};
  return cell;
}

Table::Cell cellOf(const Measure& measure, const RunGroup& setup, bool leads) {
  const auto& figure = measure.figures[setup.index];
  if (!figure) return setup.absence(measure.key);
  const Html value = html("{}", formatFigure(figure->value));
  Table::Cell cell = html("{} <small>{}</small>{}", leads ? html("<b>{}</b>", value) : value,
                          measure.unit.name, doubtsAbout(*figure));
  if (formatFigure(figure->low) != formatFigure(figure->high)) cell.details = {rangeOf(*figure)};
  return cell;
}

Html cellOf(const Measure& measure, const ReferenceColumn& reference) {
  if (const auto value = reference.valueOf(measure)) return html("{}", formatFigure(*value));
  const auto perCycle = reference.perCycleOf(measure);
  return perCycle ? html("{} <small>per cycle</small>", gridFigure(*perCycle)) : Html();
}

Html tableOf(const Review& review, const std::vector<Measure>& measures, bool ofRows) {
  auto references = review.references;
  std::erase_if(references, [&](const ReferenceColumn& one) { return !one.coversAny(measures); });
  Table table{.columns = {{ofRows ? "Row" : "Headline"}}};
  for (const RunGroup& setup : review.setups) {
    table.columns.push_back(
        {.title = setup.fullName(), .align = Table::Align::Right, .heading = setup.caption()});
  }
  for (const ReferenceColumn& reference : references) {
    table.columns.push_back({.title = reference.title + ", published",
                             .align = Table::Align::Right,
                             .heading = reference.label(),
                             .htmlClass = "published"});
  }
  for (const Measure& measure : measures) {
    const auto leader = measure.leader();
    std::vector<Table::Cell> cells = {nameCellOf(review, measure, ofRows)};
    for (const RunGroup& setup : review.setups)
      cells.push_back(cellOf(measure, setup, leader == setup.index));
    for (const ReferenceColumn& reference : references)
      cells.emplace_back(cellOf(measure, reference));
    table.add(std::move(cells));
  }
  return table.html();
}

// One line for each source, with the metrics whose peaks it gives.
Html sourcesOf(const Review& review) {
  std::map<std::string, std::vector<std::string>> metricsBySource;
  for (const auto* measures : {&review.headlines, &review.rows}) {
    for (const Measure& measure : *measures) {
      const std::string metric = measure.key.substr(0, measure.key.find('/'));
      for (const auto& figure : measure.figures) {
        if (!figure || !figure->peak || figure->peak->source.empty()) continue;
        auto& metrics = metricsBySource[figure->peak->source];
        if (std::ranges::count(metrics, metric) == 0) metrics.push_back(metric);
      }
    }
  }
  Table table{.columns = {{"Source"}, {"Gives the peak of"}}};
  for (const auto& [source, metrics] : metricsBySource) table.add({source, listed(metrics, 12)});
  for (const ReferenceColumn& reference : review.references) {
    if (reference.coversAny(review.rows)) table.add({reference.source, reference.title});
  }
  return table.html();
}

}  // namespace

Section tablesChapter(const Review& review) {
  const Html rows = tableOf(review, review.rows, true);
  const Html body = review.headlines.empty()
                        ? rows
                        : tableOf(review, review.headlines, false) +
                              fold(html("Every row ({})", review.rows.size()), rows);
  std::string introduction = "Medians, each above its range.";
  if (review.setups.size() > 1) {
    introduction += " Bold marks a lead of 2% or more that is clear of the spread.";
  }
  return {"figures", "All the figures", introduction,
          body + fold(html("Where the peaks come from"), sourcesOf(review))};
}

}  // namespace clgauge
