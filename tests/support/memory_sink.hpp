#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/sink.hpp"
#include "model/steps.hpp"

namespace tickline::test {

// The slow, obvious Sink: it keeps everything in vectors, indexed by id, and throws
// std::logic_error when a caller breaks the Sink's contract.
class MemorySink : public Sink {
 public:
  using Attributes = std::map<std::string, std::variant<std::int64_t, double, bool, std::string>>;

  struct Zone {
    TrackId track{};
    SiteId site{};
    std::string name;
    std::string label;
    std::uint32_t depth = 0;
    std::ptrdiff_t parent = -1;  // In `zones`.
    Nanos start_ns = 0;
    Nanos duration_ns = 0;
    Nanos self_ns = 0;
    bool open = true;
    bool finished = false;  // Never, for kUnknownSite.
    Attributes attributes;
  };
  struct StoredSpan : Span {
    Attributes attributes;
  };
  struct StoredStep : Step {
    Attributes attributes;
  };
  struct StoredMessage {
    TrackId track{};
    Nanos time_ns = 0;
    Severity severity{};
    bool is_marker = false;
    std::string path;
    std::string text;
    std::optional<SiteId> site;
    Attributes attributes;
  };
  struct Sample {
    PlotId plot{};
    Nanos time_ns = 0;
    Number value;
  };

  std::vector<Clock> clocks{1};
  std::vector<Process> processes;
  std::vector<Track> tracks;
  std::vector<Site> sites{Site{.name = "(unknown)"}};
  std::vector<Plot> plots;
  std::vector<FrameSet> frame_sets;
  std::vector<std::string> texts{""};
  std::vector<Zone> zones;  // In the order of their begins.
  std::vector<StoredSpan> spans;
  std::vector<StoredStep> steps;
  std::vector<ClockProbe> probes;
  std::set<std::string> sources;
  std::vector<Link> links;
  std::vector<Sample> samples;
  std::vector<Frame> frames;
  std::vector<StoredMessage> messages;
  std::vector<Gap> gaps;
  std::vector<Lock> locks;
  std::map<std::string, Group> groups;
  std::vector<Symbol> symbols{1};
  std::vector<std::vector<SymbolId>> call_stacks{1};  // Outermost first.
  std::vector<LockEvent> lock_events;
  std::vector<ThreadSlice> thread_slices;
  std::vector<StackSample> stack_samples;
  std::vector<Allocation> allocations;
  std::vector<Pause> pauses;
  std::vector<Loop> loops;
  std::vector<LoopEvent> loop_events;
  std::map<std::string, Warning> warnings;
  std::int64_t skipped_events = 0;
  std::int64_t counter_hz = 0;
  bool complete = true;

  ClockId add_clock(const Clock& clock) override;
  ProcessId add_process(const Process& process) override;
  TrackId add_track(const Track& track) override;
  SiteId add_site(const Site& site) override;
  PlotId add_plot(const Plot& plot) override;
  FrameSetId add_frame_set(const FrameSet& set) override;
  TextId add_text(std::string_view text) override;
  void update_process(ProcessId id, const Process& process) override;
  void update_track(TrackId id, const Track& track) override;
  void add_zone_events(TrackId track, std::span<const ZoneEvent> events) override;
  void add_zone_attributes(TrackId track, std::span<const Attribute> attributes) override;
  void close_track(TrackId track, Nanos time_ns) override;
  void add_span(const Span& span, std::span<const Attribute> attributes) override;
  void add_step(const Step& step, std::span<const Attribute> attributes) override;
  void update_clock(ClockId id, const Clock& clock) override;
  void add_clock_probe(const ClockProbe& probe) override { probes.push_back(probe); }
  bool add_source(std::string_view identity) override { return sources.emplace(identity).second; }
  void add_link(const Link& link) override;
  void add_plot_sample(PlotId plot, Nanos time_ns, Number value) override;
  void add_frame(const Frame& frame) override;
  void add_message(const Message& message, std::span<const Attribute> attributes) override;
  LockId add_lock(const Lock& lock) override;
  SymbolId add_symbol(const Symbol& symbol) override;
  StackId add_stack(StackId caller, SymbolId callee) override;
  void set_group(const Group& group) override { groups[group.name] = group; }
  void set_frame_budget(FrameSetId id, Nanos budget_ns) override;
  void set_zone_label(TrackId track, std::string_view label) override;
  void add_lock_event(const LockEvent& event) override;
  void add_thread_slice(const ThreadSlice& slice) override;
  void add_stack_sample(const StackSample& sample) override;
  void add_allocation(const Allocation& allocation) override;
  void add_pause(const Pause& pause) override;
  LoopId add_loop(const Loop& loop) override;
  void add_loop_event(const LoopEvent& event) override;
  void add_gap(const Gap& gap) override;
  void add_warning(const Warning& warning) override;
  void add_skipped_events(std::int64_t count) override { skipped_events += count; }
  void set_counter_rate(std::int64_t ticks_per_second) override { counter_hz = ticks_per_second; }
  void mark_incomplete() override { complete = false; }
  void commit() override {}

 private:
  struct Stack {
    std::vector<std::size_t> open;
    Nanos last_ns = -kMaxTime;
    bool closed = false;
    std::map<std::uint32_t, Nanos> lane_ends_ns;
    Nanos slices_end_ns = -kMaxTime;
  };

  std::vector<Stack> stacks_;
  std::map<std::vector<std::string>, SiteId> site_ids_;
};

}  // namespace tickline::test
