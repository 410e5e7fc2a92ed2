// The virtual tables hold what was written, whichever constraints are pushed down to them.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "model/step_words.hpp"
#include "model/words.hpp"
#include "sql/statement.hpp"
#include "store/random_capture.hpp"

namespace tickline::test {
namespace {

using Lines = std::vector<std::string>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <typename... Cells>
std::string line(const Cells&... cells) {
  return (fmt::format("{}|", cells) + ...);
}

std::string cell(const auto& variant) {
  const auto spell = []<typename Held>(const Held& held) -> std::string {
    if constexpr (std::is_same_v<Held, sql::Null> || std::is_same_v<Held, sql::Blob>) {
      return "NULL";
    } else if constexpr (std::is_same_v<Held, bool>) {
      return held ? "1" : "0";
    } else {
      return fmt::to_string(held);
    }
  };
  return std::visit(spell, variant);
}

Lines ask(store::Reader& reader, const std::string& text, const sql::QueryOptions& options = {}) {
  Lines lines;
  for (sql::Statement statement(reader, text, options); statement.next();) {
    std::string& row = lines.emplace_back();
    for (std::size_t i = 0; i < statement.columns().size(); ++i) row += line(cell(statement[i]));
  }
  return lines;
}

Lines sorted(Lines lines) {
  std::sort(lines.begin(), lines.end());
  return lines;
}

// What the twin says that each query gives.
std::map<std::string, Lines> expected_answers(const RandomCapture& capture) {
  const MemorySink& twin = capture.twin();
  std::map<std::string, Lines> answers;
  Lines& attributes =
      answers["SELECT track_id, start_ns, owner, owner_index, key, value FROM attributes"];
  const auto add_attributes = [&](const auto& item, Nanos start_ns, const char* owner, auto index) {
    for (const auto& [key, value] : item.attributes) {
      attributes.push_back(line(raw(item.track), start_ns, owner, index, key, cell(value)));
    }
  };

  const std::string select_zones =
      "SELECT track_id, depth, start_ns, name, ifnull(label, ''), path, site_id, zone_index, "
      "ifnull(parent_index, -1), ifnull(parent_start_ns, -1)";
  Lines& zones = answers[select_zones + ", duration_ns, self_ns FROM zones"];
  Lines& unfinished = answers[select_zones + " FROM unfinished_zones"];
  std::map<TrackId, std::int64_t> begun;
  std::vector<std::string> places;
  for (const MemorySink::Zone& zone : twin.zones) {
    const Nanos start_ns = capture.capture_time(zone.track, zone.start_ns);
    const std::int64_t index = begun[zone.track]++;
    places.push_back(line(index, start_ns));
    const std::string common = line(raw(zone.track), zone.depth, start_ns, zone.name, zone.label,
                                    twin.sites[raw(zone.site)].path, raw(zone.site), index) +
                               (zone.parent < 0 ? line(-1, -1) : places[zone.parent]);
    zone.finished ? zones.push_back(common + line(zone.duration_ns, zone.self_ns))
                  : unfinished.push_back(common);
    add_attributes(zone, start_ns, "zone", index);
  }

  Lines& spans = answers["SELECT * FROM spans UNION ALL SELECT * FROM unfinished_spans"];
  for (const MemorySink::StoredSpan& span : twin.spans) {
    const Nanos start_ns = capture.capture_time(span.track, span.start_ns);
    add_attributes(span, start_ns, "span", spans.size());
    spans.push_back(line(raw(span.track), span.lane, start_ns, span.end_ns - span.start_ns, "zone0",
                         "a", raw(span.site), span.finished ? 1 : 0, spans.size()));
  }
  Lines& messages = answers["SELECT id, time_ns, text FROM messages"];
  for (const MemorySink::StoredMessage& message : twin.messages) {
    const Nanos time_ns = capture.capture_time(message.track, message.time_ns);
    add_attributes(message, time_ns, "message", messages.size());
    messages.push_back(line(messages.size(), time_ns, message.text));
  }
  Lines& samples = answers["SELECT * FROM plot_samples"];
  for (const MemorySink::Sample& sample : twin.samples) {
    const Nanos time_ns =
        capture.capture_time(twin.plots[raw(sample.plot)].process, sample.time_ns);
    samples.push_back(line(raw(sample.plot), time_ns, cell(sample.value), "plot", ""));
  }
  Lines& links = answers["SELECT * FROM links"];
  for (const Link& link : twin.links) {
    const auto end = [&](const LinkEnd& at) {
      return line(raw(at.track), at.depth, capture.capture_time(at.track, at.time_ns));
    };
    links.push_back(end(link.from) + end(link.to) + line("zone1", "a", raw(link.site)));
  }
  return answers;
}

std::map<std::string, Lines> expected_activity(const RandomCapture& capture) {
  const MemorySink& twin = capture.twin();
  std::map<std::string, Lines> answers;
  const auto interval = [&](const auto& event) {
    return line(capture.capture_time(event.track, event.start_ns), event.end_ns - event.start_ns);
  };
  const auto names = [&](SiteId id) {
    return line(twin.sites[raw(id)].name, twin.sites[raw(id)].path);
  };
  Lines& lock_events = answers["SELECT * FROM lock_events"];
  for (const LockEvent& event : twin.lock_events) {
    const Lock& lock = twin.locks[raw(event.lock)];
    lock_events.push_back(line(raw(event.track)) + interval(event) +
                          line(lock.name, lock.path, action_name(event.action), +event.is_shared,
                               +lock.is_condition, +event.finished, raw(event.lock),
                               static_cast<std::int64_t>(event.address)));
  }
  Lines& states = answers["SELECT * FROM thread_states"];
  for (const ThreadSlice& slice : twin.thread_slices) {
    states.push_back(line(raw(slice.track)) + interval(slice) +
                     line(state_name(slice.state), slice.core));
  }
  Lines& samples = answers["SELECT * FROM stack_samples"];
  for (const StackSample& sample : twin.stack_samples) {
    Lines functions;
    std::string symbols = line("NULL", "NULL", "NULL");
    for (const SymbolId id : twin.call_stacks[raw(sample.stack)]) {
      functions.push_back(twin.symbols[raw(id)].function);
      symbols = line(functions.back(), twin.symbols[raw(id)].module,
                     fmt::to_string(fmt::join(functions, ";")));
    }
    samples.push_back(line(raw(sample.track), capture.capture_time(sample.track, sample.time_ns),
                           sample.cpu_ns, sample.page_faults, raw(sample.stack)) +
                      symbols);
  }
  Lines& allocations = answers["SELECT * FROM allocations"];
  for (const Allocation& event : twin.allocations) {
    allocations.push_back(
        line(raw(event.pool), capture.capture_time(event.track, event.time_ns), event.size_bytes,
             +event.is_free, "pool") +
        names(event.site) +
        line(raw(event.site), raw(event.track), static_cast<std::int64_t>(event.address)));
  }
  Lines& pauses = answers["SELECT * FROM pauses"];
  for (const Pause& pause : twin.pauses) {
    pauses.push_back(line(raw(twin.tracks[raw(pause.track)].process)) + interval(pause) +
                     names(pause.site) +
                     line(kind_name(pause.kind), +pause.stops_process, raw(pause.site),
                          raw(pause.track), +pause.is_dedicated));
  }
  Lines& loop_events =
      answers[R"(SELECT loop_id, start_ns, ifnull(work_ns, -1), step, ifnull(period_ns, 0),
      ifnull(latency_ns, -1), is_cold, ifnull(frame_count, 0), ifnull(sample_rate_hz, 0), track_id FROM loop_events)"];
  for (const LoopEvent& event : twin.loop_events) {
    loop_events.push_back(
        line(raw(event.loop), capture.capture_time(event.track, event.start_ns),
             event.has_end ? event.end_ns - event.start_ns : -1, step_name(event.step),
             event.step == LoopStep::kCycle ? event.value_ns : 0,
             event.step == LoopStep::kLatency ? event.value_ns : -1, +event.is_cold,
             event.frame_count, event.sample_rate_hz, raw(event.track)));
  }
  return answers;
}

TEST(SqlTables, HoldWhatWasWritten) {
  check_property(40, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    std::map<std::string, Lines> answers = expected_answers(capture);
    answers.merge(expected_activity(capture));
    for (const auto& [query, expected] : answers) {
      ASSERT_EQ(sorted(ask(capture.reader(), query)), sorted(expected)) << query;
    }
    const store::CaptureInfo& info = capture.reader().info();
    for (const auto& [table, count] :
         {std::pair{"zones", info.zones},
          {"unfinished_zones WHERE site_id != 0", info.unfinished_zones},
          {"spans", info.spans},
          {"unfinished_spans", info.unfinished_spans}}) {
      ASSERT_THAT(ask(capture.reader(), fmt::format("SELECT count(*) FROM {}", table)),
                  ElementsAre(line(count)))
          << table;
    }
  });
}

struct Shape {
  const char* table;
  const char* time;
  const char* owner;
};

constexpr std::array kShapes{Shape{"zones", "start_ns", "track_id"},
                             Shape{"unfinished_zones", "start_ns", "track_id"},
                             Shape{"spans", "start_ns", "track_id"},
                             Shape{"plot_samples", "time_ns", "plot_id"},
                             Shape{"links", "from_ns", "from_track_id"},
                             Shape{"attributes", "start_ns", "track_id"},
                             Shape{"lock_events", "start_ns", "track_id"},
                             Shape{"thread_states", "start_ns", "track_id"},
                             Shape{"stack_samples", "time_ns", "track_id"},
                             Shape{"allocations", "time_ns", "plot_id"},
                             Shape{"pauses", "start_ns", "process_id"},
                             Shape{"loop_events", "start_ns", "loop_id"}};

template <typename Items>
const auto& pick(Dice& dice, const Items& items) {
  return items[dice.between(0, std::ssize(items) - 1)];
}

// Conditions whose operands are of every type, and lie on the rows' values or just beside them.
class Conditions {
 public:
  Conditions(Dice& dice, store::Reader& reader, const Shape& shape)
      : dice_(dice),
        shape_(shape),
        times_(ask(reader, fmt::format("SELECT {} FROM {}", shape.time, shape.table))) {
    times_.emplace_back("0");
  }

