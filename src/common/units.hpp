#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clgauge {

constexpr std::uint64_t kKiB = 1024;
constexpr std::uint64_t kMiB = 1024 * kKiB;
constexpr std::uint64_t kGiB = 1024 * kMiB;

enum class Quantity { ByteRate, FlopRate, OperationRate, Time, Bytes, Number };

struct Unit {
  std::string_view name;
  Quantity quantity;
  double scale;  // in bytes, flops or operations a second; in seconds; in bytes; or 1

  bool higherIsBetter() const { return quantity != Quantity::Time; }
  // `per_cycle` counts a multiply-add as one element, and a flop rate counts it twice.
  double countPerElement() const { return quantity == Quantity::FlopRate ? 2 : 1; }
  // A size or a count describes a device, and is neither better nor worse than another.
  bool isSpeed() const { return quantity != Quantity::Bytes && quantity != Quantity::Number; }
  bool isRate() const { return isSpeed() && quantity != Quantity::Time; }
  bool operator==(const Unit&) const = default;
};

// The units that results are given in.
namespace units {
constexpr Unit kGBps{"GB/s", Quantity::ByteRate, 1e9};
constexpr Unit kGFlops{"GFLOP/s", Quantity::FlopRate, 1e9};
constexpr Unit kGOps{"GOP/s", Quantity::OperationRate, 1e9};
constexpr Unit kMilliseconds{"ms", Quantity::Time, 1e-3};
constexpr Unit kMicroseconds{"us", Quantity::Time, 1e-6};
constexpr Unit kNanoseconds{"ns", Quantity::Time, 1e-9};
constexpr Unit kKibibytes{"KiB", Quantity::Bytes, 1024};
constexpr Unit kFlopsPerByte{"FLOP/B", Quantity::Number, 1};
constexpr Unit kBanks{"banks", Quantity::Number, 1};
constexpr Unit kItems{"items", Quantity::Number, 1};
}  // namespace units

// One of the units above, by its exact name.
std::optional<Unit> resultUnit(std::string_view name);

// "512M" and "2GiB" count in powers of 1024, "2GB" in powers of 1000.
std::optional<std::uint64_t> parseByteSize(std::string_view text);

// "256 MiB", "1.5 GiB".
std::string formatByteSize(std::uint64_t bytes);

// Four significant digits or all whole ones, with no exponent: "66,650", "55.30", "0.6012".
std::string formatFigure(double value);

// For showing a rate below 1 with a smaller prefix: 0.008 GOP/s is 8 MOP/s. Any other figure keeps
// its unit.
struct Prefixed {
  double value = 0;
  std::string unit;
};
Prefixed withFittingPrefix(double value, const Unit& unit);

}  // namespace clgauge
