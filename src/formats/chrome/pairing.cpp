#include "formats/chrome/pairing.hpp"

#include <algorithm>
#include <deque>

#include "formats/chrome/event_order.hpp"
#include "formats/chrome/limits.hpp"
#include "formats/sort/packed_attributes.hpp"

namespace tickline::formats::chrome {
namespace {

// Pairs the B and E events of one thread. Brackets match alike in both directions, and going
// backwards each B is complete at once, with the B that follows it already known.
class ZonePairing {
 public:
  ZonePairing(TimelineFeeder& timeline, Problems& problems)
      : timeline_(timeline), problems_(problems) {}

  void add_end(const Event& end) {
    ends_.push_back({end.time_ns, end.position, std::string(end.args)});
    held_bytes_ += ends_.back().bytes();
    while (held_bytes_ > kMaxUnpairedBytes) {
      problems_.note(Problem::kTooManyOpenZones, ends_.front().position);
      held_bytes_ -= ends_.front().bytes();
      ends_.pop_front();
    }
  }

  void add_begin(Event zone) {
    zone.kind = Kind::kZone;
    zone.end_ns = kNeverEnds;
    std::string merged_args;
    if (!ends_.empty()) {
      const End& end = ends_.back();
      zone.end_ns = end.time_ns;
      zone.end_position = end.position;
      if (!end.args.empty()) zone.args = merged_args = merge_packed_attributes(zone.args, end.args);
      held_bytes_ -= end.bytes();
      ends_.pop_back();
    } else if (gap_ns_ != kNeverEnds) {
      zone.end_ns = gap_ns_;
      zone.end_position = gap_position_;
      zone.flags.is_cut = true;
    }
    add_in_place(zone);
  }

  // It is ordered like an empty zone.
  void add_flow(Event flow) {
    flow.end_position = flow.position;
    add_in_place(flow);
  }

  void add_gap(const Event& gap) {
    drop_ends();
    gap_ns_ = gap.time_ns;
    gap_position_ = gap.position;
    timeline_.add(gap);
  }

  void end_thread() {
    drop_ends();
    gap_ns_ = kNeverEnds;
    begin_ns_ = kNeverEnds;
  }

 private:
  struct End {
    Nanos time_ns;
    std::int64_t position;
    std::string args;

    std::size_t bytes() const { return sizeof(End) + args.size(); }
  };

  // The timeline puts the longer of a tie first, but B events must keep the file's order. So an
  // empty zone ranks as the longer one that begins after it at the same time.
  void add_in_place(const Event& zone) {
    rank_end_ns_ = zone.time_ns == begin_ns_ ? std::max(rank_end_ns_, zone.end_ns) : zone.end_ns;
    begin_ns_ = zone.time_ns;
    timeline_.add_ranked(zone, rank_end_ns_);
  }

  void drop_ends() {
    for (const End& end : ends_) problems_.note(Problem::kEndWithoutBegin, end.position);
    ends_.clear();
    held_bytes_ = 0;
  }

  TimelineFeeder& timeline_;
  Problems& problems_;
  std::deque<End> ends_;
  std::size_t held_bytes_ = 0;
  Nanos begin_ns_ = kNeverEnds;  // Of the last B that was added.
  Nanos rank_end_ns_ = 0;
  Nanos gap_ns_ = kNeverEnds;  // Of the last gap that was added.
  std::int64_t gap_position_ = 0;
};

// Pairs the begins and ends of one async id.
class SpanPairing {
 public:
  SpanPairing(TimelineFeeder& timeline, Problems& problems)
      : timeline_(timeline), problems_(problems) {}

  void add_begin(const Event& begin) {
    begins_.push_back({begin.time_ns, begin.position, begin.flags, std::string(begin.pid),
                       std::string(begin.tid), std::string(begin.name), std::string(begin.category),
                       std::string(begin.args)});
    held_bytes_ += begins_.back().bytes();
    while (held_bytes_ > kMaxUnpairedBytes || begins_.size() > kMaxOpenSpansPerId) {
      problems_.note(Problem::kTooManyOpenSpans, begins_.front().position);
      close(begins_.begin(), kNeverEnds, {});
    }
  }

  // It closes the innermost span of its name, or else the innermost.
  void add_end(const Event& end) {
    if (begins_.empty()) return problems_.note(Problem::kSpanEndWithoutBegin, end.position);
    const auto named = std::find_if(begins_.rbegin(), begins_.rend(),
                                    [&](const Begin& begin) { return begin.name == end.name; });
    close(std::prev(named == begins_.rend() ? begins_.end() : named.base()), end.time_ns, end.args);
  }

  void end_id() {
    while (!begins_.empty()) close(begins_.begin(), kNeverEnds, {});
  }

 private:
  struct Begin {
    Nanos time_ns;
    std::int64_t position;
    Event::Flags flags;
    std::string pid;
    std::string tid;
    std::string name;
    std::string category;
    std::string args;

    std::size_t bytes() const {
      return pid.size() + tid.size() + name.size() + category.size() + args.size();
    }
  };

  void close(const std::deque<Begin>::iterator& begin, Nanos end_ns, std::string_view end_args) {
    held_bytes_ -= begin->bytes();
    if (!end_args.empty()) begin->args = merge_packed_attributes(begin->args, end_args);
    timeline_.add({.kind = Kind::kSpan,
                   .flags = begin->flags,
                   .time_ns = begin->time_ns,
                   .end_ns = end_ns,
                   .position = begin->position,
                   .pid = begin->pid,
                   .tid = begin->tid,
                   .name = begin->name,
                   .category = begin->category,
                   .args = begin->args});
    begins_.erase(begin);
  }

  TimelineFeeder& timeline_;
  Problems& problems_;
  std::deque<Begin> begins_;
  std::size_t held_bytes_ = 0;
};

}  // namespace

void pair_halves(SortedEvents& events, const std::function<void()>& on_event) {
  TimelineFeeder timeline(events.timeline);
  ZonePairing zones(timeline, events.problems);
  SpanPairing spans(timeline, events.problems);
  drain_halves(
      events.halves,
      [&](const Event& half) {
        if (half.kind == Kind::kZoneBegin) zones.add_begin(half);
        if (half.kind == Kind::kZoneEnd) zones.add_end(half);
        if (half.kind == Kind::kSpanBegin) spans.add_begin(half);
        if (half.kind == Kind::kSpanEnd) spans.add_end(half);
        if (half.kind == Kind::kGap) zones.add_gap(half);
        if (half.flags.keeps_place) zones.add_flow(half);
        on_event();
      },
      [&] {
        zones.end_thread();
        spans.end_id();
      });
  timeline.finish();
}

}  // namespace tickline::formats::chrome
