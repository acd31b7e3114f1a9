#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// What a fixture says that it can launch, and what the measuring loop then asks it for.
namespace clgauge {

// The part of a launch that counts as its time.
enum class Span {
  Execution,      // while any of its events is between START and END
  FirstToLast,    // from the first event's START to the last one's END, gaps included
  Gaps,           // from each event's END to the next one's START; only events can give this
  QueuedToStart,  // of its one event; only events can give this
  Host,           // the host clock around all of it
  Own,            // what the fixture gives to setLaunchSeconds
};

constexpr bool needsEvents(Span span) { return span == Span::Gaps || span == Span::QueuedToStart; }
constexpr bool ignoresEvents(Span span) { return span == Span::Host || span == Span::Own; }

// Mesa's llvmpipe silently ends a work-item's loops after 65,535 trips in all.
constexpr std::uint32_t kMostTrips = 60000;

// What a launch has several of, where that is not work-groups: "4 blocks of 16 MiB a launch".
struct Pieces {
  std::string noun;    // "block"
  std::string detail;  // "of 16 MiB"
};

// What a row can launch. A launch is grown from one group and one trip towards these limits.
struct Shape {
  double work = 1;              // bytes, flops or operations of one group in one trip
  std::uint64_t maxGroups = 1;  // independent pieces: work-groups, or transfers
  std::uint32_t maxTrips = 1;   // of the kernel's loop; above 1, time must grow with them
  Span span = Span::Execution;
  std::vector<std::string> variants;  // forms to try; a later one wins only if it is faster...
  double variantMargin = 1.25;        // ...by this factor, which noise must not reach
  // These four are for the row's label: see metric/label.hpp.
  std::string label;
  Pieces pieces;
  std::vector<std::string> variantLabels;  // one for each variant, or none
  std::size_t groupSize = 0;               // 0 if there is none to tell of
  bool mayFitCache = false;
  std::uint64_t workingSetBytes = 0;  // where the device or the memory cap chose it
  bool brief = false;                 // short launches show its rate, and take less time to size
  bool settlesSlowly =
      false;  // as a power cap or a cache does, so early launches may agree in vain
  bool firstLaunchIsTypical = false;  // it compiles no more than the others, so it can warm up
  // Above 0, a launch may take minutes: it is neither sized nor warmed up, and is one repetition.
  int mostRepetitions = 0;
  std::map<std::string, double> counters;  // more keys for the row's entries in the result file
};

struct Launch {
  // A launch of fewer than `maxGroups` moves on each time, so that it finds nothing in cache.
  std::uint32_t firstGroup = 0;
  std::uint32_t groups = 1;
  std::uint32_t trips = 1;
  std::size_t variant = 0;
  // New for every launch. Results must depend on it, so that what an earlier one left can't pass.
  std::uint32_t salt = 0;

  bool fits(const Shape& shape) const {
    return groups <= shape.maxGroups && trips <= shape.maxTrips &&
           (variant == 0 || variant < shape.variants.size());
  }
};

}  // namespace clgauge
