#pragma once

#include "device/facts.hpp"
#include "operation.hpp"

namespace clgauge::ops {

enum class Timing { Throughput, Latency };

// What one work-item of kernels/op_chains.cl holds and does in one trip.
struct ChainLayout {
  std::uint32_t width = 1;
  std::uint32_t chains = 1;
  std::uint32_t links = 1;
  bool serial = false;  // one chain is timed, and the second holds its previous value

  std::uint32_t operations() const { return width * links * (serial ? 1 : chains); }
};

ChainLayout chainLayout(const DeviceFacts& facts, const Element& type, const Traits& traits,
                        Timing timing);

}  // namespace clgauge::ops
