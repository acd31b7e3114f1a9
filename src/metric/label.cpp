#include "metric/label.hpp"

#include <fmt/format.h>

#include <vector>

#include "common/text.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kCount = "<count>";
constexpr std::string_view kPlural = "<s>";
constexpr std::string_view kGroupSize = "groups of ";

bool replace(std::string& text, std::string_view placeholder, std::string_view value) {
  const auto place = text.find(placeholder);
  if (place != std::string::npos) text.replace(place, placeholder.size(), value);
  return place != std::string::npos;
}

}  // namespace

std::string eachLaunchHas(std::string_view noun, std::string_view detail) {
  return fmt::format("{} {}{}{}{} a launch", kCount, noun, kPlural, detail.empty() ? "" : " ",
                     detail);
}

std::string labelFrom(std::initializer_list<std::string_view> parts) {
  std::string label;
  for (const std::string_view part : parts) {
    if (!part.empty()) label += fmt::format("{}{}", label.empty() ? "" : "; ", part);
  }
  return label;
}

std::string labelOf(const Shape& shape, const Launch& launch) {
  std::string own = shape.label;
  std::string variant = shape.variants.empty() ? "" : shape.variants.at(launch.variant);
  if (replace(own, kChosenVariant, variant)) variant.clear();
  const bool countsGroups =
      !replace(own, kCount, fmt::to_string(fmt::group_digits(launch.groups))) &&
      shape.maxGroups > 1;
  replace(own, kPlural, launch.groups == 1 ? "" : "s");

  std::vector<std::string> parts = split(own, ';');
  for (std::string& part : split(variant, ',')) parts.push_back(std::move(part));
  std::string label;
  std::string groups = countsGroups ? counted(launch.groups, "work-group") : "";
  for (const std::string& padded : parts) {
    const std::string_view part = trimmed(padded);
    if (part.starts_with(kGroupSize)) {
      groups = fmt::format("{} of {}", countsGroups ? groups : "work-groups",
                           part.substr(kGroupSize.size()));
    } else {
      label = labelFrom({label, part});
    }
  }
  return labelFrom(
      {label, groups, shape.maxTrips > 1 ? counted(launch.trips, "loop iteration") : ""});
}

}  // namespace clgauge
