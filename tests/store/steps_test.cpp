// The steps of transactions, and the clocks that they are timed on.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <thread>

#include "model/error.hpp"
#include "store/codec/step_block.hpp"
#include "store/read/clocks.hpp"
#include "store/read/events.hpp"
#include "store/read/traces.hpp"
#include "store/read/verify.hpp"
#include "store/timeline/query.hpp"
#include "store/writer.hpp"
#include "support/memory_sink.hpp"
#include "support/property.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Steps = std::span<const store::StoredStep>;

constexpr TrackId kTrack{0};
constexpr SiteId kSite{1};
constexpr int kTrackCount = 3;

void define(Sink& sink) {
  const ProcessId process = sink.add_process({.name = "app"});
  for (int i = 0; i < kTrackCount; ++i) sink.add_track({process, TrackKind::kSteps});
  sink.add_site({.name = "tap"});
}

std::unique_ptr<store::Writer> create(const std::string& path, const store::Tuning& tuning = {}) {
  auto writer = store::Writer::create(path, {.tuning = tuning});
  define(*writer);
  return writer;
}

Step plain_step(std::uint64_t trace, StepId id, Nanos start_ns, Nanos end_ns) {
  return {{0, trace}, id, 0, 0, kTrack, kSite, start_ns, end_ns};
}

Step random_step(Dice& dice, int size) {
  const auto random_id = [&] {
    return static_cast<StepId>(dice.one_in(8) ? dice.between(INT64_MIN, -1) : dice.between(1, 9));
  };
  const Nanos start_ns = dice.one_in(50) ? -kMaxTime / 4 : dice.between(-500, 500);
  return {{static_cast<std::uint64_t>(dice.between(-1, 0)),
           static_cast<std::uint64_t>(dice.between(1, 1 + size / 3))},
          random_id(),
          dice.one_in(4) ? 0 : random_id(),
          dice.one_in(4) ? random_id() : 0,
          static_cast<TrackId>(dice.between(0, kTrackCount - 1)),
          kSite,
          start_ns,
          start_ns + (dice.one_in(3) ? 0 : dice.between(0, 200)),
          static_cast<StepKind>(dice.between(0, raw(StepKind::kServe))),
          static_cast<Category>(dice.between(0, kCategoryCount - 1)),
          static_cast<Awaited>(dice.between(0, 2)),
          !dice.one_in(5),
          dice.one_in(2),
          dice.one_in(2)};
}

std::vector<Attribute> random_attributes(Dice& dice) {
  constexpr std::array<std::string_view, 5> kTexts{"", "device", "network", "wifi", "é"};
  std::vector<Attribute> attributes(dice.between(0, 4));
  for (Attribute& attribute : attributes) {
    attribute.key = kTexts.at(dice.between(0, 2));
    const std::array<decltype(attribute.value), 4> values{
        dice.between(INT64_MIN, INT64_MAX), static_cast<double>(dice.between(-9, 9)) / 4,
        dice.one_in(2), kTexts.at(dice.between(0, 4))};
    attribute.value = values.at(dice.between(0, 3));
  }
  return attributes;
}

void expect_same(const store::StoredStep& step, const MemorySink::StoredStep& twin) {
  EXPECT_TRUE(static_cast<const Step&>(step) == twin);
  MemorySink copy;
  define(copy);
  std::vector<Attribute> attributes;
  for (const store::StepAttribute& attribute : step.attributes) {
    attributes.push_back(attribute.plain());
  }
  copy.add_step(step, attributes);
  EXPECT_EQ(copy.steps[0].attributes, twin.attributes);
  EXPECT_EQ(step.attributes.size(), twin.attributes.size());
}

// Random steps in a capture with tiny runs, which is either finished or still growing.
struct RandomSteps {
  TempFolder folder;
  MemorySink twin;
  std::unique_ptr<store::Writer> writer;
  std::unique_ptr<store::Reader> reader;

  RandomSteps(Dice& dice, int size) {
    writer = create(folder.file("capture"),
                    {.block_rows = 16,
                     .run_steps = static_cast<std::size_t>(dice.between(1, 200)),
                     .block_steps = static_cast<std::size_t>(dice.between(1, 30))});
    define(twin);
    for (int i = 0; i < 3 * size; ++i) {
      const Step step = random_step(dice, size);
      const std::vector<Attribute> attributes = random_attributes(dice);
      writer->add_step(step, attributes);
      twin.add_step(step, attributes);
      if (dice.one_in(40)) writer->commit();
    }
    dice.one_in(2) ? writer->commit() : writer->finish();
    reader = std::make_unique<store::Reader>(folder.file("capture"));
  }
};

