#pragma once

#include <deque>
#include <unordered_map>

#include "record/decode/holding_sink.hpp"
#include "record/flight/open_zones.hpp"
#include "record/flight/recent_texts.hpp"
#include "record/flight/stretch.hpp"

namespace tickline::record {

// Keeps the calls of a Sink in pages, in the order in which they come. Any run of pages up to the
// newest can be written as a capture.
class EventLog : public HoldingSink {
 public:
  explicit EventLog(std::size_t page_bytes) : page_bytes_(page_bytes) {}

  ClockId add_clock(const Clock& clock) override { return catalog_.add(clock); }
  ProcessId add_process(const Process& process) override;
  TrackId add_track(const Track& track) override;
  SiteId add_site(const Site& site) override { return catalog_.add(site); }
  PlotId add_plot(const Plot& plot) override { return catalog_.add(plot); }
  FrameSetId add_frame_set(const FrameSet& set) override { return catalog_.add(set); }
  LockId add_lock(const Lock& lock) override { return catalog_.add(lock); }
  LoopId add_loop(const Loop& loop) override { return catalog_.add(loop); }
  SymbolId add_symbol(const Symbol& symbol) override { return catalog_.add(symbol); }
  // The id is good until the next sample.
  StackId add_stack(StackId caller, SymbolId callee) override;
  void set_group(const Group& group) override { catalog_.set(group); }
  TextId add_text(std::string_view text) override { return texts_.add(text); }

  void update_clock(ClockId id, const Clock& clock) override { catalog_.update(id, clock); }
  void update_process(ProcessId id, const Process& process) override {
    catalog_.update(id, process);
  }
  void update_track(TrackId id, const Track& track) override { catalog_.update(id, track); }
  void set_frame_budget(FrameSetId id, Nanos budget_ns) override { catalog_.update(id, budget_ns); }

  void add_zone_events(TrackId track, std::span<const ZoneEvent> events) override;
  void add_zone_attributes(TrackId track, std::span<const Attribute> attributes) override;
  void set_zone_label(TrackId track, std::string_view label) override;
  void close_track(TrackId track, Nanos time_ns) override;

  void add_span(const Span& span, std::span<const Attribute> attributes) override;
  void add_step(const Step& step, std::span<const Attribute> attributes) override;
  void add_link(const Link& link) override;
  void add_plot_sample(PlotId plot, Nanos time_ns, Number value) override;
  void add_frame(const Frame& frame) override;
  void add_message(const Message& message, std::span<const Attribute> attributes) override;
  void add_lock_event(const LockEvent& event) override;
  void add_thread_slice(const ThreadSlice& slice) override;
  void add_stack_sample(const StackSample& sample) override;
  void add_allocation(const Allocation& allocation) override;
  void add_pause(const Pause& pause) override;
  void add_loop_event(const LoopEvent& event) override;

  void add_clock_probe(const ClockProbe& probe) override { catalog_.add(probe); }
  bool add_source(std::string_view /*identity*/) override { return true; }
  void add_gap(const Gap& gap) override;
  void add_warning(const Warning& warning) override;
  void add_skipped_events(std::int64_t count) override { skipped_events_ += count; }
  void set_counter_rate(std::int64_t rate) override { ticks_per_second_ = rate; }
  void mark_incomplete() override { is_incomplete_ = true; }
  void commit() override {}
  void end_process(ProcessId process, Nanos time_ns, End how) override;

  // Those of the whole recording, which every stretch gets.
  const std::vector<Warning>& warnings() const { return warnings_; }

 protected:
  // These times are on the main clock.
  struct Page {
    std::shared_ptr<const std::string> bytes;
    Nanos last_ns = -kMaxTime;  // Of its events.
    Nanos arrival_ns = 0;       // Of its last entry.
    // What nothing needs once this page is gone.
    std::vector<TrackId> closed_tracks;
    std::vector<ProcessId> ended_processes;
  };
  struct ProcessState {
    std::optional<TrackId> first_track;
    Nanos latest_ns = -kMaxTime;  // Of its events, on the main clock.
    Nanos arrival_ns = -kMaxTime;
    Nanos end_ns = kMaxTime;  // On its own clock.
    bool has_hung_up = false;
  };

  PartCatalog& catalog() { return catalog_; }
  const std::deque<Page>& pages() const { return pages_; }
  const std::vector<ProcessState>& processes() const { return processes_; }
  // The one that had the last event.
  std::optional<ProcessId> newest_process() const { return newest_process_; }
  std::size_t held_bytes() const { return held_bytes_ + writer_.size_bytes(); }
  std::uint64_t logged_bytes() const { return dropped_bytes_ + held_bytes(); }

  Nanos now_ns() const { return now_ns_; }
  // Stamps what arrives from here on, and seals a page that has grown old.
  void set_now(Nanos now_ns);
  void drop_oldest_page();
  // All that is held. The caller adds the bounds and the triggers.
  Stretch copy_all(const std::function<void()>& tell_open);

 private:
  static constexpr std::uint64_t kNoPage = UINT64_MAX;

  struct TrackState {
    OpenZones zones;
    Nanos last_ns = -kMaxTime;
    std::uint64_t page = kNoPage;  // The latest that knows its open zones.
  };
  struct Total {
    Number value;
    std::uint64_t page = kNoPage;
  };

  // Before an entry that ends at this time.
  PageWriter& writer_for(ProcessId process, Nanos time_ns);
  PageWriter& writer_for(TrackId track, Nanos time_ns) {
    return writer_for(catalog_.process_of(track), time_ns);
  }
  // The same for one that may be a copy of something open.
  PageWriter& writer_for_interval(TrackId track, Nanos end_ns);
  TrackState& enter_track(TrackId track, Nanos time_ns);
  std::string_view label_of(TextId id);
  void seal_page();

  const std::size_t page_bytes_;
  PartCatalog catalog_;
  RecentTexts texts_;
  std::vector<std::pair<StackId, SymbolId>> calls_;  // By stack, less 1.
  std::vector<SymbolId> symbols_;
  std::vector<ProcessState> processes_;
  std::optional<ProcessId> newest_process_;
  std::unordered_map<TrackId, TrackState> tracks_;
  std::map<PlotId, Total> totals_;

  std::deque<Page> pages_;
  Page page_;  // The one that `writer_` fills.
  PageWriter writer_;
  std::uint64_t page_number_ = 0;
  std::size_t stack_bytes_ = 0;  // Of that page, in entries of open zones.
  Nanos sealed_ns_ = 0;
  std::optional<PageWriter> open_events_;  // While they are told.
  std::size_t held_bytes_ = 0;
  std::uint64_t dropped_bytes_ = 0;
  Nanos now_ns_ = 0;

  std::vector<Warning> warnings_;
  std::int64_t skipped_events_ = 0;
  std::int64_t ticks_per_second_ = 0;
  bool is_incomplete_ = false;
};

}  // namespace tickline::record
