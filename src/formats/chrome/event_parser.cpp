#include "formats/chrome/event_parser.hpp"

#include <algorithm>
#include "formats/chrome/limits.hpp"
#include "formats/json/decimal.hpp"
#include "formats/json/repair.hpp"
#include "model/short_text.hpp"
#include "model/utf8.hpp"

namespace tickline::formats::chrome {

std::optional<Kind> kind_of_phase(char phase) {
  switch (phase) {
    case 'X':
      return Kind::kZone;
    case 'B':
      return Kind::kZoneBegin;
    case 'E':
      return Kind::kZoneEnd;
    case 'b':
    case 'S':
      return Kind::kSpanBegin;
    case 'e':
    case 'F':
      return Kind::kSpanEnd;
    case 'n':
    case 'T':
    case 'p':
      return Kind::kSpanInstant;
    case 'i':
    case 'I':
    case 'R':
      return Kind::kInstant;
    case 'C':
      return Kind::kCounter;
    case 's':
      return Kind::kFlowStart;
    case 't':
      return Kind::kFlowStep;
    case 'f':
      return Kind::kFlowEnd;
    case 'M':
      return Kind::kMetadata;
    default:
      return std::nullopt;
  }
}

bool needs_id(Kind kind) {
  return kind == Kind::kSpanBegin || kind == Kind::kSpanEnd || kind == Kind::kFlowStart ||
         kind == Kind::kFlowStep || kind == Kind::kFlowEnd;
}

namespace {

Nanos parse_microseconds(Field field) {
  return parse_scaled_decimal(field, 3);
}

// Whether it can have digits beyond the nanosecond.
bool may_be_rounded(Field microseconds) {
  const auto mark = std::find_if(microseconds.begin(), microseconds.end(),
                                 [](char byte) { return byte == '.' || byte == '-'; });
  return mark != microseconds.end() &&
         (microseconds.end() - mark > 4 || microseconds.find('-') != Field::npos);
}

}  // namespace

bool EventParser::parse(const EventText& text, Event& event) {
  event = {.position = text.position};
  const Fields* fields = read_fields(text);
  if (fields == nullptr) return skip(Problem::kBrokenJson, event);
  // Writers end with {} to be rid of the last comma.
  if (fields->is_empty || !interpret(*fields, event)) return false;
  set_texts(*fields, event);
  return true;
}

const Fields* EventParser::read_fields(const EventText& text) {
  if (const Fields* fields = reader_.read(text.json)) return fields;
  repaired_ = repair_json_strings(text.json);
  const std::size_t bytes = repaired_.size();
  if (repaired_ == text.json || bytes > kMaxEventBytes) return nullptr;
  repaired_.append(FieldReader::kPaddingBytes, ' ');
  const Fields* fields = reader_.read({repaired_.data(), bytes});
  if (fields != nullptr) problems_.note(Problem::kRepairedText, text.position);
  return fields;
}

bool EventParser::interpret(const Fields& fields, Event& event) {
  const char phase = fields.ph.size() == 1 ? fields.ph[0] : '\0';
  if (phase <= ' ' || phase > '~') return skip(Problem::kNoPhase, event);
  const std::optional<Kind> kind = kind_of_phase(phase);
  if (!kind) return skip(Problem::kUnsupportedPhase, event, phase);
  event.kind = *kind;

  event.pid = fields.pid;
  event.tid = fields.tid;
  if (fields.has_structured_thread || event.pid.size() > kMaxThreadIdBytes ||
      event.tid.size() > kMaxThreadIdBytes) {
    return skip(Problem::kBadThread, event);
  }
  if (event.kind == Kind::kMetadata) return true;

  const Nanos time_ns = parse_microseconds(fields.ts);
  if (time_ns == kBadDecimal) return skip(Problem::kBadTime, event);
  event.time_ns = event.end_ns = time_ns;
  if (event.kind == Kind::kZone) {
    const Nanos duration_ns = parse_microseconds(fields.dur);
    if (duration_ns < 0 || time_ns + duration_ns > kMaxTime)
      return skip(Problem::kBadDuration, event);
    event.end_ns += duration_ns;
    if (may_be_rounded(fields.ts) && may_be_rounded(fields.dur)) {
      event.end_ns = std::max(time_ns, parse_scaled_sum(fields.ts, fields.dur, 3));
    }
  }

  if (needs_id(event.kind)) {
    if (!is_present(fields.id) && !is_present(fields.local_id)) return skip(Problem::kNoId, event);
    event.id = is_present(fields.local_id)
                   ? hash_of_texts(fields.cat, fields.scope, fields.local_id, event.pid)
                   : hash_of_texts(fields.cat, fields.scope, fields.id);
  } else if (is_present(fields.bind_id)) {
    event.id = hash_of_texts(fields.bind_id);
    event.flags.flow_in = fields.flow_in;
    event.flags.flow_out = fields.flow_out;
  }
  event.flags.is_global = fields.is_global;
  event.flags.binds_enclosing = fields.binds_enclosing;
  return true;
}

void EventParser::set_texts(const Fields& fields, Event& event) {
  event.name = fields.name;
  event.category = fields.cat;
  event.args = fields.args;
  if (const Field id = is_present(fields.id) ? fields.id : fields.local_id;
      is_present(id) && event.kind == Kind::kCounter) {
    event.name = counter_name_.assign(event.name).append("[").append(id).append("]");
  }
  if (fields.has_long_text || event.name.size() > kMaxTextBytes ||
      event.category.size() > kMaxCategoryBytes) {
    event.name = utf8_prefix(event.name, kMaxTextBytes);
    event.category = utf8_prefix(event.category, kMaxCategoryBytes);
    problems_.note(Problem::kLongText, event.position);
  }
  if (fields.has_huge_args) problems_.note(Problem::kHugeArgs, event.position);
}

bool EventParser::skip(Problem problem, const Event& event, char phase) {
  problems_.note(problem, event.position, phase);
  return false;
}

}  // namespace tickline::formats::chrome
