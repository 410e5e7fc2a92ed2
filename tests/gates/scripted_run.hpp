#pragma once

#include <functional>
#include <memory>
#include <string>

#include "store/writer.hpp"

namespace tickline::test {

inline constexpr Nanos kUs = 1000;
inline constexpr Nanos kMs = 1000 * kUs;

// Writes the capture of a program with one thread, whose zones follow one another.
class ScriptedRun {
 public:
  explicit ScriptedRun(const std::string& path);

  store::Writer& writer() { return *writer_; }
  Nanos now_ns() const { return now_ns_; }

  void zone(const Site& site, Nanos duration_ns);
  // Of the set "render". It lasts as long as its zones, and at least `least_ns`.
  void frames(int count, Nanos least_ns, const std::function<void(int index)>& body);
  PlotId stat(const std::string& name, PlotKind kind, PlotUnit unit = PlotUnit::kNumber);
  // For the current frame.
  void set(PlotId stat, Number value) { writer_->add_plot_sample(stat, frame_start_ns_, value); }
  void drop_events();

  ProcessId process{};
  TrackId track{};

 private:
  std::unique_ptr<store::Writer> writer_;
  FrameSetId set_{};
  std::int64_t next_frame_ = 0;
  Nanos frame_start_ns_ = 0;
  Nanos now_ns_ = 0;
};

// Returns the path.
std::string write_run(const std::string& path, const std::function<void(ScriptedRun&)>& script);

}  // namespace tickline::test
