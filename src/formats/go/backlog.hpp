#pragma once

#include <string>

#include "model/sink.hpp"

namespace tickline::formats::go {

// What one goroutine's track has yet to get, in about five bytes an event. The store holds a
// limited number of rows for all tracks together: fed in turns, 100,000 goroutines would each get
// blocks of two or three.
class Backlog {
 public:
  Backlog() = default;
  explicit Backlog(Nanos since_ns)
      : added_ns_(since_ns), delivered_ns_(since_ns), slices_end_ns_(since_ns) {}

  // Times never fall. A slice starts where the one before it ended.
  void add_slice(ThreadState state, Nanos end_ns, std::uint32_t processor);
  // Task 0 is none.
  void add_zone_event(const ZoneEvent& event, std::uint64_t task);

  std::size_t held_bytes() const { return bytes_.capacity() - std::string().capacity(); }
  // Frees its memory too.
  void deliver(Sink& sink, TrackId track);

 private:
  template <typename... Numbers>
  void add(std::uint8_t kind, Nanos time_ns, Numbers... numbers);

  std::string bytes_;
  Nanos added_ns_ = 0;
  Nanos delivered_ns_ = 0;
  Nanos slices_end_ns_ = 0;  // Of those delivered.
};

}  // namespace tickline::formats::go
