#pragma once

#include <functional>

#include "analysis/figures/sweeps.hpp"
#include "render/html/plot.hpp"
#include "render/report/review.hpp"

namespace clgauge {

// Marks a plot of those set-ups before it is drawn, and gives what is to stand under it.
using Annotator = std::function<Html(Plot&, const std::vector<const RunGroup*>&)>;

// As many cards as it takes for no two curves in one to look alike.
Html sweepCards(const Review& review, const Sweep& sweep, const std::vector<RunGroup>& setups,
                const Annotator& annotate = {});

}  // namespace clgauge
