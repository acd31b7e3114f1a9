#include "render/junit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "render/escape.hpp"

namespace clgauge {
namespace {

// Gives out each pair of a suite's name and a case's name once.
class CaseNames {
 public:
  std::string claim(const std::string& suite, const std::string& wanted) {
    std::string name = wanted;
    for (int copy = 2; !taken_.emplace(suite, name).second; ++copy) {
      name = fmt::format("{} ({})", wanted, copy);
    }
    return name;
  }

 private:
  std::set<std::pair<std::string, std::string>> taken_;
};

std::size_t countOf(const JunitSuite& suite, JunitCase::Outcome outcome) {
  return std::count_if(suite.cases.begin(), suite.cases.end(),
                       [&](const JunitCase& test) { return test.outcome == outcome; });
}

// Some servers show only an element's text and others only its `message`, so both carry it.
std::string textOf(const JunitCase& test) {
  std::string text = escapeHtml(test.message);
  for (const std::string& line : test.details) {
    text += (text.empty() ? "" : "\n") + escapeHtml(line);
  }
  return text;
}

std::string outcomeXml(const JunitCase& test) {
  const std::string text = textOf(test);
  if (test.outcome == JunitCase::Outcome::Passed) {
    return text.empty() ? "" : fmt::format("<system-out>{}</system-out>", text);
  }
  if (test.outcome == JunitCase::Outcome::Skipped) {
    return fmt::format(R"(<skipped message="{}">{}</skipped>)", escapeHtml(test.message), text);
  }
  const std::string element = test.outcome == JunitCase::Outcome::Failed ? "failure" : "error";
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", element,
                     escapeHtml(test.type.empty() ? element : test.type), escapeHtml(test.message),
                     text);
}

std::string suiteXml(const JunitSuite& suite, CaseNames& names) {
  const std::string suiteName = escapeHtml(suite.name);
  // Schemas require `time`. A verdict has no duration.
  std::string xml = fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" "
      "time=\"0\">\n",
      suiteName, suite.cases.size(), countOf(suite, JunitCase::Outcome::Failed),
      countOf(suite, JunitCase::Outcome::Error), countOf(suite, JunitCase::Outcome::Skipped));
  for (const JunitCase& test : suite.cases) {
    xml += fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"0\">{}</testcase>\n",
                       suiteName, names.claim(suiteName, escapeHtml(test.name)), outcomeXml(test));
  }
  return xml + "  </testsuite>\n";
}

}  // namespace

std::string junitXml(const std::vector<JunitSuite>& suites) {
  CaseNames names;
  std::string body;
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  for (const JunitSuite& suite : suites) {
    body += suiteXml(suite, names);
    tests += suite.cases.size();
    failures += countOf(suite, JunitCase::Outcome::Failed);
    errors += countOf(suite, JunitCase::Outcome::Error);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites name=\"clgauge\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}</testsuites>\n",
      tests, failures, errors, body);
}

std::string junitXml(std::vector<JunitSuite> suites, const Verdict& verdict) {
  const Outcome outcome = verdict.outcome();
  const auto kind =
      outcome == Outcome::Failed ? JunitCase::Outcome::Failed : JunitCase::Outcome::Error;
  const auto showsIt = [&](const JunitSuite& suite) { return countOf(suite, kind) > 0; };
  if (outcome != Outcome::Passed && std::ranges::none_of(suites, showsIt)) {
    suites.push_back(
        {"clgauge", {{"verdict", kind, verdict.line(), std::string(nameOf(outcome))}}});
  }
  return junitXml(suites);
}

}  // namespace clgauge
