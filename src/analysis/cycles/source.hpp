#pragma once

// Where a loop's wake-ups come from: the program's own reports, or the starts of a zone.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/frames/series.hpp"
#include "model/activity.hpp"

namespace tickline::analysis {

struct LoopSource {
  std::string name;
  std::string path;
  std::optional<LoopId> loop;  // None: a zone, which the rest describes.

  FrameSource zone;
  std::optional<std::vector<TrackId>> tracks;  // Ascending. None: all.
  Nanos period_ns = 0;
  bool is_period_median = false;
};

LoopSource source_of(const store::Catalog& catalog, LoopId loop);
// Every recorded loop, or those whose name or full name is this. Throws if a name fits none.
std::vector<LoopSource> loops_named(const store::Catalog& catalog,
                                    const std::optional<std::string>& name);
// The outermost instances of a zone. Without a period it takes the median time between their
// starts. Throws if no zone has the name.
LoopSource zone_as_loop(store::Reader& reader, const std::string& name,
                        std::optional<Nanos> period_ns,
                        std::optional<std::vector<TrackId>> tracks = std::nullopt);

// In time order, until `visit` returns false.
void read_loop(store::Reader& reader, const LoopSource& source,
               const std::function<bool(const LoopEvent&)>& visit);

// The times in which some of a loop's events may be missing: the gaps of its process as a whole and
// those of its thread, or of any thread if it changes threads.
class LoopGaps {
 public:
  LoopGaps(store::Reader& reader, const LoopSource& source);

  bool touch(Nanos first_ns, Nanos last_ns) const {
    return !gaps_.empty() && search(first_ns, last_ns);
  }

 private:
  bool search(Nanos first_ns, Nanos last_ns) const;

  std::vector<std::pair<Nanos, Nanos>> gaps_;  // Closed intervals: apart, and ascending.
};

}  // namespace tickline::analysis
