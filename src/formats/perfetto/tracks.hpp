#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "formats/chrome/event_order.hpp"
#include "formats/perfetto/packets.hpp"
#include "formats/perfetto/wire.hpp"

namespace tickline::formats::perfetto {

// Whom an event belongs to. With neither, it is the whole trace's.
struct Owner {
  std::optional<std::int64_t> pid;
  std::optional<std::int64_t> tid;

  bool operator==(const Owner& other) const = default;
};

// Empty if there is none.
inline std::string text_of(const std::optional<std::int64_t>& id) {
  return id ? std::to_string(*id) : std::string();
}

// A ThreadDescriptor or a ProcessDescriptor. It owns none of its text.
struct OwnerDescriptor {
  // These throw Malformed.
  static OwnerDescriptor of_thread(std::string_view message);
  static OwnerDescriptor of_process(std::string_view message);
  // The thread that a packet describes, by itself or in a track's descriptor.
  static std::optional<OwnerDescriptor> thread_in(const Packet& packet);

  Owner owner;
  std::string_view name;
  std::string_view program;
  std::optional<std::int64_t> sort_index;
  std::optional<std::int64_t> reference_time_us;
};

struct TrackEntry {
  enum class Kind : std::uint8_t { kSpans, kThread, kProcess, kCounter };

  Kind kind = Kind::kSpans;
  std::uint64_t parent = 0;
  Owner owner;
  std::string name;

  // Of a counter:
  PlotUnit unit = PlotUnit::kNumber;
  bool is_incremental = false;
  bool is_built_in = false;
  bool is_ready = false;  // The name is now the plot's, and the owner is filled in.
  std::int64_t multiplier = 1;
};

// The tracks that the trace describes, by uuid. All descriptors come before any lookup.
class Tracks {
 public:
  // The names of processes and threads go straight to the timeline.
  explicit Tracks(chrome::TimelineFeeder& timeline) : timeline_(timeline) {}

  // Throws Malformed.
  void describe(const Packet& packet, const Spot& spot);

  const TrackEntry* find(std::uint64_t uuid) const;
  // Nothing if it is no counter track.
  const TrackEntry* counter(std::uint64_t uuid);
  // The nearest thread or process at or above it.
  Owner owner_of(const TrackEntry& track) const;
  // Its own, or else that of the nearest track of spans above it that has one.
  std::string_view name_of(const TrackEntry& track) const;

 private:
  void describe_track(std::string_view message, const Spot& spot);
  void keep(std::uint64_t uuid, TrackEntry track, const Spot& spot);
  void name_owner(const OwnerDescriptor& descriptor, std::string_view track_name, const Spot& spot);

  chrome::TimelineFeeder& timeline_;
  std::unordered_map<std::uint64_t, TrackEntry> tracks_;
  std::unordered_map<std::uint64_t, int>
      plot_name_counts_;  // By a hash of the process and the name.
  std::size_t spent_bytes_ = 0;
};

}  // namespace tickline::formats::perfetto
