// The recorder's drain of a segment. A piece of the input is something that the program does: an
// Action, a byte for each of its two arguments, and then bytes.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "fuzz/checking_sink.hpp"
#include "fuzz/sample_program.hpp"
#include "fuzz/target.hpp"
#include "record/decode/decoder.hpp"
#include "record/local/segment_reader.hpp"

namespace tickline::fuzz {
namespace {

enum Action : std::uint8_t {
  kWrite,  // Appends words to a chunk as the runtime does, and leaves it in a state.
  kLetDrain,
  // These overwrite what is at an offset.
  kScribbleOnHeader,
  kScribbleOnArena,
  kScribbleOnChunks,
  kScribbleOnLayout,  // It counts only before the first drain.
  kActionCount,
};

constexpr std::uint32_t kPageBytes = 4096;
constexpr std::uint32_t kChunks = 4;
constexpr std::uint64_t kArenaAt = (sizeof(TlSegmentHeader) / kPageBytes + 1) * kPageBytes;
constexpr std::uint64_t kChunksAt = kArenaAt + kPageBytes;
constexpr std::uint64_t kStatTableAt = kChunksAt + kChunks * kPageBytes;
constexpr TlSegmentLayout kLayout{kStatTableAt + sizeof(TlStatTable),
                                  kArenaAt,
                                  kPageBytes,
                                  {{kChunksAt, kPageBytes, 2},
                                   {kChunksAt + 2 * kPageBytes, kPageBytes, 1},
                                   {kChunksAt + 3 * kPageBytes, kPageBytes, 1}},
                                  kStatTableAt};

// One serves all inputs.
class Memory {
 public:
  Memory() : file_(memfd_create("segment", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
    require(ftruncate(file_.get(), kLayout.total_bytes) == 0 &&
                fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK) == 0,
            "there is no shared memory");
    bytes_ = static_cast<char*>(
        mmap(nullptr, kLayout.total_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0));
    header().front_guard = header().back_guard = kTlSegmentGuard;
    header().groups[0] = sample_group_switch();
    for (SampleDefinition& definition : sample_definitions()) define(definition);
    fresh_.assign(bytes_, kStatTableAt);
  }

  void reset() { fresh_.copy(bytes_, fresh_.size()); }
  FileDescriptor share() const { return FileDescriptor(dup(file_.get())); }
  TlSegmentHeader& header() { return *reinterpret_cast<TlSegmentHeader*>(bytes_); }
  std::span<char> part(std::uint64_t from, std::uint64_t to) { return {bytes_ + from, to - from}; }

 private:
  void define(SampleDefinition& definition) {
    TlDefinition& entry = definition.header;
    entry.extent = kSampleDefinitionUnits << 1 | kTlDefinitionReady;
    entry.name_bytes = definition.name.size();
    std::string state;
    if (entry.kind == kTlDefineStat) state = bytes_of(TlStatState{.value = {5}, .is_listed = 1});
    entry.argument_count = state.size() / 4;
    const std::string all = bytes_of(entry) + state + definition.name;
    all.copy(bytes_ + kArenaAt + definition.id * kTlDefinitionUnitBytes, all.size());
  }

  FileDescriptor file_;
  char* bytes_ = nullptr;
  std::string fresh_;
};

class Recording {
 public:
  explicit Recording(Memory& memory) : memory_(memory) {
    memory.reset();
    greeting_.hello = {.version = kTlWireVersion, .clock = kTlClockCounter, .layout = kLayout};
    greeting_.segment = memory.share();
    batch_.add(0, now_);
    batch_.add(kStream, record::StartPacket{7, 7, kTlClockCounter, 0});
  }

  void act(std::uint8_t action, std::uint8_t first, std::uint8_t second, std::string_view bytes) {
    const auto scribble = [&](std::span<char> place) {
      place = place.subspan((first + 256U * second) % place.size());
      bytes.copy(place.data(), place.size());
    };
    switch (action % kActionCount) {
      case kWrite:
        return write(first % kChunks, first / kChunks % 4, second, bytes);
      case kLetDrain:
        return drain(false);
      case kScribbleOnHeader:
        return scribble(memory_.part(0, sizeof(TlSegmentHeader)));
      case kScribbleOnArena:
        return scribble(memory_.part(kArenaAt, kChunksAt));
      case kScribbleOnChunks:
        return scribble(memory_.part(kChunksAt, kStatTableAt));
      default:
        return scribble({reinterpret_cast<char*>(&greeting_.hello.layout), sizeof kLayout});
    }
  }

