#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <thread>

#include "model/sink.hpp"
#include "record/decode/function_filter.hpp"
#include "record/kernel/kernel_source.hpp"
#include "record/packet_queue.hpp"

namespace tickline::record {

// Decodes a queue and the kernel's events into a sink, and commits twice a second. Nobody else may
// use the sink meanwhile.
class DecodingThread {
 public:
  struct Options {
    bool commits_without_news = false;
    FunctionFilter functions;
  };

  DecodingThread(PacketQueue& queue, KernelSource& kernel, Sink& sink, Options options);
  DecodingThread(const DecodingThread&) = delete;
  DecodingThread& operator=(const DecodingThread&) = delete;
  ~DecodingThread() { finish(); }

  // Closes the queue and waits until it is empty.
  void finish();
  // Why it stopped early, as when the disk is full.
  std::optional<std::string> failure() const;

 private:
  void run(KernelSource& source, Sink& sink);

  PacketQueue& queue_;
  const Options options_;
  std::string failure_;
  std::atomic<bool> has_failed_ = false;
  std::thread thread_;
};

}  // namespace tickline::record
