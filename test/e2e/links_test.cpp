// Whatever points into the manual leads somewhere.
#include <gmock/gmock.h>

#include <regex>

#include "common/text.hpp"
#include "e2e/guide_page.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;

const fs::path kRoot = CLGAUGE_SOURCE_DIR;

std::vector<fs::path> filesUnder(const Words& folders) {
  std::vector<fs::path> files;
  for (const std::string& folder : folders) {
    for (const auto& entry : fs::recursive_directory_iterator(kRoot / folder)) {
      if (entry.is_regular_file()) files.push_back(entry.path());
    }
  }
  return files;
}

// As GitHub makes them of the headings.
Words anchorsOf(const fs::path& page) {
  static const std::regex kDropped("^#+ |[^a-z0-9_ -]");
  Words anchors;
  for (const std::string& line : split(readFile(page), '\n')) {
    if (!line.starts_with('#')) continue;
    anchors.push_back(std::regex_replace(lowerCase(line), kDropped, ""));
    std::replace(anchors.back().begin(), anchors.back().end(), ' ', '-');
  }
  return anchors;
}

// `link` is a path from the folder of `from`, with or without an anchor.
bool leadsSomewhere(const fs::path& from, const std::string& link) {
  const Words parts = split(link, '#');
  const fs::path target = parts[0].empty() ? from : from.parent_path() / parts[0];
  if (!fs::exists(target)) return false;
  return parts.size() == 1 || testing::Value(anchorsOf(target), testing::Contains(parts[1]));
}

TEST(Links, LeadNowhereWithoutTheFileOrTheHeading) {
  const TemporaryFolder folder;
  const fs::path page = folder.path() / "page.md";
  writeFile(page, "# Title\n\n## Google Benchmark's `compare.py`\n");
  EXPECT_TRUE(leadsSomewhere(page, "#title"));
  EXPECT_TRUE(leadsSomewhere(page, "page.md#google-benchmarks-comparepy"));
  EXPECT_FALSE(leadsSomewhere(page, "page.md#google"));
  EXPECT_FALSE(leadsSomewhere(page, "other.md"));
}

TEST(Links, OfTheManualResolve) {
  std::vector<fs::path> pages = filesUnder({"docs"});
  pages.insert(pages.end(), {kRoot / "README.md", kRoot / "CHANGELOG.md"});
  std::size_t links = 0;
  for (const fs::path& page : pages) {
    if (page.extension() != ".md") continue;
    for (const std::string& link : allMatches(readFile(page), R"(\]\((?!https?:)([^) ]+)\))")) {
      ++links;
      EXPECT_TRUE(leadsSomewhere(page, link)) << page << " links to " << link;
    }
  }
  EXPECT_GT(links, 50U);
}

TEST(Links, EveryPageThatTheSourcesNameExists) {
  std::size_t links = 0;
  for (const fs::path& file :
       filesUnder({".ci", ".github", "bench", "ci", "cmake", "kernels", "src", "test/e2e",
                   "test/one_more_metric", "test/thorough", "test/unit"})) {
    for (const std::string& line : split(readFile(file), '\n')) {
      if (line.find("docs/") == std::string::npos) continue;
      for (const std::string& link : allMatches(line, R"((docs/[\w/-]+\.md(#[\w-]+)?))")) {
        ++links;
        EXPECT_TRUE(leadsSomewhere(kRoot / "README.md", link)) << file << " names " << link;
      }
    }
  }
  EXPECT_GT(links, 5U);
}

}  // namespace
}  // namespace clgauge::test