  std::string draw(int most_terms) {
    if (most_terms > 1 && !dice_.one_in(4)) {
      const std::string left = draw(1);
      const char* join = dice_.one_in(4) ? "OR" : "AND";
      return fmt::format("({} {} {})", left, join, draw(most_terms - 1));
    }
    const bool of_time = !dice_.one_in(3);
    const char* column = of_time ? shape_.time : shape_.owner;
    const std::string first = operand(of_time);
    const std::string second = operand(of_time);
    if (dice_.one_in(6)) return fmt::format("{} IN ({}, {})", column, first, second);
    if (dice_.one_in(6)) return fmt::format("{} BETWEEN {} AND {}", column, first, second);
    constexpr std::array kRelations{"=", "<", "<=", ">", ">=", "IS", "!="};
    return fmt::format("{} {} {}", column, pick(dice_, kRelations), first);
  }

  Nanos time_ns() { return std::stoll(pick(dice_, times_)); }

 private:
  std::string operand(bool of_time) {
    constexpr std::array kOdd{"NULL",
                              "'1s'",
                              "''",
                              "x'31'",
                              "1e300",
                              "-1e999",
                              "9223372036854775807",
                              "-9223372036854775808",
                              "4294967296"};
    constexpr std::array kSpellings{"{}",   "{}",       "{}",     "{}.0",   "{}.5",
                                    "'{}'", "' {}.5 '", "{} + 1", "{} - 1", "CAST({} AS TEXT)"};
    if (dice_.one_in(12)) return pick(dice_, kOdd);
    const std::int64_t number = of_time ? time_ns() : dice_.between(-1, 7);
    return fmt::format(fmt::runtime(pick(dice_, kSpellings)), number);
  }

