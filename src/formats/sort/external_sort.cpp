#include "formats/sort/external_sort.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tickline::formats {
namespace {

constexpr std::size_t kSmallRunBytes = 64U << 10;

void append_record(std::string& records, const SortKey& key, std::string_view payload) {
  const RecordHead head{key, payload.size()};
  records.append(reinterpret_cast<const char*>(&head), sizeof head);
  records.append(payload);
}

}  // namespace

void ExternalSort::Feeder::add(const SortKey& key, std::string_view payload) {
  if (!entries_.empty() && run_bytes() + payload.size() > sort_.limits_.run_bytes) {
    sort_.write_run(spill_, run_bytes(),
                    [&](const RecordVisitor& visit) { visit_in_order(visit); });
  }
  // Pages that are reserved cost nothing until they are used, except under a sanitizer.
  if (payloads_.size() + payload.size() > std::max(payloads_.capacity(), kSmallRunBytes))
    payloads_.reserve(sort_.limits_.run_bytes);
  entries_.push_back({key, static_cast<std::uint32_t>(payloads_.size()),
                      static_cast<std::uint32_t>(payload.size())});
  payloads_.append(payload);
}

void ExternalSort::Feeder::finish() {
  Run run;
  run.records.reserve(run_bytes());
  visit_in_order([&](const SortKey& key, std::string_view payload) {
    append_record(run.records, key, payload);
  });
  entries_.shrink_to_fit();
  payloads_.shrink_to_fit();
  const std::lock_guard lock(sort_.mutex_);
  sort_.runs_.push_back(std::move(run));
}

void ExternalSort::Feeder::visit_in_order(const RecordVisitor& visit) {
  std::sort(entries_.begin(), entries_.end(),
            [](const Entry& a, const Entry& b) { return a.key < b.key; });
  // Payloads lie all over a buffer that is larger than the processor's cache.
  constexpr std::size_t kPrefetchDistance = 8;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const Entry& ahead = entries_[std::min(i + kPrefetchDistance, entries_.size() - 1)];
    __builtin_prefetch(payloads_.data() + ahead.payload_offset);
    __builtin_prefetch(payloads_.data() + ahead.payload_offset + ahead.payload_bytes);
    const Entry& entry = entries_[i];
    visit(entry.key, {payloads_.data() + entry.payload_offset, entry.payload_bytes});
  }
  const std::lock_guard lock(sort_.mutex_);
  sort_.record_count_ += entries_.size();
  entries_.clear();
  payloads_.clear();
}

void ExternalSort::write_run(Spill& spill, std::uint64_t size_bytes,
                             const std::function<void(const RecordVisitor&)>& produce) {
  std::unique_lock lock(mutex_);
  if (spill.file == nullptr) spill.file = &files_.emplace_back();
  std::uint64_t offset = std::exchange(spill.size_bytes, spill.size_bytes + size_bytes);
  runs_.push_back({.file = spill.file, .offset = offset, .size_bytes = size_bytes});
  lock.unlock();
  spilled_bytes_ += size_bytes;

  std::string buffer;
  const auto flush = [&] {
    spill.file->write(offset, std::as_bytes(std::span(buffer)));
    offset += buffer.size();
    buffer.clear();
  };
  produce([&](const SortKey& key, std::string_view payload) {
    append_record(buffer, key, payload);
    if (buffer.size() >= limits_.buffer_bytes) flush();
  });
  flush();
}

void ExternalSort::drain(const RecordVisitor& visit) {
  Spill spill;
  while (runs_.size() > limits_.max_merged_runs) {
    // Merges no more than it must, and the oldest runs, which are the shortest.
    const std::size_t count =
        std::min(limits_.max_merged_runs, runs_.size() - limits_.max_merged_runs + 1);
    const auto end = runs_.begin() + static_cast<std::ptrdiff_t>(count);
    std::vector<Run> merged(std::make_move_iterator(runs_.begin()), std::make_move_iterator(end));
    runs_.erase(runs_.begin(), end);
    std::uint64_t size_bytes = 0;
    for (const Run& run : merged) size_bytes += run.records.size() + run.size_bytes;
    write_run(spill, size_bytes,
              [&](const RecordVisitor& write) { merge_runs(merged, limits_.buffer_bytes, write); });
  }
  merge_runs(runs_, limits_.buffer_bytes, visit);
  runs_.clear();
}

}  // namespace tickline::formats
