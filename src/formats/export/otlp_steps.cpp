#include "formats/export/otlp_steps.hpp"

#include <fmt/format.h>

#include "formats/export/track_walk.hpp"
#include "formats/spans/draft.hpp"
#include "model/step_words.hpp"
#include "store/read/clocks.hpp"
#include "store/read/traces.hpp"

namespace tickline::formats {
namespace {

using store::StoredStep;

// The time on the network must be this many times a clock's error for the clock to count as known.
constexpr Nanos kNetworkPerError = 10;

Nanos duration_of(const Step& step) {
  return std::max<Nanos>(saturating_subtract(step.end_ns, step.start_ns), 0);
}

// Whether an import needs no note to tell its kind and category.
bool is_plain_span(const Step& step) {
  return step.is_imported && (step.kind == StepKind::kWork || step.kind >= StepKind::kRequest) &&
         (step.category == Category::kApp || step.category == Category::kQuery);
}

// Removes the attribute if it is a text, and returns that.
std::string_view take_text(std::vector<Attribute>& attributes, std::string_view key) {
  const auto found = std::ranges::find(attributes, key, &Attribute::key);
  if (found == attributes.end()) return {};
  const auto* value = std::get_if<std::string_view>(&found->value);
  if (value == nullptr) return {};
  const std::string_view text = *value;
  attributes.erase(found);
  return text;
}

// Messages are stored by time and steps by trace, so they meet in a temporary table on disk.
class SpanEvents {
 public:
  SpanEvents(store::Reader& reader, const OtlpWriter& writer) : database_(reader.database()) {
    database_.execute(
        "DROP TABLE IF EXISTS temp.span_events; CREATE TEMP TABLE span_events(span TEXT, "
        "serial INTEGER, json TEXT, PRIMARY KEY(span, serial)) WITHOUT ROWID");
    const auto keep = [&](const Message& message, std::span<const Attribute> given) {
      std::vector<Attribute> attributes(given.begin(), given.end());
      const std::string_view trace = take_text(attributes, "trace_id");
      const std::string_view step = take_text(attributes, "span_id");
      if (trace.empty() || step.empty()) return;
      std::string json = R"({"timeUnixNano":)";
      writer.append_time(json, message.time_ns);
      append_quoted(json += R"(,"name":)", message.text);
      AttributeText(json += R"(,"attributes":[)", AttributeText::Style::kOtlp)
          .add_users(attributes);
      json += "]}";
      const std::string span = fmt::format("{}{}", trace, step);
      database_.run("INSERT INTO temp.span_events VALUES(?, ?, ?)", std::string_view(span),
                    count_++, std::string_view(json));
      reader.report_progress(-1);
    };
    const std::vector<Track>& tracks = reader.catalog().tracks;
    for (std::uint32_t id = 0; id < tracks.size(); ++id) {
      if (tracks[id].kind == TrackKind::kSteps) walk_messages(reader, TrackId{id}, {}, keep);
    }
  }

  std::int64_t count() const { return count_; }

  void append_those_of(const Step& step, std::string& out) {
    if (count_ == 0) return;
    const std::string span = trace_id_text(step.trace) + step_id_text(step.id);
    store::Rows rows = database_.query(
        "SELECT json FROM temp.span_events WHERE span = ? ORDER BY serial", std::string_view(span));
    if (!rows.next()) return;
    out.append(R"(,"events":[)").append(rows.text(0));
    while (rows.next()) out.append(",").append(rows.text(0));
    out += ']';
  }

 private:
  store::Database& database_;
  std::int64_t count_ = 0;
};

class StepExport {
 public:
  StepExport(store::ExportJob& job, OtlpWriter& writer) : job_(job), writer_(writer) {}

  std::int64_t write_all() {
    store::Traces(job_.reader).for_each_trace([this](std::span<const StoredStep> steps) {
      write_trace(steps);
    });
    return events_.count();
  }

 private:
  // Within a trace each clock is shifted as a whole, so that its steps keep their distances.
  struct ClockPlace {
    Nanos first_ns = INT64_MAX;
    Nanos shift_ns = 0;
    bool is_known = true;  // Well enough to tell uplink from downlink.
  };

  ClockId clock_of(const Step& step) const { return catalog_.clock_of(step.track); }

  void write_trace(std::span<const StoredStep> steps) {
    clocks_.clear();
    for (const Step& step : steps) {
      Nanos& first_ns = clocks_[clock_of(step)].first_ns;
      first_ns = std::min(first_ns, step.start_ns);
    }
    Nanos start_ns = INT64_MAX;
    for (auto& [clock, place] : clocks_) {
      const Nanos capture_ns = job_.reader.to_capture_time(clock, place.first_ns);
      place.shift_ns = saturating_subtract(capture_ns, place.first_ns);
      start_ns = std::min(start_ns, capture_ns);
    }
    if (!job_.range.contains(start_ns)) return;
    if (clocks_.size() > 1) judge_clocks(steps);
    for (const StoredStep& step : steps) write_step(step);
  }

