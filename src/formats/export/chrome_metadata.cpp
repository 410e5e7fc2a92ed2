#include "formats/export/chrome_metadata.hpp"

#include "model/words.hpp"

namespace tickline::formats {
namespace {

void write_value(ChromeWriter& writer, std::string_view name, ProcessId process,
                 std::optional<TrackId> track, const Attribute& value) {
  writer.begin('M', name, process, track);
  writer.begin_args();
  writer.args().add(value);
  writer.end();
}

void write_names(ChromeWriter& writer, const store::Catalog& catalog) {
  for (std::uint32_t number = 0; number < catalog.processes.size(); ++number) {
    const ProcessId id{number};
    write_value(writer, "process_name", id, {}, {"name", catalog.display_name(id)});
    const std::int64_t index = catalog[id].sort_index;
    if (index != 0) write_value(writer, "process_sort_index", id, {}, {"sort_index", index});
  }
  for (std::uint32_t number = 0; number < catalog.tracks.size(); ++number) {
    const TrackId id{number};
    const Track& track = catalog[id];
    write_value(writer, "thread_name", track.process, id, {"name", catalog.display_name(id)});
    if (track.sort_index == 0) continue;
    write_value(writer, "thread_sort_index", track.process, id, {"sort_index", track.sort_index});
  }
}

void write_definitions(ChromeWriter& writer, const store::Catalog& catalog,
                       const ChromeLayout& layout) {
  AttributeText& args = writer.args();
  std::int64_t set_id = 0;
  for (const FrameSet& set : catalog.frame_sets) {
    writer.begin('M', "tickline_frame_set", set.process, {});
    writer.begin_args();
    args.note({"frame_set", set_id++});
    args.note_unless_empty("name", set.name);
    args.note_unless_empty("path", set.path);
    args.note({"budget_ns", set.budget_ns});
    writer.end();
  }
  for (std::uint32_t id = 0; id < catalog.plots.size(); ++id) {
    const Plot& plot = catalog.plots[id];
    writer.begin('M', "tickline_plot", plot.process, {});
    writer.begin_args();
    args.note_unless_empty("counter", layout.counter_name(PlotId{id}));
    args.note_unless_empty("name", plot.name);
    args.note_unless_empty("path", plot.path);
    args.note_unless_empty("group", plot.group);
    args.note_unless_empty("unit", unit_name(plot.unit));
    args.note_unless_empty("kind", kind_name(plot.kind));
    args.note_if("starts_at_zero", plot.starts_at_zero);
    if (plot.frame_set) args.note({"frame_set", std::int64_t{raw(*plot.frame_set)}});
    if (plot.partner) args.note_unless_empty("partner", layout.counter_name(*plot.partner));
    writer.end();
  }
}

// So that a copy does not pass for more complete than its original.
void write_accounts(ChromeWriter& writer, const store::Catalog& catalog) {
  if (catalog.processes.empty()) return;
  AttributeText& args = writer.args();
  writer.begin('M', "tickline_capture", ProcessId{0}, {});
  writer.begin_args();
  args.note({"complete", catalog.info.complete != 0});
  args.note({"skipped_events", catalog.info.skipped_events});
  writer.end();
  for (const Group& group : catalog.groups) {
    writer.begin('M', "tickline_group", ProcessId{0}, {});
    writer.begin_args();
    args.note_unless_empty("name", group.name);
    args.note_unless_empty("identifier", group.identifier);
    args.note_unless_empty("category", group.category);
    args.note({"sort_order", group.sort_order});
    args.note_if("is_verbose", group.is_verbose);
    args.note_if("is_enabled", group.is_enabled);
    args.note_if("was_ever_off", group.was_ever_off);
    writer.end();
  }
  for (const Warning& warning : catalog.warnings) write_chrome_warning(writer, warning);
}

}  // namespace

void write_chrome_warning(ChromeWriter& writer, const Warning& warning) {
  writer.begin('M', "tickline_warning", ProcessId{0}, {});
  writer.begin_args();
  writer.args().note_unless_empty("code", warning.code);
  writer.args().note_unless_empty("message", warning.message);
  writer.args().note({"count", warning.count});
  writer.end();
}

void write_chrome_metadata(ChromeWriter& writer, const store::Catalog& catalog,
                           const ChromeLayout& layout) {
  write_names(writer, catalog);
  write_definitions(writer, catalog, layout);
  write_accounts(writer, catalog);
}

}  // namespace tickline::formats