  Dice& dice_;
  Shape shape_;
  Lines times_;
};

// The query on the virtual table, which it calls `t`, and on a plain copy of the whole table.
void expect_as_on_a_copy(store::Reader& reader, const Shape& shape, const std::string& query,
                         bool is_ordered = false) {
  const Lines pushed = ask(
      reader, fmt::format("WITH t AS NOT MATERIALIZED (SELECT * FROM {}) {}", shape.table, query));
  const Lines plain =
      ask(reader,
          fmt::format("WITH t AS MATERIALIZED (SELECT * FROM {} LIMIT -1) {}", shape.table, query));
  ASSERT_EQ(is_ordered ? pushed : sorted(pushed), is_ordered ? plain : sorted(plain))
      << shape.table << ": " << query;
}

TEST(SqlTables, PushedDownConstraintsGiveWhatAPlainScanDoes) {
  check_property(25, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    store::Reader& reader = capture.reader();
    for (const Shape& shape : kShapes) {
      Conditions conditions(dice, reader, shape);
      for (int i = 0; i < 8; ++i) {
        expect_as_on_a_copy(reader, shape, "SELECT * FROM t WHERE " + conditions.draw(4));
      }
      for (const std::string& order :
           {std::string(shape.time), fmt::format("{}, {}", shape.owner, shape.time),
            fmt::format("{} DESC", shape.time)}) {
        expect_as_on_a_copy(
            reader, shape,
            fmt::format("SELECT {} FROM t WHERE {} IN ({}) AND {} ORDER BY {}", shape.time,
                        shape.owner, dice.one_in(2) ? "1" : "2, 0", conditions.draw(1), order),
            true);
      }
      expect_as_on_a_copy(
          reader, shape,
          fmt::format("SELECT f.frame_index, t.* FROM frames f JOIN t ON t.{0} >= f.start_ns "
                      "AND t.{0} < f.start_ns + f.duration_ns",
                      shape.time));
      expect_as_on_a_copy(
          reader, shape,
          fmt::format("SELECT id, (SELECT count(*) FROM t WHERE {} = m.track_id AND {} <= "
                      "CAST(m.time_ns AS TEXT)) FROM messages m",
                      shape.owner, shape.time));
      expect_as_on_a_copy(
          reader, shape,
          fmt::format("SELECT count(*) FROM t a JOIN t b USING ({}, {})", shape.owner, shape.time));
    }
  });
}

