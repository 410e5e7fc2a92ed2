#pragma once

#include <memory>

#include "store/read/zones.hpp"
#include "store/writer.hpp"
#include "support/property.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {

// A capture in the making, with threads "t0", "t1" and so on. Its times are capture times.
class Scene {
 public:
  static constexpr ProcessId kProcess{0};

  Scene(std::uint32_t threads, Nanos duration_ns, std::size_t block_rows = 8192)
      : threads_(threads),
        duration_ns_(duration_ns),
        writer_(store::Writer::create(
            path(), {.mode = store::WriteMode::kScratch, .tuning = {.block_rows = block_rows}})) {
    writer_->add_process({"1", "game"});
    for (std::uint32_t id = 0; id < threads; ++id)
      writer_->add_track({.tid = std::to_string(id + 1), .name = "t" + std::to_string(id)});
    for (const Nanos time_ns : {Nanos{0}, duration_ns}) writer_->add_message({{}, time_ns}, {});
  }

  store::Writer* operator->() { return writer_.get(); }
  std::string path() const { return folder_.file("scene.tickline"); }

  // Finishes the capture.
  store::Reader& reader() {
    if (reader_) return *reader_;
    writer_->finish();
    reader_ = std::make_unique<store::Reader>(path());
    return *reader_;
  }

  store::Selection random_selection(Dice& dice) const {
    store::Selection selection;
    const Nanos from_ns = dice.between(0, duration_ns_);
    if (dice.one_in(2)) selection.range.from_ns = from_ns;
    if (dice.one_in(2)) selection.range.to_ns = dice.between(from_ns, duration_ns_);
    if (dice.one_in(2)) return selection;
    selection.tracks.emplace();
    for (std::uint32_t id = 0; id < threads_; ++id) {
      if (dice.one_in(2)) selection.tracks->push_back(TrackId{id});
    }
    return selection;
  }

 private:
  TempFolder folder_;
  std::uint32_t threads_;
  Nanos duration_ns_;
  std::unique_ptr<store::Writer> writer_;
  std::unique_ptr<store::Reader> reader_;
};

}  // namespace tickline::test
