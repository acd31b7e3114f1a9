#include "render/headline_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "render/table.hpp"
#include "results/row_name.hpp"
#include "results/windows.hpp"

namespace clgauge {
namespace {

double shareOfPeak(double value, const Unit& unit, const Peak& peak) {
  return unit.higherIsBetter() ? value / peak.value : peak.value / value;
}

// What stands in place of a share of the peak.
std::string remarkOn(const Headline& headline, const Result& result) {
  const Row* row = result.findRow(headline.row);
  if (row != nullptr && row->mayFitCache) return "may come from cache";
  if (row != nullptr && row->cycles && headline.unit == row->unit &&
      (!headline.derived || headline.value == row->median)) {
    return fmt::format("{:.{}f} cycles", *row->cycles, *row->cycles < 3 ? 2 : 0);
  }
  if (headline.derived && !headline.row.empty()) {
    if (row != nullptr && hasWindows(*row)) return "median window";
    return fmt::format("from the {} curve", RowName::parse(headline.row).metric);
  }
  if (headline.unit.quantity == Quantity::Time) return "lower is better";
  if (!headline.unit.isRate()) return "";
  const MetricTraits& traits = traitsOf(result.metrics, headline.key);
  if (traits.crossesBus && result.fact("device_type") == "CPU") return "a CPU has no bus";
  return traits.passMark != 0 ? "no peak known" : "no peak applies";
}

std::string barOf(double share, const Style& style) {
  constexpr std::size_t kBarCells = 10;
  return fmt::format("{}{:>7}", style.bar(share, kBarCells),
                     share < 10 ? fmt::format("{:.1f}%", 100 * share) : ">999%");
}

// The figure, the peak, their unit, and the share.
std::vector<Table::Cell> figuresOf(const Headline& headline, const Result& result, bool faulty,
                                   const Style& style) {
  const Table::Cell remark(remarkOn(headline, result), Tone::Quiet);
  if (headline.unit.quantity == Quantity::Bytes) {
    const auto bytes = static_cast<std::uint64_t>(headline.value * headline.unit.scale);
    const auto size = split(formatByteSize(bytes), ' ');
    return {size.front(), "", size.back(), remark};
  }
  const Row* row = result.findRow(headline.row);
  if (!headline.peak || (row != nullptr && row->mayFitCache)) {
    const auto [value, unit] = withFittingPrefix(headline.value, headline.unit);
    return {formatFigure(value), "", unit, remark};
  }
  const bool estimated = headline.peak->kind == PeakKind::Estimated;
  return {formatFigure(headline.value),
          (estimated ? "~" : "") + formatFigure(headline.peak->value),
          headline.unit.name,
          {barOf(shareOfPeak(headline.value, headline.unit, *headline.peak), style),
           faulty ? Tone::Bad : Tone::Good}};
}

}  // namespace

std::vector<Headline> headlinesToShow(const Result& result) {
  std::vector<Headline> best;
  for (const Row& row : result.rows) {
    const MetricTraits& traits = traitsOf(result.metrics, row.name);
    const std::string key = RowName::parse(row.name).summaryKey();
    if (!row.peak || traits.isInstruction() || result.findHeadline(key) != nullptr) continue;
    if (traits.passMark == 0 && !result.summary.empty()) continue;
    const Headline candidate{.key = std::string(briefName(row.name)),
                             .value = row.median,
                             .unit = row.unit,
                             .row = row.name,
                             .peak = row.peak};
    const auto share = [](const Headline& headline) {
      return shareOfPeak(headline.value, headline.unit, headline.peak.value_or(Peak()));
    };
    const auto rival = std::find_if(best.begin(), best.end(), [&](const Headline& other) {
      return RowName::parse(other.row).summaryKey() == key;
    });
    if (rival == best.end()) {
      best.push_back(candidate);
    } else if (share(candidate) > share(*rival)) {
      *rival = candidate;
    }
  }
  best.insert(best.begin(), result.summary.begin(), result.summary.end());
  return best;
}

std::string headlineTable(const Result& result, const CheckReport& report, const Titles& titles,
                          const Style& style) {
  const auto headlines = headlinesToShow(result);
  const bool allTitled = std::ranges::all_of(headlines, [&](const Headline& headline) {
    return titles.contains(headline.key) && !titles.at(headline.key).empty();
  });
  using enum Table::Align;
  using enum Table::Fit;
  Table table{{{""},
               {"", Left, Optional},
               {"", Left, Above},
               {"reached", Right},
               {"", Right, Optional},
               {""},
               {"", Left, Wrapped}}};
  for (const Headline& headline : headlines) {
    const std::string key = RowName::parse(headline.key).summaryKey();
    const bool faulty = std::ranges::count(report.findings, key, &Finding::metric) > 0;
    auto cells = figuresOf(headline, result, faulty, style);
    if (!cells[1].text.empty()) {
      table.columns[4].title = "peak";
      table.columns.back().title = "share of peak";
    }
    cells.insert(cells.begin(), {{faulty ? "!" : "", Tone::Bad},
                                 allTitled ? titles.at(headline.key) : "",
                                 {headline.key, allTitled ? Tone::Quiet : Tone::Plain}});
    table.add(std::move(cells));
  }
  return table.text(style);
}

}  // namespace clgauge
