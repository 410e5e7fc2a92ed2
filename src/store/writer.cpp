#include "store/writer.hpp"

#include <fmt/core.h>

#include <bit>
#include <random>

#include "store/codec/activity_rows.hpp"
#include "store/write/catalog_writer.hpp"
#include "store/write/database_file.hpp"
#include "store/write/row_writer.hpp"
#include "store/write/stack_writer.hpp"
#include "store/write/step_writer.hpp"
#include "store/write/text_writer.hpp"
#include "store/write/zone_writer.hpp"

namespace tickline::store {
namespace {

std::string new_recording_identity() {
  std::random_device random;
  return fmt::format("recording:{:08x}{:08x}{:08x}", random(), random(), random());
}

// Hands each kind of event to the part that stores it.
class CaptureWriter final : public Writer {
 public:
  CaptureWriter(const std::string& path, const WriterOptions& options)
      : tuning_(options.tuning), file_(path, options.mode, options.replace) {
    zones_.set_site_count(catalog_.site_count());
    if (options.mode == WriteMode::kLive) add_source(own_source_);
    commit();
  }

  ClockId add_clock(const Clock& clock) override { return ledger_.add_clock(clock); }
  ProcessId add_process(const Process& process) override { return catalog_.add_process(process); }
  TrackId add_track(const Track& track) override { return catalog_.add_track(track); }
  PlotId add_plot(const Plot& plot) override { return catalog_.add_plot(plot); }
  FrameSetId add_frame_set(const FrameSet& set) override { return catalog_.add_frame_set(set); }
  TextId add_text(std::string_view text) override { return texts_.add(text); }
  LockId add_lock(const Lock& lock) override { return catalog_.add_lock(lock); }
  LoopId add_loop(const Loop& loop) override { return catalog_.add_loop(loop); }
  SymbolId add_symbol(const Symbol& symbol) override { return stacks_.add_symbol(symbol); }
  void set_group(const Group& group) override { catalog_.set_group(group); }

  StackId add_stack(StackId caller, SymbolId callee) override {
    return stacks_.add_stack(caller, callee);
  }

  SiteId add_site(const Site& site) override {
    const SiteId id = catalog_.add_site(site);
    zones_.set_site_count(catalog_.site_count());
    return id;
  }

  void update_clock(ClockId id, const Clock& clock) override { ledger_.update_clock(id, clock); }

  void update_process(ProcessId id, const Process& process) override {
    catalog_.update_process(id, process);
  }

  void update_track(TrackId id, const Track& track) override { catalog_.update_track(id, track); }

  void set_frame_budget(FrameSetId id, Nanos budget_ns) override {
    database_.run("UPDATE frame_sets SET budget_ns = ? WHERE id = ?", budget_ns, id);
  }

  void add_zone_events(TrackId track, std::span<const ZoneEvent> events) override {
    zones_.add_events(track, catalog_.clock_of(track), events);
  }

  void add_zone_attributes(TrackId track, std::span<const Attribute> attributes) override {
    if (const auto zone = zones_.innermost(track)) {
      add_attributes(track, zone->start_ns, AttributeOwner::kZone, zone->index, attributes);
    }
  }

  void set_zone_label(TrackId track, std::string_view label) override {
    if (zones_.relabel(track, texts_.add(label))) return;
    // Its block is finished, and does not change any more.
    add_zone_attributes(track, std::array{Attribute{"label", label}});
  }

  void close_track(TrackId track, Nanos time_ns) override {
    zones_.close_track(track, time_ns);
    rows_.close(BlockKind::kLongZones, raw(track));
    rows_.close(BlockKind::kSpans, raw(track));
    rows_.close(BlockKind::kAttributes, raw(track));
    rows_.close(BlockKind::kLockEvents, raw(track));
    rows_.close(BlockKind::kThreadSlices, raw(track));
    rows_.close(BlockKind::kStackSamples, raw(track));
  }

  void add_span(const Span& span, std::span<const Attribute> attributes) override {
    const Nanos end_ns = std::max(span.start_ns, span.end_ns);
    const std::int64_t index = count_span(span.track, span.start_ns, end_ns, span.finished);
    rows_.add(BlockKind::kSpans, raw(span.track),
              {span.start_ns, end_ns - span.start_ns, raw(span.site), span.lane,
               span.finished ? 1 : 0, index});
    add_attributes(span.track, span.start_ns, AttributeOwner::kSpan, index, attributes);
  }

