#include "formats/sort/run.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <future>
#include <vector>

#include "formats/sort/packing.hpp"

namespace tickline::formats {
namespace {

// A block of merged records must be worth starting a thread for.
constexpr std::size_t kBuffersPerBlock = 32;

class Cursor {
 public:
  Cursor(Run& run, std::size_t buffer_bytes)
      : buffer_(std::move(run.records)),
        buffer_bytes_(buffer_bytes),
        file_(run.file),
        offset_(run.offset),
        unread_bytes_(run.size_bytes) {}

  // Moves to the next record, once this one is taken. Returns false at the end.
  bool advance() {
    if (used_bytes_ == buffer_.size() && unread_bytes_ == 0) return false;
    copy_to(reinterpret_cast<char*>(&head_), sizeof head_);
    return true;
  }

  const SortKey& key() const { return head_.key; }

  std::size_t record_bytes() const { return sizeof head_ + head_.payload_bytes; }

  void take_record(char* out) {
    std::memcpy(out, &head_, sizeof head_);
    copy_to(out + sizeof head_, head_.payload_bytes);
  }

 private:
  void copy_to(char* out, std::size_t bytes) {
    while (bytes > buffer_.size() - used_bytes_) {
      const std::size_t part = buffer_.size() - used_bytes_;
      std::memcpy(out, buffer_.data() + used_bytes_, part);
      out += part;
      bytes -= part;
      refill();
    }
    std::memcpy(out, buffer_.data() + used_bytes_, bytes);
    used_bytes_ += bytes;
  }

  void refill() {
    buffer_.resize(std::min<std::uint64_t>(buffer_bytes_, unread_bytes_));
    file_->read(offset_, std::as_writable_bytes(std::span(buffer_)));
    offset_ += buffer_.size();
    unread_bytes_ -= buffer_.size();
    used_bytes_ = 0;
  }

  RecordHead head_;
  std::string buffer_;
  std::size_t used_bytes_ = 0;
  std::size_t buffer_bytes_;
  ScratchFile* file_;
  std::uint64_t offset_;
  std::uint64_t unread_bytes_;
};

class Merger {
 public:
  Merger(std::span<Run> runs, std::size_t buffer_bytes) {
    cursors_.reserve(runs.size());
    for (Run& run : runs) {
      if (cursors_.emplace_back(run, buffer_bytes).advance()) heap_.push_back(&cursors_.back());
    }
    std::ranges::sort(heap_, {}, &Cursor::key);
  }

  bool is_done() const { return heap_.empty(); }

  // Fills a start of the block with the next records. The block grows if the first needs that.
  std::string_view fill(std::string& block) {
    std::size_t used_bytes = 0;
    while (!heap_.empty()) {
      Cursor& lowest = *heap_.front();
      if (used_bytes + lowest.record_bytes() > block.size()) {
        if (used_bytes > 0) break;
        block.resize(lowest.record_bytes());
      }
      lowest.take_record(block.data() + used_bytes);
      used_bytes += lowest.record_bytes();
      if (!lowest.advance()) {
        heap_.front() = heap_.back();
        heap_.pop_back();
      }
      sift_down();
    }
    return {block.data(), used_bytes};
  }

 private:
  // Restores the heap, lowest key first, after its top has changed.
  void sift_down() {
    for (std::size_t parent = 0, child = 1; child < heap_.size(); child = 2 * parent + 1) {
      if (child + 1 < heap_.size() && heap_[child + 1]->key() < heap_[child]->key()) ++child;
      if (!(heap_[child]->key() < heap_[parent]->key())) break;
      std::swap(heap_[parent], heap_[child]);
      parent = child;
    }
  }

  std::vector<Cursor> cursors_;
  std::vector<Cursor*> heap_;
};

void visit_records(std::string_view records, const RecordVisitor& visit) {
  for (Unpacker in(records); !in.rest().empty();) {
    const auto head = in.take<RecordHead>();
    visit(head.key, in.take_bytes(head.payload_bytes));
  }
}

}  // namespace

void merge_runs(std::span<Run> runs, std::size_t buffer_bytes, const RecordVisitor& visit) {
  Merger merger(runs, buffer_bytes);
  std::array<std::string, 2> blocks;
  blocks[0].resize(buffer_bytes);
  std::string_view records = merger.fill(blocks[0]);
  // While one block is visited, another thread fills the other.
  for (std::size_t spare = 1; !merger.is_done(); spare = 1 - spare) {
    auto next = std::async(std::launch::async | std::launch::deferred, [&] {
      blocks[spare].resize(kBuffersPerBlock * buffer_bytes);
      return merger.fill(blocks[spare]);
    });
    visit_records(records, visit);
    records = next.get();
  }
  visit_records(records, visit);
  for (const Run& run : runs) {
    if (run.file != nullptr) run.file->discard(run.offset, run.size_bytes);
  }
}

}  // namespace tickline::formats
