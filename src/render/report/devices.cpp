#include <algorithm>
#include <set>

#include "analysis/verdict/grouping.hpp"
#include "common/median.hpp"
#include "common/timestamp.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"
#include "render/table.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostValues = 3;

std::vector<std::string> valuesOf(const RunGroup& setup, const char* key) {
  std::set<std::string> values;
  for (const Run* run : setup.runs) values.insert(run->result.fact(key));
  values.erase("");
  return {values.begin(), values.end()};
}

std::string factOf(const RunGroup& setup, const char* key) {
  return listed(valuesOf(setup, key), kMostValues);
}

std::string modelsOf(const RunGroup& setup) {
  std::set<std::string> names;
  for (const Run* run : setup.runs) names.insert(deviceNameOf(*run));
  return listed({names.begin(), names.end()}, kMostValues);
}

std::string clockOf(const RunGroup& setup) {
  for (const char* how : {"measured", "reported"}) {
    std::vector<double> clocks;
    for (const Run* run : setup.runs) {
      const auto clock = parseNumber(run->result.fact(fmt::format("{}_clock_mhz", how)));
      if (clock) clocks.push_back(*clock);
    }
    if (!clocks.empty()) return fmt::format("{:.0f} MHz, {}", medianOf(clocks), how);
  }
  return {};
}

std::string commonSettingsOf(const RunGroup& setup) {
  const auto settings = settingsOf(*setup.runs.front());
  const bool alike = std::all_of(setup.runs.begin(), setup.runs.end(),
                                 [&](const Run* run) { return settingsOf(*run) == settings; });
  return alike ? listed(settings) : "differ between runs";
}

std::string whenOf(const RunGroup& setup) {
  const Run& run = *setup.runs.front();
  return setup.runs.size() == 1 && run.time ? formatDateAndTime(*run.time) : periodOf(setup.runs);
}

std::string sourceOf(const RunGroup& setup) {
  if (setup.runs.size() == 1) return setup.runs.front()->file;
  return fmt::format("{} of {}", counted(setup.runs.size(), "run"),
                     counted(devicesOf(setup.runs).size(), "device"));
}

Html listOf(const std::vector<std::pair<const char*, std::string>>& facts) {
  Html items;
  for (const auto& [term, value] : facts) {
    if (!value.empty()) items += html("<div><dt>{}</dt><dd>{}</dd></div>", term, value);
  }
  return html("<dl>{}</dl>", items);
}

Html cardOf(const RunGroup& setup) {
  const Html facts = listOf({{"Device", setup.label.empty() ? "" : modelsOf(setup)},
                             {"Platform", factOf(setup, "platform_name")},
                             {"Driver", factOf(setup, "driver_version")},
                             {"Compute units", factOf(setup, "compute_units")},
                             {"Clock", clockOf(setup)}});
  const Html more = listOf({{"Measured", whenOf(setup)},
                            {"Host", factOf(setup, "host_name")},
                            {"Full name", factOf(setup, "device_name")},
                            {"Settings", commonSettingsOf(setup)},
                            {"clgauge", factOf(setup, "clgauge_version")}});
  return card(setup.caption(), factOf(setup, "device_type"), "",
              facts + fold(html("{}", sourceOf(setup)), more));
}

// Which cards the page is about. A large fleet's would fill it, so there only the bad ones are
// named.
Html rosterOf(const Review& review) {
  constexpr std::size_t kMostListed = 64;
  constexpr std::size_t kMostUnfolded = 8;
  Table table{.columns = {{"Device"}, {"PCI address"}, {"Serial number"}, {"UUID"}}};
  for (const Run* run : latestOfEachDevice(review.runs)) {
    if (marksOfCard(*run).empty()) continue;
    std::vector<Table::Cell> cells = {{whereaboutsOf(*run), Tone::Plain, {deviceNameOf(*run)}}};
    for (const char* key : {"pci_address", "serial_number", "device_uuid"}) {
      cells.emplace_back(run->result.context.contains(key) ? run->result.fact(key) : "unknown");
    }
    table.add(std::move(cells));
  }
  const std::size_t count = table.lines.size();
  if (count > kMostListed) return {};
  return count > kMostUnfolded ? fold(html("All {} devices", count), table.html()) : table.html();
}

}  // namespace

Section devicesChapter(const Review& review) {
  Html cards;
  for (const RunGroup& setup : review.setups) cards += cardOf(setup);
  return {"devices", "Devices", "",
          html(R"(<div class="cards filling">{}</div>{})", cards, rosterOf(review))};
}

}  // namespace clgauge
