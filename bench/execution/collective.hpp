#pragma once

#include <cstdint>
#include <vector>

namespace clgauge {

enum class Collective { Reduce, Scan, Broadcast };

// The lanes' values after `links` links of kernels/subgroup.cl, from their values at the start.
// `source` is the lane that a broadcast reads. It takes time in the logarithm of `links`.
std::vector<std::uint32_t> afterCollectives(Collective operation, std::vector<std::uint32_t> lanes,
                                            std::uint32_t source, std::uint32_t links);

}  // namespace clgauge
