#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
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
constexpr double kScalarOnSharedCpu = kSharedCpu / 16;

// A headline, or a row that may stand in for one, beside its peak.
struct Figure {
  std::string name;
  double value = 0;
  Unit unit;
  const Row* row = nullptr;
  std::optional<Peak> peak;
  std::optional<double> passMark;  // as MetricTraits::passMark

  bool canBeJudged() const { return peak && passMark > 0; }
  bool mayFitCache() const { return row != nullptr && row->mayFitCache; }
  // These two need canBeJudged().
  double share() const { return unit.higherIsBetter() ? value / bound() : bound() / value; }
  double margin() const { return share() / passMark.value_or(1); }
  double bound() const { return peak ? peak->value : 1; }
};

class PeakJudge {
 public:
  PeakJudge(const Result& result, const CheckRules& rules, Judgement& judgement)
      : result_(result), rules_(rules), judgement_(judgement) {}

  void judgeHeadlines() {
    for (const Headline& headline : result_.summary) {
      if (headline.derived) continue;
      Figure figure{headline.key, headline.value, headline.unit, result_.findRow(headline.row)};
      figure.peak =
          peakOf(headline.row.empty() ? headline.key : headline.row, headline.unit, headline.peak);
      figure.passMark = traitsOf(result_.metrics, headline.key).passMark;
      allowForDevice(figure, kSharedCpu);
      judge(headline.key, figure);
    }
  }

  // As for a headline, the best row speaks for its metric.
  void judgeRowsWithoutHeadline() {
    std::map<std::string, Figure> best;
    for (const Row& row : result_.rows) {
      const std::string key = RowName::parse(row.name).summaryKey();
      if (result_.findHeadline(key) != nullptr) continue;
      Figure figure = figureOf(row);
      const auto [place, isNew] = best.try_emplace(key, figure);
      Figure& kept = place->second;
      if (figure.canBeJudged() && (!kept.canBeJudged() || figure.margin() > kept.margin()))
        kept = std::move(figure);
    }
    for (const auto& [key, figure] : best) {
      // Few instructions have a published rate, and a list of the others would fill a screen.
      if (figure.peak || !traitsOf(result_.metrics, key).isInstruction()) judge(key, figure);
    }
  }

  void finish() {
    for (const auto& [sentence, keys] : unjudged_) {
      judgement_.notes.push_back(fmt::format(fmt::runtime(sentence), fmt::join(keys, ", ")));
    }
    if (!rules_.peaks || usedTable_) return;
    if (judgement_.judged.againstPeaks == 0 && !rules_.limits) {
      judgement_.findings.push_back(notInTable(*rules_.peaks, "peak", result_));
    } else {
      judgement_.notes.push_back(fmt::format("{} gives no peak for any figure of {}",
                                             printable(rules_.peaks->source),
                                             result_.fact("device_name")));
    }
  }

 private:
  std::optional<Peak> peakOf(const std::string& row, const Unit& unit,
                             const std::optional<Peak>& inFile) {
    if (!rules_.peaks) return inFile;
    const auto given = rules_.peaks->peakFor(RowName::parse(row), result_.fact("device_name"), unit,
                                             cyclesPerSecondOf(result_, row));
    usedTable_ = usedTable_ || given;
    return given ? given : inFile;
  }

  Figure figureOf(const Row& row) {
    const MetricTraits& traits = traitsOf(result_.metrics, row.name);
    Figure figure{std::string(briefName(row.name)),     row.median,     row.unit, &row,
                  peakOf(row.name, row.unit, row.peak), traits.passMark};
    if (const auto own = traits.rowPassMarks.find(figure.name); own != traits.rowPassMarks.end()) {
      figure.passMark = own->second;
    }
    allowForDevice(figure, kScalarOnSharedCpu);
    return figure;
  }

  void allowForDevice(Figure& figure, double onCpu) const {
    if (!figure.peak || !figure.passMark || figure.peak->kind == PeakKind::User) return;
    // The hardware's mark is for its best rows, so it never raises one that its metric set lower.
    figure.passMark = std::min(*figure.passMark, figure.peak->passMark.value_or(1));
    if (figure.peak->kind == PeakKind::Estimated)
      figure.passMark = std::min(*figure.passMark, kEstimatedPeak);
    if (result_.fact("device_type") == "CPU") figure.passMark = std::min(*figure.passMark, onCpu);
  }

  void judge(const std::string& key, const Figure& figure) {
    // A cache can only raise a figure, so a low one counts whatever its working set.
    const bool isLow = figure.canBeJudged() && figure.margin() < 1;
    if (!isLow && (figure.mayFitCache() || !figure.canBeJudged()))
      return explainUnjudged(key, figure);
    ++judgement_.judged.againstPeaks;
    const Peak peak = figure.peak.value_or(Peak());
    if (figure.share() > kMostShareOfPeak) {
      judgement_.notes.push_back(
          fmt::format("{} is more than 3% past its {} peak, so that peak is in doubt", figure.name,
                      nameOf(peak.kind)));
    }
    if (!isLow) return;
    const bool throttled = figure.row != nullptr && !figure.row->throttled.empty();
    judgement_.findings.push_back(
        {.kind = FindingKind::BelowPeak,
         .metric = key,
         .message = fmt::format(
             "{0} is {1} {2}, {3:.1f}% of the peak of {4} {2} ({5}); it needs {6:.3g}%{7}",
             figure.name, formatFigure(figure.value), figure.unit.name, 100 * figure.share(),
             formatFigure(peak.value),
             peak.source.empty() ? nameOf(peak.kind) : std::string_view(peak.source),
             100 * figure.passMark.value_or(0),
             throttled ? "; throttled: " + figure.row->throttled : ""),
         .row = figure.row != nullptr ? figure.row->name : ""});
  }

  void explainUnjudged(const std::string& key, const Figure& figure) {
    const auto declared = traitsOf(result_.metrics, key).passMark;
    if (figure.mayFitCache()) {
      unjudged_["may come from cache, so a good figure proves nothing: {}"].push_back(key);
    } else if (declared == 0) {
      return;
    } else if (!figure.peak) {
      if (figure.unit.isRate())
        unjudged_["no peak is known for {}; --spec or --expect can set a bar"].push_back(key);
    } else if (!figure.passMark) {
      unjudged_
          ["no pass mark is declared for {}, so the peak judges nothing; --expect can set a bar"]
              .push_back(key);
    } else {
      unjudged_["the run has no row of {} that is meant to come near the peak"].push_back(key);
    }
  }

  const Result& result_;
  const CheckRules& rules_;
  Judgement& judgement_;
  std::map<std::string_view, std::vector<std::string>> unjudged_;  // keys, by the note's sentence
  bool usedTable_ = false;
};

}  // namespace

void judgePeaks(const Result& result, const CheckRules& rules, Judgement& judgement) {
  PeakJudge judge(result, rules, judgement);
  judge.judgeHeadlines();
  judge.judgeRowsWithoutHeadline();
  judge.finish();
}

}  // namespace clgauge
