#pragma once

#include <functional>

#include "metric/launch.hpp"

namespace clgauge {

// Runs one launch and gives its seconds.
using TimeLaunch = std::function<double(const Launch&)>;

// The launch that a row repeats: grown from the smallest until it takes about `targetSeconds` or
// reaches the shape's limits, in the fastest variant. Throws std::runtime_error if its time
// doesn't grow with its trips, because a compiler has then folded the work.
Launch calibrate(const Shape& shape, double targetSeconds, const TimeLaunch& time);

}  // namespace clgauge
