#pragma once

#include "support/posed_result.hpp"

namespace clgauge::test {

// posedRun() with instruction rows at 100 GOP/s for each element a cycle: `op_add/type:float` at
// 96 of a published 128, its half unsupported, `op_exp/type:double` failed, casts and a latency.
Run posedInstructions(double speed = 1, const Context& facts = {});

// posedRun() with two cache levels, 32 banks, a bus sweep and a ridge at 20 flops a byte.
Run posedMemorySystem(double speed = 1, const Context& facts = {});

}  // namespace clgauge::test
