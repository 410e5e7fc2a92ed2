#include "analysis/why/groups_off.hpp"

#include <map>

namespace tickline::analysis {
namespace {

// A capture keeps the times of switches only as the recorder's markers.
constexpr std::string_view kMarkerPath = "groups";
constexpr std::string_view kSwitchedOn = " was switched on";
constexpr std::string_view kSwitchedOff = " was switched off";

struct Switch {
  Nanos time_ns = 0;
  bool is_on = false;
};
using Switches = std::map<std::string, std::vector<Switch>>;  // By group, in time order.

Switches switches_in(store::Reader& reader, ProcessId process) {
  const store::Catalog& catalog = reader.catalog();
  Switches switches;
  // Only a scan of all messages finds them, so first see whether any lane could hold one.
  const auto is_theirs = [&](const store::MessagePath& known) {
    return known.process == process && (known.path == kMarkerPath || known.path == "(other paths)");
  };
  if (std::none_of(catalog.message_paths.begin(), catalog.message_paths.end(), is_theirs)) {
    return switches;
  }
  store::Rows rows = reader.database().query(
      "SELECT track_id, time_ns, text FROM stored_messages WHERE is_marker AND path = ? "
      "ORDER BY time_ns, id",
      kMarkerPath);
  while (rows.next()) {
    const auto track = store::checked_id<TrackId>(rows.integer(0), catalog.tracks);
    std::string_view text = rows.text(2);
    const bool is_on = text.ends_with(kSwitchedOn);
    if (catalog[track].process != process || !(is_on || text.ends_with(kSwitchedOff))) continue;
    text.remove_suffix((is_on ? kSwitchedOn : kSwitchedOff).size());
    switches[std::string(text)].push_back(
        {reader.to_capture_time(catalog.clock_of(process), rows.integer(1)), is_on});
  }
  return switches;
}

// At any time of the frame.
bool was_off(const Group& group, const std::vector<Switch>& switches, const SeriesFrame& frame) {
  bool is_off = switches.empty() ? !group.is_enabled : switches.front().is_on;
  for (const Switch& next : switches) {
    if (next.time_ns >= frame.end_ns() || (is_off && next.time_ns > frame.start_ns)) break;
    is_off = !next.is_on;
  }
  return is_off;
}

}  // namespace

std::vector<GroupOff> find_groups_off(store::Reader& reader, ProcessId process,
                                      const Explanation& explanation) {
  Switches switches = switches_in(reader, process);
  std::vector<GroupOff> found;
  for (const Group& group : reader.catalog().groups) {
    const auto is_off_in = [&, &own = switches[group.name]](const SeriesFrame& frame) {
      return was_off(group, own, frame);
    };
    const GroupOff off{
        group.name, group.is_verbose, is_off_in(explanation.frame),
        std::any_of(explanation.compared.begin(), explanation.compared.end(), is_off_in)};
    if (off.in_frame || off.in_compared_frames) found.push_back(off);
  }
  return found;
}

}  // namespace tickline::analysis
