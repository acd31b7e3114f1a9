#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/figures/instruction_grid.hpp"
#include "render/html/ink.hpp"
#include "render/report/chapters.hpp"
#include "render/report/curve_readings.hpp"
#include "render/report/wording.hpp"
#include "results/chart_kinds.hpp"

namespace clgauge {
namespace {

void readLevel(const ReadSweep& subject, const std::string& key, const std::string& name,
               CurveReading& reading) {
  const auto size = subject.derived(key + "_size");
  if (size) reading.marks.boundaries.push_back({size->value, size->text});
  const auto level = subject.derived(key + (subject.sweep.unit.isRate() ? "_readbw" : "_latency"));
  if (!level) return;
  std::string text = level->text;
  if (const Sweep::Step* step = subject.stepAt(level->row)) {
    reading.marks.notes.push_back({step->at, level->value, name, true});
    const auto cycles = step->row->figures[subject.setup.index]->perCycle;
    if (cycles && !subject.sweep.unit.isRate())
      text += fmt::format(", {:.{}f} cycles", *cycles, *cycles < 3 ? 2 : 0);
  }
  reading.add(size ? fmt::format("{}, up to {}", name, size->text) : name, text);
}

CurveReading readLevels(const ReadSweep& subject, const std::string& prefix) {
  CurveReading reading;
  for (int level = 1; subject.derived(fmt::format("{}l{}_size", prefix, level)); ++level) {
    readLevel(subject, fmt::format("{}l{}", prefix, level), fmt::format("L{}", level), reading);
  }
  readLevel(subject, prefix + "dram", "DRAM", reading);
  return reading;
}

CurveReading readStaircase(const ReadSweep& subject) { return readLevels(subject, ""); }

CurveReading readOwnStaircase(const ReadSweep& subject) {
  const std::string& metric = subject.sweep.metric;
  return readLevels(subject, metric.substr(0, metric.find('_')) + "_");
}

CurveReading readTransfers(const ReadSweep& subject) {
  CurveReading reading;
  if (const auto latency = subject.derived(subject.sweep.metric + "_latency")) {
    reading.add("Latency, pinned", latency->text);
  }
  if (const auto half = subject.derived(subject.sweep.metric + "_half_size")) {
    reading.add("Half the best rate at", half->text);
    reading.marks.boundaries.push_back({half->value, "half rate"});
  }
  return reading;
}

CurveReading readConflicts(const ReadSweep& subject) {
  CurveReading reading;
  const auto points = subject.points();
  const auto [worst, best] = std::minmax_element(
      points.begin(), points.end(), [](auto one, auto other) { return one.y < other.y; });
  if (points.size() < 2) return reading;
  reading.add("Worst stride", multiple(best->y / worst->y) + " slower");
  const auto banks = subject.derived(subject.sweep.metric + "_banks");
  reading.add("Banks", banks ? fmt::format("{}", banks->value) : "none show");
  if (banks)
    reading.marks.boundaries.push_back({banks->value, fmt::format("{} banks", banks->value)});
  return reading;
}

CurveReading readRoofline(const ReadSweep& subject) {
  CurveReading reading;
  const auto points = subject.points();
  if (points.empty()) return reading;
  const auto ridge = subject.derived(subject.sweep.metric + "_ridge");
  const auto memory = subject.derived(subject.sweep.metric + "_memory_roof");
  const auto compute = subject.derived(subject.sweep.metric + "_compute_roof");
  if (!ridge || !memory || !compute) {
    reading.add("Ridge point", "not shown by these intensities");
    return reading;
  }
  reading.add("Ridge point", fmt::format("{} flops a byte", gridFigure(ridge->value)));
  reading.add("Memory roof", memory->text);
  reading.add("Arithmetic roof", compute->text);
  const auto corner = [](double x, double y) { return Plot::Point{x, y, y, y}; };
  reading.marks.curves = {
      {.ink = kInks - 1,
       .dash = 1,
       .points = {corner(points.front().x, points.front().x * memory->value),
                  corner(ridge->value, compute->value), corner(points.back().x, compute->value)},
       .guide = true}};
  reading.marks.notes.push_back({ridge->value, compute->value, "ridge", true});
  return reading;
}

// Odd strides spread over all the banks, so on one curve they would be spikes.
Sweep byParity(const Sweep& sweep) {
  if (sweep.series.size() != 1) return sweep;
  Sweep parted = sweep;
  parted.series = {{"powers of two"}, {"other strides"}};
  for (const Sweep::Step& step : sweep.series.front().steps) {
    const double power = std::log2(step.at);
    if (power == std::floor(power)) parted.series[0].steps.push_back(step);
    if (power != std::floor(power) || power == 0) parted.series[1].steps.push_back(step);
  }
  return parted;
}

struct Chart {
  std::string_view kind;
  CurveReader read;
};

constexpr auto kCharts = std::to_array<Chart>({{charts::kCacheLevels, readStaircase},
                                               {charts::kOwnCacheLevels, readOwnStaircase},
                                               {charts::kRoofs, readRoofline},
                                               {charts::kTransfers, readTransfers},
                                               {charts::kBankConflicts, readConflicts}});

// Levels and roofs belong to a device, so only its own drivers and settings share a plot.
std::vector<std::vector<RunGroup>> byDevice(const std::vector<RunGroup>& setups) {
  std::vector<std::vector<RunGroup>> devices;
  std::map<std::string, std::size_t> places;
  for (const RunGroup& setup : setups) {
    const auto [place, isNew] = places.try_emplace(setup.name, devices.size());
    if (isNew) devices.emplace_back();
    devices[place->second].push_back(setup);
  }
  return devices;
}

}  // namespace

bool isMemoryCurve(const Review& review, const std::string& metric) {
  const std::string& kind = traitsOf(review.metrics, metric).chart;
  return std::any_of(kCharts.begin(), kCharts.end(),
                     [&](const Chart& chart) { return chart.kind == kind; });
}

Section memoryChapter(const Review& review) {
  const auto sweeps = sweepsOf(review.rows);
  Html cards;
  for (const Chart& chart : kCharts) {
    for (const Sweep& sweep : sweeps) {
      if (traitsOf(review.metrics, sweep.metric).chart != chart.kind) continue;
      const Sweep drawn = chart.read == readConflicts ? byParity(sweep) : sweep;
      const bool logarithmic = chart.kind == charts::kRoofs || !sweep.unit.isRate();
      for (const auto& setups : byDevice(review.setups)) {
        cards +=
            sweepCards(review, drawn, setups, readingsOf(review, sweep, chart.read, logarithmic));
      }
    }
  }
  return {"memory", "Memory system",
          "Cache levels, banks, the bus and the ridge point, read off the measured curves and not "
          "taken from the driver. The band around a curve is its spread.",
          cardGrid(cards)};
}

}  // namespace clgauge