TEST(SqlTables, AWindowNarrowsAsAConditionWould) {
  check_property(15, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    std::vector<Shape> shapes(kShapes.begin(), kShapes.end());
    shapes.insert(shapes.end(), {{"frames", "start_ns"}, {"messages", "time_ns"}});
    for (const Shape& shape : shapes) {
      Conditions conditions(dice, capture.reader(), shape);
      const TimeRange window{conditions.time_ns(), conditions.time_ns()};
      const std::string all = fmt::format("SELECT * FROM {}", shape.table);
      const std::string some = fmt::format("{0} WHERE +{1} >= {2} AND +{1} < {3}", all, shape.time,
                                           window.from_ns, window.to_ns);
      ASSERT_EQ(sorted(ask(capture.reader(), all, {window})), sorted(ask(capture.reader(), some)));
    }
  });
}

// Two tracks have a zone every 10 ns, in blocks of 100. All blocks but one are then destroyed.
TEST(SqlTables, ATimeRangeReadsOnlyItsBlocks) {
  const TempFolder folder;
  const std::string path = folder.file("a.tickline");
  const auto writer = store::Writer::create(path, {.tuning = {.block_zones = 100}});
  const ProcessId process = writer->add_process({"1"});
  const SiteId site = writer->add_site({"step"});
  for (const char* name : {"main", "worker"}) {
    const TrackId track = writer->add_track({.process = process, .name = name});
    for (Nanos time_ns = 0; time_ns < 10'000; time_ns += 10) {
      writer->add_zone_events(
          track, std::array{ZoneEvent::begin(time_ns, site), ZoneEvent::end(time_ns + 5)});
    }
  }
  writer->add_frame({writer->add_frame_set({process, "render"}), 0, 3000, 1000});
  writer->finish();
  store::Database(path, "", store::Database::Access::kWrite, path)
      .execute(
          "UPDATE blocks SET size = 9 WHERE kind = 1 AND NOT (owner_id = 1 AND first_ns = 3000)");

  store::Reader reader(path);
  const auto count = [&](const std::string& rest, TimeRange window = {}) {
    return ask(reader, "SELECT count(*) FROM " + rest, {window}).at(0);
  };
  EXPECT_EQ(count("zones WHERE track_id = 1 AND start_ns >= 3000 AND start_ns < 4000"), "100|");
  EXPECT_EQ(count("zones WHERE track_id > 0.5 AND start_ns BETWEEN 2990.5 AND '3999'"), "100|");
  EXPECT_EQ(count("zones WHERE track_id = '1' AND start_ns IN (3000, 3990)"), "2|");
  EXPECT_EQ(count("zones WHERE track_id = 1", {3000, 4000}), "100|");
  EXPECT_EQ(count("zones z JOIN frames f ON z.start_ns >= f.start_ns AND z.start_ns < f.start_ns + "
                  "f.duration_ns JOIN tracks t ON t.id = z.track_id WHERE t.name = 'worker'"),
            "100|");
  EXPECT_THROW(count("zones WHERE track_id = 1 AND start_ns BETWEEN 3000 AND 4000"), store::Damage);
  EXPECT_THROW(count("zones WHERE start_ns = 3000"), store::Damage);
}

