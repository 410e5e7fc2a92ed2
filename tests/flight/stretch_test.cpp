// Each saved stretch, against the same range of a recording that keeps everything.

#include <gmock/gmock.h>

#include <deque>
#include <set>

#include "record/flight/flight_sink.hpp"
#include "support/memory_sink.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

constexpr Nanos kStepNs = 10'000'000;
constexpr Nanos kKeepNs = 100 * kStepNs;
constexpr Nanos kAfterNs = 20 * kStepNs;
constexpr Nanos kOtherClockNs = 123'456'789'000;

// Gives the same calls for the same seed. Its times are on the clock of its process.
class Program {
 public:
  Program(Sink& sink, Dice dice, Nanos offset_ns)
      : sink_(sink), dice_(dice), offset_ns_(offset_ns) {
    process_ = sink.add_process({.clock = sink.add_clock({.offset_ns = offset_ns})});
    set_ = sink.add_frame_set({process_, "frames"});
    lock_ = sink.add_lock({process_, "lock"});
    total_ = sink.add_plot(
        {.process = process_, .name = "total", .kind = PlotKind::kAccumulator, .frame_set = set_});
    pool_ = sink.add_plot({.process = process_, .name = "pool", .kind = PlotKind::kPool});
    for (Thread& thread : threads_) start(thread);
  }

  void step(Nanos main_ns) {
    now_ns_ = main_ns - offset_ns_;
    // The last thread is mostly quiet, so that its open zones outlive their pages.
    Thread& thread = threads_.at(dice_.one_in(150) ? 2 : dice_.between(0, 1));
    const SiteId site = sink_.add_site({.name = word()});
    change_zones(thread, site);
    const Nanos start_ns = std::max(thread.free_ns, now_ns_ - dice_.between(1, 300) * kStepNs);
    if (dice_.one_in(12)) add_intervals(thread, site, start_ns);
    if (dice_.one_in(9)) add_instants(thread.track, site);
    if (dice_.one_in(6)) end_frame();
    if (dice_.one_in(120)) add_trigger(sink_, {TriggerKind::kCall, thread.track, now_ns_, word()});
    if (dice_.one_in(200)) {
      sink_.close_track(thread.track, now_ns_);
      start(thread);
    }
  }

  void end() {
    for (const Thread& thread : threads_) sink_.close_track(thread.track, now_ns_);
  }

 private:
  struct Thread {
    TrackId track{};
    int depth = 0;
    Nanos free_ns = -kMaxTime;
  };

  std::string word() { return "w" + std::to_string(dice_.between(0, 30)); }
  void start(Thread& thread) { thread = {sink_.add_track({.process = process_, .name = word()})}; }

  void change_zones(Thread& thread, SiteId site) {
    std::vector<ZoneEvent> events;
    for (std::int64_t count = dice_.between(1, 3); count > 0; --count) {
      const bool begins = thread.depth == 0 || dice_.one_in(2);
      thread.depth += begins ? 1 : -1;
      events.push_back(begins             ? ZoneEvent::begin(now_ns_, site,
                                                 dice_.one_in(2) ? sink_.add_text(word()) : kNoText)
                       : dice_.one_in(20) ? ZoneEvent::cut(now_ns_)
                                          : ZoneEvent::end(now_ns_));
    }
    sink_.add_zone_events(thread.track, events);
    // Only as a zone begins: what it is told after the stretch cannot be in the stretch.
    if (!events.back().is_begin() || !dice_.one_in(4)) return;
    const std::string text = word();
    sink_.set_zone_label(thread.track, word());
    sink_.add_zone_attributes(thread.track, std::array{Attribute{"text", std::string_view(text)},
                                                       Attribute{"count", dice_.between(0, 9)}});
  }

