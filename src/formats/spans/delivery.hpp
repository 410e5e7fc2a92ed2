#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/export/notes.hpp"
#include "formats/spans/records.hpp"
#include "model/sink.hpp"

namespace tickline::formats::spans {

// Gives spans to the sink as steps, and defines their processes, tracks and sites on first use.
class Delivery {
 public:
  Delivery(Sink& sink, ClockId clock, const ResourceTable& resources, Problems& problems)
      : sink_(sink), clock_(clock), resources_(resources), problems_(problems) {}

  void add(SpanRecord& span, Position position);

 private:
  // The service, and the id, host and pid of its instance.
  using Instance = std::array<std::string, 4>;

  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  TrackId track_of(const ResourceRef& resource, Position position);
  TrackId track_of(Instance instance, Position position);
  std::optional<SiteId> site_of(std::string_view name, std::string_view path);
  void restore(Step& step);
  void restore_warnings();
  void add_events(const SpanRecord& span);

  Sink& sink_;
  const ClockId clock_;
  const ResourceTable& resources_;
  Problems& problems_;

  std::map<Instance, TrackId> tracks_;
  std::unordered_map<std::uint32_t, TrackId> resource_tracks_;
  std::unordered_map<std::string, SiteId, TextHash, std::equal_to<>> sites_;
  std::size_t site_bytes_ = 0;

  std::vector<Attribute> attributes_;
  std::vector<Attribute> own_attributes_;
  Notes notes_;
  bool has_exported_warnings_ = false;
  std::string site_key_;
};

}  // namespace tickline::formats::spans
