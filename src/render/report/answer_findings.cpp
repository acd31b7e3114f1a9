// What `check` says of a fleet, or of a node that is being accepted.
#include <algorithm>
#include <set>

#include "render/html/page.hpp"
#include "render/report/answers.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostDevices = 100;
constexpr std::size_t kMostFindingsEach = 30;

// A run with findings.
struct Suspect {
  const Run* run = nullptr;
  std::vector<const Finding*> findings;
  bool broken = false;   // worse than slow
  double shortfall = 1;  // how many times its set-up's median is better, in its worst figure
};

double shortfallOf(const Review& review, const Run& run, const std::string& key) {
  const Headline* own = run.result.findHeadline(key);
  for (const Measure& measure : review.headlines) {
    if (own == nullptr || measure.key != key || measure.unit != own->unit) continue;
    const auto& median = measure.figures[review.setupOf(run).index];
    if (median && own->value > 0) return measure.advantage(median->value, own->value);
  }
  return 1;
}

std::vector<Suspect> suspectsAmong(const Review& review, const Runs& runs) {
  const std::set<const Run*> wanted(runs.begin(), runs.end());
  std::map<std::size_t, Suspect> byOrigin;
  for (const Finding& finding : review.check.findings) {
    const Run* run = review.runs.at(finding.origin);
    if (!wanted.contains(run) || !isVerified(*run)) continue;
    Suspect& suspect = byOrigin[finding.origin];
    suspect.run = run;
    suspect.findings.push_back(&finding);
    suspect.broken |=
        finding.kind != FindingKind::Outlier && finding.kind != FindingKind::BelowPeak;
    suspect.shortfall = std::max(suspect.shortfall, shortfallOf(review, *run, finding.metric));
  }
  std::vector<Suspect> suspects;
  suspects.reserve(byOrigin.size());
  for (auto& [origin, suspect] : byOrigin) suspects.push_back(std::move(suspect));
  std::stable_sort(suspects.begin(), suspects.end(), [](const Suspect& one, const Suspect& other) {
    return std::pair(one.broken, one.shortfall) > std::pair(other.broken, other.shortfall);
  });
  return suspects;
}

Html wordsOn(const Finding& finding) {
  Html words =
      html("<div>{} {}</div>", tag(std::string(nameOf(finding.kind)), Tone::Bad), finding.message);
  if (!finding.cause.empty()) words += html("<p>Likely cause: {}.</p>", finding.cause);
  if (!finding.nextStep.empty()) words += html("<p>Next step: {}.</p>", finding.nextStep);
  return words;
}

Html entryOf(const Suspect& suspect, std::size_t unfolded) {
  std::vector<Html> findings;
  for (const Finding* finding : suspect.findings) findings.push_back(wordsOn(*finding));
  if (findings.size() > kMostFindingsEach) {
    findings.resize(kMostFindingsEach);
    findings.push_back(html("<p><code>bench check</code> lists the rest.</p>"));
  }
  return entry(html("<b>{}</b><p>{}</p>", whereaboutsOf(*suspect.run), suspect.run->file),
               folded(findings, unfolded));
}

Html listOf(const std::vector<Suspect>& suspects) {
  constexpr std::size_t kUnfolded = 5;
  std::vector<Html> entries;
  for (std::size_t index = 0; index < std::min(suspects.size(), kMostDevices); ++index) {
    entries.push_back(entryOf(suspects[index], suspects.size() == 1 ? kUnfolded : 1));
  }
  if (suspects.size() > kMostDevices) {
    entries.push_back(
        entry(tag("not shown"), html("{}. <code>bench check</code> names them all.",
                                     counted(suspects.size() - kMostDevices, "more device"))));
  }
  return entryList(entries, kUnfolded);
}

Html basisOf(const CheckReport& check) {
  return html("<code>bench check</code>: {}.", check.judged.text());
}

Html notesOf(const CheckReport& check) {
  std::vector<Html> notes;
  notes.reserve(check.notes.size());
  for (const std::string& note : check.notes) notes.push_back(entry(tag("note"), html("{}", note)));
  if (notes.empty()) return {};
  return html("<details><summary>{}, no reason to fail</summary>{}</details>",
              counted(notes.size(), "note"), entryList(notes));
}

// With nothing to list, there is room to show how the devices do.
Html pictureOf(const Review& review, const std::vector<Suspect>& suspects) {
  const bool alike = suspects.empty() && review.setups.size() == 1;
  return (alike ? peaksPicture(review) : listOf(suspects)) + notesOf(review.check);
}

}  // namespace

OpeningAnswer findingsAnswer(const Review& review, const Runs& latest) {
  const auto suspects = suspectsAmong(review, latest);
  std::vector<std::string> names;
  names.reserve(suspects.size());
  for (const Suspect& suspect : suspects) names.push_back(whereaboutsOf(*suspect.run));
  const std::string all =
      counted(latest.size(), devicesOf(latest).size() == latest.size() ? "device" : "run");
  OpeningAnswer answer{html("Nothing was found wrong with any of the {}.", all),
                       basisOf(review.check), pictureOf(review, suspects)};
  if (!suspects.empty()) {
    answer.sentence =
        html("<strong>{}</strong>: {} of {} {} attention: {}.", wordFor(Outcome::Failed),
             suspects.size(), all, suspects.size() == 1 ? "needs" : "need", listed(names, 3));
  }
  if (latest.size() < review.runs.size()) {
    const std::size_t earlier = suspectsAmong(review, review.runs).size() - suspects.size();
    answer.detail += html(" Only each device's latest run is listed here.");
    if (earlier > 0)
      answer.detail += html(" It has findings in {} too.", counted(earlier, "earlier run"));
  }
  return answer;
}

OpeningAnswer verdictAnswer(const Review& review) {
  const CheckReport& check = review.check;
  return {html("<strong>{}</strong>: {} in {}.", wordFor(check.verdict().outcome()),
               check.passed() ? "no finding" : counted(check.findings.size(), "finding"),
               counted(review.runs.size(), "result")),
          basisOf(check), pictureOf(review, suspectsAmong(review, review.runs))};
}

}  // namespace clgauge
