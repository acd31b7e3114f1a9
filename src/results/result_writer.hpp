#pragma once

#include "common/json.hpp"
#include "results/result.hpp"

// The keys that clgauge adds to Google Benchmark's JSON.
namespace clgauge {

// `entry` is one of the row's entries of "benchmarks", as the library wrote it.
void addRowKeys(Json& entry, const Row& row);

// The top-level keys that follow "benchmarks", as one object.
Json keysAfterBenchmarks(const Result& result);

// To the list, and to the context's "warnings". False if the result has it already.
bool addWarning(Result& result, Warning warning);

}  // namespace clgauge
