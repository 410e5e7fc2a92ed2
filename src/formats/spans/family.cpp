#include "formats/spans/family.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "formats/spans/limits.hpp"

namespace tickline::formats::spans {
namespace {

// Copies of a span agree in these. Their times need not: Jaeger rounds and shifts them.
auto identity_of(const Relative& span) {
  return std::tuple(span.id, span.role, span.name_hash, span.parent);
}

}  // namespace

void FamilyCheck::add(TraceId trace, const Relative& span) {
  if (trace != trace_) {
    finish();
    trace_ = trace;
    is_huge_ = false;
    new_id_count_ = 0;
  } else if (members_.size() == kMaxCheckedSpans) {
    if (!std::exchange(is_huge_, true)) problems_.note(Problem::kHugeTrace, span.position);
    finish();
  }
  members_.push_back({span, {span.id, span.parent}});
}

void FamilyCheck::finish() {
  drop_duplicates();
  separate_shared_ids();
  find_parents();
  break_cycles();
  for (Member& member : members_) {
    member.result.is_unawaited = member.given.role == Role::kConsumer && member.parent != nullptr &&
                                 member.parent->given.role == Role::kProducer;
    if (member.result != Correction{member.given.id, member.given.parent}) {
      corrections_.add(member.given, member.result);
    }
  }
  members_.clear();
}

// The copy that ends last stays, since the others may be from before the span had ended.
void FamilyCheck::drop_duplicates() {
  std::ranges::sort(members_, {}, [](const Member& member) {
    return std::tuple(identity_of(member.given), -member.given.end_ns, member.given.position);
  });
  std::size_t kept = 0;
  for (const Member& member : members_) {
    if (kept > 0 && identity_of(member.given) == identity_of(members_[kept - 1].given)) {
      problems_.note(Problem::kDuplicate, member.given.position);
      corrections_.add(member.given, {.is_duplicate = true});
    } else {
      members_[kept++] = member;
    }
  }
  members_.resize(kept);
}

// Zipkin's clients give both sides of a call one id. As in Jaeger, the server then gets a new one,
// the client as its parent, and the children. Any other spans with one id are a fault.
void FamilyCheck::separate_shared_ids() {
  for (auto first = members_.begin(), end = first; first != members_.end(); first = end) {
    const StepId id = first->given.id;
    end = std::find_if(first, members_.end(), [&](const Member& m) { return m.given.id != id; });
    if (end - first == 1) continue;
    std::sort(first, end, [](const Member& a, const Member& b) {
      return std::tuple(a.given.role != Role::kClient, a.given.start_ns, a.given.position) <
             std::tuple(b.given.role != Role::kClient, b.given.start_ns, b.given.position);
    });
    for (auto other = first + 1; other != end; ++other) {
      other->result.id = new_id();
      if (first->given.role == Role::kClient && other->given.role == Role::kServer) {
        other->result.parent = id;
        other->parent = &*first;
        if (first->heir == nullptr) first->heir = &*other;
      } else {
        problems_.note(Problem::kIdClash, other->given.position);
      }
    }
  }
}

// An odd multiplier keeps those of a trace apart. They start from the trace's id, so that they do
// not meet small ids of spans that are missing or in another capture.
StepId FamilyCheck::new_id() {
  while (true) {
    const StepId id = (trace_.low + ++new_id_count_) * 0x9e3779b97f4a7c15;
    if (id != 0 && find(id) == nullptr) return id;
  }
}

void FamilyCheck::find_parents() {
  for (Member& member : members_) {
    if (member.parent != nullptr) continue;
    member.parent = find(member.given.parent);
    if (member.parent == nullptr || member.parent->heir == nullptr) continue;
    member.parent = member.parent->heir;
    member.result.parent = member.parent->result.id;
  }
}

void FamilyCheck::break_cycles() {
  for (Member& member : members_) {
    Member* top = &member;
    for (; top != nullptr && top->visit == Visit::kNotYet; top = top->parent) {
      top->visit = Visit::kOnPath;
    }
    const bool has_cycle = top != nullptr && top->visit == Visit::kOnPath;
    for (Member* on = &member; on != nullptr && on->visit == Visit::kOnPath; on = on->parent) {
      on->visit = Visit::kDone;
    }
    if (!has_cycle) continue;
    Member* earliest = top;
    for (Member* other = top->parent; other != top; other = other->parent) {
      // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): all in a cycle have parents.
      const auto order = [](const Member* m) { return std::pair(m->given.start_ns, m->given.id); };
      if (order(other) < order(earliest)) earliest = other;
    }
    earliest->parent = nullptr;
    earliest->result.parent = 0;
    problems_.note(Problem::kCycle, earliest->given.position);
  }
}

// The span that was given this id and keeps it.
FamilyCheck::Member* FamilyCheck::find(StepId id) {
  const auto found =
      std::ranges::lower_bound(members_, id, {}, [](const Member& m) { return m.given.id; });
  return found != members_.end() && found->given.id == id ? &*found : nullptr;
}

}  // namespace tickline::formats::spans
