#pragma once

#include "kernel_file/memory_reader.hpp"

namespace clgauge {

// The memory, launches and options that the description gives for its parameters' values.
KernelRow readRow(const Field& description, const DataFiles& files);

}  // namespace clgauge
