#pragma once

#include <vector>

#include "bench/support/curve.hpp"

namespace clgauge {

// `l1_size`, `l1_latency`, `l1_readbw` and so on for each cache that the latency curve shows, then
// `dram_latency` and `dram_readbw`. Both curves have two points an octave from the same start;
// either may be short or empty.
std::vector<Headline> memoryLevels(const Curve& latency, const Curve& bandwidth, bool isCpu);

// The same from the latency of one kind of read, with keys such as `PREFIX_l1_size`.
std::vector<Headline> ownCacheLevels(const std::string& prefix, const Curve& latency, bool isCpu);

// `icache_l1_size`, `icache_l1_latency` and so on, from the time of an instruction.
std::vector<Headline> instructionCacheLevels(const Curve& time);

}  // namespace clgauge
