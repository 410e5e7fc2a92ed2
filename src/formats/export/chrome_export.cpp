#include <algorithm>
#include <cmath>

#include "formats/export/chrome_layout.hpp"
#include "formats/export/chrome_metadata.hpp"
#include "formats/export/chrome_ties.hpp"
#include "formats/export/chrome_writer.hpp"
#include "formats/export/export.hpp"
#include "formats/export/track_walk.hpp"
#include "model/words.hpp"
#include "store/read/events.hpp"
#include "store/read/traces.hpp"

namespace tickline::formats {
namespace {

using Info = store::CaptureInfo;

class ChromeExport {
 public:
  explicit ChromeExport(store::ExportJob& job) : job_(job) {}

  void write_all() {
    writer_.begin_trace();
    write_chrome_metadata(writer_, catalog_, layout_);
    for (std::uint32_t id = 0; id < catalog_.tracks.size(); ++id) {
      write_zones(TrackId{id});
      write_spans(TrackId{id});
      write_messages(TrackId{id});
    }
    for (std::uint32_t id = 0; id < catalog_.plots.size(); ++id) write_samples(PlotId{id});
    for (std::uint32_t id = 0; id < catalog_.frame_sets.size(); ++id) write_frames(FrameSetId{id});
    store::for_each_link(reader_, job_.range, [this](const Link& link) { write_link(link); });
    store::for_each_gap(reader_, job_.range, [this](const Gap& gap) { write_gap(gap); });
    if (cut_parents_ > 0) {
      const Warning warning{"children_left_out",
                            "Zones that run past the end of the exported range lack any children "
                            "that start after it, so their self times may be too high",
                            cut_parents_};
      write_chrome_warning(writer_, warning);
      job_.warn(warning.code, warning.message, warning.count);
    }
    writer_.end_trace();
    job_.warn("not_finite", "Plot samples that are infinite or not a number were left out",
              not_finite_);
  }

 private:
  void end_item() {
    writer_.end();
    job_.note_item();
  }

  template <typename Owner>
  Nanos placed(Owner owner, Nanos capture_ns) const {
    return layout_.from_capture_time(catalog_.clock_of(owner), capture_ns);
  }

  void write_zones(TrackId track) {
    const ClockId clock = catalog_.clock_of(track);
    std::uint32_t x_depth = UINT32_MAX;  // Of the outermost X around the zone at hand.
    ChromeTies ties;
    walk_zones(reader_, track, job_.range, [&](const WalkedZone& zone) {
      if (zone.depth <= x_depth) x_depth = UINT32_MAX;
      // A B with no E is the format's own unfinished zone, but it swallows all that follows.
      const bool stays_open = zone.is_last_word && x_depth == UINT32_MAX;
      if (!stays_open) x_depth = std::min(x_depth, zone.depth);
      if (zone.self_ns < zone.duration_ns && zone.state == store::ZoneState::kFinished &&
          saturating_add(zone.start_ns, zone.duration_ns) > job_.range.to_ns) {
        ++cut_parents_;
      }
      const Site& site = catalog_[zone.site];
      const Nanos start_ns = layout_.from_clock_time(clock, zone.clock_start_ns);
      const ChromeTies::Nudge nudge = ties.place(start_ns, stays_open ? 0 : zone.duration_ns);
      writer_.begin(stays_open ? 'B' : 'X', site.name, catalog_[track].process, track);
      writer_.microseconds(R"(,"ts":)", start_ns, nudge.start_steps);
      if (!stays_open) writer_.microseconds(R"(,"dur":)", zone.duration_ns, nudge.duration_steps);
      writer_.category(site.category);
      writer_.begin_args();
      args_.add_users(zone.attributes);
      if (zone.label != kNoText) args_.note({"label", reader_.text(zone.label)});
      args_.note_site(site);
      args_.note_if("unfinished", zone.state != store::ZoneState::kFinished);
      args_.note_if("begin_lost", zone.site == kUnknownSite);
      end_item();
    });
  }

  void write_spans(TrackId track) {
    const std::string track_name = catalog_.display_name(track);
    const auto write = [&](const Span& span, std::span<const Attribute> attributes) {
      const Site& site = catalog_[span.site];
      const auto begin_half = [&](char phase, Nanos time_ns) {
        writer_.begin(phase, site.name, track, time_ns);
        writer_.category(site.category.empty() ? track_name : site.category);
        writer_.id(serial_);
      };
      const Nanos start_ns = placed(track, span.start_ns);
      ++serial_;
      begin_half('b', start_ns);
      writer_.begin_args();
      args_.add_users(attributes);
      args_.note_site(site);
      if (span.finished) {
        writer_.end();
        begin_half('e', saturating_add(start_ns, span.end_ns - span.start_ns));
      }
      end_item();
    };
    walk_spans(reader_, track, job_.range, write);
  }

