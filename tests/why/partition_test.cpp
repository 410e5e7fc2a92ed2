#include "analysis/why/partition.hpp"

#include <gtest/gtest.h>

#include "store/writer.hpp"
#include "support/property.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

using analysis::CauseKind;
using analysis::Use;

// A kind, and the ids that tell its uses apart: for a zone, the sites of its call path.
using Owner = std::pair<CauseKind, std::vector<std::uint32_t>>;

// What holds for one nanosecond of the thread.
struct Moment {
  std::vector<std::uint32_t> zones;
  std::optional<ThreadState> state;
  std::optional<LockId> lock;
  std::optional<SiteId> pause;
};

class RandomThread {
 public:
  RandomThread(Dice& dice, Nanos length_ns, const std::string& path)
      : moments(length_ns), dice_(dice) {
    store::WriterOptions options;
    options.tuning.block_zones = dice.between(2, 30);
    options.tuning.block_rows = dice.between(2, 30);
    const auto writer = store::Writer::create(path, options);
    process_ = writer->add_process({"1"});
    track = writer->add_track({.process = process_, .tid = "1"});
    sites_ = {writer->add_site({"a"}), writer->add_site({"b"}),
              writer->add_site({.name = "idle", .role = SiteRole::kIdle})};
    writer->add_message({.track = track, .time_ns = 0}, {});  // Pins the capture's time 0.
    add_zones(*writer);
    add_waits(*writer);
    writer->finish();
  }

  Owner owner_at(Nanos time_ns) const {
    const Moment& moment = moments[time_ns];
    if (moment.pause) return {CauseKind::kPause, {raw(*moment.pause)}};
    if (moment.lock) return {CauseKind::kLock, {raw(*moment.lock)}};
    if (moment.state == ThreadState::kPreempted) return {CauseKind::kPreempted, {}};
    const bool is_asleep =
        moment.state == ThreadState::kSleeping || moment.state == ThreadState::kInSystemCall;
    if (moment.zones.empty()) return {is_asleep ? CauseKind::kSleep : CauseKind::kUnknown, {}};
    if (is_asleep || moment.zones.back() == raw(sites_.back())) {
      return {CauseKind::kSleep, {moment.zones.back()}};
    }
    return {CauseKind::kZone, moment.zones};
  }

  std::vector<Moment> moments;
  TrackId track{};

 private:
  void add_zones(Sink& sink) {
    std::vector<ZoneEvent> events;
    std::vector<std::uint32_t> open;
    for (Nanos now_ns = 0; now_ns < std::ssize(moments); ++now_ns) {
      while (dice_.one_in(3)) {
        if (open.empty() || dice_.one_in(2)) {
          events.push_back(ZoneEvent::begin(now_ns, sites_[dice_.between(0, 2)]));
          open.push_back(raw(events.back().site));
        } else {
          events.push_back(dice_.one_in(9) ? ZoneEvent::cut(now_ns) : ZoneEvent::end(now_ns));
          open.pop_back();
        }
      }
      moments[now_ns].zones = open;
    }
    sink.add_zone_events(track, events);
    sink.close_track(track, std::ssize(moments));
  }

  // Calls add(from, to) for stretches that do not overlap, and then what it returns for each
  // moment.
  template <typename Add>
  void scatter(Nanos longest_gap_ns, Add add) {
    for (Nanos from_ns = dice_.between(0, longest_gap_ns); from_ns < std::ssize(moments);) {
      const Nanos to_ns = std::min(from_ns + dice_.between(1, 20), std::ssize(moments));
      std::for_each(moments.begin() + from_ns, moments.begin() + to_ns, add(from_ns, to_ns));
      from_ns = to_ns + dice_.between(0, longest_gap_ns);
    }
  }

  void add_waits(Sink& sink) {
    scatter(3, [&](Nanos from_ns, Nanos to_ns) {
      const auto state = static_cast<ThreadState>(dice_.one_in(2) ? 0 : dice_.between(1, 3));
      sink.add_thread_slice({track, state, from_ns, to_ns});
      return [=](Moment& moment) { moment.state = state; };
    });
    const std::vector locks{sink.add_lock({process_, "x"}), sink.add_lock({process_, "y"})};
    scatter(50, [&](Nanos from_ns, Nanos to_ns) {
      const LockEvent event{track,   locks[dice_.between(0, 1)],
                            1,       static_cast<LockAction>(dice_.between(0, 3)),
                            from_ns, to_ns};
      sink.add_lock_event(event);
      return [=](Moment& moment) {
        if (event.action != LockAction::kHold) moment.lock = event.lock;
      };
    });
    // Twice, so that pauses overlap.
    const SiteId gc = sink.add_site({"gc"});
    for (const TrackId paused : {track, sink.add_track({.process = process_, .tid = "2"})}) {
      scatter(120, [&](Nanos from_ns, Nanos to_ns) {
        const bool stops_process = dice_.one_in(2);
        sink.add_pause({paused, gc, from_ns, to_ns, PauseKind::kStop, stops_process});
        return [gc, reaches = stops_process || paused == track](Moment& moment) {
          if (reaches) moment.pause = gc;
        };
      });
    }
  }

  Dice& dice_;
  ProcessId process_{};
  std::vector<SiteId> sites_;
};

Owner owner_of(const analysis::Evidence& evidence, Use use) {
  Owner owner{use.kind, {}};
  if (use.kind == CauseKind::kZone) {
    for (analysis::NodeId id = use.id; id != 0; id = evidence.node(id).parent) {
      owner.second.insert(owner.second.begin(), raw(evidence.node(id).site));
    }
  } else if (use.id != Use::kNothing) {
    owner.second.push_back(use.id);
  }
  return owner;
}

TEST(Partition, MatchesOneMadeNanosecondByNanosecond) {
  check_property(60, [](Dice& dice, int size) {
    const TempFolder folder;
    const Nanos length_ns = size * 8 + 1;
    const RandomThread thread(dice, length_ns, folder.file("a"));
    store::Reader reader(folder.file("a"));
    analysis::Evidence evidence(reader);

    for (int round = 0; round < 10; ++round) {
      const Nanos from_ns = dice.between(0, length_ns);
      const Nanos to_ns = dice.between(from_ns, length_ns);
      std::vector<Owner> expected;
      for (Nanos now_ns = from_ns; now_ns < to_ns; ++now_ns) {
        expected.push_back(thread.owner_at(now_ns));
      }
      std::vector<Owner> found;
      const auto add_piece = [&](Use use, TimeRange piece) {
        EXPECT_EQ(piece.from_ns, from_ns + std::ssize(found));
        found.insert(found.end(), piece.to_ns - piece.from_ns, owner_of(evidence, use));
      };
      analysis::partition(evidence, {thread.track, from_ns, to_ns - from_ns},
                          {add_piece, [](const auto&...) {}});
      ASSERT_EQ(found, expected) << "from " << from_ns;
    }
  });
}

}  // namespace
}  // namespace tickline::test
