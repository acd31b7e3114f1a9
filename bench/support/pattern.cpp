#include "pattern.hpp"

#include <algorithm>
#include <vector>

#include "metric/expect.hpp"

namespace clgauge {
namespace {

const std::vector<std::uint32_t>& noise() {
  static const auto words = [] {
    std::vector<std::uint32_t> table(Pattern::kPeriodWords);
    for (std::uint32_t i = 0; i < table.size(); ++i) table[i] = scramble(i);
    return table;
  }();
  return words;
}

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

// Four streams keep a core's prefetchers busy. More threads would be quicker still, but on some
// hosts the next readback then ran 5% slower.
bool allMatchPlainly(const std::uint32_t* words, const std::uint32_t* table, std::size_t count,
                     std::uint32_t key) {
  const auto differenceAt = [&](std::size_t i) { return words[i] ^ (table[i] * key); };
  const std::size_t quarter = count / 4;
  std::uint32_t difference = 0;
  for (std::size_t i = 0; i < quarter; ++i) {
    difference |= differenceAt(i) | differenceAt(quarter + i) | differenceAt(2 * quarter + i) |
                  differenceAt(3 * quarter + i);
  }
  for (std::size_t i = 4 * quarter; i < count; ++i) difference |= differenceAt(i);
  return difference == 0;
}

// The first x86-64 processors had no vector multiply of words, and code for them is slower than the
// memory that it checks.
#ifdef __x86_64__
[[gnu::target("avx2"), gnu::flatten]] bool allMatchWithAvx2(const std::uint32_t* words,
                                                            const std::uint32_t* table,
                                                            std::size_t count, std::uint32_t key) {
  return allMatchPlainly(words, table, count, key);
}
#endif

bool allMatch(const std::uint32_t* words, const std::uint32_t* table, std::size_t count,
              std::uint32_t key) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return allMatchWithAvx2(words, table, count, key);
#endif
  return allMatchPlainly(words, table, count, key);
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
  const std::uint32_t* table = noise().data();
  for (std::size_t first = 0; first < words.size(); first += kPeriodWords) {
    const std::size_t count = std::min<std::size_t>(kPeriodWords, words.size() - first);
    const std::uint32_t key = keyAt(first);
    std::uint32_t* period = words.data() + first;
    for (std::size_t i = 0; i < count; ++i) period[i] = table[i] * key;
  }
}

void Pattern::expect(std::span<const std::uint32_t> words, std::uint64_t firstWord) const {
  while (!words.empty()) {
    const std::size_t begin = firstWord % kPeriodWords;
    const std::size_t count = std::min(words.size(), kPeriodWords - begin);
    if (!allMatch(words.data(), &noise()[begin], count, keyAt(firstWord))) {
      std::size_t wrong = 0;
      while (wrong + 1 < count && words[wrong] == word(firstWord + wrong)) ++wrong;
      throw WrongResult("word", firstWord + wrong, words[wrong], word(firstWord + wrong));
    }
    words = words.subspan(count);
    firstWord += count;
  }
}

}  // namespace clgauge
