#include "formats/export/otlp_writer.hpp"

#include <fmt/format.h>

namespace tickline::formats {
namespace {

constexpr std::size_t kPendingBytes = 1U << 20;
constexpr std::string_view kRequestStart = R"({"resourceSpans":[)";
// OTLP takes a time of 0 for none.
constexpr Nanos kStandInEpochNs = 1'000'000'000;

Nanos epoch_of(store::ExportJob& job) {
  const std::vector<Clock>& clocks = job.reader.catalog().clocks;
  for (std::uint32_t id = 0; id < clocks.size(); ++id) {
    const std::optional<Nanos> offset_ns = clocks[id].wall_offset_ns;
    if (!offset_ns) continue;
    const Nanos epoch_ns =
        saturating_add(job.reader.to_clock_range(ClockId{id}, {0, 0}).from_ns, *offset_ns);
    if (epoch_ns > 0) return epoch_ns;
  }
  job.warn("no_wall_clock",
           "The capture does not know its date, so its times start at 1970-01-01 00:00:01 UTC", 1);
  return kStandInEpochNs;
}

void append_hex(std::string& out, std::uint64_t number) {
  char digits[16];
  for (int at = 15; at >= 0; --at, number >>= 4) digits[at] = "0123456789abcdef"[number & 0xf];
  out.append(digits, sizeof digits);
}

}  // namespace

OtlpWriter::OtlpWriter(store::ExportJob& job, const OtlpOptions& options)
    : job_(job), request_bytes_(options.request_bytes), epoch_ns_(epoch_of(job)) {
  for (const Warning& warning : options.caveats) {
    warning_counts_ +=
        fmt::format("{}{}: {}", warning_counts_.empty() ? "" : ", ", warning.code, warning.count);
  }
  const store::Catalog& catalog = job.reader.catalog();
  std::map<std::string, std::uint32_t> first_of_name;
  has_namesake_.resize(catalog.processes.size());
  for (std::uint32_t id = 0; id < catalog.processes.size(); ++id) {
    const auto [first, is_new] = first_of_name.try_emplace(catalog.display_name(ProcessId{id}), id);
    if (!is_new) has_namesake_[id] = has_namesake_[first->second] = true;
  }
}

AttributeText OtlpWriter::begin(const Head& head) {
  spans_ = &pending_[head.process];
  std::string& out = *spans_;
  span_at_ = out.size();
  if (!out.empty()) out += ',';
  append_hex(out += R"({"traceId":")", head.trace.high);
  append_hex(out, head.trace.low);
  append_hex(out += R"(","spanId":")", head.id);
  if (head.parent != 0) append_hex(out += R"(","parentSpanId":")", head.parent);
  append_quoted(out += R"(","name":)", head.name);
  append_integer(out += R"(,"kind":)", head.kind);
  append_time(out += R"(,"startTimeUnixNano":)", head.start_ns);
  append_time(out += R"(,"endTimeUnixNano":)", saturating_add(head.start_ns, head.duration_ns));
  out += R"(,"attributes":[)";
  return {out, AttributeText::Style::kOtlp};
}

void OtlpWriter::end() {
  *spans_ += '}';
  pending_bytes_ += spans_->size() - span_at_;
  if (pending_bytes_ >= (request_bytes_ != 0 ? request_bytes_ : kPendingBytes)) write_pending();
  job_.note_item();
}

void OtlpWriter::finish() {
  write_pending();
  if (!has_request_) job_.text += kRequestStart;
  if (!has_request_ || is_request_open_) job_.text += "]}\n";
}

void OtlpWriter::append_time(std::string& out, Nanos capture_ns) const {
  append_integer(out += '"', std::max<Nanos>(saturating_add(epoch_ns_, capture_ns), 1));
  out += '"';
}

void OtlpWriter::write_resource(ProcessId id) {
  const store::Catalog& catalog = job_.reader.catalog();
  job_.text += R"({"resource":{"attributes":[)";
  AttributeText attributes(job_.text, AttributeText::Style::kOtlp);
  attributes.add({"service.name", catalog.display_name(id)});
  if (has_namesake_[raw(id)]) {
    attributes.add({"service.instance.id", fmt::format("{}/{}", raw(id), catalog[id].pid)});
  }
  // So that no request passes for more complete than its original.
  attributes.note_if("incomplete", catalog.info.complete == 0);
  attributes.note_unless_empty("warnings", warning_counts_);
  job_.text += "]}";
}

void OtlpWriter::write_pending() {
  for (const auto& [process, spans] : pending_) {
    job_.text += std::exchange(is_request_open_, true) ? "," : kRequestStart;
    has_request_ = true;
    write_resource(process);
    job_.text.append(R"(,"scopeSpans":[{"spans":[)").append(spans).append("]}]}");
  }
  pending_.clear();
  pending_bytes_ = 0;
  if (request_bytes_ != 0 && std::exchange(is_request_open_, false)) job_.text += "]}\n";
}

}  // namespace tickline::formats
