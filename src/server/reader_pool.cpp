#include "server/reader_pool.hpp"

#include <chrono>
#include <filesystem>

#include "server/message.hpp"

namespace tickline::server {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Each Reader has caches of its own, so their number bounds the server's memory.
constexpr std::size_t kReadersPerQueue = 2;
// A request that waits holds one of the server's threads.
constexpr int kMaxWaiting = 12;
constexpr auto kAbandonCheckPeriod = 50ms;

}  // namespace

ReaderPool::ReaderPool(CaptureFile file) : file_(std::move(file)), watch_(file_.path) {
  for (Queue& queue : queues_) {
    queue.free.resize(kReadersPerQueue);
    if (!file_.is_temporary) continue;
    for (Slot& slot : queue.free) refresh(slot);
  }
  run(
      Work::kDrawing, [](store::Reader&) { return reports::Answer(); }, [] { return false; });
}

std::string ReaderPool::short_name() const {
  return std::filesystem::path(file_.name).filename();
}

reports::Answer ReaderPool::run(Work work, const reports::Query& query,
                                const std::function<bool()>& is_abandoned) {
  Clock::time_point next_check = Clock::now() + kAbandonCheckPeriod;
  const auto check_wanted = [&] {
    if (Clock::now() < next_check) return;
    next_check = Clock::now() + kAbandonCheckPeriod;
    if (is_abandoned()) throw HttpError(408, "the client has hung up");
  };
  Queue& queue = queues_.at(static_cast<std::size_t>(work));
  Slot slot = take(queue, check_wanted);
  reports::Answer answer;
  try {
    refresh(slot);
    slot.reader->set_progress([&](std::string_view, double) { check_wanted(); });
    answer = slot.reader->with_named_damage([&] { return query(*slot.reader); });
  } catch (...) {
    give_back(queue, std::move(slot));
    throw;
  }
  give_back(queue, std::move(slot));
  return answer;
}

ReaderPool::Slot ReaderPool::take(Queue& queue, const std::function<void()>& check_wanted) {
  std::unique_lock lock(mutex_);
  while (queue.free.empty()) {
    if (queue.waiting >= kMaxWaiting) throw HttpError(503, "too many queries are waiting");
    ++queue.waiting;
    queue.freed.wait_for(lock, kAbandonCheckPeriod);
    --queue.waiting;
    check_wanted();
  }
  Slot slot = std::move(queue.free.back());
  queue.free.pop_back();
  return slot;
}

void ReaderPool::give_back(Queue& queue, Slot slot) {
  if (slot.reader) slot.reader->set_progress({});
  // An open snapshot would stop the recorder's checkpoints, and its last step out of WAL mode.
  const CaptureState now = state();
  if (!file_.is_temporary && (now.is_live || now.generation != slot.generation)) slot = {};
  const std::lock_guard lock(mutex_);
  queue.free.push_back(std::move(slot));
  queue.freed.notify_one();
}

void ReaderPool::refresh(Slot& slot) {
  const std::int64_t generation = state().generation;
  if (slot.reader && (file_.is_temporary || slot.generation == generation)) return;
  slot = {nullptr, generation};
  try {
    slot.reader = std::make_unique<store::Reader>(file_.path, file_.name);
  } catch (const Error&) {
    // The recorder may have removed its log between two steps of opening.
    if (state().generation == generation) throw;
    slot.reader = std::make_unique<store::Reader>(file_.path, file_.name);
  }
}

}  // namespace tickline::server
