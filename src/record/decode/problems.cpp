#include "record/decode/problems.hpp"

#include <utility>

namespace tickline::record {
namespace {

struct Wording {
  const char* code;
  const char* message;
};

constexpr std::array<Wording, raw(Problem::kCount)> kWordings{{
    {"damaged_buffer",
     "events are missing because the program overwrote its buffer; look for a stray write"},
    {"unknown_record", "the program's runtime is newer than this tickline; events were skipped"},
    {"unmatched_end", "a zone or frame was ended that had not begun there; the end was ignored"},
    {"too_many_names",
     "the program used too many different names; put what varies in a label, with TL_ZONEF"},
    {"text_cut", "long names or string arguments were cut"},
    {"unknown_conversion",
     "a format has an unsupported conversion or too many; the rest of it is shown as written"},
    {"bad_explicit_time", "events were skipped whose times are out of range or run backwards"},
    {"too_many_lanes",
     "zones with explicit times were skipped because too many overlap or come out of order"},
    {"no_zone", "a label or a call stack was left out because its thread had no open zone"},
    {"unmatched_lock", "a lock was released on a thread that was not seen to take it"},
    {"unmatched_span", "a span was ended that was not open, or begun with the id of one that was"},
    {"unmatched_free", "memory was freed that was not seen to be allocated in that pool"},
    {"missed_free",
     "memory was allocated at an address that was in use; the older block counts as freed"},
    {"gpu_not_calibrated",
     "GPU zones were skipped; call tl_gpu_calibrate before a queue's first zone"},
    {"stats_without_frames",
     "stats changed after the last frame of the set that they follow, which is the first to be "
     "marked; name another with tl_stats_follow"},
    {"too_many_loops", "cycles were skipped because the program used too many names and instances"},
    {"unmatched_step",
     "the end or an attribute of a step was skipped because the step was not seen to be open"},
    {"too_many_open_steps",
     "steps are shown as unfinished because too many were open at once; look for a missing end"},
    {"too_many_step_names",
     "the program's steps have too many different names; put what varies in an attribute"},
    {"too_many_attributes", "attributes were skipped because one step was given too many"},
    {"too_many_fibers", "zones were skipped because too many fibers were alive at once"},
    {"began_earlier",
     "locks, spans, steps or blocks of memory from before the recording began were left out"},
    {"too_many_open_spans",
     "spans are shown as unfinished because over a million were open at once; look for a missing "
     "end"},
    {"too_many_live_blocks",
     "allocations and their frees were skipped because over 16 million blocks were live at once; "
     "look for a missing TL_FREE"},
}};

}  // namespace

void Problems::flush(Sink& sink) {
  for (std::size_t index = 0; index < counts_.size(); ++index) {
    const std::int64_t count = std::exchange(counts_[index], 0);
    if (count > 0) sink.add_warning({kWordings[index].code, kWordings[index].message, count});
  }
}

}  // namespace tickline::record
