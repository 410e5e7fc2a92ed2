#pragma once

#include "analysis/common/names.hpp"
#include "analysis/why/event_cache.hpp"
#include "analysis/why/explanation.hpp"
#include "store/summary/call_tree.hpp"

namespace tickline::analysis {

using NodeId = store::CallTree::NodeId;

// What all steps of an explanation share.
struct Evidence {
  explicit Evidence(store::Reader& capture)
      : reader(capture), catalog(capture.catalog()), events(capture), names(namesakes(catalog)) {}

  const store::CallTree::Node& node(NodeId id) const { return paths.nodes()[id]; }
  // The other tracks of a track's process that are of this kind.
  std::vector<TrackId> neighbours(TrackId track, TrackKind kind) const;

  // The zones that hold a place, down to the place itself if it is a zone. `stack` receives the
  // call stack of the innermost one that has any.
  CallPath call_path_at(const Place& place, std::string* stack = nullptr);

  store::Reader& reader;
  const store::Catalog& catalog;
  EventCache events;
  std::vector<SiteId> names;  // For each site, the one that stands for all of its name.
  store::CallTree paths;      // Numbers the call paths of all frames alike. Its totals are unused.
};

}  // namespace tickline::analysis
