#include "context/trace_headers.h"

#include <gtest/gtest.h>

#include <cstring>
#include <regex>
#include <string>

#include "support/property.hpp"

namespace tickline::test {
namespace {

const std::string kParent = "00-0123456789abcdef00000000000000a1-00000000000000b2-01";

std::string others_of(const std::string& tracestate) {
  TlRequestNote note{};
  char others[kTlOtherVendorsBytes];
  tl_read_tracestate(tracestate.c_str(), &note, others);
  return others;
}

std::string mutated(std::string text, Dice& dice) {
  constexpr std::string_view kLetters = "00ff1aF-.,= \t\r\n\x80g";
  for (auto edits = dice.between(0, 3); edits > 0; --edits) {
    const auto at = static_cast<std::size_t>(dice.between(0, std::ssize(text)));
    text.replace(at, dice.between(0, 1), dice.between(0, 1),
                 kLetters[dice.between(0, std::ssize(kLetters) - 1)]);
  }
  return text;
}

TEST(Traceparent, IsReadAndWritten) {
  TlTraceparent parent{};
  ASSERT_TRUE(tl_read_traceparent((" " + kParent + "\t").c_str(), &parent));
  EXPECT_EQ(parent.trace_high, 0x0123456789abcdefU);
  EXPECT_EQ(parent.trace_low, 0xa1U);
  EXPECT_EQ(parent.parent, 0xb2U);
  char text[kTlTraceparentBytes];
  tl_write_traceparent(&parent, text);
  EXPECT_EQ(text, kParent);
  EXPECT_FALSE(tl_read_traceparent(nullptr, &parent));
}

TEST(Traceparent, IsTakenExactlyWhenTheGrammarTakesIt) {
  const std::regex grammar(
      "[ \t]*(?!ff)(?=00-.{52}[ "
      "\t]*$|(?!00))[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}"
      "-[0-9a-f]{2}(-[^]*)?[ \t]*");
  const std::string seeds[] = {kParent, "f0" + kParent.substr(2) + "-more", kParent + "-more",
                               "00-00000000000000000000000000000001-0000000000000001-00"};
  int taken = 0;
  check_property(1500, [&](Dice& dice, int) {
    const std::string text = mutated(seeds[dice.between(0, 3)], dice);
    TlTraceparent parent{};
    const bool is_valid = std::regex_match(text, grammar);
    EXPECT_EQ(tl_read_traceparent(text.c_str(), &parent), is_valid) << text;
    taken += is_valid ? 1 : 0;
  });
  EXPECT_GT(taken, 200);
}

TEST(Tracestate, OurEntryComesFirstAndIsStrippedWhereverItStands) {
  const TlRequestNote note{0xb2, 1500, 1, 0, 0xaa, 0xbb};
  char text[kTlTracestateBytes];
  tl_write_tracestate(&note, "a=1,b@c=x y", text);
  EXPECT_STREQ(text, "tl=1.b2.5dc.1..aa.bb,a=1,b@c=x y");

  TlRequestNote read{};
  char others[kTlOtherVendorsBytes];
  ASSERT_TRUE(tl_read_tracestate("a=1 , ,tl=1.b2.5dc.1..aa.bb,\tb@c=x y,tl=1.1", &read, others));
  EXPECT_EQ(std::memcmp(&read, &note, sizeof note), 0);
  EXPECT_STREQ(others, "a=1,b@c=x y");
  EXPECT_TRUE(tl_read_tracestate("tl=1.1.2.3.4.5.6.7.8.9.a.later.fields", &read, others));
  for (const char* bad : {"tl=", "tl=2.1", "tl=1.x", "tl=1.123456789", "tl=11", "xtl=1.1"}) {
    EXPECT_FALSE(tl_read_tracestate(bad, &read, others)) << bad;
  }
}

TEST(Tracestate, WhatIsPassedOnIsWellFormedAndWithinTheLimits) {
  EXPECT_EQ(others_of("A=1,=2,c=,d=1=2,e=x\r\nCookie: y,_f=1,ok=1"), "ok=1");
  const std::string long_entry = "long=" + std::string(250, 'x');
  EXPECT_EQ(others_of(long_entry + ",a=1"), long_entry + ",a=1");
  EXPECT_EQ(others_of(long_entry + ",a=1," + long_entry + ",b=2"), "a=1,b=2");
  std::string many;
  for (int number = 0; number < 40; ++number) many += "k" + std::to_string(number) + "=1,";
  EXPECT_TRUE(others_of(many).ends_with(",k30=1"));

  const std::regex list("([a-z0-9][a-z0-9_*/@-]*=[ -+\\--<>-~]*[!-+\\--<>-~](,|$))*");
  check_property(300, [&](Dice& dice, int size) {
    std::string text;
    for (int entry = 0; entry < size / 3; ++entry) {
      text += mutated("key=" + std::string(dice.between(1, 30), 'v') + ",", dice);
    }
    const std::string others = others_of(text);
    EXPECT_TRUE(std::regex_match(others, list)) << others;
    TlRequestNote largest{};
    std::memset(&largest, 0xff, sizeof largest);
    char written[kTlTracestateBytes];
    tl_write_tracestate(&largest, others.c_str(), written);
    EXPECT_EQ(others_of(written), others);
  });
}

TEST(ClockHeader, HoldsAnyTime) {
  for (const std::int64_t received_ns : {std::int64_t{0}, std::int64_t{-5}, INT64_MIN / 2}) {
    const TlReplyStamp stamp{UINT32_MAX, UINT64_MAX, received_ns, INT64_MAX / 2};
    char text[kTlClockHeaderBytes];
    tl_write_clock_header(&stamp, text);
    TlReplyStamp read{};
    ASSERT_TRUE(tl_read_clock_header(text, &read));
    EXPECT_EQ(std::tie(read.request_tag, read.clock, read.received_ns, read.answered_ns),
              std::tie(stamp.request_tag, stamp.clock, stamp.received_ns, stamp.answered_ns));
  }
  TlReplyStamp read{};
  for (const char* bad : {"", "1", "1.1..5.5", "2.1.1.1.1", "1.1.1.-1", "1.123456789.1.1.1"}) {
    EXPECT_FALSE(tl_read_clock_header(bad, &read)) << bad;
  }
}

}  // namespace
}  // namespace tickline::test
