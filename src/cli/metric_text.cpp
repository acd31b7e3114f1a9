#include "cli/metric_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "cli/command.hpp"
#include "common/text.hpp"
#include "render/table.hpp"

namespace clgauge {
namespace {

struct FamilyName {
  Family family;
  std::string_view word;
  std::string_view heading;
};

constexpr auto kFamilies = std::to_array<FamilyName>({
    {Family::Transfers, "transfers", "Transfers and copies"},
    {Family::Arithmetic, "arithmetic", "Peak arithmetic"},
    {Family::Memory, "memory", "Memory and caches"},
    {Family::Execution, "execution", "Barriers, branches, code and sub-groups"},
    {Family::Api, "api", "What the driver's calls cost"},
    {Family::Instructions, "instructions", "Single instructions"},
    {Family::Applications, "applications", "Small applications"},
    {Family::Stress, "stress", "Stress tests"},
    {Family::User, "user", "Your own kernels"},
});

std::vector<const Metric*> membersOf(Family family, const std::vector<Metric>& metrics) {
  std::vector<const Metric*> members;
  for (const Metric& metric : metrics) {
    if (metric.family == family) members.push_back(&metric);
  }
  return members;
}

std::string amountOf(double work, const Unit& unit) {
  if (unit.quantity == Quantity::ByteRate) return formatByteSize(static_cast<std::uint64_t>(work));
  if (!unit.isRate()) return "one";
  return fmt::format("{} {}", formatFigure(work),
                     unit.quantity == Quantity::FlopRate ? "flops" : "operations");
}

// The metric's unit, and any other that a row has.
std::string unitsOf(const Metric& metric) {
  std::string names(metric.unit.name);
  for (const RowSpec& row : metric.rows) {
    if (row.unit && names.find(row.unit->name) == std::string::npos) {
      names += fmt::format(" or {}", row.unit->name);
    }
  }
  return names;
}

// "width: 1, 2, 4; pinned: 0, 1" over the rows that are used at least as much as `least`.
std::string parametersOf(const Metric& metric, RowUse least) {
  std::vector<std::pair<std::string, std::vector<std::string>>> axes;
  for (const RowSpec& row : metric.rows) {
    if (row.use < least) continue;
    for (const Parameter& parameter : row.parameters) {
      auto axis = std::find_if(axes.begin(), axes.end(),
                               [&](const auto& known) { return known.first == parameter.name; });
      if (axis == axes.end()) axis = axes.insert(axis, {parameter.name, {}});
      auto& values = axis->second;
      if (std::find(values.begin(), values.end(), parameter.value) == values.end()) {
        values.push_back(parameter.value);
      }
    }
  }
  std::vector<std::string> texts;
  for (const auto& [name, values] : axes) {
    constexpr std::size_t kMostListed = 12;
    texts.push_back(values.size() > kMostListed
                        ? fmt::format("{}: {} to {}", name, values.front(), values.back())
                        : fmt::format("{}: {}", name, fmt::join(values, ", ")));
  }
  return fmt::format("{}", fmt::join(texts, "; "));
}

std::string realTimeOf(const Metric& metric) {
  const std::string iteration = iterationOf(metric);
  return iteration == "one" ? "the figure itself, in ns" : "the time of " + iteration;
}

std::vector<std::pair<std::string_view, std::string>> detailsOf(const Metric& metric) {
  std::vector<std::pair<std::string_view, std::string>> details = {
      {"Rows", parametersOf(metric, RowUse::OnRequest)},
      {"Headline from", parametersOf(metric, RowUse::Headline)},
      {"real_time", realTimeOf(metric)},
      {"Method", metric.method},
      {"Unlike SHOC", metric.versusShoc}};
  std::erase_if(details, [](const auto& detail) { return detail.second.empty(); });
  return details;
}

// What several metrics share is written out for the first.
std::string markdownSections(const std::vector<const Metric*>& metrics) {
  const Style page;
  std::map<std::string, std::string> firstWith;
  std::string text;
  for (const Metric* metric : metrics) {
    text +=
        fmt::format("\n### `{}` ({})\n\n{}\n", metric->name, unitsOf(*metric),
                    page.paragraph(metric->measures +
                                   (metric->isLevel0() ? " It is part of the default run." : "")));
    for (auto [title, detail] : detailsOf(*metric)) {
      if (detail == metric->method || detail == metric->versusShoc) {
        const auto [first, isNew] = firstWith.try_emplace(detail, metric->name);
        if (!isNew) detail = fmt::format("As for `{}`.", first->second);
      }
      text += page.beside("-", fmt::format("**{}:** {}", title, detail), 2);
    }
  }
  return text;
}

std::string markdownTable(const std::vector<const Metric*>& metrics) {
  Table table{{{"Metric"}, {"Unit"}, {"Measures"}, {"Rows"}, {"Method"}}};
  table.columns.push_back({.title = "`real_time`", .isMarkup = true});
  const auto prose = Table::Cell::markdown;
  for (const Metric* metric : metrics) {
    table.add({prose(fmt::format("`{}`", metric->name)), unitsOf(*metric), prose(metric->measures),
               parametersOf(*metric, RowUse::OnRequest), prose(metric->method),
               prose(realTimeOf(*metric))});
  }
  return table.markdown();
}

}  // namespace

std::optional<Family> familyNamed(const std::string& word) {
  for (const FamilyName& name : kFamilies) {
    if (name.word == lowerCase(word)) return name.family;
  }
  return std::nullopt;
}

std::vector<std::string> familyNames() {
  std::vector<std::string> words;
  for (const FamilyName& name : kFamilies) {
    if (!membersOf(name.family, catalogue()).empty()) words.emplace_back(name.word);
  }
  return words;
}

std::string iterationOf(const Metric& metric) {
  if (!metric.workParameter.empty()) return fmt::format("`{}` bytes", metric.workParameter);
  std::vector<std::string> byRow;
  for (const RowSpec& row : metric.rows) {
    if (row.workPerIteration == 0) continue;
    byRow.push_back(fmt::format("{} in `{}`",
                                amountOf(row.workPerIteration, row.unit.value_or(metric.unit)),
                                RowName{metric.name, row.parameters}.brief()));
  }
  if (byRow.empty()) return amountOf(metric.workPerIteration, metric.unit);
  return fmt::format("{}", fmt::join(byRow, "; "));
}

std::string metricsOverview(const std::vector<Metric>& metrics, const Style& console) {
  constexpr std::size_t kDescriptionColumn = 25;
  constexpr std::size_t kMostListed = 20;  // of a longer list, only the start is shown
  const Style style = console.within(kScreenColumns);
  std::string text;
  for (const auto& [family, word, heading] : kFamilies) {
    const auto members = membersOf(family, metrics);
    if (members.empty()) continue;
    text += style.bold(fmt::format("{} ({})\n", heading, word));
    std::vector<std::string> others;
    for (const Metric* metric : members) {
      if (metric->isLevel0()) {
        const std::string sentence = firstSentence(metric->measures);
        text += style.beside("* " + metric->name, sentence.substr(0, sentence.find(", ")),
                             kDescriptionColumn);
      } else {
        others.push_back(metric->name);
      }
    }
    text += style.paragraph(listed(others, others.size() > kMostListed ? 6 : kMostListed), 2);
  }
  return text + '\n' +
         style.paragraph(
             "* Part of the default run. The others run with --benchmark_filter=NAME.") +
         style.paragraph("For more, add a metric's name, a family's name such as memory, or all.");
}

std::string metricsList(const std::vector<Metric>& metrics, const Style& console) {
  const Style style = console.within(kScreenColumns);
  std::size_t longest = 0;
  for (const Metric& metric : metrics) longest = std::max(longest, metric.name.size());
  std::string text;
  for (const Metric& metric : metrics) {
    text += style.beside(metric.name,
                         fmt::format("{} ({})", firstSentence(metric.measures), unitsOf(metric)),
                         longest + 2);
  }
  return text;
}

std::string metricsInFull(const std::vector<Metric>& metrics, const Style& console) {
  const Style style = console.within(kScreenColumns);
  std::string text;
  for (const Metric& metric : metrics) {
    text += fmt::format("{}{} ({}, {})\n{}", text.empty() ? "" : "\n", style.bold(metric.name),
                        unitsOf(metric), metric.isLevel0() ? "in the default run" : "on request",
                        style.paragraph(metric.measures, 2));
    for (const auto& [title, detail] : detailsOf(metric)) {
      text += style.beside(fmt::format("  {}:", title), detail, 17);
    }
  }
  return text;
}

std::string metricsAsMarkdown(const std::vector<Metric>& metrics) {
  std::string text =
      "# Metrics\n\n"
      "<!-- Generated by: bench metrics --markdown > docs/metrics.md -->\n\n" +
      Style().paragraph(
          "This page describes every metric, family by family. The default run takes a few rows of "
          "some of them, and `--benchmark_filter` searches all rows of all metrics. "
          "[Method](method.md#terms) defines the terms, and [Families](families.md) says how to "
          "read the figures. `real_time` is the key of the result file that Google Benchmark's "
          "tools compare.");
  for (const auto& [family, word, heading] : kFamilies) {
    const auto members = membersOf(family, metrics);
    if (members.empty()) continue;
    text += fmt::format(
        "\n## {}\n{}", heading,
        family == Family::Instructions ? markdownTable(members) : markdownSections(members));
  }
  return text;
}

}  // namespace clgauge
