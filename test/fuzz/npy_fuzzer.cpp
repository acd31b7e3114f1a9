#include <cstdint>
#include <cstdlib>
#include <string>

#include "common/errors.hpp"
#include "kernel_file/npy.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const clgauge::NpyHeader header = clgauge::parseNpyHeader(std::string(data, data + size));
    if (header.type == nullptr || header.bytes > size) std::abort();
  } catch (const clgauge::InputError&) {
  }
  return 0;
}