  void add_step(const Step& step, std::span<const Attribute> attributes) override {
    const std::int64_t index = count_span(step.track, step.start_ns, step.end_ns, step.finished);
    add_attributes(step.track, step.start_ns, AttributeOwner::kSpan, index, attributes);
    steps_.add(step, index, attributes);
  }

  void add_link(const Link& link) override {
    for (const LinkEnd& end : {link.from, link.to}) {
      ledger_.note_times(catalog_.clock_of(end.track), end.time_ns, end.time_ns);
    }
    ++ledger_.info().links;
    rows_.add(BlockKind::kLinks, raw(catalog_.clock_of(link.from.track)),
              {link.from.time_ns, link.to.time_ns - link.from.time_ns, raw(link.site),
               raw(link.from.track), link.from.depth, raw(link.to.track), link.to.depth});
  }

  void add_plot_sample(PlotId plot, Nanos time_ns, Number value) override {
    ledger_.note_times(catalog_.clock_of(plot), time_ns, time_ns);
    ++ledger_.info().plot_samples;
    const double* real = std::get_if<double>(&value);
    rows_.add(BlockKind::kSamples, raw(plot),
              real != nullptr ? Row{time_ns, 1, 0, std::bit_cast<std::int64_t>(*real)}
                              : Row{time_ns, 0, std::get<std::int64_t>(value)});
  }

  void add_frame(const Frame& frame) override {
    ledger_.note_times(catalog_.clock_of(frame.set), frame.start_ns,
                       saturating_add(frame.start_ns, frame.duration_ns));
    ++ledger_.info().frames;
    database_.run("REPLACE INTO stored_frames VALUES(?, ?, ?, ?, ?)", frame.set, frame.start_ns,
                  frame.index, frame.duration_ns, frame.track);
    rows_.add(BlockKind::kFrames, raw(frame.set), {frame.start_ns, frame.duration_ns, frame.index});
  }

  void add_message(const Message& message, std::span<const Attribute> attributes) override {
    ledger_.note_times(catalog_.clock_of(message.track), message.time_ns, message.time_ns);
    const std::int64_t id = ledger_.info().messages++;
    std::string path_space;
    std::string text_space;
    database_.run("INSERT INTO stored_messages VALUES(?, ?, ?, ?, ?, ?, ?, ?)", id, message.track,
                  message.time_ns, message.severity, message.is_marker, message.site,
                  ledger_.clean(message.path, path_space), ledger_.clean(message.text, text_space));
    rows_.add(BlockKind::kMessages, catalog_.message_path(message.track, message.path),
              {message.time_ns,
               raw(std::min(message.severity, Severity::kError)) << mark_flag::kSeverityShift |
                   (message.is_marker ? mark_flag::kMarker : 0),
               id});
    add_attributes(message.track, message.time_ns, AttributeOwner::kMessage, id, attributes);
  }

  void add_lock_event(const LockEvent& event) override {
    ledger_.note_times(catalog_.clock_of(event.track), event.start_ns, event.end_ns);
    ++ledger_.info().lock_events;
    rows_.add(BlockKind::kLockEvents, raw(event.track), to_row(event));
  }

  void add_thread_slice(const ThreadSlice& slice) override {
    ++ledger_.info().thread_slices;
    rows_.add(BlockKind::kThreadSlices, raw(slice.track), to_row(slice));
  }

  void add_stack_sample(const StackSample& sample) override {
    ledger_.note_times(catalog_.clock_of(sample.track), sample.time_ns, sample.time_ns);
    ++ledger_.info().stack_samples;
    rows_.add(BlockKind::kStackSamples, raw(sample.track), to_row(sample));
  }

  void add_allocation(const Allocation& allocation) override {
    ledger_.note_times(catalog_.clock_of(allocation.pool), allocation.time_ns, allocation.time_ns);
    ++ledger_.info().allocations;
    rows_.add(BlockKind::kAllocations, raw(allocation.pool), to_row(allocation));
  }

  void add_pause(const Pause& pause) override {
    ledger_.note_times(catalog_.clock_of(pause.track), pause.start_ns, pause.end_ns);
    ++ledger_.info().pauses;
    rows_.add(BlockKind::kPauses, raw(catalog_.process_of(pause.track)), to_row(pause));
  }

  void add_loop_event(const LoopEvent& event) override {
    ledger_.note_times(catalog_.clock_of(event.track), event.start_ns, event.end_ns);
    ++ledger_.info().loop_events;
    rows_.add(BlockKind::kLoopEvents, raw(event.loop), to_row(event));
  }

  void add_clock_probe(const ClockProbe& probe) override {
    database_.run("INSERT OR IGNORE INTO clock_probes VALUES(?, ?, ?, ?, ?, ?)", probe.asker,
                  probe.answerer, probe.sent_ns, probe.received_ns, probe.answered_ns,
                  probe.returned_ns);
  }

