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

Html tableOf(const Review& review, const char* heading, const std::vector<Measure>& measures) {
  Html head = html("<th>{}</th>", heading);
  for (const Setup& setup : review.setups) head += html("<th>{}</th>", setup.label());
  Html body;
  for (const Measure& measure : measures) {
    const auto leader = measure.leader();
    Html cells;
    for (const Setup& setup : review.setups) cells += cellOf(measure, setup, leader == setup.index);
    body += html("<tr><th scope=\"row\">{} <small>{}</small></th>{}</tr>\n", keyOf(measure.key),
                 measure.unit.name, cells);
  }
  return html(R"(<div class="panel" tabindex="0"><table><thead><tr>{}</tr></thead>)"
              "<tbody>{}</tbody></table></div>",
              head, body);
}

}  // namespace

Chapter tablesChapter(const Review& review) {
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
  return {{"figures", "All the figures", introduction, body}};
}

}  // namespace clgauge