TEST(Steps, ComeBackTraceByTraceAndInTheirOrder) {
  check_property(30, [](Dice& dice, int size) {
    const RandomSteps capture(dice, size);
    const auto& twins = capture.twin.steps;
    std::map<TraceId, std::set<std::int64_t>> expected;
    for (std::int64_t i = 0; i < std::ssize(twins); ++i) expected[twins[i].trace].insert(i);

    std::map<TraceId, std::set<std::int64_t>> found;
    const auto note = [&](Steps steps) {
      ASSERT_FALSE(found.contains(steps.front().trace));
      for (const store::StoredStep& step : steps) {
        EXPECT_TRUE(found[steps.front().trace].insert(step.span_index).second);
        expect_same(step, twins.at(step.span_index));
      }
    };
    const store::Traces traces(*capture.reader);
    EXPECT_EQ(traces.step_count(), std::ssize(twins));
    traces.for_each_trace(note);
    EXPECT_EQ(std::exchange(found, {}), expected);
    for (const auto& [trace, indexes] : expected) EXPECT_TRUE(traces.find_trace(trace, note));
    EXPECT_FALSE(traces.find_trace({7, 7}, note));
    EXPECT_EQ(found, expected);

    std::size_t seen = 0;
    store::for_each_step(*capture.reader, [&](const store::StoredStep& step) {
      expect_same(step, twins.at(seen++));
    });
    EXPECT_EQ(seen, twins.size());
    store::verify(*capture.reader);
  });
}

TEST(Steps, AreSpansInLanesThatDoNotOverlap) {
  check_property(20, [](Dice& dice, int size) {
    const RandomSteps capture(dice, size);
    store::Reader& reader = *capture.reader;
    std::map<std::pair<TrackId, std::uint32_t>, std::vector<std::pair<Nanos, Nanos>>> lanes;
    std::size_t seen = 0;
    const auto check_span = [&](const Span& span, std::int64_t index) {
      ++seen;
      const MemorySink::StoredStep& twin = capture.twin.steps.at(index);
      EXPECT_EQ(std::tuple(span.track, span.start_ns, span.end_ns, span.finished),
                std::tuple(twin.track, twin.start_ns - reader.info().origin_ns,
                           twin.end_ns - reader.info().origin_ns, twin.finished));
      lanes[{span.track, span.lane}].emplace_back(span.start_ns, span.end_ns);
      if (!dice.one_in(10)) return;
      EXPECT_TRUE(store::find_step_of_span(
          reader, index, [&](const store::StoredStep& step) { expect_same(step, twin); }));
      EXPECT_EQ(store::attributes_of(reader, span.track, store::AttributeOwner::kSpan, index,
                                     span.start_ns)
                    .size(),
                twin.attributes.size());
    };
    for (std::uint32_t track = 0; track < kTrackCount; ++track) {
      store::for_each_span(reader, TrackId{track}, {}, check_span);
    }
    EXPECT_EQ(seen, capture.twin.steps.size());
    for (auto& [lane, spans] : lanes) {
      std::sort(spans.begin(), spans.end());
      for (std::size_t i = 1; i < spans.size(); ++i) EXPECT_GE(spans[i].first, spans[i - 1].second);
    }
  });
}

class StepsTest : public ::testing::Test {
 protected:
  std::int64_t number(const char* query) {
    store::Reader reader(path);
    store::Rows row = reader.database().query(query);
    return row.next() ? row.integer(0) : -1;
  }
  void edit(const char* script) {
    store::Database(path, "", store::Database::Access::kWrite, path).execute(script);
  }

  TempFolder folder;
  std::string path = folder.file("capture");
  std::unique_ptr<store::Writer> writer = create(path, {.run_steps = 5000, .block_steps = 100});
};

TEST_F(StepsTest, AParentLiesAboveItsChildAndOtherSpansAreNoSteps) {
  writer->add_step(plain_step(1, 2, 10, 20), {});
  writer->add_span({TrackId{1}, kSite, 0, 5}, {});
  writer->add_step(plain_step(1, 1, 0, 30), {});
  writer->finish();
  store::Reader reader(path);
  std::map<std::int64_t, std::uint32_t> lanes;
  store::for_each_span(reader, kTrack, {},
                       [&](const Span& span, std::int64_t index) { lanes[index] = span.lane; });
  EXPECT_EQ(lanes, (std::map<std::int64_t, std::uint32_t>{{0, 1}, {2, 0}}));
  EXPECT_FALSE(store::find_step_of_span(reader, 1, [](const auto&) { ADD_FAILURE(); }));
}

