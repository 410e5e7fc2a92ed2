#pragma once

#include <memory>

#include "store/read/zones.hpp"
#include "store/writer.hpp"
#include "support/memory_sink.hpp"
#include "support/property.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {

// The same random events in a real capture and in its obvious twin. The writer's limits are so
// small that a few hundred zones cross blocks, stretches and levels. Some captures are finished,
// and the others are read while they grow.
class RandomCapture {
 public:
  RandomCapture(Dice& dice, int size);

  store::Reader& reader() { return *reader_; }
  const MemorySink& twin() const { return twin_; }
  // Worked out from the twin alone.
  Nanos capture_time(ProcessId process, Nanos time_ns) const;
  Nanos capture_time(TrackId track, Nanos time_ns) const {
    return capture_time(twin_.tracks[raw(track)].process, time_ns);
  }
  store::Selection random_selection(Dice& dice) const;
  // The finished zones that it holds.
  std::vector<const MemorySink::Zone*> selected(const store::Selection& selection) const;

 private:
  template <typename Call>
  void to_both(Call call) {
    call(*writer_);
    call(twin_);
  }
  static Nanos random_step_ns(Dice& dice);
  void define(Dice& dice);
  void add_zones(Dice& dice, TrackId track);
  void add_other_event(Dice& dice, TrackId track);
  std::vector<Attribute> random_attributes(Dice& dice);
  void define_activity(Dice& dice);
  void add_activity(Dice& dice, TrackId track);
  void add_slice(Dice& dice, TrackId track);
  void note(TrackId track, Nanos time_ns);

  TempFolder folder_;
  MemorySink twin_;
  std::unique_ptr<store::Writer> writer_;
  std::unique_ptr<store::Reader> reader_;
  std::vector<Nanos> now_ns_;
  std::vector<int> depths_;
  std::vector<bool> closed_;
  std::map<TrackId, Nanos> slice_ends_ns_;
  PlotId first_pool_{};
  Nanos origin_ns_ = 0;
  bool any_event_ = false;
};

}  // namespace tickline::test
