// The text of a Chrome trace: its outer forms, numbers, damage and limits.

#include <gmock/gmock.h>

#include "formats/chrome/limits.hpp"
#include "formats/json/decimal.hpp"
#include "importing.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using namespace std::string_literals;
using namespace formats::chrome;
using testing::ElementsAre;
using testing::HasSubstr;

// Replaces @ and # with the events of two zones.
std::string with_events(std::string_view pattern) {
  std::string text;
  for (const char byte : pattern) {
    text += byte == '@' ? x_event("a", 1, 1) : byte == '#' ? x_event("b", 5, 1) : std::string{byte};
  }
  return text;
}

const auto kBothZones = ElementsAre("a 1000+1000", "b 5000+1000");

TEST(ChromeSyntax, ReadsEveryOuterFormSilently) {
  for (
      const std::string& pattern : Lines{
          "[@,#]",
          "[@,#",
          "[@,\n#,\n",
          "[@,#,]",
          "[,@,#]",
          "[@,#,{}]",
          "[@,#,{ }",
          "[@,#,\0\0\0"s,
          "@\n#\n",
          "[@][#]",
          R"({"traceEvents":[@,#]})",
          R"({"traceEvents":[@]}{"traceEvents":[#]})",
          R"({"displayTimeUnit":"ns","traceEvents" : [ @ , # ] , "samples":[]})",
          R"({"other":{"traceEvents":[{"ph":"X"}],"a":"]}\"\\"},"n":1,"traceEvents":[@,#,],"z":0})",
          R"({"traceEvents":[@,#],"displayTimeUnit":"ms","systemTraceEvents":""})",
          R"([@,{"dur":1,"args":{"ph":"E","ts":9},"ts":5,"ph":"X","n\u0061me":"b"}])",
      }) {
    SCOPED_TRACE(pattern);
    const MemorySink sink = import_bytes(with_events(pattern));
    EXPECT_THAT(zones_of(sink), kBothZones);
    EXPECT_EQ(warnings_of(sink), Counts{});
    EXPECT_EQ(sink.skipped_events, 0);
    EXPECT_TRUE(sink.complete);
  }
}

TEST(ChromeSyntax, TheFirstOfBareEventsIsLikeAnyOther) {
  const std::string large = R"(,"args":{"a":")" + repeated("x", 70000) + "\"}";
  EXPECT_THAT(zones_of(import_bytes(x_event("a", 1, 1, large) + with_events("\n#"))), kBothZones);
  EXPECT_EQ(import_bytes(x_event("traceEvents", 1, 1) + with_events("\n#")).zones.size(), 2U);
  const MemorySink sink = import_bytes(with_events("{\"ph\":\"X\",\"na\n@\n#\n"));
  EXPECT_THAT(zones_of(sink), kBothZones);
  EXPECT_EQ(sink.skipped_events, 1);
}

TEST(ChromeSyntax, AnEndIsRoundedOnceSoThatNeighboursStillTouch) {
  check_property(300, [](Dice& dice, int) {
    const std::int64_t start = dice.between(0, 99999);
    const std::int64_t length = dice.between(0, 99999);
    const auto text = [](std::int64_t number) { return std::to_string(number) + "e-5"; };
    const MemorySink sink =
        import_bytes(R"([{"ph":"X","ts":)" + text(start) + R"(,"dur":)" + text(length) + "}]");
    EXPECT_EQ(sink.zones.at(0).start_ns + sink.zones.at(0).duration_ns,
              (start + length + 50) / 100);
  });
}

TEST(ChromeSyntax, SaysWhatItIgnores) {
  const MemorySink sink = import_bytes(
      with_events(R"({"systemTraceEvents":"cpu 0","traceEvents":[@,#],"samples":[{}]} Done.)"));
  EXPECT_THAT(zones_of(sink), kBothZones);
  EXPECT_EQ(warnings_of(sink), (Counts{{"ignored_section", 2}, {"trailing_text", 1}}));
}

