#pragma once

#include "render/report/review.hpp"

// What the page opens with. An answer words the analysis of `check`, `compare` or `trend`, and
// judges nothing itself.
namespace clgauge {

struct OpeningAnswer {
  std::optional<Outcome> outcome;  // none where it only describes
  Html sentence;                   // none for an aside
  Html detail;                     // what it rests on
  Html picture;                    // or table; may be empty
  Html code;  // of the rows that changed; too long for the opening, so it gets a section
};

// Those that suit the runs, the worst first.
std::vector<OpeningAnswer> answersTo(const Review& review, const ReportOptions& options);

OpeningAnswer peaksAnswer(const Review& review);    // of the one set-up
OpeningAnswer changesAnswer(const Review& review);  // of the other set-ups against the first
OpeningAnswer stepsAnswer(const Review& review);
// Nothing unless a history's latest run is worse than those before it, which is no step yet.
std::optional<OpeningAnswer> latestRunAnswer(const Review& review);
// On the runs that speak for their devices now.
OpeningAnswer findingsAnswer(const Review& review, const Runs& current,
                             const ReportOptions& options);

}  // namespace clgauge
