#include "formats/spans/reading.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <utility>

#include "formats/spans/piece_finder.hpp"

namespace tickline::formats::spans {
namespace {

constexpr std::size_t kBatchBytes = 128U << 10;
constexpr std::size_t kMaxQueuedBytes = 4 * kBatchBytes;

// Pieces and then padding. It starts with the heads of its first span, so it parses alone.
struct Batch {
  std::string block;
  std::size_t repeated_count = 0;  // Of the heads at its start, those that an earlier batch had.
};

void parse(const Batch& batch, PieceParser& parser) {
  std::size_t index = 0;
  visit_pieces({batch.block.data(), batch.block.size() - JsonTree::kPaddingBytes},
               [&](const Piece& piece) { parser.parse(piece, index++ < batch.repeated_count); });
}

class Batcher {
 public:
  // Returns whether the batch is full.
  bool add(const Piece& piece) {
    if (piece.kind != Piece::Kind::kSpan) {
      Head& head = heads_[static_cast<std::size_t>(piece.kind)];
      head.json = piece.json;
      head.position = piece.position;
      head.is_in_batch = head.was_given = false;
      return false;
    }
    for (const bool is_repeat : {true, false}) {
      for (Head& head : heads_) {
        if (head.is_in_batch || head.was_given != is_repeat) continue;
        append_piece(batch_.block, {head.kind, head.position, head.json});
        head.is_in_batch = head.was_given = true;
        batch_.repeated_count += is_repeat ? 1 : 0;
      }
    }
    append_piece(batch_.block, piece);
    // Large heads must not be parsed again for every few spans.
    return batch_.block.size() >= kBatchBytes + 2 * (heads_[0].json.size() + heads_[1].json.size());
  }

  Batch take() {
    for (Head& head : heads_) head.is_in_batch = false;
    batch_.block.append(JsonTree::kPaddingBytes, ' ');
    Batch next;
    next.block.reserve(kBatchBytes + kBatchBytes / 8);
    return std::exchange(batch_, std::move(next));
  }

 private:
  struct Head {
    Piece::Kind kind;
    Position position = 0;
    std::string json;
    bool is_in_batch = false;
    bool was_given = false;
  };

  std::array<Head, 2> heads_{{{Piece::Kind::kResource}, {Piece::Kind::kScope}}};
  Batch batch_;
};

// A second thread, which starts with the first batch that it takes.
class Assistant {
 public:
  explicit Assistant(PieceParser& parser) : parser_(parser) {}
  Assistant(const Assistant&) = delete;
  Assistant& operator=(const Assistant&) = delete;
  ~Assistant() { close(); }

  // Takes the batch, unless it has enough to do.
  bool offer(Batch& batch) {
    const std::lock_guard lock(mutex_);
    if (queued_bytes_ >= kMaxQueuedBytes) return false;
    queued_bytes_ += batch.block.size();
    queue_.push_back(std::move(batch));
    changed_.notify_one();
    // If no thread can be started, this runs in finish().
    if (!work_.valid()) {
      work_ = std::async(std::launch::async | std::launch::deferred, [this] { work(); });
    }
    return true;
  }

  // Waits for it, and throws what it threw.
  void finish() {
    close();
    if (work_.valid()) work_.get();
  }

 private:
  void close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    changed_.notify_one();
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return is_closed_ || !queue_.empty(); });
      if (queue_.empty()) return;
      const Batch batch = std::move(queue_.front());
      queue_.pop_front();
      queued_bytes_ -= batch.block.size();
      lock.unlock();
      parse(batch, parser_);
      lock.lock();
    }
  }

  PieceParser& parser_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Batch> queue_;
  std::size_t queued_bytes_ = 0;
  bool is_closed_ = false;
  std::future<void> work_;  // Last, because its destructor waits for the thread.
};

}  // namespace

FileOutcome read_file(Input& input, Position origin, PieceParser& own_parser,
                      PieceParser& other_parser, const std::function<void()>& on_batch) {
  FileOutcome file;
  Batcher batcher;
  Assistant assistant(other_parser);
  file.cut_offset = find_pieces(input, origin, file.problems, [&](const Piece& piece) {
    if (!batcher.add(piece)) return;
    Batch batch = batcher.take();
    if (!assistant.offer(batch)) parse(batch, own_parser);
    on_batch();
  });
  parse(batcher.take(), own_parser);
  assistant.finish();
  for (PieceParser* parser : {&own_parser, &other_parser}) {
    const PieceParser::Outcome outcome = parser->take_outcome();
    file.span_count += outcome.span_count;
    file.problems.add(outcome.problems);
  }
  return file;
}

}  // namespace tickline::formats::spans
