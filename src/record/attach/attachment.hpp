#pragma once

// The recorder's side of wire/attach.h.

#include <optional>
#include <string>

#include "model/events.hpp"
#include "record/local/listener.hpp"

namespace tickline::record {

struct AttachOptions {
  pid_t pid = 0;
  std::optional<Nanos> duration_ns;  // Else until a signal, or the end of the process.
};

// A process that has agreed to be recorded. Until this ends, it turns other recorders away.
class Attachment {
 public:
  // Throws an Error that says why the process cannot be recorded.
  explicit Attachment(pid_t pid);

  // The process records from now until the greeting's connection is closed. Throws a LaunchError.
  Greeting begin(bool lossless, const std::string& group_rules);

 private:
  pid_t pid_;
  FileDescriptor connection_;
};

}  // namespace tickline::record
