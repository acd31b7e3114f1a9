#pragma once

#include <string_view>

// The charts that a metric can ask the report for, as result files name them. Without one, or with
// one that this release doesn't know, a headline is a bar and a sweep is a plain curve.
namespace clgauge::charts {

// A sweep over `bytes`, marked with the summary's `l1_size`, `l1_latency` or `l1_readbw`, and so
// on.
constexpr std::string_view kCacheLevels = "cache_levels";
// The same for caches that serve one kind of access. The first word of the metric's name goes
// before the keys, as in `cmem_l1_size`.
constexpr std::string_view kOwnCacheLevels = "own_cache_levels";
// A sweep over a number of branches, marked with `METRIC_width`.
constexpr std::string_view kDivergence = "divergence";
// A sweep over the size of a work-group, with `METRIC_per_item` under it.
constexpr std::string_view kGroupSizes = "group_sizes";
// Bars on one scale with the other metrics of this kind whose names have the same first word, over
// `WORD_size`.
constexpr std::string_view kSharedBars = "shared_bars";
// A sweep over arithmetic intensity, under the roofs `METRIC_memory_roof` and
// `METRIC_compute_roof`, which meet at `METRIC_ridge`.
constexpr std::string_view kRoofs = "roofs";
// A sweep over `bytes`, marked with `METRIC_latency` and `METRIC_half_size`.
constexpr std::string_view kTransfers = "transfers";
// A sweep over a stride, marked with `METRIC_banks`.
constexpr std::string_view kBankConflicts = "bank_conflicts";
// The grid of instruction latencies; other instructions stand in the grids of rates.
constexpr std::string_view kLatencyGrid = "latency_grid";

}  // namespace clgauge::charts
