#pragma once

#include "kernel_file/description.hpp"
#include "kernel_file/kernel_file.hpp"

namespace clgauge {

// Where the files that a description names lie, and what is done with its `expect` files.
struct DataFiles {
  std::filesystem::path folder;
  ExpectFiles expectFiles = ExpectFiles::Check;
};

// An entry of `args` or [buffers] that is a buffer or an image. It has no name or seed yet.
KernelMemory readMemory(const Field& entry, const DataFiles& files);

bool lacksContents(const KernelMemory& memory);

}  // namespace clgauge
