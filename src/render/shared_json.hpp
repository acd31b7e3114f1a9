#pragma once

#include <vector>

#include "analysis/compare/context_changes.hpp"
#include "analysis/verdict/verdict.hpp"
#include "common/json.hpp"

// The parts that the JSON of `check`, `compare` and `trend` have in common.
namespace clgauge {

// The whole document: the verdict's keys, and then those of `rest`.
inline std::string verdictJson(const Verdict& verdict, const Json& rest) {
  Json whole = {{"passed", verdict.outcome() == Outcome::Passed},
                {"outcome", nameOf(verdict.outcome())},
                {"reason", verdict.reason()}};
  whole.update(rest);
  return whole.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline Json contextJson(const std::vector<ContextChange>& changes) {
  Json list = Json::array();
  for (const auto& [key, before, after] : changes) {
    list.push_back({{"key", key}, {"base", before}, {"new", after}});
  }
  return list;
}

}  // namespace clgauge
