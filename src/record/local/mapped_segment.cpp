#include "record/local/mapped_segment.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "model/error.hpp"
#include "wire/definition.h"

namespace tickline::record {
namespace {

constexpr std::chrono::milliseconds kShortLife{10};
constexpr std::uint64_t kPageBytes = 4096;
constexpr std::uint64_t kPrefaultStepBytes = 2 << 20;
// Room for 256 new threads, and for what one thread can write in several polls.
constexpr std::array<std::uint64_t, kTlRegions> kHeadroomBytes{1 << 20, 6 << 20, 6 << 20};

bool is_sound(const TlSegmentLayout& layout, std::uint64_t file_bytes) {
  const auto fits = [&](std::uint64_t offset, std::uint64_t bytes) {
    return offset % kPageBytes == 0 && offset >= sizeof(TlSegmentHeader) &&
           offset <= layout.total_bytes && bytes <= layout.total_bytes - offset;
  };
  const auto region_is_sound = [&](const TlRegionLayout& region) {
    return region.chunk_count <= kTlMaxChunksPerRegion && region.chunk_bytes <= kTlMaxChunkBytes &&
           region.chunk_bytes != 0 && region.chunk_bytes % kPageBytes == 0 &&
           fits(region.offset, std::uint64_t{region.chunk_count} * region.chunk_bytes);
  };
  return layout.total_bytes <= file_bytes && layout.arena_bytes <= kTlMaxArenaBytes &&
         fits(layout.arena_offset, layout.arena_bytes) &&
         fits(layout.stat_table_offset, sizeof(TlStatTable)) &&
         std::all_of(std::begin(layout.regions), std::end(layout.regions), region_is_sound);
}

}  // namespace

MappedSegment::MappedSegment(const Greeting& greeting)
    : layout_(greeting.hello.layout),
      pid_(greeting.pid),
      address_in_process_(greeting.hello.address) {
  const TlHello& hello = greeting.hello;
  if (hello.version != kTlWireVersion) throw Error("its runtime is newer than this tickline");
  if (hello.error != 0) {
    throw Error("it could not share a buffer: " + std::generic_category().message(hello.error));
  }
  if (!greeting.segment) throw Error("the recorder has too many open files");
  const int fd = greeting.segment.get();
  const int seals = fcntl(fd, F_GET_SEALS);
  struct stat status {};
  if (seals < 0 || (seals & F_SEAL_SHRINK) == 0 || fstat(fd, &status) != 0 ||
      hello.clock >= kTlClockKinds || !is_sound(layout_, status.st_size)) {
    throw Error("it described its buffer wrongly");
  }
  void* memory = mmap(nullptr, layout_.total_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (memory == MAP_FAILED && errno == ENOMEM) {
    throw Error(fmt::format(
        "its {} MiB of buffer and names do not fit in the recorder; raise the recorder's `ulimit "
        "-v`, or lower {}",
        layout_.total_bytes >> 20, greeting.connection ? "TICKLINE_BUFFER" : "--buffer"));
  }
  if (memory == MAP_FAILED) throw_system_error("its buffer cannot be mapped");
  memory_ = static_cast<char*>(memory);
}

std::span<char> MappedSegment::definition(std::uint32_t id) const {
  const std::uint64_t offset = std::uint64_t{id} * kTlDefinitionUnitBytes;
  if (offset + sizeof(TlDefinition) > layout_.arena_bytes) return {};
  char* const entry = memory_ + layout_.arena_offset + offset;
  const std::uint32_t extent =
      __atomic_load_n(reinterpret_cast<std::uint32_t*>(entry), __ATOMIC_ACQUIRE);
  const std::size_t bytes = std::size_t{extent >> 1} * kTlDefinitionUnitBytes;
  const bool is_sound = bytes >= sizeof(TlDefinition) && bytes <= 4 * kTlMaxNameBytes &&
                        offset + bytes <= layout_.arena_bytes;
  return {entry, is_sound ? bytes : 0};
}

MappedSegment::~MappedSegment() {
  munmap(memory_, layout_.total_bytes);
}

bool MappedSegment::prefault(const std::array<std::uint32_t, kTlRegions>& used_chunks) {
  // Most processes of a build or a script end first, and would only be slowed by more memory.
  if (used_chunks[kTlLargeChunks] == 0 &&
      std::chrono::steady_clock::now() - mapped_at_ < kShortLife) {
    return false;
  }
  for (const std::size_t index : {kTlLargeChunks, kTlSmallChunks, kTlHugeChunks}) {
    if (index == kTlHugeChunks && used_chunks[kTlLargeChunks] == 0) break;
    const TlRegionLayout& region = layout_.regions[index];
    const std::uint64_t wanted_bytes =
        std::min(std::uint64_t{region.chunk_bytes} * used_chunks[index] + kHeadroomBytes[index],
                 std::uint64_t{region.chunk_bytes} * region.chunk_count);
    std::uint64_t& warm_bytes = warm_bytes_[index];
    if (warm_bytes >= wanted_bytes) continue;
    const std::uint64_t step_bytes = std::min(wanted_bytes - warm_bytes, kPrefaultStepBytes);
    touch(region.offset + warm_bytes, step_bytes);
    warm_bytes += step_bytes;
    if (index == kTlHugeChunks)
      __atomic_store_n(&header().warm_huge_chunks, warm_bytes / region.chunk_bytes,
                       __ATOMIC_RELAXED);
    return true;
  }
  return false;
}

// Reading a page through the process fills its page table too. Where that is not allowed, the page
// at least exists, which leaves the process the cheaper half of the fault.
void MappedSegment::touch(std::uint64_t offset, std::uint64_t size_bytes) const {
  constexpr std::size_t kMaxPages = kPrefaultStepBytes / kPageBytes;
  const std::size_t pages = size_bytes / kPageBytes;
  std::array<iovec, kMaxPages> remote;
  for (std::size_t page = 0; page < pages; ++page) {
    remote[page] = {reinterpret_cast<void*>(address_in_process_ + offset + page * kPageBytes), 1};
  }
  std::array<char, kMaxPages> bytes;
  const iovec local{bytes.data(), pages};
  if (process_vm_readv(pid_, &local, 1, remote.data(), pages, 0) >= 0) return;
  if (errno == ESRCH || errno == EFAULT) return;  // It has ended, or called exec.
  for (std::size_t page = 0; page < pages; ++page) {
    static_cast<void>(*static_cast<volatile char*>(memory_ + offset + page * kPageBytes));
  }
}

}  // namespace tickline::record
