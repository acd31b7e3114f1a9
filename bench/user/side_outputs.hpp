#pragma once

#include "kernel_file/output_check.hpp"
#include "user_kernel.hpp"

namespace clgauge {

// One compiler builds a kernel and its reference, so both can be wrong together. In a comparison,
// the base side therefore saves each output, and the new side is held to it if their kernel files
// are the same. Throws WrongResult. `room` is as large as the output.
void shareWithOtherSide(const UserKernel& user, const KernelRow& row, const KernelMemory& output,
                        ByteView contents, std::span<std::byte> room);

}  // namespace clgauge
