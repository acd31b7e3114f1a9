#include <gtest/gtest.h>

#include <random>

#include "support/reader_promises.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

std::string damaged(std::string text, std::mt19937& random) {
  static const Words kScraps = {"",  ",", ";", "\"",   "\n",      "\r",   "\t",       " ",
                                ".", "/", ":", "-",    "0",       "e308", "e-320",    "#",
                                "{", "[", "]", "null", "\\u001b", "\x1B", "\xEF\xBC", {'\0'}};
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const std::size_t at = random() % text.size();
    const std::size_t length = random() % 3;
    text.replace(at, length, kScraps[random() % kScraps.size()]);
  }
  return text;
}

// The fuzzers' seeds, each damaged in a few places, many times over.
void expectPromisesKept(const std::string& seeds, bool (*reads)(std::string)) {
  constexpr int kRounds = 500;
  for (const auto& seed :
       std::filesystem::directory_iterator(CLGAUGE_SOURCE_DIR "/test/fuzz/seeds/" + seeds)) {
    const std::string whole = readFile(seed.path());
    EXPECT_TRUE(reads(whole)) << seed.path();
    std::mt19937 random(5);
    int refused = 0;
    for (int round = 0; round < kRounds; ++round) {
      const std::string text = damaged(whole, random);
      EXPECT_NO_THROW(refused += reads(text) ? 0 : 1) << text;
    }
    EXPECT_GT(refused, 0) << seed.path();
    EXPECT_LT(refused, kRounds) << seed.path();
  }
}

TEST(DamagedInput, GivesASoundResultOrOneLine) { expectPromisesKept("result", readsAsResult); }

TEST(DamagedInput, GivesASoundTableOrOneLine) { expectPromisesKept("table", readsAsTable); }

}  // namespace
}  // namespace clgauge::test
