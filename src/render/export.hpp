#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/result.hpp"

// One run in the formats that dashboards and spreadsheets read.
namespace clgauge {

struct ExportFormat {
  std::string_view name;
  std::string (*write)(const Result&);
};

const std::vector<ExportFormat>& exportFormats();

}  // namespace clgauge
