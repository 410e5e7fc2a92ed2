#include "analysis/table/frame_scan.hpp"

#include <algorithm>
#include <map>

#include "model/error.hpp"
#include "store/read/zones.hpp"

namespace tickline::analysis {
namespace {

using store::CallTree;
using Key = SparseTotals::Key;

// Some hundreds of megabytes.
constexpr std::size_t kMaxPaths = 2'000'000;

// Blocks come in the order of their starts, whatever their track. A frame's parts wait until no
// later block can add to it.
class Scanner {
 public:
  Scanner(store::Reader& reader, const FrameWindow& window, const FrameScan& scan)
      : reader_(reader), window_(window), scan_(scan) {}

  std::vector<PerFrame> run() && {
    std::vector<store::BlockRef> blocks =
        store::zone_blocks(reader_, {window_.range(), scan_.tracks});
    std::stable_sort(blocks.begin(), blocks.end(),
                     [this](const auto& a, const auto& b) { return start_ns(a) < start_ns(b); });
    auto next = blocks.begin();
    store::for_each_zone_block(reader_, blocks, [&](TrackId, const store::ZoneBlock& block) {
      close_frames_before(start_ns(*next++));
      add_block(block);
    });
    close_frames_before(INT64_MAX);
    for (PerFrame& row : rows_) {
      if (row.frames_with_calls < std::ssize(window_.frames)) row.min_total_ns = 0;
    }
    return std::move(rows_);
  }

 private:
  Nanos start_ns(const store::BlockRef& block) const {
    const ClockId clock = reader_.catalog().clock_of(static_cast<TrackId>(block.owner));
    return reader_.to_capture_time(clock, block.first_ns);
  }

  void add_block(const store::ZoneBlock& block) {
    const auto add = [this](const store::Zone& zone, CallTree::NodeId node) {
      if (!current_range_.contains(zone.start_ns)) [[unlikely]] {
        move_to(zone.start_ns);
      }
      if (current_ && zone.state == store::ZoneState::kFinished) {
        by_node_[node].add(zone.duration_ns, zone.self_ns);
      }
    };
    if (scan_.by_path) {
      paths_.place(block, add);
    } else {
      for (const store::Zone& zone : block.zones) {
        add(zone, paths_.child(CallTree::kRoot, zone.site));
      }
    }
    set_aside();
    if (paths_.nodes().size() > kMaxPaths) {
      throw RequestError("these frames have too many call paths; choose fewer frames or threads");
    }
  }

  // To the frame that holds the time, or to the gap between two.
  void move_to(Nanos time_ns) {
    set_aside();
    const std::size_t started = window_.started_by(time_ns);
    const bool is_last = started == window_.frames.size();
    current_range_ = {time_ns, is_last ? INT64_MAX : window_.frames[started].start_ns};
    current_.reset();
    if (started > 0 && time_ns < window_.frames[started - 1].end_ns) {
      current_ = started - 1;
      current_range_.to_ns = std::min(current_range_.to_ns, window_.frames[started - 1].end_ns);
    }
  }

  void set_aside() {
    if (!current_) return;
    Parts& parts = open_frames_[*current_];
    by_node_.drain(
        [&](Key node, const store::Totals& totals) { parts.emplace_back(node, totals); });
  }

  void close_frames_before(Nanos time_ns) {
    while (!open_frames_.empty() && window_.frames[open_frames_.begin()->first].end_ns <= time_ns) {
      const auto frame = open_frames_.extract(open_frames_.begin());
      for (const auto& [node, totals] : frame.mapped()) {
        for (const Key row : rows_of(node)) by_row_[row].merge(totals);
      }
      const std::int64_t index = window_.frames[frame.key()].index;
      by_row_.drain([&](Key row, const store::Totals& totals) { add_frame(row, index, totals); });
    }
  }

  const std::vector<Key>& rows_of(CallTree::NodeId node) {
    if (node >= rows_of_.size()) rows_of_.resize(paths_.nodes().size());
    std::optional<std::vector<Key>>& rows = rows_of_[node];
    if (!rows) rows = scan_.rows_of(paths_, node);
    return *rows;
  }

  void add_frame(Key key, std::int64_t index, const store::Totals& totals) {
    if (key >= rows_.size()) rows_.resize(std::size_t{key} + 1);
    PerFrame& row = rows_[key];
    const bool is_first = row.frames_with_calls++ == 0;
    if (is_first || totals.total_ns > row.max.total_ns) row.worst_frame = index;
    row.min_total_ns = is_first ? totals.total_ns : std::min(row.min_total_ns, totals.total_ns);
    row.sum.merge(totals);
    row.max = {std::max(row.max.count, totals.count), std::max(row.max.total_ns, totals.total_ns),
               std::max(row.max.self_ns, totals.self_ns)};
  }

  using Parts = std::vector<std::pair<CallTree::NodeId, store::Totals>>;

  store::Reader& reader_;
  const FrameWindow& window_;
  const FrameScan& scan_;
  CallTree paths_;
  std::vector<std::optional<std::vector<Key>>> rows_of_;  // By node.
  std::optional<std::size_t> current_;                    // A position in the window.
  TimeRange current_range_{0, 0};
  SparseTotals by_node_;
  SparseTotals by_row_;
  std::map<std::size_t, Parts> open_frames_;
  std::vector<PerFrame> rows_;
};

}  // namespace

std::vector<PerFrame> scan_frames(store::Reader& reader, const FrameWindow& window,
                                  const FrameScan& scan) {
  if (window.frames.empty()) return {};
  return Scanner(reader, window, scan).run();
}

}  // namespace tickline::analysis
