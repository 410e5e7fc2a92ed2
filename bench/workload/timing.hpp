#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace tickline::bench {

inline std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline std::uint64_t read_counter() {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  std::uint64_t ticks = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#else
  return now_ns();
#endif
}

// Stands for a zone's contents: the compiler may neither drop it nor move memory access across it.
inline void opaque_nothing() {
  asm volatile("" ::: "memory");
}

inline void spin(std::int64_t duration_ns) {
  const std::int64_t end_ns = now_ns() + duration_ns;
  while (now_ns() < end_ns) opaque_nothing();
}

// The least that any profiler could do for a zone: two counter reads and two 8-byte stores.
class Floor {
 public:
  auto zone() {
    return [words = words_.data(), next = std::size_t{0}]() mutable {
      words[next] = read_counter();
      opaque_nothing();
      words[next + 1] = read_counter();
      next = (next + 2) % kWords;
    };
  }

 private:
  static constexpr std::size_t kWords = 1 << 16;
  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(kWords);
};

template <typename Zone>
[[gnu::noinline]] double mean_cost_ns(std::int64_t count, Zone zone) {
  const std::int64_t start_ns = now_ns();
  for (std::int64_t done = 0; done < count; ++done) zone();
  return static_cast<double>(now_ns() - start_ns) / static_cast<double>(count);
}

}  // namespace tickline::bench
