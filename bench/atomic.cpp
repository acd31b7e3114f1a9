#include <fmt/format.h>

#include "bench/support/curve.hpp"
#include "bench/support/features.hpp"
#include "bench/support/tiles.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

// Odd, so that a count keeps its low bits.
constexpr std::uint32_t kAddsPerTrip = 7;

class Atomics : public Fixture {
 public:
  static std::unique_ptr<Fixture> make(DeviceAccess& device, const RowName& row);

  Atomics(DeviceAccess& device, const char* kernel, std::uint32_t spread)
      : Fixture(device), spread_(spread), grid_(device.fullGrid(sizeof(cl_uint) * (spread + 1))) {
    kernel_ = device.kernel({.file = "atomic.cl",
                             .name = kernel,
                             .groupSize = grid_.groupSize,
                             .defines = {{"ADDS", kAddsPerTrip}}});
  }

  Shape shape() const override {
    return {.work = static_cast<double>(kAddsPerTrip * grid_.groupSize),
            .maxGroups = grid_.groups,
            .maxTrips = kMostTrips,
            .variants = {fmt::format("groups of {}", grid_.groupSize)},
            .groupSize = grid_.groupSize};
  }

 protected:
  Events launchOn(const cl::Buffer& results, const Launch& launch) {
    return {enqueue(launch.groups, results, spread_, cl_uint{0}, launch.salt, launch.trips)};
  }

  static std::uint32_t addedBy(std::uint32_t firstItem, std::uint32_t items, const Launch& launch) {
    std::uint32_t sum = 0;
    for (std::uint32_t item = 0; item < items; ++item) sum += oddKey(firstItem + item, launch.salt);
    return sum * kAddsPerTrip * launch.trips;
  }

  std::uint32_t spread_;
  Grid grid_;
};

class GlobalAtomics : public Atomics {
 public:
  // A CPU's cores would contend for a cache line, and its prefetcher for a pair of them.
  GlobalAtomics(DeviceAccess& device, bool contended)
      : Atomics(device, "add_global", contended ? 0 : (device.facts().isCpu() ? 32 : 1)),
        counters_(device.buffer(wordsFor(grid_.groups) * sizeof(cl_uint))) {}

  void prepare(const Launch& launch) override {
    device_.write(counters_, std::vector(wordsFor(launch.groups), launch.salt));
  }

  Events launch(const Launch& launch) override { return launchOn(counters_, launch); }

  void check(const Launch& launch) override {
    expectEach("the counter at word", device_.read(counters_, wordsFor(launch.groups)),
               [&](std::uint32_t word) { return launch.salt + addedAt(word, launch); });
  }

 private:
  std::size_t wordsFor(std::size_t groups) const {
    return (groups * grid_.groupSize - 1) * spread_ + 1;
  }

  std::uint32_t addedAt(std::uint32_t word, const Launch& launch) const {
    if (spread_ == 0) return addedBy(0, launch.groups * grid_.groupSize, launch);
    return word % spread_ == 0 ? addedBy(word / spread_, 1, launch) : 0;
  }

  cl::Buffer counters_;
};

class LocalAtomics : public Atomics {
 public:
  LocalAtomics(DeviceAccess& device, bool contended)
      : Atomics(device, "add_local", contended ? 0 : 1), sums_(device, grid_.groups) {}

  Events launch(const Launch& launch) override { return launchOn(sums_.buffer(), launch); }

  void check(const Launch& launch) override {
    sums_.expect({0, launch.groups}, launch.salt, [&](std::uint32_t group) {
      const std::uint32_t first = group * grid_.groupSize;
      if (spread_ == 0) return weighed(addedBy(first, grid_.groupSize, launch), 0);
      std::uint32_t sum = 0;
      for (std::uint32_t item = 0; item < grid_.groupSize; ++item) {
        sum += weighed(addedBy(first + item, 1, launch), item);
      }
      return sum;
    });
  }

 private:
  GroupSums sums_;
};

std::unique_ptr<Fixture> Atomics::make(DeviceAccess& device, const RowName& row) {
  const bool contended = row.number("contended") != 0;
  if (row.text("space") == "global") return std::make_unique<GlobalAtomics>(device, contended);
  return std::make_unique<LocalAtomics>(device, contended);
}

enum class Atomic { Add, Exchange };

// Atomics of one work-item, each of which waits for the one before.
template <typename Word>
class AtomicChain : public Fixture {
 public:
  // A GPU does a global atomic in whichever slice of its last cache has the address, near or far.
  // So the counters have a line each.
  AtomicChain(DeviceAccess& device, const RowName& row, Atomic operation)
      : Fixture(device),
        exchanges_(operation == Atomic::Exchange),
        spread_(row.text("space") == "global" ? 128 / sizeof(Word) : 1),
        words_(kCounters * spread_ + 1),
        buffer_(device.buffer(words_.size() * sizeof(Word))) {
    const Feature* feature = sizeof(Word) == 8 ? requireLongAtomics(device.facts()) : nullptr;
    kernel_ = device.kernel({.file = "atomic.cl",
                             .name = "chain_" + row.text("space"),
                             .defines = {{"BITS", 8 * sizeof(Word)},
                                         {"EXCHANGES", exchanges_},
                                         {"ADDRESS_WAITS", device.facts().isCpu() && spread_ == 1},
                                         {"COUNTERS", kCounters},
                                         {"UNROLLED", kUnrolled},
                                         {"SPREAD", spread_}},
                             .feature = feature});
  }

