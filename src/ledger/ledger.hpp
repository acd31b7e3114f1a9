#pragma once

#include <pthread.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What `bench capture` and all processes of the application share while it runs. It is shared
// memory of a fixed size, so it outlives a crash and doesn't grow with the number of launches.
namespace clgauge {

// Holds the ID of that memory.
constexpr const char* kLedgerVariable = "CLGAUGE_LEDGER";
// The name under which the interception library finds the real OpenCL loader.
constexpr const char* kRealLoader = "libclgauge-loader.so";

std::uint64_t hashOf(std::string_view bytes, std::uint64_t seed = 0);
std::uint64_t monotonicNanoseconds();

template <std::size_t kSize>
using FixedText = std::array<char, kSize>;

template <std::size_t kSize>
void assign(FixedText<kSize>& to, std::string_view text) {
  to[text.copy(to.data(), kSize - 1)] = '\0';
}

// Why a kernel's launches could not be saved.
enum class Obstacle : std::uint8_t {
  None,
  NotSelected,
  CachedBinary,
  NoSource,
  TooLarge,
  CannotWrite,
  CannotRead,
};

// The launches of a kernel that have one geometry and the same sizes of buffers.
struct ShapeTally {
  std::uint64_t shape = 0;
  std::uint64_t launches = 0;
  std::uint64_t nanoseconds = 0;
  std::uint64_t latestNanoseconds = 0;
};

// A launch whose arguments are on disk.
struct SavedLaunch {
  enum class Stage : std::uint8_t { Free, Reading, Running, Failed, Finished };

  Stage stage = Stage::Free;
  std::uint64_t folder = 0;
  std::uint64_t bytes = 0;
  std::uint64_t number = 0;  // among the kernel's launches, from 1
  std::uint64_t shape = 0;
  std::uint64_t values = 0;  // a hash of its shape and its scalar arguments
  std::uint64_t startedAt = 0;
  std::uint64_t nanoseconds = 0;
  // The durations of the latest launches with the same values, itself first.
  std::array<float, 15> repeats{};
  std::uint64_t repeatCount = 0;
  bool changedMemory = false;
};

struct KernelTally {
  std::uint64_t id = 0;  // 0 while this place is free
  std::uint64_t program = 0;
  FixedText<256> name{};
  FixedText<64> application{};
  Obstacle obstacle = Obstacle::None;
  std::uint64_t obstacleBytes = 0;  // of the binary, or of the launch that is too large

  std::uint64_t launches = 0;
  std::uint64_t lastFinished = 0;  // the highest number of a launch that was seen to finish
  std::uint64_t timed = 0;
  std::uint64_t nanoseconds = 0;
  std::uint64_t firstNanoseconds = 0;
  std::uint64_t failedLaunch = 0;
  std::array<bool, 2> wasTooSlow{};  // to wait for a saved launch's inputs, and for its outputs
  std::uint64_t latestValues = 0;
  std::uint64_t nanosecondsWhenDue = 0;
  std::uint64_t shapesSeen = 0;
  std::array<ShapeTally, 16> shapes{};
  std::array<std::uint64_t, 80> timeByDuration{};  // in steps of half an octave
  std::array<SavedLaunch, 5> saved{};

  // How much it is worth to save a launch.
  enum class Interest { Little, NewValues, Due };

  Interest countLaunch(std::uint64_t shape, std::uint64_t values);
  void addTime(std::uint64_t number, std::uint64_t shape, std::uint64_t values,
               std::uint64_t duration);

  // Timing a launch costs a GPU's driver microseconds. So most repeats of a short launch, once
  // there have been many, get the time of the last one that was timed. True if the latest launch
  // did.
  bool assumeTime(std::uint64_t shape);

  // Leaves the first launch out where there are enough, since that is so often a warm-up.
  std::uint64_t timeOfShape(std::uint64_t shape) const;

  // Places in `saved` of the launches that finished, the most typical first. That is one of the
  // shape and about the duration in which the kernel spent most time, and otherwise the latest.
  std::vector<std::size_t> typicalFirst() const;

  // The first of those that changed some memory. A search may find something only now and then, and
  // a launch that found nothing can't be verified.
  const SavedLaunch* typicalWithEffect() const;

  // A place for one more: a free one, or that of the launch which matters least. Null if too few
  // have finished.
  SavedLaunch* placeToSave();
};

struct Ledger {
  pthread_mutex_t mutex{};
  FixedText<4096> folder{};
  FixedText<4096> kernelPattern{};
  std::uint64_t maxBytes = 0;
  std::uint64_t top = 0;
  std::uint64_t saveFrom = 0;  // every launch of a kernel from this one on is saved; 0 for none

  std::uint64_t usedBytes = 0;
  std::uint64_t foldersMade = 0;
  std::uint64_t kernelCount = 0;
  std::uint64_t lastLaunchAt = 0;
  int writeError = 0;
  bool isClosed = false;  // the application has ended, though a child of it may live on
  bool sawOpenCl = false;
  bool sawFailure = false;
  KernelTally others;                           // all that `kernels` has no place for
  std::array<KernelTally, 4096> kernels;        // the first `kernelCount`
  std::array<std::uint16_t, 8192> placeOfId{};  // a hash table of places in `kernels`, plus 1

  // A new kernel's `id` is still 0.
  KernelTally& tallyOf(std::uint64_t id);

  // Frees the place of a saved launch, and adds its folder to those that the caller must delete.
  void drop(SavedLaunch& launch, std::vector<std::uint64_t>& toDelete);

  // Counts `bytes` as used, if they fit once launches that matter less than one of `kernel` with
  // this shape are dropped. Otherwise it changes nothing.
  bool reserve(std::uint64_t bytes, const KernelTally* kernel, std::uint64_t shape,
               std::vector<std::uint64_t>& toDelete);

  std::string launchFolder(std::uint64_t number) const;
  std::string programFolder(std::uint64_t program) const;
};

// Holds the ledger's mutex, even if its last holder died.
class LedgerLock {
 public:
  explicit LedgerLock(Ledger& ledger);
  LedgerLock(const LedgerLock&) = delete;
  LedgerLock& operator=(const LedgerLock&) = delete;
  ~LedgerLock();

 private:
  pthread_mutex_t& mutex_;
};

}  // namespace clgauge
