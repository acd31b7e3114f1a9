#include <algorithm>
#include <set>

#include "analysis/figures/instruction_grid.hpp"
#include "render/html/ink.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"
#include "render/table.hpp"

namespace clgauge {
namespace {

// Under each type stands a column for every set-up and reference that has something for it.
class Matrix {
 public:
  Matrix(const Review& review, const InstructionGrid& grid) : review_(review), grid_(grid) {
    for (const InstructionGrid::Line& line : grid.lines) {
      for (const std::string& row : line.rows) rows_[row] = {.key = row, .unit = units::kGOps};
    }
    for (const Measure& row : review.rows) {
      if (rows_.contains(row.key)) take(row);
    }
    for (std::size_t type = 0; type < grid.types.size(); ++type) addColumns(type);
  }

  Html draw() const {
    constexpr std::size_t kMostBeside = 14;
    if (fastest_.empty()) return {};
    Table table{.columns = {{grid_.corner()}}};
    for (const Column& column : columns_) table.columns.push_back(headOf(column));
    for (const InstructionGrid::Line& line : grid_.lines) {
      std::vector<Table::Cell> cells = {html("<code>{}</code>", line.operation)};
      for (const Column& column : columns_) {
        cells.emplace_back(cellOf(rows_.at(line.rows[column.type]), column));
      }
      table.add(std::move(cells));
    }
    return html(R"(<h3>{}<small>In {}</small></h3>{}<div class="matrix">{}</div>)", grid_.title(),
                perCycle_ ? grid_.perCycleUnit() : unit_, legend(), table.html(kMostBeside));
  }

 private:
  struct Column {
    std::size_t type = 0;
    std::size_t source = 0;  // the set-ups come first, then the references
    bool opens = false;      // the first of its type
  };

  void take(const Measure& row) {
    rows_[row.key] = row;
    unit_ = fmt::format("{}, since not every run has figures per cycle", row.unit.name);
    for (std::size_t setup = 0; setup < row.figures.size(); ++setup) {
      const auto& figure = row.figures[setup];
      if (!figure) continue;
      fastest_[setup] = std::max(fastest_[setup], figure->value);
      perCycle_ = perCycle_ && figure->perCycle;
    }
  }

  const ReferenceColumn* referenceOf(std::size_t source) const {
    const std::size_t setups = review_.setups.size();
    return source < setups ? nullptr : &review_.references[source - setups];
  }

  std::size_t sources() const { return review_.setups.size() + review_.references.size(); }

  // A rate in the other unit says so.
  Html publishedFigure(const Measure& row, const ReferenceColumn& reference) const {
    if (const auto rate = reference.perCycleOf(row)) {
      return html("{:.3g}{}", *rate, perCycle_ ? Html() : html("<small>per cycle</small>"));
    }
    const auto value = reference.valueOf(row);
    if (!value) return {};
    return html("{}{}", gridFigure(*value),
                perCycle_ ? html("<small>{}</small>", row.unit.name) : Html());
  }

  void addColumns(std::size_t type) {
    const std::size_t first = columns_.size();
    for (std::size_t source = 0; source < sources(); ++source) {
      const ReferenceColumn* reference = referenceOf(source);
      const auto hasRate = [&](const InstructionGrid::Line& line) {
        return !publishedFigure(rows_.at(line.rows[type]), *reference).empty();
      };
      if (reference == nullptr ? fastest_.contains(source)
                               : std::any_of(grid_.lines.begin(), grid_.lines.end(), hasRate)) {
        columns_.push_back({type, source, columns_.size() == first});
      }
    }
  }

  std::set<std::size_t> sourcesShown() const {
    std::set<std::size_t> shown;
    for (const Column& column : columns_) shown.insert(column.source);
    return shown;
  }

  Html signOf(std::size_t source) const {
    if (referenceOf(source) == nullptr) return marker(source);
    return html("<i>P{}</i>", source - review_.setups.size() + 1);
  }

