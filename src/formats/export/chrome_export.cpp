#include <fmt/format.h>

#include <cmath>

#include "formats/export/chrome_layout.hpp"
#include "formats/export/chrome_ties.hpp"
#include "formats/export/export.hpp"
#include "formats/export/json_text.hpp"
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
    out_ += R"({"displayTimeUnit":"ns","traceEvents":[)";
    write_names();
    write_definitions();
    write_accounts();
    for (std::uint32_t id = 0; id < catalog_.tracks.size(); ++id) {
      write_zones(TrackId{id});
      write_spans(TrackId{id});
      write_messages(TrackId{id});
    }
    for (std::uint32_t id = 0; id < catalog_.plots.size(); ++id) write_samples(PlotId{id});
    for (std::uint32_t id = 0; id < catalog_.frame_sets.size(); ++id) write_frames(FrameSetId{id});
    store::for_each_link(reader_, job_.range, [this](const Link& link) { write_link(link); });
    store::for_each_gap(reader_, job_.range, [this](const Gap& gap) { write_gap(gap); });
    out_ += "\n]}\n";
    job_.warn("not_finite", "Plot samples that are infinite or not a number were left out",
              not_finite_);
  }

 private:
  // An event is begin(), its own fields, then perhaps begin_args() and attributes, and end().
  void begin(char phase, std::string_view name, ProcessId process, std::optional<TrackId> track) {
    out_.append(std::exchange(separator_, ",\n")).append(R"({"ph":")") += phase;
    out_ += R"(","name":)";
    append_quoted(out_, name);
    integer(R"(,"pid":)", layout_.pid(process));
    integer(R"(,"tid":)", track ? layout_.tid(*track) : 0);
  }
  void begin(char phase, std::string_view name, TrackId track, Nanos time_ns) {
    begin(phase, name, catalog_[track].process, track);
    microseconds(R"(,"ts":)", time_ns);
  }
  void begin_args() {
    out_ += kArgs;
    args_at_ = out_.size();
  }
  void end() {
    const std::size_t args_at = std::exchange(args_at_, 0);
    if (args_at == out_.size()) {
      out_.resize(args_at - kArgs.size());
    } else if (args_at != 0) {
      out_ += '}';
    }
    out_ += '}';
  }
  void end_item() {
    end();
    job_.note_item();
  }

  void integer(std::string_view key, std::int64_t number) { append_integer(out_ += key, number); }
  void category(std::string_view text) {
    if (!text.empty()) append_quoted(out_ += R"(,"cat":)", text);
  }
  void serial_id() { fmt::format_to(std::back_inserter(out_), R"(,"id":"0x{:x}")", serial_); }
  // In decimal, since a double would lose nanoseconds. See chrome_ties.hpp for the steps.
  void microseconds(std::string_view key, Nanos time_ns, int steps = 0) {
    static_assert(ChromeTies::kStepsPerNs == 100);
    if (steps < 0) {
      --time_ns;
      steps += ChromeTies::kStepsPerNs;
    }
    out_ += key;
    if (time_ns < 0) out_ += '-';
    append_integer(out_, std::abs(time_ns / 1000));
    const auto rest_ns = static_cast<int>(std::abs(time_ns % 1000));
    if (rest_ns == 0 && steps == 0) return;
    out_ += '.';
    for (const int digit : {rest_ns / 100, rest_ns / 10 % 10, rest_ns % 10}) {
      out_ += static_cast<char>('0' + digit);
    }
    if (steps != 0) fmt::format_to(std::back_inserter(out_), "{:02}", steps);
  }
  template <typename Owner>
  Nanos placed(Owner owner, Nanos capture_ns) const {
    return layout_.from_capture_time(catalog_.clock_of(owner), capture_ns);
  }
  void note_site(const Site& site) {
    args_.note_unless_empty("path", site.path);
    args_.note_unless_empty("group", site.group);
    if (site.role == SiteRole::kIdle || site.role == SiteRole::kStall) {
      args_.note_unless_empty("role", role_name(site.role));
    }
  }

  void write_metadata(std::string_view name, ProcessId process, std::optional<TrackId> track,
                      const Attribute& value) {
    begin('M', name, process, track);
    begin_args();
    args_.add(value);
    end();
  }

  void write_names() {
    for (std::uint32_t number = 0; number < catalog_.processes.size(); ++number) {
      const ProcessId id{number};
      write_metadata("process_name", id, {}, {"name", catalog_.display_name(id)});
      const std::int64_t index = catalog_[id].sort_index;
      if (index != 0) write_metadata("process_sort_index", id, {}, {"sort_index", index});
    }
    for (std::uint32_t number = 0; number < catalog_.tracks.size(); ++number) {
      const TrackId id{number};
      const Track& track = catalog_[id];
      write_metadata("thread_name", track.process, id, {"name", catalog_.display_name(id)});
      if (track.sort_index == 0) continue;
      write_metadata("thread_sort_index", track.process, id, {"sort_index", track.sort_index});
    }
  }

  void write_definitions() {
    std::int64_t set_id = 0;
    for (const FrameSet& set : catalog_.frame_sets) {
      begin('M', "tickline_frame_set", set.process, {});
      begin_args();
      args_.note({"frame_set", set_id++});
      args_.note_unless_empty("name", set.name);
      args_.note_unless_empty("path", set.path);
      args_.note({"budget_ns", set.budget_ns});
      end();
    }
    for (std::uint32_t id = 0; id < catalog_.plots.size(); ++id) {
      const Plot& plot = catalog_.plots[id];
      begin('M', "tickline_plot", plot.process, {});
      begin_args();
      args_.note_unless_empty("counter", layout_.counter_name(PlotId{id}));
      args_.note_unless_empty("name", plot.name);
      args_.note_unless_empty("path", plot.path);
      args_.note_unless_empty("group", plot.group);
      args_.note_unless_empty("unit", unit_name(plot.unit));
      args_.note_unless_empty("kind", kind_name(plot.kind));
      args_.note_if("starts_at_zero", plot.starts_at_zero);
      if (plot.frame_set) args_.note({"frame_set", std::int64_t{raw(*plot.frame_set)}});
      if (plot.partner) args_.note_unless_empty("partner", layout_.counter_name(*plot.partner));
      end();
    }
  }

  // So that a copy does not pass for more complete than its original.
  void write_accounts() {
    if (catalog_.processes.empty()) return;
    begin('M', "tickline_capture", ProcessId{0}, {});
    begin_args();
    args_.note({"complete", catalog_.info.complete != 0});
    args_.note({"skipped_events", catalog_.info.skipped_events});
    end();
    for (const Group& group : catalog_.groups) {
      begin('M', "tickline_group", ProcessId{0}, {});
      begin_args();
      args_.note_unless_empty("name", group.name);
      args_.note_unless_empty("identifier", group.identifier);
      args_.note_unless_empty("category", group.category);
      args_.note({"sort_order", group.sort_order});
      args_.note_if("is_verbose", group.is_verbose);
      args_.note_if("is_enabled", group.is_enabled);
      args_.note_if("was_ever_off", group.was_ever_off);
      end();
    }
    for (const Warning& warning : catalog_.warnings) {
      begin('M', "tickline_warning", ProcessId{0}, {});
      begin_args();
      args_.note_unless_empty("code", warning.code);
      args_.note_unless_empty("message", warning.message);
      args_.note({"count", warning.count});
      end();
    }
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
      const Site& site = catalog_[zone.site];
      const Nanos start_ns = layout_.from_clock_time(clock, zone.clock_start_ns);
      const ChromeTies::Nudge nudge = ties.place(start_ns, stays_open ? 0 : zone.duration_ns);
      begin(stays_open ? 'B' : 'X', site.name, catalog_[track].process, track);
      microseconds(R"(,"ts":)", start_ns, nudge.start_steps);
      if (!stays_open) microseconds(R"(,"dur":)", zone.duration_ns, nudge.duration_steps);
      category(site.category);
      begin_args();
      args_.add_users(zone.attributes);
      if (zone.label != kNoText) args_.note({"label", reader_.text(zone.label)});
      note_site(site);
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
        begin(phase, site.name, track, time_ns);
        category(site.category.empty() ? track_name : site.category);
        serial_id();
      };
      const Nanos start_ns = placed(track, span.start_ns);
      ++serial_;
      begin_half('b', start_ns);
      begin_args();
      args_.add_users(attributes);
      note_site(site);
      if (span.finished) {
        end();
        begin_half('e', saturating_add(start_ns, span.end_ns - span.start_ns));
      }
      end_item();
    };
    walk_spans(reader_, track, job_.range, write);
  }

  void write_messages(TrackId track) {
    const auto write = [&](const Message& message, std::span<const Attribute> attributes) {
      begin('i', message.text, track, placed(track, message.time_ns));
      out_ += message.is_marker ? R"(,"s":"g")" : R"(,"s":"t")";
      if (message.site) category(catalog_[*message.site].category);
      begin_args();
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
      begin('C', layout_.counter_name(plot), process, {});
      microseconds(R"(,"ts":)", placed(process, time_ns));
      begin_args();
      std::visit([&](auto number) { args_.add({"value", number}); }, value);
      end_item();
    });
  }

  // As spans, so that they do not add to the time of a thread's zones.
  void write_frames(FrameSetId id) {
    const FrameSet& set = catalog_[id];
    store::for_each_frame(reader_, id, job_.range, [&](const Frame& frame) {
      const auto begin_half = [&](char phase, Nanos time_ns) {
        begin(phase, set.name, set.process, frame.track);
        microseconds(R"(,"ts":)", time_ns);
        category("frames");
        serial_id();
      };
      const Nanos start_ns = placed(set.process, frame.start_ns);
      ++serial_;
      begin_half('b', start_ns);
      begin_args();
      args_.note({"frame_set", std::int64_t{raw(id)}});
      args_.note({"frame_index", frame.index});
      if (frame.track) args_.note({"tid", layout_.tid(*frame.track)});
      end();
      begin_half('e', saturating_add(start_ns, frame.duration_ns));
      end_item();
    });
  }

  // A flow binds to whatever zone is around its time. The notes say exactly where the link goes.
  void write_link(const Link& link) {
    const Site& site = catalog_[link.site];
    const Nanos to_ns = placed(link.to.track, link.to.time_ns);
    const auto begin_half = [&](char phase, TrackId track, Nanos time_ns) {
      begin(phase, site.name, track, time_ns);
      category(site.category.empty() ? "link" : site.category);
      serial_id();
      if (phase == 'f') out_ += R"(,"bp":"e")";
      begin_args();
    };
    ++serial_;
    begin_half('s', link.from.track, placed(link.from.track, link.from.time_ns));
    args_.note({"depth", std::int64_t{link.from.depth}});
    args_.note({"to_pid", layout_.pid(catalog_[link.to.track].process)});
    args_.note({"to_tid", layout_.tid(link.to.track)});
    args_.note({"to_ns", to_ns});
    args_.note({"to_depth", std::int64_t{link.to.depth}});
    end();
    begin_half('f', link.to.track, to_ns);
    args_.note_if("linked", true);
    end_item();
  }

  void write_gap(const Gap& gap) {
    begin('i', "Events are missing", gap.process, gap.track);
    microseconds(R"(,"ts":)", placed(gap.process, gap.start_ns));
    out_ += gap.track ? R"(,"s":"t")" : R"(,"s":"p")";
    begin_args();
    args_.note_unless_empty("gap", reason_name(gap.reason));
    args_.note({"duration_ns", saturating_subtract(gap.end_ns, gap.start_ns)});
    args_.note({"dropped_events", gap.dropped_events});
    if (gap.track) args_.note({"tid", layout_.tid(*gap.track)});
    end_item();
  }

  static constexpr std::string_view kArgs = R"(,"args":{)";

  store::ExportJob& job_;
  store::Reader& reader_ = job_.reader;
  const store::Catalog& catalog_ = reader_.catalog();
  const ChromeLayout layout_{job_};
  std::string& out_ = job_.text;
  AttributeText args_{out_, AttributeText::Style::kPlain};
  std::string_view separator_ = "\n";
  std::size_t args_at_ = 0;
  std::uint64_t serial_ = 0;  // The id of the latest span, frame or link.
  std::int64_t not_finite_ = 0;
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
