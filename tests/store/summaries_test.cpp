// Each answer that comes from summaries is held against a plain pass over the twin's zones.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "analysis/common/names.hpp"
#include "analysis/stats/stats.hpp"
#include "analysis/tree/tree.hpp"
#include "store/random_capture.hpp"
#include "store/read/stretch_plan.hpp"

namespace tickline::test {
namespace {

using analysis::StatsGrouping;
using analysis::TreeShape;
using Zones = std::vector<const MemorySink::Zone*>;

std::string row_key(const Site& site, TrackId track, const std::string& label, StatsGrouping by) {
  if (by == StatsGrouping::kPath) return site.path;
  std::string key = analysis::full_name(site.path, site.name) + "|";
  if (by == StatsGrouping::kSite) key += std::to_string(site.line);
  if (by == StatsGrouping::kThread) key += std::to_string(raw(track));
  if (by == StatsGrouping::kLabel) key += label;
  return key;
}

void expect_row(const analysis::StatsRow& row, const Zones& zones) {
  std::vector<Nanos> durations_ns;
  Nanos total_ns = 0;
  Nanos self_ns = 0;
  for (const auto* zone : zones) {
    durations_ns.push_back(zone->duration_ns);
    total_ns += zone->duration_ns;
    self_ns += zone->self_ns;
  }
  std::sort(durations_ns.begin(), durations_ns.end());
  ASSERT_EQ(row.count, std::ssize(zones));
  EXPECT_EQ(std::tuple(row.total_ns, row.self_ns, row.min_ns, row.max_ns),
            std::tuple(total_ns, self_ns, durations_ns.front(), durations_ns.back()));
  for (const auto& [percent, given_ns] :
       {std::pair(50, row.p50_ns), {90, row.p90_ns}, {99, row.p99_ns}}) {
    const Nanos exact_ns = durations_ns.at((zones.size() * percent + 99) / 100 - 1);
    EXPECT_LE(std::abs(given_ns - exact_ns), exact_ns / 50) << "p" << percent;
  }
}

TEST(Summaries, StatsMatchAScan) {
  check_property(120, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    for (int round = 0; round < 10; ++round) {
      const analysis::StatsQuery query{capture.random_selection(dice),
                                       static_cast<StatsGrouping>(round % 5)};
      const auto& sites = capture.twin().sites;
      std::map<std::string, Zones> expected;
      for (const auto* zone : capture.selected(query.selection)) {
        expected[row_key(sites[raw(zone->site)], zone->track, zone->label, query.grouping)]
            .push_back(zone);
      }
      const analysis::Stats stats = analysis::zone_stats(capture.reader(), query);
      ASSERT_EQ(stats.rows.size(), expected.size());
      for (const analysis::StatsRow& row : stats.rows) {
        expect_row(row,
                   expected[row_key(sites[raw(row.site)], row.track, row.label, query.grouping)]);
      }
    }
  });
}

using Path = std::vector<std::string>;
using TotalsByPath = std::map<Path, std::tuple<std::int64_t, Nanos, Nanos>>;

// The rows of the tree in which a zone with this call path, outermost first, is counted.
std::vector<Path> rows_of(Path path, const analysis::TreeQuery& query) {
  if (query.shape == TreeShape::kTopDown) return {path};
  if (query.shape == TreeShape::kCallees) {
    path.erase(path.begin(), std::find(path.begin(), path.end(), query.zone));
    return path.empty() ? std::vector<Path>() : std::vector<Path>{path};
  }
  if (query.shape == TreeShape::kCallers && path.back() != query.zone) return {};
  std::vector<Path> rows;
  for (auto end = path.rbegin(); end != path.rend();) rows.emplace_back(path.rbegin(), ++end);
  return rows;
}

TotalsByPath scanned_tree(const RandomCapture& capture, const analysis::TreeQuery& query) {
  const MemorySink& twin = capture.twin();
  TotalsByPath totals;
  for (const auto* zone : capture.selected(query.selection)) {
    Path path;
    for (auto at = zone - twin.zones.data(); at >= 0; at = twin.zones[at].parent) {
      const Site& site = twin.sites[raw(twin.zones[at].site)];
      path.insert(path.begin(), analysis::full_name(site.path, site.name));
    }
    for (const Path& row : rows_of(path, query)) {
      auto& [count, total_ns, self_ns] = totals[row];
      ++count;
      total_ns += zone->duration_ns;
      self_ns += zone->self_ns;
    }
  }
  return totals;
}

TEST(Summaries, EveryShapeOfTreeMatchesAScan) {
  check_property(80, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    for (int shape = 0; shape < 4; ++shape) {
      const analysis::TreeQuery query{capture.random_selection(dice), static_cast<TreeShape>(shape),
                                      "(a)zone0"};
      std::vector<Path> paths;
      TotalsByPath totals;
      const analysis::Tree tree = analysis::zone_tree(capture.reader(), query);
      for (const analysis::TreeNode& node : tree.nodes) {
        const Site& site = capture.twin().sites[raw(node.site)];
        paths.push_back(node.parent ? paths.at(*node.parent) : Path());
        paths.back().push_back(analysis::full_name(site.path, site.name));
        if (node.count == 0) continue;
        ASSERT_TRUE(
            totals.try_emplace(paths.back(), node.count, node.total_ns, node.self_ns).second);
      }
      ASSERT_EQ(totals, scanned_tree(capture, query));
    }
  });
}

