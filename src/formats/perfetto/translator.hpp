#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "formats/chrome/event_order.hpp"
#include "formats/chrome/reading.hpp"
#include "formats/perfetto/track_event.hpp"

namespace tickline::formats::perfetto {

// Turns the packets, in the file's order, into Chrome's events.
class Translator {
 public:
  Translator(chrome::SortedEvents& events, chrome::TimelineFeeder& timeline, Tracks& tracks,
             Clocks& clocks)
      : events_(events),
        timeline_(timeline),
        halves_(events.halves),
        tracks_(tracks),
        clocks_(clocks) {}

  void add(const Packet& packet);
  // The timeline's feeder is the caller's to finish.
  void finish();

 private:
  struct Writer {
    Writer(std::size_t& spent_bytes, std::int64_t breaks)
        : sequence(spent_bytes), break_count(breaks) {}

    Sequence sequence;
    std::int64_t break_count;  // The translator's, as of its latest packet.
    // Its latest event on a thread, and whether any are missing since.
    Owner last_thread;
    Nanos last_time_ns = 0;
    std::int64_t last_position = 0;
    bool has_gap = false;
  };
  // Where an event goes.
  struct Place {
    Owner owner;
    bool is_thread = false;
    std::uint64_t track = 0;
    std::string track_name;
  };

  Writer* writer_of(const Packet& packet, const Spot& spot);
  // These return why the event is skipped, or nothing.
  const Cause* add_event(const Packet& packet, std::optional<ClockTime> time, Writer& writer,
                         const Spot& spot);
  const Cause* add_slice(Nanos time_ns, Writer& writer, const Spot& spot);
  const Cause* apply_legacy(const Place& place, chrome::Event& event);

  std::optional<Nanos> time_of(std::optional<ClockTime> time, Sequence& sequence, const Spot& spot);
  Place place_of(const Sequence& sequence, const Spot& spot) const;
  void add_extra_counters(std::optional<Nanos> time_ns, Sequence& sequence, const Spot& spot);
  void add_counter(std::uint64_t track, Number value, std::optional<Nanos> time_ns,
                   Sequence& sequence, const Spot& spot);
  void add_flows(const chrome::Event& carrier, bool is_on_thread, const Spot& spot);
  void close_gap(Writer& writer, Nanos end_ns);
  void emit(const chrome::Event& event);

  chrome::SortedEvents& events_;
  chrome::TimelineFeeder& timeline_;
  chrome::HalvesFeeder halves_;
  Tracks& tracks_;
  Clocks& clocks_;
  std::size_t sequence_bytes_ = 0;
  std::unordered_map<std::uint32_t, Writer> writers_;
  std::int64_t break_count_ = 0;  // How often packets of unknown sequences went missing.
  TrackEvent event_;              // The one at hand.
  std::string counter_args_;
};

}  // namespace tickline::formats::perfetto
