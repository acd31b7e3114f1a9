#include "ledger/ledger.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <ctime>
#include <tuple>

namespace clgauge {
namespace {

constexpr std::uint64_t kShapesSavedAtOnce = 4;
constexpr std::uint64_t kLaunchesAllTimed = 1000;
constexpr std::uint64_t kShortNanoseconds = 100'000;
constexpr std::uint64_t kEnoughToSpareTheFirst = 3;

std::size_t stepOf(std::uint64_t duration) {
  const std::uint64_t bounded = std::clamp<std::uint64_t>(duration, 2, std::uint64_t{1} << 39U);
  const std::size_t octave = std::bit_width(bounded) - 1;
  return 2 * octave + ((bounded >> (octave - 1)) & 1U);
}

// 2, 4, 8, 16, 64, 256 and so on: a dozen saves in a million launches.
bool isMilestone(std::uint64_t count) {
  return std::has_single_bit(count) && (count <= 16 || std::countr_zero(count) % 2 == 0);
}

std::uint64_t timeNear(const KernelTally& kernel, std::uint64_t duration) {
  const std::size_t step = stepOf(duration);
  return kernel.timeByDuration[step - 1] + kernel.timeByDuration[step] +
         kernel.timeByDuration[step + 1];
}

// What may be dropped for another launch, in the order in which it goes.
enum class Worth { Spare, BeyondTop, Cheaper, Outdated, Kept };

Worth worthOfBest(const Ledger& ledger, const KernelTally& owner, const SavedLaunch& launch,
                  const KernelTally* asking, std::uint64_t shape) {
  if (asking == &owner) {
    return owner.timeOfShape(shape) >= owner.timeOfShape(launch.shape) ? Worth::Outdated
                                                                       : Worth::Kept;
  }
  const std::uint64_t costlier = std::count_if(
      ledger.kernels.begin(), ledger.kernels.begin() + ledger.kernelCount,
      [&](const KernelTally& other) {
        return other.obstacle == Obstacle::None && other.nanoseconds > owner.nanoseconds;
      });
  if (costlier >= ledger.top) return Worth::BeyondTop;
  const bool askerIsCostlier = asking != nullptr && asking->nanoseconds > owner.nanoseconds;
  return askerIsCostlier ? Worth::Cheaper : Worth::Kept;
}

}  // namespace

std::uint64_t hashOf(std::string_view bytes, std::uint64_t seed) {
  return (std::hash<std::string_view>()(bytes) ^ std::rotl(seed, 27)) * 0x9E3779B97F4A7C15U;
}

std::uint64_t monotonicNanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * std::uint64_t{1'000'000'000} + now.tv_nsec;
}

KernelTally::Interest KernelTally::countLaunch(std::uint64_t shape, std::uint64_t values) {
  ++launches;
  const bool hasNewValues = values != latestValues;
  latestValues = values;
  auto* tally = std::ranges::find(shapes, shape, &ShapeTally::shape);
  if (tally == shapes.end()) {
    // The first launch's shape keeps the first place.
    tally = shapesSeen < shapes.size() ? &shapes[shapesSeen]
                                       : std::ranges::min_element(shapes.begin() + 1, shapes.end(),
                                                                  {}, &ShapeTally::nanoseconds);
    *tally = {.shape = shape};
    if (++shapesSeen <= kShapesSavedAtOnce) {
      tally->launches = 1;
      return Interest::Due;
    }
  }
  // Time that grows much faster than the count means that the warm-up is over.
  const std::uint64_t laterTime = nanoseconds - firstNanoseconds;
  const bool isDue = isMilestone(++tally->launches) || laterTime > 4 * nanosecondsWhenDue;
  if (isDue && tally->launches > 1) {
    const std::uint64_t own = timeOfShape(shape);
    const auto dwarfs = [&](const ShapeTally& other) { return timeOfShape(other.shape) > 2 * own; };
    if (std::ranges::none_of(shapes, dwarfs)) {
      nanosecondsWhenDue = laterTime;
      return Interest::Due;
    }
  }
  return hasNewValues ? Interest::NewValues : Interest::Little;
}

void KernelTally::addTime(std::uint64_t number, std::uint64_t shape, std::uint64_t values,
                          std::uint64_t duration) {
  ++timed;
  nanoseconds += duration;
  if (number == 1) {
    firstNanoseconds = duration;
  } else {
    timeByDuration[stepOf(duration)] += duration;
  }
  auto* tally = std::ranges::find(shapes, shape, &ShapeTally::shape);
  if (tally != shapes.end()) tally->nanoseconds += tally->latestNanoseconds = duration;
  for (SavedLaunch& launch : saved) {
    if (launch.stage == SavedLaunch::Stage::Free || launch.values != values) continue;
    if (launch.number == number) launch.nanoseconds = duration;
    launch.repeats[launch.repeatCount++ % launch.repeats.size()] = static_cast<float>(duration);
  }
}

bool KernelTally::assumeTime(std::uint64_t shape) {
  auto* tally = std::ranges::find(shapes, shape, &ShapeTally::shape);
  if (tally == shapes.end() || tally->launches <= kLaunchesAllTimed) return false;
  const std::uint64_t duration = tally->latestNanoseconds;
  // Primes, so that they don't keep step with a loop of the application.
  const std::uint64_t period = tally->launches <= 31 * kLaunchesAllTimed ? 31 : 251;
  if (duration == 0 || duration > kShortNanoseconds || tally->launches % period == 0) return false;
  ++timed;
  nanoseconds += duration;
  tally->nanoseconds += duration;
  timeByDuration[stepOf(duration)] += duration;
  return true;
}

std::uint64_t KernelTally::timeOfShape(std::uint64_t shape) const {
  const auto* tally = std::ranges::find(shapes, shape, &ShapeTally::shape);
  if (tally == shapes.end()) return 0;
  const bool sparesFirst = tally == shapes.begin() && launches >= kEnoughToSpareTheFirst;
  return tally->nanoseconds - (sparesFirst ? firstNanoseconds : 0);
}

std::vector<std::size_t> KernelTally::typicalFirst() const {
  std::vector<std::size_t> places;
  std::uint64_t mostTimeNear = 0;
  for (std::size_t place = 0; place < saved.size(); ++place) {
    if (saved[place].stage != SavedLaunch::Stage::Finished) continue;
    places.push_back(place);
    mostTimeNear = std::max(mostTimeNear, timeNear(*this, saved[place].nanoseconds));
  }
  std::ranges::sort(places, std::greater(), [&](std::size_t place) {
    const SavedLaunch& launch = saved[place];
    const bool isUsual = 2 * timeNear(*this, launch.nanoseconds) >= mostTimeNear;
    return std::tuple(timeOfShape(launch.shape), isUsual, launch.number);
  });
  return places;
}

const SavedLaunch* KernelTally::typicalWithEffect() const {
  for (const std::size_t place : typicalFirst()) {
    if (saved[place].changedMemory) return &saved[place];
  }
  return nullptr;
}

SavedLaunch* KernelTally::placeToSave() {
  auto* free = std::ranges::find(saved, SavedLaunch::Stage::Free, &SavedLaunch::stage);
  if (free != saved.end()) return free;
  std::vector<std::size_t> places = typicalFirst();
  if (places.size() < 3) return nullptr;
  if (&saved[places.back()] == typicalWithEffect()) places.pop_back();
  return &saved[places.back()];
}

KernelTally& Ledger::tallyOf(std::uint64_t id) {
  for (std::uint64_t slot = id >> 32U;; ++slot) {
    std::uint16_t& place = placeOfId[slot % placeOfId.size()];
    if (place == 0) {
      if (kernelCount == kernels.size()) return others;
      place = ++kernelCount;
      return kernels[place - 1];
    }
    if (kernels[place - 1].id == id) return kernels[place - 1];
  }
}

void Ledger::drop(SavedLaunch& launch, std::vector<std::uint64_t>& toDelete) {
  usedBytes -= launch.bytes;
  toDelete.push_back(launch.folder);
  launch = {};
}

bool Ledger::reserve(std::uint64_t bytes, const KernelTally* kernel, std::uint64_t shape,
                     std::vector<std::uint64_t>& toDelete) {
  if (isClosed || bytes > maxBytes) return false;
  if (usedBytes + bytes > maxBytes) {
    std::vector<std::tuple<Worth, std::uint64_t, SavedLaunch*>> victims;
    std::uint64_t freeable = 0;
    for (std::size_t index = 0; index < kernelCount; ++index) {
      KernelTally& owner = kernels[index];
      const std::vector<std::size_t> places = owner.typicalFirst();
      for (const std::size_t place : places) {
        SavedLaunch& launch = owner.saved[place];
        const Worth worth = place == places.front()
                                ? worthOfBest(*this, owner, launch, kernel, shape)
                                : Worth::Spare;
        if (worth == Worth::Kept) continue;
        victims.emplace_back(worth, owner.nanoseconds, &launch);
        freeable += launch.bytes;
      }
    }
    if (usedBytes - freeable + bytes > maxBytes) return false;
    std::ranges::sort(victims);
    for (auto victim = victims.begin(); usedBytes + bytes > maxBytes; ++victim) {
      drop(*std::get<SavedLaunch*>(*victim), toDelete);
    }
  }
  usedBytes += bytes;
  return true;
}

std::string Ledger::launchFolder(std::uint64_t number) const {
  return folder.data() + ("/launch-" + std::to_string(number));
}

std::string Ledger::programFolder(std::uint64_t program) const {
  return folder.data() + ("/program-" + std::to_string(program));
}

LedgerLock::LedgerLock(Ledger& ledger) : mutex_(ledger.mutex) {
  if (pthread_mutex_lock(&mutex_) == EOWNERDEAD) pthread_mutex_consistent(&mutex_);
}

LedgerLock::~LedgerLock() { pthread_mutex_unlock(&mutex_); }

}  // namespace clgauge
