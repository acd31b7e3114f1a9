#include "render/application_text.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/text.hpp"

namespace clgauge {
namespace {

std::string wholePercent(double share) {
  return fmt::format("{:.{}f}", 100 * share, std::abs(share) < 0.02 ? 1 : 0);
}

}  // namespace

std::string sentenceOf(const ApplicationChange& application) {
  const auto& [name, change, low, high, covered, mostlyIn, broken] = application;
  std::string text = name + "'s kernel time: ";
  if (change) {
    // "30% faster" is 30% less time.
    const double sign = *change < 0 ? -1 : 1;
    text += fmt::format("{}% {}", wholePercent(sign * *change), sign < 0 ? "faster" : "slower");
    const bool mayBeNone = !low || (*low <= 0 && *high >= 0);
    if (low) {
      text += fmt::format(" ({} to {}{})", wholePercent(std::min(sign * *low, sign * *high)),
                          wholePercent(std::max(sign * *low, sign * *high)),
                          mayBeNone ? ", so perhaps unchanged" : "");
    } else {
      text += " (too few runs for a range)";
    }
    text += fmt::format(", {}% of it covered", wholePercent(covered));
    if (!mostlyIn.empty() && !mayBeNone) text += fmt::format(", mostly in `{}`", mostlyIn);
  } else {
    text += "not compared";
  }
  if (broken > 0)
    text +=
        fmt::format(". That leaves out {} that failed or went missing", counted(broken, "kernel"));
  return text + '.';
}

std::string applicationsText(const std::vector<ApplicationChange>& applications,
                             const Style& style) {
  std::string text;
  for (const auto& each : applications)
    text += style.bold(style.paragraph(sentenceOf(each))) + '\n';
  return text;
}

}  // namespace clgauge
