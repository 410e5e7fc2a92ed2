#include "runtime/tracking/steps.h"

#include "context/text_hash.h"
#include "runtime/api/api.h"
#include "runtime/platform/platform.h"
#include "runtime/quick_record.h"
#include "runtime/tracking/ids.h"

enum { kSampledFlag = 1 };

uint64_t tl_rt_new_step_id(void) {
  return tl_rt_draw_step_id(tl_rt_tracked_thread());
}

// As captures hold it: "(shop)pay" is "pay".
static uint32_t hash_leaf(tl_impl_name name) {
  const size_t bytes = tl_rt_text_bytes(name, kTlMaxNameBytes);
  const char* close = bytes != 0 && name.text[0] == '(' ? memchr(name.text, ')', bytes) : NULL;
  const size_t path_bytes = close != NULL ? (size_t)(close + 1 - name.text) : 0;
  if (path_bytes == 0 || path_bytes == bytes) return tl_text_hash(name.text, bytes);
  return tl_text_hash(name.text + path_bytes, bytes - path_bytes);
}

tl_context tl_rt_new_transaction(tl_impl_name name, int64_t action_ns) {
  tl_context context = {.action_ns = action_ns == TL_IMPL_NOW ? tl_rt_monotonic_ns() : action_ns,
                        .name_hash = hash_leaf(name),
                        .trace_flags = kSampledFlag};
  tl_rt_draw_trace_id(tl_rt_tracked_thread(), context.action_ns, &context);
  return tl_rt_copy_context(&context);
}

uint32_t tl_rt_step_site(tl_impl_site* site, uint32_t naming, tl_impl_name name) {
  const bool is_literal = site != NULL && naming != TL_IMPL_NAMED_AT_RUN_TIME;
  const uint32_t known = is_literal ? __atomic_load_n(&site->id, __ATOMIC_ACQUIRE) : 0;
  if (known != 0) return known;
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return 0;
  if (is_literal) return tl_rt_define_site(caller, site, naming, name);
  return caller.owner->define_rationed(&(TlDefinitionKey){
      .kind = kTlDefineSite, .place = tl_rt_define_place(caller, site), .name = name});
}

static TlStepRecord record_of(const TlStepStart* start, uint64_t id) {
  const tl_context* parent = start->parent;
  return (TlStepRecord){.trace_high = TL_RT_FIELD(parent->trace_high),
                        .trace_low = TL_RT_FIELD(parent->trace_low),
                        .id = id,
                        .parent = parent->step,
                        .time_ns = start->time_ns,
                        .site = start->site,
                        .kind = (uint8_t)start->kind,
                        .category = (uint8_t)start->category};
}

// Inlined, so that the fields of a record go from registers to the chunk. Returns false if the
// record was left out.
TL_IMPL_INLINE bool write_record(uint32_t type, const void* record, uint32_t record_words,
                                 const TlPart* attributes, size_t part_count,
                                 uint32_t attribute_words, bool even_if_paused) {
  tl_impl_cursor* cursor = tl_rt_quick_cursor();
  const uint32_t words = record_words + attribute_words;
  uint64_t* target = cursor != NULL ? tl_rt_reserve_quickly(cursor, type, words) : NULL;
  if (target != NULL) {
    tl_rt_copy_words(record, record_words, target);
    tl_rt_copy_parts(attributes, part_count, target + record_words);
    return tl_rt_finish_quickly(cursor, words);
  }
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return false;
  uint64_t copy[sizeof(TlStepRecord) / 8];
  tl_rt_copy_words(record, record_words, copy);
  TlPart parts[1 + kTlAttributeParts] = {{copy, (size_t)record_words * 8}};
  for (size_t index = 0; index < part_count; ++index) parts[1 + index] = attributes[index];
  return caller.owner->record_parts(caller.cursor, type, parts, 1 + part_count, even_if_paused);
}

// Each root carries them, so that any stretch of a recording stands alone.
__attribute__((noinline)) static bool write_with_process_attributes(const TlStepStart* start,
                                                                    uint64_t id) {
  uint64_t words[kTlProcessAttributeWords];
  TlStepRecord record = record_of(start, id);
  record.attribute_words = (uint16_t)tl_rt_copy_process_attributes(words);
  return write_record(kTlRecordStep, &record, sizeof record / 8,
                      &(TlPart){words, (size_t)record.attribute_words * 8}, 1,
                      record.attribute_words, false);
}

