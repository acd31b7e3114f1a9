#include "code/loops.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace clgauge::assembly {
namespace {

constexpr std::size_t kMostLoops = 1000;

// A depth-first search. A block lies below another if it was entered and left while that was open.
class BlockSearch {
 public:
  explicit BlockSearch(const std::vector<BasicBlock>& blocks)
      : blocks_(blocks), entered_(blocks.size()), left_(blocks.size()), sources_(blocks.size()) {
    // Functions, and the cases of a jump table, are not reached from the first block.
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      if (entered_[block] == 0) searchFrom(block);
    }
  }

  // One for each jump back, or none if there are too many.
  std::vector<Loop> loops() const {
    std::vector<Loop> loops;
    for (std::size_t header = 0; header < blocks_.size(); ++header) {
      for (const std::size_t latch : sources_[header]) {
        if (!liesBelow(latch, header)) continue;
        if (loops.size() == kMostLoops) return {};
        loops.push_back(loopOf(header, latch));
      }
    }
    return loops;
  }

 private:
  void searchFrom(std::size_t root) {
    std::vector<std::pair<std::size_t, std::size_t>> open = {{root, 0}};
    entered_[root] = ++clock_;
    while (!open.empty()) {
      const std::size_t block = open.back().first;
      const std::size_t edge = open.back().second++;
      if (edge == blocks_[block].successors.size()) {
        left_[block] = ++clock_;
        open.pop_back();
        continue;
      }
      const std::size_t next = blocks_[block].successors[edge];
      sources_[next].push_back(block);
      if (entered_[next] != 0) continue;
      entered_[next] = ++clock_;
      open.emplace_back(next, 0);
    }
  }

  bool liesBelow(std::size_t block, std::size_t top) const {
    return entered_[top] <= entered_[block] && left_[block] <= left_[top];
  }

  Loop loopOf(std::size_t header, std::size_t latch) const {
    std::set<std::size_t> body = {header};
    for (std::vector<std::size_t> waiting = {latch}; !waiting.empty();) {
      const std::size_t block = waiting.back();
      waiting.pop_back();
      if (!liesBelow(block, header) || !body.insert(block).second) continue;
      waiting.insert(waiting.end(), sources_[block].begin(), sources_[block].end());
    }
    Loop loop{header, latch, {body.begin(), body.end()}};
    for (const std::size_t block : body) loop.instructions += blocks_[block].instructions;
    return loop;
  }

  const std::vector<BasicBlock>& blocks_;
  std::vector<std::size_t> entered_;
  std::vector<std::size_t> left_;
  std::vector<std::vector<std::size_t>> sources_;
  std::size_t clock_ = 0;
};

bool encloses(const Loop& outer, const Loop& inner) {
  return outer.blocks.size() > inner.blocks.size() &&
         std::ranges::binary_search(outer.blocks, inner.header) &&
         std::ranges::binary_search(outer.blocks, inner.latch);
}

// Two nested loops can share a header. But a much shorter way round is only a path that skips the
// body, as `continue` does.
bool isShortCut(const Loop& loop, const std::vector<Loop>& all) {
  return std::ranges::any_of(all, [&](const Loop& other) {
    return other.header == loop.header && other.instructions > 2 * loop.instructions;
  });
}

}  // namespace

std::vector<Loop> hottestNest(const std::vector<BasicBlock>& blocks) {
  const std::vector<Loop> all = BlockSearch(blocks).loops();
  std::vector<const Loop*> loops;
  for (const Loop& loop : all) {
    if (!isShortCut(loop, all)) loops.push_back(&loop);
  }
  std::ranges::stable_sort(loops, {}, &Loop::instructions);
  std::vector<const Loop*> hottest;
  double mostWeight = 0;
  for (const Loop* loop : loops) {
    if (std::ranges::any_of(loops, [&](const Loop* other) { return encloses(*loop, *other); })) {
      continue;
    }
    std::vector<const Loop*> nest = {loop};
    for (const Loop* other : loops) {
      if (encloses(*other, *nest.back())) nest.push_back(other);
    }
    const double weight = static_cast<double>(loop->instructions) * std::pow(8.0, nest.size());
    if (weight <= mostWeight) continue;
    mostWeight = weight;
    hottest = nest;
  }
  std::vector<Loop> nest;
  nest.reserve(hottest.size());
  for (const Loop* loop : hottest) nest.push_back(*loop);
  return nest;
}

}  // namespace clgauge::assembly
