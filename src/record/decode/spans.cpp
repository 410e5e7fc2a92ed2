#include "record/decode/spans.hpp"

namespace tickline::record {
namespace {

constexpr std::size_t kMaxOpen = 1'000'000;

}  // namespace

void Spans::add(const TlSpanRecord& record, Nanos time_ns) {
  const std::optional<Nanos> chosen_ns = context_.choose_time(record.time_ns, time_ns);
  if (!chosen_ns) return;
  const bool is_end = record.site == 0;
  const auto earlier = open_.extract(record.id);
  if (earlier.empty() == is_end)
    context_.problems.add(is_end ? context_.unless_late(Problem::kUnmatchedSpan)
                                 : Problem::kUnmatchedSpan);
  if (earlier && is_end && *chosen_ns < earlier.mapped().time_ns &&
      record.time_ns != kTlTimeOfWord) {
    return context_.skip(Problem::kBadTime);
  }
  if (earlier) emit(earlier.mapped(), *chosen_ns, is_end);
  if (is_end) return;
  if (open_.size() == kMaxOpen) {
    context_.problems.add(Problem::kTooManySpans, std::ssize(open_));
    give_up_on_open(*chosen_ns);
  }
  open_[record.id] = {context_.definitions.site(record.site).value_or(kUnknownSite), *chosen_ns};
}

void Spans::give_up_on_open(Nanos time_ns) {
  for (const auto& [id, begin] : open_) emit(begin, time_ns, false);
  open_.clear();
}

void Spans::finish(Nanos time_ns) {
  give_up_on_open(time_ns);
  if (track_) context_.sink.close_track(*track_, time_ns);
}

void Spans::tell_open() {
  auto lane = static_cast<std::uint32_t>(lanes_.size());
  for (const auto& [id, begin] : open_)
    context_.sink.add_span({track(), begin.site, begin.time_ns, kMaxTime, false, lane++}, {});
}

TrackId Spans::track() {
  if (!track_)
    track_ = context_.sink.add_track({.process = context_.process, .kind = TrackKind::kAsync});
  return *track_;
}

void Spans::emit(const Begin& begin, Nanos end_ns, bool finished) {
  end_ns = std::max(end_ns, begin.time_ns);
  // The tightest fit leaves the emptier lanes to spans that began earlier.
  auto lane = static_cast<std::uint32_t>(lanes_.size());
  if (const auto busy = lanes_.upper_bound(begin.time_ns); busy != lanes_.begin()) {
    lane = lanes_.extract(std::prev(busy)).mapped();
  } else if (lanes_.size() == kMaxOpen) {
    // Explicit times can overlap without end. No timeline shows a lane this far down.
    return context_.sink.add_span({track(), begin.site, begin.time_ns, end_ns, finished, lane}, {});
  }
  lanes_.emplace(end_ns, lane);
  context_.sink.add_span({track(), begin.site, begin.time_ns, end_ns, finished, lane}, {});
}

}  // namespace tickline::record
