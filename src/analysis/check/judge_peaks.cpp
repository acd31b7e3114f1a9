#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/check/judges.hpp"
#include "common/text.hpp"

namespace clgauge {
namespace {

constexpr double kMostShareOfPeak = 1.03;
constexpr double kEstimatedPeak = 0.50;
// A CPU's cores may be hyperthreads, and a neighbour may take half of what is left.
constexpr double kSharedCpu = 0.20;
// A single row may be scalar code, on a core with 16 lanes.
constexpr double kScalarShare = 1.0 / 16;
// Or load one word a cycle, where the core can load two vectors.
constexpr double kScalarLoadShare = kScalarShare / 2;
// On a GPU that is not known, the peak may need a packed instruction, which not every row can use.
constexpr double kUnpackedRow = 0.40;

// A headline or a row, beside its peak.
struct Figure {
  std::string name;
  double value = 0;
  Unit unit;
  const Row* row = nullptr;
  std::optional<Peak> peak;
  std::optional<double> passMark;  // as MetricTraits::passMark

  bool canBeJudged() const { return peak && passMark > 0 && !isOnlyShown(); }
  bool isOnlyShown() const { return peak && peak->passMark == 0; }
  bool mayFitCache() const { return row != nullptr && row->mayFitCache; }
  // A cache can only raise a figure, so a low one counts whatever its working set.
  bool isLow() const { return canBeJudged() && margin() < 1; }
  bool isJudged() const { return isLow() || (canBeJudged() && !mayFitCache()); }
  // These two need canBeJudged().
  double share() const { return unit.higherIsBetter() ? value / bound() : bound() / value; }
  double margin() const { return share() / passMark.value_or(1); }
  double bound() const { return peak ? peak->value : 1; }
  void capMark(double most) { passMark = std::min(passMark, std::optional(most)); }
};

class PeakJudge {
 public:
  PeakJudge(const Result& result, const CheckRules& rules, Judgement& judgement)
      : result_(result),
        rules_(rules),
        judgement_(judgement),
        onCpu_(result.fact("device_type") == "CPU") {}

  void judge() {
    constexpr double kRounding = 1e-3;
    for (const Headline& headline : result_.summary) {
      if (!headline.derived) figures_[headline.key].push_back(figureOf(headline));
    }
    for (const Row& row : result_.rows) {
      std::vector<Figure>& figures = figures_[RowName::parse(row.name).summaryKey()];
      // A headline repeats its row, unless the file was edited.
      const bool isHeadline = !figures.empty() && figures.front().row == &row &&
                              std::abs(figures.front().value - row.median) < kRounding * row.median;
      if (!isHeadline) figures.push_back(figureOf(row));
    }
    for (auto& [key, figures] : figures_) {
      holdBestToUsersPeak(figures);
      judgeMetric(key, figures);
    }
    for (const auto& [sentence, keys] : unjudged_) {
      judgement_.notes.push_back(fmt::format(fmt::runtime(sentence), fmt::join(keys, ", ")));
    }
    if (!withoutMemoryPeak_.empty()) explainMissingMemoryPeak();
    if (rules_.peaks && !usedTable_) reportUnusedTable(*rules_.peaks);
  }

 private:
  std::optional<Peak> peakOf(const std::string& row, const Unit& unit,
                             const std::optional<Peak>& inFile) {
    if (!rules_.peaks) return inFile;
    const auto given = rules_.peaks->peakFor(RowName::parse(row), result_.fact("device_name"), unit,
                                             cyclesPerSecondOf(result_, row), onCpu_);
    usedTable_ = usedTable_ || given;
    return given ? given : inFile;
  }

  Figure figureOf(const Headline& headline) {
    const std::string& row = headline.row.empty() ? headline.key : headline.row;
    Figure figure{headline.key,
                  headline.value,
                  headline.unit,
                  result_.findRow(headline.row),
                  peakOf(row, headline.unit, headline.peak),
                  traitsOf(result_.metrics, headline.key).passMark};
    if (figure.peak && figure.peak->kind != PeakKind::User) allowFor(*figure.peak, figure);
    return figure;
  }

  // Not every row can come as near the peak as its metric's best, even where the user gives it.
  Figure figureOf(const Row& row) {
    const std::string name(briefName(row.name));
    Figure figure{name,
                  row.median,
                  row.unit,
                  &row,
                  peakOf(row.name, row.unit, row.peak),
                  traitsOf(result_.metrics, name).passMarkOf(name)};
    if (row.peak && row.peak->kind != PeakKind::User && row.peak->passMark != 0) {
      allowFor(*row.peak, figure);
    } else {
      figure.capMark(kUnpackedRow);
    }
    const bool movesBytes = row.unit.quantity == Quantity::ByteRate;
    if (onCpu_) figure.capMark(kSharedCpu * (movesBytes ? kScalarLoadShare : kScalarShare));
    return figure;
  }

  // The hardware's mark is for its best rows, so it never raises one that its metric set lower.
  void allowFor(const Peak& peak, Figure& figure) const {
    figure.capMark(peak.passMark.value_or(1));
    if (peak.kind == PeakKind::Estimated) figure.capMark(kEstimatedPeak);
    if (onCpu_) figure.capMark(kSharedCpu);
  }

