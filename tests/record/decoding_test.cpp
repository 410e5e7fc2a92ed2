// The parts of the recorder that can be held against an obvious twin.

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstdio>

#include "record/decode/decoder.hpp"
#include "record/decode/deferred_format.hpp"
#include "record/packet_queue.hpp"
#include "support/memory_sink.hpp"
#include "support/property.hpp"

namespace tickline::record {
namespace {

using namespace std::chrono_literals;
using test::Dice;
using Words = std::vector<std::uint64_t>;

std::string print_later(std::string_view format, const Words& arguments) {
  std::string text;
  DeferredFormat(arguments).append(format, text);
  return text;
}

template <typename... Values>
std::string print_now(const std::string& format, Values... values) {
  std::array<char, 1024> text{};
  return {text.data(), static_cast<std::size_t>(
                           std::snprintf(text.data(), text.size(), format.c_str(), values...))};
}

char pick(Dice& dice, std::string_view letters) {
  return letters[dice.between(0, std::ssize(letters) - 1)];
}

TEST(DeferredFormat, PrintsWhatPrintfPrints) {
  test::check_property(5000, [](Dice& dice, int /*size*/) {
    const char letter = pick(dice, "diouxXfFeEgGaAscp");
    const bool is_number = std::string_view("scp").find(letter) == std::string_view::npos;
    std::string format = "<%";
    while (dice.one_in(2)) format += is_number ? pick(dice, "-+ #0") : '-';
    const int width = dice.one_in(2) ? 0 : static_cast<int>(dice.between(-30, 30));
    const int precision =
        letter == 'p' || dice.one_in(2) ? -1 : static_cast<int>(dice.between(-2, 30));
    const std::int64_t integer = dice.between(INT64_MIN, INT64_MAX) >> dice.between(0, 63);
    Words words;
    // The fields are written out where that is possible, and else passed as arguments.
    const std::string flags = format;
    if (width > 0 && precision >= 0) {
      format += std::to_string(width) + "." + std::to_string(precision);
    } else {
      format += "*.*";
      words = {static_cast<std::uint64_t>(width), static_cast<std::uint64_t>(precision)};
    }
    const auto expect_same = [&](const std::string& length, auto value) {
      const std::string tail = length + letter + ">%%";
      EXPECT_EQ(print_later(format + tail, words),
                print_now(flags + "*.*" + tail, width, precision, value))
          << format + tail;
    };
    if (letter == 's') {
      const std::string text = std::string("some text").substr(0, dice.between(0, 8));
      words.push_back(std::min<std::size_t>(text.size(), precision));
      if (words.back() != 0) std::memcpy(&words.emplace_back(), text.data(), text.size());
      return expect_same("", text.c_str());
    }
    if (std::string_view("fFeEgGaA").find(letter) != std::string_view::npos) {
      const double real =
          std::ldexp(static_cast<double>(integer), static_cast<int>(dice.between(-1100, 1000)));
      words.push_back(std::bit_cast<std::uint64_t>(real));
      return expect_same("", real);
    }
    words.push_back(integer);
    if (letter == 'p') return expect_same("", reinterpret_cast<void*>(integer));
    const std::array<const char*, 8> lengths{"", "h", "hh", "l", "ll", "z", "j", "t"};
    const std::int64_t length = letter == 'c' ? 0 : dice.between(0, 7);
    length < 3 ? expect_same(lengths[length], static_cast<int>(integer))
               : expect_same(lengths[length], integer);
  });
}

TEST(DeferredFormat, HostileFormatsStayWithinBounds) {
  EXPECT_EQ(print_later("%99999999999d%n", {1}).size(), DeferredFormat::kMaxField);
  test::check_property(3000, [](Dice& dice, int size) {
    std::string format;
    Words words;
    for (int index = 0; index < size; ++index) {
      format += pick(dice, "%%%%*.9-#lhLsdfncpm$");
      if (dice.one_in(3))
        words.push_back(dice.between(INT64_MIN, INT64_MAX) >> dice.between(0, 63));
    }
    EXPECT_LE(print_later(format, words).size(), format.size() * DeferredFormat::kMaxField);
  });
}

TEST(TickConverter, FollowsAClockThatChangesItsRateForALongTime) {
  const auto true_ns = [](std::uint64_t ticks) {
    return static_cast<Nanos>(ticks < 30'000'000'000 ? ticks / 3 : ticks / 2 - 5'000'000'000);
  };
  TickConverter converter;
  for (std::uint64_t ticks = 3'000'000; ticks <= 60'000'000'000; ticks += 3'000'000) {
    converter.add_reading(ticks, true_ns(ticks));
  }
  for (const std::uint64_t ticks : {4'000'000ULL, 20'000'000'001ULL, 59'999'999'000ULL}) {
    EXPECT_LE(std::abs(converter.to_ns(ticks).value_or(0) - true_ns(ticks)), 2);
  }
  EXPECT_FALSE(converter.to_ns(0));
  EXPECT_FALSE(converter.to_ns(70'000'000'000));
  // After an hour without events.
  converter.add_reading(7'260'000'000'000, true_ns(7'260'000'000'000));
  EXPECT_EQ(converter.to_ns(7'259'999'999'000), true_ns(7'259'999'999'000));
}

TEST(TickConverter, FalseReadingsGiveNoTimeThatIsOutOfRange) {
  TickConverter slow;
  slow.add_reading(0, 0);
  slow.add_reading(3, kMaxTime / 2);
  EXPECT_EQ(slow.to_ns(10), std::nullopt);

  TickConverter fast;
  fast.add_reading(0, 0);
  fast.add_reading(10'000'000'000, 1);
  EXPECT_EQ(fast.ticks_per_second(), INT64_MAX);
}

TEST(PacketQueue, KeepsOrderThroughTheDiskAndBoundsItsBacklog) {
  PacketQueue queue({.memory_bytes = 1 << 20, .backlog = 100ms});
  Batch batch;
  std::uint64_t pushed = 0;
  for (; queue.has_room(); ++pushed) {
    ASSERT_LT(pushed, 1000U);
    batch.words().assign(10'000, pushed);
    queue.push(batch);
  }
  EXPECT_GT(pushed * 80'000, 2U << 20);
  queue.close();
  std::uint64_t popped = 0;
  while (queue.pop(batch, 0ms)) EXPECT_EQ(batch.words(), Words(10'000, popped++));
  EXPECT_EQ(popped, pushed);
}

// Decodes one chunk of a process that has the site "site", with id 2, and a format with id 5.
test::MemorySink decode(const Words& words) {
  Batch batch;
  batch.add(0, ClockPacket{0, 0});
  batch.add(0, ClockPacket{1 << 30, 1 << 30});
  batch.add_text(1, StartPacket{1, 1, kTlClockCounter}, "program");
  for (const auto& [id, kind] : {std::pair(2U, kTlDefineSite),
                                 {3U, kTlDefinePlot},
                                 {4U, kTlDefineFrameSet},
                                 {5U, kTlDefineFormat},
                                 {6U, kTlDefineStat},
                                 {7U, kTlDefineLock},
                                 {8U, kTlDefinePool},
                                 {9U, kTlDefineQueue}}) {
    const TlDefinition definition{.kind = static_cast<std::uint8_t>(kind), .name_bytes = 4};
    batch.add_text(1, DefinitionPacket{id},
                   std::string(reinterpret_cast<const char*>(&definition), sizeof definition) +
                       (id == 5 ? "%s%d" : "site"));
  }
  batch.add(1, PiecePacket{.origin = {.thread = 1}, .starts_chunk = true}, words);
  batch.add(1, EndPacket{.time_ns = 1 << 30});
  test::MemorySink sink;
  Decoder(sink).decode(batch);
  return sink;
}

TEST(Decoder, SkipsAndCountsRecordsOfALaterRuntime) {
  const test::MemorySink sink = decode({2 << 2 | kTlClassBegin, tl_wire_record_header(200, 2), 0, 0,
                                        std::uint64_t{50} << 32 | 1 << 2 | kTlClassEnd});
  EXPECT_EQ(sink.zones.at(0).duration_ns, 50);
  EXPECT_EQ(sink.skipped_events, 1);
  EXPECT_THAT(sink.warnings, testing::ElementsAre(testing::Key("unknown_record")));
}

TEST(Decoder, AFewWordsCannotAskForDeepStacksAgainAndAgain) {
  Words words;
  for (int gap = 0; gap < 100; ++gap) {
    words.insert(words.end(),
                 {tl_wire_record_header(kTlRecordResync, 1), std::uint64_t{200'000} << 32});
  }
  const test::MemorySink sink = decode(words);
  EXPECT_EQ(sink.zones.size(), 200'000);
  EXPECT_THAT(sink.warnings, testing::ElementsAre(testing::Key("damaged_buffer")));
}

TEST(Decoder, ShortZonesVanishAsIfTheyWereFilteredAfterwards) {
  test::check_property(1000, [](Dice& dice, int size) {
    Words filtered;
    Words plain;
    std::vector<Nanos> mins_ns;  // By zone.
    std::uint32_t depth = 0;
    std::uint64_t ticks = 0;
    for (int step = 0; step < size; ++step) {
      ticks += dice.between(0, 10) << 32;
      if (depth > 0 && dice.one_in(2)) {
        for (Words* words : {&filtered, &plain}) words->push_back(ticks | depth << 2 | kTlClassEnd);
        --depth;
        continue;
      }
      ++depth;
      mins_ns.push_back(dice.one_in(2) ? 0 : dice.between(1, 40));
      plain.push_back(ticks | 2 << 2 | kTlClassBegin);
      filtered.insert(filtered.end(), {ticks | tl_wire_record_header(kTlRecordFilteredBegin, 2), 2,
                                       static_cast<std::uint64_t>(mins_ns.back())});
      for (Words* words : {&filtered, &plain}) {
        words->insert(words->end(),
                      {ticks | tl_wire_record_header(kTlRecordLabel, 3), 5, 0, mins_ns.size()});
      }
    }
    const auto describe = [](const test::MemorySink::Zone& zone) {
      return std::tuple(zone.label, zone.start_ns, zone.duration_ns, zone.finished);
    };
    std::vector<decltype(describe({}))> expected;
    std::vector<decltype(describe({}))> found;
    auto min_ns = mins_ns.begin();
    for (const auto& zone : decode(plain).zones) {
      if (zone.duration_ns >= *min_ns++ || !zone.finished) expected.push_back(describe(zone));
    }
    for (const auto& zone : decode(filtered).zones) found.push_back(describe(zone));
    EXPECT_EQ(found, expected);
  });
}

TEST(Decoder, NoWordsBreakTheContractOfTheSink) {
  test::check_property(3000, [](Dice& dice, int size) {
    Words words;
    for (int index = 0; index < size; ++index) {
      const std::uint64_t ticks = dice.between(0, 1000) << 32;
      words.push_back(ticks | 2 << 2 | kTlClassBegin);
      if (dice.one_in(2)) words.push_back(ticks | dice.between(1, 2) << 2 | kTlClassEnd);
      if (!dice.one_in(4)) continue;
      const auto payload_words = static_cast<std::uint32_t>(dice.between(0, 7));
      words.push_back(ticks | tl_wire_record_header(dice.between(0, 24), payload_words));
      for (std::uint32_t word = 0; word < payload_words; ++word) {
        const std::int64_t two_ids =
            dice.between(0, 9) | (dice.one_in(2) ? dice.between(0, 10) << 32 : 0);
        words.push_back(dice.one_in(4) ? dice.between(INT64_MIN, INT64_MAX) : two_ids);
      }
    }
    EXPECT_NO_THROW(decode(words));
  });
}

}  // namespace
}  // namespace tickline::record