TEST_F(StepsTest, NewestFirstNeedsNoMoreLanes) {
  for (Nanos i = 100; i > 0; --i) {
    writer->add_step(plain_step(i, 1, 10 * i, 10 * i + 5), {});
    if (i % 10 == 0) writer->commit();
  }
  writer->finish();
  EXPECT_EQ(number("SELECT max(row_count) FROM tiles"), 1);
}

TEST_F(StepsTest, ManySmallCommitsLeaveFewBlocksAndSurviveACrash) {
  for (Nanos i = 1; i <= 99; ++i) {
    writer->add_step(plain_step(i % 7 + 1, i, i, i + 1), {});
    writer->commit();
  }
  EXPECT_LE(number("SELECT count(*) FROM step_blocks"), 7);
  std::filesystem::copy_file(path, folder.file("left behind"));
  store::Reader reader(folder.file("left behind"));
  store::verify(reader);
  EXPECT_EQ(store::Traces(reader).step_count(), 99);
  writer->finish();
  EXPECT_EQ(number("SELECT count(*) FROM step_blocks"), 1);
}

TEST_F(StepsTest, ThreadsReadThePartitionsOfSeveralCapturesAndGetSharedStepsOnce) {
  constexpr std::uint64_t kTraces = 20000;
  const auto other = create(folder.file("other"));
  for (std::uint64_t trace = 1; trace <= kTraces; ++trace) {
    writer->add_step(plain_step(trace, 1, 0, 9), {});
    other->add_step(plain_step(trace, 2, 1, 8), {});
    if (trace % 3 == 0) other->add_step(plain_step(trace, 1, 0, 9), {});
  }
  writer->finish();
  other->finish();
  store::Reader first(path);
  store::Reader second(folder.file("other"));
  const store::Traces traces(std::array{&first, &second});
  ASSERT_GT(traces.partition_count(), 2);
  std::vector<int> visits(kTraces);
  const auto read_every_other = [&](std::size_t partition) {
    for (; partition < traces.partition_count(); partition += 2) {
      traces.for_each_trace(partition, [&](Steps steps) {
        ++visits.at(steps[0].trace.low - 1);
        ASSERT_EQ(steps.size(), 2);
        for (const store::StoredStep& step : steps) EXPECT_EQ(step.capture, step.id - 1);
      });
    }
  };
  std::thread odd(read_every_other, 1);
  read_every_other(0);
  odd.join();
  EXPECT_EQ(visits, std::vector(kTraces, 1));
}

TEST_F(StepsTest, TextsAreRepairedAndCut) {
  const std::string long_text(kMaxTextBytes + 5, 'x');
  writer->add_step(plain_step(1, 1, 0, 1), std::array{Attribute{"caf\xe9", long_text}});
  writer->finish();
  store::Reader reader(path);
  EXPECT_TRUE(store::find_step_of_span(reader, 0, [](const store::StoredStep& step) {
    EXPECT_EQ(step.attributes[0].key->text, "caf\ufffd");
    EXPECT_EQ(step.attributes[0].text->text.size(), kMaxTextBytes);
  }));
}

