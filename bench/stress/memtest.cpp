#include <fmt/format.h>

#include <algorithm>

#include "bench/support/pattern.hpp"
#include "bench/support/tile_layout.hpp"
#include "fault_log.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

// One trip through all the buffers. A word's contents are its own value, xor `mask`.
struct Pass {
  enum class Action { Write, Read, ReadAndInvert };

  Action action = Action::Write;
  std::uint32_t mask = 0;
  bool descending = false;
};

std::vector<Pass> passesOf(std::string_view pattern) {
  using enum Pass::Action;
  constexpr std::uint32_t kAll = 0xFFFFFFFF;
  // Each cell changes both ways while those before it have, and those after it have not.
  if (pattern == "inversions") {
    return {{Write, 0},
            {ReadAndInvert, 0},
            {ReadAndInvert, kAll},
            {ReadAndInvert, 0, true},
            {ReadAndInvert, kAll, true},
            {Read, 0}};
  }
  // With their complements, the stripes give any two bits of a word all four pairs of values.
  std::vector<std::uint32_t> masks = {0};
  if (pattern == "stripes") masks = {0, 0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF};
  std::vector<Pass> passes;
  for (const std::uint32_t mask : masks) {
    passes.insert(passes.end(), {{Write, mask}, {Read, mask}, {Write, ~mask}, {Read, ~mask}});
  }
  return passes;
}

// The driver keeps some of a card's memory, and one that is asked for all of it may move buffers
// to the host instead of refusing.
std::uint64_t bytesToTest(const DeviceAccess& device) {
  const std::uint64_t all = device.facts().globalMemory;
  if (device.facts().sharesHostMemory || all == 0) return device.memoryLeft();
  const std::uint64_t forTheDriver = std::max(all / 100 * 3, std::min(512 * kMiB, all / 4));
  return std::min(device.memoryLeft(), all - forTheDriver);
}

// A launch covers one buffer, so slow memory gets smaller ones.
std::uint64_t largestBuffer(const DeviceFacts& facts) {
  const std::uint64_t wanted = facts.sharesHostMemory ? 256 * kMiB : kGiB;
  return facts.maxAllocation == 0 ? wanted : std::min(wanted, facts.maxAllocation);
}

// For reads too: with more than one vector for each item, an H100 inverts a fifth slower or worse.
TileLayout layoutFor(const DeviceFacts& facts, std::uint64_t granule) {
  return contiguousLayout(facts, Access::Write, facts.isCpu() ? 16 : 4, granule);
}

bool isOutOfMemory(const cl::Error& error) {
  return error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_RESOURCES ||
         error.err() == CL_OUT_OF_HOST_MEMORY;
}