  // As Collector and DecodingThread do.
  void drain(bool has_ended) {
    if (!reader_) reader_.emplace(kStream, greeting_, rules_);
    reader_->scan(has_ended);
    now_ = {now_.counter_ticks + (1U << 31), now_.monotonic_ns + (1U << 30)};
    batch_.add(0, now_);
    reader_->copy(batch_, queue_, has_ended);
    reader_->switch_groups({record::GroupRule::Setting::kDefault, "all"});
    if (reader_->wants_stat_table()) reader_->publish(std::array<tl_stat_row, 1>{});
    if (has_ended) reader_->finish(batch_, now_.monotonic_ns, false);
    queue_.push(batch_);
    for (record::Batch popped; queue_.backlog_bytes() != 0 && queue_.pop(popped, {});)
      decoder_.decode(popped);
    decoder_.settle_clocks();
  }

  bool is_sound() const { return sink_.is_sound(); }

 private:
  static constexpr std::uint32_t kStream = 1;

  void write(std::uint32_t number, std::uint32_t thread, std::uint32_t state,
             std::string_view bytes) {
    char* const start = memory_.part(kChunksAt, kStatTableAt).subspan(number * kPageBytes).data();
    auto& chunk = *reinterpret_cast<TlChunkHeader*>(start);
    if (chunk.state == kTlChunkFree) {
      memory_.header().regions[std::max(number, 1U) - 1].taken[0] |= number == 1 ? 2 : 1;
      chunk = {kTlChunkHeaderWords, kTlChunkOpen, memory_.header().next_ticket++,
               TlChunkOrigin{thread, 7 + thread, now_.counter_ticks, sequences_.at(thread)++}};
    }
    const std::size_t used_bytes = std::min(chunk.committed_words, kPageBytes / 8) * 8;
    const std::size_t added_bytes = bytes.copy(start + used_bytes, kPageBytes - used_bytes);
    chunk.committed_words += added_bytes / 8;
    chunk.state = state;
  }

  Memory& memory_;
  std::array<std::uint32_t, 4> sequences_{};
  record::ClockPacket now_{0, 0};
  record::Greeting greeting_;
  record::GroupRules rules_{{}};
  std::optional<record::SegmentReader> reader_;
  record::Batch batch_;
  record::PacketQueue queue_{{.may_spill = false}};
  CheckingSink sink_;
  record::ClockNetwork clocks_{sink_};
  record::Decoder decoder_{sink_, clocks_};
};

std::string action(Action kind, std::size_t first, std::size_t second, const std::string& bytes) {
  return std::string{static_cast<char>(kind), static_cast<char>(first), static_cast<char>(second)} +
         bytes;
}

std::string scribble(Action kind, std::size_t offset, const std::string& bytes) {
  return action(kind, offset % 256, offset / 256, bytes);
}

}  // namespace

bool parse(std::string_view input) {
  static Memory memory;
  Recording recording(memory);
  for (const std::string_view piece : split(input)) {
    if (piece.size() >= 3) recording.act(piece[0], piece[1], piece[2], piece.substr(3));
  }
  recording.drain(true);
  return recording.is_sound();
}

std::vector<std::string> seeds() {
  Pieces chunks;
  for (const std::vector<std::uint64_t>& words : sample_chunks())
    chunks.emplace_back(reinterpret_cast<const char*>(words.data()), 8 * words.size());
  std::vector<std::string> all;
  for (const std::string& chunk : chunks) all.push_back(action(kWrite, 0, kTlChunkOpen, chunk));

  const std::string drain = action(kLetDrain, 0, 0, "");
  const TlTotals totals{{5, 1}, 100, 200, 300, 0};
  all.push_back(
      join({action(kWrite, 0, kTlChunkFull, chunks[1]), action(kWrite, 6, kTlChunkOpen, chunks[2]),
            drain, action(kWrite, 6, kTlChunkThreadEnded, chunks[3]),
            action(kWrite, 3, kTlChunkOpen, chunks[0]), drain}));
  // Each leaves the segment sound, and shows where its fields are.
  for (const std::string& change :
       {scribble(kScribbleOnLayout, 0, bytes_of(kLayout)),
        scribble(kScribbleOnHeader, offsetof(TlSegmentHeader, totals), bytes_of(totals)),
        scribble(kScribbleOnHeader, offsetof(TlSegmentHeader, wants_stat_table), "\1"),
        scribble(kScribbleOnHeader, offsetof(TlSegmentHeader, groups), "\x0a"),
        scribble(kScribbleOnArena, 672, bytes_of(TlDefinition{.extent = 21, .kind = 5})),
        scribble(kScribbleOnArena, 512 + sizeof(TlDefinition), "(%x)%.4s %*.2e %ls"),
        scribble(kScribbleOnChunks, offsetof(TlChunkHeader, origin), bytes_of(TlChunkOrigin{}))}) {
    all.push_back(join({all[0], change, drain, all[1]}));
  }
  return all;
}

}  // namespace tickline::fuzz
