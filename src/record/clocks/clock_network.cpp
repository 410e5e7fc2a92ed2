#include "record/clocks/clock_network.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "context/clock_fit.h"

namespace tickline::record {
namespace {

constexpr double kMaxChainedDrift = 0.05;

struct ClockPair {
  std::uint64_t asker = 0;
  std::uint64_t answerer = 0;

  auto operator<=>(const ClockPair&) const = default;
};

struct ProbedPair {
  TlClockFit fit{};
  TlClockLine line{};
  bool has_new_probes = false;
  std::set<ClockProbe> stored;  // Those of the fit's that the sink has.
};

// One way along a probed pair: `line` takes the times of `clock` to those of `anchor`.
struct Edge {
  std::size_t anchor = 0;
  std::size_t clock = 0;
  TlClockLine line{};

  bool operator>(const Edge& other) const { return line.error_ns > other.line.error_ns; }
};

struct Node {
  ClockId id{};
  Clock clock;
};

TlClockLine inverse(const TlClockLine& line) {
  return {saturating_add(line.reference_ns, line.offset_ns), -line.offset_ns,
          -line.drift / (1 + line.drift), line.error_ns};
}

bool has_same_fit(const Clock& a, const Clock& b) {
  return std::tie(a.offset_ns, a.reference_ns, a.drift, a.error_ns, a.anchor) ==
         std::tie(b.offset_ns, b.reference_ns, b.drift, b.error_ns, b.anchor);
}

Clock fitted(Clock clock, const TlClockLine& line, const Node& anchor) {
  const Clock& next = anchor.clock;
  const Nanos on_anchor_ns = saturating_add(line.reference_ns, line.offset_ns);
  const auto since_ns = static_cast<double>(saturating_subtract(on_anchor_ns, next.reference_ns));
  clock.reference_ns = line.reference_ns;
  clock.offset_ns = saturating_add(saturating_add(line.offset_ns, next.offset_ns),
                                   static_cast<Nanos>(since_ns * next.drift));
  clock.drift = std::clamp(line.drift + next.drift + line.drift * next.drift, -kMaxChainedDrift,
                           kMaxChainedDrift);
  clock.error_ns = line.error_ns;
  clock.anchor = anchor.id;
  return clock;
}

}  // namespace

struct ClockNetwork::State {
  Sink& sink;
  std::vector<Node> nodes;  // The main clock is the first.
  std::unordered_map<std::uint64_t, std::size_t> node_of_identity;
  std::map<ClockPair, ProbedPair> pairs;
  std::optional<Nanos> main_wall_offset_ns;
  bool has_changed = false;

  Clock placed_by_wall_clock(const Clock& known) {
    Clock clock{
        .name = known.name, .identity = known.identity, .wall_offset_ns = known.wall_offset_ns};
    if (!known.wall_offset_ns) return clock;
    if (!main_wall_offset_ns) main_wall_offset_ns = known.wall_offset_ns;
    clock.offset_ns = saturating_subtract(*known.wall_offset_ns, *main_wall_offset_ns);
    return clock;
  }

  // Also for clocks that are not here: they may be in a capture that this one is joined with.
  void store_and_solve(const ClockPair& clocks, ProbedPair& pair) {
    std::set<ClockProbe> kept;
    for (const TlQuickExchanges* side : {&pair.fit.out, &pair.fit.back}) {
      for (const TlExchange& each : std::span(side->kept, side->count)) {
        kept.insert({clocks.asker, clocks.answerer, each.sent_ns, each.received_ns,
                     each.answered_ns, each.returned_ns});
      }
    }
    for (const ClockProbe& probe : kept) {
      if (!pair.stored.contains(probe)) sink.add_clock_probe(probe);
    }
    pair.stored = std::move(kept);
    tl_clock_fit_solve(&pair.fit, &pair.line);
    pair.has_new_probes = false;
  }

