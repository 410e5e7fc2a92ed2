#pragma once

// The calls of a Sink as bytes. They never leave this process, so they are trusted.

#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "model/events.hpp"

namespace tickline::record {

// Each is followed by what its comment names, or else by the event's struct.
enum class LogEntry : std::uint8_t {
  // A page starts each track and running total with one of these two, so it needs no earlier page.
  kOpenZones,     // A track and a count; for each its start, site, label and attributes.
  kEarlierTotal,  // A plot and a Number.

  kZones,           // A track, a count and a time; for each a time step, a ZoneCode, any label.
  kZoneAttributes,  // A track and attributes.
  kZoneLabel,       // A track and a text.
  kTrackEnd,        // A track and a time.
  kSpan,            // With attributes, as are the next two.
  kStep,
  kMessage,  // The struct without its texts, then those.
  kLink,
  kSample,  // A plot, a time and a Number.
  kFrame,
  kLockEvent,
  kThreadSlice,
  kStackSample,  // Then a count, and the symbols of its stack from the outermost.
  kAllocation,
  kPause,
  kLoopEvent,
  kGap,
};

// A begin is kFirstBegin + 2 * site, plus 1 if a label follows.
enum ZoneCode : std::uint8_t { kZoneEnd, kZoneCut, kFirstBegin };

class PageWriter {
 public:
  std::size_t size_bytes() const { return size_bytes_; }
  std::string_view bytes() const { return {space_.data(), size_bytes_}; }
  void cut_to(std::size_t size_bytes) { size_bytes_ = size_bytes; }

  template <typename... Values>
  PageWriter& plain(const Values&... values) {
    static_assert((std::is_trivially_copyable_v<Values> && ...));
    (append({reinterpret_cast<const char*>(&values), sizeof values}), ...);
    return *this;
  }
  PageWriter& number(std::uint64_t value) {
    char* const first = room(kMaxNumberBytes);
    char* next = first;
    for (; value >= 0x80; value >>= 7) *next++ = static_cast<char>(value | 0x80);
    *next++ = static_cast<char>(value);
    size_bytes_ += next - first;
    return *this;
  }
  PageWriter& text(std::string_view text) { return number(text.size()).append(text); }
  PageWriter& append(std::string_view bytes) {
    if (!bytes.empty()) std::memcpy(room(bytes.size()), bytes.data(), bytes.size());
    size_bytes_ += bytes.size();
    return *this;
  }
  // Lists may be put one after another; end_attributes() ends the whole.
  PageWriter& attributes(std::span<const Attribute> attributes);
  PageWriter& end_attributes() { return number(0); }

 private:
  static constexpr std::size_t kMaxNumberBytes = 10;

  char* room(std::size_t bytes) {
    if (size_bytes_ + bytes > space_.size()) space_.resize(2 * (size_bytes_ + bytes));
    return space_.data() + size_bytes_;
  }

  std::vector<char> space_;
  std::size_t size_bytes_ = 0;
};

// Its texts point into the page.
class PageReader {
 public:
  explicit PageReader(std::string_view bytes) : rest_(bytes) {}

  bool is_done() const { return rest_.empty(); }

  template <typename Value>
  Value plain() {
    Value value;
    std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    return value;
  }
  std::uint64_t number() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
  }
  std::string_view text() { return take(number()); }
  // Adds to those that are there.
  void attributes(std::vector<Attribute>& into);

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken(rest_.data(), count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace tickline::record
