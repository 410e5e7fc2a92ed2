#include "store/read/step_runs.hpp"

namespace tickline::store {

std::vector<StepRun> StepRun::all_of(Reader& reader) {
  std::vector<StepRun> runs;
  for (Rows row = reader.database().query("SELECT * FROM step_runs ORDER BY id"); row.next();) {
    expect_intact(row.get<std::uint64_t>(0) <= UINT32_MAX &&
                      row.get<std::uint64_t>(1) <= kMaxRunBits &&
                      row.get<std::uint64_t>(2) <= kMaxRunSteps,
                  "a run of steps is out of range");
    runs.push_back(
        {row.integer(0), row.get<int>(1), row.integer(2), row.integer(3), row.integer(4)});
  }
  return runs;
}

Bytes StepRun::read_blob(Reader& reader, std::uint32_t slot) const {
  Rows row =
      reader.database().query("SELECT data FROM step_blocks WHERE id = ?", step_block_id(id, slot));
  expect_intact(row.next(), "a block of steps is missing");
  const ByteSpan blob = row.blob(0);
  return {blob.begin(), blob.end()};
}

void StepRun::decode(const Catalog& catalog, std::uint32_t slot, ByteSpan blob,
                     std::uint32_t capture, StepBlock& into) const {
  into.decode(blob, {catalog.tracks.size(), catalog.sites.size()}, capture);
  const auto traces = into.traces();
  expect_intact(traces.empty() || (traces.front().key.top_bits(bits) == slot &&
                                   traces.back().key.top_bits(bits) == slot),
                "a trace is in the wrong block");
}

}  // namespace tickline::store
