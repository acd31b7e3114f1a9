#include "analysis/compare/row_record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "analysis/verdict/identity.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

class RecordList {
 public:
  void add(const std::vector<Result>& runs, SideRecord RowRecord::*side) {
    for (std::size_t place = 0; place < runs.size(); ++place) {
      const Result& run = runs[place];
      for (const Row& row : run.rows) {
        SideRecord& record = of(row.name).*side;
        record.measured[place] = &row;
        record.mayFitCache = record.mayFitCache || row.mayFitCache;
        record.timers.insert(row.timer.empty() && run.fact("timer") != "host" ? "event" : "host");
      }
      for (const Omission& omission : run.omitted) {
        SideRecord& record = of(omission.name).*side;
        if (!record.failed()) record.omission = &omission;
        ++record.omissions;
      }
      // Headlines can be unreadable too, and they are not compared.
      for (const OddEntry& entry : run.oddEntries) {
        if (briefName(entry.name) != entry.name) of(entry.name);
      }
      if (!run.requested) continue;
      for (const std::string& name : *run.requested) of(name);
    }
  }

  // A finished run that does not say what it was asked for has accounted for all of it, unless
  // its file shows a loss.
  void findGaps(const Result& run, SideRecord RowRecord::*side) {
    std::map<std::string_view, std::string> gaps;
    const char* gap = run.complete ? "was asked for, but is missing" : "was not reached";
    if (run.requested) {
      for (const std::string& name : *run.requested) gaps[name] = gap;
    } else if (!run.complete || run.hasLostEntries) {
      if (run.complete) gap = "is missing, and the file has lost some of its entries";
      for (const RowRecord& record : records) gaps[record.name] = gap;
    }
    for (const OddEntry& entry : run.oddEntries) gaps[entry.name] = entry.fault;
    for (const Row& row : run.rows) gaps.erase(row.name);
    for (const Omission& omission : run.omitted) gaps.erase(omission.name);
    for (const auto& [name, how] : gaps) {
      if (places_.contains(name)) (of(name).*side).gap = how;
    }
  }

  std::vector<RowRecord> records;

 private:
  RowRecord& of(std::string_view name) {
    const auto [place, isNew] = places_.emplace(name, records.size());
    if (isNew) records.push_back({.name = name});
    return records[place->second];
  }

  std::map<std::string_view, std::size_t> places_;
};

std::string joined(std::set<std::string> traits) {
  traits.erase("");
  return fmt::to_string(fmt::join(traits, " or "));
}

template <typename Trait>
std::string traitsOf(const SideRecord& side, Trait trait) {
  std::set<std::string> traits;
  for (const auto& [run, row] : side.measured) traits.emplace(std::invoke(trait, *row));
  return joined(std::move(traits));
}

std::string workingSetOf(const Row& row) {
  return row.workingSetBytes == 0 ? "" : formatByteSize(row.workingSetBytes);
}

using Fingerprints = std::set<std::size_t>;

// Without a date, two sides with equal figures are just that.
Fingerprints fingerprintsOfDated(const std::vector<Result>& runs) {
  Fingerprints all;
  for (const Result& run : runs) {
    if (!run.fact("date").empty()) all.insert(fingerprintOf(run));
  }
  return all;
}

}  // namespace

std::vector<std::string> RowRecord::notes() const {
  std::vector<std::string> notes;
  const auto noteChange = [&](const char* what, const std::string& from, const std::string& to) {
    if (from == to || from.empty() || to.empty()) return;
    notes.push_back(fmt::format("{} changed from {} to {}", what, from, to));
  };
  noteChange("kernel variant", traitsOf(before, &Row::variant), traitsOf(after, &Row::variant));
  noteChange("working set", traitsOf(before, workingSetOf), traitsOf(after, workingSetOf));
  noteChange("timer", joined(before.timers), joined(after.timers));
  for (const auto& [word, side] : {std::pair("base", &before), {"new", &after}}) {
    if (const std::string why = traitsOf(*side, &Row::throttled); !why.empty()) {
      notes.push_back(fmt::format("{} was throttled: {}", word, why));
    }
    if (side->mayFitCache) notes.push_back(fmt::format("{}'s working set may fit a cache", word));
    if (side->isMissing()) notes.push_back(fmt::format("in a {} run it {}", word, side->gap));
    if (side->omission == nullptr) continue;
    const std::size_t runs = side->omissions + side->measured.size();
    const std::string where = side->measured.empty()
                                  ? word
                                  : fmt::format("{} of {} {} runs", side->omissions, runs, word);
    notes.push_back(
        fmt::format("{} in {}: {}", nameOf(side->omission->status), where, side->omission->reason));
  }
  return notes;
}

std::vector<RowRecord> recordsOf(const std::vector<Result>& before,
                                 const std::vector<Result>& after) {
  RecordList list;
  list.add(before, &RowRecord::before);
  list.add(after, &RowRecord::after);
  for (const Result& run : before) list.findGaps(run, &RowRecord::before);
  for (const Result& run : after) list.findGaps(run, &RowRecord::after);
  std::erase_if(list.records, [](const RowRecord& record) {
    const auto isNoNews = [](const SideRecord& side) {
      return side.measured.empty() && !side.failed();
    };
    return isNoNews(record.before) && isNoNews(record.after) && !record.after.isMissing();
  });
  return std::move(list.records);
}

void dropRepeatedRuns(std::vector<Result>& before, std::vector<Result>& after, bool paired) {
  if (paired) {
    std::set<std::pair<std::size_t, std::size_t>> seen;
    for (auto pair = std::min(std::ssize(before), std::ssize(after)) - 1; pair >= 0; --pair) {
      if (seen.emplace(fingerprintOf(before[pair]), fingerprintOf(after[pair])).second) continue;
      before.erase(before.begin() + pair);
      after.erase(after.begin() + pair);
    }
    return;
  }
  for (const auto& [side, other] : {std::pair(&after, &before), {&before, &after}}) {
    Fingerprints seen = fingerprintsOfDated(*other);
    const auto isShared = [&](const Result& run) { return seen.contains(fingerprintOf(run)); };
    if (std::ranges::all_of(*side, isShared)) seen.clear();
    std::erase_if(*side,
                  [&](const Result& run) { return !seen.insert(fingerprintOf(run)).second; });
  }
}

}  // namespace clgauge
