#include <algorithm>
#include <set>
#include <tuple>

#include "common/text.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

// The gravest first.
enum class Kind { Failed, Unfinished, Throttled, InCache, Warning, Unverified, Unsupported };

Html tagOf(Kind kind) {
  switch (kind) {
    case Kind::Failed:
      return tag("failed", Tone::Bad);
    case Kind::Unfinished:
      return tag("unfinished", Tone::Bad);
    case Kind::Throttled:
      return tag("throttled", Tone::Warning);
    case Kind::InCache:
      return tag("may fit in cache", Tone::Warning);
    case Kind::Warning:
      return tag("warning", Tone::Warning);
    case Kind::Unverified:
      return tag("unverified");
    case Kind::Unsupported:
      break;
  }
  return tag("unsupported");
}

// One entry for each cause on each set-up, however many rows and runs it touched.
class Caveats {
 public:
  void addRun(const RunGroup& setup, const Run& run) {
    const auto add = [&](Kind kind, const std::string& cause, std::string_view row = {}) {
      Extent& extent = extents_[{kind, setup.index, cause}];
      extent.runs.insert(&run);
      if (!row.empty()) extent.rows.emplace(briefName(row));
    };
    const Result& result = run.result;
    for (const Omission& omission : result.omitted) {
      add(omission.status == OmissionStatus::Failed ? Kind::Failed : Kind::Unsupported,
          omission.reason, omission.name);
    }
    for (const Row& row : result.rows) {
      if (!row.throttled.empty()) add(Kind::Throttled, row.throttled, row.name);
      if (row.mayFitCache) add(Kind::InCache, "little memory forced a small working set", row.name);
    }
    for (const Warning& warning : result.warnings) add(Kind::Warning, warning.text);
    if (!result.complete) add(Kind::Unfinished, "the run ended early, so rows may be missing");
    if (result.fact("timer") == "host") add(Kind::Warning, "timed by the host, not by events");
    if (!isVerified(run)) add(Kind::Unverified, "a plain Google Benchmark file, shown as times");
  }

  std::vector<Html> entries(const Review& review) const {
    std::vector<Html> all;
    for (const auto& [key, extent] : extents_) {
      const auto& [kind, index, cause] = key;
      const RunGroup& setup = review.setups[index];
      Html details;
      if (!extent.rows.empty()) {
        details += html("<p>{}</p>", listed({extent.rows.begin(), extent.rows.end()}));
      }
      if (setup.runs.size() > 1) details += html("<p>{}</p>", runsOf(extent, setup));
      all.push_back(
          entry(tagOf(kind), html("<b>{}</b><div>{}</div>{}", setup.caption(), cause, details)));
    }
    return all;
  }

 private:
  struct Extent {
    std::set<std::string> rows;
    std::set<const Run*> runs;
  };

  static std::string runsOf(const Extent& extent, const RunGroup& setup) {
    const std::string all = counted(setup.runs.size(), "run");
    if (extent.runs.size() == setup.runs.size()) return "In all " + all;
    std::vector<std::string> files;
    for (const Run* run : extent.runs) {
      files.push_back(fmt::format("{} ({})", whereaboutsOf(*run), run->file));
    }
    return fmt::format("In {} of {}: {}", files.size(), all, listed(files));
  }

  std::map<std::tuple<Kind, std::size_t, std::string>, Extent> extents_;
};

std::optional<Html> kernelsCaveat(const Review& review) {
  std::set<std::string> hashes;
  for (const Run* run : review.runs) hashes.insert(run->result.fact("kernel_hash"));
  hashes.erase("");
  if (hashes.size() < 2) return std::nullopt;
  return entry(tagOf(Kind::Warning), html("These runs used {} versions of clgauge's kernels, so a "
                                          "difference need not come from the device or the driver.",
                                          hashes.size()));
}

}  // namespace

Section caveatsChapter(const Review& review) {
  Caveats caveats;
  for (const RunGroup& setup : review.setups) {
    for (const Run* run : setup.runs) caveats.addRun(setup, *run);
  }
  auto entries = caveats.entries(review);
  // Each node of a fleet may fail in words of its own.
  constexpr std::size_t kMostEntries = 200;
  if (entries.size() > kMostEntries) {
    const std::string rest = counted(entries.size() - kMostEntries, "more caveat");
    entries.resize(kMostEntries);
    entries.push_back(
        entry(tag("not shown"), html("{}. <code>bench check</code> lists every failure.", rest)));
  }
  if (review.runsBehindRows < review.runs.size()) {
    entries.push_back(entry(tag("sample"), html("Headlines are from all {}. Curves and the table "
                                                "of rows are medians of {}, drawn at random.",
                                                counted(review.runs.size(), "run"),
                                                counted(review.runsBehindRows, "run"))));
  }
  if (const auto kernels = kernelsCaveat(review)) entries.insert(entries.begin(), *kernels);
  return {"caveats", "Caveats", "",
          entries.empty()
              ? html("<p>No run reported a failure, throttling or an unsupported row.</p>")
              : entryList(entries)};
}

Html tallyOf(const Review& review) {
  std::size_t measured = 0, failed = 0, unsupported = 0, throttled = 0, unfinished = 0;
  for (const Run* run : review.runs) {
    measured += run->rowsMeasured();
    for (const Row& row : run->result.rows) throttled += row.throttled.empty() ? 0 : 1;
    for (const Omission& omission : run->result.omitted) {
      ++(omission.status == OmissionStatus::Failed ? failed : unsupported);
    }
    unfinished += run->result.complete ? 0 : 1;
  }
  const bool verified = std::all_of(review.runs.begin(), review.runs.end(),
                                    [](const Run* run) { return isVerified(*run); });
  Html sentence =
      html("{} {}", counted(measured, "row"), verified && measured > 0 ? "verified" : "measured");
  const auto mention = [&](std::size_t count, const std::string& text, Tone tone) {
    if (count > 0) sentence += html(" {}", tag(fmt::format("{} {}", count, text), tone));
  };
  mention(failed, "failed", Tone::Bad);
  mention(unfinished, unfinished == 1 ? "run unfinished" : "runs unfinished", Tone::Bad);
  mention(throttled, "throttled", Tone::Warning);
  mention(unsupported, "unsupported", Tone::Plain);
  return sentence;
}

}  // namespace clgauge
