#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/units.hpp"
#include "results/reasons.hpp"
#include "results/row_code.hpp"
#include "results/traits.hpp"

// One run as every command sees it. Comments name the JSON key where it differs from the field.
namespace clgauge {

constexpr std::string_view kFormatVersion = "1";
std::string_view programVersion();

// How far a peak can be trusted: only one read from the hardware can fail a row.
enum class PeakKind { Hardware, Estimated, User };
std::string_view nameOf(PeakKind kind);  // "hardware", "estimated", "user"

struct Peak {
  double value = 0;                     // "peak", in the unit of its row or headline
  PeakKind kind = PeakKind::Estimated;  // "peak_kind"
  std::string source;                   // "peak_source", such as "NVML: 5120-bit bus at 2619 MHz"
  std::optional<double>
      passMark;  // "pass_mark", where this hardware needs another than the metric's
};

// A verified measurement: the entries of "benchmarks" that share a "run_name".
struct Row {
  std::string name;
  std::string label;
  std::string variant;  // the kernel's form and layout
  Unit unit = units::kNanoseconds;
  std::vector<double> samples;  // one a repetition, in `unit`; none in a file of aggregates only
  double median = 0;
  double cv = 0;
  std::size_t repetitions = 0;
  double realTime = 0;             // median of "real_time", in ns
  std::optional<double> perCycle;  // median of "per_cycle"
  std::optional<double> cycles;    // median of "cycles"
  std::optional<Peak> peak;
  bool mayFitCache = false;           // "may_fit_cache": the memory cap forced a small working set
  std::string throttled;              // why the device held its clock down; empty if it did not
  std::uint64_t workingSetBytes = 0;  // "working_set_bytes"; 0 where the row's name fixes its size
  std::string timer;                  // "host" where the driver's events proved wrong; else empty
  // Any other numbers of its entries, such as what the sensors read, by JSON key. Each has one
  // value for the whole row, or one for each repetition.
  std::map<std::string, std::vector<double>> counters;
};

// An entry of "summary".
struct Headline {
  std::string key;
  double value = 0;
  Unit unit = units::kNanoseconds;
  std::string row;
  double cv = 0;
  std::optional<Peak> peak;
  std::string shareOf;   // "share_of": the key of the headline that this one is read against
  bool derived = false;  // read off a curve, not the median of `row`
};

enum class OmissionStatus { Unsupported, Failed };
std::string_view nameOf(OmissionStatus status);  // "unsupported", "failed"

// An entry of "omitted".
struct Omission {
  std::string name;
  OmissionStatus status = OmissionStatus::Failed;
  std::string reason;
  ReasonCode code = ReasonCode::Other;
};

// A row or headline that the file has, and that could not be read.
struct OddEntry {
  std::string name;
  std::string fault;  // reads on from the name: "has neither repetitions nor a median"
};

using Context = std::map<std::string, std::string, std::less<>>;

struct Result {
  Context context;
  std::vector<Row> rows;
  std::vector<Headline> summary;
  std::vector<Omission> omitted;
  std::vector<Warning> warnings;
  // The full names of the rows that the run was asked for. Releases before 0.3.0 did not say.
  std::optional<std::vector<std::string>> requested;
  bool complete = false;
  bool hasLostEntries = false;  // a file without `requested` shows that it once had more rows
  TraitsByMetric metrics;
  std::vector<OddEntry> oddEntries;
  CodeByRow code;  // only in files that `ab` kept

  // Empty where the context has no such key.
  std::string fact(std::string_view key) const;
  const Row* findRow(std::string_view name) const;
  const Headline* findHeadline(std::string_view key) const;
  bool anyRowFailed() const;
};

}  // namespace clgauge
