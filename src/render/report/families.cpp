// A section for each family of metrics. A metric gets a curve if its rows follow a number, and
// otherwise a bar for each row.
#include <algorithm>
#include <set>

#include "common/text.hpp"
#include "render/report/chapters.hpp"
#include "render/report/curve_readings.hpp"
#include "render/report/measure_bars.hpp"
#include "render/report/sweep_cards.hpp"
#include "render/report/wording.hpp"
#include "results/chart_kinds.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostBarCards = 80;
constexpr std::size_t kMostRowsOfCard = 12;

// The rows of one card of bars.
struct Group {
  std::string metric;
  std::vector<const Measure*> rows;  // of one unit
};

// The first word of its name, if the metric shares a card with others.
std::string sharedCardOf(const Review& review, const std::string& metric) {
  const bool shares = traitsOf(review.metrics, metric).chart == charts::kSharedBars;
  return shares ? metric.substr(0, metric.find('_')) : "";
}

bool belongsIn(const Review& review, const Group& group, const std::string& metric) {
  const std::string shared = sharedCardOf(review, metric);
  return shared.empty() ? group.metric == metric : sharedCardOf(review, group.metric) == shared;
}

// Whether the headlines' section has shown all of it.
bool isShownAlready(const Review& review, const Group& group) {
  // Without a summary, that section shows rows.
  if (review.headlines.empty()) return true;
  if (!review.noteOn(group.metric).featured) return false;
  return std::all_of(group.rows.begin(), group.rows.end(), [&](const Measure* row) {
    return std::any_of(review.headlines.begin(), review.headlines.end(), [&](const Measure& one) {
      return one.key == briefName(row->key) || (one.key == group.metric && group.rows.size() == 1);
    });
  });
}

// Cards of one height stand together, so that they leave no holes.
std::vector<Group> groupsOf(const Review& review, const std::vector<Sweep>& sweeps) {
  std::set<std::string> curves;
  for (const Sweep& sweep : sweeps) curves.insert(sweep.metric);
  std::vector<Group> groups;
  for (const Measure& row : review.rows) {
    const std::string metric = RowName::parse(row.key).metric;
    if (isOwnKernel(review, metric)) continue;
    if (curves.contains(metric) || traitsOf(review.metrics, metric).isInstruction()) continue;
    if (groups.empty() || !belongsIn(review, groups.back(), metric) ||
        groups.back().rows.back()->unit != row.unit ||
        groups.back().rows.size() == kMostRowsOfCard) {
      groups.push_back({metric});
    }
    groups.back().rows.push_back(&row);
  }
  std::erase_if(groups, [&](const Group& group) { return isShownAlready(review, group); });
  groups.resize(std::min(groups.size(), kMostBarCards));
  std::stable_sort(groups.begin(), groups.end(), [](const Group& one, const Group& other) {
    return one.rows.size() > other.rows.size();
  });
  return groups;
}

// A test of the memory speaks only for what it covered.
Html coverageOf(const Review& review, const Group& group) {
  std::set<double> shares;
  for (const Run* run : review.runs) {
    const Row* row = run->result.findRow(group.rows.front()->key);
    if (row == nullptr) continue;
    const auto covered = row->counters.find("memory_covered");
    if (covered != row->counters.end())
      shares.insert(covered->second.begin(), covered->second.end());
  }
  if (shares.empty()) return {};
  return html(R"(<p class="readings">Covers {}{} of the device's memory.</p>)",
              shares.size() > 1 ? "at least " : "", percent(*shares.begin()));
}

Html sharedCard(const Review& review, const Group& group, const std::string& word) {
  std::vector<Bar> bars;
  for (const Measure* row : group.rows)
    addBars(review, *row, html("{} ", keyOf(std::string(briefName(row->key)))), bars);
  Html sizes;
  const auto size = std::ranges::find(review.headlines, word + "_size", &Measure::key);
  for (const RunGroup& setup : review.setups) {
    if (size == review.headlines.end() || !size->figures[setup.index]) continue;
    sizes +=
        html(R"(<p class="readings">{} Each is over {} {}.</p>)",
             review.setups.size() > 1 ? setup.caption() : Html(),
             fmt::format("{}", size->figures[setup.index]->value), std::string(size->unit.name));
  }
  return card(keyOf(word), directionOf(group.rows.front()->unit), "One operation of each kind.",
              draw(bars) + sizes);
}

Html cardOf(const Review& review, const Group& group) {
  if (const std::string word = sharedCardOf(review, group.metric); !word.empty())
    return sharedCard(review, group, word);
  std::vector<Bar> bars;
  for (const Measure* row : group.rows) {
    const std::string_view parameters = briefName(row->key).substr(group.metric.size());
    addBars(review, *row,
            parameters.empty() ? Html() : html("{} ", keyOf(std::string(parameters.substr(1)))),
            bars);
  }
  return card(keyOf(group.metric), directionOf(group.rows.front()->unit),
              review.noteOn(group.metric).description, draw(bars) + coverageOf(review, group));
}

// The headline of a metric that the headlines' section leaves out, to stand under its curve.
Annotator headlineUnder(const Review& review, const Sweep& sweep) {
  const auto headline = std::find_if(review.headlines.begin(), review.headlines.end(),
                                     [&](const Measure& one) { return one.key == sweep.metric; });
  if (headline == review.headlines.end() || review.noteOn(sweep.metric).featured) return {};
  return [&review, headline](Plot& /*plot*/, const std::vector<const RunGroup*>& setups) {
    Html lines;
    for (const RunGroup* setup : setups) {
      const auto& figure = headline->figures[setup->index];
      if (!figure) continue;
      lines += html("<div>{} <b>{}</b> <small>{}</small></div>",
                    review.setups.size() > 1 ? setup->caption() : html("Headline"),
                    quantity(figure->value, headline->unit), remarkOn(*headline, *figure));
    }
    return html(R"(<div class="readings">{}</div>)", lines);
  };
}

}  // namespace

std::vector<Section> familyChapters(const Review& review) {
  const auto sweeps = sweepsOf(review.rows);
  std::map<std::string, Html> cardsByFamily;
  for (const Sweep& sweep : sweeps) {
    if (isMemoryCurve(review, sweep.metric) || isOwnKernel(review, sweep.metric)) continue;
    const Annotator readings = executionReadings(review, sweep);
    cardsByFamily[review.noteOn(sweep.metric).family] += sweepCards(
        review, sweep, review.setups, readings ? readings : headlineUnder(review, sweep));
  }
  for (const Group& group : groupsOf(review, sweeps)) {
    cardsByFamily[review.noteOn(group.metric).family] += cardOf(review, group);
  }
  std::vector<Section> sections;
  for (const Measure& row : review.rows) {
    const auto cards = cardsByFamily.extract(review.noteOn(row.key).family);
    if (cards.empty()) continue;
    const std::string title = cards.key().empty() ? "Other metrics" : cards.key();
    std::string id = lowerCase(title);
    std::replace(id.begin(), id.end(), ' ', '-');
    sections.push_back({id, title, cards.key().empty() ? "Whatever is not built in." : "",
                        cardGrid(cards.mapped())});
  }
  return sections;
}

}  // namespace clgauge
