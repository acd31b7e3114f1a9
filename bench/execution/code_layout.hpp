#pragma once

#include <algorithm>
#include <cstdint>

#include "device/facts.hpp"

namespace clgauge {

// How kernels/icache.cl fills a given number of bytes with machine code.
struct CodeLayout {
  static constexpr std::uint32_t kChains = 8;
  static constexpr std::uint32_t kBlockInstructions = 64;
  static constexpr std::uint32_t kStretchBlocks = 10;

  std::uint32_t blocks = 0;  // none where the size of an instruction is not known

  std::uint32_t stretches() const { return (blocks + kStretchBlocks - 1) / kStretchBlocks; }
  std::uint32_t blocksIn(std::uint32_t stretch) const {
    return std::min(kStretchBlocks, blocks - stretch * kStretchBlocks);
  }
};

CodeLayout codeLayout(const DeviceFacts& facts, std::uint64_t bytes);

}  // namespace clgauge
