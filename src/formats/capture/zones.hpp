#pragma once

#include <functional>
#include <vector>

#include "formats/capture/attribute_cursor.hpp"
#include "formats/capture/definitions.hpp"
#include "store/codec/zone_block.hpp"

namespace tickline::formats::capture {

// Turns a capture's blocks of zones back into begins and ends.
class ZoneCopier {
 public:
  ZoneCopier(store::Reader& reader, const Definitions& ids, Sink& sink)
      : reader_(reader), ids_(ids), sink_(sink) {}

  // Closes the track too, unless some of its zones are open. `on_block` gets each one's count.
  void copy_track(TrackId track, const std::function<void(std::int64_t zones)>& on_block);

 private:
  struct OpenZone {
    Nanos end_ns = 0;
    store::ZoneState state{};
  };
  struct Label {
    TextId stored{};
    TextId in_sink{};
  };

  void load(const store::BlockRef& ref);
  void end_innermost();
  TextId label_in_sink(TextId stored);
  void deliver(TrackId track);

  store::Reader& reader_;
  const Definitions& ids_;
  Sink& sink_;
  store::ZoneBlock block_;
  std::vector<OpenZone> stack_;
  std::vector<ZoneEvent> events_;
  std::vector<Label> recent_labels_{4096};
};

}  // namespace tickline::formats::capture
