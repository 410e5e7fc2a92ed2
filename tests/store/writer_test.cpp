#include "store/writer.hpp"

#include <gmock/gmock.h>

#include <array>
#include <filesystem>

#include "analysis/stats/stats.hpp"
#include "analysis/tree/tree.hpp"
#include "store/codec/columns.hpp"
#include "store/codec/row_block.hpp"
#include "store/summary/call_tree.hpp"
#include "store/summary/site_table.hpp"
#include "support/property.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;

class WriterTest : public testing::Test {
 protected:
  void add(const std::vector<ZoneEvent>& events) { writer->add_zone_events(track, events); }
  std::map<std::string, std::int64_t> warnings() {
    const store::Reader reader(path);
    std::map<std::string, std::int64_t> counts;
    for (const Warning& warning : reader.catalog().warnings) counts[warning.code] = warning.count;
    return counts;
  }

  TempFolder folder;
  std::string path = folder.file("odd ?#% name.tickline");
  std::unique_ptr<store::Writer> writer = store::Writer::create(path);
  TrackId track = writer->add_track({writer->add_process({})});
  SiteId site = writer->add_site({"zone"});
};

TEST_F(WriterTest, EachCommitIsWholeInTheFileAlone) {
  for (Nanos round = 1; round <= 3; ++round) {
    add({ZoneEvent::begin(10 * round, site), ZoneEvent::end(10 * round + 5)});
    writer->commit();
    const TempFolder elsewhere;
    std::filesystem::copy_file(path, elsewhere.file("copy"));
    for (const std::string& source : {path, elsewhere.file("copy")}) {
      store::Reader reader(source);
      EXPECT_EQ(reader.info().complete, 0);
      EXPECT_EQ(analysis::zone_stats(reader, {}).rows.at(0).total_ns, 5 * round);
    }
    EXPECT_THAT(elsewhere.names(), ElementsAre("copy"));
  }
  writer->finish();
  EXPECT_EQ(store::Reader(path).info().complete, 1);
  EXPECT_THAT(folder.names(), ElementsAre("odd ?#% name.tickline"));
}

TEST_F(WriterTest, FinishesWhileAReaderStays) {
  writer->commit();
  const store::Reader early(path);
  add({ZoneEvent::begin(0, site), ZoneEvent::end(5)});
  writer->finish();
  EXPECT_EQ(early.info().zones, 0);
  EXPECT_EQ(store::Reader(path).info().zones, 1);
  EXPECT_EQ(store::Reader(path).info().complete, 1);
}

TEST_F(WriterTest, AQuietTrackEndsUpWithOneBlock) {
  for (Nanos time_ns = 0; time_ns < 20; ++time_ns) {
    add({ZoneEvent::begin(time_ns, site), ZoneEvent::end(time_ns)});
    writer->commit();
  }
  writer->finish();
  store::Reader reader(path);
  auto counts =
      reader.database().query("SELECT count(*), (SELECT count(*) FROM packs) FROM blocks");
  ASSERT_TRUE(counts.next());
  EXPECT_EQ(std::pair(counts.integer(0), counts.integer(1)), std::pair(Nanos{1}, Nanos{1}));
}

TEST_F(WriterTest, MendsAndCountsABrokenStream) {
  add({ZoneEvent::end(1), ZoneEvent::begin(10, site), ZoneEvent::end(7)});
  const TextId bad = writer->add_text("caf\xe9");
  const TextId long_text = writer->add_text(std::string(kMaxTextBytes - 1, 'x') + "é");
  writer->finish();
  EXPECT_EQ(
      warnings(),
      (std::map<std::string, std::int64_t>{
          {"repaired_text", 1}, {"text_cut", 1}, {"time_went_back", 1}, {"unmatched_end", 1}}));
  store::Reader reader(path);
  EXPECT_EQ(reader.text(bad), "caf\ufffd");
  EXPECT_EQ(reader.text(long_text), std::string(kMaxTextBytes - 1, 'x'));
  EXPECT_EQ(analysis::zone_stats(reader, {}).rows.at(0).total_ns, 0);
}

