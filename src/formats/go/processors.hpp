#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/sink.hpp"

namespace tickline::formats::go {

// The collector's work on a processor nests in this order, inside the run of a goroutine.
enum class Layer : std::uint8_t { kWorker, kAssist, kSweep };

struct Work {
  SiteId site{};
  std::optional<PauseKind> pause;
  bool is_dedicated = false;
};

// The zones and pauses of one processor.
class ProcessorTrack {
 public:
  ProcessorTrack(Sink& sink, TrackId track) : sink_(sink), track_(track) {}

  TrackId track() const { return track_; }

  // Replaces what the layer holds. `since_ns` is before `now_ns` for what predates the trace.
  void begin(Layer layer, const Work& work, Nanos since_ns, Nanos now_ns);
  void end(Layer layer, Nanos now_ns);

  void begin_run(SiteId site, Nanos now_ns);
  // Only now is it known why the run ends, and perhaps what ran. A sweep goes on.
  void end_run(SiteId site, TextId label, Nanos now_ns);

  // Delivers what it can.
  void flush();
  void finish(Nanos now_ns);

 private:
  static constexpr std::size_t kLayers = 3;

  struct Held {
    Work work;
    Nanos since_ns = 0;
  };

  // A zone that a change outside it would cross is split in two.
  void close_from(std::size_t layer, Nanos now_ns);
  void open_from(std::size_t layer, Nanos now_ns);
  void deliver();

  Sink& sink_;
  TrackId track_;
  std::array<std::optional<Held>, kLayers> layers_;
  std::vector<ZoneEvent> events_;
  std::optional<std::size_t> run_begin_;  // In `events_`.
  Nanos last_ns_ = 0;
};

}  // namespace tickline::formats::go
