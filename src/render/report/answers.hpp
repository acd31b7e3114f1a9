#pragma once

#include "render/report/review.hpp"

// What the page opens with. An answer words the analysis of `check`, `compare` or `trend`, with
// their default rules, and judges nothing itself.
namespace clgauge {

struct OpeningAnswer {
  Html sentence;
  Html detail;   // what it rests on
  Html picture;  // or table; may be empty
};

// Those that suit the runs: what `check` finds wrong comes before all else.
std::vector<OpeningAnswer> answersTo(const Review& review);

OpeningAnswer peaksAnswer(const Review& review);    // of the one set-up
OpeningAnswer changesAnswer(const Review& review);  // of the other set-ups against the first
OpeningAnswer stepsAnswer(const Review& review);
OpeningAnswer findingsAnswer(const Review& review, const Runs& latest);  // of those runs
OpeningAnswer verdictAnswer(const Review& review);                       // of `accept`

// Bars of the first set-up's main figures against their peaks. Empty if no peak is known.
Html peaksPicture(const Review& review);

}  // namespace clgauge