  Shape shape() const override {
    return {.work = kCounters,
            .maxTrips = kMostTrips / (kCounters / kUnrolled + 1),
            .label = fmt::format("{} counters in turn", kCounters)};
  }

  void prepare(const Launch& launch) override {
    for (std::uint32_t at = 0; at < words_.size(); ++at) words_[at] = noise(at, launch);
    if (exchanges_) {
      for (std::uint32_t c = 0; c < kCounters; ++c)
        words_[c * spread_] = words_.back() + c * stepOf(launch);
    }
    device_.write(buffer_, words_);
  }

  Events launch(const Launch& launch) override {
    return {enqueue(1, buffer_, stepOf(launch), Word{0}, launch.trips)};
  }

  void check(const Launch& launch) override {
    if (exchanges_) {
      const Word rise = stepOf(launch) * kCounters * launch.trips;
      for (std::uint32_t c = 0; c <= kCounters; ++c) words_[c * spread_] += rise;
    } else {
      repeatAdds(launch.trips);
    }
    expectEach("the counter at word", device_.read<Word>(buffer_, words_.size()),
               [&](std::size_t at) { return words_[at]; });
  }

 private:
  static constexpr std::uint32_t kCounters = 128;
  static constexpr std::uint32_t kUnrolled = 8;

  static Word noise(std::uint32_t index, const Launch& launch) {
    return static_cast<Word>(oddKey(index, launch.salt) * std::uint64_t{0x9E3779B97F4A7C15});
  }
  static Word stepOf(const Launch& launch) { return noise(~0U, launch); }

  void repeatAdds(std::uint32_t trips) {
    Word* const last = &words_.back();
    Word operand = *last;
    for (std::uint32_t trip = 0; trip < trips; ++trip) {
      for (Word* counter = words_.data(); counter != last; counter += spread_) {
        *counter += operand;
        operand = *counter - operand;
      }
    }
    *last = operand;
  }

  bool exchanges_;
  std::size_t spread_;
  std::vector<Word> words_;
  cl::Buffer buffer_;
};

struct Exchanges {
  static std::unique_ptr<Fixture> make(DeviceAccess& device, const RowName& row) {
    if (row.number("bits") == 64)
      return std::make_unique<AtomicChain<cl_ulong>>(device, row, Atomic::Exchange);
    return std::make_unique<AtomicChain<cl_uint>>(device, row, Atomic::Exchange);
  }
};

// The headline is of global memory, so the summary gets the local row as `METRIC_local`.
auto localFigure(const std::string& metric, const std::string& row) {
  return [=](const Result& result) {
    const Row* local = result.findRow(RowName::parse(metric + "/" + row).full());
    return local == nullptr ? std::vector<Headline>()
                            : std::vector{figureAt(metric + "_local", *local)};
  };
}

CLGAUGE_REGISTER_F(Atomics, atomic_add, Family::Memory)
    ->Rows({{{{"space", "global"}, {"contended", 0U}}, RowUse::Headline},
            {{{"space", "global"}, {"contended", 1U}}},
            {{{"space", "local"}, {"contended", 0U}}},
            {{{"space", "local"}, {"contended", 1U}}}})
    ->Unit(units::kGOps)
    ->WorkPerIteration(1e6)
    ->SampleRows({1, 3})
    ->PassMark(0.50)
    ->Measures("32-bit atomic adds in global and local memory, with and without contention.")
    ->Method(
        "Each work-item adds its own random number over and over, ignoring the old value. With "
        "`contended:0`, each has its own counter. With `contended:1`, the whole device shares one "
        "counter in global memory, or each work-group shares one in local memory. A CPU runs a "
        "group on one core, so its two local rows are alike. The host checks the totals.");

CLGAUGE_REGISTER_F(AtomicChain<cl_uint>, atomic_latency, Family::Memory, Atomic::Add)
    ->Args("space", {"global", "local"})
    ->Headline("space", {"global"})
    ->SampleRows({0, 1})
    ->Unit(units::kNanoseconds)
    ->PerCycle()
    ->PassMark(0.50)
    ->Derive(localFigure("atomic_latency", "space:local"))
    ->Measures("The time of one 32-bit atomic add whose result is waited for.")
    ->Method(
        "One work-item goes round 128 counters, and adds to each the value that it found in the "
        "one "
        "before. In global memory each has its own cache line, so the figure is the mean over a "
        "GPU's "
        "near and far cache slices. The host repeats the adds, and checks every counter.");

CLGAUGE_REGISTER_F(Exchanges, atomic_exchange, Family::Memory)
    ->Rows({{{{"space", "global"}, {"bits", 32U}}, RowUse::Headline},
            {{{"space", "global"}, {"bits", 64U}}},
            {{{"space", "local"}, {"bits", 32U}}},
            {{{"space", "local"}, {"bits", 64U}}}})
    ->SampleRows({0, 3})
    ->Unit(units::kNanoseconds)
    ->PerCycle()
    ->PassMark(0.50)
    ->Derive(localFigure("atomic_exchange", "space:local/bits:32"))
    ->Measures("The time of one compare-and-exchange that succeeds, of 32 or 64 bits.")
    ->Method(
        "As `atomic_latency`. The value that an exchange expects is the result of the one before "
        "plus "
        "a constant, so the time includes an add. The counters show that every exchange "
        "succeeded.");

}  // namespace
}  // namespace clgauge
