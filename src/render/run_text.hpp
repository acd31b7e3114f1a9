#pragma once

#include <string>

#include "render/style.hpp"
#include "results/result.hpp"

namespace clgauge {

// The lines of a run as a person watches it. run_summary.hpp has what follows them.
class RunText {
 public:
  // `nameColumns` is the length of the longest row's brief name.
  RunText(Style style, std::size_t nameColumns);

  std::string header(const Result& result) const;
  std::string line(const Row& row);
  std::string line(const Omission& omission) const;

 private:
  std::string nameOf(const std::string& row) const;

  Style style_;
  std::size_t nameColumns_;
  std::string lastShown_;  // the start of the last label that was shown
};

}  // namespace clgauge
