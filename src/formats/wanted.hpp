#pragma once

namespace tickline::formats {

// An importer may leave out what is not wanted. That is only for a capture that no user keeps.
struct Wanted {
  bool thread_states = true;  // They are most of a Go trace.
};

}  // namespace tickline::formats
