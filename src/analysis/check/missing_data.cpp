#include "analysis/check/missing_data.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/caveats.hpp"

namespace tickline::analysis {
namespace {

// The other warnings are about text, attributes, links or what the program chose not to record.
constexpr std::string_view kLossCodes[] = {
    // Of any capture.
    "incomplete", "dropped_events", "dropped_in_signal", "dropped_in_transit", "damaged_events",
    "too_deep", "too_many_names",
    // Of a recording.
    "damaged_buffer", "unknown_record", "process_not_recorded", "left_running", "bad_explicit_time",
    "too_many_lanes", "too_many_fibers", "too_many_loops", "too_many_live_blocks",
    "gpu_not_calibrated",
    // Of an import.
    "broken_json", "huge_event", "bad_phase", "bad_timestamp", "bad_duration", "bad_thread",
    "too_many_open_zones", "too_many_tracks", "too_many_overlaps", "broken_packet",
    "broken_compression", "huge_packet", "packet_loss", "lost_state", "too_many_sequences"};

}  // namespace

std::string lost_events(store::Reader& reader, const store::Selection& selection) {
  for (const Warning& warning : caveats(reader, selection)) {
    if (std::ranges::find(kLossCodes, warning.code) == std::end(kLossCodes)) continue;
    return fmt::format("it rests on missing events ({}): {}", warning.code, warning.message);
  }
  return {};
}

std::string group_outage(const store::Catalog& catalog, const std::string& group) {
  const bool was_off = std::ranges::any_of(catalog.groups, [&](const Group& known) {
    return known.name == group && known.was_ever_off;
  });
  if (!was_off) return {};
  return fmt::format("the group '{}' was off for some or all of the run; record with --enable",
                     group);
}

}  // namespace tickline::analysis
