#include <bit>
#include <cstring>
#include <set>
#include <unordered_map>

#include "analysis/timeline/timeline.hpp"
#include "model/utf8.hpp"
#include "model/words.hpp"
#include "reports/json_writer.hpp"
#include "reports/viewer/viewer_reports.hpp"
#include "store/read/events.hpp"
#include "store/read/lookups.hpp"
#include "store/read/stacks.hpp"

namespace tickline::reports {
namespace {

using store::LaneKind;
using store::Mark;
using store::PlotMark;

static_assert(std::endian::native == std::endian::little, "columns are sent as they lie in memory");

constexpr std::int64_t kMaxWidthPixels = 8192;
constexpr std::size_t kMaxLanes = 256;
constexpr std::size_t kMaxReplyBytes = 48 << 20;
constexpr std::uint32_t kScreenfulRows = 48;
// Narrower marks have no room for text, which spares reading it.
constexpr Nanos kBucketsForALabel = 8;
constexpr std::size_t kMaxLabelBytes = 200;

struct Request {
  std::optional<Nanos> from_ns;
  std::optional<Nanos> to_ns;
  std::int64_t width_pixels = 0;
  std::optional<std::string> lanes;
};

std::vector<store::Lane> chosen_lanes(store::Reader& reader,
                                      const std::optional<std::string>& ids) {
  std::vector<store::Lane> lanes;
  if (!ids) {
    std::uint32_t rows = 0;
    for (const analysis::LaneInfo& info : analysis::lanes(reader)) {
      lanes.push_back(info.lane);
      rows += info.rows + 1;
      if (rows >= kScreenfulRows) break;
    }
    return lanes;
  }
  for (std::string_view rest = *ids; !rest.empty();) {
    const std::string_view id = rest.substr(0, rest.find(','));
    lanes.push_back(parse_lane(id, reader.catalog()));
    rest.remove_prefix(std::min(id.size() + 1, rest.size()));
  }
  if (lanes.size() > kMaxLanes) throw UsageError("'tracks' names more than 256 lanes");
  return lanes;
}

// Gaps of one track that lie within a bucket of each other merge, so that pixels bound them too.
std::vector<Gap> merged_gaps(store::Reader& reader, TimeRange range, Nanos bucket_ns) {
  std::vector<Gap> gaps;
  std::map<std::tuple<ProcessId, std::optional<TrackId>, GapReason>, std::size_t> latest;
  store::for_each_gap(reader, range, [&](const Gap& gap) {
    const auto [entry, is_first] =
        latest.try_emplace({gap.process, gap.track, gap.reason}, gaps.size());
    if (is_first || gap.start_ns < gaps[entry->second].start_ns ||
        saturating_subtract(gap.start_ns, gaps[entry->second].end_ns) > bucket_ns) {
      entry->second = gaps.size();
      gaps.push_back(gap);
      return;
    }
    Gap& merged = gaps[entry->second];
    merged.end_ns = std::max(merged.end_ns, gap.end_ns);
    merged.dropped_events = saturating_add(merged.dropped_events, gap.dropped_events);
  });
  return gaps;
}

class Reply {
 public:
  Reply(store::Reader& reader, TimeRange range, int shift)
      : reader_(reader), range_(range), shift_(shift), used_sites_(reader.catalog().sites.size()) {}

  void add(store::Lane lane) {
    const analysis::LaneView view = analysis::view_lane(reader_, lane, range_, shift_);
    const bool reaches_the_limit =
        !view.marks.empty() && view.marks.back().row + 1 >= store::kMaxRows;
    lanes_.push_back(
        {lane, view.marks.size() + view.samples.size(), data_.size(), reaches_the_limit});
    if (lane.kind == LaneKind::kPlot) {
      add_samples(view.samples);
    } else {
      add_marks(lane.kind, view.marks);
    }
    pad(data_);
    if (data_.size() > kMaxReplyBytes)
      throw UsageError("the reply would be too large: ask for fewer lanes");
  }

  std::string take() {
    const std::string header = header_json();
    const auto header_bytes = static_cast<std::uint32_t>(header.size());
    std::string reply(reinterpret_cast<const char*>(&header_bytes), sizeof header_bytes);
    reply.reserve(header.size() + data_.size() + 16);
    pad(reply += header);
    return std::move(reply += data_);
  }

 private:
  struct LaneEntry {
    store::Lane lane;
    std::size_t count;
    std::size_t offset;
    bool has_hidden_rows;
  };

  static void pad(std::string& bytes) { bytes.resize((bytes.size() + 7) / 8 * 8); }

  template <typename Value, typename Item, typename Get>
  void column(const std::vector<Item>& items, Get get) {
    std::size_t at = data_.size();
    data_.resize(at + items.size() * sizeof(Value));
    for (const Item& item : items) {
      const auto value = static_cast<Value>(std::invoke(get, item));
      std::memcpy(data_.data() + at, &value, sizeof value);
      at += sizeof value;
    }
  }

  void add_samples(const std::vector<PlotMark>& marks) {
    for (const auto time : {&PlotMark::start_ns, &PlotMark::end_ns}) column<double>(marks, time);
    for (const auto value : {&PlotMark::min, &PlotMark::max, &PlotMark::last})
      column<double>(marks, value);
    column<std::uint32_t>(
        marks, [](const PlotMark& mark) { return std::min<Nanos>(mark.items, UINT32_MAX); });
  }

