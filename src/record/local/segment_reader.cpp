#include "record/local/segment_reader.hpp"

#include <algorithm>
#include <bit>

#include "wire/definition.h"

namespace tickline::record {
namespace {

// Large enough that handing it over costs little, small enough to stay in a cache.
constexpr std::size_t kBatchBytes = 256 << 10;

template <typename Value>
Value load(Value& shared) {
  return __atomic_load_n(&shared, __ATOMIC_ACQUIRE);
}

}  // namespace

SegmentReader::SegmentReader(std::uint32_t stream, const Greeting& greeting)
    : stream_(stream), segment_(greeting), next_definition_(kTlFirstDefinition) {
  for (std::size_t region = 0; region < kTlRegions; ++region) {
    progress_[region].resize(segment_.layout().regions[region].chunk_count);
  }
}

bool SegmentReader::scan(bool process_has_ended) {
  news_.clear();
  TlSegmentHeader& header = segment_.header();
  const std::uint64_t next_ticket = load(header.next_ticket);
  for (std::uint32_t region = 0; region < kTlRegions; ++region) {
    const std::size_t count = progress_[region].size();
    for (std::uint32_t first = 0; first < count; first += 64) {
      for (auto bits = load(header.regions[region].taken[first / 64]); bits != 0;
           bits &= bits - 1) {
        const std::uint32_t index = first + std::countr_zero(bits);
        if (index < count) scan_chunk(region, index, next_ticket, process_has_ended);
      }
    }
  }
  std::sort(news_.begin(), news_.end(),
            [](const News& a, const News& b) { return a.ticket < b.ticket; });
  return !news_.empty();
}

void SegmentReader::scan_chunk(std::uint32_t region, std::uint32_t index, std::uint64_t next_ticket,
                               bool process_has_ended) {
  used_chunks_[region] = std::max(used_chunks_[region], index + 1);
  TlChunkHeader& chunk = segment_.chunk(region, index);
  Progress& progress = progress_[region][index];
  // The state comes first: once it says closed, the count that follows is the last.
  const std::uint32_t state = load(chunk.state);
  if (state == kTlChunkFree && progress.read_words == 0) return;
  News news{load(chunk.ticket), region, index, state, load(chunk.committed_words), false};
  if (news.ticket >= next_ticket && !progress.was_deferred && !process_has_ended) {
    progress.was_deferred = true;
    return;
  }
  news.is_damaged =
      state == kTlChunkFree || state > kTlChunkThreadEnded ||
      news.committed_words < std::max<std::uint32_t>(progress.read_words, kTlChunkHeaderWords) ||
      news.committed_words > segment_.layout().regions[region].chunk_bytes / 8;
  if (state != kTlChunkOpen || news.committed_words != progress.read_words) news_.push_back(news);
}

std::uint64_t SegmentReader::copy(Batch& batch, PacketQueue& queue, bool process_has_ended) {
  if (news_.empty()) return 0;
  // After the scan, so that it finds every definition that the scanned words use.
  copy_definitions(batch, queue);
  std::uint64_t bytes = 0;
  for (const News& news : news_) {
    if (!process_has_ended && !queue.has_room()) break;
    bytes += copy_chunk(news, batch);
    if (batch.size_bytes() >= kBatchBytes) queue.push(batch);
  }
  return bytes;
}

void SegmentReader::copy_definitions(Batch& batch, PacketQueue& queue) {
  const std::uint64_t arena_units = segment_.layout().arena_bytes / kTlDefinitionUnitBytes;
  // Sends the entry if it is ready. Returns its extent, or 0 if there is no sound one.
  const auto visit = [&](std::uint32_t id) -> std::uint32_t {
    if (id >= arena_units) return 0;
    char* const entry = segment_.arena() + std::size_t{id} * kTlDefinitionUnitBytes;
    const std::uint32_t extent = load(*reinterpret_cast<std::uint32_t*>(entry));
    const std::size_t bytes = std::size_t{extent >> 1} * kTlDefinitionUnitBytes;
    if (bytes < sizeof(TlDefinition) || bytes > 4 * kTlMaxNameBytes ||
        id + (extent >> 1) > arena_units) {
      return 0;
    }
    if ((extent & kTlDefinitionReady) != 0) {
      batch.add_text(stream_, DefinitionPacket{id}, {entry, bytes});
      if (batch.size_bytes() >= kBatchBytes) queue.push(batch);
    }
    return extent;
  };
  std::erase_if(unready_definitions_,
                [&](std::uint32_t id) { return (visit(id) & kTlDefinitionReady) != 0; });
  while (const std::uint32_t extent = visit(next_definition_)) {
    if ((extent & kTlDefinitionReady) == 0) unready_definitions_.push_back(next_definition_);
    next_definition_ += extent >> 1;
  }
}

std::uint64_t SegmentReader::copy_chunk(const News& news, Batch& batch) {
  const TlChunkHeader& chunk = segment_.chunk(news.region, news.index);
  Progress& progress = progress_[news.region][news.index];
  std::span<const std::uint64_t> words;
  if (!news.is_damaged) {
    words = std::span(reinterpret_cast<const std::uint64_t*>(&chunk), news.committed_words)
                .subspan(std::max<std::uint32_t>(progress.read_words, kTlChunkHeaderWords));
  }
  batch.add(stream_,
            PiecePacket{.origin = chunk.origin,
                        .starts_chunk = progress.read_words == 0,
                        .ends_thread = news.state == kTlChunkThreadEnded,
                        .is_damaged = news.is_damaged},
            words);
  progress.read_words = news.committed_words;
  if (news.state != kTlChunkOpen) free_chunk(news);
  return words.size_bytes();
}

void SegmentReader::free_chunk(const News& news) {
  progress_[news.region][news.index] = {};
  __atomic_store_n(&segment_.chunk(news.region, news.index).state, kTlChunkFree, __ATOMIC_RELAXED);
  TlRegionState& region = segment_.header().regions[news.region];
  __atomic_fetch_and(&region.taken[news.index / 64], ~(std::uint64_t{1} << news.index % 64),
                     __ATOMIC_RELEASE);
  if (news.state == kTlChunkFull || news.state == kTlChunkThreadEnded) {
    __atomic_fetch_sub(&region.closed_chunks, 1, __ATOMIC_RELEASE);
  }
}

EndPacket SegmentReader::end_packet(Nanos time_ns) const {
  const TlSegmentHeader& header = segment_.header();
  return {header.totals, time_ns,
          header.front_guard != kTlSegmentGuard || header.back_guard != kTlSegmentGuard};
}

std::uint64_t SegmentReader::dropped_events() const {
  TlTotals& totals = segment_.header().totals;
  return load(totals.dropped_events[kTlDropOverflow]) + load(totals.dropped_events[kTlDropSignal]);
}

void SegmentReader::leave() {
  __atomic_store_n(&segment_.header().recorder_left, 1, __ATOMIC_RELEASE);
}

}  // namespace tickline::record
