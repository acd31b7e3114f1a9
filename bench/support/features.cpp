#include "features.hpp"

namespace clgauge {

const Feature* requireFp64(const DeviceFacts& facts) {
  static const Feature fp64{"fp64", "cl_khr_fp64",
                            "kernel void probe(global double* x) { *x = fma(*x, *x, *x); }"};
  if (!facts.hasFp64) throw Unsupported("the device has no fp64");
  return &fp64;
}

const Feature* requireLongAtomics(const DeviceFacts& facts) {
  static const Feature atomics{"64-bit atomics", "cl_khr_int64_base_atomics",
                               "kernel void probe(global ulong* x) { atom_cmpxchg(x, 0ul, 1ul); }"};
  if (!facts.hasExtension(atomics.extension)) throw Unsupported("the device has no 64-bit atomics");
  return &atomics;
}

const Feature* requireImages(const DeviceFacts& facts) {
  static const Feature images{"images", "",
                              "kernel void probe(read_only image2d_t from, write_only image2d_t to)"
                              "{ write_imageui(to, (int2)0, read_imageui(from, (int2)0)); }"};
  if (!facts.hasImages) throw Unsupported("the device has no images");
  return &images;
}

}  // namespace clgauge
