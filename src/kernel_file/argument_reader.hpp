#pragma once

#include "kernel_file/description.hpp"
#include "kernel_file/kernel_file.hpp"

namespace clgauge {

// One entry of `args`. The files that it names are in `folder`.
KernelArgument readArgument(const Field& entry, const Parameters& parameters,
                            const std::filesystem::path& folder, ExpectFiles expectFiles);

}  // namespace clgauge
