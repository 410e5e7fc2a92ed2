// Programs that begin things and never end them.

#include "capped.hpp"
#include "model/error.hpp"
#include "record/decode/pools.hpp"
#include "store/write/catalog_writer.hpp"
#include "store/write/database_file.hpp"
#include "support/memory_sink.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::int64_t kMaxDepth = 262'144;

class Leaks : public Capped {
 protected:
  nlohmann::json record(const char* what, std::int64_t count, int threads,
                        std::size_t cap_bytes) const {
    const RunResult result =
        tickline({"record", "--lossless", "-o", capture_, "--", binary_path("test_programs/leaks"),
                  what, std::to_string(count), std::to_string(threads)},
                 cap_bytes);
    EXPECT_EQ(result.status, 0) << result.err;
    return info();
  }
};

TEST_F(Leaks, PausesPastTheDeepestLevelTakeNoMemory) {
  const nlohmann::json info = record("pauses", 4'000'000, 1, 256 * kMiB);
  EXPECT_EQ(info.at("unfinished_zones"), kMaxDepth);
  EXPECT_EQ(count_of_warning(info, "too_deep"), 4'000'000 - kMaxDepth);
  EXPECT_EQ(info.at("zones"), 1);
}

TEST_F(Leaks, ZonesOnManyThreadsShareALimitThatSparesShallowOnes) {
  const nlohmann::json info = record("zones", kMaxDepth, 10, 512 * kMiB);
  const std::int64_t left_out = count_of_warning(info, "too_deep");
  EXPECT_GT(left_out, kMaxDepth);
  EXPECT_EQ(info.at("unfinished_zones"), 10 * kMaxDepth - left_out);
  EXPECT_EQ(info.at("zones"), 1);
}

TEST_F(Leaks, SpansPastTheLimitAreStoredAsUnfinishedAndLaterOnesStillEnd) {
  const nlohmann::json info = record("spans", 1'000'100, 1, 512 * kMiB);
  EXPECT_EQ(count_of_warning(info, "too_many_open_spans"), 1'000'000);
  EXPECT_EQ(info.at("spans"), 1);
}

TEST_F(Leaks, ThreadsThatHoldTheWholeBufferAreAdvisedALargerOne) {
  const auto record_with = [&](const char* buffer) {
    return run_tickline({"record", "--force", "--lossless", "--buffer", buffer, "-o", capture_,
                         "--", binary_path("test_programs/leaks"), "zones", "1", "100"});
  };
  EXPECT_THAT(record_with("256KiB").err,
              testing::AllOf(HasSubstr("record with a larger --buffer"),
                             HasSubstr("unless its threads are too many for the buffer")));
  record_with("4MiB");
  EXPECT_EQ(info().at("dropped_events"), 0);
}

// The real limits of these two take gigabytes to reach.

TEST(LiveBlocks, PastTheLimitAreSkippedWithTheirFreesUntilThereIsRoom) {
  MemorySink sink;
  const record::TickConverter clock;
  record::Problems problems;
  record::ModuleCache modules;
  record::ProcessContext context{sink, clock, problems, modules, sink.add_process({"1"}), 1, 1};
  const TrackId track = sink.add_track({.process = context.process});
  record::Pools pools(context, 2);
  const auto allocate = [&](std::uint64_t address) { pools.add({1, 99, address, 10}, track, 0); };
  const auto release = [&](std::uint64_t address) { pools.add({1, 0, address, 0}, track, 0); };
  for (const std::uint64_t address : {1, 2, 3}) allocate(address);
  release(3);
  release(1);
  allocate(4);
  problems.flush(sink);

  std::vector<std::uint64_t> addresses;
  addresses.reserve(sink.allocations.size());
  for (const Allocation& allocation : sink.allocations) addresses.push_back(allocation.address);
  EXPECT_THAT(addresses, testing::ElementsAre(1, 2, 1, 4));
  EXPECT_EQ(sink.skipped_events, 2);
  EXPECT_THAT(sink.warnings, testing::ElementsAre(testing::Key("too_many_live_blocks")));
}

TEST(Catalog, ThatIsFullRefusesMoreOfAnyKind) {
  const TempFolder folder;
  store::DatabaseFile file(folder.file("full.tickline"), store::WriteMode::kScratch, false);
  store::Ledger ledger(file.database());
  store::CatalogWriter catalog(file.database(), ledger, kMiB);
  const ProcessId process = catalog.add_process({"1"});
  const SiteId known = catalog.add_site({.name = std::string(kMiB / 2, 'x')});
  const auto is_refused = ThrowsMessage<Error>(HasSubstr("pass the limit of 1 MiB"));
  EXPECT_THAT(
      [&] {
        for (int i = 0; i < 100'000; ++i) catalog.add_track({.process = process});
      },
      is_refused);
  EXPECT_THAT([&] { catalog.add_site({.name = "new"}); }, is_refused);
  EXPECT_THAT([&] { catalog.add_process({"2"}); }, is_refused);
  EXPECT_EQ(catalog.add_site({.name = std::string(kMiB / 2, 'x')}), known);
}

}  // namespace
}  // namespace tickline::test
