#pragma once

#include <cstddef>
#include <span>

#include "kernel_file/kernel_file.hpp"

namespace clgauge {

// What the memory holds before a launch. It is the same on every machine and in every release,
// since users' `expect` files rest on it.
void fillMemory(const KernelMemory& memory, std::span<std::byte> to);

}  // namespace clgauge
