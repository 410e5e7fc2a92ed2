#include "formats/perfetto/tracks.hpp"

#include "formats/chrome/limits.hpp"
#include "formats/perfetto/limits.hpp"
#include "formats/sort/packed_attributes.hpp"
#include "model/short_text.hpp"

namespace tickline::formats::perfetto {

namespace {

constexpr std::size_t kEntryBytes = 160;

enum TrackField : std::uint32_t {
  kUuid = 1,
  kName = 2,
  kProcess = 3,
  kThread = 4,
  kParent = 5,
  kCounter = 8,
  kStaticName = 10,
  kAtraceName = 13,
};
enum ThreadField : std::uint32_t {
  kPid = 1,
  kTid = 2,
  kSortIndex = 3,
  kThreadName = 5,
  kReferenceTime = 6
};
// The pid and the sort index are as a thread's.
enum ProcessField : std::uint32_t { kCommandLine = 2, kProcessName = 6 };
enum CounterField : std::uint32_t {
  kBuiltInType = 1,
  kUnit = 3,
  kMultiplier = 4,
  kIsIncremental = 5
};
enum BuiltInCounter : std::uint64_t { kThreadTime = 1, kInstructionCount = 2 };
enum CounterUnit : std::uint64_t { kNanoseconds = 1, kBytes = 3 };

void read_counter(std::string_view message, TrackEntry& track) {
  track.kind = TrackEntry::Kind::kCounter;
  std::uint64_t type = 0;
  for (Field field(message); field.next();) {
    if (field.number() == kBuiltInType) type = field.uint64();
    if (field.number() == kUnit && field.uint64() == kNanoseconds)
      track.unit = PlotUnit::kNanoseconds;
    if (field.number() == kUnit && field.uint64() == kBytes) track.unit = PlotUnit::kBytes;
    if (field.number() == kMultiplier && field.int64() != 0) track.multiplier = field.int64();
    if (field.number() == kIsIncremental) track.is_incremental = field.truth();
  }
  track.is_built_in = type == kThreadTime || type == kInstructionCount;
  if (type == kThreadTime) track.unit = PlotUnit::kNanoseconds;
  if (track.is_built_in && track.name.empty()) {
    track.name = type == kThreadTime ? "thread_time" : "thread_instruction_count";
  }
}

}  // namespace

OwnerDescriptor OwnerDescriptor::of_thread(std::string_view message) {
  OwnerDescriptor thread{.owner = {.tid = 0}};
  for (Field field(message); field.next();) {
    if (field.number() == kPid) thread.owner.pid = field.int32();
    if (field.number() == kTid) thread.owner.tid = field.int64();
    if (field.number() == kSortIndex) thread.sort_index = field.int32();
    if (field.number() == kThreadName) thread.name = field.bytes();
    if (field.number() == kReferenceTime) thread.reference_time_us = field.int64();
  }
  return thread;
}

OwnerDescriptor OwnerDescriptor::of_process(std::string_view message) {
  OwnerDescriptor process{.owner = {.pid = 0}};
  for (Field field(message); field.next();) {
    if (field.number() == kPid) process.owner.pid = field.int32();
    if (field.number() == kSortIndex) process.sort_index = field.int32();
    if (field.number() == kProcessName) process.name = field.bytes();
    if (field.number() == kCommandLine && process.program.empty()) {
      process.program = field.bytes();
    }
  }
  // Chromium's first argument has all the others in it, and is the name until there is a better
  // one.
  if (process.name == process.program) process.name = {};
  process.program = process.program.substr(0, process.program.find(" -"));
  return process;
}

std::optional<OwnerDescriptor> OwnerDescriptor::thread_in(const Packet& packet) {
  if (!packet.thread.empty()) return of_thread(packet.thread);
  for (Field field(packet.track); field.next();) {
    if (field.number() == kThread) return of_thread(field.bytes());
  }
  return std::nullopt;
}

void Tracks::describe(const Packet& packet, const Spot& spot) {
  if (!packet.track.empty()) describe_track(packet.track, spot);
  if (!packet.thread.empty()) name_owner(OwnerDescriptor::of_thread(packet.thread), "", spot);
  if (!packet.process.empty()) name_owner(OwnerDescriptor::of_process(packet.process), "", spot);
}

void Tracks::describe_track(std::string_view message, const Spot& spot) {
  std::uint64_t uuid = 0;
  TrackEntry track;
  std::optional<OwnerDescriptor> owner;
  std::optional<std::string_view> counter;
  for (Field field(message); field.next();) {
    switch (field.number()) {
      case kUuid:
        uuid = field.uint64();
        break;
      case kParent:
        track.parent = field.uint64();
        break;
      case kName:
      case kStaticName:
      case kAtraceName:
        track.name = spot.text(field.bytes(), chrome::kMaxThreadIdBytes);
        break;
      case kThread:
        owner = OwnerDescriptor::of_thread(field.bytes());
        break;
      case kProcess:
        if (!owner) owner = OwnerDescriptor::of_process(field.bytes());
        break;
      case kCounter:
        counter = field.bytes();
        break;
      default:
        break;
    }
  }
  if (owner) {
    track.owner = owner->owner;
    track.kind = track.owner.tid ? TrackEntry::Kind::kThread : TrackEntry::Kind::kProcess;
    name_owner(*owner, counter ? "" : track.name, spot);
  }
  if (counter) read_counter(*counter, track);
  keep(uuid, std::move(track), spot);
}

void Tracks::keep(std::uint64_t uuid, TrackEntry track, const Spot& spot) {
  const auto known = tracks_.find(uuid);
  const bool is_new = known == tracks_.end();
  if (!is_new && track.name.empty()) track.name = known->second.name;
  const std::size_t spent_bytes = spent_bytes_ + track.name.size() + (is_new ? kEntryBytes : 0) -
                                  (is_new ? 0 : known->second.name.size());
  const bool holds_spans = track.kind == TrackEntry::Kind::kSpans;
  if (spent_bytes > spent_bytes_ &&
      spent_bytes > (holds_spans ? kMaxTrackBytes / 4 * 3 : kMaxTrackBytes)) {
    return spot.note(kTooMuchState);
  }
  spent_bytes_ = spent_bytes;
  tracks_[uuid] = std::move(track);
}

void Tracks::name_owner(const OwnerDescriptor& descriptor, std::string_view track_name,
                        const Spot& spot) {
  const std::string pid = text_of(descriptor.owner.pid);
  const std::string tid = text_of(descriptor.owner.tid);
  // A higher rank comes earlier, so any name of a lower one replaces it.
  const auto add = [&](const std::string& key, auto value, Nanos rank) {
    std::string args;
    pack_attribute(args, key, value);
    const std::string name = (descriptor.owner.tid ? "thread_" : "process_") + key;
    timeline_.add_ranked({.kind = chrome::Kind::kMetadata,
                          .position = spot.position,
                          .pid = pid,
                          .tid = tid,
                          .name = name,
                          .args = args},
                         rank);
  };
  Nanos rank = 0;
  for (const std::string_view name : {descriptor.name, track_name, descriptor.program}) {
    if (!name.empty()) {
      add("name", std::string_view(spot.text(name)), rank);
      break;
    }
    ++rank;
  }
  if (descriptor.sort_index) add("sort_index", *descriptor.sort_index, 0);
}

const TrackEntry* Tracks::find(std::uint64_t uuid) const {
  const auto found = tracks_.find(uuid);
  return found == tracks_.end() ? nullptr : &found->second;
}

const TrackEntry* Tracks::counter(std::uint64_t uuid) {
  const auto found = tracks_.find(uuid);
  if (found == tracks_.end() || found->second.kind != TrackEntry::Kind::kCounter) return nullptr;
  TrackEntry& track = found->second;
  if (track.is_ready) return &track;

  track.is_ready = true;
  track.owner = owner_of(track);
  if (track.name.empty()) track.name = "counter";
  const TrackEntry* parent = track.parent == 0 ? nullptr : find(track.parent);
  if (parent != nullptr && parent->kind == TrackEntry::Kind::kSpans && !parent->name.empty()) {
    track.name = parent->name + "." + track.name;
  }
  if (track.owner.tid) track.name += "[" + text_of(track.owner.tid) + "]";
  // Plots go by name. Tracks of one thread's own time are the same counter; others are not.
  const int count = ++plot_name_counts_[hash_of_texts<std::string_view, std::string_view>(
      text_of(track.owner.pid), track.name)];
  if (count > 1 && !track.is_built_in) track.name += " #" + std::to_string(count);
  return &track;
}

Owner Tracks::owner_of(const TrackEntry& track) const {
  const TrackEntry* above = &track;
  for (int depth = 0; above != nullptr && depth < kMaxTrackDepth; ++depth) {
    if (above->owner.pid || above->owner.tid) return above->owner;
    above = above->parent == 0 ? nullptr : find(above->parent);
  }
  return {};
}

std::string_view Tracks::name_of(const TrackEntry& track) const {
  const TrackEntry* above = &track;
  for (int depth = 0; above->name.empty() && above->parent != 0 && depth < kMaxTrackDepth;
       ++depth) {
    above = find(above->parent);
    if (above == nullptr || above->kind != TrackEntry::Kind::kSpans) return {};
  }
  return above->name;
}

}  // namespace tickline::formats::perfetto
