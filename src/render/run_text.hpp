#pragma once

#include <string>

#include "render/style.hpp"
#include "results/result.hpp"

namespace clgauge {

// The pieces of a run as a person watches it.
struct RunText {
  Style style;
  std::size_t nameColumns = 0;  // of the longest row's brief name

  std::string header(const Result& result) const;
  std::string line(const Row& row) const;
  std::string line(const Omission& omission) const;
  std::string summary(const Result& result) const;
};

}  // namespace clgauge
