#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "device/facts.hpp"
#include "results/row_name.hpp"

// How kernels/flops.cl is specialised for a kind of number and a device, and what it must return.
namespace clgauge {

enum class Number { Half, Float, Double, Int8, Int16, Int24, Int32, Int64, Dot8 };

// One way to write the multiply-add.
struct ChainForm {
  std::string name;      // for the label
  std::string function;  // in the kernel
  std::uint32_t width = 1;
  std::uint32_t chains = 1;
  std::uint32_t links = 1;  // of each chain in one trip
  // The links that count up. The rest count down, because a half is exact only up to 2,048.
  std::uint32_t rises = 1;
  bool ownAddend = false;    // the addend is in a register of its own, and not the factor's
  bool mayNotBuild = false;  // some drivers lack its function, and another form stands in
  std::string options;       // for the compiler

  std::uint32_t lanes() const { return chains * width; }
  std::uint32_t countPerTrip() const { return 2 * rises - links; }
};

class ChainPlan {
 public:
  static constexpr std::uint32_t kStarts = 128;
  using Counts = std::array<std::uint32_t, kStarts>;

  // Without a width, the one that suits the device.
  ChainPlan(const DeviceFacts& facts, Number number, std::optional<std::uint32_t> width);

  // The likeliest first. All do the same work in a trip.
  const std::vector<ChainForm>& forms() const { return forms_; }
  // Asks only about forms that may not build.
  void dropUnless(const std::function<bool(const ChainForm&)>& builds);
  Parameters defines(const ChainForm& form) const;
  std::uint32_t factor() const;
  std::uint32_t addend() const;

  double operationsPerTrip() const;  // of one work-item
  std::uint32_t mostTrips() const;
  // What the first work-items return; the rest repeat them.
  Counts counts(const ChainForm& form, std::uint32_t salt, std::uint32_t trips) const;

 private:
  Number number_;
  std::vector<ChainForm> forms_;
};

}  // namespace clgauge
