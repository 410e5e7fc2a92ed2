#pragma once

#include <map>

#include "record/decode/process_context.hpp"

namespace tickline::record {

// One process's plots and stats. Those calls that return a bool return false on damage.
class Series {
 public:
  explicit Series(ProcessContext& context) : context_(context) {}

  bool add(const TlPlotRecord& record, Nanos time_ns);
  // Of a zone of a plotted site.
  void add_duration(std::uint32_t site, Nanos start_ns, Nanos duration_ns);

  // A stat's value waits for its frame, which gives it its time.
  bool add(const TlStatRecord& record);
  void add_frame(const Frame& frame);
  void note_last_value(std::uint32_t stat, const TlStatValue& value);
  // A stat that no frame told gets one sample, at this time.
  void finish(Nanos time_ns);

 private:
  struct Plotted {
    PlotId id{};
    std::optional<Nanos> last_ns;
  };
  struct Value {
    std::uint32_t stat;
    TlStatValue value;
  };

  std::optional<Number> convert(std::uint32_t unit, Number value, Nanos time_ns,
                                Plotted& plotted) const;
  PlotId stat_plot(std::uint32_t stat, std::optional<FrameSetId> set, bool may_have_pool = true);
  void add_value(const Value& value, std::optional<FrameSetId> set, Nanos time_ns);

  ProcessContext& context_;
  std::unordered_map<std::uint32_t, Plotted> plots_;                 // By definition.
  std::unordered_map<std::uint32_t, PlotId> calls_;                  // Of the stats that are times.
  std::map<std::pair<std::string, std::string>, PlotId> durations_;  // By group and name.
  std::map<std::pair<FrameSetId, std::int64_t>, std::vector<Value>> waiting_;
  std::vector<Value> last_values_;
  std::optional<TimeRange> all_frames_;
  std::optional<FrameSetId> followed_set_;  // Known from the first value.
  std::map<FrameSetId, Nanos> ends_ns_;
};

}  // namespace tickline::record
