#include "lockstep/contest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "lockstep/kept_files.hpp"
#include "lockstep/lockstep.hpp"
#include "lockstep/whole_process.hpp"
#include "metric/headlines.hpp"
#include "results/result_reader.hpp"
#include "results/sample_document.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {
namespace {

class Referee {
 public:
  explicit Referee(const Contest& contest) : contest_(contest), a_{contest.a}, b_{contest.b} {
    if (contest.keptIn.empty()) return;
    a_.kept.emplace(contest.keptIn, "a");
    b_.kept.emplace(contest.keptIn, "b");
  }

  Comparison run() {
    const WallClock clock;
    if (contest_.launchByLaunch) startLockstep();
    Schedule schedule{.rules = contest_.rules,
                      .limits = contest_.limits,
                      .measure = [&](const Round& round) { return measure(round); },
                      .secondsSpent = [&] { return clock.seconds(); },
                      .progress = contest_.progress};
    schedule.rules.paired = true;
    Comparison comparison = schedule.run();
    if (b_.anyRunFailed && comparison.verdict().outcome() != Outcome::Failed) {
      comparison.failures.emplace_back("a measurement of the new set-up failed");
    }
    return comparison;
  }

 private:
  struct Side {
    const SetUp& setUp;
    std::optional<KeptFiles> kept;
    Json document;  // of the current round
    bool anyRunFailed = false;
  };

  void startLockstep() {
    contest_.progress("sizing the launches");
    try {
      lockstep_.emplace(contest_.a, contest_.b, contest_.rows, contest_.rules.thresholds,
                        supervision_);
      noteAll(lockstep_->notes());
    } catch (const NoTurns& hindrance) {
      noteAll({fmt::format("Whole processes alternate, because {}.", hindrance.what())});
    }
  }

  void noteAll(const std::vector<std::string>& notes) {
    for (const std::string& note : notes) {
      if (std::find(notes_.begin(), notes_.end(), note) == notes_.end()) contest_.progress(note);
    }
    notes_ = notes;
  }

  void noteFailure(Side& side, const std::string& trouble) const {
    side.anyRunFailed = true;
    contest_.progress("clgauge: " + trouble);
  }

  void takeTurnsOf(Side& side, Result run) const {
    for (const Omission& omission : run.omitted) {
      if (omission.status != OmissionStatus::Failed) continue;
      noteFailure(side, fmt::format("{} failed in set-up {}: {}", briefName(omission.name),
                                    side.setUp.name, omission.reason));
    }
    summarize(catalogue(), run);
    side.document = documentOf(run);
  }

  Json measureAlone(Side& side, const RowChoice& rows) const {
    ProcessRun run = measureInOwnProcess(side.setUp, rows, supervision_);
    if (run.trouble) noteFailure(side, *run.trouble);
    return std::move(run.document);
  }

  RunPair measure(const Round& round) {
    if (lockstep_) {
      RunPair turns = lockstep_->measure(round);
      noteAll(lockstep_->notes());
      takeTurnsOf(a_, std::move(turns.a));
      takeTurnsOf(b_, std::move(turns.b));
    }
    for (Side* side : {round.aGoesFirst() ? &a_ : &b_, round.aGoesFirst() ? &b_ : &a_}) {
      if (!lockstep_) {
        side->document = measureAlone(*side, round.rows ? round.rows : contest_.rows);
      } else if (const auto rows = lockstep_->rowsLeftTo(side->setUp, round); !rows.empty()) {
        mergeInto(side->document, measureAlone(*side, rows));
      }
    }
    return {record(a_), record(b_)};
  }

  // The verdict is drawn from the very text that is kept, so that `compare` can repeat it.
  Result record(Side& side) const {
    Json& context = side.document["context"];
    context[std::string(kStoppingKey)] = contest_.limits.rounds ? "rounds" : "verdict";
    if (!notes_.empty())
      context[std::string(kNotesKey)] = fmt::format("{}", fmt::join(notes_, "|"));
    Result run = parseResult(side.document.dump(), "the result of set-up " + side.setUp.name);
    completeFromCatalogue(catalogue(), run);
    if (side.kept) side.kept->add(side.document, run);
    return run;
  }

  Supervision supervision_;  // first, so that it goes last
  const Contest& contest_;
  Side a_;
  Side b_;
  std::optional<Lockstep> lockstep_;
  std::vector<std::string> notes_;
};

}  // namespace

Comparison runContest(const Contest& contest) { return Referee(contest).run(); }

}  // namespace clgauge
