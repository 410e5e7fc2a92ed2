#pragma once

// The one pass over zones that every per-frame figure comes from.

#include <functional>
#include <utility>
#include <vector>

#include "analysis/table/frame_window.hpp"
#include "store/summary/call_tree.hpp"

namespace tickline::analysis {

// Totals by a small number, that cost only what was added to empty again.
class SparseTotals {
 public:
  using Key = store::CallTree::NodeId;

  // The caller must count something in it.
  store::Totals& operator[](Key key) {
    if (key >= totals_.size()) totals_.resize(std::size_t{key} + 1);
    if (totals_[key].count == 0) used_.push_back(key);
    return totals_[key];
  }

  template <typename Visit>
  void drain(Visit visit) {
    for (const Key key : used_) visit(key, std::exchange(totals_[key], {}));
    used_.clear();
  }

 private:
  std::vector<store::Totals> totals_;
  std::vector<Key> used_;
};

// One row over the frames of a window. The extremes are of each frame's totals, member by member.
struct PerFrame {
  store::Totals sum;
  store::Totals max;
  Nanos min_total_ns = 0;        // A frame without the row counts as 0.
  std::int64_t worst_frame = 0;  // The index of the first one with max.total_ns.
  std::int64_t frames_with_calls = 0;
};

struct FrameScan {
  std::vector<TrackId> tracks;  // Ascending.
  bool by_path = false;         // Else every zone counts as a child of the root.
  // The rows that the zones of a node of `paths` count in. It is asked once for each node.
  std::function<std::vector<SparseTotals::Key>(const store::CallTree& paths,
                                               store::CallTree::NodeId node)>
      rows_of;
};

// By row; rows after the last that counts anything are missing. Memory follows the rows, the frames
// and one block of each track.
std::vector<PerFrame> scan_frames(store::Reader& reader, const FrameWindow& window,
                                  const FrameScan& scan);

}  // namespace tickline::analysis
