#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "formats/chrome/event.hpp"
#include "formats/chrome/problems.hpp"
#include "model/sink.hpp"

namespace tickline::formats::chrome {

// Joins flow events, and zones with a bind_id, into links. Calls come in the timeline's order.
// `zone` is the place that the event binds to, if there is one.
class Flows {
 public:
  Flows(Sink& sink, Problems& problems) : sink_(sink), problems_(problems) {}

  void start(const Event& event, SiteId site, const std::optional<LinkEnd>& zone);
  void step(const Event& event, SiteId site, const std::optional<LinkEnd>& zone);
  void end(const Event& event, const std::optional<LinkEnd>& zone);
  void end_at_next_zone(const Event& event, std::size_t thread);
  // For every zone.
  void begin_zone(const Event& event, SiteId site, std::size_t thread, const LinkEnd& zone);
  void finish();

 private:
  struct Source {
    LinkEnd zone;
    SiteId site;
    bool is_due;  // It is a flow event of its own, and no link has used it yet.
    std::int64_t position;
  };
  struct Target {
    std::uint64_t id;
    std::int64_t position;
    std::optional<LinkEnd> zone;  // Or else the next of the thread.
    std::size_t thread = 0;
    bool is_due = true;  // It is a flow event of its own.
  };
  struct Waiting {
    Source source;
    std::int64_t position;
  };
  using Sources = std::unordered_map<std::uint64_t, Source>;

  Source* find(std::uint64_t id);
  void open(const Event& event, const Source& source);
  void close(std::uint64_t id);
  void arrive(const Event& event, const Target& target);
  void connect(Source& source, const Target& target);
  void forget_early_targets();

  Sink& sink_;
  Problems& problems_;
  // When the first is full it becomes the second, and the old second is given up.
  std::array<Sources, 2> sources_;
  // Ends that found no start. It may yet come at the same time, from another thread.
  std::vector<Target> early_targets_;
  Nanos early_time_ns_ = 0;
  std::unordered_map<std::size_t, std::vector<Waiting>> waiting_by_thread_;
  std::size_t waiting_count_ = 0;
};

}  // namespace tickline::formats::chrome