  void add_marks(LaneKind kind, const std::vector<Mark>& marks) {
    for (const auto member : {&Mark::start_ns, &Mark::end_ns, &Mark::peak_start_ns,
                              &Mark::peak_duration_ns, &Mark::key}) {
      column<double>(marks, member);
    }
    column<float>(marks, [](const Mark& mark) {
      const auto length_ns = static_cast<double>(mark.end_ns - mark.start_ns);
      return length_ns == 0 ? 1 : std::min(static_cast<double>(mark.busy_ns) / length_ns, 1.0);
    });
    column<std::uint32_t>(marks,
                          [](const Mark& mark) { return std::min<Nanos>(mark.items, UINT32_MAX); });
    column<std::uint32_t>(marks, [&](const Mark& mark) {
      if (kind != LaneKind::kMessages && kind != LaneKind::kSamples) return zone_label(mark);
      const bool is_last = &mark == &marks.back() || (&mark + 1)->row != mark.row;
      if (!is_last && !has_room(saturating_subtract((&mark + 1)->start_ns, mark.end_ns)))
        return std::size_t{0};
      return kind == LaneKind::kMessages ? message_label(mark) : sample_label(mark);
    });
    column<std::uint16_t>(marks, &Mark::row);
    column<std::uint16_t>(marks, &Mark::flags);
    const store::Catalog& catalog = reader_.catalog();
    for (const Mark& mark : marks) {
      if (store::has_sites(kind))
        used_sites_[raw(store::checked_id<SiteId>(mark.key, catalog.sites))] = true;
      if (kind == LaneKind::kLocks)
        used_locks_.insert(store::checked_id<LockId>(mark.key, catalog.locks));
    }
  }

  bool has_room(Nanos length_ns) const { return length_ns >> shift_ >= kBucketsForALabel; }

  std::size_t add_label(std::string_view text) {
    labels_.emplace_back(utf8_prefix(text, kMaxLabelBytes));
    return labels_.size();
  }

  std::size_t zone_label(const Mark& mark) {
    if (mark.label == kNoText || !has_room(mark.peak_duration_ns)) return 0;
    std::size_t& number = label_numbers_[mark.label];
    if (number == 0) number = add_label(reader_.text(mark.label));
    return number;
  }

  std::size_t sample_label(const Mark& mark) {
    const auto stack = static_cast<StackId>(mark.key);
    return stack == kNoStack ? 0 : add_label(stacks_[stacks_.node(stack).symbol].function);
  }

  std::size_t message_label(const Mark& mark) {
    const std::optional<store::OwnedMessage> message = store::message_by_id(reader_, mark.key);
    return message ? add_label(message->text) : 0;
  }

  std::string header_json() {
    const Nanos bucket_ns = Nanos{1} << shift_;
    std::vector<SiteId> sites;
    for (std::uint32_t id = 0; id < used_sites_.size(); ++id) {
      if (used_sites_[id]) sites.push_back(SiteId{id});
    }
    JsonWriter json;
    json.begin_object()
        .field("from_ns", range_.from_ns)
        .field("to_ns", range_.to_ns)
        .field("bucket_ns", bucket_ns);
    json.objects("sites", sites, [&](SiteId id) {
      const Site& site = reader_.catalog()[id];
      json.field("id", id).field("name", site.name).field("path", site.path);
      json.field("group", site.group).field("role", role_name(site.role));
    });
    json.objects("locks", used_locks_, [&](LockId id) {
      const Lock& lock = reader_.catalog()[id];
      json.field("id", id).field("name", lock.name).field("path", lock.path);
      json.field("is_condition", lock.is_condition);
    });
    json.key("labels").begin_array();
    for (const std::string& label : labels_) json.value(label);
    json.end_array().objects("gaps", merged_gaps(reader_, range_, bucket_ns), [&](const Gap& gap) {
      json.field("process_id", gap.process)
          .field("track_id", gap.track)
          .field("reason", reason_name(gap.reason));
      json.field("start_ns", gap.start_ns)
          .field("end_ns", gap.end_ns)
          .field("dropped_events", gap.dropped_events);
    });
    json.objects("lanes", lanes_, [&](const LaneEntry& entry) {
      json.field("id", lane_id(entry.lane))
          .field("count", entry.count)
          .field("offset", entry.offset);
      json.field("has_hidden_rows", entry.has_hidden_rows);
    });
    return json.end_object().take();
  }

  store::Reader& reader_;
  TimeRange range_;
  int shift_;
  std::vector<bool> used_sites_;
  std::set<LockId> used_locks_;
  store::Stacks stacks_{reader_};
  std::vector<std::string> labels_;
  std::unordered_map<TextId, std::size_t> label_numbers_;
  std::vector<LaneEntry> lanes_;
  std::string data_;
};

Query prepare(const Arguments& arguments, const Style&) {
  const Request request{signed_time(arguments, "from"), signed_time(arguments, "to"),
                        arguments.count("width").value_or(2000), arguments.text("tracks")};
  if (request.width_pixels < 1 || request.width_pixels > kMaxWidthPixels) {
    arguments.reject("width", "a number of pixels from 1 to 8192");
  }
  return [request](store::Reader& reader) -> Answer {
    const TimeRange range{request.from_ns.value_or(0),
                          request.to_ns.value_or(reader.info().duration_ns)};
    if (range.from_ns > range.to_ns) throw UsageError("'from' is later than 'to'");
    Reply reply(reader, range, analysis::bucket_shift(range, request.width_pixels));
    for (const store::Lane lane : chosen_lanes(reader, request.lanes)) reply.add(lane);
    return {.body = reply.take(), .is_binary = true};
  };
}

}  // namespace

Report timeline_report() {
  return viewer_report("timeline", {"from", "to", "width", "tracks"}, prepare);
}

}  // namespace tickline::reports
