#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "common/text.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// Both programs' values come down to these: no separators, and numbers in decimal.
Words wordsIn(std::string text) {
  std::replace(text.begin(), text.end(), ':', ' ');
  Words words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) {
    if (word == "|" || word == "PCI-E," || word == "CL_NONE") continue;
    if (word.starts_with("0x")) word = std::to_string(std::stoull(word, nullptr, 16));
    std::erase(word, '-');
    words.push_back(word);
  }
  return words;
}

std::string flattened(const nlohmann::json& value) {
  if (value.is_boolean()) return value ? "CL_TRUE" : "CL_FALSE";
  if (value.is_string()) return value;
  if (value.is_number()) return value.dump();
  std::string text;
  for (const nlohmann::json& element : value) text += flattened(element) + " ";
  return text;
}

// In any order. A bit that is newer than clinfo is a number there, and may have a name here.
testing::Matcher<Words> areTheFlags(const Words& theirs) {
  std::vector<testing::Matcher<std::string>> flags;
  for (const std::string& flag : theirs) {
    flags.push_back(parseNumber(flag) ? testing::A<std::string>()
                                      : testing::Matcher<std::string>(flag));
  }
  return testing::UnorderedElementsAreArray(flags);
}

void expectSame(const nlohmann::json& listing, const std::string& name, const std::string& theirs) {
  ASSERT_TRUE(listing.contains(name)) << name << " is missing; clinfo has " << theirs;
  const nlohmann::json& ours = listing[name];
  const bool changesByItself = name == "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD";
  const bool undefined =
      name == "CL_DEVICE_LUID_KHR" && listing["CL_DEVICE_LUID_VALID_KHR"] != true;
  const bool theirsFailed = theirs.starts_with('<');
  if (changesByItself || undefined || theirsFailed) return;
  Words ourWords = wordsIn(flattened(ours));
  // clinfo shows this bit for single precision only, even where the driver sets it for others.
  if (name != "CL_DEVICE_SINGLE_FP_CONFIG")
    std::erase(ourWords, "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
  if (ours.is_array() && !ours.empty() && ours[0].is_string()) {
    EXPECT_THAT(ourWords, areTheFlags(wordsIn(theirs))) << name;
  } else {
    EXPECT_EQ(ourWords, wordsIn(theirs)) << name;
  }
  if (!theirs.empty() && theirs.find_first_not_of("0123456789") == std::string::npos) {
    EXPECT_TRUE(ours.is_number() || ours.is_array()) << name << " is " << ours;
  }
}

// `clinfo --raw` gives each platform's properties without a tag, then its devices' behind tags
// such as "[POCL/0]", then the loader's. Returns how many it compared.
int compareWithClinfo(const nlohmann::json& info, const std::string& raw) {
  int compared = 0;
  std::size_t platformsListed = 0;
  std::size_t platformsWithDevicesListed = 0;
  for (const std::string& line : split(raw, '\n')) {
    const auto start = line.find(" CL_");
    if (start == std::string::npos) continue;
    const auto end = std::min(line.find(' ', start + 1), line.size());
    const std::string name = line.substr(start + 1, end - start - 1);
    const bool tagged = line.starts_with('[');
    if (name == "CL_PLATFORM_NAME") ++(tagged ? platformsWithDevicesListed : platformsListed);
    const nlohmann::json* listing = &info.at("loader");
    if (!name.starts_with("CL_ICDL_")) {
      listing =
          &info.at("platforms").at((tagged ? platformsWithDevicesListed : platformsListed) - 1);
      const bool ofDevice = tagged && line.find("/*]") == std::string::npos;
      if (ofDevice)
        listing = &listing->at("devices").at(std::stoul(line.substr(line.find('/') + 1)));
    }
    expectSame(*listing, name, std::string(trimmed(line.substr(end))));
    ++compared;
  }
  return compared;
}

TEST(Info, HasEveryNameAndValueThatClinfoHas) {
  // PoCL otherwise sizes its memory by what the host has at that moment.
  Environment environment = onPocl({{"POCL_MEMORY_LIMIT", "1"}});
  if (const char* vendors = std::getenv("CLGAUGE_TEST_VENDORS")) {
    environment["OCL_ICD_VENDORS"] = vendors;
  }
  const Outcome theirs = runProgram({"clinfo", "--raw"}, environment);
  const Outcome ours = runBench({"info", "--json"}, environment);
  ASSERT_EQ(theirs.exitCode, 0) << theirs;
  ASSERT_EQ(ours.exitCode, 0) << ours;
  EXPECT_GT(compareWithClinfo(parseStrictJson(ours.output), theirs.output), 70);
}

TEST(Info, TextIsGroupedInHumanUnitsAndFitsTheConsole) {
  const Outcome run = runBench({"info"}, {{"POCL_MEMORY_LIMIT", "1"}});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(run.output, ContainsRegex("\n  Memory\n +CL_DEVICE_GLOBAL_MEM_SIZE +1 GiB\n"));
  for (const std::string& line : split(run.output, '\n')) EXPECT_LE(columnsOf(line), 100U) << line;
}

TEST(Info, ASelectorNarrowsItToOneDevice) {
  const Environment twoDevices = {{"POCL_DEVICES", "pthread pthread"}};
  const Outcome run = runBench({"info", "--device=0:1", "--json"}, twoDevices);
  ASSERT_EQ(run.exitCode, 0) << run;
  const nlohmann::json devices = parseStrictJson(run.output).at("platforms").at(0).at("devices");
  ASSERT_EQ(devices.size(), 1U);
  EXPECT_EQ(devices[0]["selector"], "0:1");
  EXPECT_EQ(runBench({"info", "--device=0:2"}, twoDevices).exitCode, 2);
}

TEST(Info, ListsAPlatformWithoutDevicesAndSaysWhyItHasNone) {
  const Outcome run = runBench({"info", "--json"}, {{"POCL_DEVICES", "none"}});
  EXPECT_EQ(run.exitCode, 3);
  EXPECT_THAT(run.errors, HasSubstr("POCL_DEVICES=none"));
  const nlohmann::json platform = parseStrictJson(run.output).at("platforms").at(0);
  EXPECT_EQ(platform["CL_PLATFORM_NAME"], "Portable Computing Language");
  EXPECT_EQ(platform["devices"], nlohmann::json::array());
}

}  // namespace
}  // namespace clgauge::test
