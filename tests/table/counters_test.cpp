#include "analysis/table/counters.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "store/writer.hpp"
#include "support/property.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

bool any_plot(const Plot& /*plot*/) {
  return true;
}

TEST(Counters, EqualTheValueOfEveryFrameWrittenOut) {
  check_property(150, [](Dice& dice, int size) {
    const TempFolder folder;
    const std::string path = folder.file("counters.tickline");
    const auto writer = store::Writer::create(
        path, {.tuning = {.block_rows = static_cast<std::size_t>(dice.between(1, 8))}});
    const ProcessId process = writer->add_process({"1"});
    const FrameSetId set = writer->add_frame_set({process, "render"});
    const PlotKind kind = dice.one_in(2) ? PlotKind::kCounter : PlotKind::kAccumulator;
    const PlotId plot =
        writer->add_plot({.process = process, .name = "n", .kind = kind, .frame_set = set});
    const TimeRange range{dice.between(-5, 10 * size), dice.between(5 * size, 15 * size)};
    const std::int64_t rarity = dice.between(1, 9);

    std::vector<std::int64_t> values;
    std::int64_t value = 0;
    for (std::int64_t index = 0; index <= size; ++index) {
      if (index > 0 && dice.one_in(10)) continue;  // A lost mark.
      writer->add_frame({set, index, 1000 + 10 * index, 10});
      if (!is_kept(kind)) value = 0;
      if (dice.one_in(rarity)) {
        writer->add_plot_sample(plot, 1000 + 10 * index, value = dice.between(-20, 99));
      }
      if (range.contains(10 * index)) values.push_back(value);
    }
    writer->finish();

    store::Reader reader(path);
    const auto rows = analysis::counter_rows(reader, range, any_plot);
    ASSERT_EQ(rows.size(), values.empty() ? 0U : 1U);
    if (values.empty()) return;
    EXPECT_EQ(rows[0].frames, std::ssize(values));
    EXPECT_DOUBLE_EQ(rows[0].mean, std::accumulate(values.begin(), values.end(), 0.0) /
                                       static_cast<double>(values.size()));
    EXPECT_EQ(rows[0].min, Number(std::ranges::min(values)));
    EXPECT_EQ(rows[0].max, Number(std::ranges::max(values)));
    EXPECT_EQ(rows[0].last, Number(values.back()));
  });
}

TEST(Counters, ExtremesKeepAllSixtyFourBits) {
  const TempFolder folder;
  const std::string path = folder.file("large.tickline");
  const auto writer = store::Writer::create(path);
  const PlotId plot = writer->add_plot(
      {.process = writer->add_process({"1"}), .name = "n", .kind = PlotKind::kCounter});
  writer->add_plot_sample(plot, 0, INT64_MAX - 1);
  writer->add_plot_sample(plot, 1, INT64_MAX);
  writer->add_plot_sample(plot, 2, INT64_MAX - 2);
  writer->finish();
  store::Reader reader(path);
  const analysis::CounterRow row = analysis::counter_rows(reader, {}, any_plot).at(0);
  EXPECT_EQ(row.max, Number(INT64_MAX));
  EXPECT_EQ(row.min, Number(INT64_MAX - 2));
}

}  // namespace
}  // namespace tickline::test
