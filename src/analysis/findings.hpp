#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

// The device that a result file is of.
struct Origin {
  std::string file;
  std::string host;
  std::string device;
  std::string selector;  // tells a host's devices of one model apart
  std::string uuid;
};

enum class FindingKind { Failed, Incomplete, BelowPeak, Limit, Outlier };
std::string_view nameOf(FindingKind kind);  // as in JSON: "below_peak"

// A reason why a device is not ready.
struct Finding {
  FindingKind kind = FindingKind::Failed;
  std::size_t origin = 0;  // index into CheckReport::origins
  std::string metric;      // a key of the summary; empty where the whole run is meant
  std::string message;
};

struct CheckReport {
  std::vector<Origin> origins;
  std::vector<Finding> findings;   // by origin, then by kind
  std::vector<std::string> notes;  // worth knowing, but no reason to fail
  // How much was looked at, so that a pass says what it rests on.
  std::size_t peaksChecked = 0;
  std::size_t limitsChecked = 0;
  std::size_t headlinesCompared = 0;

  bool passed() const { return findings.empty(); }
};

// Their hosts by name while those are few; otherwise how many results they are.
std::string hostsOf(const std::vector<std::size_t>& origins, const CheckReport& report);

}  // namespace clgauge
