#include "record/kernel/perf_records.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>

#include "record/symbols/registers.hpp"

namespace tickline::record {
namespace {

using Words = std::span<const std::uint64_t>;

// A sample starts with these, and every other record ends with them.
constexpr std::uint64_t kIdentity = PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
constexpr std::size_t kIdentityWords = 2;

std::array<std::uint32_t, 2> halves(std::uint64_t word) {
  return std::bit_cast<std::array<std::uint32_t, 2>>(word);
}

// Takes up to this many words off the front.
Words take(Words& words, std::uint64_t count) {
  const Words front = words.first(std::min<std::uint64_t>(count, words.size()));
  words = words.subspan(front.size());
  return front;
}

std::uint64_t take_word(Words& words) {
  const Words front = take(words, 1);
  return front.empty() ? 0 : front[0];
}

std::string_view bytes_of(Words words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

std::string text_of(Words words) {
  const std::string_view bytes = bytes_of(words);
  return std::string(bytes.substr(0, bytes.find('\0')));
}

SampleEvent parse_sample(Words body, const SampleWeights& weights) {
  SampleEvent sample;
  if (take_word(body) == weights.fault_event_id) {
    sample.page_faults = kFaultsPerSample;
  } else {
    sample.cpu_ns = weights.period_ns;
  }
  for (const std::uint64_t address : take(body, take_word(body))) {
    if (address < PERF_CONTEXT_MAX) sample.chain.push_back(address);
  }
  if (take_word(body) != PERF_SAMPLE_REGS_ABI_64) return sample;
  const Words registers = take(body, kSampledRegisters.size());
  sample.registers.assign(registers.begin(), registers.end());
  Words room = take(body, take_word(body) / 8);
  const Words stack = take(room, take_word(body) / 8);
  sample.stack.assign(stack.begin(), stack.end());
  return sample;
}

MapEvent parse_map(Words body, bool has_build_id) {
  MapEvent map;
  take_word(body);  // The ids again.
  map.address = take_word(body);
  map.size_bytes = take_word(body);
  map.file_offset = take_word(body);
  const Words file = take(body, 3);
  if (file.size() != 3) return map;
  if (has_build_id) {
    map.build_id = bytes_of(file).substr(4, static_cast<unsigned char>(bytes_of(file)[0]));
  } else {
    map.inode = file[1];
  }
  take_word(body);  // The protection and the flags.
  map.path = text_of(body);
  return map;
}

ThreadState state_after_switch(std::uint16_t flags) {
  if ((flags & PERF_RECORD_MISC_SWITCH_OUT) == 0) return ThreadState::kRunning;
  return (flags & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0 ? ThreadState::kPreempted
                                                            : ThreadState::kSleeping;
}

// Returns the identity, and leaves the rest of the record's body.
Words take_identity(Words& record) {
  const bool is_sample =
      std::bit_cast<perf_event_header>(take_word(record)).type == PERF_RECORD_SAMPLE;
  if (record.size() < kIdentityWords) return {};
  if (is_sample) return take(record, kIdentityWords);
  const Words identity = record.last(kIdentityWords);
  record = record.first(record.size() - kIdentityWords);
  return identity;
}

}  // namespace

perf_event_attr tracking_attributes(bool with_switches, bool with_maps) {
  perf_event_attr attributes{};
  attributes.config = PERF_COUNT_SW_DUMMY;
  attributes.sample_type = kIdentity;
  attributes.sample_id_all = 1;
  attributes.exclude_kernel = 1;
  attributes.task = 1;
  attributes.comm = 1;
  attributes.comm_exec = 1;
  attributes.context_switch = with_switches;
  attributes.mmap = with_maps;
  attributes.mmap2 = with_maps;
  attributes.build_id = with_maps;
  return attributes;
}

perf_event_attr sampling_attributes(std::uint64_t counter, std::int64_t period) {
  perf_event_attr attributes{};
  attributes.config = counter;
  attributes.sample_period = period;
  attributes.sample_type = kIdentity | PERF_SAMPLE_ID | PERF_SAMPLE_CALLCHAIN;
  attributes.exclude_callchain_kernel = 1;
  if (!kSampledRegisters.empty()) {
    attributes.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    attributes.sample_regs_user = kSampledRegisterMask;
    attributes.sample_stack_user = kStackCopyBytes;
  }
  return attributes;
}

std::size_t longest_record_bytes(const perf_event_attr& attributes) {
  // The kernel puts its own note of a loss before the next record, and needs room for both.
  if (attributes.sample_period != 0) return attributes.sample_stack_user + 2048;
  return attributes.mmap != 0 ? PATH_MAX + 256 : 128;
}

std::optional<KernelEvent> parse_record(Words record, std::uint32_t core,
                                        const SampleWeights& weights) {
  const auto header = std::bit_cast<perf_event_header>(record[0]);
  const Words identity = take_identity(record);
  if (identity.empty()) return std::nullopt;
  const auto [pid, tid] = halves(identity[0]);
  KernelEvent event{static_cast<Nanos>(identity[1]), pid, tid, core, ExitEvent{}};
  switch (header.type) {
    case PERF_RECORD_SWITCH:
      event.what = SwitchEvent{state_after_switch(header.misc)};
      break;
    case PERF_RECORD_SAMPLE:
      event.what = parse_sample(record, weights);
      break;
    case PERF_RECORD_MMAP2:
      event.what = parse_map(record, (header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0);
      break;
    case PERF_RECORD_COMM:
      // One thread can name another.
      event.tid = halves(take_word(record))[1];
      event.what = NameEvent{text_of(record), (header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0};
      break;
    case PERF_RECORD_FORK:
      event.pid = halves(take_word(record))[0];
      event.tid = halves(take_word(record))[0];
      event.what = ForkEvent{tid};
      break;
    case PERF_RECORD_EXIT:
      break;
    default:
      return std::nullopt;
  }
  // A thread that is being taken apart has no id.
  if (event.pid == UINT32_MAX || event.tid == UINT32_MAX) return std::nullopt;
  return event;
}

}  // namespace tickline::record
