#include <gtest/gtest.h>

#include <cmath>

#include "analysis/common/pattern.hpp"
#include "model/utf8.hpp"
#include "reports/json_writer.hpp"
#include "reports/text/table.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

TEST(Units, ParsesDurationsExactly) {
  EXPECT_EQ(parse_duration("250us"), 250'000);
  EXPECT_EQ(parse_duration("16.6ms"), 16'600'000);
  EXPECT_EQ(parse_duration("16.6 ms"), 16'600'000);
  EXPECT_EQ(parse_duration(".5s"), 500'000'000);
  EXPECT_EQ(parse_duration("10min"), 600'000'000'000);
  EXPECT_EQ(parse_duration("42"), 42);
  EXPECT_EQ(parse_duration("9007199.254740993s"), 9'007'199'254'740'993);
  for (const char* bad : {"", "ms", ".", "-1s", "1,5s", "1.2.3s", "2m", "1e3", "9999999999h"}) {
    EXPECT_EQ(parse_duration(bad), std::nullopt) << bad;
  }
  EXPECT_EQ(parse_size("64MiB"), 64 << 20);
  EXPECT_EQ(parse_size("1.5kB"), 1500);
}

TEST(Units, FormatsThreeDigits) {
  EXPECT_EQ(format_duration(0), "0 ns");
  EXPECT_EQ(format_duration(999), "999 ns");
  EXPECT_EQ(format_duration(9'996), "10.0 us");
  EXPECT_EQ(format_duration(999'600), "1.00 ms");
  EXPECT_EQ(format_duration(16'666'667), "16.7 ms");
  EXPECT_EQ(format_size(1536), "1.50 KiB");
  EXPECT_EQ(format_count(-123), "-123");
  EXPECT_EQ(format_count(1'234'567), "1,234,567");
}

TEST(TerminalText, CannotCommandATerminal) {
  EXPECT_EQ(terminal_text("a\x1b[2J\r\n\xc2\x9b\xff größe"), "a\\x1b[2J\\x0d\\n\\u009b\\xff größe");
  EXPECT_EQ(terminal_text(std::string{'\xe2', '\x80', '\xae'}), "\\u202e");
}

TEST(Table, AlignsWideCharactersAndFitsATerminal) {
  Table table({{"zone", Table::Align::kLeft}, {"n"}});
  table.add_row({"物理", "10"});
  table.add_row({"a_very_long_name_that_does_not_fit_at_all", "7"});
  EXPECT_EQ(table.render(30),
            "zone                         n\n"
            "物理                        10\n"
            "a_very_long_name_…t_at_all   7\n");
}

TEST(JsonWriter, WritesValidAscii) {
  JsonWriter json;
  json.begin_object().field("a\"", "é\n\xff").field("nan", std::nan("")).key("list").begin_array();
  json.value(1).value(true).begin_object().end_object().end_array().end_object();
  EXPECT_EQ(json.take(), R"({"a\"":"\u00e9\n\ufffd","nan":null,"list":[1,true,{}]})"
                         "\n");
}

TEST(Pattern, IgnoresCaseInAnyScriptAndKnowsOnlyTheStar) {
  using analysis::Pattern;
  EXPECT_TRUE(Pattern("overtime*wav").matches("sound\\vo\\announcer_OVERTIME4.wav"));
  EXPECT_FALSE(Pattern("wav*overtime").matches("announcer_overtime4.wav"));
  EXPECT_TRUE(Pattern("STRASSE").matches("Hauptstraße"));
  EXPECT_TRUE(Pattern("istanbul").matches("İstanbul"));
  EXPECT_TRUE(Pattern("загрузка").matches("ЗАГРУЗКА уровня"));
  EXPECT_FALSE(Pattern("a%c").matches("abc"));
  EXPECT_FALSE(Pattern("a?c").matches("abc"));
  EXPECT_FALSE(Pattern("ab*ba").matches("aba"));
}

TEST(Utf8, RefusesOverlongFormsAndSurrogates) {
  EXPECT_TRUE(is_utf8("plain text, é, 物, \U0001F600"));
  for (const char* bad :
       {"\xc0\x80", "\xe0\x80\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe7\x89"}) {
    EXPECT_FALSE(is_utf8(bad));
    EXPECT_TRUE(is_utf8(repair_utf8(bad)));
  }
}

}  // namespace
}  // namespace tickline::reports
