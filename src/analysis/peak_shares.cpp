#include "analysis/peak_shares.hpp"

#include <algorithm>
#include <array>

#include "results/row_name.hpp"

namespace clgauge {
namespace {

struct Bar {
  std::string_view metricPrefix;
  double share;
};

// Each lies below what healthy cards reach, and above what is left of that with half the clock or
// half the link. docs/checking.md gives the figures.
constexpr auto kBars = std::to_array<Bar>({
    {"maxspflops", 0.80},
    {"maxdpflops", 0.80},
    {"gmem_readbw", 0.75},
    {"gmem_writebw", 0.75},
    {"stream_", 0.70},
    {"lmem_readbw", 0.70},
    {"lmem_writebw", 0.70},
    {"bspeed_download", 0.55},
    {"bspeed_readback", 0.55},
    {"bspeed_duplex", 0.25},  // with one copy engine, the two directions take turns
    {"tex_readbw", 0.60},
});
constexpr double kAnyOtherMetric = 0.50;
constexpr double kEstimatedPeak = 0.50;
// A CPU's cores may be hyperthreads, and a neighbour may take half of what is left.
constexpr double kSharedCpu = 0.20;

double barOf(std::string_view key) {
  for (const Bar& bar : kBars) {
    if (key.starts_with(bar.metricPrefix)) return bar.share;
  }
  return kAnyOtherMetric;
}

}  // namespace

std::optional<double> leastShareOfPeak(const Result& result, const Headline& headline,
                                       PeakKind peak) {
  if (!isComparable(result, headline) || isStrided(headline)) return std::nullopt;
  if (peak != PeakKind::User && result.fact("device_type") == "CPU") return kSharedCpu;
  const double bar = barOf(headline.key);
  return peak == PeakKind::Estimated ? std::min(kEstimatedPeak, bar) : bar;
}

bool isStrided(const Headline& headline) {
  return RowName::parse(headline.row).find("stride") || headline.key.ends_with("_strided");
}

bool isComparable(const Result& result, const Headline& headline) {
  const Row* row = result.findRow(headline.row);
  return !headline.derived && (row == nullptr || !row->mayFitCache);
}

}  // namespace clgauge