  void write_messages(TrackId track) {
    const auto write = [&](const Message& message, std::span<const Attribute> attributes) {
      writer_.begin('i', message.text, track, placed(track, message.time_ns));
      writer_.field(message.is_marker ? R"(,"s":"g")" : R"(,"s":"t")");
      if (message.site) writer_.category(catalog_[*message.site].category);
      writer_.begin_args();
      args_.add_users(attributes);
      args_.note_unless_empty("severity", severity_name(message.severity));
      args_.note_unless_empty("path", message.path);
      end_item();
    };
    walk_messages(reader_, track, job_.range, write);
  }

  void write_samples(PlotId plot) {
    const ProcessId process = catalog_[plot].process;
    store::for_each_sample(reader_, plot, job_.range, [&](Nanos time_ns, Number value) {
      const double* real = std::get_if<double>(&value);
      if (real != nullptr && !std::isfinite(*real)) return void(++not_finite_);
      writer_.begin('C', layout_.counter_name(plot), process, {});
      writer_.microseconds(R"(,"ts":)", placed(process, time_ns));
      writer_.begin_args();
      std::visit([&](auto number) { args_.add({"value", number}); }, value);
      end_item();
    });
  }

  // As spans, so that they do not add to the time of a thread's zones.
  void write_frames(FrameSetId id) {
    const FrameSet& set = catalog_[id];
    store::for_each_frame(reader_, id, job_.range, [&](const Frame& frame) {
      const auto begin_half = [&](char phase, Nanos time_ns) {
        writer_.begin(phase, set.name, set.process, frame.track);
        writer_.microseconds(R"(,"ts":)", time_ns);
        writer_.category("frames");
        writer_.id(serial_);
      };
      const Nanos start_ns = placed(set.process, frame.start_ns);
      ++serial_;
      begin_half('b', start_ns);
      writer_.begin_args();
      args_.note({"frame_set", std::int64_t{raw(id)}});
      args_.note({"frame_index", frame.index});
      if (frame.track) args_.note({"tid", layout_.tid(*frame.track)});
      writer_.end();
      begin_half('e', saturating_add(start_ns, frame.duration_ns));
      end_item();
    });
  }

  // A flow binds to whatever zone is around its time. The notes say exactly where the link goes.
  void write_link(const Link& link) {
    const Site& site = catalog_[link.site];
    const Nanos to_ns = placed(link.to.track, link.to.time_ns);
    const auto begin_half = [&](char phase, TrackId track, Nanos time_ns) {
      writer_.begin(phase, site.name, track, time_ns);
      writer_.category(site.category.empty() ? "link" : site.category);
      writer_.id(serial_);
      if (phase == 'f') writer_.field(R"(,"bp":"e")");
      writer_.begin_args();
    };
    ++serial_;
    begin_half('s', link.from.track, placed(link.from.track, link.from.time_ns));
    args_.note({"depth", std::int64_t{link.from.depth}});
    args_.note({"to_pid", layout_.pid(catalog_[link.to.track].process)});
    args_.note({"to_tid", layout_.tid(link.to.track)});
    args_.note({"to_ns", to_ns});
    args_.note({"to_depth", std::int64_t{link.to.depth}});
    writer_.end();
    begin_half('f', link.to.track, to_ns);
    args_.note_if("linked", true);
    end_item();
  }

  void write_gap(const Gap& gap) {
    writer_.begin('i', "Events are missing", gap.process, gap.track);
    writer_.microseconds(R"(,"ts":)", placed(gap.process, gap.start_ns));
    writer_.field(gap.track ? R"(,"s":"t")" : R"(,"s":"p")");
    writer_.begin_args();
    args_.note_unless_empty("gap", reason_name(gap.reason));
    args_.note({"duration_ns", saturating_subtract(gap.end_ns, gap.start_ns)});
    args_.note({"dropped_events", gap.dropped_events});
    if (gap.track) args_.note({"tid", layout_.tid(*gap.track)});
    end_item();
  }

  store::ExportJob& job_;
  store::Reader& reader_ = job_.reader;
  const store::Catalog& catalog_ = reader_.catalog();
  const ChromeLayout layout_{job_};
  ChromeWriter writer_{job_.text, catalog_, layout_};
  AttributeText& args_ = writer_.args();
  std::uint64_t serial_ = 0;  // The id of the latest span, frame or link.
  std::int64_t not_finite_ = 0;
  std::int64_t cut_parents_ = 0;
};

}  // namespace

void export_chrome(store::ExportJob& job) {
  job.declare_held({&Info::zones, &Info::unfinished_zones, &Info::spans, &Info::unfinished_spans,
                    &Info::links, &Info::plot_samples, &Info::frames, &Info::messages},
                   "--format sqlite holds everything");
  job.warn("steps_as_spans",
           "The steps of transactions became plain spans; --format otlp keeps their structure",
           store::Traces(job.reader).step_count());
  ChromeExport(job).write_all();
}

}  // namespace tickline::formats
