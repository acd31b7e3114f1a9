#include "chain_model.hpp"

#include <fmt/format.h>

#include <cmath>

#include "metric/fixture.hpp"
#include "trial_inputs.hpp"

namespace clgauge::ops {
namespace {

// Near enough to show that a function was computed, where no bound says how well.
constexpr double kRoughly = 1.0 / 16;

}  // namespace

ChainModel::ChainModel(const Operation& operation, const Element& type, const ChainLayout& layout)
    : operation_(operation), type_(type), layout_(layout) {
  Random random;
  if (operation.traits.link == Link::Restored) {
    holdAt(operation.traits.x(type, random));
  } else {
    drawVaried(random);
    drawSteady(random);
  }
}

// With k at 0, one trip leaves the function's own bits.
void ChainModel::holdAt(Bits x) {
  const Traits& traits = operation_.traits;
  CallOperands call(operation_, type_);
  const Signature& signature = call.signature();
  const Bits y = traits.y ? signature.operands[1].encode(*traits.y) : x;
  const TrialInput input = {x, y};
  const std::array<TrialInput, kComponents> lanes = {input, input, input, input};
  const auto bitsOf = [&](const Element& of, Real value) {
    const Bits bits = of.bitsOf(of.isReal() ? of.rounded(value, traits.rules.rounding) : value);
    return type_.wrap(of.bits > type_.bits ? bits ^ bits >> of.bits / 2 : bits);
  };
  Exact v = call.read(lanes.data()).front();
  heldResult_ = bitsOf(signature.result, operation_.reference.exact(v));
  if (operation_.reference.second != nullptr) {
    heldSecond_ = bitsOf(signature.second, operation_.reference.second(v));
  }

  steady_.scalar = varied_.scalar = type_.wrap(x ^ y);
  steady_.vectors.assign(std::size_t{layout_.chains} * layout_.width, x);
  steady_.vectors.insert(steady_.vectors.end(), layout_.width, 0);
  for (std::uint32_t item = 0; item < kVariedItems; ++item) {
    varied_.vectors.insert(varied_.vectors.end(), steady_.vectors.begin(), steady_.vectors.end());
  }
}

void ChainModel::restoreFrom(std::span<const Bits> results) {
  if (operation_.traits.link != Link::Restored) return;
  const std::span k = std::span(steady_.vectors).last(layout_.width);
  for (std::size_t lane = 0; lane < k.size(); ++lane)
    k[lane] = results[lane] ^ steady_.vectors[lane];
}

void ChainModel::drawVaried(Random& random) {
  const Traits& traits = operation_.traits;
  for (std::uint32_t item = 0; item < kVariedItems; ++item) {
    for (std::uint32_t i = 0; i < (layout_.chains + 1) * layout_.width; ++i) {
      const bool isChain = i < layout_.chains * layout_.width;
      varied_.vectors.push_back((isChain ? traits.x : traits.k)(type_, random));
    }
  }
  varied_.scalar = traits.s(type_, random);
}

void ChainModel::drawSteady(Random& random) {
  const Traits& traits = operation_.traits;
  Bits k = traits.k(type_, random);
  steady_.scalar = traits.s(type_, random);
  if (traits.steady) k = steady_.scalar = type_.encode(*traits.steady);

  Lane lane(layout_.chains);
  // Products of odd numbers never reach zero.
  for (Bits& x : lane) x = traits.x(type_, random) | (operation_.reference.wraps ? 1 : 0);
  if (traits.link == Link::Packed) {
    const Bits x = lane.front();
    lane.assign(layout_.chains, x);
    k = link(x, x, 0, steady_.scalar) ^ x;
  }
  for (const Bits x : lane) steady_.vectors.insert(steady_.vectors.end(), layout_.width, x);
  steady_.vectors.insert(steady_.vectors.end(), layout_.width, k);
  afterTrips_[0] = lane;
}

Bits ChainModel::link(Bits x, Bits y, Bits k, Bits s) const {
  const Link form = operation_.traits.link;
  if (form == Link::Negated) x = type_.encode(-type_.decode(x));
  if (form == Link::SharedFactor) y = k;
  const Bits value = operation_.reference.compute({x, y, k, s, &type_});
  return form == Link::Lifted ? type_.encode(type_.decode(value) + type_.decode(k)) : value;
}

void ChainModel::advance(Lane& lane, Bits k, Bits s, std::uint32_t links) const {
  Bits* const x = lane.data();
  const std::uint32_t last = layout_.chains - 1;
  for (std::uint32_t step = 0; step < links; ++step) {
    const Bits first = x[0];
    for (std::uint32_t c = 0; c < last; ++c) x[c] = link(x[c], x[c + 1], k, s);
    x[last] = layout_.serial ? first : link(x[last], first, k, s);
  }
}

std::vector<Bits> ChainModel::variedResults() const {
  const std::size_t width = layout_.width;
  const std::size_t chains = layout_.chains;
  std::vector<Bits> results(kVariedItems * chains * width, heldResult_ ^ heldSecond_);
  if (operation_.traits.link == Link::Restored) return results;
  const std::uint32_t links = operation_.isExact(type_) ? layout_.links : 1;
  Lane lane(chains);
  for (std::size_t item = 0; item < kVariedItems; ++item) {
    for (std::size_t place = 0; place < width; ++place) {
      const Bits* in = &varied_.vectors[item * (chains + 1) * width + place];
      for (std::size_t c = 0; c < chains; ++c) lane[c] = in[c * width];
      advance(lane, in[chains * width], varied_.scalar, links);
      for (std::size_t c = 0; c < chains; ++c)
        results[(item * chains + c) * width + place] = lane[c];
    }
  }
  return results;
}

std::vector<Bits> ChainModel::steadyResults(std::uint32_t trips) {
  if (operation_.traits.link == Link::Restored) {
    return {steady_.vectors.begin(), steady_.vectors.end() - layout_.width};
  }
  const auto known = std::prev(afterTrips_.upper_bound(trips));
  std::uint32_t done = known->first;
  Lane lane = known->second;
  for (Lane before; done < trips && lane != before; ++done) {
    before = lane;
    advance(lane, steady_.vectors.back(), steady_.scalar, layout_.links);
  }
  afterTrips_[trips] = lane;
  std::vector<Bits> results;
  for (const Bits x : lane) results.insert(results.end(), layout_.width, x);
  return results;
}

void ChainModel::expect(std::span<const Bits> results, std::span<const Bits> wanted,
                        const std::function<double(double)>& allowance) const {
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (results[i] == wanted[i]) continue;
    if (!allowance) throw WrongResult("the bits of element", i, results[i], wanted[i]);
    const double got = type_.decode(results[i] ^ heldSecond_);
    const double expected = type_.decode(wanted[i] ^ heldSecond_);
    if (std::abs(got - expected) <= allowance(expected)) continue;
    if (std::isnan(got) && std::isnan(expected)) continue;
    throw WrongResult(fmt::format("element {} is {}, not within {:.2g} of {}", i, got,
                                  allowance(expected), expected));
  }
}

