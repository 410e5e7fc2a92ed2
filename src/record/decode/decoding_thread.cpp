#include "record/decode/decoding_thread.hpp"

#include <system_error>

#include "record/decode/decoder.hpp"

namespace tickline::record {
namespace {

using namespace std::chrono_literals;
using SteadyClock = std::chrono::steady_clock;

constexpr auto kCommitPeriod = 500ms;
constexpr Nanos kKernelPeriodNs = 50'000'000;

}  // namespace

DecodingThread::DecodingThread(PacketQueue& queue, KernelSource& kernel, Sink& sink,
                               Options options)
    : queue_(queue), options_(std::move(options)) {
  try {
    thread_ = std::thread([this, &kernel, &sink] { run(kernel, sink); });
  } catch (const std::system_error&) {
    failure_ = "cannot start a thread to store the events; see `ulimit -u` and `ulimit -v`";
    has_failed_ = true;
    queue_.abandon();
  }
}

void DecodingThread::finish() {
  queue_.close();
  if (thread_.joinable()) thread_.join();
}

std::optional<std::string> DecodingThread::failure() const {
  return has_failed_ ? std::optional(failure_) : std::nullopt;
}

void DecodingThread::run(KernelSource& source, Sink& sink) {
  try {
    KernelDecoder kernel(source, sink);
    Decoder decoder(sink, source.is_on() ? &kernel : nullptr);
    decoder.filter_functions(options_.functions);
    auto* const holding = dynamic_cast<HoldingSink*>(&sink);
    Batch batch;
    bool has_news = false;
    SteadyClock::time_point next_commit = SteadyClock::now() + kCommitPeriod;
    while (queue_.pop(batch, kCommitPeriod / 4)) {
      decoder.decode(batch);
      kernel.catch_up(monotonic_ns() - kKernelPeriodNs);
      if (holding != nullptr) holding->poll([&] { decoder.tell_open(); });
      has_news = has_news || source.takes_samples() || batch.size_bytes() != 0;
      if ((has_news || options_.commits_without_news) && SteadyClock::now() >= next_commit) {
        kernel.flush();
        decoder.settle_clocks();
        sink.commit();
        has_news = false;
        next_commit = SteadyClock::now() + kCommitPeriod;
      }
    }
    kernel.flush();
    decoder.settle_clocks();
  } catch (const std::exception& error) {
    failure_ = error.what();
    has_failed_ = true;
    queue_.abandon();
  }
}

}  // namespace tickline::record
