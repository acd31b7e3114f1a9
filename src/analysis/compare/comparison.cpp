#include "analysis/compare/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/compare/comparison_judge.hpp"
#include "common/errors.hpp"
#include "common/text.hpp"

namespace clgauge {
namespace {

// What one side's runs say of one row.
struct Sightings {
  std::map<std::size_t, const Row*> measured;  // by the run's place on its side
  const Omission* omission = nullptr;          // a failure, if there was any
  std::size_t omissions = 0;
  bool timerKnown = true;
};

struct RowRecord {
  std::string_view name;
  Sightings before;
  Sightings after;

  bool isOnBothSides() const { return !before.measured.empty() && !after.measured.empty(); }
};

bool failed(const Sightings& side) {
  return side.omission != nullptr && side.omission->status == OmissionStatus::Failed;
}

// Where the host clock timed a whole run, the first release said so in the context alone.
bool rowsNameTheirTimer(const Result& run) {
  return run.fact("timer") != "host" ||
         std::any_of(run.rows.begin(), run.rows.end(),
                     [](const Row& row) { return !row.timer.empty(); });
}

std::vector<RowRecord> recordsOf(const std::vector<Result>& before,
                                 const std::vector<Result>& after) {
  std::vector<RowRecord> records;
  std::map<std::string_view, std::size_t> places;
  const auto gather = [&](const std::vector<Result>& runs, Sightings RowRecord::*side) {
    const auto sightingsOf = [&](std::string_view name) -> Sightings& {
      const auto [place, isNew] = places.emplace(name, records.size());
      if (isNew) records.push_back({.name = name});
      return records[place->second].*side;
    };
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const bool timerKnown = rowsNameTheirTimer(runs[run]);
      for (const Row& row : runs[run].rows) {
        Sightings& sightings = sightingsOf(row.name);
        sightings.measured[run] = &row;
        sightings.timerKnown = sightings.timerKnown && timerKnown;
      }
      for (const Omission& omission : runs[run].omitted) {
        Sightings& sightings = sightingsOf(omission.name);
        if (!failed(sightings)) sightings.omission = &omission;
        ++sightings.omissions;
      }
    }
  };
  gather(before, &RowRecord::before);
  gather(after, &RowRecord::after);
  return records;
}

// Files that give a row as different quantities still agree on what its time stands for.
Unit commonUnit(const RowRecord& record) {
  std::optional<Unit> unit;
  for (const Sightings* side : {&record.before, &record.after}) {
    for (const auto& [run, row] : side->measured) {
      if (!unit) unit = row->unit;
      if (unit->quantity != row->unit.quantity) return units::kNanoseconds;
    }
  }
  return unit.value_or(units::kNanoseconds);
}

Measurements measurementsOf(const Sightings& side) {
  Measurements rows;
  for (const auto& [run, row] : side.measured) rows.push_back(row);
  return rows;
}

std::optional<double> figureOf(const Sightings& side, const Unit& unit) {
  if (side.measured.empty()) return std::nullopt;
  return centreOf(measurementsOf(side), unit);
}

// A round that lacks the row on either side says nothing about a change.
RowRecord wholePairsOf(RowRecord record) {
  const auto keepThoseIn = [](Sightings& side, const Sightings& other) {
    std::erase_if(side.measured,
                  [&](const auto& run) { return !other.measured.contains(run.first); });
  };
  keepThoseIn(record.before, record.after);
  keepThoseIn(record.after, record.before);
  return record;
}

template <typename Trait>
std::string traitsOf(const Sightings& side, Trait trait) {
  std::set<std::string> traits;
  for (const auto& [run, row] : side.measured) traits.emplace(trait(*row));
  traits.erase("");
  return fmt::format("{}", fmt::join(traits, " or "));
}

std::string workingSetOf(const Row& row) {
  return row.workingSetBytes == 0 ? "" : formatByteSize(row.workingSetBytes);
}

// What else may explain a change.
void noteConditions(RowComparison& row, const RowRecord& record) {
  const auto noteChange = [&](const char* what, auto trait) {
    const std::string before = traitsOf(record.before, trait);
    const std::string after = traitsOf(record.after, trait);
    if (before == after || before.empty() || after.empty()) return;
    row.notes.push_back(fmt::format("{} changed from {} to {}", what, before, after));
  };
  noteChange("kernel variant", [](const Row& seen) { return seen.variant; });
  noteChange("working set", workingSetOf);
  if (record.before.timerKnown && record.after.timerKnown) {
    noteChange("timer", [](const Row& seen) { return seen.timer.empty() ? "event" : seen.timer; });
  }
  for (const auto& [name, side] : {std::pair("base", &record.before), {"new", &record.after}}) {
    const std::string throttled = traitsOf(*side, [](const Row& seen) { return seen.throttled; });
    if (!throttled.empty())
      row.notes.push_back(fmt::format("{} was throttled: {}", name, throttled));
    if (std::any_of(side->measured.begin(), side->measured.end(),
                    [](const auto& run) { return run.second->mayFitCache; })) {
      row.notes.push_back(fmt::format("{}'s working set may fit a cache", name));
    }
  }
}

std::optional<std::string> omissionNote(const Sightings& side, std::string_view name) {
  if (side.omission == nullptr) return std::nullopt;
  const std::size_t runs = side.omissions + side.measured.size();
  const std::string where = side.measured.empty()
                                ? std::string(name)
                                : fmt::format("{} of {} {} runs", side.omissions, runs, name);
  return fmt::format("{} in {}: {}", nameOf(side.omission->status), where, side.omission->reason);
}

bool isCutOff(const Sightings& side, const std::vector<Result>& runs) {
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (!runs[run].complete && !side.measured.contains(run)) return true;
  }
  return false;
}

