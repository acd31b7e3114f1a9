#include "render/report/report.hpp"

#include <algorithm>
#include <array>

#include "analysis/check/check.hpp"
#include "render/report/answers.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

std::vector<std::string> deviceNames(const Review& review) {
  constexpr std::size_t kMostNames = 3;
  std::vector<std::string> names;
  for (const Run* run : review.runs) {
    const std::string name = deviceNameOf(*run);
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  if (names.size() > kMostNames) return {counted(names.size(), "model") + " compared"};
  return names;
}

Html headingOf(const Review& review) {
  Html heading;
  for (const std::string& name : deviceNames(review)) {
    if (!heading.empty()) heading += html(" <span>vs</span> ");
    heading += html("{}", name);
  }
  return heading;
}

// The three differ in word, sign and frame, so that a grey print tells them apart too.
Html stampOf(Outcome outcome) {
  constexpr std::array kSigns = {"M2 2l8 8M10 2l-8 8", "M3 4a3 3 0 1 1 3 3v1M6 10.8v.2",
                                 "M1 6.5l3.5 3.5 6.5-8"};
  return html(R"(<strong class="stamp {}"><svg viewBox="0 0 12 12" aria-hidden="true">)"
              R"(<path d="{}"/></svg>{}</strong> )",
              nameOf(outcome), kSigns.at(static_cast<std::size_t>(outcome)), wordFor(outcome));
}

Html headerOf(const Review& review, const std::vector<OpeningAnswer>& answers,
              const ReportOptions& options) {
  std::string facts = counted(review.runs.size(), "run");
  if (!options.title.empty()) facts = listed(deviceNames(review)) + " · " + facts;
  if (const std::string period = periodOf(review.runs); !period.empty()) facts += " · " + period;
  Html header = html(
      R"(<p class="dateline"><b>clgauge report</b> · {} · <span>{}</span></p><h1>{}</h1>)", facts,
      tallyOf(review), options.title.empty() ? headingOf(review) : html("{}", options.title));
  for (const OpeningAnswer& answer : answers) {
    const Html stamp = answer.outcome ? stampOf(*answer.outcome) : Html();
    const Html heading = answer.sentence.empty()
                             ? Html()
                             : html("<h2>{}<span>{}</span></h2>", stamp, answer.sentence);
    header +=
        html(R"(<div class="answer">{}<p>{}</p>{}</div>)", heading, answer.detail, answer.picture);
  }
  if (!options.isAcceptance) return header;
  return header + html(R"(<ul class="signing"><li>Name</li><li>Date</li><li>Signature</li></ul>)");
}

Section codeChapter(const std::vector<OpeningAnswer>& answers) {
  Html body;
  for (const OpeningAnswer& answer : answers) body += answer.code;
  return {"code", "Compiled code",
          "What the driver made of each row that changed. An instruction is marked if the other "
          "side has none of its kind.",
          body};
}

CheckReport checkOf(const std::vector<Run>& runs) {
  Check check({});
  for (const Run& run : runs) check.add(run.result, run.file);
  return check.report();
}

}  // namespace

std::string reportPage(const std::vector<Run>& runs, const std::vector<MetricNote>& notes,
                       const std::vector<ReferenceColumn>& references,
                       const ReportOptions& options) {
  Review review(runs, notes, options.log);
  review.references = references;
  review.check = options.check ? *options.check : checkOf(runs);
  const std::vector<OpeningAnswer> answers = answersTo(review, options);
  std::vector<Section> sections;
  for (const auto write : {devicesChapter, fleetChapter, trendChapter, headlinesChapter,
                           ownKernelsChapter, ratiosChapter, memoryChapter, enduranceChapter}) {
    sections.push_back(write(review));
  }
  for (Section& section : familyChapters(review)) sections.push_back(std::move(section));
  sections.push_back(codeChapter(answers));
  for (const auto write : {instructionsChapter, accuracyChapter, caveatsChapter, tablesChapter}) {
    sections.push_back(write(review));
  }
  return page(
      options.title.empty() ? listed(deviceNames(review)) + " · clgauge report" : options.title,
      headerOf(review, answers, options), sections,
      html("Made by clgauge {}. G is 10<sup>9</sup>; KiB, MiB and GiB count in powers of "
           "1,024. Times of day are in UTC.",
           programVersion()));
}

}  // namespace clgauge