  bool add_source(std::string_view identity) override {
    if (has_source(identity)) return false;
    database_.run("INSERT INTO sources VALUES(?)", identity);
    return true;
  }

  void add_gap(const Gap& gap) override {
    ledger_.note_times(catalog_.clock_of(gap.process), gap.start_ns, gap.end_ns);
    std::int64_t& dropped = ledger_.info().dropped_events;
    dropped = saturating_add(dropped, gap.dropped_events);
    database_.run("INSERT INTO stored_gaps VALUES(NULL, ?, ?, ?, ?, ?, ?)", gap.process, gap.track,
                  gap.reason, gap.start_ns, gap.end_ns, gap.dropped_events);
  }

  void add_warning(const Warning& warning) override {
    ledger_.warn(warning.code, warning.message, warning.count);
  }

  void add_skipped_events(std::int64_t count) override { ledger_.info().skipped_events += count; }
  void set_counter_rate(std::int64_t ticks_per_second) override {
    ledger_.info().counter_hz = ticks_per_second;
  }
  void mark_incomplete() override { cut_off_ = true; }

  void commit() override {
    write_pending();
    file_.commit();
  }

  void finish() override {
    zones_.finish();
    steps_.finish_batch();
    rows_.finish();
    // A copy that was taken while it grew has the first of these only, so a join prefers the whole.
    if (!database_.query("SELECT 1 FROM sources").next()) add_source(own_source_);
    if (has_source(own_source_)) add_source(own_source_ + ":whole");
    ledger_.info().complete = cut_off_ ? 0 : 1;
    write_pending();
    file_.finish();
  }

  const std::string& working_path() const override { return file_.working_path(); }
  const CaptureInfo& info() const override { return ledger_.info(); }

 private:
  bool has_source(std::string_view identity) {
    return database_.query("SELECT 1 FROM sources WHERE identity = ?", identity).next();
  }

  // Returns its index.
  std::int64_t count_span(TrackId track, Nanos start_ns, Nanos end_ns, bool finished) {
    ledger_.note_times(catalog_.clock_of(track), start_ns, std::max(start_ns, end_ns));
    CaptureInfo& counts = ledger_.info();
    const std::int64_t index = counts.spans + counts.unfinished_spans;
    ++(finished ? counts.spans : counts.unfinished_spans);
    return index;
  }

  void add_attributes(TrackId track, Nanos time_ns, AttributeOwner owner, std::int64_t index,
                      std::span<const Attribute> attributes) {
    namespace column = attribute_column;
    for (const Attribute& attribute : attributes) {
      Row row{time_ns, raw(owner), index, raw(texts_.add(attribute.key))};
      if (const auto* text = std::get_if<std::string_view>(&attribute.value)) {
        row[column::kType] = raw(AttributeType::kText);
        row[column::kText] = raw(texts_.add(*text));
      } else if (const auto* real = std::get_if<double>(&attribute.value)) {
        row[column::kType] = raw(AttributeType::kReal);
        row[column::kReal] = std::bit_cast<std::int64_t>(*real);
      } else if (const auto* truth = std::get_if<bool>(&attribute.value)) {
        row[column::kType] = raw(AttributeType::kBoolean);
        row[column::kInteger] = *truth ? 1 : 0;
      } else {
        row[column::kInteger] = std::get<std::int64_t>(attribute.value);
      }
      rows_.add(BlockKind::kAttributes, raw(track), row);
    }
  }

  void write_pending() {
    zones_.write();
    steps_.write();
    rows_.write();
    blocks_.flush();
    texts_.write();
    ledger_.write();
  }

  const Tuning tuning_;
  DatabaseFile file_;
  Database& database_ = file_.database();
  Ledger ledger_{database_};
  CatalogWriter catalog_{database_, ledger_};
  TextWriter texts_{database_, ledger_, tuning_.text_cache_bytes};
  StackWriter stacks_{database_, ledger_};
  BlockWriter blocks_{database_};
  RowWriter rows_{blocks_, tuning_};
  ZoneWriter zones_{database_, ledger_, blocks_, rows_, tuning_};
  StepWriter steps_{database_, ledger_, rows_, tuning_};
  const std::string own_source_ = new_recording_identity();
  bool cut_off_ = false;
};

}  // namespace

std::unique_ptr<Writer> Writer::create(const std::string& path, const WriterOptions& options) {
  return std::make_unique<CaptureWriter>(path, options);
}

}  // namespace tickline::store
