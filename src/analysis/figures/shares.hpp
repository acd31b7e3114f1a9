#pragma once

#include <string>
#include <vector>

#include "results/result.hpp"

namespace clgauge {

// One headline as a fraction of another, such as strided against contiguous reads.
struct Share {
  std::string key;
  std::string of;
  double fraction = 0;
};

// Those for which the summary holds both headlines.
std::vector<Share> sharesOf(const Result& result);

}  // namespace clgauge
