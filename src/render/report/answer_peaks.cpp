// How near one set-up comes to its peaks.
#include <algorithm>
#include <functional>

#include "render/html/bars.hpp"
#include "render/report/answers.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostShown = 12;

struct Reach {
  std::string key;
  Unit unit;
  GroupFigure figure;
  Peak peak;

  double share() const { return figure.value / peak.value; }
};

// A figure that may come from cache says nothing of the memory's peak.
std::vector<Reach> reachesOf(const Review& review) {
  std::vector<Reach> reaches;
  for (const Measure& measure : review.featured(review.groups())) {
    const auto& figure = measure.figures.front();
    if (!figure || !figure->peak || figure->peak->value <= 0) continue;
    if (figure->mayFitCache || !measure.unit.isRate()) continue;
    reaches.push_back({measure.key, measure.unit, *figure, *figure->peak});
  }
  const auto isMain = [&](const Reach& reach) { return review.noteOn(reach.key).featured; };
  if (std::any_of(reaches.begin(), reaches.end(), isMain)) {
    std::erase_if(reaches, std::not_fn(isMain));
  }
  if (reaches.size() > kMostShown) reaches.erase(reaches.begin() + kMostShown, reaches.end());
  std::stable_sort(reaches.begin(), reaches.end(), [](const Reach& one, const Reach& other) {
    return one.share() > other.share();
  });
  return reaches;
}

Html nameOf(const Review& review, const std::string& key) {
  const std::string& title = review.noteOn(key).title;
  if (title.empty() || review.headlines.empty()) return keyOf(key);
  return html("{} <small>{}</small>", title, keyOf(key));
}

Html sentenceOn(const std::vector<Reach>& reaches) {
  const bool exact = std::all_of(reaches.begin(), reaches.end(), [](const Reach& reach) {
    return reach.peak.kind == PeakKind::Hardware;
  });
  if (reaches.size() == 1) {
    return html("{} reaches {} of its {}.", keyOf(reaches.front().key),
                percent(reaches.front().share()), nameOfPeak(reaches.front().peak));
  }
  return html("These {} figures reach {} to {} of their {}.", reaches.size(),
              percent(reaches.back().share()), percent(reaches.front().share()),
              exact ? "theoretical peaks" : "estimated or stated peaks");
}

Html sentenceWithoutPeaks(const Review& review) {
  const auto measures = review.featured(review.groups());
  if (measures.empty()) return html("Nothing was measured.");
  const auto& figure = measures.front().figures.front();
  if (measures.size() > 1 || !figure) {
    return html("None of these figures can be set against a theoretical peak.");
  }
  return html("{} is {}, and cannot be set against a theoretical peak.",
              keyOf(measures.front().key), quantity(figure->value, measures.front().unit));
}

Html peaksPicture(const Review& review, const std::vector<Reach>& reaches) {
  const auto& findings = review.check.findings;
  std::vector<Line> lines;
  for (const Reach& reach : reaches) {
    const bool isFaulted = std::any_of(findings.begin(), findings.end(),
                                       [&](const Finding& one) { return one.metric == reach.key; });
    const double bound = reach.peak.value;
    lines.push_back(
        {nameOf(review, reach.key),
         shareBar({reach.share(), reach.figure.low / bound, reach.figure.high / bound, 1},
                  std::max(1.0, reaches.front().share()), isFaulted ? Tone::Bad : Tone::Plain),
         html("{}", percent(reach.share())),
         html(R"(<span title="{}">{} of {} {}</span>{})", reach.peak.source,
              formatFigure(reach.figure.value), formatFigure(bound), reach.unit.name,
              doubtsAbout(reach.figure))});
  }
  return draw(lines);
}

}  // namespace

OpeningAnswer peaksAnswer(const Review& review) {
  const auto reaches = reachesOf(review);
  return {.sentence = reaches.empty() ? sentenceWithoutPeaks(review) : sentenceOn(reaches),
          .picture = peaksPicture(review, reaches)};
}

}  // namespace clgauge
