#include "record/decode/step_records.hpp"

#include "record/decode/step_attributes.hpp"

namespace tickline::record {
namespace {

static_assert(raw(StepKind::kServe) == kTlStepServe && raw(StepKind::kWait) == kTlStepWait &&
              raw(Category::kNetwork) == TL_CATEGORY_NETWORK);

// Some 400,000 steps. Past it, order gives way to memory.
constexpr std::size_t kMaxHeldBytes = 96 << 20;
constexpr std::size_t kBytesPerSignal = 96;
constexpr std::size_t kMaxAttributeWords = 1 << 15;

Awaited awaited_of(std::uint32_t kind) {
  if ((kind & kTlStepIsNotAwaited) != 0) return Awaited::kNo;
  return (kind & kTlStepIsResumed) != 0 ? Awaited::kUnknown : Awaited::kYes;
}

// A kind or a category that is not known here counts as plain work.
Step step_of(const TlStepRecord& record, SiteId site, Nanos time_ns) {
  const std::uint32_t kind = record.kind & kTlStepKindMask;
  return {.trace = {record.trace_high, record.trace_low},
          .id = record.id,
          .parent = record.parent,
          .site = site,
          .start_ns = time_ns,
          .end_ns = time_ns,
          .kind = kind <= kTlStepServe ? static_cast<StepKind>(kind) : StepKind::kWork,
          .category = record.category < kCategoryCount ? Category{record.category} : Category::kApp,
          .awaited = awaited_of(record.kind)};
}

}  // namespace

bool StepRecords::decode(std::uint32_t type, Words payload, TrackId thread, const std::string& tid,
                         Nanos time_ns) {
  if (held_bytes() > kMaxHeldBytes) make_room(time_ns);
  switch (type) {
    case kTlRecordStep:
      return begin(payload, thread, tid, time_ns);
    case kTlRecordStepEnd:
      return end(payload, time_ns);
    case kTlRecordStepAttribute:
      return add_attributes(payload, time_ns);
    case kTlRecordWaitedFor:
      return add_object(payload, time_ns);
    default:
      return add_probe(payload);
  }
}

bool StepRecords::begin(Words payload, TrackId thread, const std::string& tid, Nanos time_ns) {
  const auto record = read_record<TlStepRecord>(payload);
  if (!record || record->id == 0 || record->id == record->parent ||
      (record->trace_high | record->trace_low) == 0) {
    return false;
  }
  const std::optional<Words> attributes =
      attribute_words(payload, sizeof *record, record->attribute_words);
  const std::optional<SiteId> site = context_.definitions.step_site(record->site);
  if (!attributes || !site) return false;
  const std::optional<Nanos> start_ns = context_.choose_time(record->time_ns, time_ns);
  if (!start_ns) return true;

  Step step = step_of(*record, *site, *start_ns);
  Home& home = home_of(thread, tid);
  if ((record->kind & kTlStepIsInstant) != 0) {
    const auto signal = read_record<TlSignalRecord>(payload);
    if (signal && step.kind == StepKind::kSignal) signals_.add(step, signal->object);
    emit(step, home, *attributes);
    return true;
  }

  Pending& pending = touch(step.id, time_ns, true);
  if (pending.home != nullptr) return false;
  step.has_error = pending.step.has_error;
  pending.step = step;
  pending.home = &home;
  ++home.users;
  pending.attribute_words.insert(pending.attribute_words.begin(), attributes->begin(),
                                 attributes->end());
  extra_words_ += attributes->size();
  return true;
}

bool StepRecords::end(Words payload, Nanos time_ns) {
  auto record = read_record<TlStepEndRecord>(payload);
  if (!record) return false;
  const std::optional<Nanos> end_ns = context_.choose_time(record->time_ns, time_ns);
  if (!end_ns) return true;
  record->time_ns = *end_ns;
  Pending& pending = touch(record->id, time_ns);
  if (pending.end) {
    context_.skip(Problem::kUnmatchedStep);
    return true;
  }
  pending.end = record;
  if (pending.home != nullptr) due_.push_back(record->id);
  return true;
}

bool StepRecords::add_attributes(Words payload, Nanos time_ns) {
  const auto record = read_record<TlStepAttributeRecord>(payload);
  const std::optional<Words> added =
      record ? attribute_words(payload, sizeof *record, record->attribute_words) : std::nullopt;
  if (!record || !added) return false;
  Pending& pending = touch(record->id, time_ns);
  pending.step.has_error = pending.step.has_error || record->is_error != 0;
  if (pending.attribute_words.size() + added->size() > kMaxAttributeWords) {
    context_.skip(Problem::kTooManyAttributes);
    return true;
  }
  pending.attribute_words.insert(pending.attribute_words.end(), added->begin(), added->end());
  extra_words_ += added->size();
  return true;
}

bool StepRecords::add_object(Words payload, Nanos time_ns) {
  const auto record = read_record<TlWaitedForRecord>(payload);
  if (!record) return false;
  touch(record->id, time_ns).objects.push_back(record->object);
  ++extra_words_;
  return true;
}

bool StepRecords::add_probe(Words payload) {
  const auto record = read_record<TlClockProbeRecord>(payload);
  if (!record) return false;
  const ClockProbe probe{record->asker,       record->answerer,    record->sent_ns,
                         record->received_ns, record->answered_ns, record->returned_ns};
  // Half of it is another machine's word.
  if (!is_in_range(probe.sent_ns) || !is_in_range(probe.received_ns) ||
      !is_in_range(probe.answered_ns) || !is_in_range(probe.returned_ns)) {
    context_.skip(Problem::kBadTime);
  } else if (context_.on_clock_probe) {
    context_.on_clock_probe(probe);
  } else {
    context_.sink.add_clock_probe(probe);
  }
  return true;
}

StepRecords::Home& StepRecords::home_of(TrackId thread, const std::string& tid) {
  if (const auto known = homes_.find(thread); known != homes_.end()) return known->second;
  const TrackId track = context_.sink.add_track(
      {.process = context_.process, .kind = TrackKind::kSteps, .tid = tid, .parent = thread});
  return homes_.emplace(thread, Home{thread, track}).first->second;
}

void StepRecords::end_thread(TrackId thread) {
  if (const auto known = homes_.find(thread); known != homes_.end()) leave(known->second);
}

void StepRecords::leave(Home& home) {
  if (--home.users != 0) return;
  context_.sink.close_track(home.track, home.end_ns);
  homes_.erase(TrackId{home.thread});
}

StepRecords::Pending& StepRecords::touch(StepId id, Nanos time_ns, bool is_begin) {
  Pending& pending = pending_[id];
  pending.last_record_ns = std::max(pending.last_record_ns, time_ns);
  if (pending.home == nullptr && !is_begin) due_.push_back(id);
  return pending;
}

void StepRecords::emit(Step step, Home& home, Words attributes) {
  read_attributes(context_, attributes, attributes_);
  step.track = home.track;
  home.end_ns = std::max(home.end_ns, step.end_ns);
  context_.sink.add_step(step, attributes_);
}

void StepRecords::release(PendingSteps::iterator entry, Nanos time_ns) {
  auto& [step, home, end, last_record_ns, attributes, objects] = entry->second;
  extra_words_ -= attributes.size() + objects.size();
  if (home == nullptr) {
    context_.skip(context_.unless_late(Problem::kUnmatchedStep));
    pending_.erase(entry);
    return;
  }
  step.finished = end.has_value();
  step.end_ns = std::max(step.start_ns, end ? end->time_ns : time_ns);
  if (end) conclude(entry->second, *end);
  emit(step, *home, attributes);
  leave(*home);
  pending_.erase(entry);
}

void StepRecords::conclude(Pending& pending, const TlStepEndRecord& end) {
  Step& step = pending.step;
  switch (end.ending) {
    case TL_IMPL_ENDED_BY_LAST_SIGNAL:
    case TL_IMPL_ENDED_BY_FIRST_SIGNAL:
      pending.objects.push_back(end.object);
      step.cause = end.ending == TL_IMPL_ENDED_BY_LAST_SIGNAL
                       ? signals_.last_for(step, pending.objects)
                       : signals_.first_for(step, pending.objects);
      break;
    case TL_IMPL_ENDED_BY_TIMEOUT:
      append_true(pending.attribute_words, "timed_out");
      break;
    default:
      step.has_error = step.has_error || end.ending == TL_IMPL_ENDED_BY_ERROR;
      step.cause = end.object != step.id ? end.object : 0;
  }
}

void StepRecords::release_due(Nanos time_ns, bool drops_orphans) {
  std::erase_if(due_, [&](StepId id) {
    const auto entry = pending_.find(id);
    if (entry == pending_.end()) return true;
    const Pending& pending = entry->second;
    const bool is_orphan = pending.home == nullptr;
    if (!is_orphan && !pending.end) return true;
    if (pending.last_record_ns >= time_ns || (is_orphan && !drops_orphans)) return false;
    release(entry, time_ns);
    return true;
  });
}

void StepRecords::settle(Nanos time_ns) {
  release_due(time_ns, true);
  signals_.trim(time_ns);
}

void StepRecords::finish(Nanos time_ns) {
  release_due(INT64_MAX, true);
  std::vector<std::pair<Nanos, StepId>> open;
  open.reserve(pending_.size());
  for (const auto& [id, pending] : pending_) open.emplace_back(pending.step.start_ns, id);
  std::sort(open.begin(), open.end());
  for (const auto& [start_ns, id] : open) release(pending_.find(id), time_ns);
}

void StepRecords::tell_open() {
  for (const auto& [id, pending] : pending_) {
    if (pending.home == nullptr) continue;
    Step step = pending.step;
    step.track = pending.home->track;
    step.finished = pending.end.has_value();
    step.end_ns = pending.end ? std::max(step.start_ns, pending.end->time_ns) : kMaxTime;
    read_attributes(context_, pending.attribute_words, attributes_);
    context_.sink.add_step(step, attributes_);
  }
}

// Steps that are whole go first. If that is not enough, the program leaves steps open.
void StepRecords::make_room(Nanos time_ns) {
  release_due(INT64_MAX, false);
  signals_.trim(INT64_MAX);
  if (held_bytes() <= kMaxHeldBytes / 2) return;
  context_.problems.add(Problem::kTooManySteps, std::ssize(pending_));
  finish(time_ns);
}

std::size_t StepRecords::held_bytes() const {
  return pending_.size() * (sizeof(Pending) + 32) + (due_.size() + extra_words_) * 8 +
         signals_.size() * kBytesPerSignal;
}

}  // namespace tickline::record
