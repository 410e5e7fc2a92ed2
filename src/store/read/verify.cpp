#include "store/read/verify.hpp"

#include "store/read/step_runs.hpp"
#include "store/read/zone_summaries.hpp"

namespace tickline::store {
namespace {

// Rows have no checksum, but blocks, stretches and `meta` must agree with each other.
void verify_zone_accounts(Reader& reader) {
  Rows bounds = reader.database().query(R"(
    WITH parts AS (
      SELECT stretch_id AS id, first_ns, last_ns FROM blocks WHERE stretch_id > 0
      UNION ALL SELECT parent_id, first_ns, last_ns FROM stretches WHERE parent_id IS NOT NULL)
    SELECT 1 FROM (SELECT id, min(first_ns) AS low, max(last_ns) AS high FROM parts GROUP BY id)
    LEFT JOIN stretches USING (id)
    WHERE has_sites IS NULL OR (has_sites AND (first_ns != low OR last_ns != high)))");
  expect_intact(!bounds.next(), "a stretch does not fit its blocks");

  std::int64_t summarised = 0;
  const SiteTable sites = stats_by_site(reader, {});
  for (const auto& entry : sites.entries())
    summarised = saturating_add(summarised, entry.stats.count);
  Rows stored =
      reader.database().query("SELECT total(count) FROM blocks WHERE kind = ?", BlockKind::kZones);
  stored.next();
  const CaptureInfo& info = reader.info();
  expect_intact(summarised == info.zones &&
                    stored.integer(0) >= saturating_add(info.zones, info.unfinished_zones),
                "zones are missing");
}

void verify_activity_accounts(Reader& reader) {
  const CaptureInfo& info = reader.info();
  for (const auto& [kind, count] : {std::pair(BlockKind::kLockEvents, info.lock_events),
                                    {BlockKind::kThreadSlices, info.thread_slices},
                                    {BlockKind::kStackSamples, info.stack_samples},
                                    {BlockKind::kAllocations, info.allocations},
                                    {BlockKind::kPauses, info.pauses},
                                    {BlockKind::kLoopEvents, info.loop_events}}) {
    Rows stored = reader.database().query("SELECT total(count) FROM blocks WHERE kind = ?", kind);
    expect_intact(stored.next() && stored.integer(0) == count, "events are missing");
  }
  Rows broken = reader.database().query(
      "SELECT 1 FROM stacks WHERE caller_id >= id OR symbol_id NOT IN (SELECT id FROM symbols) "
      "OR (caller_id != 0 AND caller_id NOT IN (SELECT id FROM stacks))");
  expect_intact(!broken.next(), "a call stack is broken");
}

void verify_steps(Reader& reader) {
  StepBlock block;
  std::int64_t block_count = 0;
  for (const StepRun& run : StepRun::all_of(reader)) {
    std::int64_t step_count = 0;
    for (std::uint32_t slot = 0; slot < run.block_count(); ++slot, ++block_count) {
      run.read(reader, slot, block);
      step_count += std::ssize(block.steps());
    }
    expect_intact(step_count == run.count, "steps are missing");
  }
  Rows stored = reader.database().query("SELECT count(*) FROM step_blocks");
  expect_intact(stored.next() && stored.integer(0) == block_count, "a run of steps is missing");
}

}  // namespace

std::int64_t capture_bytes(Reader& reader) {
  Rows pages = reader.database().query("PRAGMA page_count");
  Rows page_size = reader.database().query("PRAGMA page_size");
  return pages.next() && page_size.next() ? pages.integer(0) * page_size.integer(0) : 0;
}

void verify(Reader& reader) {
  Database& database = reader.database();
  if (Rows result = database.query("PRAGMA quick_check(1)"); result.next()) {
    const std::string_view finding = result.text(0);
    if (finding != "ok") database.fail_damaged(finding.substr(finding.rfind('\n') + 1));
  }
  Rows last_block = database.query("SELECT max(id) FROM blocks");
  last_block.next();
  for (Rows rows = database.query("SELECT * FROM blocks"); rows.next();) {
    verify_blob(reader.read_block(BlockRef::from_row(rows)));
    reader.report_progress(rows.real(0) / last_block.real(0));
  }
  Rows blobs = database.query(
      "SELECT data FROM text_blocks UNION ALL SELECT data FROM tile_data UNION ALL SELECT sites "
      "FROM stretch_summaries "
      "UNION ALL SELECT tree FROM stretch_summaries WHERE tree IS NOT NULL "
      "UNION ALL SELECT names FROM block_terms "
      "UNION ALL SELECT texts FROM block_terms WHERE texts IS NOT NULL");
  while (blobs.next()) verify_blob(blobs.blob(0));
  verify_zone_accounts(reader);
  verify_activity_accounts(reader);
  verify_steps(reader);
}

}  // namespace tickline::store
