#include "formats/export/export.hpp"
#include "formats/export/otlp_steps.hpp"
#include "formats/export/track_walk.hpp"
#include "store/read/traces.hpp"

namespace tickline::formats {
namespace {

using Info = store::CaptureInfo;

// A bijection that spreads the bits, since samplers and stores take ids for random. 0 stays 0.
std::uint64_t mixed(std::uint64_t number) {
  number = (number ^ number >> 31) * 0x9e3779b97f4a7c15;
  return number ^ number >> 29;
}

// Each outermost zone starts a trace, and so does each span that is not a step.
class TrackExport {
 public:
  TrackExport(store::ExportJob& job, OtlpWriter& writer, TrackId track)
      : job_(job), writer_(writer), track_(track) {}

  void write_zones() {
    struct Ancestor {
      std::uint32_t depth;
      StepId id;
    };
    std::vector<Ancestor> ancestors;
    Nanos shift_ns = 0;
    walk_zones(job_.reader, track_, job_.range, [&](const WalkedZone& zone) {
      while (!ancestors.empty() && ancestors.back().depth >= zone.depth) ancestors.pop_back();
      if (zone.site == kUnknownSite) return;
      const StepId id = mixed(static_cast<std::uint64_t>(zone.index) + 1);
      const StepId parent = ancestors.empty() ? 0 : ancestors.back().id;
      // The zones of a trace move together, so that they nest whatever their clock's drift.
      if (parent == 0) shift_ns = saturating_subtract(zone.start_ns, zone.clock_start_ns);
      ancestors.push_back({zone.depth, id});
      AttributeText list = begin(ancestors.front().id, id, parent, zone.site,
                                 saturating_add(zone.clock_start_ns, shift_ns), zone.duration_ns);
      if (zone.label != kNoText) list.note({"label", job_.reader.text(zone.label)});
      end(list, zone.attributes, zone.state == store::ZoneState::kFinished);
    });
  }

  void write_spans() {
    std::uint64_t serial = 0;  // Counts down, away from the zones' ids.
    const auto write = [&](const Span& span, std::span<const Attribute> attributes) {
      const StepId id = mixed(--serial);
      AttributeText list = begin(id, id, 0, span.site, span.start_ns, span.end_ns - span.start_ns);
      end(list, attributes, span.finished);
    };
    walk_spans(job_.reader, track_, job_.range, write);
  }

 private:
  AttributeText begin(StepId root, StepId id, StepId parent, SiteId site, Nanos start_ns,
                      Nanos duration_ns) {
    // The same in each export of this capture, and not in that of another.
    const std::uint64_t high = mixed(
        mixed(mixed(catalog_.info.origin_ns) + catalog_.info.zones + catalog_.info.duration_ns) +
        raw(track_));
    AttributeText list = writer_.begin({catalog_[track_].process,
                                        {high, mixed(high + root) | (high == 0 ? 1 : 0)},
                                        id,
                                        parent,
                                        catalog_[site].name,
                                        1,
                                        start_ns,
                                        duration_ns});
    list.note_site(catalog_[site]);
    return list;
  }

  void end(AttributeText& list, std::span<const Attribute> attributes, bool finished) {
    if (std::ranges::find(attributes, "thread.name", &Attribute::key) == attributes.end()) {
      list.add({"thread.name", track_name_});
    }
    list.add_users(attributes);
    list.note_if("unfinished", !finished);
    writer_.end_attributes();
    writer_.end();
  }

  store::ExportJob& job_;
  OtlpWriter& writer_;
  TrackId track_;
  const store::Catalog& catalog_ = job_.reader.catalog();
  const std::string track_name_ = catalog_.display_name(track_);
};

}  // namespace

void export_otlp(store::ExportJob& job, const OtlpOptions& options) {
  const store::Catalog& catalog = job.reader.catalog();
  const Info& info = catalog.info;
  const std::int64_t step_count = store::Traces(job.reader).step_count();
  const bool with_zones = options.with_zones || step_count == 0;
  if (with_zones) {
    job.declare_held({&Info::zones, &Info::unfinished_zones, &Info::spans, &Info::unfinished_spans,
                      &Info::messages},
                     "--format sqlite holds everything");
  } else {
    job.declare_held({&Info::spans, &Info::unfinished_spans, &Info::messages},
                     "--with-zones adds zones, and --format sqlite holds everything");
    job.warn("spans_not_exported",
             "Spans that belong to no transaction were left out; --with-zones adds them",
             saturating_add(info.spans, info.unfinished_spans) - step_count);
  }

  OtlpWriter writer(job, options);
  const std::int64_t event_count = step_count > 0 ? write_steps(job, writer) : 0;
  for (std::uint32_t id = 0; with_zones && id < catalog.tracks.size(); ++id) {
    TrackExport track(job, writer, TrackId{id});
    track.write_zones();
    if (catalog.tracks[id].kind != TrackKind::kSteps) track.write_spans();
  }
  writer.finish();
  job.warn("messages_not_exported",
           "Messages that are not events of a span were left out; --format chrome has them",
           info.messages - event_count);
}

}  // namespace tickline::formats
