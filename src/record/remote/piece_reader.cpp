#include "record/remote/piece_reader.hpp"

#include <array>
#include <bit>
#include <utility>

#include "wire/step_records.h"

namespace tickline::record {
namespace {

constexpr std::size_t kMaxLiveThreads = 32768;
constexpr std::size_t kMaxStructWords = 64;

// The state that runs through one batch.
class Unpacker {
 public:
  Unpacker(Fields& fields, std::uint64_t from_ticks) : fields_(fields), ticks_(from_ticks) {}

  // Words that this reader does not know are skipped, and those that it misses are 0.
  template <typename Struct>
  Struct read_struct(std::uint32_t history_row) {
    std::array<std::uint64_t, kMaxStructWords> words;
    const std::size_t count = fields_.number(words.size());
    fields_.words(std::span(words).first(count), tl_wire_history_row(&history_, history_row));
    Struct value{};
    std::memcpy(&value, words.data(), std::min(sizeof value, count * 8));
    return value;
  }

  // Returns the ticks of the piece's first event, which its words count from.
  std::uint64_t begin_events() {
    words_.clear();
    read_header();
    return base_ticks_ = ticks_;
  }

  template <typename Record>
  void add_record(TlRecordType type, const Record& record) {
    const auto payload = std::bit_cast<std::array<std::uint64_t, sizeof record / 8>>(record);
    words_.push_back(tl_wire_record_header(type, payload.size()));
    words_.insert(words_.end(), payload.begin(), payload.end());
  }

  std::span<const std::uint64_t> read_events() {
    for (; header_ != 0; read_header()) {
      if (ticks_ - base_ticks_ > UINT32_MAX) add_record(kTlRecordBase, base_ticks_ = ticks_);
      words_.push_back((ticks_ - base_ticks_) << 32 | header_);
      if (header_ % (1U << kTlClassBits) == kTlClassRecord) read_payload();
    }
    return words_;
  }

 private:
  void read_header() {
    header_ = static_cast<std::uint32_t>(fields_.number());
    if (header_ != 0) ticks_ += static_cast<std::uint64_t>(fields_.signed_number());
  }

  void read_payload() {
    const std::size_t count = header_ >> (kTlClassBits + kTlTypeBits);
    if (count > fields_.bytes_left()) throw StreamError("a record is longer than its packet");
    words_.resize(words_.size() + count);
    fields_.words(std::span(words_).last(count),
                  tl_wire_history_row(&history_, (header_ >> kTlClassBits) % (1U << kTlTypeBits)));
  }

  Fields& fields_;
  TlWordHistory history_{};
  std::vector<std::uint64_t> words_;
  std::uint64_t ticks_;
  std::uint64_t base_ticks_ = 0;
  std::uint32_t header_ = 0;
};

}  // namespace

void PieceReader::read(Fields& fields, std::uint64_t from_ticks, std::uint32_t stream,
                       Batch& batch) {
  Unpacker unpacker(fields, from_ticks);
  while (const std::uint64_t kind = fields.number(kTlPieceGoesOn)) {
    auto origin = unpacker.read_struct<TlChunkOrigin>(kTlHistoryRowOfOrigins);
    const auto fiber = unpacker.read_struct<TlFiberRecord>(kTlRecordFiber);
    origin.base_ticks = unpacker.begin_events();
    const auto [entry, is_new] = threads_.try_emplace(origin.thread);
    if (threads_.size() > kMaxLiveThreads) throw StreamError("it has too many threads");
    Thread& thread = entry->second;
    const bool follows_gap = std::exchange(thread.follows_gap, false);
    if (follows_gap) {
      TlChunkOrigin without_zones = origin;
      without_zones.depth = 0;
      without_zones.sequence = thread.next_sequence++;
      batch.add(stream, PiecePacket{.origin = without_zones, .starts_chunk = true});
    }
    // A piece from the middle of a chunk stands in for a start, if the decoder has not seen that.
    const bool starts_chunk = kind == kTlPieceStartsChunk || is_new || follows_gap;
    if (starts_chunk) origin.sequence = thread.next_sequence++;
    if (starts_chunk && fiber.fiber != 0) unpacker.add_record(kTlRecordFiber, fiber);
    if (!starts_chunk) unpacker.add_record(kTlRecordBase, origin.base_ticks);
    const std::span<const std::uint64_t> words = unpacker.read_events();
    const bool ends_thread = fields.number() != 0;
    batch.add(stream, PiecePacket{origin, starts_chunk, ends_thread, false}, words);
    if (ends_thread) threads_.erase(entry);
  }
}

void PieceReader::note_gap() {
  for (auto& [serial, thread] : threads_) thread.follows_gap = true;
}

}  // namespace tickline::record
