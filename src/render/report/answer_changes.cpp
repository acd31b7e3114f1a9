// What `compare` says of each set-up against the first.
#include <algorithm>

#include "analysis/compare/comparison.hpp"
#include "analysis/compare/row_record.hpp"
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
  const bool isOpen = comparison.verdict().outcome() == Outcome::NoAnswer;
  if (slower > 0 || (faster > 0 && broken == 0 && !isOpen)) {
    return html("{} is {} than {} in {} of {}{}.{}", other, slower > 0 ? "slower" : "faster", base,
                slower > 0 ? slower : faster, rows,
                slower > 0 && faster > 0 ? fmt::format(", and faster in {}", faster) : "",
                broken > 0 ? fmt::format(" It failed or lost {}.", counted(broken, "row")) : "");
  }
  if (broken > 0) return html("Against {}, {} failed or lost {} of {}.", base, other, broken, rows);
  if (isOpen && comparison.decided() > 0) {
    return html("A loss from {} to {} cannot be ruled out: {}.", base, other,
                comparison.verdict().reason());
  }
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
  return fold(html("What differs between the runs"), entryList(entries, entries.size()));
}

Html applicationsOf(const Comparison& comparison) {
  Html lines;
  for (const ApplicationChange& each : comparison.applications) {
    lines += html(R"(<p class="application">{}</p>)", withCode(sentenceOf(each)));
  }
  return lines;
}

// As `compare` makes it. The rounds that `ab` kept are pairs.
Comparison comparisonOf(const RunGroup& base, const RunGroup& other) {
  std::vector<Result> before = resultsOf(base);
  std::vector<Result> after = resultsOf(other);
  const bool paired = std::ranges::equal(before, after, [](const Result& a, const Result& b) {
    return a.context.contains(kRoundKey) && a.fact(kRoundKey) == b.fact(kRoundKey);
  });
  dropRepeatedRuns(before, after, paired);
  return compareRuns(before, after, {.paired = paired});
}

// Of two models that merely stand side by side, the slower has failed at nothing.
bool isBeforeAndAfter(const RunGroup& base, const RunGroup& other) {
  return !base.label.empty() || !other.label.empty() || base.name == other.name ||
         identityOf(base.runs.front()->result) == identityOf(other.runs.front()->result);
}

struct PairAnswer {
  OpeningAnswer answer;
  bool differs = false;
};

PairAnswer pairAnswer(const RunGroup& base, const RunGroup& other) {
  const Html baseName = nameBeside(base, other);
  const Html otherName = nameBeside(other, base);
  PairAnswer pair;
  try {
    const Comparison comparison = comparisonOf(base, other);
    pair.answer = {comparison.verdict().outcome(), sentenceOn(comparison, baseName, otherName),
                   noiseIn(comparison),
                   applicationsOf(comparison) + changesPicture(comparison) + contextOf(comparison),
                   codeOfChanges(comparison)};
    pair.differs = comparison.decided() > comparison.count(RowVerdict::Unchanged);
  } catch (const InputError& error) {
    pair.answer = {Outcome::NoAnswer, html("{} and {} cannot be compared.", baseName, otherName),
                   html("<code>bench compare</code> says: {}.", std::string(error.what()))};
  }
  if (!isBeforeAndAfter(base, other)) pair.answer.outcome.reset();
  return pair;
}

OpeningAnswer answerForMany(const std::vector<RunGroup>& setups) {
  constexpr std::size_t kUnfolded = 8;
  std::vector<Html> lines;
  std::size_t differing = 0;
  std::optional<Outcome> worst;
  Html code;
  for (std::size_t index = 1; index < setups.size(); ++index) {
    const auto [answer, differs] = pairAnswer(setups.front(), setups[index]);
    differing += differs ? 1 : 0;
    if (answer.outcome) worst = std::min(*answer.outcome, worst.value_or(Outcome::Passed));
    lines.push_back(fold(answer.sentence, html("<p>{}</p>{}", answer.detail, answer.picture)));
    if (!answer.code.empty()) code += html("<h3>{}</h3>{}", setups[index].caption(), answer.code);
  }
  const bool anyAlone = std::any_of(setups.begin(), setups.end(),
                                    [](const RunGroup& setup) { return setup.runs.size() == 1; });
  return {worst,
          html("Against <em>{}</em>, a change was found in {} of the {} others.",
               setups.front().fullName(), differing, lines.size()),
          anyAlone ? adviceOnSingleRuns() : Html(), folded(lines, kUnfolded), code};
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
