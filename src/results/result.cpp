#include "results/result.hpp"

#include <algorithm>

namespace clgauge {

std::string_view programVersion() { return CLGAUGE_VERSION; }

std::string_view nameOf(PeakKind kind) {
  if (kind == PeakKind::Hardware) return "hardware";
  return kind == PeakKind::User ? "user" : "estimated";
}

std::string_view nameOf(OmissionStatus status) {
  return status == OmissionStatus::Unsupported ? "unsupported" : "failed";
}

std::string Result::fact(std::string_view key) const {
  const auto found = context.find(key);
  return found == context.end() ? std::string() : found->second;
}

const Row* Result::findRow(std::string_view name) const {
  const auto found =
      std::find_if(rows.begin(), rows.end(), [&](const Row& row) { return row.name == name; });
  return found == rows.end() ? nullptr : &*found;
}

const Headline* Result::findHeadline(std::string_view key) const {
  const auto found = std::find_if(summary.begin(), summary.end(),
                                  [&](const Headline& headline) { return headline.key == key; });
  return found == summary.end() ? nullptr : &*found;
}

bool Result::anyRowFailed() const {
  return std::any_of(omitted.begin(), omitted.end(), [](const Omission& omission) {
    return omission.status == OmissionStatus::Failed;
  });
}

}  // namespace clgauge
