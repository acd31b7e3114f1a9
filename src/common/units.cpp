#include "common/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/text.hpp"

namespace clgauge {

std::optional<Unit> resultUnit(std::string_view name) {
  using namespace units;
  for (const Unit& unit : {kGBps, kGFlops, kGOps, kMilliseconds, kMicroseconds, kNanoseconds,
                           kKibibytes, kFlopsPerByte, kBanks, kItems}) {
    if (unit.name == name) return unit;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> parseByteSize(std::string_view text) {
  const std::string size = lowerCase(trimmed(text));
  const auto numberEnd = std::min(size.find_first_not_of("0123456789."), size.size());
  auto bytes = parseNumber(size.substr(0, numberEnd));
  const std::string_view suffix = trimmed(std::string_view(size).substr(numberEnd));
  if (bytes && !suffix.empty() && suffix != "b") {
    const auto power = std::string_view("kmgt").find(suffix.front());
    const auto rest = suffix.substr(1);
    const bool binary = rest.empty() || rest == "i" || rest == "ib";
    if (power == std::string_view::npos || !(binary || rest == "b")) return std::nullopt;
    *bytes *= std::pow(binary ? 1024.0 : 1000.0, static_cast<double>(power + 1));
  }
  if (!bytes || *bytes >= 0x1p63) return std::nullopt;
  return static_cast<std::uint64_t>(*bytes);
}

std::string formatByteSize(std::uint64_t bytes) {
  constexpr std::array kNames = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t power = 0;
  for (; value >= 1024; ++power) value /= 1024;
  return fmt::format("{:.4g} {}", value, kNames.at(power));
}

Prefixed withFittingPrefix(double value, const Unit& unit) {
  Prefixed shown{value, std::string(unit.name)};
  if (!unit.isRate() || !unit.name.starts_with('G')) return shown;
  for (const char* prefix : {"M", "k", ""}) {
    if (!(shown.value > 0 && shown.value < 1)) break;
    shown = {1000 * shown.value, fmt::format("{}{}", prefix, unit.name.substr(1))};
  }
  return shown;
}

std::string formatFigure(double value) {
  if (!std::isfinite(value) || value == 0) return fmt::format("{}", value);
  const int wholeDigits = static_cast<int>(std::floor(std::log10(std::abs(value)))) + 1;
  std::string text = fmt::format("{:.{}f}", value, std::clamp(4 - wholeDigits, 0, 9));
  const std::size_t firstDigit = value < 0 ? 1 : 0;
  for (auto at = std::min(text.find('.'), text.size()); at > firstDigit + 3; at -= 3) {
    text.insert(at - 3, 1, ',');
  }
  return text;
}

}  // namespace clgauge
