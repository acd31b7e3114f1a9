#pragma once

#include <string>
#include <vector>

#include "analysis/verdict/verdict.hpp"

// JUnit XML, which CI servers show as a list of tests.
namespace clgauge {

struct JunitCase {
  // `Failed` is a verdict against the subject; `Error` means that it could not be judged.
  enum class Outcome { Passed, Failed, Error, Skipped };

  std::string name;
  Outcome outcome = Outcome::Passed;
  std::string message;               // one line: why, or what a passing case measured
  std::string type;                  // the kind of failure or error, such as "regressed"
  std::vector<std::string> details;  // further lines
};

struct JunitSuite {
  std::string name;  // also its cases' `classname`, by which CI servers group them
  std::vector<JunitCase> cases;
};

// A whole document. Any text may be passed: it is escaped here. CI servers keep only one case of
// each name, so a repeated name in suites of one name gets " (2)", " (3)" and so on.
std::string junitXml(const std::vector<JunitSuite>& suites);

// The same for a command's verdict. A server sees only cases, so where none of them shows that the
// command did not pass, one named "verdict" is added.
std::string junitXml(std::vector<JunitSuite> suites, const Verdict& verdict);

}  // namespace clgauge
