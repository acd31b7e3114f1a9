#include "device/sysfs.hpp"

#include <cmath>
#include <fstream>

#include "common/text.hpp"

namespace clgauge::sysfs {
namespace {

// `which` is "max" or "current".
PcieLink linkOf(const Path& function, const std::string& which) {
  // A link that is down reads 0 or 255 lanes, and only a virtual machine's port has 32.
  constexpr double kWidest = 16;
  const double gigatransfers = number(function / (which + "_link_speed")).value_or(0);
  const double width = number(function / (which + "_link_width")).value_or(0);
  if (gigatransfers < 2.5 || width < 1 || width > kWidest) return {};
  // 2.5, 5, 8, 16, 32 and 64 GT/s.
  const double generation = std::round(std::log2(gigatransfers));
  return {static_cast<unsigned>(generation), static_cast<unsigned>(width)};
}

}  // namespace

Path functionAt(const std::string& pciAddress, const Path& root) {
  return root / "sys/bus/pci/devices" / pciAddress;
}

std::optional<std::vector<std::string>> lines(const Path& file) {
  std::ifstream stream(file);
  std::vector<std::string> all;
  for (std::string line; std::getline(stream, line);) all.push_back(line);
  // A driver refuses in the read, and not in the open.
  if (!stream.is_open() || stream.bad()) return std::nullopt;
  return all;
}

std::string firstLine(const Path& file) {
  const auto all = lines(file);
  return all && !all->empty() ? all->front() : "";
}

std::optional<double> number(const Path& file) {
  const std::string line = firstLine(file);
  return parseNumber(line.substr(0, line.find(' ')));
}

double firstPositive(const Path& folder, std::initializer_list<const char*> files) {
  for (const char* file : files) {
    if (const double value = number(folder / file).value_or(0); value > 0) return value;
  }
  return 0;
}

Path hwmonNamed(const Path& function, const std::string& name) {
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(function / "hwmon", missing)) {
    if (firstLine(entry.path() / "name") == name) return entry.path();
  }
  return function / "hwmon";
}

// From the root port down, the functions pair up as the two ends of each link. AMD and Intel
// cards hold a switch of their own, so the card begins at the first lower end by its maker.
SlotLink slotLinkOf(const Path& function) {
  std::error_code missing;
  std::vector<Path> ends;
  for (Path step = std::filesystem::canonical(function, missing); step.has_relative_path();
       step = step.parent_path()) {
    if (std::filesystem::exists(step / "max_link_speed", missing)) ends.insert(ends.begin(), step);
  }
  const std::string maker = firstLine(function / "vendor");
  for (std::size_t lower = 1; lower < ends.size(); lower += 2) {
    if (firstLine(ends[lower] / "vendor") != maker) continue;
    return {.card = linkOf(ends[lower], "max"),
            .slot = linkOf(ends[lower - 1], "max"),
            .current = linkOf(ends[lower], "current")};
  }
  return {};
}

}  // namespace clgauge::sysfs