  // An import puts all on one clock, and must not take that for exact where it was not.
  void judge_clocks(std::span<const StoredStep> steps) {
    std::map<StepId, const Step*> requests;
    for (const Step& step : steps) {
      if (step.kind == StepKind::kRequest) requests.emplace(step.id, &step);
    }
    for (const Step& step : steps) {
      const auto request = requests.find(step.parent);
      if (step.kind != StepKind::kServe || request == requests.end()) continue;
      const std::optional<Nanos> error_ns =
          store::error_between(catalog_, clock_of(*request->second), clock_of(step));
      const Nanos network_ns = duration_of(*request->second) - duration_of(step);
      if (!error_ns || *error_ns > std::max<Nanos>(network_ns, 0) / kNetworkPerError) {
        clocks_[clock_of(step)].is_known = false;
      }
    }
  }

  void write_step(const StoredStep& step) {
    attributes_.clear();
    for (const auto& attribute : step.attributes) attributes_.push_back(attribute.plain());
    // These are fields, which the importer made into attributes.
    const auto take_field = [&](std::string_view key) {
      return step.is_imported ? take_text(attributes_, key) : std::string_view();
    };
    take_field("service.name");
    spans::Role role = spans::role_named(take_field("span.kind"));
    if (step.kind == StepKind::kRequest) role = spans::Role::kClient;
    if (step.kind == StepKind::kServe) role = spans::Role::kServer;
    const bool is_ok = take_field("otel.status_code") == "OK";
    const std::string_view description = take_field("otel.status_description");
    const std::string_view trace_state = take_field("w3c.tracestate");
    const std::string links = step.is_imported ? take_links() : "";

    const ClockPlace& clock = clocks_[clock_of(step)];
    const Site& site = catalog_[step.site];
    AttributeText list = writer_.begin(
        {catalog_[step.track].process, step.trace,
         step.id != 0 ? step.id : ~static_cast<StepId>(step.span_index), step.parent, site.name,
         raw(role), saturating_add(step.start_ns, clock.shift_ns), duration_of(step)});
    list.add_users(attributes_);
    list.note_unless_empty("path", site.path);
    list.note_if("unfinished", !step.finished);
    if (step.awaited != Awaited::kUnknown) list.note({"awaited", step.awaited == Awaited::kYes});
    if (!is_plain_span(step)) {
      list.note_unless_empty("kind", kind_name(step.kind));
      list.note_unless_empty("category", category_name(step.category));
      if (step.cause != 0) list.note_unless_empty("cause", step_id_text(step.cause));
      list.note_if("clock_unknown", step.is_imported || !clock.is_known);
    }
    writer_.end_attributes();

    std::string& out = writer_.text();
    if (!trace_state.empty()) append_quoted(out += R"(,"traceState":)", trace_state);
    if (!links.empty()) out.append(R"(,"links":[)").append(links) += ']';
    events_.append_those_of(step, out);
    if (step.has_error || is_ok || !description.empty()) {
      append_integer(out += R"(,"status":{"code":)", step.has_error ? 2 : is_ok ? 1 : 0);
      if (!description.empty()) append_quoted(out += R"(,"message":)", description);
      out += '}';
    }
    writer_.end();
  }

  // From "link.N" = "TRACE_ID/SPAN_ID" and "link.N.KEY".
  std::string take_links() {
    std::string out;
    for (int number = 0;; ++number) {
      std::string key = fmt::format("link.{}", number);
      const auto found = std::ranges::find(attributes_, key, &Attribute::key);
      const auto* ids =
          found == attributes_.end() ? nullptr : std::get_if<std::string_view>(&found->value);
      if (ids == nullptr || ids->size() != 49 || (*ids)[32] != '/' ||
          !parse_trace_id(ids->substr(0, 32)) || !parse_trace_id(ids->substr(33))) {
        return out;
      }
      out += fmt::format(R"({}{{"traceId":"{}","spanId":"{}","attributes":[)",
                         out.empty() ? "" : ",", ids->substr(0, 32), ids->substr(33));
      attributes_.erase(found);
      key += '.';
      AttributeText list(out, AttributeText::Style::kOtlp);
      std::erase_if(attributes_, [&](const Attribute& attribute) {
        if (!attribute.key.starts_with(key)) return false;
        list.add({attribute.key.substr(key.size()), attribute.value});
        return true;
      });
      out += "]}";
    }
  }

  store::ExportJob& job_;
  OtlpWriter& writer_;
  const store::Catalog& catalog_ = job_.reader.catalog();
  SpanEvents events_{job_.reader, writer_};
  std::map<ClockId, ClockPlace> clocks_;  // Of the trace at hand.
  std::vector<Attribute> attributes_;
};

}  // namespace

std::int64_t write_steps(store::ExportJob& job, OtlpWriter& writer) {
  return StepExport(job, writer).write_all();
}

}  // namespace tickline::formats
