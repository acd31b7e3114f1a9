#include "render/report/wording.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "analysis/verdict/identity.hpp"
#include "common/text.hpp"
#include "common/timestamp.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

bool isPocl(const Run& run) {
  return run.result.fact("platform_name") == "Portable Computing Language";
}

// PoCL's names run "pthread-skylake-avx512-Intel(R) Xeon(R) ...".
std::string withoutPoclPrefix(const std::string& name) {
  const auto capital = name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ ");
  const auto dash = capital == std::string::npos ? capital : name.rfind('-', capital);
  return dash == std::string::npos ? name : name.substr(dash + 1);
}

std::string withoutBoilerplate(const std::string& name) {
  std::string kept;
  for (std::string word : split(name.substr(0, name.find(" @ ")), ' ')) {
    for (const std::string_view mark : {"(R)", "(TM)"}) {
      if (word.ends_with(mark)) word.resize(word.size() - mark.size());
    }
    const bool filler = word == "CPU" || word == "Processor" || word.ends_with("-Core");
    if (!word.empty() && !filler) kept += (kept.empty() ? "" : " ") + word;
  }
  return kept.empty() ? name : kept;
}

}  // namespace

bool isVerified(const Run& run) { return !run.result.fact("clgauge_format").empty(); }

std::string deviceNameOf(const Run& run) {
  const std::string name = run.result.fact("device_name");
  if (!name.empty()) return withoutBoilerplate(isPocl(run) ? withoutPoclPrefix(name) : name);
  const std::string program = run.result.fact("executable");
  const std::string file = std::filesystem::path(program.empty() ? run.file : program).filename();
  return file.empty() ? "Results" : file;
}

std::string driverNameOf(const Run& run) {
  const std::string version = run.result.fact("driver_version");
  if (version.empty()) return {};
  if (isPocl(run)) return "PoCL " + version;
  // A CPU's name says nothing of whose driver runs on it.
  const std::string platform = withoutBoilerplate(run.result.fact("platform_name"));
  const bool named = isOfCpu(run.result) && !platform.empty();
  return fmt::format("{} {}", named ? platform : "driver", version);
}

std::string whereaboutsOf(const Run& run) {
  const std::string host = run.result.fact("host_name");
  const std::string selector = run.result.fact("device_selector");
  if (host.empty()) return run.file;
  return selector.empty() ? host : fmt::format("{} {}", host, selector);
}

std::vector<std::string> marksOfCard(const Run& run) {
  std::vector<std::string> marks;
  for (const auto& [name, key] :
       {std::pair("PCI ", "pci_address"), {"serial ", "serial_number"}, {"UUID ", "device_uuid"}}) {
    if (!run.result.fact(key).empty()) marks.push_back(name + run.result.fact(key));
  }
  return marks;
}

std::string periodOf(const Runs& runs) {
  std::vector<double> times;
  for (const Run* run : runs) {
    if (run->time) times.push_back(*run->time);
  }
  if (times.empty()) return {};
  const std::string first = formatDate(*std::min_element(times.begin(), times.end()));
  const std::string last = formatDate(*std::max_element(times.begin(), times.end()));
  return first == last ? first : fmt::format("{} to {}", first, last);
}

std::string percent(double fraction) {
  // Close to the limit, the tenths are what differs.
  const bool fine = fraction < 0.0995 || (fraction >= 0.9 && fraction < 1.1);
  const int decimals = fraction < 0.00995 ? 2 : fine ? 1 : 0;
  return fmt::format("{:.{}f}%", 100 * fraction, decimals);
}

std::string percentChange(double from, double to) {
  return (to < from ? "−" : "+") + percent(std::abs(to / from - 1));
}

std::string multiple(double factor) {
  if (factor >= 1000) return formatFigure(factor) + "×";
  return fmt::format("{:.{}f}×", factor, factor < 2 ? 2 : factor < 20 ? 1 : 0);
}

std::string quantity(double value, const Unit& unit) {
  const double bytes = value * unit.scale;
  if (unit.quantity == Quantity::Bytes && bytes >= 0 && bytes < 0x1p63) {
    return formatByteSize(static_cast<std::uint64_t>(bytes));
  }
  const Prefixed shown = withFittingPrefix(value, unit);
  return fmt::format("{} {}", formatFigure(shown.value), shown.unit);
}

std::string directionOf(const Unit& unit) {
  if (!unit.isSpeed()) return {};
  return unit.higherIsBetter() ? "higher is better" : "lower is better";
}

std::string nameOfPeak(const Peak& peak) {
  if (peak.kind == PeakKind::Hardware) return "peak";
  return peak.kind == PeakKind::User ? "stated peak" : "estimated peak";
}

std::string rangeOf(const GroupFigure& figure, double scale) {
  return fmt::format("{}–{}", formatFigure(scale * figure.low), formatFigure(scale * figure.high));
}

Html keyOf(const std::string& key) {
  Html parts;
  for (const std::string& part : split(briefName(key), '/')) {
    if (!parts.empty()) parts += html("/<wbr>");
    parts += html("{}", part);
  }
  return html("<code>{}</code>", parts);
}

Html tag(const std::string& text, Tone tone) {
  constexpr std::array kClasses = {"tag", "tag warn", "tag bad", "tag good", "tag"};
  return html(R"(<span class="{}">{}</span>)", kClasses.at(static_cast<std::size_t>(tone)), text);
}

Html doubtsAbout(const GroupFigure& figure) {
  Html tags;
  if (figure.throttled) tags += html(" {}", tag("throttled", Tone::Warning));
  if (figure.mayFitCache) tags += html(" {}", tag("may fit in cache", Tone::Warning));
  return tags;
}

}  // namespace clgauge
