#pragma once

#include <functional>

#include "metric/launch.hpp"

namespace clgauge {

// Runs one launch and gives its seconds.
using TimeLaunch = std::function<double(const Launch&)>;

// Whether launches of that size take the same time, again and again.
using LaunchesAgree = std::function<bool(const Launch&)>;

// The launch that a row repeats: grown from the smallest until it takes about `targetSeconds` or
// reaches the shape's limits, in the fastest variant. Throws std::runtime_error if its time
// doesn't grow with its trips, because a compiler has then folded the work.
//
// A loop whose launches `agree` at a quarter of that length grows only as far as it must to hide
// what a launch costs apart from its trips.
Launch calibrate(const Shape& shape, double targetSeconds, const TimeLaunch& time,
                 const LaunchesAgree& agree = {});

}  // namespace clgauge
