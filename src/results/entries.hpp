#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "common/json.hpp"
#include "results/result.hpp"

// A row as its entries of "benchmarks". A worker writes them, and its supervisor reads them. Every
// release reads that format, so the two need not be of one build.
namespace clgauge {

// One repetition of a row, or a statistic of all of them.
struct Entry {
  std::string aggregate;  // such as "median"; empty for a repetition
  std::size_t index = 0;  // of a repetition
  std::int64_t iterations = 1;
  double realTime = 0;  // this and the next are the nanoseconds of one iteration
  double cpuTime = 0;
  std::map<std::string, double> counters;
};

// The counter that holds a rate of this unit.
const char* rateKey(const Unit& unit);

Json jsonOf(const Row& row, const Entry& entry);

// For a row that Google Benchmark did not repeat: an entry for each sample, and their median.
Json entriesOfSamples(const Row& row);

// Brings an entry up to date with what is known of its row, such as the peak.
void setRowKeys(Json& entry, const Row& row);
void setPeakKeys(Json& object, const std::optional<Peak>& peak);

// Nothing if the entries hold no usable figure.
std::optional<Row> rowOfEntries(const Json& entries);

}  // namespace clgauge
