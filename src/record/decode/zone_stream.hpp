#pragma once

#include "record/decode/series.hpp"

namespace tickline::record {

// Carries one thread's steps to the sink, and looks after the few zones that need more than that:
// pauses, plotted zones, and those that vanish if they turn out short. A level is 1 for the
// outermost zone.
class ZoneStream {
 public:
  ZoneStream(ProcessContext& context, Series& series, TrackId track)
      : context_(context), series_(series), track_(track) {}

  // They end no watched zone.
  void add_steps(std::span<const ZoneEvent> steps);
  void begin_watched(ZoneEvent step, std::uint32_t level, std::uint32_t site, Nanos min_ns);
  // Of the innermost watched zone, or 0.
  std::uint32_t watched_level() const { return watched_.empty() ? 0 : watched_.back().level; }
  void end_watched(ZoneEvent step);

  // For the innermost zone, which is at this level.
  void set_label(std::uint32_t level, std::string_view text);
  void add_sublabel(std::uint32_t level, std::string_view text);
  void add_attribute(std::uint32_t level, std::string key, std::string_view text);

  // Passes on all that is held back.
  void release();

 private:
  struct Watched {
    std::uint32_t level = 0;
    ZoneEvent begin{};
    std::uint32_t site = 0;
    Nanos min_ns = 0;
    std::optional<std::size_t> held_at;  // While it may still vanish.
    std::uint32_t sublabels = 0;
  };
  // A label, if it has no key, or an attribute.
  struct Note {
    std::size_t steps_before;
    std::uint32_t level;
    std::string key;
    std::string text;
  };

  void pass_on(const Note& note);
  void drop(const Watched& zone, std::size_t held_at);
  void report(const Watched& zone, Nanos end_ns);
  std::span<Watched> maybe_held();
  void release_if_decided(Nanos now_ns);

  ProcessContext& context_;
  Series& series_;
  TrackId track_;
  std::vector<Watched> watched_;
  // None before this one is held, so a deep stack of zones that never end costs no time.
  std::size_t first_held_ = SIZE_MAX;
  // All from the begin of the outermost zone that may still vanish.
  std::vector<ZoneEvent> held_steps_;
  std::vector<Note> held_notes_;
};

}  // namespace tickline::record
