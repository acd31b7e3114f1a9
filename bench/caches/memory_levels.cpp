#include "bench/caches/memory_levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace clgauge {
namespace {

// Latency rises by less than this over an octave of a plateau.
constexpr double kFlat = 1.2;
// A smaller step between plateaus is a TLB's reach, or the far part of one cache.
constexpr double kLeastStep = 1.6;
// Straight code is prefetched, so its steps are smaller.
constexpr double kLeastFetchStep = 1.3;
// A slope that spans a wider range of sizes may hide a level.
constexpr std::uint64_t kWidestSlope = 8;
// A step that comes later can't be told from the cost of walking page tables.
constexpr std::uint64_t kLatestPlateau = 256 * kMiB;
// No CPU's cache is this slow, in ns, and page walks can double the time of its memory.
constexpr double kSlowestCpuCache = 60;
constexpr std::uint64_t kPastAnyCache = 512 * kMiB;

double valueOf(const CurvePoint& point) { return point.row->median; }

// Noise only adds time, and a larger set is never faster: a point well above a later one is wrong.
Curve undisturbed(const Curve& latency) {
  Curve kept;
  double least = std::numeric_limits<double>::infinity();
  for (auto point = latency.rbegin(); point != latency.rend(); ++point) {
    least = std::min(least, valueOf(*point));
    if (valueOf(*point) <= kFlat * least) kept.insert(kept.begin(), *point);
  }
  return kept;
}

// What tells one level from the next.
struct Steps {
  double least = kLeastStep;
  bool ofCpuMemory = false;

  bool risesFrom(const Curve& level, double next) const {
    if (ofCpuMemory && valueOf(level.front()) > kSlowestCpuCache) return false;
    return next >= least * valueOf(level.back());
  }
};

// The points that lie in a flat run of three, split wherever they step up.
std::vector<Curve> plateausOf(const Curve& latency, const Steps& steps) {
  std::vector<Curve> plateaus;
  for (std::size_t first = 0, taken = 0; first + 3 <= latency.size(); ++first) {
    const auto [low, high] = std::minmax(
        {valueOf(latency[first]), valueOf(latency[first + 1]), valueOf(latency[first + 2])});
    if (high > kFlat * low) continue;
    if (plateaus.empty() || steps.risesFrom(plateaus.back(), low)) plateaus.emplace_back();
    for (taken = std::max(taken, first); taken < first + 3; ++taken) {
      plateaus.back().push_back(latency[taken]);
    }
  }
  return plateaus;
}

const Row& middleRow(Curve points) {
  std::sort(points.begin(), points.end(),
            [](const CurvePoint& a, const CurvePoint& b) { return valueOf(a) < valueOf(b); });
  return *points[points.size() / 2].row;
}

// The largest set whose latency is nearer, by ratio, to this level's than to the next one's.
CurvePoint edgeOf(const Curve& latency, const Curve& level, const Curve& next) {
  const double product = middleRow(level).median * middleRow(next).median;
  CurvePoint edge = level.front();
  for (const CurvePoint& point : latency) {
    if (valueOf(point) * valueOf(point) < product) edge = point;
  }
  return edge;
}

// From the upper half of the plateau, where the level before helps least.
const Row* bandwidthOf(const Curve& bandwidth, const Curve& level) {
  if (bandwidth.empty() || bandwidth.back().bytes < level.back().bytes) return nullptr;
  Curve upper;
  std::copy_if(
      bandwidth.begin(), bandwidth.end(), std::back_inserter(upper), [&](const CurvePoint& point) {
        return point.bytes >= level[level.size() / 2].bytes && point.bytes <= level.back().bytes;
      });
  return &middleRow(upper);
}

bool reachesMemory(const Curve& curve) {
  return !curve.empty() && curve.back().bytes >= kPastAnyCache;
}

bool isMemory(const Curve& level) {
  return level.front().bytes <= kLatestPlateau && level.back().bytes >= kPastAnyCache / 4;
}

// How many plateaus, from the first, are certainly consecutive caches.
std::size_t cachesAmong(const std::vector<Curve>& plateaus, std::uint64_t smallestBytes) {
  if (plateaus.front().front().bytes > 4 * smallestBytes) return 0;
  std::size_t caches = 0;
  for (; caches + 1 < plateaus.size(); ++caches) {
    const std::uint64_t next = plateaus[caches + 1].front().bytes;
    if (next > kLatestPlateau || next > kWidestSlope * plateaus[caches].back().bytes) break;
  }
  return caches;
}

std::vector<Headline> levelsOf(const Curve& latency, const Curve& bandwidth, const Steps& steps) {
  const Curve steady = undisturbed(latency);
  const std::vector<Curve> plateaus = plateausOf(steady, steps);
  if (plateaus.empty()) return {};

  std::vector<Headline> figures;
  const std::size_t caches = cachesAmong(plateaus, latency.front().bytes);
  for (std::size_t index = 0; index < caches; ++index) {
    const auto key = [&](const char* figure) { return fmt::format("l{}_{}", index + 1, figure); };
    const Curve& level = plateaus[index];
    const CurvePoint edge = edgeOf(steady, level, plateaus[index + 1]);
    figures.push_back(sizeAt(key("size"), static_cast<double>(edge.bytes), *edge.row));
    figures.push_back(figureAt(key("latency"), middleRow(level)));
    if (const Row* row = bandwidthOf(bandwidth, level)) {
      figures.push_back(figureAt(key("readbw"), *row));
    }
  }
  if (reachesMemory(latency) && isMemory(plateaus.back())) {
    figures.push_back(figureAt("dram_latency", middleRow(plateaus.back())));
  }
  if (reachesMemory(bandwidth)) figures.push_back(figureAt("dram_readbw", *bandwidth.back().row));
  return figures;
}

std::vector<Headline> withPrefix(const std::string& prefix, std::vector<Headline> figures) {
  for (Headline& figure : figures) figure.key = fmt::format("{}_{}", prefix, figure.key);
  return figures;
}

}  // namespace

std::vector<Headline> memoryLevels(const Curve& latency, const Curve& bandwidth, bool isCpu) {
  return levelsOf(latency, bandwidth, {.ofCpuMemory = isCpu});
}

std::vector<Headline> ownCacheLevels(const std::string& prefix, const Curve& latency, bool isCpu) {
  // A CPU has no such caches, and the cost of its image functions would blur those that it has.
  if (isCpu) return {};
  return withPrefix(prefix, levelsOf(latency, {}, {}));
}

std::vector<Headline> instructionCacheLevels(const Curve& time) {
  return withPrefix("icache", levelsOf(time, {}, {.least = kLeastFetchStep}));
}

}  // namespace clgauge
