#include "render/report/report.hpp"

#include <algorithm>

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

Html headerOf(const Review& review, const ReportOptions& options) {
  std::string facts = counted(review.runs.size(), "run");
  if (!options.title.empty()) facts = listed(deviceNames(review)) + " · " + facts;
  if (const std::string period = periodOf(review.runs); !period.empty()) facts += " · " + period;
  Html header = html(
      R"(<p class="dateline"><b>clgauge report</b> · {} · <span>{}</span></p><h1>{}</h1>)", facts,
      tallyOf(review), options.title.empty() ? headingOf(review) : html("{}", options.title));
  const auto answers =
      options.isAcceptance ? std::vector{verdictAnswer(review)} : answersTo(review);
  for (const OpeningAnswer& answer : answers) {
    header += html(R"(<div class="answer"><h2>{}</h2><p>{}</p>{}</div>)", answer.sentence,
                   answer.detail, answer.picture);
  }
  return header;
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
  Review review(runs, notes);
  review.references = references;
  review.check = options.check ? *options.check : checkOf(runs);
  std::vector<Section> sections;
  for (const auto write : {devicesChapter, fleetChapter, trendChapter, headlinesChapter,
                           ownKernelsChapter, ratiosChapter, memoryChapter, enduranceChapter}) {
    sections.push_back(write(review));
  }
  for (Section& section : familyChapters(review)) sections.push_back(std::move(section));
  for (const auto write : {instructionsChapter, caveatsChapter, tablesChapter}) {
    sections.push_back(write(review));
  }
  return page(
      options.title.empty() ? listed(deviceNames(review)) + " · clgauge report" : options.title,
      headerOf(review, options), sections,
      html("Made by clgauge {}. G is 10<sup>9</sup>; KiB, MiB and GiB count in powers of "
           "1,024. Times of day are in UTC.",
           programVersion()));
}

}  // namespace clgauge
