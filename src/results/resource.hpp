#pragma once

namespace clgauge {

// The part of the hardware that sets a row's theoretical peak.
enum class Resource {
  None,
  Bus,           // one direction between host and device
  BusBothWays,   // both at once
  GlobalMemory,  // the device's DRAM
  LocalMemory,
  LocalMemoryWrites,  // some architectures read faster than they write
  Fp32,               // multiply-adds, each counted as two operations
  Fp64,
  Fp16,
  Int32,
  Dot8,        // dot products of four bytes, each counted as eight operations
  MatrixFp16,  // dense, with fp32 sums; bfloat16 too
  MatrixTf32,
  MatrixFp64,
  Matrix8Bit,  // fp8 and int8
};

}  // namespace clgauge
