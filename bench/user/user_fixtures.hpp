#pragma once

#include <memory>

#include "metric/fixture.hpp"
#include "user_kernel.hpp"

// The fixtures of a user's kernel. `user` must outlive them.
namespace clgauge {

std::unique_ptr<Fixture> launchFixture(DeviceAccess& device, const UserKernel& user,
                                       const KernelRow& row);

// Times the first row, from its source to its first result.
std::unique_ptr<Fixture> buildFixture(DeviceAccess& device, const UserKernel& user);

}  // namespace clgauge
