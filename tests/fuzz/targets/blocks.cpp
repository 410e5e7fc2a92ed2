// The blobs of a capture, and the first use that a query makes of each. The input's first piece is
// a byte that chooses the decoder. The others are the columns, which get their envelope here; or
// the first piece goes on, and is the envelope without its checksum.

#include <zlib.h>

#include "fuzz/target.hpp"
#include "store/codec/activity_rows.hpp"
#include "store/codec/step_block.hpp"
#include "store/search/block_terms.hpp"
#include "store/search/candidates.hpp"
#include "store/summary/call_tree.hpp"
#include "store/summary/site_table.hpp"
#include "store/timeline/tile_codec.hpp"

namespace tickline::fuzz {
namespace {

using namespace store;

// Those between kZones and kTexts are the kinds of row blocks.
enum Decoder : std::uint8_t {
  kZones = raw(BlockKind::kZones),
  kTexts = raw(BlockKind::kLoopEvents) + 1,
  kSteps,
  kTile,
  kSiteTable,
  kCallTree,
  kTerms,
};

constexpr std::size_t kIds = 40;  // Of each kind.
constexpr int kShift = 6;

void read_zones(ByteSpan blob) {
  ZoneBlock block;
  decode_zone_block(blob, kIds, block);
  CallTree tree;
  SiteTable sites;
  tree.place(block, [&](const Zone& zone, CallTree::NodeId node) {
    if (zone.state != ZoneState::kFinished) return;
    require(zone.self_ns >= 0 && zone.self_ns <= zone.duration_ns, "a zone's times do not fit");
    tree.totals(node).add(zone.duration_ns, zone.self_ns);
    sites[zone.site].add(zone.duration_ns, zone.self_ns);
  });
  marks_of(block, kShift);

  const Bytes encoded = encode_zone_block(block);
  ZoneBlock again;
  decode_zone_block(encoded, kIds, again);
  require(encode_zone_block(again) == encoded, "zones change when they are stored again");
}

void read_rows(BlockKind kind, ByteSpan blob) {
  static const Catalog catalog{.tracks = std::vector<Track>(kIds),
                               .sites = std::vector<Site>(kIds),
                               .locks = std::vector<Lock>(kIds)};
  const std::vector<Row> rows = decode_row_block(kind, blob);
  require(decode_row_block(kind, encode_row_block(kind, rows)) == rows,
          "rows change when they are stored again");
  for (const Row& row : rows) {
    row_extent(kind, row);
    if (kind == BlockKind::kLockEvents) lock_event_from(catalog, {}, row[0], row);
    if (kind == BlockKind::kThreadSlices) thread_slice_from({}, row[0], row);
    if (kind == BlockKind::kStackSamples) stack_sample_from({}, row[0], row);
    if (kind == BlockKind::kAllocations) allocation_from(catalog, {}, row[0], row);
    if (kind == BlockKind::kPauses) pause_from(catalog, row[0], row);
    if (kind == BlockKind::kLoopEvents) loop_event_from(catalog, {}, row[0], row);
  }
  if (has_tiles(kind)) marks_of(kind, rows, kShift);
}

void read_texts(ByteSpan blob) {
  const TextBlock block(blob);
  std::string all;
  for (std::size_t position = 0; position < block.count(); ++position) all += block[position];
  require(block.joined().starts_with(all), "texts are not where they should be");
}

void read_steps(ByteSpan blob) {
  StepBlock block;
  block.decode(blob, {kIds, kIds}, 0);
  std::string text;
  for (const StoredStep& step : block.steps()) {
    require(step.start_ns <= step.end_ns && step.end_ns <= kMaxTime, "a step's times do not fit");
    for (const StepAttribute& attribute : step.attributes) {
      text = attribute.plain().key;
      if (attribute.text != nullptr) text = attribute.text->text;
    }
  }
}

void read_tile(ByteSpan blob) {
  const Tile tile = decode_tile(blob);
  Merger<Mark> marks(tile.shift);
  for (const Mark& mark : tile.marks) marks.add(mark);
  marks.take();
  Merger<PlotMark> samples(tile.shift);
  for (const PlotMark& mark : tile.samples) samples.add(mark);
  samples.take();
}

// Summaries are merged twice, so that their sums meet.
void read_site_table(ByteSpan blob) {
  SiteTable sites;
  sites.merge_encoded(blob, kIds);
  sites.merge_encoded(blob, kIds);
  for (const auto& [site, stats] : sites.entries()) {
    const Nanos median_ns = stats.percentile_ns(500);
    require(stats.min_ns <= median_ns && median_ns <= stats.max_ns, "a median is out of range");
  }
}

void read_call_tree(ByteSpan blob) {
  CallTree tree;
  tree.merge_encoded(blob, kIds);
  tree.merge_encoded(blob, kIds);
}

void read_terms(ByteSpan blob) {
  TextSet texts;
  texts.add(TextId{3});
  const TermFilter filter{[](std::uint32_t name, bool) { return name % 2 == 0; }, &texts};
  count_by_name(blob, filter);
  count_by_text(BlockKind::kZones, blob, filter);
}

Bytes blob_of(std::span<const std::string_view> pieces) {
  if (pieces[0].size() > 1) {
    Bytes blob(pieces[0].begin() + 1, pieces[0].end());
    const std::uint64_t sum = crc32_z(0, blob.data(), blob.size());
    for (int shift = 0; shift < 32; shift += 8) blob.push_back(sum >> shift & 0xff);
    return blob;
  }
  std::vector<ByteWriter> columns(std::min<std::size_t>(pieces.size() - 1, 32));
  for (std::size_t at = 0; at < columns.size(); ++at)
    columns[at].put_bytes(pieces[at + 1].data(), pieces[at + 1].size());
  return pack_columns(columns);
}

std::string seed(std::uint8_t decoder, const Bytes& blob) {
  Pieces pieces{{static_cast<char>(decoder)}};
  const UnpackedColumns columns(blob);
  for (std::size_t at = 0; at < blob[0]; ++at) {
    const ByteSpan bytes = columns[at].get_bytes(columns[at].remaining());
    pieces.emplace_back(bytes.begin(), bytes.end());
  }
  return join(pieces);
}

Bytes sample_steps() {
  StepBatch batch;
  batch.characters.put_bytes("keyvalue", 8);
  batch.text_ends = {0, 3, 8};
  batch.attributes = {{1, StepAttribute::Type::kText, 2},
                      {2, StepAttribute::Type::kReal, 1},
                      {1, StepAttribute::Type::kInteger, 7}};
  batch.steps = {{{.trace = {0, 1}, .id = 1, .end_ns = 90}, 0, 0, 2},
                 {{.trace = {0, 1}, .id = 2, .parent = 1, .cause = 9, .end_ns = 50}, 1, 2, 1}};
  return StepEncoder(batch).encode(std::array{0U, 1U});
}

}  // namespace

bool parse(std::string_view input) {
  const std::vector<std::string_view> pieces = split(input);
  if (pieces[0].empty()) return false;
  const auto decoder = static_cast<std::uint8_t>(pieces[0][0]);
  const Bytes blob = blob_of(pieces);
  if (decoder == kZones) read_zones(blob);
  if (decoder > kZones && decoder < kTexts) read_rows(BlockKind{decoder}, blob);
  if (decoder == kTexts) read_texts(blob);
  if (decoder == kSteps) read_steps(blob);
  if (decoder == kTile) read_tile(blob);
  if (decoder == kSiteTable) read_site_table(blob);
  if (decoder == kCallTree) read_call_tree(blob);
  if (decoder == kTerms) read_terms(blob);
  return true;
}

std::vector<std::string> seeds() {
  const ZoneBlock zones{5,
                        {{2, 10, SiteId{1}}},
                        {{20, 500, 400, SiteId{2}, TextId{3}, 1, ZoneState::kFinished},
                         {30, 60, 60, SiteId{3}, kNoText, 2, ZoneState::kFinished},
                         {90, 40, 40, SiteId{3}, kNoText, 2, ZoneState::kCut},
                         {600, 0, 0, SiteId{2}, kNoText, 0, ZoneState::kOpen}}};
  const std::vector<Row> rows{{10, 5, 1, 1, 1, 1, 1, 1}, {20, 30, 2, 0, 0, 2, 0, 0}};
  SiteTable sites;
  CallTree tree;
  tree.place(zones, [&](const Zone& zone, CallTree::NodeId node) {
    tree.totals(node).add(zone.duration_ns, zone.self_ns);
    sites[zone.site].add(zone.duration_ns, zone.self_ns);
  });
  TextBlockBuilder texts;
  texts.add("short");
  texts.add(std::string(300, 'x'));  // Long enough to be compressed.
  const Bytes text_blob = texts.encode();

  std::vector<std::string> all{
      seed(kZones, encode_zone_block(zones)),
      seed(kTexts, text_blob),
      static_cast<char>(kTexts) + std::string(text_blob.begin(), text_blob.end() - 4),
      seed(kSteps, sample_steps()),
      seed(kTile, encode_tile(marks_of(zones, 8))),
      seed(kTile, encode_tile(marks_of(BlockKind::kSamples, rows, 2))),
      seed(kSiteTable, sites.encode()),
      seed(kCallTree, tree.encode()),
      seed(kTerms, terms_of(zones).texts)};
  for (std::uint8_t kind = kZones + 1; kind < kTexts; ++kind)
    all.push_back(seed(kind, encode_row_block(BlockKind{kind}, rows)));
  return all;
}

}  // namespace tickline::fuzz
