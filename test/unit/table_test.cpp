#include "render/table.hpp"

#include <gmock/gmock.h>

#include <random>

#include "common/text.hpp"
#include "support/posed_result.hpp"

namespace clgauge::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Table tableOfCards() {
  Table table{{{.title = "card", .fit = Table::Fit::Above},
               {.title = "slot", .fit = Table::Fit::Optional},
               {"GB/s", Table::Align::Right},
               {"state"}}};
  table.add({"Acme G1", "0:0", {"3,201", Tone::Plain, {"95%"}}, "fine"});
  table.add({"Acme G1 with a long name", "0:1", "800", {"slow", Tone::Bad}}, {"it was hot"});
  return table;
}

TEST(Table, SaysTheSameInEveryFormat) {
  const Table table = tableOfCards();
  EXPECT_EQ('\n' + table.text({}), R"(
card                      slot   GB/s  state
Acme G1                   0:0   3,201  fine
                                  95%
Acme G1 with a long name  0:1     800  slow
    it was hot
)");
  EXPECT_EQ(table.markdown(), R"(
| card | slot | GB/s | state | notes |
|---|---|--:|---|---|
| Acme G1 | 0:0 | 3,201<br>95% | fine |  |
| Acme G1 with a long name | 0:1 | 800 | **slow** | it was hot |
)");
  EXPECT_EQ('\n' + table.csv(), R"(
card,slot,GB/s,state,notes
Acme G1,0:0,"3,201",fine,
Acme G1 with a long name,0:1,800,slow,it was hot
)");
  EXPECT_THAT(table.html().markup,
              AllOf(HasSubstr(">3,201<br><small>95%</small></td>"),
                    HasSubstr("<strong>slow</strong>"), HasSubstr(">it was hot</td>")));
}

TEST(Table, GoesOnInASecondBlockOfAPage) {
  Table table{{{"op"}, {"a"}, {"b"}, {.title = "c", .staysWithPrevious = true}, {"d"}}};
  table.add({"add", "1", "2", "3", "4"});
  table.add({"exp", "5"});
  EXPECT_THAT(
      table.html(3).markup,
      testing::ContainsRegex(">add<.*>3<.*>exp<.*>5<.*</table>.*>add<.*>4</td></tr>.</tbody>"));
}

TEST(Table, GivesWayOnANarrowConsole) {
  EXPECT_EQ('\n' + tableOfCards().text({.columns = 24}), R"(
card          GB/s state
Acme G1      3,201 fine
               95%
Acme G1 with a long name
               800 slow
    it was hot
)");
  Table wide{{{"op"}, {"float"}, {"double"}}};
  wide.add({"add", "1", "2"});
  EXPECT_EQ(wide.text({.columns = 10}), "op  float\nadd 1\n\nop  double\nadd 2\n");
}

TEST(Table, FitsTheConsoleAndLosesNoCell) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    Table table{{{.title = "n", .fit = Table::Fit::Above},
                 {"f", Table::Align::Right},
                 {.title = "p", .fit = Table::Fit::Wrapped}}};
    const std::size_t length = random() % 120;
    table.add({std::string(length, 'x'), std::string(length % 9, 'x'), std::string(length, 'x')});
    const Style style{.columns = 50 + random() % 60};
    const std::string text = table.text(style, 2);
    for (const auto& line : split(text, '\n')) ASSERT_LE(columnsOf(line), style.columns) << text;
    ASSERT_EQ(std::ranges::count(text, 'x'), 2 * length + length % 9) << text;
  }
}

TEST(Table, KeepsTextAsText) {
  Table table{{{kMarkupText}, {"b"}}};
  table.add({kMarkupText, {"\x1b[2J", Tone::Plain, {kMarkupText}}}, {kMarkupText});
  EXPECT_THAT(table.text({}), Not(HasSubstr("\x1b")));
  EXPECT_THAT(table.markdown(), AllOf(Not(HasSubstr("><img")), Not(HasSubstr(">|"))));
  EXPECT_THAT(table.html().markup, Not(HasSubstr("<img")));
  EXPECT_THAT(table.csv(), AllOf(testing::StartsWith("\"'=1+1"), HasSubstr("\n\"'=1+1")));
}

}  // namespace
}  // namespace clgauge::test
