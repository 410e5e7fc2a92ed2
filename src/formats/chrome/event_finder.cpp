#include "formats/chrome/event_finder.hpp"

#include <string>
#include <utility>

#include "formats/chrome/limits.hpp"

namespace tickline::formats::chrome {
namespace {

constexpr std::size_t kLookAheadBytes = 64U << 10;

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool has_event_list(std::string_view object) {
  constexpr std::string_view kKey = "\"traceEvents\"";
  for (std::size_t at = object.find(kKey); at != std::string_view::npos;
       at = object.find(kKey, at + 1)) {
    const std::size_t next = object.find_first_not_of(" \t\r\n", at + kKey.size());
    if (next == std::string_view::npos || object[next] == ':') return true;
  }
  return false;
}

bool looks_like_event(std::string_view object) {
  return contains(object, "\"ph\"") && !has_event_list(object);
}

// A program that crashes can leave zeros where its file was not yet written.
bool is_filler(char byte) {
  return is_json_space(byte) || byte == '\0';
}

bool starts_with_key(std::string_view object) {
  const std::size_t quote = object.find_first_not_of(" \t\r\n", 1);
  return quote < object.size() - 1 && object[quote] == '"' && object[quote + 1] >= 'a' &&
         object[quote + 1] <= 'z';
}

// Whether the bracket that starts the text is followed by what may follow a value in an object.
bool may_end_value(std::string_view text) {
  const std::size_t next = text.find_first_not_of(" \t\r\n", 1);
  return next == std::string_view::npos || text[next] == ',' || text[next] == '}' ||
         text[next] == '\0';
}

// Whether the text after a key shows a string or a list that holds something.
bool starts_with_content(std::string_view text) {
  const std::size_t open = text.find_first_not_of(" \t\r\n");
  if (open == std::string_view::npos || (text[open] != '"' && text[open] != '[')) return false;
  const std::size_t first = text.find_first_not_of(" \t\r\n", open + 1);
  return first != std::string_view::npos && text[first] != '"' && text[first] != ']';
}

}  // namespace

std::optional<EventText> EventFinder::next() {
  while (place_ != Place::kEnd) {
    if (place_ == Place::kOutside) {
      step_outside();
    } else if (place_ == Place::kKeys) {
      step_through_keys();
    } else if (auto event = place_ == Place::kEvents ? step_through_events() : step_while_lost()) {
      return event;
    }
  }
  return std::nullopt;
}

void EventFinder::step_outside() {
  const std::optional<char> byte = skip_separators();
  if (!byte) return end(false);
  if (*byte != '[' && *byte != '{') {
    // A stray bracket may have ended the trace too early, so the search for events goes on.
    problems_.note(Problem::kTrailingText, position());
    in_trailing_text_ = true;
    last_byte_ = 0;
    place_ = Place::kLost;
    return;
  }
  in_object_ = *byte == '{' && !is_at_bare_event();
  if (in_object_ || *byte == '[') input_.consume(1);
  found_event_list_ |= !in_object_;
  place_ = in_object_ ? Place::kKeys : Place::kEvents;
}

// Some programs write events one to a line, with nothing around them.
bool EventFinder::is_at_bare_event() {
  const auto head = [this] { return input_.peek(kLookAheadBytes).substr(0, kLookAheadBytes); };
  // This spares scanning far into an ordinary trace.
  if (scan_object(head()).outcome != Scan::Outcome::kWhole && has_event_list(head())) return false;
  const Scan scan = scan_event();
  if (scan.outcome == Scan::Outcome::kWhole)
    return looks_like_event(input_.peek().substr(0, scan.bytes));
  return looks_like_event(head());
}

void EventFinder::step_through_keys() {
  const std::optional<char> byte = skip_separators();
  if (!byte) return end(true);
  if (byte == '}') {
    input_.consume(1);
    place_ = Place::kOutside;
    return;
  }
  std::string key;
  if (byte == '"' && (!skip_string(input_, key) || !skip_separators())) return end(true);
  if (byte != '"' || !input_.peek().starts_with(':')) {
    if (!found_event_list_) return end(false);
    // A stray bracket may have closed the list too early.
    if (byte == '{') {
      place_ = Place::kEvents;
    } else {
      lose_event({Scan::Outcome::kBroken, 1});
    }
    return;
  }
  input_.consume(1);
  if (key == "traceEvents" && skip_separators() == '[') {
    input_.consume(1);
    found_event_list_ = true;
    place_ = Place::kEvents;
    return;
  }
  if ((key == "samples" || key == "systemTraceEvents") && starts_with_content(input_.peek(256))) {
    problems_.note(Problem::kIgnoredSection, position());
  }
  if (!skip_value(input_)) end(true);
}

std::optional<EventText> EventFinder::step_through_events() {
  const std::optional<char> byte = skip_separators();
  if (byte == '{') {
    const Scan scan = scan_event();
    if (scan.outcome == Scan::Outcome::kWhole) return take_event(scan.bytes);
    lose_event(scan);
  } else if (!byte) {
    // The format lets a bare array go without its ']'.
    end(in_object_);
  } else if (byte == ']' && (!in_object_ || may_end_value(input_.peek(256)))) {
    input_.consume(1);
    place_ = in_object_ ? Place::kKeys : Place::kOutside;
  } else {
    lose_event({Scan::Outcome::kBroken, 1});
  }
  return std::nullopt;
}

// Quotes and brackets cannot be trusted here, so it tries every '{' that is not a key's value.
std::optional<EventText> EventFinder::step_while_lost() {
  const std::string_view text = input_.peek();
  if (text.empty()) {
    const std::string_view proper_ends = in_object_ ? "}" : "]},";
    end(!in_trailing_text_ && (unclosed_position_ || !contains(proper_ends, {&last_byte_, 1})));
    return std::nullopt;
  }
  std::size_t passed = 0;
  for (; passed < text.size() && (text[passed] != '{' || last_byte_ == ':'); ++passed) {
    if (!is_filler(text[passed]) || (text[passed] == '\n' && last_byte_ == ':')) {
      last_byte_ = text[passed];
    }
  }
  input_.consume(passed);
  if (passed == text.size()) return std::nullopt;

  const Scan scan = scan_event();
  const std::string_view scanned = input_.peek().substr(0, scan.bytes);
  if (scan.outcome == Scan::Outcome::kWhole && looks_like_event(scanned)) {
    if (const auto broken = std::exchange(unclosed_position_, std::nullopt)) {
      problems_.note(Problem::kBrokenJson, *broken);
    }
    in_trailing_text_ = false;
    place_ = Place::kEvents;
    return take_event(scan.bytes);
  }
  if (scan.outcome != Scan::Outcome::kWhole && starts_with_key(scanned)) {
    lose_event(scan);
  } else {
    const std::size_t bytes = scan.outcome == Scan::Outcome::kWhole ? scan.bytes : 1;
    last_byte_ = scanned[bytes - 1];
    pass_over(scan, bytes);
  }
  return std::nullopt;
}

std::optional<char> EventFinder::skip_separators() {
  for (std::string_view text = input_.peek(); !text.empty(); text = input_.peek()) {
    if (text[0] != ',' && !is_filler(text[0])) return text[0];
    input_.consume(1);
  }
  return std::nullopt;
}

Scan EventFinder::scan_event() {
  return scan_object(input_, kMaxEventBytes);
}

EventText EventFinder::take_event(std::size_t bytes) {
  const EventText event{input_.peek().substr(0, bytes), position()};
  input_.consume(bytes);
  return event;
}

void EventFinder::lose_event(const Scan& scan) {
  if (scan.outcome == Scan::Outcome::kBroken) {
    problems_.note(Problem::kBrokenJson, position());
  } else if (scan.bytes == kMaxEventBytes) {
    problems_.note(Problem::kHugeEvent, position());
  } else if (!unclosed_position_) {
    // This is the cut, unless a whole event turns up inside it.
    unclosed_position_ = position();
  }
  place_ = Place::kLost;
  last_byte_ = input_.peek()[0];
  pass_over(scan, 1);
}

// The rest of what was scanned may hold good events, and is scanned again. A budget keeps that from
// taking quadratic time.
void EventFinder::pass_over(const Scan& scan, std::size_t bytes) {
  if (rescanned_bytes_ > 2 * (input_.offset() + kMaxEventBytes)) bytes = scan.bytes;
  rescanned_bytes_ += scan.bytes - bytes;
  input_.consume(bytes);
}

void EventFinder::end(bool cut_off) {
  place_ = Place::kEnd;
  was_cut_off_ = cut_off;
}

}  // namespace tickline::formats::chrome