  // Where a metric has no headline, its best row answers to the user's peak with its whole mark.
  void holdBestToUsersPeak(std::vector<Figure>& figures) const {
    if (result_.findHeadline(figures.front().name) != nullptr) return;
    Figure& best = *std::ranges::max_element(figures, {}, [](const Figure& figure) {
      return figure.canBeJudged() ? figure.share() : 0;
    });
    if (!best.peak || best.peak->kind != PeakKind::User) return;
    best.passMark = traitsOf(result_.metrics, best.name).passMarkOf(best.name);
  }

  // One finding speaks for all the low figures of a metric.
  void judgeMetric(const std::string& key, const std::vector<Figure>& figures) {
    std::vector<const Figure*> low;
    const Figure* pastPeak = nullptr;
    std::size_t judged = 0;
    for (const Figure& figure : figures) {
      if (!figure.isJudged()) continue;
      ++judged;
      if (figure.isLow()) low.push_back(&figure);
      if (pastPeak == nullptr && figure.share() > kMostShareOfPeak) pastPeak = &figure;
    }
    judgement_.judged.againstPeaks += judged;
    if (judged == 0) explainUnjudged(key, figures);
    if (!low.empty()) reportLow(key, low);
    if (pastPeak == nullptr) return;
    judgement_.notes.push_back(
        fmt::format("{} is more than 3% past its {} peak, so that peak is in doubt", pastPeak->name,
                    nameOf(pastPeak->peak.value_or(Peak()).kind)));
  }

  void reportLow(const std::string& key, const std::vector<const Figure*>& low) {
    const Figure& worst = *std::ranges::min(low, {}, &Figure::margin);
    // A headline is its metric's best, so it says most.
    const Figure& shown = low.front()->name == key ? *low.front() : worst;
    const Peak peak = shown.peak.value_or(Peak());
    std::string message = fmt::format(
        "{0} is {1} {2}, {3:.1f}% of the peak of {4} {2} ({5}); it needs {6:.3g}%", shown.name,
        formatFigure(shown.value), shown.unit.name, 100 * shown.share(), formatFigure(peak.value),
        peak.source.empty() ? nameOf(peak.kind) : std::string_view(peak.source),
        100 * shown.passMark.value_or(0));
    if (low.size() > 1) message += fmt::format("; {} of its rows are low", low.size());
    if (shown.row != nullptr && !shown.row->throttled.empty()) {
      message += "; throttled: " + shown.row->throttled;
    }
    judgement_.findings.push_back({.kind = FindingKind::BelowPeak,
                                   .metric = key,
                                   .message = std::move(message),
                                   .row = shown.row != nullptr ? shown.row->name : "",
                                   .marginal = worst.margin() >= kMarginalShare});
  }

  void explainUnjudged(const std::string& key, const std::vector<Figure>& figures) {
    const MetricTraits& traits = traitsOf(result_.metrics, key);
    const Figure& first = figures.front();
    // Few instructions have a published rate, and a list of the others would fill a screen.
    if (!first.peak && traits.isInstruction()) return;
    if (const auto cached = std::ranges::find_if(figures, &Figure::canBeJudged);
        cached != figures.end()) {
      judgement_.findings.push_back(mayComeFromCache(key, *cached->row));
    } else if (first.mayFitCache()) {
      unjudged_["may come from cache, so a good figure proves nothing: {}"].push_back(key);
    } else if (traits.passMark == 0) {
      return;
    } else if (!first.peak && onCpu_ && traits.limitedByMemory) {
      withoutMemoryPeak_.push_back(key);
    } else if (first.isOnlyShown()) {
      unjudged_
          ["a process may have too few cores to reach its memory's peak, so that does not judge "
           "{}; --expect can set a bar"]
              .push_back(key);
    } else if (!first.peak) {
      if (first.unit.isRate() && !(onCpu_ && traits.crossesBus))
        unjudged_["no peak is known for {}; --spec or --expect can set a bar"].push_back(key);
    } else if (!first.passMark) {
      unjudged_
          ["no pass mark is declared for {}, so the peak judges nothing; --expect can set a bar"]
              .push_back(key);
    } else {
      unjudged_["the run has no row of {} that is meant to come near the peak"].push_back(key);
    }
  }

  void explainMissingMemoryPeak() {
    const std::string why = printable(result_.fact("no_memory_peak_because"));
    judgement_.notes.push_back(fmt::format(
        "no peak is known for {}{}{}. To give it, pass --spec a file with the lines "
        "'metric,peak,unit' and 'global_memory,N,GB/s', where N is channels x MT/s x 0.008",
        fmt::join(withoutMemoryPeak_, ", "), why.empty() ? "" : ", because ", why));
  }

  void reportUnusedTable(const SpecTable& table) {
    if (judgement_.judged.againstPeaks == 0 && !rules_.limits) {
      judgement_.findings.push_back(notInTable(table, "peak", result_));
    } else {
      judgement_.notes.push_back(fmt::format("{} gives no peak for any figure of {}",
                                             printable(table.source), result_.fact("device_name")));
    }
  }

  const Result& result_;
  const CheckRules& rules_;
  Judgement& judgement_;
  bool onCpu_;
  std::map<std::string, std::vector<Figure>> figures_;  // by key of the summary; a headline first
  std::map<std::string_view, std::vector<std::string>> unjudged_;  // keys, by the note's sentence
  std::vector<std::string> withoutMemoryPeak_;
  bool usedTable_ = false;
};

}  // namespace

void judgePeaks(const Result& result, const CheckRules& rules, Judgement& judgement) {
  PeakJudge(result, rules, judgement).judge();
}

}  // namespace clgauge