TEST(SqlTables, StepsAreFoundWithAndWithoutTheirTrace) {
  check_property(10, [](Dice& dice, int size) {
    const TempFolder folder;
    const auto writer = store::Writer::create(folder.file("steps"),
                                              {.tuning = {.run_steps = 40, .block_steps = 4}});
    const TrackId track =
        writer->add_track({writer->add_process({.name = "shop"}), TrackKind::kSteps});
    const SiteId site = writer->add_site({"pay"});
    Lines steps;
    Lines attributes;
    std::map<std::string, std::int64_t> counts;
    for (std::int64_t i = 0; i <= size; ++i) {
      const Step step{{0xab, static_cast<std::uint64_t>(dice.between(1, 20))},
                      static_cast<StepId>(i + 1),
                      static_cast<StepId>(i),
                      0,
                      track,
                      site,
                      i,
                      i + 7,
                      StepKind::kHandOff,
                      Category::kDisk,
                      Awaited::kUnknown,
                      false};
      const std::array given{Attribute{"n", i}, Attribute{"text", "é"}, Attribute{"half", 0.5}};
      const std::span own(given.data(), dice.between(0, 3));
      writer->add_step(step, own);
      if (dice.one_in(9)) writer->commit();
      const std::string ids = line(trace_id_text(step.trace), step_id_text(step.id));
      steps.push_back(ids + line(i == 0 ? "NULL" : step_id_text(i), "NULL", "hand_off", "disk",
                                 "shop", "pay", "", i, 7, 0, 0, "NULL", 0, 0, 1, i));
      for (const Attribute& each : own)
        attributes.push_back(ids + line(each.key, cell(each.value)));
      ++counts[trace_id_text(step.trace)];
    }
    writer->commit();
    store::Reader reader(folder.file("steps"));
    EXPECT_EQ(sorted(ask(reader, "SELECT * FROM steps")), sorted(steps));
    EXPECT_EQ(sorted(ask(reader, "SELECT trace_id, step_id, key, value FROM step_attributes")),
              sorted(attributes));
    const auto count = [&](const std::string& from) {
      return ask(reader, "SELECT count(*) FROM " + from).at(0);
    };
    std::int64_t pairs = 0;
    for (const auto& [trace, own] : counts) {
      pairs += own * own;
      EXPECT_EQ(count("steps WHERE trace_id = '" + trace + "'"), line(own));
      EXPECT_EQ(count("steps WHERE trace_id = upper('" + trace + "') COLLATE NOCASE"), line(own));
    }
    EXPECT_EQ(count("steps a JOIN steps b USING (trace_id)"), line(pairs));
    EXPECT_EQ(count("steps WHERE trace_id IN (NULL, 'none', 5, x'00')"), line(0));
    EXPECT_THAT(ask(reader, "EXPLAIN QUERY PLAN SELECT 1 FROM steps WHERE trace_id = 'a'"),
                ElementsAre(HasSubstr("x=")));
    EXPECT_THAT(ask(reader, "SELECT start_ns FROM steps", {.window = {size, size + 1}}),
                ElementsAre(line(size)));
  });
}

TEST(SqlLimits, StopAQueryAndLeaveTheReaderUsable) {
  Dice dice(1);
  RandomCapture capture(dice, 50);
  const auto fails_with = [&](const char* query, std::chrono::milliseconds limit,
                              const char* cause) {
    EXPECT_THAT([&] { ask(capture.reader(), query, {.time_limit = limit}); },
                ThrowsMessage<sql::QueryError>(HasSubstr(cause)));
  };
  constexpr std::chrono::milliseconds kBrief{20};
  constexpr std::chrono::milliseconds kAmple{200'000};
  fails_with("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n",
             kBrief, "time limit");
  fails_with("SELECT count(*) FROM zones a, zones b, zones c, zones d, zones e", kBrief,
             "time limit");
  fails_with("SELECT length(randomblob(1e8))", kAmple, "too big");
  fails_with(
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) "
      "SELECT json_group_array(hex(zeroblob(9999))) FROM n",
      kAmple, "memory limit");
  EXPECT_THAT(ask(capture.reader(), "SELECT count(*), length(zeroblob(1e8)) FROM zones"),
              ElementsAre(line(capture.reader().info().zones, 100'000'000)));
}

}  // namespace
}  // namespace tickline::test
