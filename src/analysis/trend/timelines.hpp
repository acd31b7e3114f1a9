#pragma once

#include <map>
#include <vector>

#include "analysis/figures/measures.hpp"

// Sorts a heap of runs into the sequences in which a step has a meaning.
namespace clgauge {

// Orders runs by date. Those of one date keep their order, and an undated run comes right after
// the run that it follows in `runs`.
class Chronology {
 public:
  explicit Chronology(const Runs& runs);

  bool isBefore(const Run* one, const Run* other) const {
    return places_.at(one) < places_.at(other);
  }

 private:
  std::map<const Run*, std::pair<double, std::size_t>> places_;
};

// Each timeline holds runs of one statistic on one device, oldest first. Devices of one model share
// a timeline where each took over from the one before. Where they take turns, as a pool of CI
// runners does, they share one and those that ran often also have their own.
std::vector<Runs> timelinesOf(const Runs& runs);

bool isOfOneHost(const Runs& runs);

// The seconds between one dated run and the next.
std::vector<double> gapsBetween(const Runs& runs);

}  // namespace clgauge
