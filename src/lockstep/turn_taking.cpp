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
  const auto areEnough = [&](std::size_t taken) {
    if (count) return taken == *count;
    if (taken % 2 == 1 || taken < kLeastTurns) return false;
    return taken >= kMostTurns || outOfTime() ||
           (taken % kTurnsBetweenLooks == 0 && isPrecise(turns, threshold));
  };
  for (bool aGoesFirst = false; !areEnough(turns.a.size());) {
    // Going first may help or hinder, so of any two turns each side leads one.
    aGoesFirst = turns.a.size() % 2 == 0 ? random() % 2 == 0 : !aGoesFirst;
    if (aGoesFirst) turns.a.push_back(launchA());
    turns.b.push_back(launchB());
    if (!aGoesFirst) turns.a.push_back(launchA());
  }
  return turns;
}

}  // namespace clgauge
