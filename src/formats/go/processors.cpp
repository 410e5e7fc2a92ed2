#include "formats/go/processors.hpp"

#include <algorithm>

namespace tickline::formats::go {
namespace {

constexpr std::size_t kBatchEvents = 1024;
// A run that holds more than this is delivered before its end, and so goes without a label.
constexpr std::size_t kMaxHeldEvents = 1 << 16;

}  // namespace

void ProcessorTrack::begin(Layer layer, const Work& work, Nanos since_ns, Nanos now_ns) {
  close_from(raw(layer), now_ns);
  layers_[raw(layer)] = Held{work, since_ns};
  events_.push_back(ZoneEvent::begin(last_ns_ = std::max(last_ns_, since_ns), work.site));
  open_from(raw(layer) + 1, now_ns);
}

void ProcessorTrack::end(Layer layer, Nanos now_ns) {
  close_from(raw(layer), now_ns);
  layers_[raw(layer)].reset();
  open_from(raw(layer) + 1, now_ns);
  if (events_.size() >= kMaxHeldEvents) deliver();
}

void ProcessorTrack::begin_run(SiteId site, Nanos now_ns) {
  close_from(raw(Layer::kSweep), now_ns);
  run_begin_ = events_.size();
  events_.push_back(ZoneEvent::begin(last_ns_ = now_ns, site));
  open_from(raw(Layer::kSweep), now_ns);
}

void ProcessorTrack::end_run(SiteId site, TextId label, Nanos now_ns) {
  close_from(raw(Layer::kWorker), now_ns);
  layers_[raw(Layer::kWorker)].reset();
  layers_[raw(Layer::kAssist)].reset();
  if (run_begin_) {
    events_[*run_begin_].site = site;
    events_[*run_begin_].label = label;
    run_begin_.reset();
  }
  events_.push_back(ZoneEvent::end(last_ns_ = now_ns));
  open_from(raw(Layer::kSweep), now_ns);
  if (events_.size() >= kBatchEvents) deliver();
}

void ProcessorTrack::close_from(std::size_t layer, Nanos now_ns) {
  for (std::size_t inner = kLayers; inner-- > layer;) {
    if (!layers_[inner]) continue;
    const auto& [work, since_ns] = *layers_[inner];
    events_.push_back(ZoneEvent::end(last_ns_ = now_ns));
    if (!work.pause) continue;
    sink_.add_pause({track_, work.site, since_ns, now_ns, *work.pause, false, work.is_dedicated});
  }
}

void ProcessorTrack::open_from(std::size_t layer, Nanos now_ns) {
  for (; layer < kLayers; ++layer) {
    if (!layers_[layer]) continue;
    layers_[layer]->since_ns = now_ns;
    events_.push_back(ZoneEvent::begin(last_ns_ = now_ns, layers_[layer]->work.site));
  }
}

void ProcessorTrack::flush() {
  if (!run_begin_) deliver();
}

void ProcessorTrack::finish(Nanos now_ns) {
  end(Layer::kSweep, now_ns);
  deliver();
  sink_.close_track(track_, now_ns);
}

void ProcessorTrack::deliver() {
  sink_.add_zone_events(track_, events_);
  events_.clear();
  run_begin_.reset();
}

}  // namespace tickline::formats::go