// A figure such as NaN may stand for any loss.
const OddEntry* oddEntryOf(std::string_view name, const std::vector<Result>& runs) {
  for (const Result& run : runs) {
    for (const OddEntry& entry : run.oddEntries) {
      if (entry.name == name && run.findRow(name) == nullptr) return &entry;
    }
  }
  return nullptr;
}

RowComparison compareRow(const RowRecord& record, const std::vector<Result>& runsAfter,
                         const Standard& standard) {
  RowComparison row{.name = std::string(record.name), .unit = commonUnit(record)};
  row.before = figureOf(record.before, row.unit);
  row.after = figureOf(record.after, row.unit);
  if (auto note = omissionNote(record.before, "base")) row.notes.push_back(*note);
  if (auto note = omissionNote(record.after, "new")) row.notes.push_back(*note);

  if (row.before && record.after.omission != nullptr) {
    row.verdict = RowVerdict::Lost;
  } else if (row.before && isCutOff(record.after, runsAfter)) {
    row.verdict = RowVerdict::Lost;
    row.notes.emplace_back("missing from a new run that did not finish");
  } else if (const OddEntry* odd = oddEntryOf(record.name, runsAfter);
             odd != nullptr && row.before) {
    row.verdict = RowVerdict::Lost;
    row.notes.push_back("in a new run it " + odd->fault);
  } else if (failed(record.after)) {
    row.verdict = RowVerdict::Failed;
  } else if (record.isOnBothSides()) {
    const RowRecord usable = standard.paired ? wholePairsOf(record) : record;
    if (usable.isOnBothSides()) {
      judge(row, measurementsOf(usable.before), measurementsOf(usable.after), standard);
    } else {
      row.verdict = RowVerdict::Inconclusive;
      row.settled = false;
      row.notes.emplace_back("no round measured it on both sides");
    }
    noteConditions(row, record);
  }
  return row;
}

// A row that neither side supports is no news.
bool isWorthListing(const RowRecord& record) {
  return !record.before.measured.empty() || !record.after.measured.empty() ||
         failed(record.before) || failed(record.after);
}

bool restsOnOneProcess(const RowRecord& record) {
  return record.before.measured.size() == 1 && record.after.measured.size() == 1;
}

