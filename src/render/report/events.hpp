#pragma once

#include "render/report/review.hpp"

// The places in a history where something happened, in words and on a chart.
namespace clgauge {

// A place where the driver changed, or steps began, or both.
struct Event {
  const DriverChange* driver = nullptr;
  std::vector<const Step*> steps;  // those of headlines first, then the largest
};

using Events = std::map<std::size_t, Event>;  // by the history's place

Events eventsOf(const History& history, const Trend& trend);

// Whether a step is to be told of before another.
bool mattersMore(const Step* one, const Step* other);

// What changed in the context, and the rows that moved.
Html wordsOn(const Event& event, bool namesDevices);

// A measure with a figure for each of the history's steps. Empty unless it has them at two times.
Html historyCard(const Review& review, const History& history, const Events& events,
                 const Measure& measure);

}  // namespace clgauge