TEST_F(StepsTest, DamageIsNamed) {
  for (std::uint64_t trace = 1; trace <= 300; ++trace)
    writer->add_step(plain_step(trace, 1, 0, 1), {});
  writer->finish();
  const auto expect_damage = [&](const char* script, const std::string& cause) {
    edit(script);
    store::Reader reader(path);
    EXPECT_THAT([&] { store::Traces(reader).for_each_trace([](Steps) {}); },
                ThrowsMessage<Error>(HasSubstr(path + ": the capture is damaged: " + cause)));
    EXPECT_THAT([&] { store::verify(reader); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  expect_damage("DELETE FROM step_blocks WHERE id = 259", "a block of steps is missing");
  expect_damage("UPDATE step_blocks SET data = substr(data, 2) WHERE id = 258", "a block fails");
  expect_damage("REPLACE INTO step_blocks SELECT 257, data FROM step_blocks WHERE id = 256",
                "a trace is in the wrong block");
}

// Damage that the checksum cannot see, because it was packed after the change.
TEST(Steps, AChangedBlockIsRefusedOrKeepsItsPromises) {
  check_property(10, [](Dice& dice, int size) {
    const RandomSteps capture(dice, size + 1);
    store::Rows row =
        capture.reader->database().query("SELECT data FROM step_blocks ORDER BY length(data) DESC");
    ASSERT_TRUE(row.next());
    const store::UnpackedColumns original(row.blob(0));
    for (int round = 0; round < 100; ++round) {
      std::array<store::ByteWriter, 20> columns;
      for (std::size_t i = 0; i < columns.size(); ++i) {
        for (std::uint8_t byte : original[i].get_bytes(original[i].remaining())) {
          if (dice.one_in(300)) byte = dice.between(0, 255);
          columns.at(i).put_bytes(&byte, 1);
        }
      }
      store::StepBlock block;
      try {
        block.decode(store::pack_columns(columns), {kTrackCount, 2}, 0);
      } catch (const store::Damage&) {
        continue;
      }
      for (const store::StoredStep& step : block.steps()) {
        ASSERT_TRUE(raw(step.track) < kTrackCount && step.site <= kSite &&
                    step.start_ns <= step.end_ns && raw(step.category) < kCategoryCount);
      }
    }
  });
}

TEST_F(StepsTest, ARefitMovesAClocksStepsOnTheTimeline) {
  const ClockId clock = writer->add_clock({.name = "phone", .offset_ns = -9000});
  const TrackId far = writer->add_track({writer->add_process({.clock = clock}), TrackKind::kSteps});
  Step step = plain_step(1, 1, 100, 900);
  writer->add_step(step, {});
  step = plain_step(1, 2, 5000, 5100);
  step.track = far;
  writer->add_step(step, {});
  writer->commit();
  writer->update_clock(clock, {"phone", -4700, 0, 0, 25, kMainClock, UINT64_MAX, -3});
  writer->finish();

  store::Reader reader(path);
  const Clock& stored = reader.catalog().clocks.at(1);
  EXPECT_EQ(std::tuple(stored.anchor, stored.identity, stored.wall_offset_ns),
            std::tuple(kMainClock, UINT64_MAX, -3));
  EXPECT_EQ(reader.info().duration_ns, 800);
  const auto marks = store::query_marks(reader, {store::LaneKind::kSpans, raw(far)},
                                        {reader.to_clock_range(clock, {150, 250}), 0});
  ASSERT_EQ(marks.size(), 1);
  EXPECT_EQ(reader.to_capture_time(clock, marks[0].start_ns), 200);
}

TEST_F(StepsTest, ErrorsAddUpAlongAnchors) {
  const ClockId one = writer->add_clock({.error_ns = 1, .anchor = kMainClock});
  const ClockId two = writer->add_clock({.error_ns = 20, .anchor = one});
  const ClockId three = writer->add_clock({.error_ns = 300, .anchor = one});
  const ClockId apart = writer->add_clock({});
  writer->finish();
  const store::Catalog catalog = store::Reader(path).catalog();
  EXPECT_EQ(store::error_between(catalog, two, two), 0);
  EXPECT_EQ(store::error_between(catalog, kMainClock, two), 21);
  EXPECT_EQ(store::error_between(catalog, three, two), 320);
  EXPECT_EQ(store::error_between(catalog, two, apart), std::nullopt);
  edit("UPDATE clocks SET anchor_id = 2 WHERE id = 0");
  EXPECT_THAT([&] { store::Reader{path}; }, ThrowsMessage<Error>(HasSubstr("its own anchor")));
}

TEST_F(StepsTest, ProbesAndSourcesAreKeptOnce) {
  const ClockProbe probe{UINT64_MAX, 2, 3, 4, 5, 6};
  writer->add_clock_probe(probe);
  writer->add_clock_probe(probe);
  EXPECT_TRUE(writer->add_source("a"));
  EXPECT_FALSE(writer->add_source("a"));
  writer->finish();
  store::Reader reader(path);
  std::vector<ClockProbe> probes;
  store::for_each_probe(reader, [&](const ClockProbe& found) { probes.push_back(found); });
  EXPECT_EQ(probes, std::vector{probe});
}

TEST(Steps, TheirTracksAreNamedAfterWhereTheyRan) {
  store::Catalog catalog;
  catalog.tracks = {{.tid = "7", .name = "ui"},
                    {.kind = TrackKind::kFiber, .tid = "3"},
                    {.kind = TrackKind::kSteps, .parent = TrackId{0}},
                    {.kind = TrackKind::kSteps, .parent = TrackId{1}},
                    {.kind = TrackKind::kSteps}};
  EXPECT_EQ(catalog.display_name(TrackId{2}), "ui (steps)");
  EXPECT_EQ(catalog.display_name(TrackId{3}), "fiber 3 (steps)");
  EXPECT_EQ(catalog.display_name(TrackId{4}), "steps");
}

}  // namespace
}  // namespace tickline::test
