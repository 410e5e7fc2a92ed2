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

SegmentReader::SegmentReader(std::uint32_t stream, const Greeting& greeting, GroupRules& rules)
    : stream_(stream),
      first_thread_(greeting.first_thread),
      segment_(greeting),
      groups_(segment_, rules),
      next_definition_(kTlFirstDefinition) {
  for (std::size_t region = 0; region < kTlRegions; ++region) {
    progress_[region].resize(segment_.layout().regions[region].chunk_count);
  }
}

bool SegmentReader::scan(bool process_has_ended) {
  news_.clear();
  scanned_ns_ = monotonic_ns();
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
  return has_news_ = groups_.scan() || !news_.empty() || !is_settled_ || process_has_ended;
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
  if (!has_news_) return 0;
  // After the scan, so that it finds every definition that the scanned words use.
  copy_definitions(batch, queue);
  groups_.copy(stream_, batch);
  std::uint64_t bytes = 0;
  std::span<const News> unsent = news_;
  for (; !unsent.empty() && (process_has_ended || queue.has_room()); unsent = unsent.subspan(1)) {
    bytes += copy_chunk(unsent.front(), batch);
    if (batch.size_bytes() >= kBatchBytes) queue.push(batch);
  }
  settle(unsent, batch);
  return bytes;
}

void SegmentReader::settle(std::span<const News> unsent, Batch& batch) {
  is_settled_ = news_.empty();
  std::uint64_t ticks = 0;
  for (const News& news : unsent) {
    if (progress_[news.region][news.index].read_words != 0) return;
    const std::uint64_t base_ticks = segment_.chunk(news.region, news.index).origin.base_ticks;
    ticks = ticks == 0 ? base_ticks : std::min(ticks, base_ticks);
  }
  batch.add(stream_, SettledPacket{scanned_ns_, ticks});
}

void SegmentReader::copy_definitions(Batch& batch, PacketQueue& queue) {
  // Sends the entry if it is ready. Returns its extent, or 0 if there is no sound one.
  const auto visit = [&](std::uint32_t id) -> std::uint32_t {
    const std::span<char> entry = segment_.definition(id);
    if (entry.empty()) return 0;
    auto& header = *reinterpret_cast<TlDefinition*>(entry.data());
    const std::uint32_t ready = load(header.extent) & kTlDefinitionReady;
    if (ready != 0) {
      if (header.kind == kTlDefineStat) stats_.push_back(id);
      batch.add_text(stream_, DefinitionPacket{id}, {entry.data(), entry.size()});
      if (batch.size_bytes() >= kBatchBytes) queue.push(batch);
    }
    return static_cast<std::uint32_t>(entry.size() / kTlDefinitionUnitBytes) << 1 | ready;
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
  if (chunk.origin.thread < first_thread_) {
    progress.read_words = news.committed_words;
    if (news.state != kTlChunkOpen) free_chunk(news);
    return 0;
  }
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

void SegmentReader::finish(Batch& batch, Nanos time_ns, bool is_detached) const {
  for (const std::uint32_t stat : stats_) {
    const std::span<const char> entry = segment_.definition(stat);
    if (entry.size() < sizeof(TlDefinition) + sizeof(TlStatState)) continue;
    TlStatState state{};
    std::memcpy(&state, entry.data() + sizeof(TlDefinition), sizeof state);
    if (state.is_listed != 0) batch.add(stream_, LastStatPacket{stat, state.value});
  }
  const TlSegmentHeader& header = segment_.header();
  batch.add(stream_,
            EndPacket{header.totals, time_ns,
                      header.front_guard != kTlSegmentGuard || header.back_guard != kTlSegmentGuard,
                      false, false, is_detached});
}

bool SegmentReader::wants_stat_table() const {
  return load(segment_.header().wants_stat_table) != 0;
}

void SegmentReader::publish(std::span<const tl_stat_row> rows) {
  TlStatTable& table = segment_.stat_table();
  const std::uint64_t version = load(table.version) + 1;
  rows = rows.first(std::min<std::size_t>(rows.size(), kTlMaxStatRows));
  std::copy(rows.begin(), rows.end(), table.rows[version % 2]);
  table.row_counts[version % 2] = rows.size();
  __atomic_store_n(&table.version, version, __ATOMIC_RELEASE);
}

std::uint64_t SegmentReader::dropped_events() const {
  TlTotals& totals = segment_.header().totals;
  return load(totals.dropped_events[kTlDropOverflow]) + load(totals.dropped_events[kTlDropSignal]);
}

void SegmentReader::leave() {
  __atomic_store_n(&segment_.header().recorder_left, 1, __ATOMIC_RELEASE);
}

}  // namespace tickline::record