class MemoryTest : public Fixture {
 public:
  MemoryTest(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        addressed_(row.text("pattern") == "address"),
        passes_(passesOf(row.text("pattern"))),
        granule_(device.workingSet().granule),
        layout_(layoutFor(device.facts(), granule_)),
        writer_(build("write_words")),
        tester_(build("test_words")) {
    allocate();
  }

  Shape shape() const override {
    const WorkingSet set = workingSetOf(device_.facts(), bytes_);
    const double covered = static_cast<double>(bytes_) /
                           static_cast<double>(std::max(bytes_, device_.facts().globalMemory));
    // A run leaves a quarter of the host's memory to the system.
    const double testable = device_.facts().sharesHostMemory ? 0.75 : 1;
    const auto inverting = std::ranges::count(passes_, Pass::Action::ReadAndInvert, &Pass::action);
    return {
        .work = static_cast<double>(bytes_ * (passes_.size() + inverting)),
        .span = Span::FirstToLast,
        .label = fmt::format("covers {:.1f}% of the device's memory; {}; in {} {}{}", 100 * covered,
                             set.label(), parts_.size(), parts_.size() == 1 ? "buffer" : "buffers",
                             refused_ ? "; the driver refused more" : ""),
        .mayFitCache = set.mayFitCache,
        .workingSetBytes = bytes_,
        .counters = {{"memory_covered", covered}, {"memory_testable", testable}}};
  }

  void prepare(const Launch& launch) override {
    const std::vector<FaultLog> empty = {{.vectorsRead = launch.salt}};
    for (const Part& part : parts_) device_.write(part.log, empty);
  }

  // The wait after each pass keeps all of a slow device's passes from counting against one timeout.
  Events launch(const Launch& launch) override {
    Events events;
    for (const Pass& pass : passes_) {
      if (!events.empty()) DeviceContext::wait({events.back()});
      for (std::size_t turn = 0; turn < parts_.size(); ++turn) {
        const std::size_t number = pass.descending ? parts_.size() - 1 - turn : turn;
        events.push_back(start(pass, number, scramble(launch.salt)));
      }
    }
    return events;
  }

  void check(const Launch& launch) override {
    const std::size_t reads =
        passes_.size() - std::ranges::count(passes_, Pass::Action::Write, &Pass::action);
    std::vector<FaultLog> logs;
    for (const Part& part : parts_) {
      const FaultLog log = device_.read<FaultLog>(part.log, 1).front();
      const std::uint32_t counted = log.vectorsRead - launch.salt;
      const std::uint32_t vectors = reads * part.bytes / (layout_.width * sizeof(cl_uint));
      if (counted != vectors)
        throw WrongResult("the count of reads from buffer", logs.size(), counted, vectors);
      logs.push_back(log);
    }
    if (const auto faults = describeFaults(logs))
      throw WrongResult(*faults, ReasonCode::MemoryFault);
  }

 private:
  struct Part {
    cl::Buffer log;
    cl::Buffer data;
    std::uint64_t bytes;
  };

  Kernel build(const char* name) {
    return device_.kernel({.file = "memtest.cl",
                           .name = name,
                           .groupSize = layout_.groupSize,
                           .defines = {{"WIDTH", layout_.width},
                                       {"RUNS", layout_.runs},
                                       {"STEPS", layout_.steps},
                                       {"STREAMING", device_.facts().isCpu()},
                                       {"LOG_ENTRIES", FaultLog::kEntries}}});
  }

  // Takes what there is: another process may hold some of the memory.
  void allocate() {
    const std::uint64_t wanted = bytesToTest(device_);
    const std::uint64_t largest = std::min(wanted, largestBuffer(device_.facts()));
    for (std::uint64_t most = largest; most >= largest / 16;) {
      const std::uint64_t room = device_.memoryLeft() - std::min(device_.memoryLeft(), kKiB);
      const std::uint64_t bytes = std::min({most, wanted - bytes_, room}) / granule_ * granule_;
      if (bytes == 0) return;
      try {
        addPart(bytes);
      } catch (const cl::Error& error) {
        if (!isOutOfMemory(error) || parts_.empty()) throw;
        refused_ = true;
        most = bytes / 2;
      }
    }
  }

  // Some drivers allocate a buffer only when it is first used.
  void addPart(std::uint64_t bytes) {
    const Part part{device_.buffer(sizeof(FaultLog)), device_.buffer(bytes), bytes};
    const cl_uint zero = 0;
    DeviceContext::wait({device_.launch(writer_, 1, part.data, zero, zero, zero, zero)});
    parts_.push_back(part);
    bytes_ += bytes;
  }

  cl::Event start(const Pass& pass, cl_uint number, cl_uint seed) {
    const Part& part = parts_[number];
    if (pass.action == Pass::Action::Write) {
      return device_.launch(writer_, part.bytes / layout_.bytes(), part.data, number,
                            cl_uint{addressed_}, seed, pass.mask);
    }
    return device_.launch(tester_, part.bytes / layout_.bytes(), part.data, number,
                          cl_uint{addressed_}, seed, pass.mask,
                          cl_uint{pass.action == Pass::Action::ReadAndInvert},
                          cl_uint{pass.descending}, part.log);
  }

  bool addressed_;
  std::vector<Pass> passes_;
  std::uint64_t granule_;
  TileLayout layout_;
  Kernel writer_;
  Kernel tester_;
  std::vector<Part> parts_;
  std::uint64_t bytes_ = 0;
  bool refused_ = false;
};

CLGAUGE_REGISTER_F(MemoryTest, memtest, Family::Stress)
    ->Args("pattern", {"address", "random", "stripes", "inversions"})
    ->Headline()
    ->OnlyByName()
    ->WholeMemory()
    ->WorkPerIteration(kMiB)
    ->LimitedBy(Resource::GlobalMemory)
    ->NoPassMark()
    ->Measures("A test of nearly all of the device's memory, and the rate at which it runs.")
    ->Method(
        "All the buffers are written before any is read, and then every word is compared. Every "
        "pattern finds stuck bits, and two addresses that are the same memory. `address` gives "
        "each word its own address, and `random` gives it noise; both then write the complement. "
        "`stripes` finds coupled bits, by giving every two bits of a word all four pairs of "
        "values. `inversions` finds writes that disturb another address. It reads and complements "
        "each word, twice going up through memory and twice going down, in roughly that order. "
        "Bytes read and bytes written both count.");

}  // namespace
}  // namespace clgauge
