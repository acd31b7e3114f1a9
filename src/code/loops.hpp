#pragma once

#include <cstddef>
#include <vector>

namespace clgauge::assembly {

// A run of instructions that is entered only at its top, and left only at its end.
struct BasicBlock {
  std::size_t instructions = 0;
  std::vector<std::size_t> successors;
};

struct Loop {
  std::size_t header = 0;
  std::size_t latch = 0;            // the block that jumps back to the header
  std::vector<std::size_t> blocks;  // in rising order, with those of the loops inside it
  std::size_t instructions = 0;
};

// The loop in which most time is likely spent, followed by the loops around it from the inside out.
// Empty if there is no loop, or too many to search. Of the loops with no other inside, it has the
// most instructions, where each loop around one counts as eight trips.
std::vector<Loop> hottestNest(const std::vector<BasicBlock>& blocks);

}  // namespace clgauge::assembly
