#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "store/read/zones.hpp"

namespace tickline::analysis {

enum class HitKind : std::uint8_t { kZone, kLabel, kSpan, kMessage, kAttribute };

struct SearchQuery {
  std::string pattern;
  store::Selection selection;
  std::set<HitKind> kinds;  // Empty: all.
  // Both are included. With either, what has no duration is left out.
  std::optional<Nanos> min_duration_ns;
  std::optional<Nanos> max_duration_ns;
  std::size_t limit = SIZE_MAX;  // At least 1.

  bool wants(HitKind kind) const { return kinds.empty() || kinds.contains(kind); }
  bool limits_duration() const { return min_duration_ns || max_duration_ns; }
  bool allows_duration(Nanos duration_ns) const {
    return duration_ns >= min_duration_ns.value_or(0) &&
           duration_ns <= max_duration_ns.value_or(INT64_MAX);
  }
};

// The zone, span or message that is a hit, or that has the attribute that is.
struct HitPlace {
  enum class Kind : std::uint8_t { kZone, kSpan, kMessage };

  Nanos time_ns = 0;
  TrackId track{};
  Kind kind = Kind::kZone;
  std::int64_t index = 0;  // A zone's or a span's, or a message's id.
  std::uint32_t row = 0;   // A zone's depth, or a span's lane.
  Nanos duration_ns = 0;
  bool finished = true;

  auto operator<=>(const HitPlace&) const = default;
};

struct Hit {
  HitPlace place;
  HitKind kind = HitKind::kZone;
  std::string text;  // For an attribute, `key=value`.
  std::string path;

  auto operator<=>(const Hit&) const = default;
};

struct SearchResult {
  std::int64_t total = 0;
  std::vector<Hit> hits;  // The earliest, in order.
};

// Gives what trying the pattern on every zone, span, message and attribute would. A zone is one
// hit: by its label if that matches, or else by its name.
SearchResult search(store::Reader& reader, const SearchQuery& query);

}  // namespace tickline::analysis