TEST(ChromeSyntax, ACutAnywhereKeepsEveryWholeEvent) {
  const std::string one = x_event(R"(q\"}{)", 1, 1, R"(,"args":{"list":[{"a":1},{"b":"é"}]})");
  const std::string events = repeated(one + ",", 3);
  for (const std::string head : {"[", R"({"traceEvents":[)"}) {
    const bool is_bare = head == "[";
    const std::string text =
        std::string(head).append(events).append(is_bare ? "]" : R"(],"k":{"a":"b"}})");
    for (std::size_t size = head.size() + one.size(); size < text.size(); ++size) {
      SCOPED_TRACE(text.substr(0, size));
      const MemorySink sink = import_bytes(text.substr(0, size));
      const std::size_t with_comma = size - head.size() + 1;
      const bool complete = is_bare && with_comma % (one.size() + 1) <= 1;
      EXPECT_EQ(sink.zones.size(), with_comma / (one.size() + 1));
      EXPECT_EQ(sink.complete, complete);
      EXPECT_EQ(warnings_of(sink), (complete ? Counts{} : Counts{{"cut_off", 1}}));
    }
  }
}

TEST(ChromeSyntax, ABrokenEventDoesNotLoseItsNeighbours) {
  for (const std::string broken : {
           R"({"name":"say "hi"","ph":"X","ts":2,"dur":1})",
           R"({"name":"odd " quote","ph":"X","ts":2,"dur":1})",
           R"({"name":"C:\","ph":"X","ts":2,"dur":1})",
           R"({"name":"cut in a str)",
           R"({"name":"x","ts":)",
           R"({"name":"x","args":{"a":1})",
           R"({"name":"x","args":{"a":[1,2})",
           R"({"name":"x","args":{"a":[1,2)",
           R"({"name":"x" "ph":"X","args":{"list":[{"a":1},{"b":2}]}})",
           R"({"name":"x","ph":"X","ts":,"dur":1})",
           R"({"name","ph":"X"})",
           R"({name:"x",ph:"X"})",
           "null",
           "42",
           "[1,2]",
           "}",
           "a line of the program's log",
       }) {
    for (const std::string outer : {"[@,\n$,\n#]", "[@,$,#", R"({"traceEvents":[@,$,#],"k":1})"}) {
      std::string text = with_events(outer);
      text.replace(text.find('$'), 1, broken);
      SCOPED_TRACE(text);
      const MemorySink sink = import_bytes(text);
      EXPECT_THAT(zones_of(sink), kBothZones);
      EXPECT_EQ(warnings_of(sink), (Counts{{"broken_json", 1}}));
      EXPECT_EQ(sink.skipped_events, 1);
      EXPECT_TRUE(sink.complete);
    }
  }
}

TEST(ChromeSyntax, ABrokenLastEventIsNoCutButACutAfterItIs) {
  const std::string text = with_events(R"({"traceEvents":[@,#,{"name":"say "hi""})");
  EXPECT_EQ(warnings_of(import_bytes(text + R"(],"k":{"a":1}})")), (Counts{{"broken_json", 1}}));
  EXPECT_EQ(warnings_of(import_bytes(text + ",")), (Counts{{"broken_json", 1}, {"cut_off", 1}}));
}

