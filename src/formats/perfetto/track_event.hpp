#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/perfetto/sequence.hpp"

namespace tickline::formats::perfetto {

// What an event of Chrome's JSON would have had, from the old tracing macros.
struct LegacyEvent {
  char phase = '\0';
  std::optional<std::int64_t> duration_us;
  std::optional<std::uint64_t> id;
  bool is_id_local = false;
  std::string_view id_scope;
  std::optional<std::uint64_t> bind_id;
  bool flow_in = false;
  bool flow_out = false;
  bool binds_enclosing = false;
  bool is_global = false;
  Owner owner;  // The parts that are there override the track's.
};

// A TrackEvent, with its interned text looked up.
struct TrackEvent {
  enum class Type : std::uint8_t { kUnknown, kSliceBegin, kSliceEnd, kInstant, kCounter };

  Type type = Type::kUnknown;
  std::optional<std::uint64_t> track;
  std::string name;
  std::string category;
  std::string args;  // See packed_attributes.hpp.
  std::optional<Number> counter_value;
  std::vector<std::uint64_t> counter_tracks, counter_values;
  std::vector<std::uint64_t> real_counter_tracks, real_counter_values;
  std::vector<std::uint64_t> flows, ending_flows;
  std::optional<std::int64_t> time_step_us;
  std::optional<std::int64_t> time_us;
  LegacyEvent legacy;
  bool has_unknown_id = false;
  bool has_typed_arguments = false;

  // Replaces the contents, which last no longer than the message. Throws Malformed.
  void read(std::string_view message, const Sequence& sequence, const Spot& spot);
};

}  // namespace tickline::formats::perfetto
