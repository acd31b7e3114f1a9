#include "render/trend_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "analysis/trend/shifts.hpp"
#include "analysis/trend/timelines.hpp"
#include "common/text.hpp"
#include "common/timestamp.hpp"
#include "render/escape.hpp"
#include "render/junit.hpp"
#include "render/report/wording.hpp"
#include "render/table.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

using Steps = std::vector<const Step*>;

// "NVIDIA H100 on node7 1:0". Runs of many hosts name none.
std::string titleOf(const Timeline& timeline) {
  const Run& latest = *timeline.runs.back();
  const std::string host = latest.result.fact("host_name");
  std::string title = deviceNameOf(latest);
  if (!host.empty())
    title += " on " + (isOfOneHost(timeline.runs) ? whereaboutsOf(latest) : "several hosts");
  if (statisticOf(latest.result) != "mean") title += ", statistic " + statisticOf(latest.result);
  return title;
}

std::string placeOf(const Run& run) {
  return printable(run.time ? fmt::format("{} ({})", run.file, formatDate(*run.time)) : run.file);
}

std::string headingOf(const Step& step, const Trend& trend) {
  const std::string place =
      step.kind == StepKind::Drift
          ? fmt::format("Drift from {} to {}", placeOf(*step.first), placeOf(*step.last))
          : (step.kind == StepKind::Stopped ? "Stopped after " : "Step at ") + placeOf(*step.first);
  return trend.timelines.size() > 1 ? place + ", " + titleOf(trend.timelines[step.timeline])
                                    : place;
}

std::string changeOf(const Step& step) {
  if (!step.hasFigures()) return step.reason;
  return fmt::format("{:+.1f}%, from {} to {} {}", 100 * step.change(), formatFigure(step.before),
                     formatFigure(step.after), step.unit.name);
}

std::string verdictOf(const Step& step) {
  if (!step.isLoss()) return "gain";
  return step.recent ? "recent loss" : "loss";
}

std::vector<std::string> contextOf(const Step& step) {
  std::vector<std::string> lines;
  lines.reserve(step.context.size());
  for (const ContextChange& change : step.context) lines.push_back(describe(change));
  if (lines.empty() && step.hasFigures()) lines.emplace_back("Nothing changed in the context.");
  return lines;
}

// The steps that have one place and one explanation, oldest first.
std::vector<Steps> eventsOf(const Trend& trend) {
  std::vector<Steps> events;
  std::map<std::pair<std::string, std::vector<std::string>>, std::size_t> indices;
  for (const Step& step : trend.steps) {
    const auto [entry, isNew] =
        indices.try_emplace({headingOf(step, trend), contextOf(step)}, events.size());
    if (isNew) events.emplace_back();
    events[entry->second].push_back(&step);
  }
  return events;
}

std::vector<std::string> remarksOn(const Trend& trend) {
  std::vector<std::string> remarks = trend.notes;
  for (const UnreadableRun& file : trend.unreadable) remarks.push_back("Left out: " + file.reason);
  for (const auto& [timeline, row] : trend.currentRows()) {
    if (row->doubt.empty()) continue;
    const std::string where = trend.timelines.size() > 1 ? ", " + titleOf(*timeline) : "";
    remarks.push_back(fmt::format("{}{}: {}", briefName(row->name), where, row->doubt));
  }
  return remarks;
}

std::string methodOf(const Trend& trend) {
  std::size_t runs = 0;
  for (const Timeline& timeline : trend.timelines) runs += timeline.runs.size();
  return fmt::format("Runs: {}, in {}. Threshold: {}. Recent: the last {}.", runs,
                     counted(trend.timelines.size(), "timeline"), trend.rules.thresholds.text(),
                     counted(trend.rules.recent, "run"));
}

