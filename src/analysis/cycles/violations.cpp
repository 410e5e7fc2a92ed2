#include "analysis/cycles/violations.hpp"

#include <algorithm>
#include <array>

#include "analysis/common/names.hpp"
#include "analysis/cycles/sleeps.hpp"
#include "store/read/activity.hpp"
#include "store/search/candidates.hpp"

namespace tickline::analysis {
namespace {

bool is_blocked_in(const Site& site) {
  return site.role == SiteRole::kIdle || site.role == SiteRole::kStall;
}

// The lock waits, stall and idle zones and sleeps that start in the windows, by their start.
std::vector<Violation> blocked_times(store::Reader& reader, TrackId track, Windows& windows,
                                     SleepScan& sleeps) {
  const store::Catalog& catalog = reader.catalog();
  std::vector<Violation> found;
  const auto add = [&](ViolationKind kind, std::uint32_t subject, Nanos start_ns, Nanos end_ns) {
    if (windows.at(start_ns) != nullptr)
      found.push_back({kind, subject, track, start_ns, saturating_subtract(end_ns, start_ns)});
  };
  if (std::ranges::any_of(catalog.sites, is_blocked_in)) {
    const auto is_wanted = [&](std::uint32_t site, bool /*has_text*/) {
      return site < catalog.sites.size() && is_blocked_in(catalog.sites[site]);
    };
    std::vector<store::BlockRef> blocks;
    for (const store::Candidate& candidate : store::find_candidates(
             reader, store::BlockKind::kZones, {windows.extent(), {{track}}}, {is_wanted})) {
      blocks.push_back(candidate.block);
    }
    store::for_each_zone_block(reader, blocks, [&](TrackId, const store::ZoneBlock& block) {
      for (const store::Zone& zone : block.zones) {
        if (!is_blocked_in(catalog[zone.site])) continue;
        add(ViolationKind::kSleep, raw(zone.site), zone.start_ns,
            saturating_add(zone.start_ns, zone.duration_ns));
      }
    });
  }
  store::for_each_lock_event(reader, track, windows.extent(), [&](const LockEvent& event) {
    if (event.is_wait()) add(ViolationKind::kLock, raw(event.lock), event.start_ns, event.end_ns);
  });
  const std::vector<Violation> slept = sleeps.take();
  found.insert(found.end(), slept.begin(), slept.end());
  if (!std::ranges::is_sorted(found, {}, &Violation::start_ns))
    std::ranges::stable_sort(found, {}, &Violation::start_ns);
  return found;
}

// Several sources may tell of one wait. A lock says the most, and then the outermost zone.
void keep_one_of_each_wait(std::vector<Violation>& waits) {
  std::size_t kept = 0;
  for (const Violation& wait : waits) {
    if (kept > 0 && wait.start_ns - waits[kept - 1].start_ns < waits[kept - 1].duration_ns) {
      if (wait.kind != ViolationKind::kLock) continue;
      if (waits[kept - 1].kind != ViolationKind::kLock) --kept;
    }
    waits[kept++] = wait;
  }
  waits.resize(kept);
}

void visit_waits(store::Reader& reader, TrackId track, Windows& windows, SleepScan& sleeps,
                 const ViolationFinder::Visitor& visit) {
  std::vector<Violation> waits = blocked_times(reader, track, windows, sleeps);
  keep_one_of_each_wait(waits);
  const Violation* rest = nullptr;  // Unless its window has a later one.
  for (const Violation& wait : waits) {
    const WorkWindow& window = *windows.at(wait.start_ns);
    const bool is_mutex =
        wait.kind == ViolationKind::kLock && !reader.catalog().locks[wait.subject].is_condition;
    if (is_mutex || !window.holds_rest) {
      visit(wait);
      continue;
    }
    if (rest != nullptr && window.range.contains(rest->start_ns)) visit(*rest);
    rest = &wait;
  }
}

// `begun` is null, or the scan of the only track.
void visit_violations(store::Reader& reader, std::map<TrackId, Windows> by_track, SleepScan* begun,
                      const ViolationFinder::Visitor& visit) {
  const store::Catalog& catalog = reader.catalog();
  std::map<ProcessId, TimeRange> extents;
  for (auto& [track, windows] : by_track) {
    std::optional<SleepScan> sleeps;
    visit_waits(reader, track, windows,
                begun != nullptr ? *begun : sleeps.emplace(reader, track, windows), visit);
    const TimeRange own = windows.extent();
    TimeRange& all = extents.try_emplace(catalog[track].process, own).first->second;
    all = {std::min(all.from_ns, own.from_ns), std::max(all.to_ns, own.to_ns)};
  }
  for (std::uint32_t pool = 0; pool < catalog.plots.size(); ++pool) {
    const auto extent = extents.find(catalog.plots[pool].process);
    if (catalog.plots[pool].kind != PlotKind::kPool || extent == extents.end()) continue;
    store::for_each_allocation(reader, PlotId{pool}, extent->second, [&](const Allocation& block) {
      const auto windows = by_track.find(block.track);
      if (windows == by_track.end() || windows->second.at(block.time_ns) == nullptr) return;
      visit({block.is_free ? ViolationKind::kFree : ViolationKind::kAllocation, pool, block.track,
             block.time_ns, 0,
             std::max(block.size_bytes, saturating_subtract(0, block.size_bytes))});
    });
  }
}

}  // namespace

const char* kind_name(ViolationKind kind) {
  constexpr std::array kNames{"lock", "allocation", "free", "sleep"};
  return kNames.at(raw(kind));
}

std::string subject_name(const store::Catalog& catalog, const Violation& violation) {
  const auto name_of = [](const auto& thing) { return full_name(thing.path, thing.name); };
  if (violation.kind == ViolationKind::kLock) return name_of(catalog.locks[violation.subject]);
  if (violation.kind != ViolationKind::kSleep) return name_of(catalog.plots[violation.subject]);
  return SiteId{violation.subject} == kUnknownSite ? "" : name_of(catalog.sites[violation.subject]);
}

std::vector<Violation> violations_in(store::Reader& reader, TrackId track, WorkWindow window) {
  std::vector<Violation> found;
  visit_violations(reader, {{track, Windows({&window, 1})}}, nullptr,
                   [&](const Violation& violation) { found.push_back(violation); });
  std::ranges::stable_sort(found, {}, &Violation::start_ns);
  return found;
}

ViolationFinder::ViolationFinder(store::Reader& reader, TimeRange range, Visitor visit,
                                 std::size_t batch_windows)
    : reader_(reader),
      range_(range),
      visit_(std::move(visit)),
      batch_windows_(batch_windows),
      has_evidence_(reader.info().lock_events > 0 || reader.info().allocations > 0 ||
                    reader.info().thread_slices > 0 ||
                    std::ranges::any_of(reader.catalog().sites, is_blocked_in)) {}

ViolationFinder::~ViolationFinder() = default;

void ViolationFinder::add(const Cycle& cycle) {
  if (!has_evidence_) return;
  if (!cycle.has_time()) open_call_.reset();
  if (cycle.kind == CycleClass::kOffline) return;
  for (const LoopEvent& call : cycle.calls) {
    // A thread that the loop has left goes on to other work.
    if (open_call_ && open_call_->first == call.track)
      add_window(call.track, open_call_->second, call.start_ns, true);
    open_call_.reset();
    if (call.has_end) {
      add_window(call.track, call.start_ns, call.end_ns, false);
    } else {
      open_call_ = {call.track, call.start_ns};
    }
  }
}

void ViolationFinder::add_window(TrackId track, Nanos from_ns, Nanos to_ns, bool holds_rest) {
  if (!range_.touches(from_ns, to_ns)) return;
  std::vector<WorkWindow>& own = windows_[track];
  // Times of the program's own choosing may overlap.
  if (!own.empty()) from_ns = std::max(from_ns, own.back().range.to_ns);
  if (from_ns >= to_ns) return;
  WorkWindow& window = own.emplace_back();
  window.range = {from_ns, to_ns};
  window.holds_rest = holds_rest;
  if (++window_count_ == batch_windows_) begin_batch();
}

void ViolationFinder::flush() {
  turn_batch();
  finish_batch();
}

void ViolationFinder::turn_batch() {
  finish_batch();
  std::swap(batch_, windows_);
  window_count_ = 0;
}

void ViolationFinder::begin_batch() {
  turn_batch();
  if (batch_.size() != 1) return;
  if (!workers_) workers_ = std::make_unique<store::WorkerPool>();
  const auto& [track, windows] = *batch_.begin();
  sleeps_ = std::make_unique<SleepScan>(reader_, track, Windows(windows));
  sleeps_->begin(*workers_);
}

void ViolationFinder::finish_batch() {
  std::map<TrackId, Windows> by_track;
  for (const auto& [track, windows] : batch_) {
    if (!windows.empty()) by_track.emplace(track, windows);
  }
  visit_violations(reader_, std::move(by_track), sleeps_.get(), [&](const Violation& violation) {
    if (range_.contains(violation.start_ns)) visit_(violation);
  });
  sleeps_.reset();
  // A loop that stays on its thread keeps its memory.
  batch_.size() == 1 ? batch_.begin()->second.clear() : batch_.clear();
}

}  // namespace tickline::analysis