  std::vector<std::vector<Edge>> edges_by_anchor() const {
    std::vector<std::vector<Edge>> edges(nodes.size());
    for (const auto& [clocks, pair] : pairs) {
      const auto asker = node_of_identity.find(clocks.asker);
      const auto answerer = node_of_identity.find(clocks.answerer);
      if (asker == node_of_identity.end() || answerer == node_of_identity.end()) continue;
      edges[answerer->second].push_back({answerer->second, asker->second, pair.line});
      edges[asker->second].push_back({asker->second, answerer->second, inverse(pair.line)});
    }
    return edges;
  }

  // Grows trees of the tightest fits: from the main clock, then from the best-connected ones, since
  // a server's wall clock is more often right than a device's.
  void place_all() {
    const auto edges = edges_by_anchor();
    std::vector<std::size_t> roots(nodes.size());
    for (std::size_t node = 0; node < roots.size(); ++node) roots[node] = node;
    std::stable_sort(roots.begin() + 1, roots.end(), [&](std::size_t a, std::size_t b) {
      return edges[a].size() > edges[b].size();
    });
    std::vector<bool> is_placed(nodes.size());
    std::priority_queue<Edge, std::vector<Edge>, std::greater<>> reachable;
    const auto place = [&](std::size_t node, const Clock& clock) {
      is_placed[node] = true;
      if (!has_same_fit(clock, nodes[node].clock)) sink.update_clock(nodes[node].id, clock);
      nodes[node].clock = clock;
      for (const Edge& edge : edges[node]) reachable.push(edge);
    };
    for (const std::size_t root : roots) {
      if (!is_placed[root]) place(root, placed_by_wall_clock(nodes[root].clock));
      while (!reachable.empty()) {
        const Edge edge = reachable.top();
        reachable.pop();
        if (is_placed[edge.clock]) continue;
        place(edge.clock, fitted(nodes[edge.clock].clock, edge.line, nodes[edge.anchor]));
      }
    }
  }
};

ClockNetwork::ClockNetwork(Sink& sink) : state_(std::make_unique<State>(State{sink})) {}

ClockNetwork::~ClockNetwork() = default;

ClockId ClockNetwork::clock_for(const ClockSource& source) {
  State& state = *state_;
  const auto known = state.node_of_identity.find(source.identity);
  if (known != state.node_of_identity.end()) return state.nodes[known->second].id;

  Node node{kMainClock, state.placed_by_wall_clock({.name = source.name,
                                                    .identity = source.identity,
                                                    .wall_offset_ns = source.wall_offset_ns})};
  if (state.nodes.empty()) {
    state.sink.update_clock(kMainClock, node.clock);
  } else {
    node.id = state.sink.add_clock(node.clock);
  }
  state.node_of_identity.emplace(source.identity, state.nodes.size());
  state.nodes.push_back(node);
  state.has_changed = true;
  return node.id;
}

void ClockNetwork::add_probe(const ClockProbe& probe) {
  if (probe.asker == probe.answerer) return;
  const TlExchange exchange{probe.sent_ns, probe.received_ns, probe.answered_ns, probe.returned_ns};
  if (!tl_exchange_is_possible(&exchange)) {
    state_->sink.add_warning(
        {"impossible_clock_probe", "Clock probes whose times cannot be true were left out", 1});
    return;
  }
  ProbedPair& pair = state_->pairs[{probe.asker, probe.answerer}];
  tl_clock_fit_add(&pair.fit, &exchange);
  pair.has_new_probes = true;
  state_->has_changed = true;
}

void ClockNetwork::settle() {
  State& state = *state_;
  if (!std::exchange(state.has_changed, false)) return;
  for (auto& [clocks, pair] : state.pairs) {
    if (pair.has_new_probes) state.store_and_solve(clocks, pair);
  }
  if (!state.nodes.empty()) state.place_all();
}

}  // namespace tickline::record
