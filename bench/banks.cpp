#include <fmt/format.h>

#include <array>

#include "bench/support/curve_shapes.hpp"
#include "bench/support/tiles.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

// kernels/banks.cl explains the terms.
constexpr std::array<std::uint32_t, 9> kStrides = {1, 2, 3, 4, 8, 16, 32, 33, 64};
constexpr std::uint32_t kWave = 64;
constexpr std::uint32_t kSlots = 32;
constexpr std::uint32_t kSlotGap = 3;
constexpr std::uint32_t kWords = (kWave - 1) * kStrides.back() + 2 * kSlots * kSlotGap;

std::uint32_t groupSizeFor(const DeviceFacts& facts) {
  const std::uint32_t groupSize = groupSizeUpTo(facts, facts.isCpu() ? kWave : 256);
  const std::uint64_t needed = (kWords + groupSize) * sizeof(cl_uint);
  if (facts.localMemory != 0 && facts.localMemory < needed) {
    throw Unsupported(fmt::format("needs {} of local memory, and the device has {}",
                                  formatByteSize(needed), formatByteSize(facts.localMemory)));
  }
  return groupSize;
}

class ReadBanks : public Fixture {
 public:
  ReadBanks(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        stride_(row.number("stride")),
        groups_(fullGrid(device.facts()).groups),
        sums_(device, groups_) {
    kernel_ = device.kernel(
        {.file = "banks.cl",
         .name = "read_banks",
         .groupSize = groupSizeFor(device.facts()),
         .defines = {
             {"WAVE", kWave}, {"SLOTS", kSlots}, {"SLOT_GAP", kSlotGap}, {"WORDS", kWords}}});
  }

  Shape shape() const override {
    return {.work = static_cast<double>(sizeof(cl_uint) * kSlots * kernel_.groupSize),
            .maxGroups = groups_,
            .maxTrips = kMostTrips,
            .variants = {fmt::format("groups of {}", kernel_.groupSize)},
            .groupSize = kernel_.groupSize,
            .brief = suitsBriefLaunches(device_.facts())};
  }

  Events launch(const Launch& launch) override {
    return {enqueue(launch.groups, sums_.buffer(), stride_, cl_uint{1}, launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    const std::uint32_t sum = (launch.trips + 1) / 2 * sumOfTrip(0, launch.salt) +
                              launch.trips / 2 * sumOfTrip(kSlots, launch.salt);
    sums_.expect({0, launch.groups}, launch.salt, [&](std::uint32_t) { return sum; });
  }

 private:
  std::uint32_t sumOfTrip(std::uint32_t firstSlot, std::uint32_t salt) const {
    std::uint32_t sum = 0;
    for (std::uint32_t item = 0; item < kernel_.groupSize; ++item) {
      for (std::uint32_t slot = firstSlot; slot < firstSlot + kSlots; ++slot) {
        sum += scramble(item % kWave * stride_ + slot * kSlotGap + salt);
      }
    }
    return sum;
  }

  std::uint32_t stride_;
  std::uint32_t groups_;
  GroupSums sums_;
};

std::vector<std::uint64_t> strides() { return {kStrides.begin(), kStrides.end()}; }

CLGAUGE_REGISTER_F(ReadBanks, lmem_conflict, Family::Memory)
    ->Args("stride", strides())
    ->WorkPerIteration(kGiB)
    ->LimitedBy(Resource::LocalMemory)
    ->NoPassMark()
    ->RowPassMark("stride", {1}, 0.35)
    ->Chart(charts::kBankConflicts)
    ->Derive([](const Result& run) { return bankFigures(run, "lmem_conflict", strides()); })
    ->Measures("What bank conflicts cost in local memory.")
    ->Method(
        "Neighbouring work-items read 4-byte words `stride` apart, and the host checks their sums. "
        "The rate halves with each doubling of `stride`, until that equals the number of banks. "
        "Odd strides cost nothing. A CPU has the same rate at every stride.");

}  // namespace
}  // namespace clgauge
