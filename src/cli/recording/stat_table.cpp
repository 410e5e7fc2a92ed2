#include "cli/recording/stat_table.hpp"

#include <algorithm>

#include "analysis/common/names.hpp"
#include "reports/table/top_report.hpp"

namespace tickline::cli {
namespace {

using store::Catalog;

// Never cuts inside a character.
void copy_text(std::string_view text, std::span<char> into) {
  std::size_t size = std::min(text.size(), into.size() - 1);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  text.copy(into.data(), size);
}

tl_stat_row named_row(const analysis::RowName& name, tl_stat_kind kind, std::int64_t frames) {
  tl_stat_row row{};
  copy_text(analysis::full_name(name.path, name.name), row.name);
  copy_text(name.group, row.group);
  row.kind = kind;
  row.frames = static_cast<std::uint32_t>(frames);
  return row;
}

tl_stat_row to_row(const Catalog& catalog, const analysis::TableRow& zone) {
  tl_stat_row row = named_row(analysis::name_of(catalog, zone),
                              zone.time_stat ? TL_KIND_TIME : TL_KIND_ZONE, zone.frames);
  row.calls = zone.mean_calls();
  row.mean = zone.mean_total_ns();
  row.min = static_cast<double>(zone.min_total_ns);
  row.max = static_cast<double>(zone.max.total_ns);
  row.self_mean_ns = zone.mean_self_ns();
  row.self_max_ns = static_cast<double>(zone.max.self_ns);
  return row;
}

tl_stat_row to_row(const Catalog& catalog, const analysis::CounterRow& counter) {
  const Plot& plot = catalog[counter.plot];
  const tl_stat_kind kind = plot.kind == PlotKind::kMemory        ? TL_KIND_MEMORY
                            : plot.kind == PlotKind::kAccumulator ? TL_KIND_ACCUMULATOR
                                                                  : TL_KIND_COUNTER;
  tl_stat_row row = named_row({plot.name, plot.path, plot.group}, kind, counter.frames);
  row.mean = counter.mean;
  row.min = analysis::as_real(counter.min);
  row.max = analysis::as_real(counter.max);
  row.capacity_bytes = counter.capacity_bytes.value_or(0);
  return row;
}

// Of the latest process with this pid: an exec keeps it.
std::optional<FrameSetId> frames_of(store::Reader& reader, pid_t pid) {
  const std::vector<Process>& processes = reader.catalog().processes;
  const auto found =
      std::find_if(processes.rbegin(), processes.rend(),
                   [&](const Process& process) { return process.pid == std::to_string(pid); });
  if (found == processes.rend()) return std::nullopt;
  return analysis::first_set(reader, static_cast<ProcessId>(processes.rend() - found - 1));
}

}  // namespace

std::vector<tl_stat_row> stat_table(const std::string& capture_path, pid_t pid) {
  store::Reader reader(capture_path);
  const analysis::FrameTable table = reader.with_named_damage([&] {
    const std::optional<FrameSetId> set = frames_of(reader, pid);
    if (!set) return analysis::FrameTable{};
    return analysis::frame_table(
        reader, analysis::frame_window(reader, set, {.newest = reports::kTopFrames}), {});
  });

  // Where there is no room for all, the lightest zones go first.
  const std::size_t room = kTlMaxStatRows;
  const std::size_t zone_room =
      room - std::min(table.counters.size() + table.memory.size(), room / 2);
  std::vector<tl_stat_row> rows;
  for (const analysis::TableRow& zone : table.zones) {
    if (rows.size() < zone_room) rows.push_back(to_row(reader.catalog(), zone));
  }
  for (const auto* section : {&table.counters, &table.memory}) {
    for (const analysis::CounterRow& counter : *section) {
      if (rows.size() < room) rows.push_back(to_row(reader.catalog(), counter));
    }
  }
  return rows;
}

}  // namespace tickline::cli
