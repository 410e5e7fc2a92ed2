#include "store/write/catalog_writer.hpp"

#include <fmt/core.h>

#include "model/error.hpp"
#include "store/codec/varint.hpp"

namespace tickline::store {
namespace {

constexpr std::size_t kSiteCacheBytes = 64 << 20;

// Paths can be made at run time. The messages of further ones share a lane.
constexpr std::size_t kMaxMessagePathsPerProcess = 256;

template <typename Id, typename Item>
Id append(std::vector<Item>& items, Item item) {
  items.push_back(item);
  return static_cast<Id>(items.size() - 1);
}

}  // namespace

CatalogWriter::CatalogWriter(Database& database, Ledger& ledger, std::size_t max_bytes)
    : database_(database), ledger_(ledger), max_bytes_(max_bytes), site_ids_(kSiteCacheBytes) {
  ledger_.add_clock({.name = "main"});
  write_site({.name = "(unknown)"});
}

template <typename Item, typename... Texts>
void CatalogWriter::claim_room(const Item& item, const Texts&... texts) {
  used_bytes_ += (sizeof item + ... + texts.size());
  if (used_bytes_ <= max_bytes_) return;
  throw Error(
      fmt::format("{}: its processes, threads and names pass the limit of {} MiB for one capture; "
                  "record with --rotate-size, or join fewer files",
                  database_.name(), max_bytes_ >> 20));
}

ProcessId CatalogWriter::add_process(const Process& process) {
  claim_room(process, process.pid, process.name, process.command);
  const auto id = append<ProcessId>(process_clocks_, process.clock);
  update_process(id, process);
  return id;
}

TrackId CatalogWriter::add_track(const Track& track) {
  claim_room(track, track.tid, track.name);
  const auto id = append<TrackId>(track_processes_, track.process);
  update_track(id, track);
  return id;
}

SiteId CatalogWriter::add_site(const Site& site) {
  ByteWriter fields;
  fields.put(site.line);
  fields.put(raw(site.role));
  for (const std::string* text :
       {&site.name, &site.path, &site.group, &site.category, &site.file, &site.function}) {
    fields.put(text->size());
    fields.put_bytes(text->data(), text->size());
  }
  const std::string_view key(reinterpret_cast<const char*>(fields.bytes().data()), fields.size());
  if (const auto known = site_ids_.find(key)) return static_cast<SiteId>(known);
  const SiteId id = write_site(site);
  site_ids_.add(key, raw(id));
  return id;
}

SiteId CatalogWriter::write_site(const Site& site) {
  claim_room(site, site.name, site.path, site.group, site.category, site.file, site.function);
  database_.run("INSERT INTO sites VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?)", site_count_,
                ledger_.clean(site.name), ledger_.clean(site.path), ledger_.clean(site.group),
                ledger_.clean(site.category), ledger_.clean(site.file),
                ledger_.clean(site.function), site.line, site.role);
  return static_cast<SiteId>(site_count_++);
}

PlotId CatalogWriter::add_plot(const Plot& plot) {
  claim_room(plot, plot.name, plot.path, plot.group);
  const auto id = append<PlotId>(plot_clocks_, clock_of(plot.process));
  database_.run("INSERT INTO plots VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, plot.process,
                ledger_.clean(plot.name), ledger_.clean(plot.path), plot.unit, plot.kind,
                ledger_.clean(plot.group), plot.frame_set, plot.partner, plot.starts_at_zero);
  return id;
}

FrameSetId CatalogWriter::add_frame_set(const FrameSet& set) {
  claim_room(set, set.name, set.path);
  const auto id = append<FrameSetId>(frame_set_clocks_, clock_of(set.process));
  database_.run("INSERT INTO frame_sets VALUES(?, ?, ?, ?, ?)", id, set.process,
                ledger_.clean(set.name), ledger_.clean(set.path), set.budget_ns);
  return id;
}

LockId CatalogWriter::add_lock(const Lock& lock) {
  claim_room(lock, lock.name, lock.path);
  database_.run("INSERT INTO locks VALUES(?, ?, ?, ?, ?)", lock_count_, lock.process,
                ledger_.clean(lock.name), ledger_.clean(lock.path), lock.is_condition);
  return LockId{lock_count_++};
}

LoopId CatalogWriter::add_loop(const Loop& loop) {
  claim_room(loop);
  database_.run("INSERT INTO loops VALUES(?, ?, ?, ?, ?)", loop_count_, loop.process, loop.site,
                static_cast<std::int64_t>(loop.instance), loop.intervals);
  return LoopId{loop_count_++};
}

void CatalogWriter::set_group(const Group& group) {
  database_.run("REPLACE INTO stat_groups VALUES(?, ?, ?, ?, ?, ?, ?)", ledger_.clean(group.name),
                ledger_.clean(group.identifier), ledger_.clean(group.category), group.sort_order,
                group.is_verbose, group.is_enabled, group.was_ever_off);
}

std::uint32_t CatalogWriter::message_path(TrackId track, std::string_view path) {
  const ProcessId process = track_processes_.at(raw(track));
  auto& ids = message_paths_[process];
  if (ids.size() >= kMaxMessagePathsPerProcess && !ids.contains(path)) path = "(other paths)";
  if (const auto known = ids.find(path); known != ids.end()) return known->second;
  database_.run("INSERT INTO message_paths VALUES(?, ?, ?)", message_path_count_, process,
                ledger_.clean(path));
  return ids[std::string(path)] = message_path_count_++;
}

void CatalogWriter::update_process(ProcessId id, const Process& process) {
  database_.run("REPLACE INTO processes VALUES(?, ?, ?, ?, ?, ?)", id, ledger_.clean(process.pid),
                ledger_.clean(process.name), ledger_.clean(process.command), process.sort_index,
                clock_of(id));
}

void CatalogWriter::update_track(TrackId id, const Track& track) {
  database_.run("REPLACE INTO tracks VALUES(?, ?, ?, ?, ?, ?, ?)", id, track.process, track.kind,
                ledger_.clean(track.tid), ledger_.clean(track.name), track.sort_index,
                track.parent);
}

}  // namespace tickline::store
