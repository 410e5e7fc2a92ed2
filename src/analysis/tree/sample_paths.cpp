#include "analysis/tree/sample_paths.hpp"

#include <algorithm>
#include <unordered_map>

#include "store/read/activity.hpp"
#include "store/read/stacks.hpp"

namespace tickline::analysis {
namespace {

using store::CallTree;
using NodeId = CallTree::NodeId;

struct Sample {
  Nanos time_ns = 0;
  StackId stack{};
  std::int64_t weight = 0;
};

struct OpenZone {
  Nanos end_ns = 0;
  SiteId site{};
};

// A block knows which zones are open at its start, but only their own blocks know their ends.
std::vector<OpenZone> carried_zones(store::Reader& reader, TrackId track,
                                    const store::ZoneBlock& block) {
  std::vector<OpenZone> open;
  store::ZoneBlock home;
  const auto is_home_of = [&home](const store::CarriedZone& zone) {
    return zone.index >= home.first_index && zone.index - home.first_index < std::ssize(home.zones);
  };
  for (const store::CarriedZone& zone : block.carried) {
    const TimeRange start{zone.start_ns, saturating_add(zone.start_ns, 1)};
    if (!is_home_of(zone)) {
      for (const store::BlockRef& ref : store::zone_blocks(reader, {start, {{track}}})) {
        store::FetchedZoneBlock(reader, ref).decode(home);
        if (is_home_of(zone)) break;
      }
    }
    store::expect_intact(is_home_of(zone), "an open zone is missing");
    const Nanos duration_ns = home.zones[zone.index - home.first_index].duration_ns;
    open.push_back({saturating_add(zone.start_ns, duration_ns), zone.site});
  }
  return open;
}

// From the last one that starts at or before the first time.
std::vector<store::BlockRef> blocks_around(store::Reader& reader, TrackId track, Nanos first_ns,
                                           Nanos last_ns) {
  std::vector<store::BlockRef> blocks =
      store::zone_blocks(reader, {{INT64_MIN, saturating_add(last_ns, 1)}, {{track}}});
  const ClockId clock = reader.catalog().clock_of(track);
  const auto later = std::find_if(blocks.begin(), blocks.end(), [&](const store::BlockRef& block) {
    return reader.to_capture_time(clock, block.first_ns) > first_ns;
  });
  if (later != blocks.begin()) blocks.erase(blocks.begin(), later - 1);
  return blocks;
}

// Whether a symbol such as "game::World::step(float)" has the __func__ "step".
bool is_named(std::string_view symbol, const std::string& function) {
  return symbol == function || symbol.starts_with(function + "(") ||
         symbol.find("::" + function + "(") != std::string_view::npos;
}

class SamplePlacer {
 public:
  SamplePlacer(store::Reader& reader, const TreeQuery& query, TreeNames& names)
      : reader_(reader), query_(query), names_(names), stacks_(reader) {}

  void add_track(TrackId track) {
    const std::vector<Sample> samples = samples_of(track);
    if (samples.empty()) return;
    std::vector<OpenZone> open;
    auto next = samples.begin();
    const auto place_before = [&](Nanos time_ns) {
      for (; next != samples.end() && next->time_ns < time_ns; ++next) place(*next, open);
    };
    if (query_.under_zones) {
      bool is_first = true;
      const auto visit = [&](TrackId, const store::ZoneBlock& block) {
        if (std::exchange(is_first, false)) open = carried_zones(reader_, track, block);
        for (const store::Zone& zone : block.zones) {
          place_before(zone.start_ns);
          open.resize(zone.depth);
          open.push_back({saturating_add(zone.start_ns, zone.duration_ns), zone.site});
        }
      };
      store::for_each_zone_block(
          reader_, blocks_around(reader_, track, samples.front().time_ns, samples.back().time_ns),
          visit);
    }
    place_before(INT64_MAX);
  }

  CallTree take() && {
    for (NodeId id = paths_.nodes().size() - 1; id != CallTree::kRoot; --id) {
      const CallTree::Node node = paths_.nodes()[id];
      paths_.totals(node.parent).merge({node.totals.count, node.totals.total_ns, 0});
    }
    return std::move(paths_);
  }

 private:
  std::vector<Sample> samples_of(TrackId track) {
    std::vector<Sample> samples;
    const TimeRange range = query_.frames ? query_.frames->range() : query_.selection.range;
    store::for_each_stack_sample(reader_, track, range, [&](const StackSample& sample) {
      const std::int64_t weight =
          query_.source == TreeSource::kPageFaults ? sample.page_faults : sample.cpu_ns;
      if (weight > 0 && (!query_.frames || query_.frames->holds(sample.time_ns))) {
        samples.push_back({sample.time_ns, sample.stack, weight});
      }
    });
    std::sort(samples.begin(), samples.end(),
              [](const Sample& a, const Sample& b) { return a.time_ns < b.time_ns; });
    return samples;
  }

  void place(const Sample& sample, const std::vector<OpenZone>& open) {
    NodeId node = CallTree::kRoot;
    for (const OpenZone& zone : open) {
      if (zone.end_ns <= sample.time_ns) break;
      node = paths_.child(node, zone.site);
    }
    paths_.totals(node_of(node, sample.stack)).add(sample.weight, sample.weight);
  }

  // How many of the outermost calls lead up to the function that holds a zone. The zones stand for
  // them. That function may have been inlined, so an outer zone's is the next best.
  std::size_t callers_told_by(NodeId zone, const std::vector<SymbolId>& symbols) {
    for (; zone != CallTree::kRoot; zone = paths_.nodes()[zone].parent) {
      const std::string& holder = reader_.catalog()[paths_.nodes()[zone].site].function;
      const auto found = std::find_if(symbols.begin(), symbols.end(), [&](SymbolId symbol) {
        return !holder.empty() && is_named(stacks_[symbol].function, holder);
      });
      if (found != symbols.end()) return found - symbols.begin();
    }
    return 0;
  }

  NodeId node_of(NodeId zone, StackId stack) {
    const auto [entry, is_new] = leaves_.try_emplace(std::uint64_t{zone} << 32 | raw(stack), zone);
    NodeId& node = entry->second;
    if (!is_new) return node;
    if (stack == kNoStack) node = paths_.child(node, names_.add_function({"(no call stack)"}));
    const std::vector<SymbolId> symbols = stacks_.symbols(stack);
    for (const SymbolId symbol : std::span(symbols).subspan(callers_told_by(zone, symbols))) {
      const auto [name, is_unnamed] = symbol_names_.try_emplace(symbol);
      if (is_unnamed) name->second = names_.add_function(stacks_[symbol]);
      node = paths_.child(node, name->second);
    }
    return node;
  }

  store::Reader& reader_;
  const TreeQuery& query_;
  TreeNames& names_;
  store::Stacks stacks_;
  CallTree paths_;
  std::unordered_map<std::uint64_t, NodeId> leaves_;  // By the zone's node and the stack.
  std::unordered_map<SymbolId, SiteId> symbol_names_;
};

}  // namespace

CallTree sample_paths(store::Reader& reader, const TreeQuery& query, TreeNames& names) {
  SamplePlacer placer(reader, query, names);
  const FrameWindow whole_capture;
  const FrameWindow& window = query.frames ? *query.frames : whole_capture;
  for (const TrackId track : window.tracks(reader.catalog(), query.selection.tracks)) {
    placer.add_track(track);
  }
  return std::move(placer).take();
}

}  // namespace tickline::analysis
