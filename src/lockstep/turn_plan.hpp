#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "worker/turn_messages.hpp"

// Which rows can take turns launch by launch, and what each side then launches.
namespace clgauge {

// What one side says of its rows when it has the device to itself.
struct Survey {
  std::vector<std::string> rows;  // all that it was asked for
  DeviceFacts device;
  std::map<std::string, Sizing> sizings;
};

struct RowPlan {
  std::string name;
  Launch a;
  Launch b;
  std::uint64_t bytesToTouch = 0;  // of a buffer in host memory that both must first touch in turns
  bool isCostly = false;           // so that a round has only two turns
};

struct TurnPlan {
  std::vector<RowPlan> rows;
  // Rows that could not take turns, by the reason: a clause such as "their driver spins".
  std::map<std::string, std::vector<std::string>> leftOut;
  std::vector<std::string> unequal;  // rows whose sides cannot do the same work in a launch
};

// A row that only one side can measure is in none of the plan's lists.
TurnPlan planTurns(const Survey& a, const Survey& b, std::optional<std::uint64_t> hostMemory);

}  // namespace clgauge
