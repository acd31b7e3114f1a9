#include "analysis/curve.hpp"

#include <algorithm>

namespace clgauge {

Curve wholeCurve(const Result& result, const std::string& metric,
                 const std::vector<std::uint64_t>& sizes, const Parameters& more) {
  Curve curve;
  bool ended = false;
  for (const std::uint64_t bytes : sizes) {
    RowName name{metric, more};
    name.parameters.insert(name.parameters.begin(), {"bytes", bytes});
    const std::string full = name.full();
    if (const Row* row = result.findRow(full)) {
      if (!ended) curve.push_back({bytes, row});
      continue;
    }
    ended = std::any_of(result.omitted.begin(), result.omitted.end(), [&](const Omission& row) {
      return row.name == full && row.status == OmissionStatus::Unsupported;
    });
    if (!ended) return {};
  }
  return curve;
}

Headline figureAt(std::string key, const Row& row) {
  return {
      .key = std::move(key), .value = row.median, .unit = row.unit, .row = row.name, .cv = row.cv};
}

Headline sizeAt(std::string key, double bytes, const Row& row) {
  return {.key = std::move(key),
          .value = bytes / units::kKibibytes.scale,
          .unit = units::kKibibytes,
          .row = row.name,
          .cv = row.cv};
}

}  // namespace clgauge
