#pragma once

namespace clgauge {

// The counter of a row whose repetitions were taken in turns with another side's.
constexpr const char* kTurnCounter = "turn";

}  // namespace clgauge
