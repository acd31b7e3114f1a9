#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/verdict/identity.hpp"
#include "analysis/verdict/verdict.hpp"

namespace clgauge {

// The device that a result file is of.
struct Origin {
  std::string file;
  std::string host;
  std::string device;
  std::string selector;  // tells a host's devices of one model apart
  std::string uuid;
  std::string pci;
  std::string serial;
  DeviceId id;
  bool isCpu = false;
  bool counts = false;  // towards its host's devices: it was read, and is not stale
};

enum class FindingKind {
  Failed,
  Incomplete,
  BelowPeak,
  Limit,
  Outlier,
  MissingDevice,
  Stale,
  Unreadable,
  Unchecked,
  Memory,
  Degraded,
  Health
};
std::string_view nameOf(FindingKind kind);  // as in JSON: "below_peak"

// A reason why a device is not ready, or can't be said to be.
struct Finding {
  FindingKind kind = FindingKind::Failed;
  std::size_t origin = 0;  // index into CheckReport::origins; for MissingDevice, one of that host
  std::string metric;      // a key of the summary; empty where the whole run is meant
  std::string message;
  std::string cause;      // the likely one; empty unless the evidence supports it
  std::string nextStep;   // may be empty
  std::string row;        // whose figure was judged; may be empty
  bool marginal = false;  // that figure missed its bar by so little that a busy host may be why
};

// Its cause and its next step, as sentences.
std::vector<std::string> adviceOn(const Finding& finding);

// How much was looked at, so that a pass says what it rests on.
struct Judged {
  std::size_t verifiedRows = 0;
  std::size_t againstPeaks = 0;
  std::size_t againstPeers = 0;
  std::size_t againstLimits = 0;

  // "judged 9 figures against peaks, 13 against peers"
  std::string text() const;
};

struct CheckReport {
  std::vector<Origin> origins;
  std::vector<Finding> findings;   // by origin, then by kind
  std::vector<std::string> notes;  // worth knowing, but no reason to fail
  Judged judged;

  Verdict verdict() const;
  bool passed() const { return verdict().outcome() == Outcome::Passed; }
  bool has(FindingKind kind) const;
};

// Their hosts by name while those are few; otherwise how many they are, as in "7 results".
std::string hostsOf(const std::vector<std::size_t>& origins, const CheckReport& report,
                    std::string_view noun = "results");

}  // namespace clgauge
