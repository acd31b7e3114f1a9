#include "results/released_sentences.hpp"

#include <algorithm>

namespace clgauge {

ReasonCode codeOfReleasedReason(std::string_view reason, OmissionStatus status) {
  if (reason.starts_with("not tried, since")) return ReasonCode::NotTried;
  if (reason.starts_with("too little memory (")) return ReasonCode::RefusedMemory;
  if (reason.starts_with("wrong result: memory fault")) return ReasonCode::MemoryFault;
  if (reason.starts_with("wrong result")) return ReasonCode::WrongResult;
  if (reason.find(", and the memory cap is") != std::string_view::npos) {
    return ReasonCode::OverMemoryCap;
  }
  return status == OmissionStatus::Unsupported ? ReasonCode::Lacking : ReasonCode::Other;
}

void readReleasedSentences(Result& result) {
  if (const auto notes = result.context.find("ab_notes"); notes != result.context.end()) {
    std::ranges::replace(notes->second, '|', ' ');
  }
  constexpr std::string_view kBetween = " | ";
  const std::string all = result.fact("warnings");
  for (std::size_t start = 0, end = 0; start < all.size(); start = end + kBetween.size()) {
    end = std::min(all.find(kBetween, start), all.size());
    Warning warning{.text = all.substr(start, end - start)};
    if (warning.text.starts_with("an allocation failed (")) {
      warning.code = WarningCode::RefusedMemory;
    } else if (!result.complete && end == all.size() &&
               (result.rows.empty() || warning.text.starts_with("interrupted"))) {
      warning.code = WarningCode::EndedEarly;
    }
    result.warnings.push_back(std::move(warning));
  }
}

}  // namespace clgauge
