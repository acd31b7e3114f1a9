#pragma once

#include <vector>

#include "harness/metric.hpp"

namespace clgauge {

// Vector widths 1 to 16. The best of any device is among the scalar, the GPU's 4 and the widest.
inline std::vector<RowSpec> widthRows() {
  std::vector<RowSpec> rows;
  for (const std::uint64_t width : {1, 2, 4, 8, 16}) {
    const bool headline = width != 2 && width != 8;
    rows.push_back({{{"width", width}}, headline ? RowUse::Headline : RowUse::OnRequest});
  }
  return rows;
}

}  // namespace clgauge
