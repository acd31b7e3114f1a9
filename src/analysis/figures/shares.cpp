#include "analysis/figures/shares.hpp"

namespace clgauge {

std::vector<Share> sharesOf(const Result& result) {
  std::vector<Share> shares;
  for (const Headline& part : result.summary) {
    const Headline* whole = part.shareOf.empty() ? nullptr : result.findHeadline(part.shareOf);
    if (whole != nullptr && whole->value > 0) {
      shares.push_back({part.key, whole->key, part.value / whole->value});
    }
  }
  return shares;
}

}  // namespace clgauge
