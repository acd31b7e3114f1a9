#include "lockstep/rounds.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "lockstep/kept_files.hpp"
#include "lockstep/lockstep.hpp"
#include "lockstep/side_code.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {
namespace {

// The flag that only Google Benchmark's own repetitions can obey, if the side has one.
std::string flagAgainstTurns(const Side& side) {
  const Settings& settings = side.request().run.settings;
  if (settings.interleave) return "--benchmark_enable_random_interleaving";
  return settings.perfCounters.empty() ? "" : "--benchmark_perf_counters";
}

// An ordinary run of the rows that the side has left, with the device to itself.
void measureAlone(Side& side) {
  Session& session = side.session();
  const bool shuffles = side.request().run.settings.interleave;
  for (RowNames left; !(left = session.rowsLeft()).empty();) {
    session.measure(shuffles ? left : RowNames{left.front()});
  }
  session.finish();
  session.unload();
}

class Rounds {
 public:
  Rounds(Side& a, Side& b, const RoundsRequest& request) : a_(a), b_(b), request_(request) {
    if (request.keptIn.empty()) return;
    keptOfA_.emplace(request.keptIn, "a");
    keptOfB_.emplace(request.keptIn, "b");
  }

  Comparison run() {
    const WallClock clock;
    // A has every row first, when launches are sized and in the first round.
    const TemporaryFolder outputs;
    a_.shareOutputs(outputs.path(), "");
    b_.shareOutputs("", outputs.path());
    // What goes wrong before the first round belongs to that round.
    begin(request_.rows);
    if (request_.launchByLaunch) planTurns();
    Schedule schedule{.rules = request_.rules,
                      .limits = request_.limits,
                      .measure = [&](const Round& round) { return measure(round); },
                      .secondsSpent = [&] { return clock.seconds(); },
                      .progress = request_.progress};
    schedule.rules.paired = true;
    Comparison comparison = schedule.run();
    if (request_.fetchesCode) addCode(a_, b_, comparison.rows, request_.keptIn);
    keepCode(comparison);
    return comparison;
  }

 private:
  void begin(const RowChoice& chosen) {
    for (Side* side : {&a_, &b_}) {
      RowNames rows = side->rows();
      std::erase_if(rows, [&](const std::string& row) {
        return chosen && std::find(chosen->begin(), chosen->end(), row) == chosen->end();
      });
      side->beginRound(std::move(rows));
    }
  }

  void keepCode(const Comparison& comparison) {
    CodeByRow before;
    CodeByRow after;
    for (const RowComparison& row : comparison.rows) {
      if (!row.code) continue;
      before[row.name] = row.code->before;
      after[row.name] = row.code->after;
    }
    if (!keptOfA_ || before.empty()) return;
    keptOfA_->addCode(before);
    keptOfB_->addCode(after);
  }

  void planTurns() {
    try {
      for (const std::string& flag : {flagAgainstTurns(a_), flagAgainstTurns(b_)}) {
        if (!flag.empty()) throw NoTurns(flag + " needs them");
      }
      request_.progress("sizing the launches");
      lockstep_.emplace(a_, b_, request_.rules.thresholds);
      noteAll(lockstep_->notes());
    } catch (const NoTurns& hindrance) {
      noteAll({fmt::format("Whole processes alternate, because {}.", hindrance.what())});
    }
  }

  void noteAll(const std::vector<std::string>& notes) {
    for (const std::string& note : notes) {
      if (std::find(notes_.begin(), notes_.end(), note) == notes_.end()) request_.progress(note);
    }
    notes_ = notes;
  }

  RunPair measure(const Round& round) {
    if (round.number > 1) begin(round.rows ? round.rows : request_.rows);
    if (lockstep_) {
      lockstep_->measure(round);
      noteAll(lockstep_->notes());
    }
    measureAlone(round.aGoesFirst() ? a_ : b_);
    measureAlone(round.aGoesFirst() ? b_ : a_);
    return {record(a_, round, keptOfA_), record(b_, round, keptOfB_)};
  }

  Result record(Side& side, const Round& round, std::optional<KeptFiles>& kept) const {
    Session& session = side.session();
    session.note("ab_round", std::to_string(round.number));
    session.note(std::string(kStoppingKey), request_.limits.rounds ? "rounds" : "verdict");
    if (!notes_.empty())
      session.note(std::string(kNotesKey), fmt::format("{}", fmt::join(notes_, " ")));
    if (kept) kept->add(session.document(), side.request().run.outputs.fileAggregatesOnly);
    return session.result();
  }

  Side& a_;
  Side& b_;
  const RoundsRequest& request_;
  std::optional<KeptFiles> keptOfA_;
  std::optional<KeptFiles> keptOfB_;
  std::optional<Lockstep> lockstep_;
  std::vector<std::string> notes_;
};

}  // namespace

Comparison compareInRounds(Side& a, Side& b, const RoundsRequest& request) {
  return Rounds(a, b, request).run();
}

}  // namespace clgauge
