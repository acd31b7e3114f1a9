#include "render/headline_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "results/row_name.hpp"
#include "results/windows.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kBarCells = 10;
constexpr std::size_t kPercentColumns = 7;  // " 100.0%"

struct Line {
  std::string title;
  std::string key;
  std::string figure;
  std::string peak;
  std::string unit;
  std::optional<double> share;
  std::vector<std::string> remarks;  // in place of a share: the first that fits is shown
  bool faulty = false;
};

double shareOfPeak(double value, const Unit& unit, const Peak& peak) {
  return unit.higherIsBetter() ? value / peak.value : peak.value / value;
}

std::vector<std::string> remarksOn(const Headline& headline, const Result& result) {
  const Row* row = result.findRow(headline.row);
  if (row != nullptr && row->mayFitCache) return {"may come from cache", "from cache?"};
  const std::string cycles = row != nullptr && row->cycles && headline.unit == row->unit
                                 ? fmt::format("{:.0f} cycles", *row->cycles)
                                 : "";
  if (headline.derived && !headline.row.empty()) {
    if (row != nullptr && hasWindows(*row)) return {"in the median window", "median window"};
    const std::string curve = RowName::parse(headline.row).metric;
    if (cycles.empty()) return {fmt::format("from the {} curve", curve), "from " + curve};
    return {fmt::format("{}, from the {} curve", cycles, curve), cycles};
  }
  if (!cycles.empty()) return {cycles};
  if (headline.unit.quantity == Quantity::Time) return {"lower is better"};
  if (!headline.unit.isRate()) return {};
  const bool boundByPeak = traitsOf(result.metrics, headline.key).passMark != 0;
  return {boundByPeak ? "no peak known" : "no peak applies", "no peak"};
}

Line lineOf(const Headline& headline, const Result& result, const CheckReport& report) {
  Line line{.key = printable(headline.key),
            .figure = formatFigure(headline.value),
            .unit = std::string(headline.unit.name)};
  if (headline.unit.quantity == Quantity::Bytes) {
    const auto bytes = static_cast<std::uint64_t>(headline.value * headline.unit.scale);
    const auto size = split(formatByteSize(bytes), ' ');
    line.figure = size.front();
    line.unit = size.back();
  } else if (!headline.peak) {
    const Prefixed shown = withFittingPrefix(headline.value, headline.unit);
    line.figure = formatFigure(shown.value);
    line.unit = shown.unit;
  }
  const Row* row = result.findRow(headline.row);
  if (headline.peak && (row == nullptr || !row->mayFitCache)) {
    const bool estimated = headline.peak->kind == PeakKind::Estimated;
    line.peak = (estimated ? "~" : "") + formatFigure(headline.peak->value);
    line.share = shareOfPeak(headline.value, headline.unit, *headline.peak);
  } else {
    line.remarks = remarksOn(headline, result);
  }
  const std::string key = RowName::parse(headline.key).summaryKey();
  line.faulty = std::any_of(report.findings.begin(), report.findings.end(),
                            [&](const Finding& finding) { return finding.metric == key; });
  return line;
}

// Each with the gap beside it. A column of no width is left out.
struct HeadlineWidths {
  std::size_t title = 0;
  std::size_t key = 0;
  std::size_t figure = 0;
  std::size_t peak = 0;
  std::size_t unit = 0;
  std::size_t bar = kBarCells;

  std::size_t beforeBar() const { return 2 + title + key + figure + peak + unit; }
  std::size_t all() const { return beforeBar() + bar + kPercentColumns; }
};

HeadlineWidths widthsOf(const std::vector<Line>& lines, std::size_t columns) {
  HeadlineWidths widths{.figure = columnsOf("reached")};
  for (const Line& line : lines) {
    widths.title = std::max(widths.title, columnsOf(line.title) + 1);
    widths.key = std::max(widths.key, columnsOf(line.key));
    widths.figure = std::max(widths.figure, line.figure.size() + 1);
    if (!line.peak.empty()) widths.peak = std::max(widths.peak, line.peak.size() + 2);
    widths.unit = std::max(widths.unit, line.unit.size() + 2);
  }
  const bool allTitled =
      std::none_of(lines.begin(), lines.end(), [](const Line& line) { return line.title.empty(); });
  if (!allTitled) widths.title = 0;
  if (widths.all() > columns) widths.bar = kBarCells - 2;
  if (widths.all() > columns) widths = {0, widths.key, widths.figure, widths.peak, widths.unit};
  if (widths.all() > columns) widths.peak = 0;
  if (widths.all() > columns) widths.bar -= std::min(widths.bar, widths.all() - columns);
  if (widths.all() > columns) widths.key -= std::min(widths.key, widths.all() - columns);
  return widths;
}

// All that comes before the bar. A key that is too long for its column goes above the figures.
std::string startOf(const Line& line, const HeadlineWidths& widths, const Style& style) {
  const bool keyFits = columnsOf(line.key) <= widths.key;
  const std::string key = fmt::format("{:<{}}", keyFits ? line.key : "", widths.key);
  return fmt::format(
      "{}{} {:<{}}{}{:>{}}{:>{}} {:<{}}", keyFits ? "" : style.paragraph(line.key, 2),
      line.faulty ? style.red("!") : " ", widths.title == 0 ? "" : line.title, widths.title,
      widths.title == 0 ? key : style.dim(key), line.figure, widths.figure,
      widths.peak == 0 ? "" : line.peak, widths.peak, line.unit, widths.unit - 1);
}

std::string endOf(const Line& line, const HeadlineWidths& widths, const Style& style) {
  if (line.share) {
    const std::string bar = style.bar(*line.share, widths.bar);
    const std::string percent =
        *line.share < 10 ? fmt::format("{:.1f}%", 100 * *line.share) : ">999%";
    return fmt::format("{}{:>{}}", line.faulty ? style.red(bar) : style.green(bar), percent,
                       kPercentColumns);
  }
  for (const std::string& remark : line.remarks) {
    if (widths.beforeBar() + columnsOf(remark) <= style.columns) return style.dim(remark);
  }
  return "";
}

std::string ended(std::string text) {
  text.erase(text.find_last_not_of(' ') + 1);
  return text + '\n';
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
  std::vector<Line> lines;
  for (const Headline& headline : headlinesToShow(result)) {
    lines.push_back(lineOf(headline, result, report));
    if (titles.contains(headline.key)) lines.back().title = titles.at(headline.key);
  }
  if (lines.empty()) return "";
  const HeadlineWidths widths = widthsOf(lines, style.columns);
  const bool anyShare =
      std::any_of(lines.begin(), lines.end(), [](const Line& line) { return line.share; });
  const Line headings{.figure = "reached", .peak = "peak", .remarks = {"share of peak", "share"}};
  std::string text =
      style.dim(ended(startOf(headings, widths, {}) +
                      (anyShare ? endOf(headings, widths, {.columns = style.columns}) : "")));
  for (const Line& line : lines) {
    text += ended(startOf(line, widths, style) + endOf(line, widths, style));
  }
  return text;
}

}  // namespace clgauge
