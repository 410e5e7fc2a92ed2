#include "formats/chrome/event_order.hpp"

#include "formats/chrome/limits.hpp"
#include "formats/sort/packing.hpp"
#include "model/short_text.hpp"

namespace tickline::formats::chrome {
namespace {

// The time and the position are in the key, so the payload leaves them out.
struct Head {
  Nanos end_ns;
  std::uint32_t name_bytes;
  std::uint16_t category_bytes;
  std::uint8_t pid_bytes;
  std::uint8_t tid_bytes;
};
static_assert(kMaxThreadIdBytes <= UINT8_MAX && kMaxCategoryBytes <= UINT16_MAX);

void pack(const Event& event, std::string& payload) {
  const bool has_extras = event.id != 0 || event.end_position != 0;
  payload.clear();
  Packer out(payload, sizeof event.kind + sizeof event.flags + sizeof event.unit + sizeof(Head) +
                          sizeof has_extras +
                          (has_extras ? sizeof event.id + sizeof event.end_position : 0) +
                          event.pid.size() + event.tid.size() + event.name.size() +
                          event.category.size() + event.args.size());
  out.put(event.kind);
  out.put(event.flags);
  out.put(event.unit);
  out.put(Head{event.end_ns, static_cast<std::uint32_t>(event.name.size()),
               static_cast<std::uint16_t>(event.category.size()),
               static_cast<std::uint8_t>(event.pid.size()),
               static_cast<std::uint8_t>(event.tid.size())});
  out.put(has_extras);
  if (has_extras) {
    out.put(event.id);
    out.put(event.end_position);
  }
  for (const auto text : {event.pid, event.tid, event.name, event.category, event.args}) {
    out.put_bytes(text);
  }
}

void unpack(std::string_view payload, Nanos time_ns, std::int64_t position, Event& event) {
  Unpacker in(payload);
  event.time_ns = time_ns;
  event.position = position;
  event.kind = in.take<Kind>();
  event.flags = in.take<Event::Flags>();
  event.unit = in.take<PlotUnit>();
  const auto head = in.take<Head>();
  event.end_ns = head.end_ns;
  const bool has_extras = in.take<bool>();
  event.id = has_extras ? in.take<std::uint64_t>() : 0;
  event.end_position = has_extras ? in.take<std::int64_t>() : 0;
  event.pid = in.take_bytes(head.pid_bytes);
  event.tid = in.take_bytes(head.tid_bytes);
  event.name = in.take_bytes(head.name_bytes);
  event.category = in.take_bytes(head.category_bytes);
  event.args = in.rest();
}

// The groups of threads are negative, and those of async ids are not.
constexpr std::uint64_t kThreadGroupBit = std::uint64_t{1} << 63;

}  // namespace

void TimelineFeeder::add(const Event& event) {
  const bool lasts = event.kind == Kind::kZone || event.kind == Kind::kSpan;
  add_ranked(event, lasts ? event.end_ns : -kNeverEnds);
}

void TimelineFeeder::add_ranked(const Event& event, Nanos rank_end_ns) {
  pack(event, payload_);
  const Nanos time_ns = event.kind == Kind::kMetadata ? INT64_MIN : event.time_ns;
  feeder_.add({time_ns, -rank_end_ns, event.position}, payload_);
}

void drain_timeline(ExternalSort& timeline, const EventVisitor& visit) {
  Event event;
  timeline.drain([&](const SortKey& key, std::string_view payload) {
    unpack(payload, key.first, key.third, event);
    visit(event);
  });
}

void HalvesFeeder::add(const Event& event) {
  pack(event, payload_);
  if (event.kind != Kind::kSpanBegin && event.kind != Kind::kSpanEnd) {
    const auto group =
        static_cast<std::int64_t>(hash_of_texts(event.pid, event.tid) | kThreadGroupBit);
    feeder_.add({group, -event.time_ns, -event.position}, payload_);
  } else {
    const auto group = static_cast<std::int64_t>(event.id & ~kThreadGroupBit);
    feeder_.add({group, event.time_ns, event.position}, payload_);
  }
}

void drain_halves(ExternalSort& halves, const EventVisitor& visit,
                  const std::function<void()>& end_group) {
  std::int64_t group = 0;
  Event event;
  halves.drain([&](const SortKey& key, std::string_view payload) {
    if (key.first != group) end_group();
    group = key.first;
    const std::int64_t direction = group < 0 ? -1 : 1;
    unpack(payload, direction * key.second, direction * key.third, event);
    visit(event);
  });
  end_group();
}

}  // namespace tickline::formats::chrome
