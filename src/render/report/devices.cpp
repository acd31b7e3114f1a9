#include <algorithm>
#include <set>

#include "analysis/grouping.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"
#include "results/timestamp.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostValues = 3;

std::vector<std::string> valuesOf(const Setup& setup, const char* key) {
  std::set<std::string> values;
  for (const Run* run : setup.runs) values.insert(run->result.fact(key));
  values.erase("");
  return {values.begin(), values.end()};
}

std::string factOf(const Setup& setup, const char* key) {
  return listed(valuesOf(setup, key), kMostValues);
}

std::string clockOf(const Setup& setup) {
  std::string text;
  for (const auto& [key, word] :
       {std::pair{"measured_clock_mhz", "measured"}, {"reported_clock_mhz", "reported"}}) {
    const std::string values = factOf(setup, key);
    if (!values.empty()) text += fmt::format("{}{} MHz {}", text.empty() ? "" : "; ", values, word);
  }
  return text;
}

std::string commonSettingsOf(const Setup& setup) {
  const auto settings = settingsOf(*setup.runs.front());
  const bool alike = std::all_of(setup.runs.begin(), setup.runs.end(),
                                 [&](const Run* run) { return settingsOf(*run) == settings; });
  return alike ? listed(settings) : "differ between runs";
}

std::string whenOf(const Setup& setup) {
  const Run& run = *setup.runs.front();
  return setup.runs.size() == 1 && run.time ? formatDateAndTime(*run.time) : periodOf(setup.runs);
}

std::string sourceOf(const Setup& setup) {
  if (setup.runs.size() == 1) return setup.runs.front()->file;
  return fmt::format("{} of {}", counted(setup.runs.size(), "run"),
                     counted(devicesOf(setup.runs).size(), "device"));
}

Html cardOf(const Setup& setup) {
  const std::string fullName = factOf(setup, "device_name");
  Html facts;
  const auto add = [&](const char* term, const std::string& value, const char* size = "") {
    if (value.empty()) return;
    facts += html(R"(<div class="{}"><dt>{}</dt><dd>{}</dd></div>)", size, term, value);
  };
  add("Driver", factOf(setup, "driver_version"));
  add("Compute units", factOf(setup, "compute_units"));
  add("Host", factOf(setup, "host_name"));
  add("Measured", whenOf(setup));
  add("From", sourceOf(setup));
  add("Clock", clockOf(setup));
  add("Platform", factOf(setup, "platform_name"), "wide");
  add("Settings", commonSettingsOf(setup), "wide");
  add("Full name", fullName == setup.name ? "" : fullName, "wide");
  return card(setup.label(), factOf(setup, "device_type"), "", html("<dl>{}</dl>", facts));
}

}  // namespace

Chapter devicesChapter(const Review& review) {
  Html cards;
  for (const Setup& setup : review.setups) cards += cardOf(setup);
  return {{"devices", "On the bench", "", html(R"(<div class="cards filling">{}</div>)", cards)}};
}

}  // namespace clgauge
