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
    {ReasonCode::MemoryFault, "memory_fault"},
    {ReasonCode::BuildFailed, "build_failed"},
    {ReasonCode::WrongEvents, "wrong_events"},
    {ReasonCode::ImpossibleFigure, "impossible_figure"},
    {ReasonCode::Crashed, "crashed"},
    {ReasonCode::Hung, "hung"},
    {ReasonCode::NotTried, "not_tried"},
});

constexpr auto kWarningNames = std::to_array<std::pair<WarningCode, std::string_view>>({
    {WarningCode::Other, "other"},
    {WarningCode::RefusedMemory, "refused_memory"},
    {WarningCode::EndedEarly, "ended_early"},
    {WarningCode::BrokenDriver, "broken_driver"},
    {WarningCode::DeviceInUse, "device_in_use"},
    {WarningCode::SlowLink, "slow_link"},
    {WarningCode::WrongEvents, "wrong_events"},
    {WarningCode::UnknownClock, "unknown_clock"},
    {WarningCode::Drift, "drift"},
    {WarningCode::AbovePeak, "above_peak"},
    {WarningCode::KeyTaken, "key_taken"},
    {WarningCode::PartialDump, "partial_dump"},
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
