#include <gmock/gmock.h>

#include "cli/small_capture.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class SearchCommand : public SmallCapture {
 protected:
  std::vector<std::string> hits(const std::vector<std::string>& options,
                                const std::vector<std::string>& keys = {"kind", "text"}) const {
    return rows("search", options, "hits", keys);
  }

  void use_trace(const std::string& events) {
    path = folder.write("trace.json", "[" + events + "]");
  }
};

TEST_F(SearchCommand, ListsEachZoneOnceInTimeOrder) {
  EXPECT_THAT(hits({"LOAD"}, {"kind", "text", "time_ns", "duration_ns", "thread", "lane", "row"}),
              ElementsAre("label load a.wav 40000 50000 main z0 1",
                          "label load a.wav 50000 7000 worker z1 0",
                          "label load b.png 110000 10000 main z0 1"));
  EXPECT_THAT(hits({"(game/ai)th"}, {"kind", "path", "text"}),
              ElementsAre("zone game/ai think", "zone game/ai think"));
  EXPECT_THAT(hits({"frame"}, {"finished"}), ElementsAre("true", "true", "false"));
  EXPECT_THAT(hits({"it's"}, {"kind", "lane", "message_id"}), ElementsAre("message null 0"));
}

TEST_F(SearchCommand, FindsAFormatByItsWordsOrWholeButNotByItsConversions) {
  EXPECT_THAT(hits({"%s"}), IsEmpty());
  EXPECT_THAT(hits({"%"}), IsEmpty());
  EXPECT_EQ(values("search", {"load %s"}, {"total"}), "3");
  EXPECT_EQ(values("search", {"(game)load %s"}, {"total"}), "3");
  EXPECT_EQ(values("search", {"load", "--kind", "zone"}, {"total"}), "3");
}

TEST_F(SearchCommand, Filters) {
  const auto times = [&](const std::vector<std::string>& options) {
    return hits(options, {"time_ns"});
  };
  EXPECT_THAT(times({"load", "--thread", "worker"}), ElementsAre("50000"));
  EXPECT_THAT(times({"load", "--track", "1"}), ElementsAre("50000"));
  EXPECT_THAT(times({"load", "--from", "50us", "--to", "110us"}), ElementsAre("50000"));
  EXPECT_THAT(times({"*", "--min-duration", "7us", "--max-duration", "10us"}),
              ElementsAre("50000", "110000"));
  EXPECT_THAT(times({"*", "--kind", "message", "--kind", "label"}),
              ElementsAre("40000", "50000", "105000", "110000"));
}

TEST_F(SearchCommand, ListsTheFirstHundredAndCountsAll) {
  std::string events = R"({"ph":"X","name":"step","pid":1,"tid":1,"ts":0,"dur":1})";
  for (int i = 1; i < 130; ++i) {
    events +=
        R"(,{"ph":"X","name":"step","pid":1,"tid":1,"dur":1,"ts":)" + std::to_string(2 * i) + "}";
  }
  use_trace(events);
  EXPECT_EQ(values("search", {"step"}, {"total"}), "130");
  EXPECT_EQ(hits({"step"}).size(), 100);
  EXPECT_EQ(hits({"step", "--limit", "0"}).size(), 130);
  EXPECT_THAT(tickline("search", {"step", "--limit", "2"}).out, HasSubstr("first 2 of 130 hits"));
  EXPECT_EQ(tickline("search", {"walk"}).out, "Nothing matches.\n");
}

TEST_F(SearchCommand, TakesAnyScriptAndNoOperators) {
  use_trace(R"j(
    {"ph":"X","name":"Größe ЗВУК 音楽","pid":1,"tid":1,"ts":0,"dur":1},
    {"ph":"X","name":"100% \"a\" OR b_c -x [y]?","pid":1,"tid":1,"ts":2,"dur":1},
    {"ph":"X","name":"1000 a bxc y\u001b[2J","pid":1,"tid":1,"ts":4,"dur":1})j");
  for (const char* pattern : {"GRÖSSE", "звук", "音", "grö*楽"}) {
    EXPECT_THAT(hits({pattern}, {"time_ns"}), ElementsAre("0")) << pattern;
  }
  for (const char* pattern : {"100%", "%", "\"a\"", "\" or b", "b_c", "[y]", "?"}) {
    EXPECT_THAT(hits({pattern}, {"time_ns"}), ElementsAre("2000")) << pattern;
  }
  EXPECT_THAT(tickline("search", {"--", "-x"}).out, HasSubstr("1 hit\n"));
  EXPECT_THAT(tickline("search", {"bxc"}).out, Not(HasSubstr("\x1b")));
}

TEST_F(SearchCommand, FindsSpansAndAttributesWithTheirPlaces) {
  use_trace(R"(
    {"ph":"B","name":"get","pid":1,"tid":1,"ts":0,"args":{"url":"/url","status":"waiting"}},
    {"ph":"E","pid":1,"tid":1,"ts":5,"args":{"status":404}},
    {"ph":"b","name":"fetch","cat":"c","id":1,"pid":1,"tid":1,"ts":1,"args":{"url":"/b"}},
    {"ph":"e","name":"fetch","cat":"c","id":1,"pid":1,"tid":1,"ts":9})");
  EXPECT_THAT(hits({"url"}, {"kind", "text", "duration_ns"}),
              ElementsAre("attribute url=/url 5000", "attribute url=/b 8000"));
  EXPECT_THAT(hits({"404"}), ElementsAre("attribute status=404"));
  EXPECT_THAT(hits({"waiting"}), IsEmpty());
  EXPECT_THAT(hits({"fetch"}), ElementsAre("span fetch"));
}

TEST_F(SearchCommand, RefusesBadUsage) {
  expect_refusal(tickline("search"), {"PATTERN is missing"});
  expect_refusal(tickline("search", {""}), {"empty"});
  expect_refusal(tickline("search", {"a", "--kind", "plot"}), {"--kind", "'plot'", "attribute"});
  expect_refusal(tickline("search", {"a", "--min-duration", "2s", "--max-duration", "1s"}),
                 {"--min-duration"});
}

}  // namespace
}  // namespace tickline::test
