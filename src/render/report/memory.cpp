#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/figures/instruction_grid.hpp"
#include "render/html/ink.hpp"
#include "render/report/chapters.hpp"
#include "render/report/sweep_cards.hpp"
#include "render/report/wording.hpp"
#include "results/chart_kinds.hpp"

namespace clgauge {
namespace {

// What one set-up's curve says: marks for the plot, and figures for under it.
struct Reading {
  Plot marks;
  Html figures;

  void add(const std::string& term, const std::string& text) {
    figures += html("<div><dt>{}</dt><dd>{}</dd></div>", term, text);
  }
};

struct CurvePoint {
  double x = 0;
  double y = 0;
};

struct Derived {
  double value = 0;
  std::string text;
  std::string row;
};

// One set-up's side of a sweep.
struct Subject {
  const Review& review;
  const Sweep& sweep;
  const RunGroup& setup;

  std::optional<Derived> derived(const std::string& key) const {
    for (const Measure& measure : review.headlines) {
      const auto& figure = measure.figures[setup.index];
      if (measure.key != key || !figure) continue;
      const double scale = measure.unit.quantity == Quantity::Bytes ? measure.unit.scale : 1;
      return Derived{figure->value * scale, quantity(figure->value, measure.unit), figure->readAt};
    }
    return std::nullopt;
  }

  // By rising parameter, whatever the series.
  std::vector<CurvePoint> points() const {
    std::vector<CurvePoint> all;
    for (const Sweep::Series& series : sweep.series) {
      for (const auto& [at, row] : series.steps) {
        const auto& figure = row->figures[setup.index];
        if (figure && figure->value > 0 && at > 0) all.push_back({at, figure->value});
      }
    }
    std::stable_sort(all.begin(), all.end(), [](auto one, auto other) { return one.x < other.x; });
    return all;
  }

  const Sweep::Step* stepAt(const std::string& row) const {
    for (const Sweep::Series& series : sweep.series) {
      for (const Sweep::Step& step : series.steps) {
        if (step.row->key == row && step.row->figures[setup.index]) return &step;
      }
    }
    return nullptr;
  }
};

void readLevel(const Subject& subject, const std::string& key, const std::string& name,
               Reading& reading) {
  const auto size = subject.derived(key + "_size");
  if (size) reading.marks.boundaries.push_back({size->value, size->text});
  const auto level = subject.derived(key + (subject.sweep.unit.isRate() ? "_readbw" : "_latency"));
  if (!level) return;
  std::string text = level->text;
  if (const Sweep::Step* step = subject.stepAt(level->row)) {
    reading.marks.notes.push_back({step->at, level->value, name, true});
    const auto cycles = step->row->figures[subject.setup.index]->perCycle;
    if (cycles && !subject.sweep.unit.isRate()) text += fmt::format(", {:.0f} cycles", *cycles);
  }
  reading.add(size ? fmt::format("{}, up to {}", name, size->text) : name, text);
}

Reading readStaircase(const Subject& subject) {
  Reading reading;
  for (int level = 1; subject.derived(fmt::format("l{}_size", level)); ++level) {
    readLevel(subject, fmt::format("l{}", level), fmt::format("L{}", level), reading);
  }
  readLevel(subject, "dram", "DRAM", reading);
  return reading;
}

Reading readTransfers(const Subject& subject) {
  Reading reading;
  if (const auto latency = subject.derived(subject.sweep.metric + "_latency")) {
    reading.add("Latency, pinned", latency->text);
  }
  if (const auto half = subject.derived(subject.sweep.metric + "_half_size")) {
    reading.add("Half the best rate at", half->text);
    reading.marks.boundaries.push_back({half->value, "half rate"});
  }
  return reading;
}

Reading readConflicts(const Subject& subject) {
  Reading reading;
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

Reading readRoofline(const Subject& subject) {
  Reading reading;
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
  Reading (*read)(const Subject&);
};

constexpr auto kCharts = std::to_array<Chart>({{charts::kCacheLevels, readStaircase},
                                               {charts::kRoofs, readRoofline},
                                               {charts::kTransfers, readTransfers},
                                               {charts::kBankConflicts, readConflicts}});

// The marks are those of the first set-up that has any figures; all get their figures.
Annotator annotatorOf(const Review& review, const Sweep& sweep, const Chart& chart) {
  return [&](Plot& plot, const std::vector<const RunGroup*>& setups) {
    if (chart.kind == charts::kRoofs || !sweep.unit.isRate()) plot.y.scale = Scale::Logarithmic;
    Html under;
    for (const RunGroup* setup : setups) {
      const Reading reading = chart.read({review, sweep, *setup});
      if (reading.figures.empty()) continue;
      if (under.empty()) {
        plot.boundaries = reading.marks.boundaries;
        plot.notes = reading.marks.notes;
        plot.curves.insert(plot.curves.begin(), reading.marks.curves.begin(),
                           reading.marks.curves.end());
        // A roof of its own would be confused with the peak's line.
        if (!reading.marks.curves.empty()) plot.levels.clear();
      }
      under += html(R"(<div class="readings">{}<dl>{}</dl></div>)",
                    setups.size() > 1 ? setup->caption() : Html(), reading.figures);
    }
    return under;
  };
}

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
      for (const auto& setups : byDevice(review.setups)) {
        cards += sweepCards(review, drawn, setups, annotatorOf(review, sweep, chart));
      }
    }
  }
  return {"memory", "Memory system",
          "Cache levels, banks, the bus and the ridge point, read off the measured curves and not "
          "taken from the driver. The band around a curve is its spread.",
          cardGrid(cards)};
}

}  // namespace clgauge
