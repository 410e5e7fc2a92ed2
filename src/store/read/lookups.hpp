#pragma once

// Small answers that take about the same time in a capture of any size.

#include <optional>

#include "store/read/zones.hpp"

namespace tickline::store {

struct OwnedMessage {
  std::int64_t id = 0;
  TrackId track{};
  Nanos time_ns = 0;
  Severity severity{};
  bool is_marker = false;
  std::string path;
  std::string text;
};

std::optional<OwnedMessage> message_by_id(Reader& reader, std::int64_t id);

struct MessagePage {
  std::int64_t total = 0;
  std::vector<OwnedMessage> first;  // In time order.
};

MessagePage first_messages(Reader& reader, const Selection& selection, std::size_t limit);

// The last frame that starts before the time, or the first that starts at or after it.
std::optional<Frame> frame_before(Reader& reader, FrameSetId set, Nanos time_ns);
std::optional<Frame> frame_from(Reader& reader, FrameSetId set, Nanos time_ns);

}  // namespace tickline::store
