#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "lockstep/rounds.hpp"

// What `ab` and `bisect` share.
namespace clgauge {

// `own` flags, then those that say how the sides take turns, then the measuring flags.
std::vector<Flag> withSideFlags(std::vector<Flag> own);

// What the flags on taking turns say. It still needs its rules.
RoundsRequest roundsOf(const Arguments& arguments);

// What one side has of its own.
struct SideChoice {
  std::string name;
  std::vector<std::string> settings;  // NAME=value, --flag=value or --program=FILE
  std::string folder;                 // of its files within a folder that all sides are given
};

// Those settings on top of the common measuring flags. Throws InputError for one that can't work.
SideRequest sideOf(const Arguments& arguments, const SideChoice& choice);

}  // namespace clgauge
