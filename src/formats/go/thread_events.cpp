#include "formats/go/thread_events.hpp"

#include "model/ids.hpp"

namespace tickline::formats::go {
namespace {

struct Layout {
  // After the time, a letter each: n a number, s a string, k a stack. Null: not a timed event.
  const char* arguments = nullptr;
  Version since = Version::k22;
};

constexpr std::array<Layout, 256> kLayouts = [] {
  std::array<Layout, 256> all{};
  const auto define = [&](const char* arguments, std::initializer_list<Type> types) {
    for (const Type type : types) {
      all[raw(type)] = {arguments, type <= Type::kLog ? Version::k22 : Version::k23};
    }
  };
  using enum Type;
  define("", {kProcStop, kGoDestroy, kGoDestroySyscall, kGoSyscallEnd, kGoSyscallEndBlocked,
              kStwEnd, kAssistEnd});
  define("n",
         {kGoCreateSyscall, kGcActive, kGcEnd, kSweepActive, kAssistActive, kHeapAlloc, kHeapGoal});
  define("nn", {kProcStart, kProcStatus, kGoStart, kSweepEnd, kGoSwitch, kGoSwitchDestroy});
  define("nnn", {kProcSteal, kGoStatus});
  define("k", {kSweepBegin, kAssistBegin});
  define("nk", {kProcsChange, kGoSyscallBegin, kGcBegin, kTaskEnd});
  define("nnk", {kGoUnblock});
  define("nnnk", {kGoStatusStack});
  define("nkk", {kGoCreate, kGoCreateBlocked});
  define("s", {kGoLabel});
  define("sk", {kGoStop, kGoBlock, kStwBegin});
  define("nsk", {kRegionBegin, kRegionEnd});
  define("nnsk", {kTaskBegin});
  define("nssk", {kLog});
  std::uint8_t type = raw(kFirstExperimental);
  for (const char* arguments : {"nnn", "nnn", "n", "nn", "nn", "n", "nn", "nn", "n"}) {
    define(arguments, {static_cast<Type>(type++)});
  }
  return all;
}();

}  // namespace

bool ThreadEvents::advance() {
  for (;; ++skipped_count_) {
    if (in_.remaining() == 0) {
      if (begun_batches_ == batches_.size()) return false;
      const Batch& batch = *batches_[begun_batches_++];
      in_ = Cursor(batch.payload);
      ticks_ = batch.base_ticks;
    }
    remaining_at_event_ = in_.remaining();
    Cursor in = in_;
    event_.type = in.type();
    const Layout& layout = kLayouts[raw(event_.type)];
    require(layout.arguments != nullptr && layout.since <= version_, "an event's type is unknown");
    require(!__builtin_add_overflow(ticks_, in.number(), &ticks_), "a time is out of range");
    std::uint64_t* argument = event_.arguments.data();
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): require() has thrown.
    for (const char* letter = layout.arguments; *letter != '\0'; ++letter) {
      const std::uint64_t value = in.number();
      *argument++ = *letter == 'n'   ? value
                    : *letter == 's' ? tables_->string_index(value)
                                     : tables_->stack_index(value);
    }
    in_ = in;
    if (event_.type < Type::kFirstExperimental) break;
  }
  event_.time_ns = tables_->to_ns(ticks_);
  return true;
}

std::uint64_t ThreadEvents::offset() const {
  const Batch& batch = *batches_[begun_batches_ - 1];
  return batch.offset + batch.payload.size() - remaining_at_event_;
}

}  // namespace tickline::formats::go