std::vector<std::string> notesOn(const std::vector<Result>& before,
                                 const std::vector<Result>& after,
                                 const std::vector<RowRecord>& records, bool paired) {
  std::vector<std::string> notes;
  const auto lone = std::count_if(records.begin(), records.end(), restsOnOneProcess);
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
    for (const std::string& note : split(before.back().fact(kNotesKey), '|')) notes.push_back(note);
  }
  for (const auto& doubts : {doubtsAbout(before, "base"), doubtsAbout(after, "new")}) {
    notes.insert(notes.end(), doubts.begin(), doubts.end());
  }
  return notes;
}

[[noreturn]] void rejectDisjoint(const std::vector<RowRecord>& records) {
  const auto example = [&](Sightings RowRecord::*side) {
    const auto found = std::find_if(records.begin(), records.end(), [&](const RowRecord& record) {
      return !(record.*side).measured.empty();
    });
    return found == records.end() ? "nothing" : fmt::format("rows such as {}", found->name);
  };
  throw NoRowsInCommon(fmt::format("no rows in common: base measured {}, and new {}",
                                   example(&RowRecord::before), example(&RowRecord::after)));
}

// The fastest launch is always ahead of the mean one, which would hide a loss or invent one.
void requireOneStatistic(const std::vector<Result>& before, const std::vector<Result>& after) {
  std::set<std::string> statistics;
  for (const auto* side : {&before, &after}) {
    for (const Result& run : *side) statistics.insert(statisticOf(run));
  }
  if (statistics.size() < 2) return;
  throw InputError(fmt::format(
      "these runs were made with --statistic={}, whose figures cannot be compared; measure both "
      "sides with the same one",
      fmt::join(statistics, " and --statistic=")));
}

}  // namespace

std::string_view nameOf(RowVerdict verdict) {
  constexpr std::array<std::string_view, kVerdicts.size()> kNames = {
      "regressed", "lost", "failed", "improved", "inconclusive", "unpaired", "unchanged"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::size_t Comparison::count(RowVerdict verdict) const {
  return std::count_if(rows.begin(), rows.end(),
                       [&](const RowComparison& row) { return row.verdict == verdict; });
}

bool ComparisonRules::fails(RowVerdict verdict) const {
  if (verdict == RowVerdict::Inconclusive) return inconclusiveFails;
  if (verdict == RowVerdict::Unpaired) return unpairedFails;
  return verdict != RowVerdict::Improved && verdict != RowVerdict::Unchanged;
}

std::size_t Comparison::compared() const { return rows.size() - count(RowVerdict::Unpaired); }

std::size_t Comparison::decided() const { return compared() - count(RowVerdict::Inconclusive); }

bool Comparison::passes() const {
  return std::none_of(rows.begin(), rows.end(),
                      [&](const RowComparison& row) { return rules.fails(row.verdict); });
}

Comparison compareRuns(const std::vector<Result>& before, const std::vector<Result>& after,
                       const ComparisonRules& rules) {
  if (rules.paired && before.size() != after.size()) {
    throw InputError(fmt::format("pairs need as many runs on each side, not {} and {}",
                                 before.size(), after.size()));
  }
  requireOneStatistic(before, after);
  const auto records = recordsOf(before, after);
  const auto compared = std::count_if(records.begin(), records.end(),
                                      [](const RowRecord& row) { return row.isOnBothSides(); });
  // Bonferroni's rule holds however the rows' noise is related, and on one machine it is.
  const double risk = (1 - kConfidence) / std::max(1.0, static_cast<double>(compared));
  const std::string stopping =
      rules.paired && !before.empty() ? before.front().fact(kStoppingKey) : "";
  const Standard standard{rules.threshold, risk, rules.paired, stopping == "verdict",
                          !stopping.empty()};

  Comparison comparison{.rules = rules,
                        .runsBefore = before.size(),
                        .runsAfter = after.size(),
                        .sequential = standard.sequential,
                        .context = contextChanges(before, after),
                        .notes = notesOn(before, after, records, rules.paired)};
  if (rules.threshold >= 1) {
    comparison.notes.emplace_back("No rate can fall by this threshold; only times can regress.");
  }
  for (const RowRecord& record : records) {
    if (isWorthListing(record)) comparison.rows.push_back(compareRow(record, after, standard));
  }
  if (comparison.compared() == 0) rejectDisjoint(records);
  return comparison;
}

}  // namespace clgauge
