#include "analysis/verdict/run_verdict.hpp"

#include <algorithm>
#include <set>

#include "common/text.hpp"

namespace clgauge {

std::vector<std::string> rowsUnaccountedFor(const Result& result) {
  if (!result.requested) return {};
  std::set<std::string_view> accounted;
  for (const Row& row : result.rows) accounted.insert(row.name);
  for (const Omission& omission : result.omitted) accounted.insert(omission.name);
  std::vector<std::string> missing = *result.requested;
  std::erase_if(missing, [&](const std::string& name) { return accounted.contains(name); });
  return missing;
}

Verdict verdictOfRun(const Result& result) {
  Verdict verdict("no row was measured");
  const auto failed = std::ranges::count(result.omitted, OmissionStatus::Failed, &Omission::status);
  if (failed > 0) verdict.failed(counted(failed, "row") + " failed");
  if (!result.complete) verdict.failed("the run did not finish");
  if (!result.rows.empty()) verdict.shown("every result is right");
  return verdict;
}

}  // namespace clgauge
