// Speed against error, for the operations that need not be exact.
#include "results/accuracy.hpp"

#include <algorithm>
#include <utility>

#include "render/html/ink.hpp"
#include "render/html/plot.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"
#include "render/table.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

// What one set-up gives for one row.
struct Tradeoff {
  const Measure* row = nullptr;
  const RunGroup* setup = nullptr;
  Accuracy accuracy;

  double speed() const { return row->figures[setup->index]->value; }
  // Errors of a few ulp would be lost on one axis with errors of millions.
  bool isApproximate() const { return accuracy.allowedUlp.value_or(HUGE_VAL) > 64; }
  double shareOfBound() const { return accuracy.maxUlp / accuracy.allowedUlp.value_or(HUGE_VAL); }
};

std::vector<Tradeoff> tradeoffsOf(const Review& review) {
  std::vector<Tradeoff> tradeoffs;
  for (const RunGroup& setup : review.setups) {
    std::map<std::string_view, std::vector<const Row*>> byName;
    for (const Run* run : setup.runs) {
      for (const Row& row : run->result.rows) {
        if (row.unit.isRate() && row.counters.contains(kMaxUlpKey))
          byName[briefName(row.name)].push_back(&row);
      }
    }
    for (const Measure& row : review.rows) {
      const auto found = byName.find(briefName(row.key));
      const auto& figure = row.figures[setup.index];
      if (found == byName.end() || !figure || !(figure->value > 0)) continue;
      const auto accuracy = worstAccuracyOf(found->second);
      const bool mustBeExact = accuracy && accuracy->allowedUlp &&
                               (*accuracy->allowedUlp < 1 || RowName::parse(row.key).find("to"));
      if (accuracy && !mustBeExact) tradeoffs.push_back({&row, &setup, *accuracy});
    }
  }
  return tradeoffs;
}

std::string typeOf(const Tradeoff& tradeoff) {
  const RowName name = RowName::parse(tradeoff.row->key);
  return name.find("type") ? name.text("type") : "any type";
}

// A logarithmic axis has no place for an exact result.
double errorToPlot(const Tradeoff& tradeoff) { return std::max(tradeoff.accuracy.maxUlp, 0.5); }

// The three that a reader looks for first, as far as their names have room.
std::vector<Plot::Note> extremesOf(const Review& review, const std::vector<Tradeoff>& tradeoffs) {
  const auto [slowest, fastest] = std::ranges::minmax(tradeoffs, {}, &Tradeoff::speed);
  const double room = std::log(fastest.speed() / slowest.speed()) / 9;
  std::vector<Plot::Note> notes;
  for (const Tradeoff& each : {std::ranges::max(tradeoffs, {}, errorToPlot), fastest, slowest}) {
    const auto isNear = [&](const Plot::Note& note) {
      return std::abs(std::log(note.y / each.speed())) <= room;
    };
    if (std::ranges::any_of(notes, isNear)) continue;
    const std::string& operation = traitsOf(review.metrics, each.row->key).operation;
    notes.push_back({errorToPlot(each), each.speed(), operation});
  }
  return notes;
}

// From each precise function to its forms with a prefix, such as from sin to native_sin.
std::vector<Plot::Curve> linesToForms(const Review& review, const std::vector<Tradeoff>& forms,
                                      const std::vector<Tradeoff>& all) {
  const auto pointOf = [](const Tradeoff& each) {
    return Plot::Point{errorToPlot(each), each.speed(), each.speed(), each.speed()};
  };
  std::vector<Plot::Curve> lines;
  for (const Tradeoff& form : forms) {
    const std::string& name = traitsOf(review.metrics, form.row->key).operation;
    const auto precise = std::ranges::find_if(all, [&](const Tradeoff& each) {
      return each.setup == form.setup && !each.isApproximate() &&
             name.ends_with('_' + traitsOf(review.metrics, each.row->key).operation) &&
             typeOf(each) == typeOf(form);
    });
    if (precise == all.end()) continue;
    lines.push_back({form.setup->index, kDashes - 1, {pointOf(*precise), pointOf(form)}, true});
  }
  return lines;
}

