#pragma once

#include <vector>

#include "store/codec/step_block.hpp"
#include "store/reader.hpp"

namespace tickline::store {

// A row of `step_runs`. Its functions throw Damage.
struct StepRun {
  std::int64_t id = 0;
  int bits = 0;
  std::int64_t count = 0;
  std::int64_t first_span = 0;
  std::int64_t last_span = 0;

  // In the order of their spans.
  static std::vector<StepRun> all_of(Reader& reader);

  std::uint32_t block_count() const { return 1U << bits; }
  Bytes read_blob(Reader& reader, std::uint32_t slot) const;
  // It does not query, so any thread may call it.
  void decode(const Catalog& catalog, std::uint32_t slot, ByteSpan blob, std::uint32_t capture,
              StepBlock& into) const;
  void read(Reader& reader, std::uint32_t slot, StepBlock& into) const {
    decode(reader.catalog(), slot, read_blob(reader, slot), 0, into);
  }
};

}  // namespace tickline::store
