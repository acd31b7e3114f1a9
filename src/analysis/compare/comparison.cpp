#include "analysis/compare/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/compare/comparison_judge.hpp"
#include "analysis/compare/row_record.hpp"
#include "common/errors.hpp"
#include "common/text.hpp"

namespace clgauge {
namespace {

// Files that give a row as different quantities still agree on what its time stands for.
Unit commonUnit(const RowRecord& record) {
  std::optional<Unit> unit;
  for (const SideRecord* side : {&record.before, &record.after}) {
    for (const auto& [run, row] : side->measured) {
      if (!unit) unit = row->unit;
      if (unit->quantity != row->unit.quantity) return units::kNanoseconds;
    }
  }
  return unit.value_or(units::kNanoseconds);
}

// Of pairs, a round that lacks the row on the other side says nothing about a change.
Measurements measurementsOf(const SideRecord& side, const SideRecord* pairedWith = nullptr) {
  Measurements rows;
  for (const auto& [run, row] : side.measured) {
    if (pairedWith == nullptr || pairedWith->measured.contains(run)) rows.push_back(row);
  }
  return rows;
}

void leaveOpen(RowComparison& row, std::string why) {
  row.verdict = RowVerdict::Inconclusive;
  row.open = true;
  row.notes.push_back(std::move(why));
}

void judgeFigures(RowComparison& row, const RowRecord& record, const Sampling& sampling) {
  const auto before = measurementsOf(record.before, sampling.paired ? &record.after : nullptr);
  const auto after = measurementsOf(record.after, sampling.paired ? &record.before : nullptr);
  if (before.empty()) {
    row.settled = false;
    return leaveOpen(row, "no round measured it on both sides");
  }
  judge(row, before, after, sampling);
  if (row.verdict != RowVerdict::Regressed && record.after.mayFitCache &&
      !record.before.mayFitCache) {
    leaveOpen(row, "a cache's speed could hide a loss");
  }
}

RowComparison compareRow(const RowRecord& record, double threshold, const Sampling& sampling) {
  const auto& [name, before, after] = record;
  RowComparison row{.name = std::string(name),
                    .unit = commonUnit(record),
                    .threshold = threshold,
                    .notes = record.notes()};
  if (!before.measured.empty()) row.before = centreOf(measurementsOf(before), row.unit);
  if (!after.measured.empty()) row.after = centreOf(measurementsOf(after), row.unit);
  row.accuracy = accuracyChange(measurementsOf(before), measurementsOf(after));
  if (row.accuracy && (row.accuracy->isLoss() || row.accuracy->isGain())) {
    row.notes.push_back(row.accuracy->sentence());
  }

  if (row.before && (after.omission != nullptr || after.isMissing())) {
    row.verdict = RowVerdict::Lost;
  } else if (after.failed()) {
    row.verdict = RowVerdict::Failed;
  } else if (row.before && row.after) {
    judgeFigures(row, record, sampling);
    // The base runs that are left may be the slow ones.
    row.open = row.open || (before.isMissing() && row.verdict == RowVerdict::Inconclusive);
  } else {
    row.open = before.isMissing() || after.isMissing();
  }
  return row;
}

std::vector<std::string> notesOn(const std::vector<Result>& before,
                                 const std::vector<Result>& after,
                                 const std::vector<RowRecord>& records, bool paired) {
  std::vector<std::string> notes;
  const auto lone = std::ranges::count_if(records, [](const RowRecord& record) {
    return record.before.measured.size() == 1 && record.after.measured.size() == 1;
  });
  if (lone > 0 && !paired) {
    const bool all = before.size() == 1 && after.size() == 1;
    notes.push_back(fmt::format(
        "With one process a side{}, run-to-run noise is unknown: the intervals cover "
        "only the noise within a process. Give each side a folder of runs, or use the ab command.",
        all ? "" : fmt::format(" for {} of the rows", lone)));
  } else if ((before.size() == 1) != (after.size() == 1)) {
    notes.push_back(fmt::format(
        "The {} side is one process, so its run-to-run noise is unknown; it is taken to be the "
        "other side's.",
        before.size() == 1 ? "base" : "new"));
  }
  if (!before.empty() && !before.back().fact(kNotesKey).empty()) {
    notes.push_back(before.back().fact(kNotesKey));
  }
  addDoubtsAbout(before, "base", notes);
  addDoubtsAbout(after, "new", notes);
  return notes;
}

// Sides that both measured something, but nothing alike, were given by mistake.
void requireCommonRow(const Comparison& comparison) {
  const auto& rows = comparison.rows;
  const auto ofBase = std::ranges::find_if(rows, [](const auto& row) { return bool(row.before); });
  const auto ofNew = std::ranges::find_if(rows, [](const auto& row) { return bool(row.after); });
  if (comparison.compared() > 0 || ofBase == rows.end() || ofNew == rows.end()) return;
  throw InputError(
      fmt::format("no rows in common: base measured rows such as {}, and new rows such as {}",
                  ofBase->name, ofNew->name));
}

// The fastest launch is always ahead of the mean one, which would hide a loss or invent one.
void requireOneStatistic(const std::vector<Result>& before, const std::vector<Result>& after) {
  std::set<std::string> statistics;
  for (const auto* side : {&before, &after}) {
    for (const Result& run : *side) {
      if (!run.rows.empty()) statistics.insert(statisticOf(run));
    }
  }
  if (statistics.size() < 2) return;
  throw InputError(fmt::format(
      "these runs were made with --statistic={}, whose figures cannot be compared; measure both "
      "sides with the same one",
      fmt::join(statistics, " and --statistic=")));
}

const RowCode* keptCodeOf(const std::string& row, const std::vector<Result>& runs) {
  for (const Result& run : runs) {
    if (run.code.contains(row)) return &run.code.at(row);
  }
  return nullptr;
}

}  // namespace

bool RowComparison::changed() const {
  return verdict == RowVerdict::Improved || ComparisonRules().fails(verdict);
}

std::string_view nameOf(RowVerdict verdict) {
  constexpr std::array<std::string_view, kVerdicts.size()> kNames = {
      "regressed", "lost", "failed", "improved", "inconclusive", "unpaired", "unchanged"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

bool ComparisonRules::fails(RowVerdict verdict) const {
  if (verdict == RowVerdict::Inconclusive) return inconclusiveFails;
  if (verdict == RowVerdict::Unpaired) return unpairedFails;
  return verdict != RowVerdict::Improved && verdict != RowVerdict::Unchanged;
}

std::size_t Comparison::count(RowVerdict verdict) const {
  return std::ranges::count(rows, verdict, &RowComparison::verdict);
}

std::size_t Comparison::compared() const { return rows.size() - count(RowVerdict::Unpaired); }

std::size_t Comparison::decided() const { return compared() - count(RowVerdict::Inconclusive); }

std::string Comparison::counts() const {
  std::vector<std::string> parts;
  for (const RowVerdict kind : kVerdicts) {
    if (count(kind) > 0) parts.push_back(fmt::format("{} {}", count(kind), nameOf(kind)));
  }
  if (const auto worse = std::ranges::count_if(rows, &RowComparison::isLessAccurate); worse > 0) {
    parts.push_back(fmt::format("{} of them less accurate", worse));
  }
  return parts.empty() ? "nothing measured" : fmt::to_string(fmt::join(parts, ", "));
}

Verdict Comparison::verdict() const {
  const std::string tally =
      fmt::format("{}; {} of {} decided", counts(), decided(), counted(rows.size(), "row"));
  Verdict verdict(tally, kWordsOnChanges);
  if (std::ranges::any_of(rows, [&](const auto& row) { return rules.fails(row.verdict); })) {
    verdict.failed(tally);
  } else if (decided() > 0 || !rules.needsAnswer) {
    verdict.shown(tally);
  }
  if (!rules.needsAnswer) return verdict;
  if (const auto open = std::ranges::count(rows, true, &RowComparison::open); open > 0) {
    const bool tallied = verdict.outcome() == Outcome::Failed;
    verdict.leftOpen(fmt::format("{}{} may hide a loss", tallied ? "" : tally + "; ", open));
  }
  if (unfinishedAfter > 0) verdict.leftOpen(counted(unfinishedAfter, "new run") + " ended early");
  return verdict;
}

Comparison compareRuns(const std::vector<Result>& before, const std::vector<Result>& after,
                       const ComparisonRules& rules) {
  if (rules.paired && before.size() != after.size()) {
    throw InputError(fmt::format("pairs need as many runs on each side, not {} and {}",
                                 before.size(), after.size()));
  }
  requireOneStatistic(before, after);
  const auto records = recordsOf(before, after);
  const auto compared = std::ranges::count_if(records, &RowRecord::isOnBothSides);
  // Bonferroni's rule holds however the rows' noise is related, and on one machine it is.
  const double risk = (1 - kConfidence) / std::max(1.0, static_cast<double>(compared));
  const std::string stopping =
      rules.paired && !before.empty() ? before.front().fact(kStoppingKey) : "";
  const Sampling sampling{risk, rules.paired, stopping == "verdict", !stopping.empty()};

  Comparison comparison{.rules = rules,
                        .runsBefore = before.size(),
                        .runsAfter = after.size(),
                        .sequential = sampling.sequential,
                        .context = contextChanges(before, after),
                        .notes = notesOn(before, after, records, rules.paired)};
  comparison.unfinishedAfter = std::ranges::count(after, false, &Result::complete);
  // Runs of the old driver among those of the new would water a loss down.
  const bool newIsMixed = !mixedFactsOf(after).empty();
  for (const RowRecord& record : records) {
    RowComparison row = compareRow(record, rules.thresholds.of(record.name), sampling);
    row.open = row.open || (newIsMixed && row.verdict == RowVerdict::Inconclusive);
    const RowCode* codeBefore = keptCodeOf(row.name, before);
    const RowCode* codeAfter = keptCodeOf(row.name, after);
    if (codeBefore != nullptr && codeAfter != nullptr)
      row.code = compareCode(*codeBefore, *codeAfter);
    comparison.rows.push_back(std::move(row));
  }
  requireCommonRow(comparison);
  comparison.applications = applicationChanges(before, comparison.rows);
  return comparison;
}

}  // namespace clgauge
