#include <gtest/gtest.h>

#include <map>

#include "analysis/tree/tree.hpp"
#include "store/writer.hpp"
#include "support/property.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

using analysis::TreeSource;
using Rows = std::map<std::string, std::array<std::int64_t, 3>>;  // Count, total and self, by path.

// One thread that begins and ends zones and is sampled between them. It notes what the tree of the
// query must hold as it goes, from the zones that it knows to be open.
class SampledThread {
 public:
  SampledThread(store::Writer& writer, const analysis::TreeQuery& query, Rows& expected)
      : writer_(writer),
        query_(query),
        expected_(expected),
        track_(writer.add_track({.process = writer.add_process({"1"})})) {
    begin("start");
  }

  void step(Dice& dice) {
    now_ns_ += dice.between(0, 3);
    if (dice.one_in(3)) return sample(dice);
    if (open_.empty() || dice.one_in(2)) return begin("z" + std::to_string(dice.between(0, 2)));
    writer_.add_zone_events(track_, std::array{ZoneEvent::end(now_ns_)});
    open_.pop_back();
  }

  void close() { writer_.close_track(track_, now_ns_ + 1); }

 private:
  void begin(const std::string& name) {
    writer_.add_zone_events(track_,
                            std::array{ZoneEvent::begin(now_ns_, writer_.add_site({name}))});
    open_.push_back(name);
  }

  void sample(Dice& dice) {
    std::vector<std::string> names = query_.under_zones ? open_ : std::vector<std::string>();
    StackSample sample{track_, now_ns_++, kNoStack};
    (dice.one_in(3) ? sample.page_faults : sample.cpu_ns) = dice.between(1, 9);
    for (std::int64_t left = dice.between(0, 3); left > 0; --left) {
      names.push_back("f" + std::to_string(dice.between(0, 2)));
      sample.stack = writer_.add_stack(sample.stack, writer_.add_symbol({names.back(), "game"}));
    }
    if (sample.stack == kNoStack) names.emplace_back("(no call stack)");
    writer_.add_stack_sample(sample);

    const auto weight = query_.source == TreeSource::kSamples ? sample.cpu_ns : sample.page_faults;
    if (weight == 0 || !query_.selection.range.contains(sample.time_ns)) return;
    std::string path;
    for (const std::string& name : names) {
      auto& [count, total, self] = expected_[path += "/" + name];
      ++count;
      total += weight;
      if (&name == &names.back()) self += weight;
    }
  }

  store::Writer& writer_;
  const analysis::TreeQuery& query_;
  Rows& expected_;
  TrackId track_;
  Nanos now_ns_ = 0;
  std::vector<std::string> open_;
};

TEST(SampleTree, AZoneStandsForTheCallsThatLeadToItsFunction) {
  const TempFolder folder;
  const std::string path = folder.file("samples.tickline");
  const auto writer = store::Writer::create(path);
  const TrackId track = writer->add_track({.process = writer->add_process({"1"})});
  writer->add_zone_events(
      track,
      std::array{ZoneEvent::begin(0, writer->add_site({.name = "frame", .function = "step"})),
                 ZoneEvent::begin(1, writer->add_site({.name = "solve", .function = "inlined"})),
                 ZoneEvent::end(8), ZoneEvent::end(9)});
  StackId stack = kNoStack;
  for (const char* function : {"main", "footstep(int)", "World::step(float)", "sqrt"}) {
    stack = writer->add_stack(stack, writer->add_symbol({function}));
  }
  writer->add_stack_sample({track, 5, stack, 100});
  writer->finish();

  store::Reader reader(path);
  const analysis::Tree tree = analysis::zone_tree(reader, {.source = TreeSource::kSamples});
  std::string names;
  for (const analysis::TreeNode& node : tree.nodes) names += "/" + tree.names.name(node.site);
  EXPECT_EQ(names, "/frame/solve/World::step(float)/sqrt");
}

TEST(SampleTree, EachStackHangsUnderTheZonesThatWereOpen) {
  std::size_t rows_checked = 0;
  check_property(150, [&](Dice& dice, int size) {
    const Nanos from_ns = dice.between(0, 4 * size);
    const analysis::TreeQuery query{
        .selection = {{from_ns, from_ns + dice.between(0, 4 * size)}},
        .source = dice.one_in(3) ? TreeSource::kPageFaults : TreeSource::kSamples,
        .under_zones = !dice.one_in(4)};
    const TempFolder folder;
    const std::string path = folder.file("samples.tickline");
    const auto writer = store::Writer::create(
        path,
        {.tuning = {.block_zones = static_cast<std::size_t>(dice.between(1, 9)), .block_rows = 4}});
    Rows expected;
    SampledThread first(*writer, query, expected);
    SampledThread second(*writer, query, expected);
    for (int step = 0; step < 6 * size; ++step) (dice.one_in(3) ? first : second).step(dice);
    first.close();
    second.close();
    writer->finish();

    store::Reader reader(path);
    const analysis::Tree tree = analysis::zone_tree(reader, query);
    Rows found;
    std::vector<std::string> paths;
    for (const analysis::TreeNode& node : tree.nodes) {
      paths.push_back((node.parent ? paths[*node.parent] : "") + "/" + tree.names.name(node.site));
      found[paths.back()] = {node.count, node.total_ns, node.self_ns};
    }
    ASSERT_EQ(found, expected);
    rows_checked += found.size();
  });
  EXPECT_GT(rows_checked, 1000U);
}

}  // namespace
}  // namespace tickline::test