  void add_intervals(Thread& thread, SiteId site, Nanos start_ns) {
    const TrackId track = thread.track;
    thread.free_ns = now_ns_;
    sink_.add_lock_event({track, lock_, 1, LockAction::kHold, start_ns, now_ns_, false, true, 1});
    sink_.add_span({track, site, start_ns, now_ns_}, std::array{Attribute{"real", 0.5}});
    sink_.add_thread_slice({track, ThreadState::kSleeping, start_ns, now_ns_});
  }

  void add_instants(TrackId track, SiteId site) {
    sink_.add_message({track, now_ns_, Severity::kInfo, false, "path", word(), site}, {});
    const StackId caller = sink_.add_stack(kNoStack, sink_.add_symbol({word()}));
    sink_.add_stack_sample({track, now_ns_, sink_.add_stack(caller, sink_.add_symbol({word()}))});
    if (dice_.one_in(20)) sink_.add_plot_sample(pool_, now_ns_, dice_.between(0, 999));
  }

  void end_frame() {
    const std::optional<Nanos> start_ns = std::exchange(frame_ns_, now_ns_);
    if (!start_ns) return;
    sink_.add_frame({set_, frames_++, *start_ns, now_ns_ - *start_ns});
    if (dice_.one_in(25)) sink_.add_plot_sample(total_, *start_ns, dice_.between(0, 999));
  }

  Sink& sink_;
  Dice dice_;
  Nanos offset_ns_;
  Nanos now_ns_ = 0;
  ProcessId process_{};
  FrameSetId set_{};
  LockId lock_{};
  PlotId total_{};
  PlotId pool_{};
  std::array<Thread, 3> threads_{};
  std::optional<Nanos> frame_ns_;
  std::int64_t frames_ = 0;
};

// What a sink holds of a range, a line for each event. Intervals that end after `known_ns` had not
// been told when the range was saved.
class Contents {
 public:
  Contents(const MemorySink& sink, TimeRange range, Nanos known_ns)
      : sink_(sink), range_(range), known_ns_(known_ns) {
    for (const MemorySink::Zone& zone : sink.zones) {
      const Nanos end_ns = zone.start_ns + zone.duration_ns;
      add_interval(zone.track, zone.start_ns, end_ns, zone.finished, "zone", zone.name, zone.label,
                   zone.depth, zone.attributes);
    }
    add_others();
    for (const char* plot : {"total", "pool"}) add_values(plot);
  }

  std::multiset<std::string> lines;

 private:
  template <typename... Facts>
  void add(const Facts&... facts) {
    lines.insert(testing::PrintToString(std::tuple(facts...)));
  }

  template <typename... Facts>
  void add_interval(TrackId track, Nanos start_ns, Nanos end_ns, bool finished,
                    const Facts&... facts) {
    if (!range_.touches(start_ns, end_ns)) return;
    add(std::max(start_ns, range_.from_ns), std::min(end_ns, range_.to_ns - 1),
        finished && range_.covers(start_ns, end_ns), sink_.tracks[raw(track)].name, facts...);
  }

  void add_others() {
    for (const LockEvent& hold : sink_.lock_events) {
      if (hold.end_ns <= known_ns_)
        add_interval(hold.track, hold.start_ns, hold.end_ns, hold.finished, "hold");
    }
    for (const MemorySink::StoredSpan& span : sink_.spans) {
      if (span.end_ns > known_ns_) continue;
      add_interval(span.track, span.start_ns, span.end_ns, span.finished, "span",
                   sink_.sites[raw(span.site)].name, span.attributes);
    }
    for (const ThreadSlice& slice : sink_.thread_slices) {
      if (slice.end_ns <= known_ns_ && slice.end_ns > range_.from_ns &&
          slice.start_ns < range_.to_ns - 1)
        add_interval(slice.track, slice.start_ns, slice.end_ns, false, "slice");
    }
    for (const MemorySink::StoredMessage& message : sink_.messages) {
      if (message.text.starts_with("the end")) continue;
      add_interval(message.track, message.time_ns, message.time_ns, true, message.path,
                   message.text);
    }
    for (const StackSample& sample : sink_.stack_samples) {
      std::string stack;
      for (const SymbolId symbol : sink_.call_stacks[raw(sample.stack)])
        stack += sink_.symbols[raw(symbol)].function;
      add_interval(sample.track, sample.time_ns, sample.time_ns, true, "sample", stack);
    }
  }