Table tableOf(const Steps& steps) {
  Table table{
      .columns = {{"verdict"}, {"row"}, {"change", Table::Align::Left, Table::Fit::Wrapped}}};
  for (const Step* step : steps) {
    table.add({{verdictOf(*step), step->fails() ? Tone::Bad : Tone::Plain},
               step->row.empty() ? "every row" : briefName(step->row),
               changeOf(*step)});
  }
  return table;
}

std::string eventText(const Steps& steps, const Trend& trend, const Style& style) {
  std::string text = style.bold(style.paragraph(headingOf(*steps.front(), trend)));
  for (const auto& line : contextOf(*steps.front())) text += style.paragraph(line, 2);
  return text + tableOf(steps).text(style, 4) + '\n';
}

std::string eventMarkdown(const Steps& steps, const Trend& trend) {
  std::string text = fmt::format("\n#### {}\n\n", escapeMarkdown(headingOf(*steps.front(), trend)));
  for (const auto& line : contextOf(*steps.front())) text += "- " + escapeMarkdown(line) + '\n';
  return text + tableOf(steps).markdown();
}

JunitCase caseOf(const RowTrend& row, const Steps& steps, const Trend& trend) {
  JunitCase test{.name = std::string(row.name.empty() ? "every row" : briefName(row.name)),
                 .message = "no recent loss"};
  if (!row.judged) {
    test.outcome = JunitCase::Outcome::Skipped;
    test.message = fmt::format("measured in {}, and a step needs {}", counted(row.figures, "run"),
                               kLeastSeries);
  }
  for (const Step* step : steps) {
    const std::string line = fmt::format("{}: {}", headingOf(*step, trend), changeOf(*step));
    if (step->fails()) {
      test.outcome = JunitCase::Outcome::Failed;
      test.type = nameOf(step->kind);
      test.message = line;
    }
    test.details.push_back(fmt::format("{}. {}", line, fmt::join(contextOf(*step), "; ")));
  }
  if (!row.doubt.empty()) test.details.push_back(row.doubt);
  return test;
}

}  // namespace

std::string trendText(const Trend& trend, const Style& style) {
  std::string text;
  for (const Steps& steps : eventsOf(trend)) text += eventText(steps, trend, style);
  const auto remarks = remarksOn(trend);
  for (const auto& remark : remarks) text += style.paragraph(remark);
  if (!remarks.empty()) text += '\n';
  return text + style.paragraph(methodOf(trend)) + style.bold(trend.verdict().line()) + '\n';
}

std::string trendMarkdown(const Trend& trend) {
  std::string text = fmt::format("### {}\n", escapeMarkdown(trend.verdict().line()));
  for (const auto& remark : remarksOn(trend)) text += "\n> " + escapeMarkdown(remark) + '\n';
  for (const Steps& steps : eventsOf(trend)) text += eventMarkdown(steps, trend);
  return fmt::format("{}\n{}\n", text, methodOf(trend));
}

std::string trendJunit(const Trend& trend) {
  std::map<std::pair<std::size_t, std::string>, Steps> stepsOfRows;
  for (const Step& step : trend.steps) stepsOfRows[{step.timeline, step.row}].push_back(&step);
  std::vector<JunitSuite> suites;
  for (const Timeline& timeline : trend.timelines) {
    JunitSuite suite{.name = "clgauge.trend: " + titleOf(timeline)};
    for (const RowTrend& row : timeline.rows) {
      suite.cases.push_back(caseOf(row, stepsOfRows[{suites.size(), row.name}], trend));
    }
    if (const Steps& stops = stepsOfRows[{suites.size(), ""}]; !stops.empty()) {
      suite.cases.push_back(caseOf({.judged = true}, stops, trend));
    }
    suites.push_back(std::move(suite));
  }
  if (!trend.unreadable.empty()) suites.push_back({.name = "clgauge.trend: unreadable files"});
  for (const UnreadableRun& file : trend.unreadable) {
    suites.back().cases.push_back(
        {file.file, JunitCase::Outcome::Error, file.reason, "unreadable"});
  }
  return junitXml(std::move(suites), trend.verdict());
}

}  // namespace clgauge
