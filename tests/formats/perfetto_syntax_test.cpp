// The bytes of a Perfetto trace: how it is told from JSON, compression, damage and limits.

#include <gmock/gmock.h>

#include "compressing.hpp"
#include "formats/perfetto/limits.hpp"
#include "importing.hpp"
#include "perfetto_files.hpp"
#include "support/property.hpp"

namespace tickline::test::proto {
namespace {

using namespace std::string_literals;
using namespace formats::perfetto;
using testing::HasSubstr;

std::string zlib_packet(const std::string& packets) {
  return bytes(1, bytes(50, zlib(packets)));
}

std::string main_thread() {
  return thread(1, 10, 11);
}

TEST(PerfettoSyntax, IsToldFromJsonThatStartsWithALineBreak) {
  // The second byte is the size of the first packet, and may be any that JSON starts with.
  for (std::size_t length = 0; length < 130; ++length) {
    const std::string trace =
        bytes(1, bytes(36, std::string(length, 'x'))) + main_thread() + slice(1, "a", 1, 2);
    EXPECT_EQ(zones_of(import_bytes(trace)), Lines{"a 1+1"}) << length;
  }
  const std::string list = "[" + x_event("a\x01", 1, 1) + "]";
  for (const std::string& json : {list, R"({"traceEvents":)" + list + "}", "\n\n" + list,
                                  repeated(std::string(33, ' ') + "\n", 4) + list}) {
    EXPECT_EQ(zones_of(import_bytes("\n" + json)), Lines{"a\x01 1000+1000"}) << json;
  }
  EXPECT_THAT(refusal_of("\ndear diary"), HasSubstr("no capture, spool, Go or Perfetto trace"));
}

TEST(PerfettoSyntax, ReadsCompressedPacketsAndFiles) {
  const std::string trace =
      zlib_packet(main_thread() + at(1, on(1) + begins(1), cleared() + interned(2, 1, "a"))) +
      bytes(1, bytes(133, zstd(at(1, on(1) + begins(1)) + at(1, on(1) + ends())))) +
      at(1, on(1) + ends()) + zlib_packet(repeated(slice(1, "many", 5, 5), 5000));
  const MemorySink sink = import_bytes(zstd(trace));
  ASSERT_EQ(sink.zones.size(), 5002);
  EXPECT_EQ(zones_of(sink)[1], ".a 1+0");
  EXPECT_EQ(warnings_of(sink), Counts{});
}

TEST(PerfettoSyntax, CountsThePacketsThatItPassesOver) {
  const std::string others = packet(bytes(33, "")) + repeated(packet(bytes(1, number(1, 0))), 3) +
                             repeated(packet(bytes(777, "")), 2);
  const MemorySink sink = import_bytes(others + main_thread() + slice(1, "a", 1, 2));
  EXPECT_EQ(warnings_of(sink), (Counts{{"passed_over_packets", 6}}));
  EXPECT_THAT(sink.warnings.at("passed_over_packets").message,
              HasSubstr("ftrace_events 3, field_777 2, trace_config 1"));
  EXPECT_THAT(refusal_of(others),
              HasSubstr("no track events up to byte " + std::to_string(others.size()) +
                        ", only packets that are not imported: ftrace_events 3"));
  EXPECT_THAT(refusal_of(main_thread() + at(1, on(1) + ends())),
              HasSubstr("slice ends with no begin before them; first at byte " +
                        std::to_string(main_thread().size())));
}

TEST(PerfettoDamage, ACutAnywhereKeepsEveryWholeEvent) {
  const std::string mark = at(1, on(1) + instant(std::string(130, 'm')));
  const std::string trace = main_thread() + mark + mark;
  // Fewer bytes could be text.
  for (std::size_t size = 6; size <= trace.size(); ++size) {
    SCOPED_TRACE(size);
    if (size < main_thread().size() + mark.size()) {
      EXPECT_THAT(refusal_of(trace.substr(0, size)), HasSubstr("byte " + std::to_string(size)));
      continue;
    }
    const MemorySink sink = import_bytes(trace.substr(0, size));
    EXPECT_EQ(sink.messages.size(), (size - main_thread().size()) / mark.size());
    EXPECT_EQ(sink.complete, (size - main_thread().size()) % mark.size() == 0);
    EXPECT_EQ(sink.warnings.contains("cut_off"), !sink.complete);
  }
  const MemorySink sink = import_bytes(trace + "garbage");
  EXPECT_EQ(sink.messages.size(), 2);
  EXPECT_THAT(sink.warnings.at("cut_off").message,
              HasSubstr("at byte " + std::to_string(trace.size()) + ": no packet begins there"));
}

TEST(PerfettoDamage, ABrokenPacketCostsNoNeighbourThatStandsAlone) {
  const std::string whole = zlib(slice(1, "unpacked", 3, 4));
  const std::pair<std::string, std::string> cases[] = {
      {packet("\xff"), "broken_packet"},
      {at(3, "\x07"), "broken_packet"},
      {packet(bytes(12, "\x12\x05")), "broken_packet"},
      {packet(bytes(6, "\x07")), "broken_packet"},
      {bytes(1, bytes(50, whole.substr(0, 5))), "broken_compression"},
      {zlib_packet(zlib_packet(bytes(1, bytes(50, whole)))), "broken_compression"}};
  const std::string before = main_thread() + slice(1, "before", 1, 2);
  for (const auto& [broken, code] : cases) {
    const MemorySink sink = import_bytes(before + broken + slice(1, "after", 5, 6));
    EXPECT_EQ(zones_of(sink), (Lines{"before 1+1", "after 5+1"}));
    EXPECT_EQ(warnings_of(sink), (Counts{{code, 1}}));
    EXPECT_EQ(sink.gaps.size(), 1);
  }
}

TEST(PerfettoDamage, AnyEndsInATraceOrAOneLineRefusal) {
  const std::string state =
      cleared() + interned(2, 1, "name") +
      bytes(59, on_clock(64) + bytes(11, on(1) + number(31, 3))) +
      bytes(6, reading(3, 9) + reading(6, 5) + reading(64, 5, number(3, 1) + number(4, 1000)));
  const std::string events = at(1,
                                begins(1) + number(12, 4) + fixed(47, 1) +
                                    bytes(4, bytes(10, "k") + bytes(12, real(5, 1))),
                                needs_state()) +
                             at(0, legacy('X', "x", number(3, 2))) +
                             at(1, instant("i") + fixed(48, 1)) + slice(2, "span", 1, 1) +
                             at(1, ends());
  const std::string whole = main_thread() + track(2, number(5, 1) + bytes(2, "async")) +
                            track(3, bytes(8, number(4, 9) + number(5, 1))) + packet(state) +
                            events + zlib_packet(events) + packet(state + dropped()) + events;
  ASSERT_EQ(import_bytes(whole).zones.size(), 6);
  check_property(400, [&](Dice& dice, int size) {
    std::string trace = whole;
    for (int edits = 0; edits <= size / 16; ++edits) {
      char& byte = trace[dice.between(0, std::ssize(trace) - 1)];
      byte =
          static_cast<char>(dice.one_in(4) ? dice.between(0, 255) : byte ^ 1 << dice.between(0, 7));
    }
    if (dice.one_in(4)) trace.resize(dice.between(0, std::ssize(trace)));
    // MemorySink throws something other than an Error if its contract is broken.
    EXPECT_EQ(refusal_of(trace).find('\n'), std::string::npos);
  });
}

TEST(PerfettoLimits, TextIsRepairedAndShortened) {
  const MemorySink sink =
      import_bytes(main_thread() + slice(1, "a\xff", 1, 2, bytes(22, std::string(2000, 'c'))) +
                   track(2, bytes(2, std::string(300, 't'))) + slice(2, "b", 3, 4));
  EXPECT_EQ(zones_of(sink), Lines{"a\uFFFD 1+1"});
  EXPECT_EQ(sink.sites[raw(sink.zones.at(0).site)].category.size(), 1024);
  EXPECT_EQ(sink.tracks.at(1).name.size(), 255);
  EXPECT_EQ(warnings_of(sink), (Counts{{"repaired_text", 1}, {"text_cut", 2}}));
}

TEST(PerfettoLimits, WhatIsTooLargeOrDeepIsLeftOut) {
  std::string deep = number(4, 1);
  for (int depth = 0; depth < 1000; ++depth) deep = bytes(12, deep);
  const std::string wide = bytes(4, bytes(10, "k") + repeated(bytes(12, number(4, 1)), 5000));
  const MemorySink sink =
      import_bytes(main_thread() + slice(1, "deep", 1, 2, bytes(4, deep)) +
                   packet(bytes(1, std::string(kMaxPacketBytes, 'x'))) +
                   slice(1, "wide", 3, 4, wide + repeated(fixed(47, 1), kMaxListItems + 5)));
  EXPECT_EQ(zones_of(sink), (Lines{"deep 1+1", "wide 3+1"}));
  EXPECT_EQ(sink.zones.at(1).attributes.size(), 4096);
  EXPECT_EQ(warnings_of(sink), (Counts{{"huge_args", 2}, {"huge_packet", 1}, {"long_list", 1}}));
}

TEST(PerfettoLimits, SequencesPastTheLimitAreSkipped) {
  std::string trace = main_thread() + slice(1, "first", 1, 2);
  for (int sequence = 1; sequence <= static_cast<int>(kMaxSequences); ++sequence)
    trace += packet("", sequence);
  const MemorySink sink =
      import_bytes(trace + at(3, on(1) + begins("late"), "", kMaxSequences + 1));
  EXPECT_EQ(zones_of(sink), Lines{"first 1+1"});
  EXPECT_EQ(warnings_of(sink), (Counts{{"too_many_sequences", 1}}));
}

}  // namespace
}  // namespace tickline::test::proto