  // As each frame sees it.
  void add_values(const std::string& plot) {
    for (const Frame& frame : sink_.frames) {
      if (!range_.covers(frame.start_ns, frame.start_ns + frame.duration_ns)) continue;
      std::optional<Number> value;
      for (const MemorySink::Sample& sample : sink_.samples) {
        if (sink_.plots[raw(sample.plot)].name == plot && sample.time_ns <= frame.start_ns)
          value = sample.value;
      }
      add(frame.index, frame.start_ns, frame.duration_ns, plot, value);
    }
  }

  const MemorySink& sink_;
  TimeRange range_;
  Nanos known_ns_;
};

struct Saved {
  MemorySink sink;
  Nanos from_ns = 0;
  Nanos to_ns = 0;
  std::vector<Trigger> triggers;
};

void check_bounds(const Saved& saved, Nanos offset_ns, Nanos end_ns, bool is_capped) {
  const bool is_shortened = saved.sink.warnings.contains("stretch_shortened");
  EXPECT_TRUE(is_capped || !is_shortened);
  for (const Trigger& trigger : saved.triggers) {
    const Nanos time_ns = trigger.time_ns + offset_ns;
    EXPECT_LE(saved.from_ns, is_shortened ? time_ns : time_ns - kKeepNs);
    EXPECT_GE(saved.to_ns, is_shortened ? time_ns : std::min(time_ns + kAfterNs, end_ns));
  }
}

TEST(FlightSink, EachSavedStretchIsThatRangeOfAFullRecording) {
  int shortened = 0;
  int whole_after_drops = 0;
  check_property(40, [&](Dice& dice, int size) {
    const bool is_capped = dice.one_in(2);
    const Nanos offset_ns = dice.one_in(2) ? 0 : kOtherClockNs;
    Nanos now_ns = 0;
    std::deque<Saved> files;
    std::vector<Nanos> saves_ns;
    record::FlightSink flight(
        {kKeepNs, kAfterNs, is_capped ? 6000U : 1U << 20, 1000},
        [&](record::Stretch& stretch) {
          Saved& saved = files.emplace_back();
          write_stretch(stretch, saved.sink);
          saved.from_ns = stretch.from_ns;
          saved.to_ns = stretch.to_ns;
          saved.triggers = stretch.triggers;
        },
        [&] { return now_ns; });
    MemorySink full;
    Program watched(flight, dice, offset_ns);
    Program twin(full, dice, offset_ns);
    for (int count = 0; count <= 12 * size; ++count) {
      now_ns += kStepNs;
      watched.step(now_ns);
      twin.step(now_ns);
      if (count % 3 == 0) flight.poll([&] { saves_ns.push_back(now_ns); });
    }
    watched.end();
    twin.end();
    flight.finish();

    saves_ns.resize(files.size(), now_ns);
    std::int64_t calls = 0;
    for (std::size_t at = 0; at < files.size(); ++at) {
      const Saved& saved = files[at];
      const TimeRange range{saved.from_ns - offset_ns, saved.to_ns - offset_ns + 1};
      EXPECT_EQ(Contents(saved.sink, {}, kMaxTime).lines,
                Contents(full, range, saves_ns[at] - offset_ns).lines);
      check_bounds(saved, offset_ns, now_ns, is_capped);
      calls += std::ranges::count(saved.triggers, TriggerKind::kCall, &Trigger::kind);
      shortened += saved.sink.warnings.contains("stretch_shortened") ? 1 : 0;
      whole_after_drops += !is_capped && saved.from_ns > 3 * kKeepNs ? 1 : 0;
    }
    EXPECT_EQ(calls,
              std::ranges::count(full.messages, kTriggerPath, &MemorySink::StoredMessage::path));
  });
  EXPECT_GT(shortened, 0);
  EXPECT_GT(whole_after_drops, 0);
}

