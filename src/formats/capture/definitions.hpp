#pragma once

#include <optional>
#include <vector>

#include "model/sink.hpp"
#include "record/clocks/clock_network.hpp"
#include "store/reader.hpp"

namespace tickline::formats::capture {

// The ids that a sink gave to the things of one kind in a capture.
template <typename Id>
class IdMap {
 public:
  void add(Id in_sink) { ids_.push_back(in_sink); }
  std::size_t size() const { return ids_.size(); }

  // These throw Damage.
  Id of_number(std::int64_t stored) const {
    return ids_[store::checked_id<std::size_t>(stored, ids_)];
  }
  Id operator()(Id stored) const { return of_number(raw(stored)); }
  std::optional<Id> operator()(std::optional<Id> stored) const {
    return stored ? std::optional((*this)(*stored)) : std::nullopt;
  }

 private:
  std::vector<Id> ids_;
};

// All that a capture's events refer to, defined again in a sink.
struct Definitions {
  IdMap<ClockId> clocks;
  IdMap<ProcessId> processes;
  IdMap<TrackId> tracks;
  IdMap<SiteId> sites;
  IdMap<FrameSetId> frame_sets;
  IdMap<PlotId> plots;
  IdMap<LockId> locks;
  IdMap<LoopId> loops;
  IdMap<StackId> stacks;
};

Definitions copy_definitions(store::Reader& reader, Sink& sink, record::ClockNetwork& network);

}  // namespace tickline::formats::capture
