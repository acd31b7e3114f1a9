#include "lockstep/lockstep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lockstep/turn_taking.hpp"
#include "system/memory.hpp"
#include "system/supervision.hpp"

namespace clgauge {
namespace {

void openForTurns(Side& side, bool besideAnother = false, bool forceHostClock = false) {
  Settings settings = side.request().run.settings;
  settings.statistic = Statistic::Fastest;  // which sizes launches as short as turns need them
  settings.launches = side.request().launchesInTurn;
  if (forceHostClock) settings.timer = TimerChoice::Host;
  try {
    side.session().openWith(settings, besideAnother);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    side.session().endWorker();
    throw NoTurns(
        fmt::format("side {} could not open its device for turns: {}", side.name(), error.what()));
  }
}

// One of the requests of worker/turns.hpp. Throws RowOmitted or NoTurns.
Message askOf(Side& side, const std::string& row, const char* name, Message request = {}) {
  request["request"] = name;
  Message answer = side.session().ask(row, std::move(request));
  if (answer.contains("no_turns")) throw NoTurns(answer.at("no_turns").get<std::string>());
  return answer;
}

Survey surveyOf(Side& side) {
  // Past this, the rest is left to ordinary runs, which know when to give up on a driver.
  constexpr int kMostFailures = 3;
  Session& session = side.session();
  Survey survey{session.rowsLeft(), session.device()};
  openForTurns(side);
  int failures = 0;
  for (const std::string& row : survey.rows) {
    try {
      survey.sizings[row] = askOf(side, row, "size");
    } catch (const RowOmitted&) {
      if (session.result().omitted.back().status == OmissionStatus::Unsupported) continue;
      if (++failures == kMostFailures) break;
      openForTurns(side);
    }
  }
  session.endWorker();
  return survey;
}

// Frees the prepared row, and gives an entry for each of its turns.
Json releaseRow(Side& side, const std::string& row) {
  return Json::parse(askOf(side, row, "release").at("document").get<std::string>())
      .at("benchmarks");
}

bool isLeftTo(Side& side, const std::string& row) {
  const RowNames left = side.session().rowsLeft();
  return std::find(left.begin(), left.end(), row) != left.end();
}

std::string someOf(const std::vector<std::string>& rows) {
  if (rows.size() == 1) return std::string(briefName(rows.front()));
  return fmt::format("{} and {} more", briefName(rows.front()), rows.size() - 1);
}

}  // namespace

Lockstep::Lockstep(Side& a, Side& b, Thresholds thresholds)
    : a_(a), b_(b), thresholds_(std::move(thresholds)) {
  const Survey ofA = surveyOf(a);
  const Survey ofB = surveyOf(b);
  plan_ = planTurns(ofA, ofB, availableHostMemory());
}

std::array<Side*, 2> Lockstep::inOrderOf(const Round& round) {
  if (round.aGoesFirst()) return {&a_, &b_};
  return {&b_, &a_};
}

bool Lockstep::timersMayDiffer() const {
  return a_.request().run.settings.timer != b_.request().run.settings.timer;
}

// The host clock also counts the driver's calls, so a side that fell back on it would seem slower.
// A very busy host can make a worker doubt good events, so it gets more than one chance.
void Lockstep::startWorkers(const Round& round) {
  constexpr int kChances = 3;
  const auto sides = inOrderOf(round);
  for (Side* side : sides) openForTurns(*side, side == sides.back(), forceHostClock_);
  for (int chance = 1; !timersMayDiffer() && a_.session().usesEvents() != b_.session().usesEvents();
       ++chance) {
    forceHostClock_ = chance >= kChances;
    openForTurns(a_.session().usesEvents() == forceHostClock_ ? a_ : b_, true, forceHostClock_);
  }
  workersRun_ = true;
}

void Lockstep::stopWorkers() {
  for (Side* side : {&a_, &b_}) side->session().endWorker();
  workersRun_ = false;
}

// Some pages of a host's memory are faster than others, and a page is chosen when it is first
// touched. Filled one after the other, two buffers can differ by a tenth.
void Lockstep::touchInTurns(const RowPlan& row, const Round& round) {
  constexpr std::uint64_t kPiece = 8 * kMiB;
  auto sides = inOrderOf(round);
  for (std::uint64_t offset = 0; offset < row.bytesToTouch; offset += kPiece) {
    const Message piece = {{"buffer_bytes", row.bytesToTouch},
                           {"offset", offset},
                           {"bytes", std::min(kPiece, row.bytesToTouch - offset)}};
    for (Side* side : sides) {
      // There is nothing to do if the row before has left that buffer.
      if (askOf(*side, row.name, "touch", piece).at("touched") == false) return;
    }
    std::swap(sides[0], sides[1]);
  }
}

void Lockstep::takeTurns(const RowPlan& row, const Round& round, const WallClock& settingUp) {
  touchInTurns(row, round);
  for (Side* side : inOrderOf(round))
    askOf(*side, row.name, "prepare", {{"launch", side == &a_ ? row.a : row.b}});
  const auto turnOf = [&](Side& side) -> double {
    const Statistic statistic = side.request().run.settings.statistic;
    return askOf(side, row.name, "launch", {{"statistic", statistic}}).at("seconds");
  };
  // Noisy turns are worth as much time as a fresh pair of processes would take to get this far.
  constexpr double kLeastSeconds = 1;
  constexpr double kMostSeconds = 5;
  const double seconds = std::clamp(settingUp.seconds(), kLeastSeconds, kMostSeconds);
  const WallClock clock;
  const TurnTaking turns{
      .launchA = [&] { return turnOf(a_); },
      .launchB = [&] { return turnOf(b_); },
      .outOfTime = [&] { return clock.seconds() > seconds || round.outOfTime(); },
      .threshold = thresholds_.of(row.name),
      .count = row.isCostly ? 2 : std::max(a_.request().turns, b_.request().turns)};
  turns.run(random_);
  Json ofA = releaseRow(a_, row.name);
  Json ofB = releaseRow(b_, row.name);
  if (ofA.at(0).contains("timer") != ofB.at(0).contains("timer") && !timersMayDiffer()) {
    throw NoTurns("the events of one side proved wrong");
  }
  a_.session().add(row.name, std::move(ofA));
  b_.session().add(row.name, std::move(ofB));
}

// From here on, each side measures the row alone.
void Lockstep::drop(const RowPlan& row, const std::string& reason) {
  if (!reason.empty()) plan_.leftOut[reason].push_back(row.name);
  std::erase_if(plan_.rows, [&](const RowPlan& other) { return other.name == row.name; });
}

// What hinders a row once may be chance, so it is tried again in fresh workers.
void Lockstep::measureRow(const RowPlan& row, const Round& round) {
  for (const bool lastTry : {false, true}) {
    const WallClock settingUp;
    if (!workersRun_) startWorkers(round);
    try {
      return takeTurns(row, round, settingUp);
    } catch (const NoTurns& hindrance) {
      if (lastTry) drop(row, hindrance.what());
      stopWorkers();
    } catch (const RowOmitted&) {
      drop(row);
      return stopWorkers();
    }
  }
}

void Lockstep::measure(const Round& round) {
  std::vector<RowPlan> rows = plan_.rows;
  std::erase_if(
      rows, [&](const RowPlan& row) { return !isLeftTo(a_, row.name) || !isLeftTo(b_, row.name); });
  auto row = rows.begin();
  try {
    for (; row != rows.end() && !round.outOfTime(); ++row) measureRow(*row, round);
    for (; row != rows.end(); ++row) {
      for (Side* side : {&a_, &b_}) side->session().withdraw(row->name);
    }
  } catch (const NoTurns& whileStarting) {
    for (; row != rows.end(); ++row) drop(*row, whileStarting.what());
  }
  stopWorkers();
}

std::vector<std::string> Lockstep::notes() const {
  std::vector<std::string> notes;
  for (const auto& [reason, rows] : plan_.leftOut) {
    notes.push_back(
        fmt::format("Whole processes alternate for {}, because {}.", someOf(rows), reason));
  }
  if (!plan_.unequal.empty()) {
    notes.push_back(fmt::format(
        "The sides cannot make the same launch of {}, so each has its own size of launch.",
        someOf(plan_.unequal)));
  }
  if (forceHostClock_) {
    notes.emplace_back("One side's events proved wrong, so the host clock times both.");
  }
  return notes;
}

}  // namespace clgauge
