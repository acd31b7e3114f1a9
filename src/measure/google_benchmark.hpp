#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/json.hpp"
#include "measure/settings.hpp"
#include "metric/fixture.hpp"
#include "results/entries.hpp"

// Google Benchmark runs the fixtures, repeats them and computes their statistics.
namespace clgauge {

// Registers a row for the next run. The library owns its fixture until that run ends.
void registerRow(const RowName& name, std::unique_ptr<Fixture> fixture);
// Interleaved rows can't all hold their buffers at once, so they are registered without a fixture.
void registerRow(const RowName& name, const std::function<Repetition()>& nextRepetition);

// Takes a row's full name and its entries, which are none if it failed.
using OnRowEnd = std::function<void(const std::string& name, const std::vector<Entry>&)>;
void runRegisteredRows(const Settings& settings, int repetitions, const OnRowEnd& onRowEnd);

// The library's "context", which describes the host.
Json hostContext();

}  // namespace clgauge