TEST_F(WriterTest, LeavesOutWhatIsTooDeep) {
  constexpr Nanos kDepth = kMaxZoneDepth + 3;
  std::vector events(kDepth, ZoneEvent::begin(0, site));
  events.resize(2 * kDepth, ZoneEvent::end(1));
  add(events);
  writer->finish();
  EXPECT_EQ(warnings().at("too_deep"), 3);
  store::Reader reader(path);
  EXPECT_EQ(reader.info().zones, kMaxZoneDepth);
  EXPECT_EQ(analysis::zone_tree(reader, {}).nodes.back().depth, kMaxZoneDepth - 1);
}

TEST_F(WriterTest, TotalsStopAtTheLargestNumber) {
  add({ZoneEvent::begin(-kMaxTime, site), ZoneEvent::begin(-kMaxTime, site),
       ZoneEvent::end(kMaxTime), ZoneEvent::end(kMaxTime)});
  writer->finish();
  store::Reader reader(path);
  const analysis::StatsRow row = analysis::zone_stats(reader, {}).rows.at(0);
  EXPECT_EQ(std::pair(row.total_ns, row.max_ns), std::pair(INT64_MAX, 2 * kMaxTime));
}

// Damage that the checksum cannot see, because it was packed after the change.
store::Bytes with_changed_columns(const store::Bytes& blob, Dice& dice) {
  const store::UnpackedColumns original(blob);
  std::array<store::ByteWriter, 8> columns;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (store::ByteReader in = original[i]; in.remaining() > 0;) {
      const std::uint64_t value = in.get();
      const auto other = static_cast<std::uint64_t>(dice.between(INT64_MIN, INT64_MAX));
      columns.at(i).put(dice.one_in(30) ? other >> dice.between(0, 63) : value);
    }
  }
  return store::pack_columns(columns);
}

TEST(Decoders, RowsKeepNumbersOfEveryWidth) {
  check_property(100, [](Dice& dice, int size) {
    std::vector<store::Row> rows(4 * size);
    for (std::size_t column = 0; column < std::tuple_size_v<store::Row>; ++column) {
      const std::int64_t most_bits = dice.between(0, dice.one_in(2) ? 7 : 61);
      for (store::Row& row : rows) {
        const std::int64_t limit = (std::int64_t{1} << dice.between(0, most_bits)) - 1;
        row[column] = dice.between(-limit, limit);
      }
    }
    store::sort_by_time(rows);
    for (const auto kind : {store::BlockKind::kAttributes, store::BlockKind::kLoopEvents})
      EXPECT_EQ(store::decode_row_block(kind, store::encode_row_block(kind, rows)), rows);
  });
}

TEST(Decoders, RefuseOrKeepTheirPromisesOnChangedBytes) {
  store::ZoneBlock block{.first_index = 9, .carried = {{3, -5, SiteId{1}}}};
  for (std::uint32_t i = 0; i < 4; ++i) {
    block.zones.push_back({i, 20 - 2 * Nanos{i}, 2, SiteId{i}, TextId{i}, i + 1});
  }
  store::SiteTable sites;
  store::CallTree tree;
  tree.place(block, [&](const store::Zone& zone, auto node) {
    sites[zone.site].add(zone.duration_ns, zone.self_ns);
    tree.totals(node).add(zone.duration_ns, zone.self_ns);
  });
  const std::array blobs{store::encode_zone_block(block), sites.encode(), tree.encode(),
                         store::encode_row_block(store::BlockKind::kSpans, {{1, 2, 3}, {4, 5, 6}})};
  int refused = 0;
  check_property(3000, [&](Dice& dice, int) {
    const auto kind = dice.between(0, 3);
    const store::Bytes blob = with_changed_columns(blobs.at(kind), dice);
    try {
      if (kind == 1) store::SiteTable().merge_encoded(blob, 4);
      if (kind == 2) store::CallTree().merge_encoded(blob, 4);
      if (kind == 3) store::decode_row_block(store::BlockKind::kSpans, blob);
      if (kind != 0) return;
      store::decode_zone_block(blob, 4, block);
      store::CallTree().place(block, [](const store::Zone& zone, auto) {
        EXPECT_LT(raw(zone.site), 4U);
        EXPECT_GE(zone.duration_ns, 0);
      });
    } catch (const store::Damage&) {
      ++refused;
    }
  });
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace tickline::test
