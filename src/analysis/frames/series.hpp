#pragma once

// The frames of a set, or the outermost instances of a zone that serve as frames.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/frames/durations.hpp"
#include "store/reader.hpp"

namespace tickline::analysis {

struct FrameSource {
  std::string name;
  std::string path;
  std::optional<FrameSetId> set;  // None: a zone.
  std::vector<bool> sites;        // For each site, whether it is that zone.
  // Of a zone: read only a few blocks around this time. Indexes then count from the first of them.
  std::optional<Nanos> near_ns;
};

FrameSource source_of(const store::Catalog& catalog, FrameSetId set);
// Every set, or those whose name or full name is this. Throws if a name fits none.
std::vector<FrameSource> sets_named(const store::Catalog& catalog,
                                    const std::optional<std::string>& name);
// By its name or its full name. Throws if no zone has it.
FrameSource zone_named(const store::Catalog& catalog, const std::string& name);

struct SeriesFrame {
  std::int64_t index = 0;
  Nanos start_ns = 0;
  Nanos duration_ns = 0;
  std::optional<TrackId> track;
  std::uint32_t depth = 0;  // Of a zone.

  Nanos end_ns() const { return saturating_add(start_ns, duration_ns); }
};

using FrameVisitor = std::function<void(const SeriesFrame&)>;

// In time order, from the capture. Unfinished zones are left out.
void read_frames(store::Reader& reader, const FrameSource& source, const FrameVisitor& visit);

struct Budget {
  enum class Origin { kOption, kProgram, kMedian };

  Nanos limit_ns = 0;
  Origin origin = Origin::kMedian;

  bool is_broken_by(const SeriesFrame& frame) const { return frame.duration_ns > limit_ns; }
};

// All the frames of a source. It holds up to `held_limit` of them, and reads a longer series again
// for each pass.
class FrameSeries {
 public:
  FrameSeries(store::Reader& reader, FrameSource source,
              std::size_t held_limit = std::size_t{1} << 21);

  const FrameSource& source() const { return source_; }
  const Durations& durations() const { return durations_; }
  Nanos median_ns() const { return median_ns_; }
  // The one that was asked for, or else the program's, or else twice the median.
  Budget budget(std::optional<Nanos> asked_ns) const;
  // In time order.
  void for_each(const FrameVisitor& visit) const;

 private:
  store::Reader* reader_;
  FrameSource source_;
  std::vector<SeriesFrame> held_;
  Durations durations_;
  Nanos median_ns_ = 0;
};

}  // namespace tickline::analysis
