#include "analysis/compare/row_record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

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
      if (!run.requested) continue;
      for (const std::string& name : *run.requested) of(name);
    }
  }

  // A finished run that does not say what it was asked for has accounted for all of it.
  void findGaps(const Result& run, SideRecord RowRecord::*side) {
    std::map<std::string_view, std::string> gaps;
    const char* gap = run.complete ? "was asked for, but is missing" : "was not reached";
    if (run.requested) {
      for (const std::string& name : *run.requested) gaps[name] = gap;
    } else if (!run.complete) {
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

// Two processes never give the same figures in the same second.
bool isSameRun(const Result& one, const Result& other) {
  const auto isSameRow = [](const Row& a, const Row& b) {
    return a.name == b.name && a.median == b.median && a.samples == b.samples;
  };
  return one.context == other.context && one.complete == other.complete &&
         one.requested == other.requested && std::ranges::equal(one.rows, other.rows, isSameRow) &&
         std::ranges::equal(one.omitted, other.omitted, {}, &Omission::status, &Omission::status) &&
         std::ranges::equal(one.oddEntries, other.oddEntries, {}, &OddEntry::name, &OddEntry::name);
}

// Each of `runs` once, unless `others` has it.
std::vector<Result> distinctRuns(const std::vector<Result>& runs,
                                 const std::vector<Result>& others = {}) {
  std::vector<Result> kept;
  for (const Result& run : runs) {
    const auto isIt = [&](const Result& other) { return isSameRun(run, other); };
    if (std::ranges::none_of(kept, isIt) && std::ranges::none_of(others, isIt)) kept.push_back(run);
  }
  return kept;
}

void dropRepeatedPairs(std::vector<Result>& before, std::vector<Result>& after) {
  for (auto pair = std::min(std::ssize(before), std::ssize(after)) - 1; pair > 0; --pair) {
    for (std::ptrdiff_t earlier = 0; earlier < pair; ++earlier) {
      if (!isSameRun(before[pair], before[earlier]) || !isSameRun(after[pair], after[earlier])) {
        continue;
      }
      before.erase(before.begin() + pair);
      after.erase(after.begin() + pair);
      break;
    }
  }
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
  if (paired) return dropRepeatedPairs(before, after);
  for (const auto& [side, other] : {std::pair(&after, &before), {&before, &after}}) {
    auto own = distinctRuns(*side, *other);
    *side = own.empty() ? distinctRuns(*side) : std::move(own);
  }
}

}  // namespace clgauge