  Table::Column headOf(const Column& column) const {
    const ReferenceColumn* reference = referenceOf(column.source);
    Table::Column head{.title = grid_.types[column.type],
                       .align = Table::Align::Right,
                       .htmlClass = fmt::format("{}{}", reference != nullptr ? "published " : "",
                                                column.opens ? "opens" : ""),
                       .staysWithPrevious = !column.opens};
    if (sourcesShown().size() == 1) return head;
    head.heading = html("{}<br>{}", head.title, signOf(column.source));
    head.title += reference != nullptr
                      ? fmt::format(" P{}", column.source - review_.setups.size() + 1)
                      : fmt::format(" {}", markerAsText(column.source));
    return head;
  }

  Html legend() const {
    Html items;
    for (const std::size_t source : sourcesShown()) {
      const ReferenceColumn* reference = referenceOf(source);
      items += reference == nullptr
                   ? html("<li>{}</li>", review_.setups[source].caption())
                   : html("<li><b>{}</b> {}</li>", signOf(source), reference->label());
    }
    return html(R"(<ul class="legend">{}</ul>)", items);
  }

  Html cellOf(const Measure& row, const Column& column) const {
    if (row.key.empty()) return {};
    if (const ReferenceColumn* reference = referenceOf(column.source)) {
      return publishedFigure(row, *reference);
    }
    if (row.figures.empty() || !row.figures[column.source]) {
      const bool failed = review_.setups[column.source].failedAt(row.key);
      return failed ? tag("failed", Tone::Bad) : html("<small>n/a</small>");
    }
    const GroupFigure& figure = *row.figures[column.source];
    const double shown = perCycle_ ? figure.perCycle.value_or(0) : figure.value;
    Html share;
    if (figure.peak && figure.value > 0) {
      share = html("<small>{}</small>", shareOfPublished(shown, figure.value / figure.peak->value));
    }
    const double length = figure.value > 0 ? 100 * figure.value / fastest_.at(column.source) : 0;
    return html(R"(<span title="{} {}">{}</span>{}{}<hr class="ink{}" style="width:{:.0f}%">)",
                formatFigure(figure.value), row.unit.name, gridFigure(shown), doubtsAbout(figure),
                share, column.source % kInks, length);
  }

  const Review& review_;
  const InstructionGrid& grid_;
  std::map<std::string, Measure> rows_;    // with no figures where nobody measured one
  std::map<std::size_t, double> fastest_;  // the greatest figure of each set-up that has any
  std::vector<Column> columns_;
  bool perCycle_ = true;
  std::string unit_;
};

std::vector<std::string> rowNamesOf(const Review& review) {
  std::vector<std::string> names;
  for (const Measure& row : review.rows) names.push_back(row.key);
  for (const Run* run : review.runs) {
    for (const Omission& omission : run->result.omitted) names.push_back(omission.name);
  }
  return names;
}

}  // namespace

Section instructionsChapter(const Review& review) {
  Html body;
  for (const InstructionGrid& grid : instructionGrids(rowNamesOf(review), review.metrics)) {
    body += Matrix(review, grid).draw();
  }
  Table meanings{.columns = {{"Metric"}, {"Measures"}}};
  std::set<const MetricNote*> described;
  for (const Measure& row : review.rows) {
    const MetricNote& note = review.noteOn(row.key);
    if (!traitsOf(review.metrics, row.key).isInstruction() || note.description.empty()) continue;
    if (described.insert(&note).second)
      meanings.add({keyOf(note.name), withCode(note.description)});
  }
  body += fold(html("What each operation is"), meanings.html());
  return {"instructions", "Instructions",
          "Each operation by type. A percentage is of the device's own published rate, and the "
          "line under a figure sets it against the greatest of its device and driver. n/a: "
          "unsupported, or not run.",
          body};
}

}  // namespace clgauge
