#pragma once

#include <string>
#include <vector>

#include "results/result.hpp"

// Rows whose repetitions are windows of time, one after the other.
namespace clgauge {

// Only such a row has this counter: the seconds from its start to the end of each window.
constexpr const char* kElapsedKey = "elapsed_seconds";
// The host's memory that the measuring process held at the end of each window.
constexpr const char* kHostMemoryKey = "host_memory_bytes";

// Empty unless every window has that counter.
inline std::vector<double> perWindow(const Row& row, const std::string& key) {
  const auto found = row.counters.find(key);
  if (found == row.counters.end()) return {};
  std::vector<double> values = found->second;
  if (values.size() == 1) values.resize(row.samples.size(), found->second.front());
  if (values.size() != row.samples.size()) values.clear();
  return values;
}

inline bool hasWindows(const Row& row) { return row.counters.contains(kElapsedKey); }

}  // namespace clgauge
