#include "results/reasons.hpp"

#include <algorithm>
#include <array>

namespace clgauge {
namespace {

constexpr auto kReasonNames = std::to_array<std::pair<ReasonCode, std::string_view>>({
    {ReasonCode::Other, "other"},
    {ReasonCode::Lacking, "lacking"},
    {ReasonCode::OverMemoryCap, "over_memory_cap"},
    {ReasonCode::RefusedMemory, "refused_memory"},
    {ReasonCode::WrongResult, "wrong_result"},
    {ReasonCode::NotTried, "not_tried"},
});

constexpr auto kWarningNames = std::to_array<std::pair<WarningCode, std::string_view>>({
    {WarningCode::Other, "other"},
    {WarningCode::RefusedMemory, "refused_memory"},
    {WarningCode::EndedEarly, "ended_early"},
});

// The table's first entry stands for all that it lacks.
template <typename Table, typename Matches>
auto entryOf(const Table& table, Matches matches) {
  const auto found = std::find_if(table.begin(), table.end(), matches);
  return found == table.end() ? table.front() : *found;
}

}  // namespace

std::string_view nameOf(ReasonCode code) {
  return entryOf(kReasonNames, [&](const auto& entry) { return entry.first == code; }).second;
}

std::string_view nameOf(WarningCode code) {
  return entryOf(kWarningNames, [&](const auto& entry) { return entry.first == code; }).second;
}

ReasonCode reasonCodeNamed(std::string_view name) {
  return entryOf(kReasonNames, [&](const auto& entry) { return entry.second == name; }).first;
}

WarningCode warningCodeNamed(std::string_view name) {
  return entryOf(kWarningNames, [&](const auto& entry) { return entry.second == name; }).first;
}

}  // namespace clgauge
