#include "record/local/address_space.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>

#include "wire/definition.h"
#include "wire/segment.h"

namespace tickline::record {
namespace {

constexpr std::uint64_t kSharesOfLimit = 8;

std::uint64_t limit_bytes() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

// As the runtime lays it out: the names get eight times the buffer, up to their own limit.
std::uint64_t segment_bytes(std::uint64_t buffer_bytes) {
  return buffer_bytes + std::min<std::uint64_t>(8 * buffer_bytes, kTlMaxArenaBytes);
}

}  // namespace

std::uint64_t default_buffer_bytes() {
  const std::uint64_t share_bytes = limit_bytes() / kSharesOfLimit;
  std::uint64_t bytes = kTlDefaultBufferBytes;
  while (bytes > kTlMinBufferBytes && segment_bytes(bytes) > share_bytes) bytes /= 2;
  return bytes;
}

void spare_address_space() {
#ifdef M_ARENA_MAX
  if (default_buffer_bytes() < kTlDefaultBufferBytes) mallopt(M_ARENA_MAX, 1);
#endif
}

}  // namespace tickline::record
