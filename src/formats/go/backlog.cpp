#include "formats/go/backlog.hpp"

#include <array>
#include <utility>

#include "formats/go/wire.hpp"

namespace tickline::formats::go {
namespace {

// An entry is its kind, the step of its time, and its numbers. A slice's kind is its state.
enum Kind : std::uint8_t { kBegin = raw(ThreadState::kInSystemCall) + 1, kEnd, kCut };

}  // namespace

template <typename... Numbers>
void Backlog::add(std::uint8_t kind, Nanos time_ns, Numbers... numbers) {
  std::array<std::uint8_t, 1 + Cursor::kMaxNumberBytes*(1 + sizeof...(numbers))> entry;
  entry[0] = kind;
  const std::uint8_t* end =
      put_numbers(&entry[1], time_ns - std::exchange(added_ns_, time_ns), numbers...);
  bytes_.append(reinterpret_cast<const char*>(entry.data()), end - entry.data());
}

void Backlog::add_slice(ThreadState state, Nanos end_ns, std::uint32_t processor) {
  add(raw(state), end_ns, processor);
}

void Backlog::add_zone_event(const ZoneEvent& event, std::uint64_t task) {
  if (event.is_begin()) return add(kBegin, event.time_ns, event.site, event.label, task);
  add(event.site == ZoneEvent::kEnd ? kEnd : kCut, event.time_ns);
}

void Backlog::deliver(Sink& sink, TrackId track) {
  std::string bytes;
  bytes.swap(bytes_);
  std::array<ZoneEvent, 256> events;
  std::size_t count = 0;
  const auto deliver_events = [&] {
    if (count > 0) sink.add_zone_events(track, {events.data(), std::exchange(count, 0)});
  };

  for (Cursor in(bytes); in.remaining() > 0;) {
    const std::uint8_t kind = in.byte();
    const Nanos now_ns = delivered_ns_ += static_cast<Nanos>(in.number());
    if (kind < kBegin) {
      sink.add_thread_slice({track, static_cast<ThreadState>(kind),
                             std::exchange(slices_end_ns_, now_ns), now_ns,
                             static_cast<std::uint32_t>(in.number())});
      continue;
    }
    if (count == events.size()) deliver_events();
    if (kind != kBegin) {
      events[count++] = kind == kEnd ? ZoneEvent::end(now_ns) : ZoneEvent::cut(now_ns);
      continue;
    }
    events[count++] = {now_ns, static_cast<SiteId>(in.number()), static_cast<TextId>(in.number())};
    if (const std::uint64_t task = in.number(); task != 0) {
      deliver_events();
      sink.add_zone_attributes(track,
                               std::array{Attribute{"task", static_cast<std::int64_t>(task)}});
    }
  }
  deliver_events();
}

}  // namespace tickline::formats::go
