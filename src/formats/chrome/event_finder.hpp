#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/chrome/problems.hpp"
#include "formats/input/input.hpp"
#include "formats/json/scan.hpp"

namespace tickline::formats::chrome {

struct EventText {
  std::string_view json;
  std::int64_t position = 0;
};

// Walks the structure of a trace, or of several in a row, and picks out the text of each event.
class EventFinder {
 public:
  EventFinder(Input& input, Problems& problems) : input_(input), problems_(problems) {}

  // The text is valid until the next call. Returns nothing at the end of the input.
  std::optional<EventText> next();

  // These are for the end of the input.
  bool found_event_list() const { return found_event_list_; }
  bool was_cut_off() const { return was_cut_off_; }

 private:
  enum class Place {
    kOutside,  // Before or after a document.
    kKeys,     // In the object that holds "traceEvents".
    kEvents,
    kLost,  // After a broken event.
    kEnd,
  };

  void step_outside();
  void step_through_keys();
  std::optional<EventText> step_through_events();
  std::optional<EventText> step_while_lost();

  // Consumes spaces and commas, and returns the byte after them.
  std::optional<char> skip_separators();
  bool is_at_bare_event();
  Scan scan_event();
  EventText take_event(std::size_t bytes);
  void lose_event(const Scan& scan);
  void pass_over(const Scan& scan, std::size_t bytes);
  void end(bool cut_off);
  std::int64_t position() const { return static_cast<std::int64_t>(input_.offset()); }

  Input& input_;
  Problems& problems_;
  Place place_ = Place::kOutside;
  bool in_object_ = false;
  bool found_event_list_ = false;
  bool was_cut_off_ = false;

  // While lost:
  bool in_trailing_text_ = false;
  char last_byte_ = 0;  // The last that is not a space. A line break cancels a colon.
  std::optional<std::int64_t> unclosed_position_;  // Of an event that runs to the end of the input.
  std::uint64_t rescanned_bytes_ = 0;
};

}  // namespace tickline::formats::chrome
