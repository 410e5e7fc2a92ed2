#pragma once

#include "formats/chrome/directory.hpp"
#include "formats/export/notes.hpp"

namespace tickline::formats::chrome {

enum class Restored {
  kNo,  // It is an ordinary event.
  kDefinition,
  kEvent,
  kNoRoom,  // In the directory.
};

// Delivers what `tickline export` had to dress as something else: frames, links, gaps, the kinds of
// plots, and what the capture lacked.
Restored restore(const Event& event, const Notes& notes, Directory& directory, Sink& sink);

}  // namespace tickline::formats::chrome
