#pragma once

#include <array>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "reports/report.hpp"
#include "server/capture_watch.hpp"
#include "store/reader.hpp"

namespace tickline::server {

struct CaptureFile {
  std::string path;
  std::string name;           // Stands for it in errors.
  bool is_temporary = false;  // It may be removed as soon as the pool exists.
};

// Runs queries on a few Readers, each on one thread at a time and on the capture as it is now.
class ReaderPool {
 public:
  // Each has Readers of its own, so analysis never holds up drawing.
  enum class Work { kDrawing, kAnalysis };

  // Throws if the capture cannot be read.
  explicit ReaderPool(CaptureFile file);

  const std::string& path() const { return file_.path; }
  // Without its folder.
  std::string short_name() const;
  CaptureState state() { return watch_.look(); }

  // Waits for a Reader. Throws HttpError if too many wait already, or once is_abandoned() holds.
  reports::Answer run(Work work, const reports::Query& query,
                      const std::function<bool()>& is_abandoned);

 private:
  struct Slot {
    std::unique_ptr<store::Reader> reader;
    std::int64_t generation = 0;
  };
  struct Queue {
    std::vector<Slot> free;  // The last is the warmest.
    int waiting = 0;
    std::condition_variable freed;
  };

  Slot take(Queue& queue, const std::function<void()>& check_wanted);
  void give_back(Queue& queue, Slot slot);
  void refresh(Slot& slot);

  CaptureFile file_;
  CaptureWatch watch_;
  std::mutex mutex_;
  std::array<Queue, 2> queues_;
};

}  // namespace tickline::server
