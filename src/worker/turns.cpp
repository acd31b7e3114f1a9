#include "worker/turns.hpp"

#include <algorithm>
#include <ctime>
#include <numeric>
#include <thread>

#include "common/median.hpp"
#include "results/turn_counter.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {
namespace {

constexpr const char* kNoRoom = "the driver has too little memory for both sides at once";

Message noTurns(const char* reason) { return {{"no_turns", reason}}; }

// Whether this process stays busy while it has nothing to do.
bool spinsWhenIdle() {
  constexpr double kShareOfACore = 0.25;
  const WallClock idle;
  const std::clock_t start = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC >
         kShareOfACore * idle.seconds();
}

// Such a row makes no launch that it can do without.
bool isCostly(const RowState& row) { return row.plan && row.plan->shape.mostRepetitions > 0; }

// Why a row that was sized alone gave no figure.
Message troubleOf(const RowState& row) {
  if (!row.omission) return noTurns("the driver's events proved wrong during the turns");
  const bool lacksRoom = row.omission->status == OmissionStatus::Unsupported ||
                         row.omission->code == ReasonCode::RefusedMemory;
  return lacksRoom ? noTurns(kNoRoom) : Message{{"omission", *row.omission}};
}

}  // namespace

RowState& TurnServer::begin(const Message& request) {
  seconds_.clear();
  RowState& row = rows_.emplace_back(RowState{findRow(catalogue(), request.at("row"))});
  row.takesTurns = true;
  return row;
}

Message TurnServer::size(RowState& row) {
  const Metric& metric = *row.metric;
  if (metric.turn == TurnUnit::Process || metric.memory == MemoryUse::Whole ||
      metric.windowSeconds > 0)
    return Sizing{};
  RowMeasurer& measurer = run_.measurer();
  measurer.prepare(row);
  Sizing sizing;
  if (const auto seconds = measurer.launchInTurn(row)) {
    const Shape& shape = row.plan->shape;
    const double again = isCostly(row) ? *seconds : measurer.launchInTurn(row).value_or(*seconds);
    sizing = {.takesTurns = true,
              .spins = spinsWhenIdle(),
              .isCostly = isCostly(row),
              .launch = row.plan->launch,
              .seconds = std::min(*seconds, again),
              .work = shape.work,
              .maxGroups = shape.maxGroups,
              .maxTrips = shape.maxTrips,
              .variants = shape.variants,
              .heldBytes = measurer.memoryHeld(),
              .keptBytes = measurer.keptBytes()};
  }
  measurer.finish(row);
  return row.omission ? Message{{"omission", *row.omission}} : Message(sizing);
}

Message TurnServer::touch(const Message& request) {
  const Metric& metric = *findRow(catalogue(), request.at("row")).metric;
  try {
    return {
        {"touched", run_.measurer().touchKeptBuffer(metric, request.at("buffer_bytes"),
                                                    request.at("offset"), request.at("bytes"))}};
  } catch (const cl::Error&) {
    return noTurns(kNoRoom);
  }
}

// A launch before the turns and one after them hold the events against the host clock.
Message TurnServer::prepare(RowState& row, const Launch& launch) {
  RowMeasurer& measurer = run_.measurer();
  row.givenLaunch = launch;
  do {
    measurer.prepare(row);
    if (!isCostly(row)) measurer.launchOnce(row);
  } while (row.startsAgain && !row.omission);
  if (row.omission) return troubleOf(row);
  if (row.plan->budget.total < measurer.budget().total || !row.givenLaunch) return noTurns(kNoRoom);
  run_.watch(row);
  return Message::object();
}

Message TurnServer::launch(RowState& row, Statistic statistic) {
  RowMeasurer& measurer = run_.measurer();
  // The other side's turn has emptied the caches and let this side's threads fall asleep. That
  // would be most of a very short launch, so one that does not count comes first.
  constexpr double kShortSeconds = 250e-6;
  const bool isShort = !seconds_.empty() && seconds_.back() < kShortSeconds;
  if (!isCostly(row) && (isShort || row.metric->memory == MemoryUse::Fixed))
    measurer.launchInTurn(row);
  std::vector<double> launches;
  while (launches.size() < row.plan->launches) {
    const auto seconds = measurer.launchInTurn(row);
    if (!seconds) return troubleOf(row);
    launches.push_back(*seconds);
  }
  const double mean =
      std::reduce(launches.begin(), launches.end()) / static_cast<double>(launches.size());
  seconds_.push_back(statistic == Statistic::Fastest ? std::ranges::min(launches) : mean);
  return {{"seconds", seconds_.back()}};
}

Message TurnServer::release(RowState& row) {
  Row measured = run_.describe(row);
  if (!isCostly(row)) run_.measurer().launchOnce(row);
  run_.measurer().finish(row);
  if (row.omission || row.startsAgain) return troubleOf(row);

  const Unit& unit = measured.unit;
  const double work = row.workPerIteration();
  std::vector<double>& turns = measured.counters[kTurnCounter];
  for (const double ofLaunch : seconds_) {
    const double seconds = ofLaunch * work / row.plan->workOfLaunch();
    measured.samples.push_back((unit.isRate() ? work / seconds : seconds) / unit.scale);
    turns.push_back(static_cast<double>(turns.size() + 1));
  }
  measured.median = medianOf(measured.samples);
  const double median = measured.median * unit.scale;
  measured.realTime = 1e9 * (unit.isRate() ? work / median : median);
  return {{"document", Json{{"benchmarks", entriesOfSamples(measured)}}.dump()}};
}

Message TurnServer::serve(const Message& request) {
  const std::string name = request.at("request");
  if (name == "size") return size(begin(request));
  if (name == "touch") return touch(request);
  if (name == "prepare") return prepare(begin(request), request.at("launch"));
  if (name == "launch" && !rows_.empty())
    return launch(rows_.back(), request.value("statistic", Statistic::Mean));
  if (name == "release" && !rows_.empty()) return release(rows_.back());
  throw std::logic_error("unexpected request " + name);
}

}  // namespace clgauge
