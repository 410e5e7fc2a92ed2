#pragma once

// A run is a sequence of records in the order of their keys. A record is a RecordHead and a
// payload.

#include <compare>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "model/file.hpp"

namespace tickline::formats {

struct SortKey {
  std::int64_t first = 0;
  std::int64_t second = 0;
  std::int64_t third = 0;

  friend auto operator<=>(const SortKey&, const SortKey&) = default;
};

struct RecordHead {
  SortKey key;
  std::uint64_t payload_bytes = 0;
};

// The payload is valid during the call.
using RecordVisitor = std::function<void(const SortKey& key, std::string_view payload)>;

struct Run {
  // Either the records themselves,
  std::string records;
  // or where they are.
  ScratchFile* file = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size_bytes = 0;
};

// Visits the records of all the runs in order, on this thread, and frees their disk space. It takes
// `buffer_bytes` of memory for each run, and two blocks that hold at least the largest record.
void merge_runs(std::span<Run> runs, std::size_t buffer_bytes, const RecordVisitor& visit);

}  // namespace tickline::formats
