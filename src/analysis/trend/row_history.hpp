#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "analysis/figures/measures.hpp"

namespace clgauge {

// A run that was, or may have been, asked for a row and has no figure for it.
struct Gap {
  enum class Kind {
    Failed,
    Unsupported,
    Unmeasured,  // the run ended first, or the figure is zero; once may be an accident
    Absent,      // from a file that doesn't say what it was asked for
  };
  std::size_t place = 0;
  Kind kind = Kind::Absent;
  std::string_view reason;
};

// What one timeline says of one row. A place is a run's index in the timeline.
struct RowHistory {
  std::string name;
  Unit unit = units::kNanoseconds;
  std::vector<double> figures;
  std::vector<std::size_t> places;  // of the figures
  std::vector<Gap> gaps;            // since the last figure

  // The index of the gap at which the row could first be called lost; nothing if it can't yet.
  std::optional<std::size_t> lostFrom() const;
  // The latest gap that is more than an absence, or else the first.
  const Gap& tellingGap() const;
};

// What each run says of its rows, in a twentieth of the memory that the rows themselves take. Each
// name and reason is kept once.
class RowLog {
 public:
  // The run is whole, and must keep its address.
  void add(const Run& run);
  // The same, and then frees all of the run that a trend doesn't need.
  void addAndShrink(Run& run);

  std::size_t fingerprintOf(const Run& run) const { return runs_.at(&run).fingerprint; }
  // In order of first appearance. A row that the device never supported is left out.
  std::vector<RowHistory> historiesOf(const Runs& timeline) const;

 private:
  struct Reading {
    const std::string* row = nullptr;
    const Unit* unit = nullptr;
    double figure = 0;
  };
  struct Logged {
    std::size_t fingerprint = 0;
    std::vector<Reading> readings;
    std::vector<std::pair<const std::string*, Gap>> gaps;
    std::optional<Gap> silence;  // what it means that the run says nothing of a row
  };

  const std::string* kept(const std::string& text) { return &*texts_.insert(text).first; }
  const Unit* kept(const Unit& unit);

  std::unordered_map<const Run*, Logged> runs_;
  std::unordered_set<std::string> texts_;
  std::deque<Unit> units_;
};

}  // namespace clgauge