TEST(ChromeSyntax, AStrayBracketDoesNotEndTheTrace) {
  for (const char* pattern : {"[@],#]", "[@]x,#]", R"([@]{"n,#])", R"({"traceEvents":[@],#]})",
                              R"({"traceEvents":[@]"a":"b,#]})"}) {
    const MemorySink sink = import_bytes(with_events(pattern));
    EXPECT_THAT(zones_of(sink), kBothZones) << pattern;
    EXPECT_TRUE(sink.complete) << pattern;
  }
}

TEST(ChromeSyntax, DamageToOneEventNeverCostsAnother) {
  check_property(600, [](Dice& dice, int) {
    std::string damaged = event('i', "x", 3, R"(,"args":{"list":[1,{"k":"v"}],"o":{"t":true}})");
    for (auto edits = dice.between(1, 3); edits > 0 && !damaged.empty(); --edits) {
      const auto at = dice.between(0, std::ssize(damaged) - 1);
      const auto removed = dice.one_in(5) ? damaged.size() : dice.between(0, 2);
      damaged.replace(at, removed, dice.between(0, 1), "\"\\{}[],:\n\xff"[dice.between(0, 9)]);
    }
    const std::string list = with_events("[@,\n") + damaged + with_events(",\n#]");
    const std::string text = dice.one_in(2) ? list : R"({"traceEvents":)" + list + "}";
    EXPECT_THAT(zones_of(import_bytes(text)), kBothZones) << text;
  });
}

// MemorySink throws if it is given anything that a capture could not hold.
TEST(ChromeSyntax, AnyDamageEndsInATraceOrAOneLineRefusal) {
  constexpr std::string_view kPhases = "XXBBEEbenSTFstfCiM";
  constexpr std::string_view kNoise = "\"\\{}[],:\n -.e0199u\xff\x01";
  check_property(200, [&](Dice& dice, int size) {
    const auto digit = [&] { return std::to_string(dice.between(0, 2)); };
    Lines events;
    for (int i = 0; i < size; ++i) {
      events.push_back(
          event(kPhases[dice.between(0, kPhases.size() - 1)], "thread_name", dice.between(0, 9),
                ",\"dur\":" + digit() + ",\"tid\":" + digit() + R"(,"id2":{"local":)" + digit() +
                    R"(},"bind_id":)" + digit() + R"(,"flow_in":)" + digit() + R"(,"flow_out":)" +
                    digit() + R"(,"args":{"name":"\u00e9","a":[1.5,{"b":null}]})"));
    }
    std::string text = R"({"traceEvents":)" + trace_of(events) + "}";
    for (auto edits = dice.between(0, size); edits > 0; --edits) {
      text.replace(dice.between(0, std::ssize(text) - 1), dice.between(0, 3), dice.between(0, 2),
                   kNoise[dice.between(0, kNoise.size() - 1)]);
    }
    EXPECT_THAT(refusal_of(text), testing::MatchesRegex("(trace: [^\n]+)?"));
  });
}

TEST(ChromeSyntax, CountsUnusableEventsByCause) {
  const MemorySink sink = import_events({
      x_event("good", 1, 1),
      R"({"name":"no phase","ts":1})",
      R"({"ph":"XX","ts":1})",
      R"({"ph":"X","dur":1})",
      R"({"ph":"X","ts":"soon","dur":1})",
      R"({"ph":"B","ts":1e30})",
      R"({"ph":"i","ts":NaN})",
      R"({"ph":"X","ts":1})",
      R"({"ph":"X","ts":1,"dur":-1})",
      R"({"ph":"X","ts":4e15,"dur":4e15})",
      R"({"ph":"b","ts":1})",
      R"({"ph":"i","ts":1,"tid":[1]})",
      R"({"ph":"C","ts":1,"args":{"a":"many"}})",
      R"({"ph":"P","ts":1})",
      R"({"ph":"P","ts":2})",
      R"({"ph":"O","ts":1})",
  });
  EXPECT_THAT(zones_of(sink), ElementsAre("good 1000+1000"));
  EXPECT_EQ(warnings_of(sink), (Counts{{"bad_phase", 2},
                                       {"bad_timestamp", 4},
                                       {"bad_duration", 3},
                                       {"missing_id", 1},
                                       {"bad_thread", 1},
                                       {"empty_counter", 1},
                                       {"unsupported_phase_P", 2},
                                       {"unsupported_phase_O", 1}}));
  EXPECT_EQ(sink.skipped_events, 15);
  EXPECT_THAT(sink.warnings.at("bad_phase").message, HasSubstr("first at byte 42 of trace"));
  EXPECT_THAT(sink.warnings.at("unsupported_phase_P").message, HasSubstr(R"("P" (samples))"));
}

TEST(ChromeSyntax, RepairsText) {
  const MemorySink sink = import_events({
      x_event("caf\xe9", 1, 0),
      x_event("tab\tline\nnul\0."s, 2, 0),
      x_event(R"(C:\dir\user)", 3, 0),
      x_event(R"(\ud83d \ud83d\ude00)", 4, 0),
      x_event(R"(sound \u00e9\n\/)", 5, 0),
  });
  EXPECT_THAT(zones_of(sink),
              ElementsAre("caf\ufffd 1000+0", "tab\tline\nnul\0. 2000+0"s, R"(C:\dir\user 3000+0)",
                          "\ufffd 😀 4000+0", "sound é\n/ 5000+0"));
  EXPECT_EQ(warnings_of(sink), (Counts{{"repaired_text", 4}}));
  EXPECT_EQ(sink.skipped_events, 0);
}

TEST(ChromeSyntax, TimesAreExact) {
  const std::pair<std::string, Nanos> cases[] = {
      {"1700000000123456.789", 1700000000123456789},
      {"\"1700000000123456.789\"", 1700000000123456789},
      {"1.700000000123456789e15", 1700000000123456789},
      {"1700000000123456789E-3", 1700000000123456789},
      {"1e+3", 1'000'000},
      {"-2.5", -2500},
      {"0.30000000000000004", 300},
      {"12.344999999999999", 12345},
      {"0.0005", 1},
      {"5e-5", 0},
      {"0e999999999999999999999", 0},
  };
  for (const auto& [text, time_ns] : cases) {
    const MemorySink sink = import_events({R"({"ph":"X","dur":"1e-3","ts":)" + text + " }"});
    EXPECT_THAT(zones_of(sink), ElementsAre("(unnamed) " + std::to_string(time_ns) + "+1")) << text;
  }
}

TEST(ChromeSyntax, DecimalsStopAtTheRangeOfTime) {
  EXPECT_EQ(formats::parse_scaled_decimal("-4611686018427387.903", 3), -kMaxTime);
  for (const char* text : {"4611686018427387.904", "4611686018427387.9035", "99999999999999999999",
                           "1e999999999999999999999", "", "-", ".", "1e", "1.2.3", "0x10", "1 "}) {
    EXPECT_EQ(formats::parse_scaled_decimal(text, 3), formats::kBadDecimal) << text;
  }
}

TEST(ChromeLimits, AHugeEventIsSkippedAndAHugeKeyIsPassedOver) {
  const std::string huge(kMaxEventBytes, 'x');
  const MemorySink sink =
      import_bytes(R"({"before":[")" + huge + with_events(R"("],"traceEvents":[@,)") +
                   x_event(huge, 2, 1) + with_events(",#]}"));
  EXPECT_THAT(zones_of(sink), kBothZones);
  EXPECT_EQ(warnings_of(sink), (Counts{{"huge_event", 1}}));
  EXPECT_TRUE(sink.complete);
}

