#pragma once

#include "measure/calibration.hpp"
#include "measure/row_state.hpp"
#include "measure/settings.hpp"

// How long a row's launches, its warm-up and its repetitions are to last.
namespace clgauge {

double launchSeconds(const Settings& settings, bool usesEvents, bool brief);

// The length to grow a launch to, so that it ends up near `seconds`.
double aimOf(const DeviceFacts& facts, const Shape& shape, double seconds);

// The host clock also counts the wait for a CPU, which on a busy machine can outlast `seconds` by
// itself. A launch would then never grow. This times the smallest launch, and gives a length that
// dwarfs it.
double lengthForHostClock(double seconds, const TimeLaunch& time);

// For the fastest launch, a launch's size decides how much of it is overhead, so sizing must come
// out the same in every run. These give the shape to size by, and the timings to size with.
Shape withFewerGroups(const DeviceFacts& facts, Shape shape);
TimeLaunch leastOfSeveral(TimeLaunch time);

// As a multiple of launchSeconds.
double warmUpLaunches(const DeviceFacts& facts, const Shape& shape);

// `seconds` is the time of a launch, and `wallSeconds` the host's time for it with its check.
std::uint64_t launchesPerRepetition(const Settings& settings, double seconds, double wallSeconds);

// As few as reach kPreciseEnough, given the `scatter` of single launches, which is asked for only
// if it matters. The repetition lasts between a quarter and the whole of its usual time.
std::uint64_t launchesForPrecision(const Settings& settings, double seconds, double wallSeconds,
                                   const std::function<double()>& scatter);

double soakSecondsOf(const SelectedRow& row, const Settings& settings);
void planWindows(Plan& plan, double soakSeconds, double shortestWindow);

}  // namespace clgauge
