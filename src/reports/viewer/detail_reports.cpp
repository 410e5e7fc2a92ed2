// What lies behind one thing on the timeline: a message, a frame, the arrows of a range.

#include "analysis/timeline/item.hpp"
#include "model/words.hpp"
#include "reports/common_options.hpp"
#include "reports/json_writer.hpp"
#include "reports/viewer/viewer_reports.hpp"
#include "store/read/lookups.hpp"

namespace tickline::reports {
namespace {

using analysis::Step;

constexpr std::int64_t kMaxMessages = 10000;
constexpr std::size_t kMaxLinks = 2000;
constexpr std::int64_t kMaxLinksDecoded = 100000;
constexpr std::int64_t kLargestExactInJavaScript = std::int64_t{1} << 53;

Query prepare_messages(const Arguments& arguments, const Style&) {
  const SelectionRequest request(arguments);
  const std::optional<std::int64_t> id = arguments.count("id");
  const std::int64_t limit = arguments.count("limit").value_or(500);
  if (limit > kMaxMessages) arguments.reject("limit", "at most 10000");
  return [=](store::Reader& reader) -> Answer {
    store::MessagePage page;
    if (!id) {
      page = store::first_messages(reader, request.resolve(reader.catalog()), limit);
    } else if (const auto message = store::message_by_id(reader, *id)) {
      page = {1, {*message}};
    }
    JsonWriter json;
    json.begin_object().field("total", page.total);
    json.objects("messages", page.first, [&](const store::OwnedMessage& message) {
      json.field("id", message.id)
          .field("time_ns", message.time_ns)
          .field("track_id", message.track);
      json.field("thread", reader.catalog().display_name(message.track));
      json.field("severity", severity_name(message.severity)).field("is_marker", message.is_marker);
      json.field("path", message.path).field("text", message.text);
      if (!id) return;
      write_attributes(json,
                       store::attributes_of(reader, message.track, store::AttributeOwner::kMessage,
                                            message.id, message.time_ns));
    });
    return {json.end_object().take()};
  };
}

Query prepare_links(const Arguments& arguments, const Style&) {
  const TimeRange range{signed_time(arguments, "from").value_or(INT64_MIN),
                        signed_time(arguments, "to").value_or(INT64_MAX)};
  if (range.from_ns > range.to_ns) throw UsageError("--from is later than --to");
  return [range](store::Reader& reader) -> Answer {
    // A link that crosses the range starts in a block that touches it.
    TimeRange starts = range;
    std::int64_t candidates = 0;
    for (std::uint32_t id = 0; id < reader.catalog().clocks.size(); ++id) {
      const ClockId clock{id};
      for (const store::BlockRef& block :
           reader.blocks(store::BlockKind::kLinks, id, reader.to_clock_range(clock, range))) {
        candidates = saturating_add(candidates, block.count);
        starts.from_ns = std::min(starts.from_ns, reader.to_capture_time(clock, block.first_ns));
      }
    }
    std::vector<Link> links;
    if (candidates <= kMaxLinksDecoded) {
      store::for_each_link(reader, starts, [&](const Link& link) {
        if (range.touches(link.from.time_ns, link.to.time_ns) && links.size() <= kMaxLinks)
          links.push_back(link);
      });
    }
    const bool too_many = candidates > kMaxLinksDecoded || links.size() > kMaxLinks;
    if (too_many) links.clear();
    JsonWriter json;
    json.begin_object().field("too_many", too_many).objects("links", links, [&](const Link& link) {
      json.field("name", reader.catalog()[link.site].name);
      for (const auto& [key, end] : {std::pair("from", link.from), {"to", link.to}}) {
        json.key(key).begin_object().field("track_id", end.track).field("row", end.depth);
        json.field("time_ns", end.time_ns).end_object();
      }
    });
    return {json.end_object().take()};
  };
}

Query prepare_frame(const Arguments& arguments, const Style&) {
  const std::int64_t number = required_count(arguments, "set-id");
  const Nanos after_ns = saturating_add(required_time(arguments, "time"), 1);
  const Step step = arguments.choice<Step>(
      "step", {{"at", Step::kHere}, {"next", Step::kNext}, {"previous", Step::kPrevious}});
  return [=](store::Reader& reader) -> Answer {
    if (number >= std::ssize(reader.catalog().frame_sets))
      throw UsageError("'set-id' is not a frame set of this capture");
    const auto set = static_cast<FrameSetId>(number);
    std::optional<Frame> frame = step == Step::kNext ? store::frame_from(reader, set, after_ns)
                                                     : store::frame_before(reader, set, after_ns);
    const bool holds_the_time =
        frame && saturating_add(frame->start_ns, frame->duration_ns) >= after_ns;
    if (step == Step::kHere && !holds_the_time) frame.reset();
    if (step == Step::kPrevious && holds_the_time)
      frame = store::frame_before(reader, set, frame->start_ns);
    JsonWriter json;
    json.begin_object().key("frame");
    if (!frame) return {json.value(nullptr).end_object().take()};
    json.begin_object().field("index", frame->index).field("start_ns", frame->start_ns);
    return {json.field("duration_ns", frame->duration_ns).end_object().end_object().take()};
  };
}

}  // namespace

void write_attributes(JsonWriter& json, const std::vector<store::OwnedAttribute>& attributes) {
  json.objects("attributes", attributes, [&](const store::OwnedAttribute& attribute) {
    json.field("key", attribute.key).key("value");
    const auto* integer = std::get_if<std::int64_t>(&attribute.value);
    if (integer != nullptr &&
        (*integer > kLargestExactInJavaScript || *integer < -kLargestExactInJavaScript)) {
      json.value(std::to_string(*integer));
    } else {
      std::visit([&](const auto& value) { json.value(value); }, attribute.value);
    }
  });
}

Report messages_report() {
  return viewer_report("messages", {"from", "to", "thread", "track", "limit", "id"},
                       prepare_messages);
}

Report links_report() {
  return viewer_report("links", {"from", "to"}, prepare_links);
}

Report frame_report() {
  return viewer_report("frame", {"set-id", "time", "step"}, prepare_frame);
}

}  // namespace tickline::reports