// Work must follow the answer, however many threads took turns.
TEST(Summaries, ARangeDecodesOnlyItsEdges) {
  for (const std::uint32_t tracks : {1, 6, 300}) {
    const TempFolder folder;
    const auto writer = store::Writer::create(
        folder.file("a"), {.mode = store::WriteMode::kScratch,
                           .tuning = {.block_zones = 160,
                                      .quiet_after_zones = std::int64_t{32} * 160,
                                      .quiet_block_zones = 10,
                                      .stretch_zones = 2560}});
    const ProcessId process = writer->add_process({});
    const SiteId site = writer->add_site({"zone"});
    for (std::uint32_t i = 0; i < tracks; ++i) writer->add_track({process});
    constexpr Nanos kZones = 400000;
    for (Nanos i = 0; i < kZones; ++i) {
      writer->add_zone_events(TrackId(i % tracks),
                              std::array{ZoneEvent::begin(i, site), ZoneEvent::end(i)});
    }
    writer->finish();

    store::Reader reader(folder.file("a"));
    const store::Selection middle{{kZones / 7, kZones / 7 * 6}};
    std::int64_t decoded = 0;
    for (const auto& block :
         store::plan_stretches(reader, middle, store::SummaryKind::kSites).blocks) {
      decoded += block.count;
    }
    EXPECT_LT(decoded, kZones / 10) << tracks << " tracks";
    EXPECT_TRUE(store::plan_stretches(reader, {}, store::SummaryKind::kTree).blocks.empty());
    EXPECT_EQ(analysis::zone_stats(reader, {middle}).rows.at(0).count, kZones / 7 * 5);
  }
}

TEST(Histogram, EveryDurationLiesInItsNarrowBucket) {
  check_property(2000, [](Dice& dice, int) {
    const Nanos duration_ns = dice.between(0, INT64_MAX >> dice.between(0, 62));
    const std::uint32_t bucket = store::Histogram::bucket_of(duration_ns);
    ASSERT_LT(bucket, store::Histogram::kBucketCount);
    EXPECT_LE(store::Histogram::lowest_ns(bucket), duration_ns);
    EXPECT_GE(store::Histogram::highest_ns(bucket), duration_ns);
    EXPECT_LE(store::Histogram::highest_ns(bucket) - store::Histogram::lowest_ns(bucket),
              duration_ns / 32);
  });
}

TEST(Histogram, CountsPastFourBillion) {
  check_property(50, [](Dice& dice, int size) {
    store::Histogram histogram;
    std::map<std::uint32_t, std::uint64_t> expected;
    for (int i = 0; i < size; ++i) {
      const auto bucket = static_cast<std::uint32_t>(dice.between(0, 9) * 200);
      const std::uint64_t count = dice.between(1, Nanos{1} << dice.between(10, 34));
      histogram.add(bucket, count);
      expected[bucket] += count;
    }
    std::map<std::uint32_t, std::uint64_t> found;
    for (const auto& cell : histogram.cells()) found.emplace(cell.bucket, cell.count);
    EXPECT_EQ(found, expected);
  });
}

}  // namespace
}  // namespace tickline::test
