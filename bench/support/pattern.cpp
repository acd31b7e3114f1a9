#include "pattern.hpp"

#include <algorithm>
#include <vector>

namespace clgauge {
namespace {

// Entry n is the sum of the first n words of noise.
const std::vector<std::uint32_t>& noiseSums() {
  static const auto sums = [] {
    std::vector<std::uint32_t> running(Pattern::kPeriodWords + 1);
    for (std::uint32_t i = 0; i < Pattern::kPeriodWords; ++i) {
      running[i + 1] = running[i] + scramble(i);
    }
    return running;
  }();
  return sums;
}

}  // namespace

std::uint32_t Pattern::word(std::uint64_t index) const {
  return scramble(index % kPeriodWords) * keyAt(index);
}

std::uint32_t Pattern::sum(std::uint64_t firstWord, std::uint64_t words) const {
  const auto& sums = noiseSums();
  std::uint32_t total = 0;
  while (words > 0) {
    const std::uint64_t begin = firstWord % kPeriodWords;
    const std::uint64_t count = std::min(words, kPeriodWords - begin);
    total += (sums[begin + count] - sums[begin]) * keyAt(firstWord);
    firstWord += count;
    words -= count;
  }
  return total;
}

void Pattern::fill(std::span<std::uint32_t> words) const {
  const std::uint32_t* sums = noiseSums().data();
  for (std::size_t first = 0; first < words.size(); first += kPeriodWords) {
    const std::size_t count = std::min<std::size_t>(kPeriodWords, words.size() - first);
    const std::uint32_t key = keyAt(first);
    std::uint32_t* period = words.data() + first;
    for (std::size_t i = 0; i < count; ++i) period[i] = (sums[i + 1] - sums[i]) * key;
  }
}

}  // namespace clgauge
