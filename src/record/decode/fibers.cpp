#include "record/decode/fibers.hpp"

#include <tuple>
#include <utility>

namespace tickline::record {
namespace {

// Past it, order gives way to memory.
constexpr std::size_t kMaxWaitingBytes = 128 << 20;
constexpr std::size_t kMaxTracks = 1 << 16;

}  // namespace

void Fibers::add(const TlFiberRecord& run, StackChange change) {
  hold({run, false, std::move(change)});
}

void Fibers::end(const TlFiberRecord& record, Nanos time_ns) {
  hold({record, true, StackChange::resync(time_ns, 0, 0)});
}

void Fibers::hold(Waiting waiting) {
  waiting_bytes_ += sizeof waiting + waiting.change.text.size();
  waiting_.push_back(std::move(waiting));
  if (waiting_bytes_ > kMaxWaitingBytes) settle(INT64_MAX);
}

void Fibers::settle(Nanos time_ns) {
  // A coarse clock can show one time on both sides of a move.
  const auto earlier = [](const Waiting& a, const Waiting& b) {
    return std::tie(a.change.time_ns, a.run.run) < std::tie(b.change.time_ns, b.run.run);
  };
  if (!std::is_sorted(waiting_.begin(), waiting_.end(), earlier))
    std::stable_sort(waiting_.begin(), waiting_.end(), earlier);
  auto next = waiting_.begin();
  for (; next != waiting_.end() && next->change.time_ns < time_ns; ++next) {
    apply(*next);
    waiting_bytes_ -= sizeof *next + next->change.text.size();
  }
  waiting_.erase(waiting_.begin(), next);
  turn_to(nullptr);
}

void Fibers::finish(Nanos time_ns) {
  settle(INT64_MAX);
  for (const auto& stack : stacks_) stack->close(time_ns);
}

void Fibers::apply(const Waiting& waiting) {
  const auto& [run, is_end, change] = waiting;
  auto found = alive_.find(run.fiber);
  if (found == alive_.end()) {
    if (change.kind == StackChange::Kind::kResync && change.value == 0) return;
    ZoneStack* stack = take_stack(run.name);
    if (stack == nullptr) return context_.skip(Problem::kTooManyFibers);
    found = alive_.emplace(run.fiber, Fiber{stack, run.name, run.run}).first;
  }
  Fiber& fiber = found->second;
  turn_to(fiber.stack);
  // After a lost run, the zones that are open may not be those that the next ends mean.
  if (run.run - std::exchange(fiber.run, run.run) > 1) fiber.stack->cut_to(0);
  if (!fiber.stack->apply(change)) {
    context_.problems.add(Problem::kDamage);
    fiber.stack->cut_to(0);
  }
  if (is_end) {
    free_stacks_[fiber.name].push_back(fiber.stack);
    alive_.erase(found);
  }
}

ZoneStack* Fibers::take_stack(std::uint32_t name) {
  if (const auto free = free_stacks_.find(name); free != free_stacks_.end()) {
    ZoneStack* stack = free->second.back();
    free->second.pop_back();
    if (free->second.empty()) free_stacks_.erase(free);
    return stack;
  }
  if (stacks_.size() == kMaxTracks) return nullptr;
  if (!steps_) steps_ = std::make_unique<ZoneStack::Steps>();
  const TrackId track = context_.sink.add_track(
      {.process = context_.process,
       .kind = TrackKind::kFiber,
       .name = std::string(context_.definitions.name(name, kTlDefineSite).value_or("fiber")),
       .sort_index = std::ssize(stacks_)});
  return stacks_.emplace_back(std::make_unique<ZoneStack>(context_, series_, track, *steps_)).get();
}

void Fibers::turn_to(ZoneStack* stack) {
  if (buffered_ != stack && buffered_ != nullptr) buffered_->flush();
  buffered_ = stack;
}

}  // namespace tickline::record
