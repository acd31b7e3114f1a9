#include "analysis/check/judges.hpp"

#include <fmt/format.h>

#include "common/text.hpp"

namespace clgauge {

Finding notInTable(const SpecTable& table, std::string_view what, const Result& result) {
  Finding finding{
      .kind = FindingKind::Unchecked,
      .message = fmt::format("{} has no {} for what was measured on {}", printable(table.source),
                             what, result.fact("device_name")),
      .nextStep = "add a line for it to the table, if this is the device that was meant"};
  if (result.fact("device_type") == "CPU" && table.linesFor(result.fact("device_name")).empty()) {
    finding.cause = "the run fell back to the CPU; with --device=gpu it would fail instead";
  }
  return finding;
}

Finding mayComeFromCache(const std::string& key, const Row& row) {
  return {.kind = FindingKind::Unchecked,
          .metric = key,
          .message = fmt::format("{} had so little memory that its figure may be a cache's",
                                 briefName(row.name)),
          .nextStep = "measure again with more memory free, and without --max_memory",
          .row = row.name};
}

}  // namespace clgauge
