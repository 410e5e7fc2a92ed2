#include "bench/harness/game_capture.hpp"

#include <fmt/format.h>

#include "bench/game_tree.hpp"
#include "store/writer.hpp"

namespace tickline::bench {
namespace {

// Plays the tree on a clock of its own.
class Simulation {
 public:
  explicit Simulation(Sink& sink) {
    for (int site = 0; site < GameTree::kSites; ++site) {
      sites_[site] = sink.add_site({.name = fmt::format("site {:03}", site)});
    }
  }

  const std::vector<ZoneEvent>& run_pass() {
    events_.clear();
    call(0);
    return events_;
  }

  Nanos now_ns() const { return now_ns_; }

 private:
  void call(int site) {
    events_.push_back(ZoneEvent::begin(next_event_ns(), sites_[site]));
    tree_.run_body(
        site, [this](int child) { call(child); }, [this](Nanos leaf_ns) { now_ns_ += leaf_ns; });
    events_.push_back(ZoneEvent::end(next_event_ns()));
  }

  // Real events lie a little apart, and never evenly.
  Nanos next_event_ns() { return now_ns_ += 10 + static_cast<Nanos>(jitter_() % 16); }

  GameTree tree_;
  std::array<SiteId, GameTree::kSites> sites_{};
  std::vector<ZoneEvent> events_;
  std::minstd_rand jitter_;
  Nanos now_ns_ = 0;
};

}  // namespace

std::int64_t write_game_capture(const std::string& path, std::int64_t zones) {
  constexpr Nanos kCommitPeriodNs = 500'000'000;  // A recorder's commits cut blocks short too.
  const auto writer = store::Writer::create(path);
  const ProcessId process = writer->add_process({.pid = "1", .name = "game"});
  const TrackId track = writer->add_track({.process = process, .tid = "1", .name = "main"});
  const FrameSetId passes = writer->add_frame_set({.process = process, .name = "pass"});

  Simulation simulation(*writer);
  std::int64_t written = 0;
  for (std::int64_t pass = 0; written < zones; ++pass) {
    const Nanos start_ns = simulation.now_ns();
    const std::vector<ZoneEvent>& events = simulation.run_pass();
    const Nanos end_ns = simulation.now_ns();
    writer->add_zone_events(track, events);
    writer->add_frame({passes, pass, start_ns, end_ns - start_ns});
    if (start_ns / kCommitPeriodNs != end_ns / kCommitPeriodNs) writer->commit();
    written += std::ssize(events) / 2;
  }
  writer->close_track(track, simulation.now_ns());
  writer->finish();
  return written;
}

}  // namespace tickline::bench
