#pragma once

#include <unordered_map>
#include <vector>

#include "store/codec/step_block.hpp"
#include "store/write/intern_cache.hpp"
#include "store/write/ledger.hpp"
#include "store/write/row_writer.hpp"
#include "store/write/step_lanes.hpp"

namespace tickline::store {

// Stores steps twice: as spans, and in runs that are sorted by trace.
//
// Steps gather in a batch, which becomes one run when it is full. Until then each commit saves the
// new steps as a short run that swallows the latest ones of no more than twice its size. So there
// are a dozen short runs at most, and a step is rewritten about as often.
class StepWriter {
 public:
  StepWriter(Database& database, Ledger& ledger, RowWriter& rows, const Tuning& tuning);

  void add(const Step& step, std::int64_t span_index, std::span<const Attribute> attributes);
  // Gives `rows` the spans, and saves the steps that are not saved yet.
  void write();
  // Makes one run of the batch, and starts another.
  void finish_batch();

 private:
  struct ShortRun {
    std::int64_t id = 0;
    std::size_t first = 0;  // Its first position in the batch. It ends where the next one starts.
  };

  void add_attribute(StepBatch::Entry& entry, const Attribute& attribute);
  std::uint32_t text_number(std::string_view text);
  void write_spans();
  void delete_latest_run();
  void write_run(std::size_t first);

  Database& database_;
  Ledger& ledger_;
  RowWriter& rows_;
  const Tuning& tuning_;
  StepBatch batch_;
  InternCache text_numbers_;
  std::vector<std::uint32_t> latest_uses_;  // By text: 1 + the latest attribute with it as its key.
  std::size_t saved_ = 0;
  std::vector<ShortRun> short_runs_;
  std::int64_t last_run_id_ = 0;
  std::unordered_map<TrackId, StepLanes> lanes_;
};

}  // namespace tickline::store
