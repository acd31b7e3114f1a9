#include "metric/label.hpp"

#include <fmt/format.h>

#include "common/text.hpp"

namespace clgauge {
namespace {

std::string piecesLabel(const Pieces& pieces, const Launch& launch) {
  if (pieces.noun.empty()) return {};
  return fmt::format("{}{}{} a launch", counted(launch.groups, pieces.noun),
                     pieces.detail.empty() ? "" : " ", pieces.detail);
}

std::string groupsLabel(const Shape& shape, const Launch& launch) {
  const bool isCounted = shape.pieces.noun.empty() && shape.maxGroups > 1;
  const std::string groups = isCounted ? counted(launch.groups, "work-group") : "work-groups";
  if (shape.groupSize != 0) return fmt::format("{} of {}", groups, shape.groupSize);
  return isCounted ? groups : "";
}

}  // namespace

std::string labelFrom(std::initializer_list<std::string_view> parts) {
  std::string label;
  for (const std::string_view part : parts) {
    if (!part.empty()) label += fmt::format("{}{}", label.empty() ? "" : "; ", part);
  }
  return label;
}

std::string labelOf(const Shape& shape, const Launch& launch) {
  return labelFrom({shape.label, piecesLabel(shape.pieces, launch),
                    shape.variantLabels.empty() ? "" : shape.variantLabels.at(launch.variant),
                    groupsLabel(shape, launch),
                    shape.maxTrips > 1 ? counted(launch.trips, "loop iteration") : ""});
}

}  // namespace clgauge
