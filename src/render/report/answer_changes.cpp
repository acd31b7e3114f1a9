// What `compare` says of each set-up against the first.
#include <algorithm>

#include "analysis/compare/comparison.hpp"
#include "render/application_text.hpp"
#include "render/html/page.hpp"
#include "render/report/answers.hpp"
#include "render/report/changes_picture.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

std::vector<Result> resultsOf(const RunGroup& setup) {
  std::vector<Result> results;
  for (const Run* run : setup.runs) {
    if (run->rowsLeftOut == 0) results.push_back(run->result);
  }
  return results;
}

// The device's name goes without saying where both have it.
Html nameBeside(const RunGroup& setup, const RunGroup& other) {
  const bool byQualifier = setup.label.empty() && setup.name == other.name;
  return html("<em>{}</em>",
              byQualifier && !setup.qualifier.empty() ? setup.qualifier : setup.fullName());
}

// "New is slower than old in 3 of 29 rows and faster in 1."
Html sentenceOn(const Comparison& comparison, const Html& base, const Html& other) {
  const std::string rows = counted(comparison.compared(), "row");
  const std::size_t slower = comparison.count(RowVerdict::Regressed);
  const std::size_t faster = comparison.count(RowVerdict::Improved);
  const std::size_t broken =
      comparison.count(RowVerdict::Lost) + comparison.count(RowVerdict::Failed);
  if (slower + faster > 0) {
    return html("{} is {} than {} in {} of {}{}.{}", other, slower > 0 ? "slower" : "faster", base,
                slower > 0 ? slower : faster, rows,
                slower > 0 && faster > 0 ? fmt::format(", and faster in {}", faster) : "",
                broken > 0 ? fmt::format(" It failed or lost {}.", counted(broken, "row")) : "");
  }
  if (broken > 0) return html("Against {}, {} failed or lost {} of {}.", base, other, broken, rows);
  if (comparison.decided() == 0) {
    return html("These runs cannot tell whether {} differs from {}.", other, base);
  }
  if (comparison.count(RowVerdict::Inconclusive) > 0) {
    return html("No change from {} to {} is proven, but {} of {} could not be decided.", base,
                other, comparison.count(RowVerdict::Inconclusive), rows);
  }
  return html("{} is within {:g}% of {} in every row compared.", other,
              100 * comparison.rules.thresholds.general(), base);
}

Html adviceOnSingleRuns() {
  return html(" One run a side cannot show the noise between runs; <code>bench ab</code> can.");
}

Html noiseIn(const Comparison& comparison) {
  const bool oneASide = comparison.runsBefore == 1 && comparison.runsAfter == 1;
  Html words = html("A change counts if it is past {:g}% and beyond the noise {}.",
                    100 * comparison.rules.thresholds.general(),
                    oneASide ? "within a run"
                             : fmt::format("between runs ({} against {})", comparison.runsBefore,
                                           comparison.runsAfter));
  if (oneASide) words += adviceOnSingleRuns();
  const auto unsure = std::count_if(comparison.rows.begin(), comparison.rows.end(), [](auto& row) {
    return !row.settled && row.verdict != RowVerdict::Inconclusive;
  });
  if (unsure > 0) {
    words += html(" More runs are needed to be sure of {}.", counted(unsure, "change"));
  }
  if (std::any_of(comparison.context.begin(), comparison.context.end(),
                  [](const ContextChange& change) { return change.key == "kernel_hash"; })) {
    words += html(" The two sides ran different versions of clgauge's kernels.");
  }
  return words;
}

Html contextOf(const Comparison& comparison) {
  std::vector<Html> entries;
  for (const ContextChange& change : comparison.context) {
    entries.push_back(entry(keyOf(change.key), html("{} → {}", change.before, change.after)));
  }
  for (const std::string& note : comparison.notes) {
    entries.push_back(entry(tag("note"), html("{}", note)));
  }
  if (entries.empty()) return {};
  return html("<details><summary>What differs between the runs</summary>{}</details>",
              entryList(entries, entries.size()));
}

struct PairAnswer {
  OpeningAnswer answer;
  bool differs = false;
};

PairAnswer pairAnswer(const RunGroup& base, const RunGroup& other) {
  const Html baseName = nameBeside(base, other);
  const Html otherName = nameBeside(other, base);
  try {
    const Comparison comparison = compareRuns(resultsOf(base), resultsOf(other), {});
    Html sentence = sentenceOn(comparison, baseName, otherName);
    for (const auto& each : comparison.applications) sentence += html(" {}", sentenceOf(each));
    return {{sentence, noiseIn(comparison), changesPicture(comparison) + contextOf(comparison)},
            comparison.decided() > comparison.count(RowVerdict::Unchanged)};
  } catch (const InputError& error) {
    return {{html("{} and {} cannot be compared.", baseName, otherName),
             html("<code>bench compare</code> says: {}.", std::string(error.what()))}};
  }
}

OpeningAnswer answerForMany(const std::vector<RunGroup>& setups) {
  constexpr std::size_t kUnfolded = 8;
  std::vector<Html> lines;
  std::size_t differing = 0;
  for (std::size_t index = 1; index < setups.size(); ++index) {
    const auto [answer, differs] = pairAnswer(setups.front(), setups[index]);
    differing += differs ? 1 : 0;
    lines.push_back(html("<details><summary>{}</summary><p>{}</p>{}</details>", answer.sentence,
                         answer.detail, answer.picture));
  }
  const bool anyAlone = std::any_of(setups.begin(), setups.end(),
                                    [](const RunGroup& setup) { return setup.runs.size() == 1; });
  return {html("Against <em>{}</em>, a change was found in {} of the {} others.",
               setups.front().fullName(), differing, lines.size()),
          html("Open a line to see its rows.{}", anyAlone ? adviceOnSingleRuns() : Html()),
          folded(lines, kUnfolded)};
}

}  // namespace

OpeningAnswer changesAnswer(const Review& review) {
  const auto& setups = review.setups;
  OpeningAnswer answer =
      setups.size() == 2 ? pairAnswer(setups[0], setups[1]).answer : answerForMany(setups);
  if (review.runsBehindRows < review.runs.size()) {
    answer.detail += html(" This rests on a sample of {}.", counted(review.runsBehindRows, "run"));
  }
  return answer;
}

}  // namespace clgauge
