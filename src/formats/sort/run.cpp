#include "formats/sort/run.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace tickline::formats {
namespace {

class Cursor {
 public:
  Cursor(Run& run, std::size_t buffer_bytes)
      : buffer_(std::move(run.records)),
        buffer_bytes_(buffer_bytes),
        file_(run.file),
        offset_(run.offset),
        unread_bytes_(run.size_bytes) {}

  // Moves to the next record, once the payload of this one is taken. Returns false at the end.
  bool advance() {
    if (used_bytes_ == buffer_.size() && unread_bytes_ == 0) return false;
    copy_to(reinterpret_cast<char*>(&head_), sizeof head_);
    return true;
  }

  const SortKey& key() const { return head_.key; }

  // A payload that is not all in the buffer is put together in `spare`.
  std::string_view take_payload(std::string& spare) {
    if (head_.payload_bytes <= buffer_.size() - used_bytes_) {
      const std::string_view payload(buffer_.data() + used_bytes_, head_.payload_bytes);
      used_bytes_ += payload.size();
      return payload;
    }
    spare.resize(head_.payload_bytes);
    copy_to(spare.data(), spare.size());
    return spare;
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

// Restores a heap, lowest key first, after its top has changed.
void sift_down(std::vector<Cursor*>& heap) {
  for (std::size_t parent = 0, child = 1; child < heap.size(); child = 2 * parent + 1) {
    if (child + 1 < heap.size() && heap[child + 1]->key() < heap[child]->key()) ++child;
    if (!(heap[child]->key() < heap[parent]->key())) break;
    std::swap(heap[parent], heap[child]);
    parent = child;
  }
}

}  // namespace

void merge_runs(std::span<Run> runs, std::size_t buffer_bytes, const RecordVisitor& visit) {
  std::vector<Cursor> cursors;
  cursors.reserve(runs.size());
  std::vector<Cursor*> heap;
  for (Run& run : runs) {
    if (cursors.emplace_back(run, buffer_bytes).advance()) heap.push_back(&cursors.back());
  }
  std::sort(heap.begin(), heap.end(), [](Cursor* a, Cursor* b) { return a->key() < b->key(); });

  std::string spare;
  while (!heap.empty()) {
    Cursor& lowest = *heap.front();
    visit(lowest.key(), lowest.take_payload(spare));
    if (!lowest.advance()) {
      heap.front() = heap.back();
      heap.pop_back();
    }
    sift_down(heap);
  }
  for (const Run& run : runs) {
    if (run.file != nullptr) run.file->discard(run.offset, run.size_bytes);
  }
}

}  // namespace tickline::formats
