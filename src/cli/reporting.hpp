#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/check/judges.hpp"
#include "render/report/report.hpp"

namespace clgauge {

struct LabelledFile {
  std::filesystem::path file;
  std::string label;  // may be empty
};

// Writes the HTML report of result files to `out`, or to standard output if that is "-".
void writeReport(const std::vector<LabelledFile>& files, const std::string& out,
                 const std::vector<ReferenceColumn>& references, ReportOptions options,
                 CheckRules rules = {});

// Likewise, opening with the verdict on those files.
void writeAcceptanceReport(const std::vector<std::filesystem::path>& files, const std::string& out,
                           const CheckReport& verdict, const CheckRules& rules);

}  // namespace clgauge
