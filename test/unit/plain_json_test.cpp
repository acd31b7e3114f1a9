#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <random>

#include "results/json_records.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

RecordVisitor transcribingTo(std::string& transcript) {
  return [&](const JsonPath& path, JsonRecord& record) {
    transcript += fmt::format("\n{}", path);
    for (const auto& [key, value] : record.members) {
      const auto* number = std::get_if<double>(&value);
      const auto* text = std::get_if<std::string>(&value);
      const auto* truth = std::get_if<bool>(&value);
      transcript += fmt::format(" {}={}:{}:{}:{}", key, value.index(), number ? *number : 0,
                                text ? *text : "", truth && *truth);
    }
  };
}

// Whether the quick path took the text. The library must then read the same from it.
bool isTakenAsTheLibraryTakesIt(const std::string& text) {
  std::string quick;
  try {
    if (!visitPlainJsonRecords(text, transcribingTo(quick))) return false;
  } catch (const InputError&) {
    EXPECT_THROW(visitJsonRecords(text, transcribingTo(quick)), InputError) << text;
    return false;
  }
  std::string library;
  EXPECT_NO_THROW(visitJsonRecords(text, transcribingTo(library))) << text;
  EXPECT_TRUE(quick == library) << text.substr(0, 200);
  return true;
}

TEST(PlainJson, TakesARealResult) {
  EXPECT_TRUE(isTakenAsTheLibraryTakesIt(
      readFile(CLGAUGE_SOURCE_DIR "/test/results/release-0.2.0-pocl.json")));
}

TEST(PlainJson, LeavesWhatIsNotPlainToTheLibrary) {
  for (const char* value : {"01", "1.", ".5", "-", "+1", "1.e5", "1e", "inf", "-nan", "1e999", "-0",
                            "0x1", "tru", "[1,]", "{,}", "\"a", "\"\\n\"", "\"é\"", "\"\n\""}) {
    EXPECT_FALSE(isTakenAsTheLibraryTakesIt(fmt::format("{{\"a\": {}}}", value))) << value;
  }
  EXPECT_FALSE(isTakenAsTheLibraryTakesIt("{\"a\":" + std::string(100'000, '[')));
}

TEST(PlainJson, NeverReadsADamagedTextOtherwiseThanTheLibrary) {
  const std::string whole = R"({"a": [{"b": -10.25e+3, "c": "x y", "d": true}, {}], )"
                            R"("e": {"f": null, "g": 0.5, "h": 18446744073709551615}, "i": ["j"]})";
  constexpr std::string_view kLetters = "{}[]\",:.-+eE019 \n\t\\\x7f\xc3tn";
  std::mt19937 random(3);
  int taken = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = whole;
    for (int edits = 0; edits <= trial % 2; ++edits) {
      text.replace(random() % text.size(), random() % 3, random() % 2,
                   kLetters[random() % kLetters.size()]);
    }
    taken += isTakenAsTheLibraryTakesIt(text) ? 1 : 0;
  }
  EXPECT_THAT(taken, testing::AllOf(testing::Gt(500), testing::Lt(4000)));
}

}  // namespace
}  // namespace clgauge::test
