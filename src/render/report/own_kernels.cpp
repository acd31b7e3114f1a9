// The user's own kernels: for each, a chart of its rows, its best row, and the time of its build.
#include <algorithm>

#include "render/report/chapters.hpp"
#include "render/report/measure_bars.hpp"
#include "render/report/sweep_cards.hpp"
#include "render/report/wording.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kLaunchPrefix = "user_";
constexpr std::string_view kBuildPrefix = "build_";

using KernelRows = std::vector<const Measure*>;

// From the best down. Rows that the set-up lacks come last.
KernelRows rankedFor(const RunGroup& setup, KernelRows rows) {
  std::stable_sort(rows.begin(), rows.end(), [&](const Measure* one, const Measure* other) {
    const auto& first = one->figures[setup.index];
    const auto& second = other->figures[setup.index];
    if (!first || !second) return first.has_value() && !second.has_value();
    return one->unit.higherIsBetter() ? first->value > second->value : first->value < second->value;
  });
  return rows;
}

// Its parameters, as "N:2048/TILE:16"; empty if it has none.
std::string settingOf(const Measure& row) {
  const std::string_view name = briefName(row.key);
  const std::size_t slash = name.find('/');
  return slash == name.npos ? "" : std::string(name.substr(slash + 1));
}

Html bestRowsOf(const Review& review, const KernelRows& rows) {
  Html lines;
  for (const RunGroup& setup : review.setups) {
    const Measure& best = *rankedFor(setup, rows).front();
    const auto& figure = best.figures[setup.index];
    if (!figure) continue;
    lines += html("<div>Best row {} {} <b>{}</b></div>", review.captionOf(setup),
                  keyOf(settingOf(best)), quantity(figure->value, best.unit));
  }
  return html(R"(<div class="readings">{}</div>)", lines);
}

std::string originOf(const Review& review, const std::string& metric) {
  for (const Run* run : review.runs) {
    const std::string application = run->result.fact(metric + "_application");
    if (application.empty()) continue;
    const auto share = parseNumber(run->result.fact(metric + "_share"));
    return share ? fmt::format("{} of the kernel time of {}. ", percent(*share), application)
                 : fmt::format("From {}. ", application);
  }
  return {};
}

Html rowsCardOf(const Review& review, const std::string& metric, const KernelRows& rows) {
  constexpr std::size_t kMostRows = 12;
  KernelRows shown = rankedFor(review.setups.front(), rows);
  shown.resize(std::min(shown.size(), kMostRows));
  std::vector<Bar> bars;
  for (const Measure* row : shown) {
    const std::string setting = settingOf(*row);
    addBars(review, *row, setting.empty() ? Html() : html("{} ", keyOf(setting)), bars);
  }
  std::string description = originOf(review, metric);
  if (metric.starts_with(kBuildPrefix)) description = "From the source to the first result.";
  if (shown.size() < rows.size()) {
    description += fmt::format("The best {} of {} rows.", shown.size(), rows.size());
  }
  return card(keyOf(metric), directionOf(rows.front()->unit), description,
              draw(bars) + (rows.size() > 1 ? bestRowsOf(review, rows) : Html()));
}

}  // namespace

bool isOwnKernel(const Review& review, const std::string& metric) {
  if (!metric.starts_with(kBuildPrefix)) return metric.starts_with(kLaunchPrefix);
  const std::string key =
      fmt::format("{}{}_hash", kLaunchPrefix, metric.substr(kBuildPrefix.size()));
  return std::any_of(review.runs.begin(), review.runs.end(),
                     [&](const Run* run) { return run->result.context.contains(key); });
}

Section ownKernelsChapter(const Review& review) {
  // By the kernel's name, so that its build stands after it.
  std::map<std::pair<std::string, bool>, KernelRows> kernels;
  for (const Measure& row : review.rows) {
    const std::string metric = RowName::parse(row.key).metric;
    if (!isOwnKernel(review, metric)) continue;
    KernelRows& rows =
        kernels[{metric.substr(metric.find('_') + 1), metric.starts_with(kBuildPrefix)}];
    if (rows.empty() || rows.front()->unit == row.unit) rows.push_back(&row);
  }
  const std::vector<Sweep> sweeps = sweepsOf(review.rows);
  Html cards;
  for (const auto& [kernel, rows] : kernels) {
    const std::string metric = RowName::parse(rows.front()->key).metric;
    cards += rowsCardOf(review, metric, rows);
    for (const Sweep& sweep : sweeps) {
      if (sweep.metric == metric) cards += sweepCards(review, sweep, review.setups);
    }
  }
  return {"your-kernels", "Your kernels", "", cardGrid(cards)};
}

}  // namespace clgauge
