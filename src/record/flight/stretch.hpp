#pragma once

#include <memory>

#include "model/trigger.hpp"
#include "record/rotation/part_catalog.hpp"

namespace tickline::record {

// What goes into one saved file. It shares only pages, which never change, with the recording, so
// another thread may write it.
struct Stretch {
  PartCatalog catalog;
  std::vector<std::shared_ptr<const std::string>> pages;
  // On the main clock. Both ends are included.
  Nanos from_ns = -kMaxTime;
  Nanos to_ns = kMaxTime;
  std::vector<Nanos> process_ends_ns;  // By process, on its own clock; kMaxTime while it lives.
  std::vector<Trigger> triggers;       // The worst comes first.
  std::vector<Warning> warnings;
  std::int64_t skipped_events = 0;
  std::int64_t ticks_per_second = 0;
  bool is_incomplete = false;
};

// A zone, wait, hold, span or step that crosses an end is cut there, and is unfinished. Frames and
// cycles are whole or left out.
void write_stretch(Stretch& stretch, Sink& sink);

// Whether a plot's value holds until its next sample, so that a stretch needs the one before it.
inline bool is_running_total(PlotKind kind) {
  return is_kept(kind) || kind == PlotKind::kPool;
}

// These leave out what is second order in the drift.
Nanos main_time_of(const Clock& clock, Nanos time_ns);
Nanos own_time_of(const Clock& clock, Nanos main_ns);

}  // namespace tickline::record
