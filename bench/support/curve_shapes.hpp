#pragma once

#include "bench/support/curve.hpp"

// What the shape of a whole sweep tells, as entries for the summary. `values` rise.
namespace clgauge {

// Of flop rate against `flops_per_byte`: the best bandwidth and the best rate as
// `METRIC_memory_roof` and `METRIC_compute_roof`, and as `METRIC_ridge` the intensity at which they
// meet. Nothing unless the rows show both roofs.
std::vector<Headline> ridgeFigures(const Result& result, const std::string& metric,
                                   const std::vector<std::uint64_t>& values);

// Of local bandwidth against `stride`: `METRIC_banks`, the stride at which the rate is that many
// times below stride 1's, and twice the stride costs no more.
std::vector<Headline> bankFigures(const Result& result, const std::string& metric,
                                  const std::vector<std::uint64_t>& values);

// Of a time against `ways`: `METRIC_width`, up to which the time grows in proportion, and past
// which it grows no more.
std::vector<Headline> widthFigures(const Result& result, const std::string& metric,
                                   const std::vector<std::uint64_t>& values);

// Of a time against `items`: `METRIC_per_item`, the slope over the upper half of the sweep. Nothing
// unless the time grows.
std::vector<Headline> perItemFigures(const Result& result, const std::string& metric,
                                     const std::vector<std::uint64_t>& values);

}  // namespace clgauge
