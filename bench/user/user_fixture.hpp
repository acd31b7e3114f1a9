#pragma once

#include <memory>

#include "kernel_file/kernel_file.hpp"
#include "metric/fixture.hpp"

namespace clgauge {

// The fixture for one row of a user's kernel. `file` and `row` must outlive it.
std::unique_ptr<Fixture> userFixture(DeviceAccess& device, const KernelFile& file,
                                     const KernelRow& row, ExpectFiles expectFiles);

}  // namespace clgauge
