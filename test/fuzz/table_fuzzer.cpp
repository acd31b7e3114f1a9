#include <cstdint>

#include "../support/reader_promises.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  clgauge::test::readsAsTable({data, data + size});
  return 0;
}