// Returns the step's `recorded_by`.
static uint32_t write_begin(TlTrackedThread* thread, const TlStepStart* start, uint64_t id) {
  if (TL_IMPL_READ_GATE() == TL_IMPL_GATE_OFF) return 0;
  const TlStepRecord record = record_of(start, id);
  const bool is_written =
      record.parent == 0 || (start->kind & kTlStepKindMask) == kTlStepServe
          ? write_with_process_attributes(start, id)
          : write_record(kTlRecordStep, &record, sizeof record / 8, NULL, 0, 0, false);
  return is_written ? tl_rt_process_tag(thread) : 0;
}

void tl_rt_begin_step(const TlStepStart* start, tl_step* step) {
  TlTrackedThread* thread = tl_rt_tracked_thread();
  *step = (tl_step){.outer = tl_rt_copy_context(&thread->context), .state = kTlStepIsCurrent};
  if (tl_rt_is_transaction(start->parent)) {
    step->id = tl_rt_draw_step_id(thread);
    step->recorded_by = write_begin(thread, start, step->id);
  }
  thread->context = tl_rt_context_at(start->parent, step->id, start->site);
}

tl_step tl_rt_open_step(const TlStepStart* start, uint64_t id) {
  if (!tl_rt_is_transaction(start->parent)) return (tl_step){.id = 0};
  TlTrackedThread* thread = tl_rt_tracked_thread();
  if (id == 0) id = tl_rt_draw_step_id(thread);
  return (tl_step){.id = id, .recorded_by = write_begin(thread, start, id)};
}

void tl_rt_close_step(tl_step* step, int64_t time_ns, tl_impl_ending ending, uint64_t object) {
  if (TL_RT_FIELD(step->state) == 0 && TL_RT_FIELD(step->recorded_by) == 0) return;
  TlTrackedThread* thread = tl_rt_tracked_thread();
  const tl_context* current = &thread->context;
  if (step->state == kTlStepIsDetached && ending <= TL_IMPL_ENDED_BY_ERROR &&
      current->trace_low == step->outer.trace_low && current->step != step->outer.step) {
    object = current->step;
  }
  if (step->state == kTlStepIsCurrent) thread->context = tl_rt_copy_context(&step->outer);
  // A step that a forked child inherited is its parent's to end.
  const bool is_recorded = step->recorded_by != 0 && step->recorded_by == tl_rt_process_tag(thread);
  step->state = step->recorded_by = 0;
  if (!is_recorded) return;
  const TlStepEndRecord record = {step->id, time_ns, object, ending, 0};
  write_record(kTlRecordStepEnd, &record, sizeof record / 8, NULL, 0, 0, true);
}

static void write_attribute(TlStepAttributeRecord record, const TlAttribute* attribute) {
  if (TL_IMPL_READ_GATE() == TL_IMPL_GATE_OFF || record.id == 0) return;
  TlAttributeHeader header;
  TlPart parts[kTlAttributeParts];
  if (attribute != NULL) record.attribute_words = tl_rt_encode_attribute(attribute, &header, parts);
  write_record(kTlRecordStepAttribute, &record, sizeof record / 8, parts,
               attribute != NULL ? kTlAttributeParts : 0, record.attribute_words, false);
}

void tl_rt_set_attribute(uint64_t step_id, const TlAttribute* attribute) {
  write_attribute((TlStepAttributeRecord){.id = step_id}, attribute);
}

void tl_rt_mark_error(uint64_t step_id, const TlAttribute* attribute) {
  write_attribute((TlStepAttributeRecord){.id = step_id, .is_error = 1}, attribute);
}

uint64_t tl_rt_mark_step(const TlStepStart* start, const TlAttribute* attribute) {
  const uint64_t id = tl_rt_new_step_id();
  if (TL_IMPL_READ_GATE() == TL_IMPL_GATE_OFF) return id;
  TlStepRecord record = record_of(start, id);
  record.kind |= kTlStepIsInstant;
  TlAttributeHeader header;
  TlPart parts[kTlAttributeParts];
  if (attribute != NULL) {
    record.attribute_words = (uint16_t)tl_rt_encode_attribute(attribute, &header, parts);
  }
  write_record(kTlRecordStep, &record, sizeof record / 8, parts,
               attribute != NULL ? kTlAttributeParts : 0, record.attribute_words, false);
  return id;
}

void tl_rt_mark_signal(const TlStepStart* start, uint64_t object) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  TlSignalRecord record = {record_of(start, tl_rt_new_step_id()), object};
  record.step.kind |= kTlStepIsInstant;
  caller.owner->record(caller.cursor, kTlRecordStep, &record, sizeof record / 8);
}
