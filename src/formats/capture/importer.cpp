#include "formats/capture/importer.hpp"

#include <bit>

#include "formats/capture/zones.hpp"
#include "store/codec/activity_rows.hpp"
#include "store/read/traces.hpp"

namespace tickline::formats::capture {
namespace {

using store::AttributeOwner;
using store::BlockKind;
using store::checked_id;
using store::expect_intact;
using store::Row;
using store::Rows;

constexpr std::int64_t kEventsBetweenReports = 65536;

// The events of one capture. It reads the stored rows, because the Reader's queries give capture
// time, from which a drifting clock's own cannot be had exactly.
class EventCopier {
 public:
  EventCopier(store::Reader& reader, const Definitions& ids, Sink& sink,
              const ProgressCallback& progress)
      : reader_(reader), ids_(ids), sink_(sink), progress_(progress) {
    const store::CaptureInfo& info = reader.info();
    for (const std::int64_t count :
         {info.zones, info.unfinished_zones, info.spans, info.unfinished_spans, info.links,
          info.plot_samples, info.frames, info.messages, info.lock_events, info.thread_slices,
          info.stack_samples, info.allocations, info.pauses, info.loop_events}) {
      total_ = saturating_add(total_, count);
    }
  }

  void copy_all() {
    copy_steps();
    copy_frames();
    copy_gaps();
    copy_samples_and_links();
    copy_thread_activity();
    copy_process_activity();
    ZoneCopier zones(reader_, ids_, sink_);
    for (std::uint32_t number = 0; number < catalog_.tracks.size(); ++number) {
      const TrackId track{number};
      if (catalog_[track].kind != TrackKind::kSteps) copy_spans(track);
      copy_messages(track);
      zones.copy_track(track, [this](std::int64_t count) { note_done(count); });
    }
  }

 private:
  void note_done(std::int64_t count) {
    done_ += count;
    if (done_ < next_report_) return;
    next_report_ = done_ + kEventsBetweenReports;
    progress_("copying", static_cast<double>(done_) / static_cast<double>(std::max(done_, total_)));
  }

  // Each owner's rows come in the order in which they were written, block by block.
  template <typename Owner, typename Owners, typename Visit>
  void for_each_row(BlockKind kind, const Owners& owners, Visit visit) {
    Rows blocks =
        reader_.database().query("SELECT * FROM blocks WHERE kind = ? ORDER BY owner_id, id", kind);
    while (blocks.next()) {
      const auto block = store::BlockRef::from_row(blocks);
      const auto owner = checked_id<Owner>(block.owner, owners);
      const std::vector<Row> rows = store::decode_row_block(kind, reader_.read_block(block));
      for (const Row& row : rows) visit(owner, row);
      note_done(std::ssize(rows));
    }
  }

  void copy_steps() {
    std::vector<Attribute> attributes;
    store::for_each_step(reader_, [&](const store::StoredStep& stored) {
      Step step = static_cast<const Step&>(stored);
      step.track = ids_.tracks(step.track);
      step.site = ids_.sites(step.site);
      attributes.clear();
      for (const auto& attribute : stored.attributes) attributes.push_back(attribute.plain());
      sink_.add_step(step, attributes);
      note_done(1);
    });
  }

  void copy_frames() {
    for (Rows row = reader_.database().query("SELECT * FROM stored_frames"); row.next();) {
      Frame frame{ids_.frame_sets.of_number(row.integer(0)), row.integer(2), row.integer(1),
                  row.integer(3)};
      expect_intact(frame.duration_ns >= 0, "a frame ends before it starts");
      if (!row.is_null(4)) frame.track = ids_.tracks.of_number(row.integer(4));
      sink_.add_frame(frame);
      note_done(1);
    }
  }

  void copy_gaps() {
    for (Rows row = reader_.database().query("SELECT * FROM stored_gaps"); row.next();) {
      Gap gap{ids_.processes.of_number(row.integer(1)),
              std::nullopt,
              row.get<GapReason>(3),
              row.integer(4),
              row.integer(5),
              row.integer(6)};
      expect_intact(gap.dropped_events >= 0, "a count is negative");
      if (!row.is_null(2)) gap.track = ids_.tracks.of_number(row.integer(2));
      sink_.add_gap(gap);
    }
  }

  void copy_samples_and_links() {
    for_each_row<PlotId>(BlockKind::kSamples, catalog_.plots, [&](PlotId plot, const Row& row) {
      namespace column = store::sample_column;
      Number value = row[column::kInteger];
      if (row[column::kIsReal] != 0) value = std::bit_cast<double>(row[column::kReal]);
      sink_.add_plot_sample(ids_.plots(plot), row[column::kTime], value);
    });
    for_each_row<ClockId>(BlockKind::kLinks, catalog_.clocks, [&](ClockId, const Row& row) {
      namespace column = store::link_column;
      const auto end = [&](std::size_t track, Nanos time_ns, std::size_t depth) {
        return LinkEnd{ids_.tracks.of_number(row[track]), time_ns,
                       static_cast<std::uint32_t>(row[depth])};
      };
      const Nanos from_ns = row[column::kFromTime];
      sink_.add_link(
          {ids_.sites.of_number(row[column::kSite]),
           end(column::kFromTrack, from_ns, column::kFromDepth),
           end(column::kToTrack, saturating_add(from_ns, row[column::kDelay]), column::kToDepth)});
    });
  }

