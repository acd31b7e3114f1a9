#include "lockstep/kept_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/errors.hpp"
#include "measure/google_benchmark.hpp"
#include "results/accuracy.hpp"
#include "system/files.hpp"

namespace clgauge {

namespace fs = std::filesystem;

void keepFile(const fs::path& file, const std::string& content) {
  try {
    replaceFile(file, content);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot write '{}': {}", file.string(), error.code().message()));
  }
}

KeptFiles::KeptFiles(const fs::path& folder, const std::string& name)
    : rounds_(folder / name), overview_(folder / (name + ".json")) {
  std::error_code error;
  fs::create_directories(rounds_, error);
  // Files of an earlier comparison would pass for rounds of this one.
  if (error || !fs::is_empty(rounds_, error)) {
    throw InputError(fmt::format("cannot keep files in '{}': {}", rounds_.string(),
                                 error ? error.message() : "it is not empty"));
  }
  OutputGuard().claim(folder / "junit.xml", OutputKind::New);
  guard_.claim(overview_, OutputKind::New);
}

void KeptFiles::add(const ResultDocument& round, bool aggregatesOnly) {
  const Result& run = round.result;
  keepFile(rounds_ / fmt::format("{:03}.json", ++count_), round.json(aggregatesOnly));
  if (count_ == 1) {
    first_ = round;
    aggregatesOnly_ = aggregatesOnly;
    medians_ = {.context = run.context, .complete = true, .metrics = run.metrics};
    medians_.context.erase("ab_round");
    for (const char* key : {"date", "host_name"})
      medians_.context[key] = hostContext().value(key, "");
  }
  medians_.complete = medians_.complete && run.complete;
  for (const Row& row : run.rows) {
    auto known = std::find_if(medians_.rows.begin(), medians_.rows.end(),
                              [&](const Row& other) { return other.name == row.name; });
    if (known == medians_.rows.end()) {
      known = medians_.rows.insert(known, row);
      known->samples.clear();
      std::erase_if(known->counters, [](const auto& counter) {
        return counter.first != kMaxUlpKey && counter.first != kAllowedUlpKey;
      });
    }
    known->samples.push_back(row.median);
  }
  medians_.omitted.insert(medians_.omitted.end(), run.omitted.begin(), run.omitted.end());
  keepFile(overview_, resultJson(medians_));
}

void KeptFiles::addCode(const CodeByRow& code) {
  first_.result.code = medians_.code = code;
  keepFile(rounds_ / "001.json", first_.json(aggregatesOnly_));
  keepFile(overview_, resultJson(medians_));
}

}  // namespace clgauge
