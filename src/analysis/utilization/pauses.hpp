#pragma once

// Gathers the times that are taken from the application.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "store/read/zones.hpp"

namespace tickline::analysis {

// The first four are the PauseKinds. Time that several take counts for the earliest here.
enum class PauseSource : std::uint8_t { kStop, kBackground, kAssist, kSweep, kZone };
inline constexpr std::size_t kPauseKinds = 4;
inline constexpr std::size_t kPauseSources = 5;
inline constexpr std::array<const char*, kPauseSources> kPauseSourceNames{
    "stw", "background", "assist", "sweep", "zone"};

struct UtilizationChoice {
  std::array<bool, kPauseKinds> kinds{true, true, true, false};
  std::vector<std::string> zones;  // Their outermost instances are pauses too.
  store::Selection selection;      // Pauses are cut to its range.
  bool is_per_processor = false;
  std::optional<std::int64_t> processors;  // In place of the number that the capture gives.

  bool includes(PauseSource source) const {
    return source == PauseSource::kZone ? !zones.empty() : kinds.at(raw(source));
  }
  bool includes_any_kind() const { return kinds != decltype(kinds){}; }
};

// A pause in 24 bytes, since there may be millions.
struct PauseInterval {
  Nanos start_ns;
  Nanos end_ns;
  SiteId site;
  std::uint32_t track : 28;  // The thread or processor that it takes; never a child track.
  PauseSource source : 3;
  bool stops_process : 1;
};

struct SourceTotal {
  std::int64_t count = 0;
  Nanos total_ns = 0;
  Nanos max_ns = 0;
};

struct GatheredPauses {
  // For each process that has any pause at all, those that are chosen, by their start.
  std::vector<std::optional<std::vector<PauseInterval>>> by_process;
  // Of the selection, whether the source is included or not.
  std::array<SourceTotal, kPauseSources> totals;
  std::int64_t unfinished = 0;  // Zones that would be pauses if they had ended.
  std::vector<bool> zone_sites;
};

// Throws if a zone's name is unknown.
GatheredPauses gather_pauses(store::Reader& reader, const UtilizationChoice& choice);

// A thread's child tracks hold more of its zones. Any other track stands for itself.
TrackId thread_of(const store::Catalog& catalog, TrackId track);

// The plot that counts the process's processors, if it has a scheduler of its own.
std::optional<PlotId> processors_plot(const store::Catalog& catalog, ProcessId process);

}  // namespace tickline::analysis