  void copy_thread_activity() {
    const auto& tracks = catalog_.tracks;
    for_each_row<TrackId>(BlockKind::kLockEvents, tracks, [&](TrackId track, const Row& row) {
      LockEvent event = store::lock_event_from(catalog_, ids_.tracks(track), row[0], row);
      event.lock = ids_.locks(event.lock);
      sink_.add_lock_event(event);
    });
    for_each_row<TrackId>(BlockKind::kThreadSlices, tracks, [&](TrackId track, const Row& row) {
      sink_.add_thread_slice(store::thread_slice_from(ids_.tracks(track), row[0], row));
    });
    for_each_row<TrackId>(BlockKind::kStackSamples, tracks, [&](TrackId track, const Row& row) {
      StackSample sample = store::stack_sample_from(ids_.tracks(track), row[0], row);
      sample.stack = ids_.stacks(sample.stack);
      sink_.add_stack_sample(sample);
    });
  }

  void copy_process_activity() {
    for_each_row<PlotId>(BlockKind::kAllocations, catalog_.plots, [&](PlotId pool, const Row& row) {
      Allocation allocation = store::allocation_from(catalog_, ids_.plots(pool), row[0], row);
      allocation.track = ids_.tracks(allocation.track);
      allocation.site = ids_.sites(allocation.site);
      sink_.add_allocation(allocation);
    });
    for_each_row<ProcessId>(BlockKind::kPauses, catalog_.processes, [&](ProcessId, const Row& row) {
      Pause pause = store::pause_from(catalog_, row[0], row);
      pause.track = ids_.tracks(pause.track);
      pause.site = ids_.sites(pause.site);
      sink_.add_pause(pause);
    });
    for_each_row<LoopId>(BlockKind::kLoopEvents, catalog_.loops, [&](LoopId loop, const Row& row) {
      LoopEvent event = store::loop_event_from(catalog_, ids_.loops(loop), row[0], row);
      event.track = ids_.tracks(event.track);
      sink_.add_loop_event(event);
    });
  }

  void copy_spans(TrackId track) {
    namespace column = store::span_column;
    store::RowsInOrder rows(reader_, BlockKind::kSpans, {{raw(track), catalog_.clock_of(track)}},
                            {});
    if (!rows.next()) return;
    AttributeCursor attributes(reader_, track, AttributeOwner::kSpan);
    do {
      const Row& row = rows.row();
      const Nanos start_ns = row[column::kStart];
      sink_.add_span({ids_.tracks(track), ids_.sites.of_number(row[column::kSite]), start_ns,
                      saturating_add(start_ns, row[column::kDuration]), row[column::kFinished] != 0,
                      static_cast<std::uint32_t>(row[column::kLane])},
                     attributes.take(start_ns, row[column::kIndex]));
      note_done(1);
    } while (rows.next());
  }

  void copy_messages(TrackId track) {
    Rows row = reader_.database().query(
        "SELECT * FROM stored_messages WHERE track_id = ? ORDER BY time_ns, id", track);
    if (!row.next()) return;
    AttributeCursor attributes(reader_, track, AttributeOwner::kMessage);
    do {
      Message message{ids_.tracks(track), row.integer(2), row.get<Severity>(3),
                      row.get<bool>(4),   row.text(6),    row.text(7)};
      if (!row.is_null(5)) message.site = ids_.sites.of_number(row.integer(5));
      sink_.add_message(message, attributes.take(message.time_ns, row.integer(0)));
      note_done(1);
    } while (row.next());
  }

  store::Reader& reader_;
  const store::Catalog& catalog_ = reader_.catalog();
  const Definitions& ids_;
  Sink& sink_;
  const ProgressCallback& progress_;
  std::int64_t total_ = 0;
  std::int64_t done_ = 0;
  std::int64_t next_report_ = 0;
};

}  // namespace

void Importer::copy(store::Reader& reader, const ProgressCallback& progress) {
  reader.with_named_damage([&] {
    const Definitions ids = copy_definitions(reader, sink_, clocks_);
    EventCopier(reader, ids, sink_, progress).copy_all();
  });
  copy_accounts(reader);
}

void Importer::copy_accounts(store::Reader& reader) {
  for (Group group : reader.catalog().groups) {
    if (group.was_ever_off) groups_ever_off_.insert(group.name);
    group.was_ever_off = groups_ever_off_.contains(group.name);
    sink_.set_group(group);
  }
  for (const Warning& warning : reader.catalog().warnings) sink_.add_warning(warning);
  for (const std::string& source : sources_of(reader)) sink_.add_source(source);
  const store::CaptureInfo& info = reader.info();
  sink_.add_skipped_events(info.skipped_events);
  if (info.complete == 0) sink_.mark_incomplete();
  // No one rate gives the cycles of two machines.
  counter_hz_ = counter_hz_.value_or(info.counter_hz) == info.counter_hz ? info.counter_hz : 0;
  sink_.set_counter_rate(*counter_hz_);
}

std::vector<std::string> sources_of(store::Reader& reader) {
  std::vector<std::string> sources;
  for (Rows row = reader.database().query("SELECT identity FROM sources"); row.next();) {
    sources.emplace_back(row.text(0));
  }
  return sources;
}

}  // namespace tickline::formats::capture