TEST(ChromeLimits, LongTextIsShortened) {
  const std::string text = "a" + repeated("é", kMaxTextBytes / 2);
  const MemorySink sink = import_events(
      {x_event(text, 1, 1, R"(,"cat":")" + text + R"(","args":{"k":")" + text + R"("})")});
  EXPECT_EQ(sink.zones.at(0).name.size(), kMaxTextBytes - 1);
  EXPECT_EQ(std::get<std::string>(sink.zones.at(0).attributes.at("k")).size(), kMaxTextBytes - 1);
  EXPECT_EQ(sink.sites.back().category.size(), kMaxCategoryBytes - 1);
  EXPECT_EQ(warnings_of(sink), (Counts{{"text_cut", 1}}));
}

TEST(ChromeLimits, DeepOrCountlessArgsAreLeftOutAndTheEventStays) {
  const std::string deep = repeated(R"([{"a":)", 100'000) + "1" + repeated("}]", 100'000);
  const MemorySink sink = import_bytes(
      R"({"deep":)" + deep + R"(,"traceEvents":)" +
      trace_of({x_event("a", 1, 1, R"(,"args":{"deep":)" + deep + R"(,"after":1})"),
                x_event("b", 5, 1, R"(,"args":{"many":[)" + repeated("0,", 9999) + "0]}")}) +
      "}");
  EXPECT_THAT(zones_of(sink), kBothZones);
  EXPECT_EQ(sink.zones.at(0).attributes, (MemorySink::Attributes{{"after", 1}}));
  EXPECT_EQ(sink.zones.at(1).attributes.size(), kMaxArgsCount);
  EXPECT_EQ(warnings_of(sink), (Counts{{"huge_args", 2}}));
}

TEST(ChromeLimits, TheOutermostOfTooManyPendingEndsAreSkipped) {
  constexpr std::size_t kDepth = kMaxUnpairedBytes / kMaxTextBytes;
  Lines events(kDepth, event('B', "a", 0));
  events.resize(2 * kDepth,
                event('E', "", 1, R"(,"args":{"k":")" + std::string(kMaxTextBytes, 'x') + "\"}"));
  const MemorySink sink = import_events(events);
  ASSERT_EQ(sink.zones.size(), kDepth);
  EXPECT_FALSE(sink.zones[0].finished);
  EXPECT_TRUE(sink.zones[1].finished);
  EXPECT_EQ(warnings_of(sink), (Counts{{"too_many_open_zones", 1}}));
}

// Scanning again from each of these brackets would take hours.
TEST(ChromeLimits, BracketsThatNeverCloseEndTheImport) {
  const MemorySink sink = import_bytes(with_events("[@,#,") + repeated(R"({"a":[)", 500'000));
  EXPECT_THAT(zones_of(sink), kBothZones);
  EXPECT_FALSE(sink.complete);
}

}  // namespace
}  // namespace tickline::test
