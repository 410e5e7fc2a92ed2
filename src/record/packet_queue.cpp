#include "record/packet_queue.hpp"

#include <algorithm>
#include <cmath>

#include "model/error.hpp"

namespace tickline::record {
namespace {

constexpr std::size_t kMaxSpareBatches = 3;
constexpr double kSpeedMemorySeconds = 0.5;

// A recycled buffer may be far larger than its contents.
std::size_t held_bytes(Batch& batch) {
  return batch.words().capacity() * 8;
}

}  // namespace

bool PacketQueue::has_room() const {
  const std::lock_guard lock(mutex_);
  if (total_bytes_ == 0) return true;
  if ((!limits_.may_spill || spilling_failed_) && memory_bytes_ >= limits_.memory_bytes) {
    return false;
  }
  const std::chrono::duration<double> work(static_cast<double>(total_bytes_) * recent_seconds_ /
                                           recent_bytes_);
  return work < limits_.backlog;
}

std::size_t PacketQueue::backlog_bytes() const {
  const std::lock_guard lock(mutex_);
  return total_bytes_;
}

std::optional<std::uint64_t> PacketQueue::spill(Batch& batch) {
  try {
    if (!spill_file_) spill_file_.emplace();
    spill_file_->write(spill_end_, std::as_bytes(std::span(batch.words())));
  } catch (const Error&) {
    // Nothing is lost by this: the queue is just shorter, and any drops that follow are counted.
    spilling_failed_ = true;
    return std::nullopt;
  }
  return std::exchange(spill_end_, spill_end_ + batch.size_bytes());
}

void PacketQueue::push(Batch& batch) {
  if (batch.size_bytes() == 0) return;
  Entry entry{.size_bytes = batch.size_bytes()};
  std::unique_lock lock(mutex_);
  if (memory_bytes_ >= limits_.memory_bytes && limits_.may_spill && !spilling_failed_) {
    lock.unlock();
    entry.spill_offset = spill(batch);
    lock.lock();
  }
  if (!entry.spill_offset) {
    changed_.wait(lock, [&] { return memory_bytes_ < limits_.memory_bytes || is_abandoned_; });
  }
  if (!entry.spill_offset && !is_abandoned_) {
    if (entry.size_bytes < held_bytes(batch) / 4) {
      entry.batch = batch;
    } else {
      std::swap(entry.batch, batch);
      if (!spare_batches_.empty()) {
        batch = std::move(spare_batches_.back());
        spare_batches_.pop_back();
      }
    }
    memory_bytes_ += held_bytes(entry.batch);
  }
  batch.words().clear();
  if (is_abandoned_) return;
  total_bytes_ += entry.size_bytes;
  entries_.push_back(std::move(entry));
  lock.unlock();
  changed_.notify_all();
}

void PacketQueue::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
}

void PacketQueue::abandon() {
  const std::lock_guard lock(mutex_);
  is_abandoned_ = true;
  changed_.notify_all();
}

void PacketQueue::measure_speed(std::size_t decoded_bytes) {
  const double seconds = std::chrono::duration<double>(Clock::now() - popped_at_).count();
  const double kept = std::exp(-std::min(seconds, kSpeedMemorySeconds) / kSpeedMemorySeconds);
  recent_bytes_ = recent_bytes_ * kept + static_cast<double>(decoded_bytes);
  recent_seconds_ = recent_seconds_ * kept + seconds;
}

bool PacketQueue::pop(Batch& batch, std::chrono::milliseconds timeout) {
  // A small batch mostly measures fixed costs, such as a commit.
  constexpr std::size_t kTellingBytes = 64 << 10;
  std::unique_lock lock(mutex_);
  if (batch.size_bytes() >= kTellingBytes) {
    measure_speed(batch.size_bytes());
    if (spare_batches_.size() < kMaxSpareBatches)
      spare_batches_.push_back(std::exchange(batch, {}));
  }
  batch.words().clear();
  changed_.wait_for(lock, timeout, [&] { return !entries_.empty() || is_closed_; });
  if (entries_.empty()) return !is_closed_;

  Entry entry = std::move(entries_.front());
  entries_.pop_front();
  total_bytes_ -= entry.size_bytes;
  memory_bytes_ -= held_bytes(entry.batch);
  if (entry.spill_offset && !spare_batches_.empty()) {
    entry.batch = std::move(spare_batches_.back());
    spare_batches_.pop_back();
  }
  lock.unlock();
  changed_.notify_all();

  popped_at_ = Clock::now();
  batch = std::move(entry.batch);
  if (entry.spill_offset && spill_file_) {
    batch.words().resize(entry.size_bytes / 8);
    spill_file_->read(*entry.spill_offset, std::as_writable_bytes(std::span(batch.words())));
    spill_file_->discard(*entry.spill_offset, entry.size_bytes);
  }
  return true;
}

}  // namespace tickline::record
