#include "formats/chrome/reading.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <vector>

#include "formats/chrome/event_order.hpp"
#include "formats/chrome/event_parser.hpp"

namespace tickline::formats::chrome {
namespace {

constexpr std::size_t kBatchBytes = 128U << 10;

// The texts of events, one after the other and then padding.
struct Batch {
  struct Item {
    std::size_t bytes;
    std::int64_t position;
  };

  std::string text;
  std::vector<Item> items;
};

// Threads take turns at finding a batch, and each parses and sorts its own.
class Reading {
 public:
  Reading(EventFinder& finder, SortedEvents& events) : finder_(finder), events_(events) {}

  void work(const std::function<void()>& on_batch) {
    try {
      parse_batches(on_batch);
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

 private:
  bool take(Batch& batch) {
    batch.text.clear();
    batch.items.clear();
    const std::lock_guard lock(mutex_);
    while (batch.text.size() < kBatchBytes && !failed_) {
      const std::optional<EventText> event = finder_.next();
      if (!event) break;
      batch.text += event->json;
      batch.items.push_back({event->json.size(), event->position});
    }
    batch.text.append(FieldReader::kPaddingBytes, ' ');
    return !batch.items.empty();
  }

  void parse_batches(const std::function<void()>& on_batch) {
    TimelineFeeder timeline(events_.timeline);
    HalvesFeeder halves(events_.halves);
    Problems problems;
    EventParser parser(problems);
    Nanos last_time_ns = -kMaxTime;
    Event event;
    for (Batch batch; take(batch); on_batch()) {
      const char* text = batch.text.data();
      for (const Batch::Item& item : batch.items) {
        const EventText event_text{{text, item.bytes}, item.position};
        text += item.bytes;
        if (!parser.parse(event_text, event)) continue;
        if (event.kind != Kind::kMetadata) last_time_ns = std::max(last_time_ns, event.end_ns);
        if (HalvesFeeder::takes(event)) {
          halves.add(event);
        } else {
          timeline.add(event);
        }
      }
    }
    timeline.finish();
    halves.finish();
    const std::lock_guard lock(mutex_);
    events_.problems.add(problems);
    events_.last_time_ns = std::max(events_.last_time_ns, last_time_ns);
  }

  EventFinder& finder_;
  SortedEvents& events_;
  std::mutex mutex_;
  std::atomic<bool> failed_ = false;
};

}  // namespace

void read_events(EventFinder& finder, SortedEvents& events, const std::function<void()>& on_batch) {
  Reading reading(finder, events);
  // If no thread can be started, this runs in get() and finds nothing left to do.
  auto second =
      std::async(std::launch::async | std::launch::deferred, [&] { reading.work([] {}); });
  reading.work(on_batch);
  second.get();
}

}  // namespace tickline::formats::chrome