Html scatterCard(const Review& review, const std::vector<Tradeoff>& tradeoffs,
                 const std::vector<Tradeoff>& all) {
  const Tradeoff& first = tradeoffs.front();
  const std::string title =
      fmt::format("{}: {}", typeOf(first), first.isApproximate() ? "loose bound" : "tight bound");
  Plot plot{
      .description = "Speed against error, " + title,
      .x = {"worst error in ulp", first.isApproximate() ? Scale::Logarithmic : Scale::FromZero},
      .y = {std::string(first.row->unit.name), Scale::Logarithmic},
      .notes = extremesOf(review, tradeoffs),
      .isTabulated = true};
  if (first.isApproximate()) plot.curves = linesToForms(review, tradeoffs, all);
  Html legend;
  const RunGroup* last = nullptr;
  for (const Tradeoff& each : tradeoffs) {
    const double speed = each.speed();
    const std::string tip =
        fmt::format("{}, {}: {}, {} ulp", each.setup->fullName(), briefName(each.row->key),
                    quantity(speed, each.row->unit), ulpText(each.accuracy.maxUlp));
    plot.curves.push_back(
        {.ink = each.setup->index, .points = {{errorToPlot(each), speed, speed, speed, tip}}});
    if (std::exchange(last, each.setup) != each.setup)
      legend += html("<li>{}</li>", each.setup->caption());
  }
  plot.dots = review.setups.size() == 1;
  if (!plot.dots) plot.legend = html(R"(<ul class="legend">{}</ul>)", legend);
  return card(html("{}", title), "upper left is better", "", draw(plot));
}

// Nearest to its bound first, and then those without one.
Html errorTable(const Review& review, std::vector<Tradeoff> tradeoffs) {
  std::ranges::stable_sort(tradeoffs, std::greater(), [](const Tradeoff& each) {
    return std::pair(each.shareOfBound(), each.accuracy.maxUlp);
  });
  using enum Table::Align;
  Table table{{{"row"}, {"speed", Right}, {"worst error, ulp", Right}, {"allowed, ulp", Right}}};
  const bool several = review.setups.size() > 1;
  if (several) table.columns.push_back({"measured on"});
  for (const Tradeoff& each : tradeoffs) {
    const auto& allowed = each.accuracy.allowedUlp;
    table.add({keyOf(each.row->key), quantity(each.speed(), each.row->unit),
               ulpText(each.accuracy.maxUlp), allowed ? ulpText(*allowed) : "no bound"});
    if (several) table.lines.back().cells.emplace_back(each.setup->caption());
  }
  return fold(html("Every point, from the nearest to its bound"), table.html());
}

}  // namespace

Section accuracyChapter(const Review& review) {
  const std::vector<Tradeoff> tradeoffs = tradeoffsOf(review);
  // A plot has as many set-ups as there are inks.
  std::map<std::tuple<bool, std::string, std::size_t>, std::vector<Tradeoff>> panels;
  for (const Tradeoff& each : tradeoffs) {
    panels[{each.isApproximate(), typeOf(each), each.setup->index / kInks}].push_back(each);
  }
  Html cards;
  for (const auto& [key, panel] : panels) cards += scatterCard(review, panel, tradeoffs);
  return {"accuracy", "Accuracy",
          "Each point is a function that OpenCL allows some error. Its error is the worst over its "
          "domain, in units in the last place (ulp), and is drawn at 0.5 if it is less. A function "
          "that breaks its bound has failed, and has no point. A loose bound may also be none at "
          "all, and a dotted line leads to such a function from its precise form.",
          tradeoffs.empty() ? Html() : cardGrid(cards) + errorTable(review, tradeoffs)};
}

}  // namespace clgauge
