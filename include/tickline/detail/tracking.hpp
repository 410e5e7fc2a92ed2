// What the wrappers of transactions.hpp are made of. Under TICKLINE_DISABLE it is all empty.

#ifndef TICKLINE_DETAIL_TRACKING_HPP
#define TICKLINE_DETAIL_TRACKING_HPP

#include <type_traits>

#include "../transactions.h"

namespace tickline::detail {

TL_IMPL_INLINE uint64_t object_at(const void* address) {
  return reinterpret_cast<uintptr_t>(address);
}

#ifdef TICKLINE_DISABLE

template <typename Key, typename Value>
TL_IMPL_INLINE bool set_attribute(const Key& /*key*/, const Value& /*value*/, bool /*of_process*/) {
  return true;
}

// Takes anything and does nothing.
template <int kKind>
struct [[maybe_unused]] Nothing {
  template <typename... Arguments>
  TL_IMPL_ALWAYS_INLINE explicit Nothing(const Arguments&... /*arguments*/) {}
  TL_IMPL_ALWAYS_INLINE static void signal() {}
  TL_IMPL_ALWAYS_INLINE static bool settle(bool is_done) { return is_done; }
};
using HandOff = Nothing<0>;
using Resumed = Nothing<1>;
using Awaited = Nothing<2>;
using Wait = Nothing<3>;
using SignalAtExit = Nothing<4>;

#else

template <typename Key, typename Value>
bool set_attribute(const Key& key, const Value& value, bool of_process) {
  tl_impl_value_type type = TL_IMPL_VALUE_TEXT;
  tl_impl_number number = tl_impl_integer(0);
  tl_impl_name text = {"", 0};
  if constexpr (std::is_floating_point_v<Value>) {
    type = TL_IMPL_VALUE_REAL;
    number = tl_impl_real(static_cast<double>(value));
  } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    type = std::is_same_v<Value, bool> ? TL_IMPL_VALUE_BOOL : TL_IMPL_VALUE_INTEGER;
    number = tl_impl_integer(static_cast<int64_t>(value));
  } else {
    text = tl_impl_name_of(value);
  }
  if (of_process) return tl_impl_process_attribute(tl_impl_name_of(key), type, number, text) != 0;
  tl_impl_attribute(tl_impl_name_of(key), type, number, text);
  return true;
}

struct HandOff {
  template <typename Name>
  HandOff(const Name& name, tl_category category)
      : context(tl_impl_hand_off(tl_impl_name_of(name), category)) {}

  tl_context context;
};

struct Resumed : tl_impl_step_scope {
  explicit Resumed(const HandOff& from) : tl_impl_step_scope(tl_resume(&from.context)) {}
};

// What a future and its promise both know. Either may move, so no address would do.
struct Awaited {
  Awaited() = default;
  template <typename Name>
  Awaited(const Name& name, tl_category category)
      : object(tl_impl_new_id()),
        site(tl_impl_step_name(tl_impl_name_of(name))),
        wait_category(category) {}
  void signal() const { tl_impl_signal(object); }

  uint64_t object = 0;
  uint32_t site = 0;
  tl_category wait_category = TL_CATEGORY_QUEUE;
};

struct SignalAtExit {
  ~SignalAtExit() { awaited.signal(); }

  const Awaited& awaited;
};

class Wait {
 public:
  template <typename Name>
  Wait(const Name& name, tl_category category, uint64_t object)
      : step_(tl_impl_wait(tl_impl_step_name(tl_impl_name_of(name)), category)), object_(object) {}
  explicit Wait(const Awaited& awaited)
      : step_(tl_impl_wait(awaited.site, awaited.wait_category)), object_(awaited.object) {}
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;
  ~Wait() { tl_impl_step_end(&step_, TL_IMPL_ENDED_BY_LAST_SIGNAL, object_); }

  bool settle(bool is_done) {
    if (!is_done) tl_wait_timed_out(&step_);
    return is_done;
  }

 private:
  tl_step step_;
  uint64_t object_;
};

#endif

}  // namespace tickline::detail

#endif
