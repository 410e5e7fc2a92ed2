#pragma once

#include <optional>
#include <string>

#include "formats/chrome/event.hpp"
#include "formats/chrome/event_finder.hpp"
#include "formats/chrome/fields.hpp"
#include "formats/chrome/problems.hpp"

namespace tickline::formats::chrome {

// Nothing if the phase is not supported.
std::optional<Kind> kind_of_phase(char phase);
bool needs_id(Kind kind);

// Gives the fields of one event their meaning. It remembers nothing of earlier events, so threads
// can share a file between them.
class EventParser {
 public:
  explicit EventParser(Problems& problems) : problems_(problems) {}

  // The text needs FieldReader's padding. Returns false if there is nothing to keep, and notes why
  // unless that is harmless. The event lasts until the next call.
  bool parse(const EventText& text, Event& event);

 private:
  const Fields* read_fields(const EventText& text);
  bool interpret(const Fields& fields, Event& event);
  void set_texts(const Fields& fields, Event& event);
  bool skip(Problem problem, const Event& event, char phase = '\0');

  Problems& problems_;
  FieldReader reader_;
  std::string repaired_;
  std::string counter_name_;
};

}  // namespace tickline::formats::chrome
