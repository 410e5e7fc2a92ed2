#include "analysis/train/model_file.hpp"

#include <algorithm>
#include <bit>

#include "context/text_hash.h"

namespace tickline::analysis::train {
namespace {

using Words = std::vector<std::uint32_t>;

std::uint32_t word_of(double number) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

Words entries_of(const Split& split) {
  Words entries;
  for (const std::uint32_t side : {0, 1}) {
    for (const std::uint32_t key : side == 0 ? split.left_keys : split.right_keys) {
      if (key != kRareKey) entries.push_back(key + side);
    }
  }
  std::ranges::sort(entries);
  return entries;
}

void append_node(const Tree& tree, const Node& node, Words& words) {
  if (!node.split) {
    words.insert(words.end(),
                 {kTlLeafKind, word_of(node.error_ns), word_of(node.line.base_ns),
                  word_of(node.line.ns_per_byte), word_of(node.line.per_round_trip),
                  word_of(node.least_round_trip_ns), word_of(node.most_round_trip_ns)});
    return;
  }
  const std::size_t at = words.size();
  const Words entries = entries_of(*node.split);
  words.resize(at + kTlSplitWords);
  words[at + kTlNodeKindAt] = kTlThresholdKind + node.split->feature;
  words[at + kTlNodeErrorAt] = word_of(node.error_ns);
  words[at + kTlNodeTestAt] = node.split->is_by_name()
                                  ? entries.size() * 2 + (node.unknown_goes_right ? 1 : 0)
                                  : word_of(node.split->threshold);
  words.insert(words.end(), entries.begin(), entries.end());
  append_node(tree, tree.nodes[node.left], words);
  words[at + kTlNodeRightAt] = words.size();
  append_node(tree, tree.nodes[node.left + 1], words);
}

std::string little_endian(std::span<const std::uint32_t> words) {
  std::string bytes;
  for (const std::uint32_t word : words) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

}  // namespace

std::string encode_model(const Tree& downlink, const Tree& client, float usual_round_trip_ns) {
  Words words(kTlModelHeaderWords);
  append_node(downlink, downlink.nodes.front(), words);
  words[kTlModelClientRootAt] = words.size();
  append_node(client, client.nodes.front(), words);
  words[kTlModelVersionAt] = kTlModelVersion;
  words[kTlModelSizeAt] = words.size();
  words[kTlModelRoundTripAt] = word_of(usual_round_trip_ns);
  const std::string summed = little_endian(std::span(words).subspan(kTlModelChecksumAt + 1));
  words[kTlModelChecksumAt] = tl_text_hash(summed.data(), summed.size());
  return TL_MODEL_MAGIC + little_endian(std::span(words).subspan(kTlModelVersionAt));
}

}  // namespace tickline::analysis::train
