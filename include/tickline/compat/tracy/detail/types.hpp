// The types that the macros of Tracy.hpp declare and take.

#ifndef TICKLINE_COMPAT_TRACY_TYPES_HPP
#define TICKLINE_COMPAT_TRACY_TYPES_HPP

#include <stdarg.h>
#include <stdio.h>

#include "events.h"
#include "locks.h"
#include "plots.h"

namespace tracy {

class ScopedZone {
 public:
  TL_IMPL_ALWAYS_INLINE ScopedZone() = default;
  ScopedZone(const ScopedZone&) = delete;
  ScopedZone& operator=(const ScopedZone&) = delete;
  TL_IMPL_ALWAYS_INLINE ~ScopedZone() { TL_IMPL_TRACY_DO(TL_LEAVE_ZONE(tl_impl_zone)); }

  TL_IMPL_ALWAYS_INLINE void Text(const char* text, size_t bytes) const {
    tl_impl_tracy_text(tl_impl_zone, text, bytes);
  }
  TL_IMPL_ALWAYS_INLINE void Name(const char* text, size_t bytes) const {
    tl_impl_tracy_name(tl_impl_zone, text, bytes);
  }
  TL_IMPL_ALWAYS_INLINE void Value(uint64_t value) const {
    tl_impl_tracy_value(tl_impl_zone, value);
  }
  TL_IMPL_ALWAYS_INLINE void Color(uint32_t /*color*/) const {}
  TL_IMPL_ALWAYS_INLINE bool IsActive() const { return tl_impl_tracy_is_active(tl_impl_zone) != 0; }

  tl_zone tl_impl_zone = {0};
};

// Unlike tickline::BasicMutex it can be renamed, and needs no C++17.
template <typename Inner>
class Lockable {
 public:
  constexpr explicit Lockable(const char* literal) : lock_{literal, 0, 0}, inner_() {}
  Lockable(const Lockable&) = delete;
  Lockable& operator=(const Lockable&) = delete;

  void lock() {
    if (tl_impl_tracy_watches_locks() && try_lock()) return;
    record(TL_IMPL_LOCK_WAIT);
    inner_.lock();
    record_hold();
  }
  bool try_lock() { return inner_.try_lock() && (record_hold(), true); }
  void unlock() {
    if (--depth_ == 0) record(TL_IMPL_LOCK_RELEASED);
    inner_.unlock();
  }

  void lock_shared() {
    if (tl_impl_tracy_watches_locks() && try_lock_shared()) return;
    record(TL_IMPL_LOCK_WAIT_SHARED);
    inner_.lock_shared();
    record(TL_IMPL_LOCK_ACQUIRED_SHARED);
  }
  bool try_lock_shared() {
    return inner_.try_lock_shared() && (record(TL_IMPL_LOCK_ACQUIRED_SHARED), true);
  }
  void unlock_shared() {
    record(TL_IMPL_LOCK_RELEASED);
    inner_.unlock_shared();
  }

  void CustomName(const char* name, size_t bytes) { tl_impl_tracy_rename(&lock_, name, bytes); }

 private:
  void record(tl_impl_lock_step step) { tl_impl_tracy_lock_step(&lock_, step); }
  // Taking a recursive lock again is no further hold.
  void record_hold() {
    if (depth_++ == 0) record(TL_IMPL_LOCK_ACQUIRED);
  }

  tl_impl_tracy_lock lock_;
  uint32_t depth_ = 0;
  Inner inner_;
};

// A type of its own, since a program may overload on the two.
template <typename Inner>
class SharedLockable : public Lockable<Inner> {
 public:
  using Lockable<Inner>::Lockable;
};

enum class PlotFormatType : uint8_t {
  Number = TracyPlotFormatNumber,
  Memory = TracyPlotFormatMemory,
  Percentage = TracyPlotFormatPercentage,
  Watt = TracyPlotFormatWatt
};

enum class MessageSeverity : uint8_t { Trace, Debug, Info, Warning, Error, Fatal };

}  // namespace tracy

// Earlier versions of Tracy took only the format.
TL_IMPL_INLINE void tl_impl_tracy_configure(const char* name, tracy::PlotFormatType format,
                                            bool /*step*/ = false, bool /*fill*/ = true,
                                            uint32_t /*color*/ = 0) {
  tl_impl_tracy_configure_plot(name, static_cast<int>(format));
}

TL_IMPL_INLINE tl_severity tl_impl_tracy_severity(tracy::MessageSeverity severity) {
  return severity < tracy::MessageSeverity::Info       ? TL_SEVERITY_DEBUG
         : severity == tracy::MessageSeverity::Info    ? TL_SEVERITY_INFO
         : severity == tracy::MessageSeverity::Warning ? TL_SEVERITY_WARNING
                                                       : TL_SEVERITY_ERROR;
}

#if TL_IMPL_TRACY_RECORDS
TL_IMPL_INLINE void tl_impl_tracy_log(tl_impl_site* site, tracy::MessageSeverity severity,
                                      int depth, size_t bytes, const char* text) {
  if (tl_impl_tracy_wants_stack(depth)) tl_impl_stack_for_message();
  tl_impl_message(site, TL_IMPL_NAMED_BY_LITERAL, tl_impl_tracy_severity(severity), "%.*s",
                  tl_impl_tracy_precision(bytes), text);
}

TL_IMPL_INLINE void tl_impl_tracy_log(tl_impl_site* site, tracy::MessageSeverity severity,
                                      int depth, const char* text) {
  tl_impl_tracy_log(site, severity, depth, SIZE_MAX, text);
}

#define TL_IMPL_TRACY_LOG_HERE(...) TL_IMPL_WITH_SITE(tl_impl_tracy_log(&tl_impl_here, __VA_ARGS__))
#else
template <typename... Arguments>
int tl_impl_tracy_log(const Arguments&... arguments);

#define TL_IMPL_TRACY_LOG_HERE(...) (void)sizeof(tl_impl_tracy_log(__VA_ARGS__))
#endif

// A section is a span. Its id there is far from the counters and addresses that a program uses.
TL_IMPL_INLINE uint64_t tl_impl_tracy_span(uint32_t section) {
  return UINT64_C(0xd3c7) << 48 | section;
}

#if TL_IMPL_TRACY_RECORDS
TL_IMPL_TRACY_SHARED(uint32_t tl_impl_tracy_sections = 0)
#endif

// Returns 0 if there is nothing to end.
TL_IMPL_PRINTF(1, 2) static inline uint32_t tl_impl_tracy_enter_section(const char* format, ...) {
#if TL_IMPL_TRACY_RECORDS
  if (!tl_is_recording()) return 0;
  char name[1024];
  va_list arguments;
  va_start(arguments, format);
  const bool is_formatted = vsnprintf(name, sizeof name, format, arguments) >= 0;
  va_end(arguments);
  const uint32_t section = TL_IMPL_TRACY_INCREMENT(&tl_impl_tracy_sections);
  tl_span_begin(is_formatted ? name : format, tl_impl_tracy_span(section));
  return section;
#else
  return (void)format, 0;
#endif
}

TL_IMPL_INLINE void tl_impl_tracy_leave_section(uint32_t section) {
  if (section != 0) tl_span_end(tl_impl_tracy_span(section));
}

#endif
