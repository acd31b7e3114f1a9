#include "half.hpp"

namespace clgauge {

bool hasFp16(const DeviceFacts& facts) {
  constexpr std::uint32_t kFirstNvidiaWithHalf = 53;
  return facts.hasExtension("cl_khr_fp16") || facts.nvidiaCapability >= kFirstNvidiaWithHalf;
}

const Feature* requireFp16(const DeviceFacts& facts) {
  static const Feature fp16{"fp16", "cl_khr_fp16",
                            "kernel void probe(global half2* x) { *x = *x * *x + *x; }"};
  if (!hasFp16(facts)) throw Unsupported("the device has no fp16");
  return &fp16;
}

}  // namespace clgauge
