#pragma once

#include "intercept/loader.hpp"

namespace clgauge::intercept {

// What a program was made from.
struct Origin {
  std::uint64_t id = 0;  // a hash of that. Unless there is an obstacle, it has a folder
  Obstacle obstacle = Obstacle::NoSource;
  std::uint64_t obstacleBytes = 0;
};

Origin originOf(cl_program program);

}  // namespace clgauge::intercept
