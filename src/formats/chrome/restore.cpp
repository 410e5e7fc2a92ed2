#include "formats/chrome/restore.hpp"

#include "model/words.hpp"

namespace tickline::formats::chrome {
namespace {

// It keeps the sum of a file's counts from overflowing.
constexpr std::int64_t kMaxCount = UINT32_MAX;

class Restorer {
 public:
  Restorer(const Event& event, const Notes& notes, Directory& directory, Sink& sink)
      : event_(event), notes_(notes), directory_(directory), sink_(sink) {}

  Restored metadata() {
    if (event_.name == "tickline_frame_set") {
      return defined(directory_.define_frame_set(
          event_.pid, number_text("frame_set"),
          {.name = text("name"), .path = text("path"), .budget_ns = notes_.amount("budget_ns")}));
    }
    if (event_.name == "tickline_plot") return plot();
    if (event_.name == "tickline_capture") {
      if (!notes_.is_set("complete")) sink_.mark_incomplete();
      sink_.add_skipped_events(std::min(notes_.amount("skipped_events"), kMaxCount));
      return Restored::kDefinition;
    }
    const bool is_group = event_.name == "tickline_group";
    if (!is_group && event_.name != "tickline_warning") return Restored::kNo;
    if (!directory_.make_room(event_.args.size())) return Restored::kNoRoom;
    if (is_group) {
      sink_.set_group({text("name"), text("identifier"), text("category"),
                       notes_.get<std::int64_t>("sort_order").value_or(0),
                       notes_.is_set("is_verbose"), notes_.is_set("is_enabled"),
                       notes_.is_set("was_ever_off")});
    } else {
      sink_.add_warning(
          {text("code"), text("message"), std::min(notes_.amount("count"), kMaxCount)});
    }
    return Restored::kDefinition;
  }

  Restored frame() {
    const auto set = directory_.frame_set(event_.pid, number_text("frame_set"));
    if (!set || event_.end_ns == kNeverEnds) return Restored::kNo;
    sink_.add_frame({*set, notes_.amount("frame_index"), event_.time_ns,
                     event_.end_ns - event_.time_ns, track(event_.pid, number_text("tid"))});
    return Restored::kEvent;
  }

  Restored link() {
    const std::optional<Nanos> to_ns = notes_.get<Nanos>("to_ns");
    if (!to_ns || *to_ns < -kMaxTime || *to_ns > kMaxTime) return Restored::kNo;
    const auto from = track(event_.pid, event_.tid);
    const auto to = track(number_text("to_pid"), number_text("to_tid"));
    const auto site = directory_.site(event_.name, event_.category);
    if (!from || !to || !site) return Restored::kNo;
    sink_.add_link(
        {*site, {*from, event_.time_ns, depth("depth")}, {*to, *to_ns, depth("to_depth")}});
    return Restored::kEvent;
  }

  Restored gap() {
    const auto reason = notes_.word("gap", GapReason::kNotReceived, reason_name);
    if (!reason) return Restored::kNo;
    const std::optional<ProcessId> process = directory_.process(event_.pid);
    if (!process) return Restored::kNoRoom;
    sink_.add_gap({*process, track(event_.pid, number_text("tid")), *reason, event_.time_ns,
                   std::min(event_.time_ns + notes_.amount("duration_ns"), kMaxTime),
                   notes_.amount("dropped_events")});
    return Restored::kEvent;
  }

 private:
  static Restored defined(bool has_room) {
    return has_room ? Restored::kDefinition : Restored::kNoRoom;
  }
  std::string text(std::string_view key) const { return std::string(notes_.text(key)); }
  std::string number_text(std::string_view key) const {
    const auto number = notes_.get<std::int64_t>(key);
    return number ? std::to_string(*number) : "";
  }
  std::uint32_t depth(std::string_view key) const {
    return std::min<std::int64_t>(notes_.amount(key), kMaxZoneDepth - 1);
  }
  std::optional<TrackId> track(std::string_view pid, std::string_view tid) {
    const Thread* thread = tid.empty() ? nullptr : directory_.thread(pid, tid);
    return thread == nullptr ? std::nullopt : std::optional(thread->track);
  }

  Restored plot() {
    // The later kinds need events that a Chrome trace does not have.
    Plot plot{
        .name = text("name"),
        .path = text("path"),
        .unit = notes_.word("unit", PlotUnit::kTimecode, unit_name).value_or(PlotUnit::kNumber),
        .kind = notes_.word("kind", PlotKind::kCalls, kind_name).value_or(PlotKind::kSamples),
        .group = text("group"),
        .frame_set = directory_.frame_set(event_.pid, number_text("frame_set")),
        .starts_at_zero = notes_.is_set("starts_at_zero")};
    if (!notes_.text("partner").empty()) {
      plot.partner = directory_.plot(event_.pid, text("partner") + ".value", plot.unit);
    }
    return defined(directory_.define_plot(event_.pid, text("counter") + ".value", plot));
  }

  const Event& event_;
  const Notes& notes_;
  Directory& directory_;
  Sink& sink_;
};

}  // namespace

Restored restore(const Event& event, const Notes& notes, Directory& directory, Sink& sink) {
  Restorer restorer(event, notes, directory, sink);
  switch (event.kind) {
    case Kind::kMetadata:
      return restorer.metadata();
    case Kind::kSpan:
      return restorer.frame();
    case Kind::kInstant:
      return restorer.gap();
    case Kind::kFlowStart:
      return restorer.link();
    case Kind::kFlowEnd:
      return notes.is_set("linked") ? Restored::kDefinition : Restored::kNo;
    default:
      return Restored::kNo;
  }
}

}  // namespace tickline::formats::chrome
