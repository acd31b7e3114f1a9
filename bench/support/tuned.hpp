#pragma once
#include <cstdint>
#include <cstdlib>
inline std::uint32_t tuned(const char* name, std::uint64_t fallback) {
  const char* v = std::getenv(name);
  return v ? std::atoi(v) : fallback;
}
