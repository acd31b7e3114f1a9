#pragma once

#include <vector>

#include "analysis/figures/measures.hpp"

// Tells whether a timeline still gets runs. A device that broke leaves no result that says so.
namespace clgauge {

enum class TimelineState {
  Current,
  Superseded,  // it has ended, and another does its job
  JustStopped,
  LongStopped,  // with its whole host, or for another card, over `recent` runs ago
};

std::vector<TimelineState> statesOf(const std::vector<Runs>& timelines, std::size_t recent);

}  // namespace clgauge
