#include "render/bisection_output.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/json.hpp"
#include "common/text.hpp"
#include "render/application_text.hpp"
#include "render/comparison_output.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

std::vector<std::string> valuesBetween(const Bisection& bisection, const Culprit& culprit) {
  std::vector<std::string> values;
  for (std::size_t place = culprit.lastGood + 1; place < culprit.firstBad; ++place) {
    values.push_back(printable(bisection.values[place]));
  }
  return values;
}

std::string culpritText(const Bisection& bisection, const Culprit& culprit, const Style& style) {
  const RowComparison& row = culprit.row;
  const std::string base = culprit.base == 0 ? "the oldest value" : bisection.values[culprit.base];
  std::string text = style.bold(style.paragraph(briefName(row.name))) +
                     style.paragraph("last good: " + bisection.values[culprit.lastGood], 2);
  for (const std::string& value : valuesBetween(bisection, culprit)) {
    text += style.paragraph("no verdict: " + value, 2);
  }
  text += style.paragraph("first bad: " + bisection.values[culprit.firstBad], 2) +
          style.paragraph(fmt::format("against {}, {}", base, verdictText(row)), 2);
  for (const std::string& note : row.notes) text += style.paragraph(note, 4);
  for (const ContextChange& change : culprit.context) {
    if (change.key == "driver_version") text += style.paragraph(describe(change), 4);
  }
  const std::vector<std::string> ofCode = sentencesOnCode(row);
  if (!ofCode.empty()) text += style.paragraph("from the last good to the first bad:", 2);
  for (const std::string& sentence : ofCode) text += style.paragraph(sentence, 4);
  return text + '\n';
}

// The verdict of the two ends, in the words of a search.
Verdict verdictOfSearch(const Comparison& ends) {
  const auto isBad = [&](const RowComparison& row) { return ends.rules.fails(row.verdict); };
  const std::string tally = fmt::format(
      "{} of {} went bad from the oldest value to the newest; {} decided",
      std::ranges::count_if(ends.rows, isBad), counted(ends.rows.size(), "row"), ends.decided());
  Verdict verdict(tally, {"Found", "Undecided", "Not found"});
  if (ends.verdict().outcome() == Outcome::Failed) verdict.failed(tally);
  if (ends.verdict().outcome() == Outcome::Passed) verdict.shown(tally);
  return verdict;
}

}  // namespace

std::string bisectionText(const Bisection& bisection, const Style& style) {
  std::string text;
  for (const Culprit& culprit : bisection.culprits) text += culpritText(bisection, culprit, style);
  std::string others;
  for (const RowComparison& row : bisection.ends.rows) {
    if (bisection.ends.rules.fails(row.verdict)) continue;
    others += style.paragraph(fmt::format("{} is {}", briefName(row.name), verdictText(row)), 2);
    for (const std::string& sentence : sentencesOnCode(row)) others += style.paragraph(sentence, 4);
  }
  if (!others.empty()) text += "The other rows, newest value against oldest:\n" + others + '\n';
  if (!bisection.ends.applications.empty()) text += "Newest value against oldest:\n";
  text += applicationsText(bisection.ends.applications, style);
  for (const std::string& note : bisection.ends.notes) text += style.paragraph(note) + '\n';
  return text + style.bold(verdictOfSearch(bisection.ends).line()) + '\n';
}

std::string bisectionJson(const Bisection& bisection) {
  Json rows = Json::array();
  for (const Culprit& culprit : bisection.culprits) {
    const RowComparison& row = culprit.row;
    rows.push_back({{"name", row.name},
                    {"last_good", printable(bisection.values[culprit.lastGood])},
                    {"first_bad", printable(bisection.values[culprit.firstBad])},
                    {"against", printable(bisection.values[culprit.base])},
                    {"undecided", valuesBetween(bisection, culprit)},
                    {"verdict", nameOf(row.verdict)},
                    {"change", row.change ? Json(*row.change) : Json()},
                    {"low", row.interval ? Json(row.interval->low) : Json()},
                    {"high", row.interval ? Json(row.interval->high) : Json()},
                    {"notes", row.notes},
                    {"code", codeJson(row)}});
  }
  const Json whole = {{"outcome", nameOf(bisection.ends.verdict().outcome())},
                      {"vary", printable(bisection.varied)},
                      {"rows", rows},
                      {"ends", Json::parse(comparisonJson(bisection.ends))}};
  return whole.dump(2) + '\n';
}

}  // namespace clgauge
