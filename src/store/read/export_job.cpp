#include "store/read/export_job.hpp"

#include <algorithm>
#include <array>

namespace tickline::store {
namespace {

struct Kind {
  ExportJob::Count count;
  const char* words;
};

constexpr std::array<Kind, 14> kKinds{{{&CaptureInfo::zones, "zones"},
                                       {&CaptureInfo::unfinished_zones, "unfinished zones"},
                                       {&CaptureInfo::spans, "spans"},
                                       {&CaptureInfo::unfinished_spans, "unfinished spans"},
                                       {&CaptureInfo::links, "links"},
                                       {&CaptureInfo::plot_samples, "plot samples"},
                                       {&CaptureInfo::frames, "frames"},
                                       {&CaptureInfo::messages, "messages"},
                                       {&CaptureInfo::lock_events, "lock events"},
                                       {&CaptureInfo::thread_slices, "thread states"},
                                       {&CaptureInfo::stack_samples, "stack samples"},
                                       {&CaptureInfo::allocations, "allocations"},
                                       {&CaptureInfo::pauses, "pauses"},
                                       {&CaptureInfo::loop_events, "loop events"}}};

// As if the events were spread evenly.
double share_in(TimeRange range, Nanos duration_ns) {
  if (duration_ns <= 0) return 1;
  const Nanos inside_ns = std::clamp<Nanos>(range.to_ns, 0, duration_ns) -
                          std::clamp<Nanos>(range.from_ns, 0, duration_ns);
  return static_cast<double>(inside_ns) / static_cast<double>(duration_ns);
}

}  // namespace

ExportJob::ExportJob(Reader& from, TimeRange within, Write write, ProgressCallback progress)
    : reader(from), range(within), write_(std::move(write)), progress_(std::move(progress)) {}

void ExportJob::declare_held(std::initializer_list<Count> kinds, std::string_view advice) {
  const CaptureInfo& info = reader.info();
  std::string names;
  std::int64_t left_out = 0;
  for (const Kind& kind : kKinds) {
    const std::int64_t count = info.*kind.count;
    if (std::ranges::find(kinds, kind.count) != kinds.end()) {
      expected_items_ += static_cast<double>(count) * share_in(range, info.duration_ns);
    } else if (count > 0) {
      names.append(names.empty() ? "" : ", ").append(kind.words);
      left_out = saturating_add(left_out, count);
    }
  }
  warn("not_exported",
       "This export has no place for the capture's " + names + "; " + std::string(advice),
       left_out);
}

void ExportJob::flush() {
  if (!text.empty()) write_(text);
  text.clear();
}

void ExportJob::warn(std::string code, std::string message, std::int64_t count) {
  if (count > 0) warnings_.push_back({std::move(code), std::move(message), count});
}

void ExportJob::report_progress() const {
  if (!progress_) return;
  const auto done = static_cast<double>(item_count_);
  progress_("exporting", done < expected_items_ ? done / expected_items_ : -1);
}

}  // namespace tickline::store
