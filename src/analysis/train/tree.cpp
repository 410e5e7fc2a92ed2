#include "analysis/train/tree.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "analysis/train/quantile.hpp"

namespace tickline::analysis::train {
namespace {

// These bound the time of a prediction and the size of the file.
constexpr int kMaxDepth = 10;
constexpr std::size_t kMaxLeaves = 64;
constexpr std::size_t kMaxNames = 250;
static_assert(kMaxDepth <= kTlModelMaxDepth);
constexpr std::size_t kMaxListedNames =
    (kTlModelMaxWords - std::size_t{kTlModelHeaderWords}) / 2 -
    kMaxLeaves * (std::size_t{kTlLeafWords} + std::size_t{kTlSplitWords});

constexpr std::size_t kLeastNameSamples = 3;
// No deadline turns on less, so differences below it earn no split.
constexpr double kNoiseNs = 50'000;
// In median residuals: four standard deviations of a normal distribution.
constexpr double kOutlierDistance = 6;

void turn_names_into_keys(std::vector<Sample>& samples, int name) {
  std::unordered_map<std::uint32_t, std::size_t> counts;
  for (const Sample& sample : samples) ++counts[tl_model_key(sample.situation.names[name])];
  std::vector<std::pair<std::size_t, std::uint32_t>> ranking;
  ranking.reserve(counts.size());
  for (const auto& [key, count] : counts) ranking.emplace_back(count, key);
  std::ranges::sort(ranking, std::greater());
  for (std::size_t at = kMaxNames; at < ranking.size(); ++at) counts[ranking[at].second] = 0;
  for (Sample& sample : samples) {
    const std::uint32_t key = tl_model_key(sample.situation.names[name]);
    sample.situation.names[name] = counts[key] >= kLeastNameSamples ? key : kRareKey;
  }
}

std::vector<double> distances_ns(std::span<const Sample> samples, const Line& line) {
  std::vector<double> distances;
  distances.reserve(samples.size());
  for (const Sample& sample : samples) distances.push_back(std::abs(line.residual_ns(sample)));
  return distances;
}

Line fit_within(std::span<const Sample> samples, const Line& line, double reach_ns) {
  Moments near;
  for (const Sample& sample : samples) {
    if (std::abs(line.residual_ns(sample)) <= reach_ns) near.add(sample);
  }
  return near.fit();
}

double outlier_distance_ns(std::span<const Sample> samples, const Line& line) {
  return kOutlierDistance * quantile(distances_ns(samples, line), 0.5) + kNoiseNs;
}

// One stall of seconds would move a plain fit off all the ordinary samples. So the line first
// settles on the nearest three quarters, and then takes in all but the outliers.
Line fit_ordinary(std::span<const Sample> samples) {
  Line line = fit_within(samples, {}, INFINITY);
  for (int round = 0; round < 3; ++round) {
    line = fit_within(samples, line, quantile(distances_ns(samples, line), 0.75));
  }
  for (int round = 0; round < 2; ++round) {
    line = fit_within(samples, line, outlier_distance_ns(samples, line));
  }
  return line;
}

Node make_leaf(std::span<const Sample> samples) {
  Node leaf{.line = fit_ordinary(samples)};
  leaf.error_ns = quantile(distances_ns(samples, leaf.line), 0.9);
  const auto round_trip_ns = [](const Sample& sample) -> double {
    return sample.situation.numbers[kTlRoundTripNs];
  };
  const auto [least, most] = std::ranges::minmax(samples, {}, round_trip_ns);
  const double width_ns = round_trip_ns(most) - round_trip_ns(least);
  leaf.least_round_trip_ns = round_trip_ns(least) - width_ns;
  leaf.most_round_trip_ns = round_trip_ns(most) + width_ns;
  return leaf;
}

// A few stalls would hide every other difference from the search for a split. Pulled in, outliers
// still stand out if they have something in common.
std::vector<Sample> with_outliers_pulled_in(std::span<const Sample> samples, const Line& line) {
  const double reach_ns = outlier_distance_ns(samples, line);
  std::vector<Sample> pulled(samples.begin(), samples.end());
  for (Sample& sample : pulled) {
    const double residual_ns = line.residual_ns(sample);
    sample.time_ns += std::clamp(residual_ns, -reach_ns, reach_ns) - residual_ns;
  }
  return pulled;
}

enum class Preference { kBestSplit, kNamesFirst };

// A leaf that is worth dividing.
struct Bud {
  std::size_t node = 0;
  std::span<Sample> samples;
  int depth = 0;
  Split split;
  double gain = 0;  // In squared error.
};

// For the newest node. A split must pay for what it adds, by the Bayesian information criterion:
// three coefficients, the choice of the cut, and a bit for each name.
std::optional<Bud> find_bud(const Tree& tree, std::span<Sample> samples, int depth,
                            Preference preference) {
  if (depth == kMaxDepth) return std::nullopt;
  const std::vector<Sample> pulled = with_outliers_pulled_in(samples, tree.nodes.back().line);
  const auto count = static_cast<double>(samples.size());
  const double noise = count * kNoiseNs * kNoiseNs;
  const double undivided = fit_within(pulled, {}, INFINITY).squared_error;
  std::optional<Bud> best;
  double best_profit = 0;
  for (int feature = kFeatureCount - 1; feature >= 0; --feature) {
    if (preference == Preference::kNamesFirst && feature == kTlModelNumbers - 1 && best) break;
    std::optional<Split> split = best_split(pulled, feature);
    if (!split) continue;
    const auto names = static_cast<double>(split->left_keys.size() + split->right_keys.size());
    const double choice = split->is_by_name() ? names * std::log(2) : std::log(count);
    const double profit = count * std::log((undivided + noise) / (split->squared_error + noise)) -
                          3 * std::log(count) - 2 * choice;
    if (profit <= best_profit) continue;
    best_profit = profit;
    const double gain = undivided - split->squared_error;
    best = Bud{tree.nodes.size() - 1, samples, depth, std::move(*split), gain};
  }
  return best;
}

// An unknown name goes with the rare ones, or else with most samples.
bool unknown_goes_right(const Split& split, std::size_t left_count, std::size_t right_count) {
  if (std::ranges::binary_search(split.left_keys, kRareKey)) return false;
  return std::ranges::binary_search(split.right_keys, kRareKey) || right_count > left_count;
}

Tree grow(std::vector<Sample> samples, Preference preference) {
  Tree tree;
  std::vector<Bud> buds;
  const auto add_leaf = [&](std::span<Sample> own, int depth) {
    tree.nodes.push_back(make_leaf(own));
    if (auto bud = find_bud(tree, own, depth, preference)) buds.push_back(std::move(*bud));
  };
  add_leaf(samples, 0);

  std::size_t listed_names = 0;
  while (!buds.empty() && tree.leaf_count() < kMaxLeaves) {
    std::iter_swap(std::ranges::max_element(buds, {}, &Bud::gain), buds.end() - 1);
    const Bud bud = std::move(buds.back());
    buds.pop_back();
    const std::size_t names = bud.split.left_keys.size() + bud.split.right_keys.size();
    if (listed_names + names > kMaxListedNames) continue;
    listed_names += names;

    const auto right =
        std::stable_partition(bud.samples.begin(), bud.samples.end(),
                              [&](const Sample& sample) { return !bud.split.goes_right(sample); });
    const auto left_count = static_cast<std::size_t>(right - bud.samples.begin());
    Node& node = tree.nodes[bud.node];
    node.split = bud.split;
    node.unknown_goes_right =
        unknown_goes_right(bud.split, left_count, bud.samples.size() - left_count);
    node.left = tree.nodes.size();
    add_leaf(bud.samples.first(left_count), bud.depth + 1);
    add_leaf(bud.samples.subspan(left_count), bud.depth + 1);
  }
  return tree;
}

// The Bayesian information criterion again, by absolute errors, which stalls sway less.
double badness(const Tree& tree, const std::vector<Sample>& samples) {
  double sum_ns = 0;
  for (const Sample& sample : samples) {
    const Node* node = &tree.nodes.front();
    while (node->split) node = &tree.nodes[node->left + (node->split->goes_right(sample) ? 1 : 0)];
    sum_ns += std::abs(node->line.residual_ns(sample));
  }
  const auto count = static_cast<double>(samples.size());
  return 2 * count * std::log(sum_ns / count + kNoiseNs) +
         5 * static_cast<double>(tree.leaf_count()) * std::log(count);
}

}  // namespace

// Where each network has its own bandwidth, a cut by size looks best at first, and then leaves too
// few samples to tell the networks apart. Where a threshold is real, names must not crowd it out.
Tree grow_tree(std::vector<Sample> samples) {
  for (int name = 0; name < kTlModelNames; ++name) turn_names_into_keys(samples, name);
  Tree greedy = grow(samples, Preference::kBestSplit);
  Tree by_names = grow(samples, Preference::kNamesFirst);
  return badness(greedy, samples) < badness(by_names, samples) ? std::move(greedy)
                                                               : std::move(by_names);
}

}  // namespace tickline::analysis::train
