#pragma once

#include <optional>

#include "intercept/loader.hpp"
#include "ledger/records.hpp"

// clSetKernelArg gets only bytes. These say what object of the application they name, if any.
namespace clgauge::intercept {

// A range of a buffer that is no sub-buffer, of shared virtual memory, or a whole image.
struct Range {
  void* whole = nullptr;  // a cl_mem, or the start of the allocation
  bool isShared = false;
  std::uint64_t origin = 0;
  MemoryRecord record;
};

// 0 unless `handle` is a live buffer or image.
std::uint64_t sizeOfMemory(const void* handle);
Range rangeOfMemory(cl_mem memory);

// From `pointer` to the end of the allocation that it is in.
std::optional<Range> rangeOfShared(const void* pointer);

std::optional<SamplerRecord> samplerOf(const void* handle);

}  // namespace clgauge::intercept
