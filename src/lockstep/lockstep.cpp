#include "lockstep/lockstep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lockstep/turn_taking.hpp"
#include "lockstep/whole_process.hpp"
#include "system/memory.hpp"

namespace clgauge {
namespace {

Survey surveyOf(const SetUp& setUp, const RowChoice& rows, const Supervision& supervision) {
  // Past this, the rest is left to ordinary runs, which know when to give up on a driver.
  constexpr int kMostFailures = 3;
  std::optional<TurnWorker> worker(std::in_place, setUp);
  Survey survey{rowsOf(setUp, rows, supervision), worker->device(), worker->context()};
  int failures = 0;
  for (const std::string& row : survey.rows) {
    try {
      survey.sizings[row] = worker->size(row);
    } catch (const RowOmitted& omitted) {
      survey.omitted.push_back(omitted.omission);
      if (omitted.omission.status == OmissionStatus::Unsupported) continue;
      if (++failures == kMostFailures) break;
      try {
        worker.emplace(setUp);
      } catch (const NoTurns&) {
        break;
      }
    }
  }
  return survey;
}

bool includes(const Round& round, const std::string& row) {
  return !round.rows || std::find(round.rows->begin(), round.rows->end(), row) != round.rows->end();
}

template <typename Rows>
bool hasRow(const Rows& rows, const std::string& name) {
  return std::any_of(rows.begin(), rows.end(), [&](const auto& row) { return row.name == name; });
}

std::string someOf(const std::vector<std::string>& rows) {
  if (rows.size() == 1) return std::string(briefName(rows.front()));
  return fmt::format("{} and {} more", briefName(rows.front()), rows.size() - 1);
}

}  // namespace

Lockstep::Lockstep(const SetUp& a, const SetUp& b, const RowChoice& rows, Thresholds thresholds,
                   const Supervision& supervision)
    : thresholds_(std::move(thresholds)),
      a_{a, surveyOf(a, rows, supervision)},
      b_{b, surveyOf(b, rows, supervision)},
      plan_(planTurns(a_.survey, b_.survey, availableHostMemory())) {}

std::array<Lockstep::Side*, 2> Lockstep::inOrderOf(const Round& round) {
  if (round.aGoesFirst()) return {&a_, &b_};
  return {&b_, &a_};
}

bool Lockstep::timersMayDiffer() const {
  return a_.setUp.request.settings.timer != b_.setUp.request.settings.timer;
}

// The host clock also counts the driver's calls, so a side that fell back on it would seem slower.
// A very busy host can make a worker doubt good events, so it gets more than one chance.
void Lockstep::startWorkers(const Round& round) {
  constexpr int kChances = 3;
  for (Side* side : inOrderOf(round)) side->worker.emplace(side->setUp, forceHostClock_);
  for (int chance = 1; !timersMayDiffer() && a_.worker->usesEvents() != b_.worker->usesEvents();
       ++chance) {
    forceHostClock_ = chance >= kChances;
    Side& side = a_.worker->usesEvents() == forceHostClock_ ? a_ : b_;
    side.worker.emplace(side.setUp, forceHostClock_);
  }
}

void Lockstep::stopWorkers() {
  for (Side* side : {&a_, &b_}) {
    if (side->worker) side->run.context = side->worker->context();
    side->worker.reset();
  }
}

// Some pages of a host's memory are faster than others, and a page is chosen when it is first
// touched. Filled one after the other, two buffers can differ by a tenth.
void Lockstep::touchInTurns(const RowPlan& row, const Round& round) {
  constexpr std::uint64_t kPiece = 8 * kMiB;
  auto sides = inOrderOf(round);
  for (std::uint64_t offset = 0; offset < row.bytesToTouch; offset += kPiece) {
    for (Side* side : sides) {
      const std::uint64_t bytes = std::min(kPiece, row.bytesToTouch - offset);
      if (!side->worker->touch(row.name, row.bytesToTouch, offset, bytes)) return;
    }
    std::swap(sides[0], sides[1]);
  }
}

void Lockstep::takeTurns(const RowPlan& row, const Round& round, const WallClock& settingUp) {
  touchInTurns(row, round);
  for (Side* side : inOrderOf(round)) side->worker->prepare(row.name, side == &a_ ? row.a : row.b);
  // Noisy turns are worth as much time as a fresh pair of processes would take to get this far.
  constexpr double kLeastSeconds = 1;
  constexpr double kMostSeconds = 5;
  const double seconds = std::clamp(settingUp.seconds(), kLeastSeconds, kMostSeconds);
  const WallClock clock;
  const TurnTaking turns{
      .launchA = [&] { return a_.worker->launch(); },
      .launchB = [&] { return b_.worker->launch(); },
      .outOfTime = [&] { return clock.seconds() > seconds || round.outOfTime(); },
      .threshold = thresholds_.of(row.name)};
  turns.run(random_);
  Row ofA = a_.worker->release();
  Row ofB = b_.worker->release();
  if (ofA.timer != ofB.timer && !timersMayDiffer()) {
    throw NoTurns("the events of one side proved wrong");
  }
  a_.run.rows.push_back(std::move(ofA));
  b_.run.rows.push_back(std::move(ofB));
}

void Lockstep::leaveOut(const std::vector<RowPlan>& rows, const std::string& reason) {
  for (const RowPlan& row : rows) plan_.leftOut[reason].push_back(row.name);
  std::erase_if(plan_.rows, [&](const RowPlan& row) { return hasRow(rows, row.name); });
}

// What hinders a row once may be chance, so it is tried again in fresh workers.
void Lockstep::measureRow(const RowPlan& row, const Round& round) {
  for (const bool lastTry : {false, true}) {
    const WallClock settingUp;
    if (!a_.worker) startWorkers(round);
    try {
      return takeTurns(row, round, settingUp);
    } catch (const NoTurns& hindrance) {
      if (lastTry) leaveOut({row}, hindrance.what());
      stopWorkers();
    } catch (const RowOmitted& omitted) {
      // From here on, the other side measures the row alone.
      Side& side = omitted.setUp == &a_.setUp ? a_ : b_;
      side.run.omitted.push_back(omitted.omission);
      side.survey.omitted.push_back(omitted.omission);
      std::erase_if(plan_.rows, [&](const RowPlan& other) { return other.name == row.name; });
      return stopWorkers();
    }
  }
}

RunPair Lockstep::measure(const Round& round) {
  for (Side* side : {&a_, &b_}) {
    side->run = {.context = side->survey.context, .complete = true};
    if (round.number == 1) side->run.omitted = side->survey.omitted;
  }
  std::vector<RowPlan> rows = plan_.rows;
  std::erase_if(rows, [&](const RowPlan& row) { return !includes(round, row.name); });
  auto row = rows.begin();
  try {
    for (; row != rows.end() && !round.outOfTime(); ++row) measureRow(*row, round);
  } catch (const NoTurns& whileStarting) {
    leaveOut({row, rows.end()}, whileStarting.what());
  }
  stopWorkers();
  return {std::move(a_.run), std::move(b_.run)};
}

std::vector<std::string> Lockstep::rowsLeftTo(const SetUp& setUp, const Round& round) const {
  const Survey& survey = &setUp == &a_.setUp ? a_.survey : b_.survey;
  std::vector<std::string> rows = survey.rows;
  std::erase_if(rows, [&](const std::string& row) {
    return !includes(round, row) || hasRow(plan_.rows, row) || hasRow(survey.omitted, row);
  });
  return rows;
}

std::vector<std::string> Lockstep::notes() const {
  std::vector<std::string> notes;
  for (const auto& [reason, rows] : plan_.leftOut) {
    notes.push_back(
        fmt::format("Whole processes alternate for {}, because {}.", someOf(rows), reason));
  }
  if (!plan_.unequal.empty()) {
    notes.push_back(fmt::format(
        "The set-ups cannot make the same launch of {}, so each has its own size of launch.",
        someOf(plan_.unequal)));
  }
  if (forceHostClock_) {
    notes.emplace_back("One side's events proved wrong, so the host clock times both.");
  }
  return notes;
}

}  // namespace clgauge