TEST(FlightSink, AStallLongerThanTheStretchKeepsTheFramesBeforeIt) {
  Nanos now_ns = 0;
  MemorySink saved;
  record::FlightSink flight(
      {kKeepNs, 0, 1U << 20, 10}, [&](record::Stretch& stretch) { write_stretch(stretch, saved); },
      [&] { return now_ns; });
  const ProcessId process = flight.add_process({});
  const TrackId track = flight.add_track({process});
  const FrameSetId set = flight.add_frame_set({process, "game", "", 2 * kStepNs});
  const auto pass = [&](Nanos time_ns) {
    now_ns += time_ns;
    flight.poll([] {});
  };
  for (int index = 0; index < 500; ++index) {
    pass(kStepNs);
    flight.add_frame({set, index, now_ns - kStepNs, kStepNs, track});
  }
  const Nanos start_ns = now_ns;
  for (int count = 0; count < 100; ++count) pass(10 * kStepNs);
  flight.add_message({.track = track, .time_ns = now_ns, .text = "awake"}, {});
  pass(30 * kStepNs);
  flight.add_frame({set, 500, start_ns, now_ns - start_ns, track});
  flight.finish();
  EXPECT_EQ(saved.frames.size(), 11);
  EXPECT_THAT(saved.warnings, testing::IsEmpty());
}

TEST(FlightSink, ASignalLongAfterTheLastEventSavesWhatLedToTheHangAndNothingFollows) {
  Nanos now_ns = 0;
  std::deque<MemorySink> saved;
  record::FlightSink flight(
      {kKeepNs, 0, 1U << 20, 10},
      [&](record::Stretch& stretch) { write_stretch(stretch, saved.emplace_back()); },
      [&] { return now_ns; });
  const ProcessId process = flight.add_process({});
  const TrackId track = flight.add_track({process});
  const FrameSetId set = flight.add_frame_set({process, "game", "", 2 * kStepNs});
  const auto pass = [&](int steps) {
    for (; steps > 0; --steps) {
      now_ns += kStepNs;
      flight.poll([] {});
    }
  };
  for (int index = 0; index < 500; ++index) {
    pass(1);
    flight.add_frame({set, index, now_ns - kStepNs, kStepNs, track});
  }
  pass(1000);
  flight.request(TriggerKind::kSignal, "");
  pass(1000);
  flight.request(TriggerKind::kCrash, "");
  pass(1000);
  flight.request(TriggerKind::kSignal, "");
  pass(1000);
  flight.finish();
  ASSERT_EQ(saved.size(), 3);
  ASSERT_THAT(saved[0].frames, testing::Not(testing::IsEmpty()));
  EXPECT_EQ(saved[0].frames.back().index, 499);
  EXPECT_THAT(saved[0].warnings, testing::IsEmpty());
}

TEST(FlightSink, HoldsLittleMoreThanTheStretchHoweverLongItRuns) {
  Nanos now_ns = 0;
  std::vector<std::size_t> held_bytes;
  record::FlightSink flight(
      {kKeepNs, 0, 1U << 30, 10},
      [&](record::Stretch& stretch) {
        std::size_t& sum = held_bytes.emplace_back();
        for (const auto& page : stretch.pages) sum += page->size();
      },
      [&] { return now_ns; });
  const TrackId track = flight.add_track({flight.add_process({})});
  for (int count = 1; count <= 10'000; ++count) {
    now_ns += kStepNs;
    flight.add_message({.track = track, .time_ns = now_ns, .text = "tick"}, {});
    if (count == 1000) flight.request(TriggerKind::kSignal, "");
    flight.poll([] {});
  }
  flight.finish();
  ASSERT_EQ(held_bytes.size(), 2);
  EXPECT_LT(held_bytes[1], held_bytes[0] * 3 / 2);
}

}  // namespace
}  // namespace tickline::test
