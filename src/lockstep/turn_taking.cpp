#include "lockstep/turn_taking.hpp"

#include <cmath>

#include "analysis/compare/interval.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLeastTurns = 6;
constexpr std::size_t kTurnsBetweenLooks = 32;
constexpr std::size_t kMostTurns = 512;
// Of the threshold: the width of the range in which the turns put their median ratio.
constexpr double kPreciseEnough = 0.4;

bool isPrecise(const Turns& turns, double threshold) {
  constexpr double kTick = 1e-12;  // a coarse timer may give 0
  std::vector<double> ratios;
  for (std::size_t turn = 0; turn < turns.a.size(); ++turn) {
    ratios.push_back(std::log((turns.b[turn] + kTick) / (turns.a[turn] + kTick)));
  }
  const Figure ratio = figureAmong(std::move(ratios));
  return ratio.most - ratio.least < kPreciseEnough * threshold;
}

}  // namespace

Turns TurnTaking::run(std::mt19937& random) const {
  Turns turns;
  const auto take = [&](bool aGoesFirst) {
    if (aGoesFirst) turns.a.push_back(launchA());
    turns.b.push_back(launchB());
    if (!aGoesFirst) turns.a.push_back(launchA());
  };
  for (;;) {
    // Going first may help or hinder, so of any two turns each side leads one.
    const bool aGoesFirst = random() % 2 == 0;
    take(aGoesFirst);
    take(!aGoesFirst);
    const std::size_t taken = turns.a.size();
    if (taken >= kMostTurns || (taken >= kLeastTurns && outOfTime())) break;
    if (taken % kTurnsBetweenLooks == 0 && isPrecise(turns, threshold)) break;
  }
  return turns;
}

}  // namespace clgauge
