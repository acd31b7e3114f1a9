#include "render/escape.hpp"

#include <gmock/gmock.h>

namespace clgauge {
namespace {

TEST(Escape, LeavesRowNamesAsTheyAre) {
  const std::string name = "bspeed_download/bytes:1024/pinned:1";
  for (const auto escape : {escapeHtml, escapeMarkdown, escapeCsv, escapePrometheus}) {
    EXPECT_EQ(escape(name), name);
  }
}

TEST(Escape, GivesOneLineOfValidUtf8) {
  for (const auto escape : {escapeHtml, escapeMarkdown, escapeCsv, escapePrometheus}) {
    EXPECT_EQ(escape("a\r\nb\x1b\xff µs"), "a  b\uFFFD\uFFFD µs");
  }
}

TEST(Escape, HtmlOpensNoTagAndEndsNoAttribute) {
  EXPECT_EQ(escapeHtml(R"(<b a="1" c='2'>&amp;)"),
            "&lt;b a=&quot;1&quot; c=&#39;2&#39;&gt;&amp;amp;");
}

TEST(Escape, MarkdownEndsNoCellAndStartsNoMarkup) {
  EXPECT_EQ(escapeMarkdown(R"(a\|b)"), R"(a\\\|b)");
  EXPECT_EQ(escapeMarkdown("_a_ *b* `c` ~d~ $e$"), R"(\_a\_ \*b\* \`c\` \~d\~ \$e\$)");
  EXPECT_EQ(escapeMarkdown("![a](b) <i>&lt;"), R"(!\[a\](b) \<i\>\&lt;)");
  EXPECT_EQ(escapeMarkdown("- a-b"), R"(\- a-b)");
}

TEST(Escape, MarkdownMakesNoLinkOrMention) {
  EXPECT_EQ(escapeMarkdown("https://www.example.org"), R"(https\://www\.example.org)");
  EXPECT_EQ(escapeMarkdown("@team #1 CPU @ 2GHz"), R"(@&#8288;team \#&#8288;1 CPU @ 2GHz)");
}

TEST(Escape, CsvQuotesSeparatorsAndDefusesFormulas) {
  EXPECT_EQ(escapeCsv(R"(a,"b")"), R"("a,""b""")");
  EXPECT_EQ(escapeCsv("a;b"), R"("a;b")");
  for (const std::string formula : {"=1+1", "+1", "-1", "@SUM(A1)", " =1"}) {
    EXPECT_EQ(escapeCsv(formula), "'" + formula);
  }
  EXPECT_EQ(escapeCsv("\t=1"), "' =1");
  EXPECT_EQ(escapeCsv(""), "");
}

TEST(Escape, PrometheusEndsNoLabel) { EXPECT_EQ(escapePrometheus(R"(a\"} 1)"), R"(a\\\"} 1)"); }

}  // namespace
}  // namespace clgauge
