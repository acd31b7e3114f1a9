#pragma once

#include <map>

#include "chain_layout.hpp"

namespace clgauge::ops {

// What a launch starts from. Each work-item has its chains and then k, each a vector of lanes.
struct ChainInputs {
  std::vector<Bits> vectors;
  Bits scalar = 0;
};

// kernels/op_chains.cl on the host: its inputs, and what must come of them.
class ChainModel {
 public:
  static constexpr std::uint32_t kVariedItems = 16;

  // Keeps a reference to `operation`.
  ChainModel(const Operation& operation, const Element& type, const ChainLayout& layout);

  // For one trip that shows the work of every chain. Unless they are restored, every lane of
  // kVariedItems work-items differs.
  const ChainInputs& varied() const { return varied_; }
  std::vector<Bits> variedResults() const;
  void checkVaried(std::span<const Bits> results, Profile profile = Profile::Full) const;
  // A restored chain needs the device's own bits of that trip, before it can be timed.
  void restoreFrom(std::span<const Bits> results);

  // For timed launches. All work-items and lanes are alike, so that the host can follow them.
  const ChainInputs& steady() const { return steady_; }
  std::vector<Bits> steadyResults(std::uint32_t trips);
  void checkSteady(std::span<const Bits> results, std::uint32_t trips);

  // What a work-item with these results adds to its group's sum.
  std::uint32_t checksum(std::span<const Bits> results) const;

 private:
  using Lane = std::vector<Bits>;  // one value of each chain

  Bits link(Bits x, Bits y, Bits k, Bits s) const;
  void advance(Lane& lane, Bits k, Bits s, std::uint32_t links) const;
  void holdAt(Bits x);
  void drawVaried(Random& random);
  void drawSteady(Random& random);
  // With no allowance, the bits must be the same.
  void expect(std::span<const Bits> results, std::span<const Bits> wanted,
              const std::function<double(double)>& allowance) const;

  const Operation& operation_;
  Element type_;
  ChainLayout layout_;
  ChainInputs varied_;
  ChainInputs steady_;
  // The two results of a restored chain's function, as its link narrows them.
  Bits heldResult_ = 0;
  Bits heldSecond_ = 0;
  std::map<std::uint32_t, Lane> afterTrips_;
};

}  // namespace clgauge::ops
