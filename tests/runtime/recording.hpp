#pragma once

#include <gmock/gmock.h>

#include "record/recorder.hpp"
#include "support/memory_sink.hpp"
#include "support/paths.hpp"

namespace tickline::test {

inline std::string program(const std::string& name) {
  return binary_path("test_programs/" + name);
}

// A real process, recorded into memory.
struct Recording : MemorySink {
  explicit Recording(std::vector<std::string> command, record::RecordOptions options = {}) {
    options.command = std::move(command);
    result = record::Recorder(options).run(*this);
    EXPECT_EQ(result.failure.value_or(""), "");
  }

  // Each zone as "name", behind a dot for each level of depth, with "!" if it is unfinished.
  std::vector<std::string> outline() const {
    std::vector<std::string> lines;
    lines.reserve(zones.size());
    for (const Zone& zone : zones) {
      lines.push_back(std::string(zone.depth, '.') + zone.name + (zone.finished ? "" : "!"));
    }
    return lines;
  }

  std::int64_t finished(std::string_view name) const {
    std::int64_t count = 0;
    for (const Zone& zone : zones) count += zone.finished && zone.name == name ? 1 : 0;
    return count;
  }

  std::int64_t dropped_events() const {
    std::int64_t count = 0;
    for (const Gap& gap : gaps) count += gap.dropped_events;
    return count;
  }

  std::vector<std::string> message_texts() const {
    std::vector<std::string> lines;
    lines.reserve(messages.size());
    for (const StoredMessage& message : messages) lines.push_back(message.text);
    return lines;
  }

  record::RecordResult result;
};

}  // namespace tickline::test
