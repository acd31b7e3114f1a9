// Stands in for bench/support/group_sums.cpp. Some fixtures prove their data before they build
// their kernel, and the idle driver has no data.

#include "bench/support/group_sums.hpp"

namespace clgauge {

GroupSums::GroupSums(DeviceAccess& device, std::uint64_t /*mostGroups*/)
    : device_(device), salt_(0) {}

std::vector<std::uint32_t> tileSumsOf(const Pattern& /*pattern*/, std::uint64_t tiles,
                                      std::uint64_t /*tileWords*/) {
  return std::vector<std::uint32_t>(tiles);
}

void GroupSums::expectAllRight(const Values& /*values*/,
                               const std::function<void(cl_uint)>& count) {
  count(salt_);
}

void GroupSums::expectAllRight(TileRange /*tiles*/, std::uint64_t /*perTile*/,
                               const std::function<void(cl_uint)>& count) {
  count(salt_);
}

}  // namespace clgauge