void ChainModel::checkVaried(std::span<const Bits> results, Profile profile) const {
  const Traits& traits = operation_.traits;
  const bool isAnyNan = traits.link == Link::Restored && traits.signature(type_).result == type_ &&
                        std::isnan(type_.decode(heldResult_));
  if (operation_.isExact(type_) && !isAnyNan) return expect(results, variedResults(), {});
  // The reference is rounded too, and in double it has the host library's error.
  const double ulps = traits.rules.ulps.of(type_, profile) + 1;
  const bool isLoose = ulps == kNoBound || traits.rules.scale != nullptr || heldSecond_ != 0;
  expect(results, variedResults(), [&](double value) {
    if (!isLoose) return ulps * static_cast<double>(type_.ulpAt(value * (1 + 0x1p-52)));
    return (value == 0 ? 1 : std::abs(value)) * kRoughly;
  });
}

// An inexact chain ends near the host's, at a fixed point or swinging between two values.
void ChainModel::checkSteady(std::span<const Bits> results, std::uint32_t trips) {
  if (operation_.isExact(type_) || operation_.traits.link == Link::Restored) {
    return expect(results, steadyResults(trips), {});
  }
  expect(results, steadyResults(trips), [](double value) { return std::abs(value) * kRoughly; });
}

std::uint32_t ChainModel::checksum(std::span<const Bits> results) const {
  std::uint32_t total = 0;
  for (std::size_t place = 0; place < layout_.width; ++place) {
    Bits hash = 0;
    for (std::size_t c = 0; c < layout_.chains; ++c) {
      const Bits value = results[c * layout_.width + place];
      hash = type_.wrap((hash ^ value ^ value >> 32U) * 149);
    }
    total += static_cast<std::uint32_t>(hash);
  }
  return total;
}

}  // namespace clgauge::ops
