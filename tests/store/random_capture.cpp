#include "store/random_capture.hpp"

#include <array>

namespace tickline::test {
namespace {

constexpr int kTracks = 5;
constexpr int kSites = 9;
constexpr int kLocksPerProcess = 2;
constexpr int kStacks = 12;
constexpr std::array kWords{"", "a", "größe", "sound\\vo\\x.wav", "100%", "a much longer text"};

store::Tuning tiny_tuning(Dice& dice) {
  const auto size = [&](int low, int high) { return std::size_t(dice.between(low, high)); };
  return {.block_zones = size(1, 24),
          .quiet_after_zones = dice.between(1, 80),
          .quiet_block_zones = size(1, 6),
          .pending_zones = size(8, 200),
          .block_rows = size(1, 8),
          .pending_rows = size(2, 30),
          .stretch_zones = dice.between(1, 40),
          .stretch_zones_per_site = dice.between(0, 3),
          .stretch_blocks = dice.between(1, 6),
          .stretches_per_parent = size(2, 4),
          .open_summary_entries = size(10, 400),
          .summary_tree_nodes = size(4, 200),
          .text_cache_bytes = size(16, 200)};
}

const char* random_word(Dice& dice) {
  return kWords.at(dice.between(0, kWords.size() - 1));
}

}  // namespace

// Many ties, and now and then a leap.
Nanos RandomCapture::random_step_ns(Dice& dice) {
  return dice.one_in(3) ? 0
                        : dice.between(0, Nanos{1} << dice.between(0, dice.one_in(50) ? 40 : 14));
}

RandomCapture::RandomCapture(Dice& dice, int size)
    : now_ns_(kTracks, dice.between(-1000000, 1000000)), depths_(kTracks), closed_(kTracks) {
  const std::string path = folder_.file("random.tickline");
  writer_ = store::Writer::create(path, {.tuning = tiny_tuning(dice)});
  define(dice);
  define_activity(dice);
  for (int step = 0; step < 3 * size; ++step) {
    // Low tracks are busier.
    const auto track = static_cast<TrackId>(dice.between(0, dice.between(0, kTracks - 1)));
    if (closed_[raw(track)]) continue;
    add_zones(dice, track);
    add_other_event(dice, track);
    add_activity(dice, track);
    add_slice(dice, track);
    if (dice.one_in(100)) writer_->commit();
    if (!dice.one_in(300)) continue;
    to_both([&](Sink& sink) { sink.close_track(track, now_ns_[raw(track)]); });
    closed_[raw(track)] = true;
  }
  dice.one_in(3) ? writer_->commit() : writer_->finish();
  reader_ = std::make_unique<store::Reader>(path);
}

void RandomCapture::define(Dice& dice) {
  const Clock other{"other", dice.between(-50000, 50000), dice.between(-9999, 9999),
                    dice.one_in(2) ? 0 : static_cast<double>(dice.between(-900, 900)) / 1e5};
  to_both([&](Sink& sink) {
    const std::array processes{sink.add_process({"1", "near"}),
                               sink.add_process({"2", "far", "", 0, sink.add_clock(other)})};
    for (int i = 0; i < kTracks; ++i) {
      const ProcessId process = processes.at(i % 3 == 2 ? 1 : 0);
      sink.add_track({.process = process, .name = "track" + std::to_string(i)});
      sink.add_plot({process, "plot"});
      sink.add_frame_set({process, "frames"});
    }
    for (std::uint32_t i = 0; i < kSites; ++i) {
      sink.add_site(
          {.name = "zone" + std::to_string(i % 4), .path = i % 8 < 4 ? "a" : "a/b", .line = i});
    }
  });
}

void RandomCapture::add_zones(Dice& dice, TrackId track) {
  std::vector<ZoneEvent> real;
  std::vector<ZoneEvent> twin;
  int& depth = depths_[raw(track)];
  for (std::int64_t left = dice.between(1, 16); left > 0; --left) {
    const Nanos time_ns = now_ns_[raw(track)] += random_step_ns(dice);
    note(track, time_ns);
    if (depth > 0 && dice.between(0, depth + 2) > 1) {
      --depth;
      real.push_back(dice.one_in(20) ? ZoneEvent::cut(time_ns) : ZoneEvent::end(time_ns));
      twin.push_back(real.back());
      continue;
    }
    ++depth;
    const auto site = static_cast<SiteId>(dice.between(dice.one_in(4) ? 0 : 1, kSites));
    const char* label = dice.one_in(4) ? random_word(dice) : nullptr;
    real.push_back(ZoneEvent::begin(time_ns, site, label ? writer_->add_text(label) : kNoText));
    twin.push_back(ZoneEvent::begin(time_ns, site, label ? twin_.add_text(label) : kNoText));
  }
  writer_->add_zone_events(track, real);
  twin_.add_zone_events(track, twin);
  if (depth == 0) return;
  const std::vector<Attribute> attributes = random_attributes(dice);
  to_both([&](Sink& sink) { sink.add_zone_attributes(track, attributes); });
}

void RandomCapture::add_other_event(Dice& dice, TrackId track) {
  const Nanos start_ns = now_ns_[raw(track)] - random_step_ns(dice);
  const Nanos end_ns = start_ns + random_step_ns(dice);
  const std::vector<Attribute> attributes = random_attributes(dice);
  const auto serial = static_cast<std::uint32_t>(twin_.spans.size() + twin_.frames.size());
  const bool flag = dice.one_in(2);
  const Number value = flag ? Number(dice.between(INT64_MIN, INT64_MAX))
                            : Number(static_cast<double>(dice.between(-999, 999)) / 7);
  const char* text = random_word(dice);
  const std::int64_t kind = dice.between(0, 4);
  note(track, start_ns);
  to_both([&](Sink& sink) {
    if (kind == 0) sink.add_span({track, SiteId{1}, start_ns, end_ns, flag, serial}, attributes);
    if (kind == 1) sink.add_link({SiteId{2}, {track, start_ns, 1}, {track, end_ns, 2}});
    if (kind == 2) sink.add_plot_sample(PlotId{raw(track)}, start_ns, value);
    if (kind == 3) sink.add_frame({FrameSetId{raw(track)}, serial, start_ns, end_ns - start_ns});
    if (kind == 4)
      sink.add_message({track, start_ns, Severity::kError, flag, "p", text}, attributes);
  });
}

void RandomCapture::define_activity(Dice& dice) {
  first_pool_ = static_cast<PlotId>(twin_.plots.size());
  to_both([](Sink& sink) {
    for (const ProcessId process : {ProcessId{0}, ProcessId{1}}) {
      sink.add_plot({.process = process, .name = "pool", .kind = PlotKind::kPool});
      sink.add_lock({process, "mutex", "a"});
      sink.add_lock({process, "condition", "", true});
      sink.add_loop({process, kUnknownSite, raw(process)});
    }
  });
  // All differ, so that the writer and its twin give them the same ids.
  for (std::uint32_t id = 1; id <= kStacks; ++id) {
    const auto caller = static_cast<StackId>(dice.between(0, id - 1));
    const Symbol symbol{"f" + std::to_string(id), id % 2 == 0 ? "game" : "libc.so", "f.cpp", id};
    to_both([&](Sink& sink) { sink.add_stack(caller, sink.add_symbol(symbol)); });
  }
}

void RandomCapture::add_activity(Dice& dice, TrackId track) {
  const std::uint32_t process = raw(twin_.tracks[raw(track)].process);
  const Nanos start_ns = now_ns_[raw(track)] - random_step_ns(dice);
  const Nanos end_ns = start_ns + random_step_ns(dice);
  const auto address = static_cast<std::uint64_t>(dice.between(INT64_MIN, INT64_MAX));
  const auto site = static_cast<SiteId>(dice.between(0, std::ssize(twin_.sites) - 1));
  const std::int64_t amount = dice.between(0, 5000);
  const bool flag = dice.one_in(2);
  note(track, start_ns);
  switch (dice.between(0, 4)) {
    case 0: {
      const auto action = static_cast<LockAction>(dice.between(0, raw(LockAction::kNotify)));
      const auto lock = static_cast<LockId>(kLocksPerProcess * process + dice.between(0, 1));
      const auto row =
          static_cast<std::uint32_t>(action == LockAction::kHold ? dice.between(1, 3) : 0);
      const LockEvent event{track,    lock,
                            address,  action,
                            start_ns, action == LockAction::kNotify ? start_ns : end_ns,
                            flag,     !dice.one_in(5),
                            row};
      return to_both([&](Sink& sink) { sink.add_lock_event(event); });
    }
    case 1: {
      const StackSample sample{track, start_ns, static_cast<StackId>(dice.between(0, kStacks)),
                               flag ? amount : 0, flag ? 0 : amount};
      return to_both([&](Sink& sink) { sink.add_stack_sample(sample); });
    }
    case 2: {
      const Allocation allocation{PlotId{raw(first_pool_) + process},
                                  track,
                                  start_ns,
                                  site,
                                  flag ? -amount : amount,
                                  address,
                                  flag};
      return to_both([&](Sink& sink) { sink.add_allocation(allocation); });
    }
    case 3: {
      const auto step = static_cast<LoopStep>(dice.between(0, raw(LoopStep::kUnderrun)));
      const auto frame_count = static_cast<std::uint32_t>(dice.between(0, 2));
      const LoopEvent event{
          LoopId{process}, track,  step,        start_ns,           flag ? end_ns : start_ns, flag,
          dice.one_in(5),  amount, frame_count, frame_count * 24000};
      return to_both([&](Sink& sink) { sink.add_loop_event(event); });
    }
    default: {
      const auto kind = static_cast<PauseKind>(dice.between(0, raw(PauseKind::kSweep)));
      return to_both([&](Sink& sink) {
        sink.add_pause({track, site, start_ns, end_ns, kind, flag, amount % 2 == 0});
      });
    }
  }
}

void RandomCapture::add_slice(Dice& dice, TrackId track) {
  // The first one starts before the track's events, and perhaps before the capture.
  Nanos& end_ns = slice_ends_ns_.try_emplace(track, now_ns_[raw(track)] - 100000).first->second;
  const Nanos start_ns = dice.one_in(10) ? end_ns + random_step_ns(dice) : end_ns;
  end_ns = std::max(start_ns, now_ns_[raw(track)]);
  const ThreadSlice slice{track, static_cast<ThreadState>(dice.between(0, 3)), start_ns, end_ns,
                          static_cast<std::uint32_t>(dice.between(0, 2))};
  to_both([&](Sink& sink) { sink.add_thread_slice(slice); });
}

std::vector<Attribute> RandomCapture::random_attributes(Dice& dice) {
  std::vector<Attribute> attributes(dice.between(0, 2));
  for (Attribute& attribute : attributes) {
    const std::array<decltype(attribute.value), 4> values{dice.between(INT64_MIN, INT64_MAX), 0.1,
                                                          dice.one_in(2),
                                                          std::string_view(random_word(dice))};
    attribute = {random_word(dice), values.at(dice.between(0, 3))};
  }
  return attributes;
}

void RandomCapture::note(TrackId track, Nanos time_ns) {
  const Nanos main_ns = capture_time(track, time_ns) + origin_ns_;
  origin_ns_ = any_event_ ? std::min(origin_ns_, main_ns) : main_ns;
  any_event_ = true;
}

Nanos RandomCapture::capture_time(ProcessId process, Nanos time_ns) const {
  const Clock& clock = twin_.clocks[raw(twin_.processes[raw(process)].clock)];
  const auto drifted_ns = static_cast<double>(time_ns - clock.reference_ns) * clock.drift;
  return time_ns + clock.offset_ns + static_cast<Nanos>(drifted_ns) - origin_ns_;
}

store::Selection RandomCapture::random_selection(Dice& dice) const {
  // Edges fall on the starts of zones, or just beside them.
  const auto edge_ns = [&] {
    const MemorySink::Zone& zone = twin_.zones[dice.between(0, std::ssize(twin_.zones) - 1)];
    return capture_time(zone.track, zone.start_ns) + dice.between(-1, 1);
  };
  store::Selection selection;
  if (!twin_.zones.empty() && !dice.one_in(3)) selection.range.from_ns = edge_ns();
  if (!twin_.zones.empty() && !dice.one_in(3)) selection.range.to_ns = edge_ns();
  if (selection.range.from_ns > selection.range.to_ns) {
    std::swap(selection.range.from_ns, selection.range.to_ns);
  }
  if (!dice.one_in(3)) return selection;
  selection.tracks.emplace();
  for (std::uint32_t track = 0; track < kTracks; ++track) {
    if (dice.one_in(2)) selection.tracks->push_back(TrackId{track});
  }
  return selection;
}

std::vector<const MemorySink::Zone*> RandomCapture::selected(
    const store::Selection& selection) const {
  std::vector<const MemorySink::Zone*> found;
  for (const MemorySink::Zone& zone : twin_.zones) {
    if (zone.finished && selection.has(zone.track) &&
        selection.range.contains(capture_time(zone.track, zone.start_ns))) {
      found.push_back(&zone);
    }
  }
  return found;
}

}  // namespace tickline::test
