// What the macros of Stats.h expand to. They declare what TL_GROUP and TL_STAT do, so Tickline's
// own macros take the same ids. The variables are static, which lets them stand in a function too.

#ifndef TICKLINE_COMPAT_STATS_ENABLED_HPP
#define TICKLINE_COMPAT_STATS_ENABLED_HPP

#include "../../../tickline.h"
#include "stat_id.hpp"

namespace tickline::detail {

template <size_t kBytes>
struct TL_IMPL_HIDDEN_TYPE Utf8 {
  char text[kBytes];
};

// The program's own TEXT may make a wide literal.
template <typename Char, size_t kUnits>
constexpr auto utf8_of(const Char (&units)[kUnits]) {
  Utf8<kUnits*(sizeof(Char) == 1 ? 1 : 4)> result{};
  char* out = result.text;
  for (size_t at = 0; at < kUnits; ++at) {
    auto code = static_cast<uint32_t>(units[at]);  // NOLINT(bugprone-signed-char-misuse)
    if (sizeof(Char) == 1 || code < 0x80) {
      *out++ = static_cast<char>(units[at]);
      continue;
    }
    if (code >> 10 == 0xd800 >> 10 && at + 1 < kUnits) {
      const auto low = static_cast<uint32_t>(units[at + 1]);  // NOLINT(bugprone-signed-char-misuse)
      if (low >> 10 == 0xdc00 >> 10) code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff)), ++at;
    }
    int further_bytes = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = static_cast<char>(0xff80u >> further_bytes | code >> 6 * further_bytes);
    while (further_bytes-- > 0)
      *out++ = static_cast<char>(0x80 | (code >> 6 * further_bytes & 0x3f));
  }
  return result;
}

constexpr const char* without_prefix(const char* text, const char* prefix) {
  const char* rest = text;
  while (*prefix != 0) {
    if (*rest++ != *prefix++) return text;
  }
  return rest;
}

constexpr const char* text_or(const char* text, const char* if_empty) {
  return *text != 0 ? text : if_empty;
}

}  // namespace tickline::detail

class FScopeCycleCounter {
 public:
  TL_IMPL_ALWAYS_INLINE explicit FScopeCycleCounter(TStatId id, bool /*always*/ = false) {
    auto* const stat = static_cast<tl_impl_stat*>(id.tl_impl_target);
    if (stat != nullptr && tl_impl_is_on(stat->site.group))
      scope_.level =
          tl_impl_begin(&stat->site, TL_IMPL_NAMED_BY_LITERAL, tl_impl_name_of(stat->name));
  }
  TL_IMPL_ALWAYS_INLINE ~FScopeCycleCounter() = default;

 private:
  tl_impl_scope scope_;
};

#define tl_impl_group_STATGROUP_Quick tl_impl_group_TL_QUICK_GROUP
#define tl_impl_compiles_STATGROUP_Quick tl_impl_compiles_TL_QUICK_GROUP

#define TL_IMPL_UNREAL_GROUP(name, id, category, mode)                               \
  static constexpr auto tl_impl_group_name_##id = ::tickline::detail::utf8_of(name); \
  static tl_impl_group tl_impl_group_##id = {                                        \
      &tl_impl_unregistered,                                                         \
      0,                                                                             \
      mode,                                                                          \
      0,                                                                             \
      ::tickline::detail::without_prefix(#id, "STATGROUP_"),                         \
      ::tickline::detail::text_or(tl_impl_group_name_##id.text, #id),                \
      ::tickline::detail::without_prefix(#category, "STATCAT_")};                    \
  enum { tl_impl_compiles_##id = (mode) == TL_MODE_COMPILED_OUT ? 0 : 1 };           \
  TL_IMPL_AT_LOAD(tl_impl_register_##id,                                             \
                  tl_impl_compiles_##id == 0 ? 0 : tl_impl_register(&tl_impl_group_##id))

#define TL_IMPL_UNREAL_STAT(name, id, group, kind, function)                        \
  static constexpr auto tl_impl_stat_name_##id = ::tickline::detail::utf8_of(name); \
  [[maybe_unused]] static tl_impl_stat tl_impl_stat_##id = {                        \
      {0, __LINE__, __FILE__, function, &tl_impl_group_##group, 0},                 \
      0,                                                                            \
      kind,                                                                         \
      ::tickline::detail::text_or(tl_impl_stat_name_##id.text, #id),                \
      nullptr};                                                                     \
  enum { tl_impl_compiles_stat_##id = tl_impl_compiles_##group };

#define TL_IMPL_UNREAL_ID(id)                                      \
  TStatId {                                                        \
    tl_impl_compiles_stat_##id != 0 ? &tl_impl_stat_##id : nullptr \
  }
#define TL_IMPL_UNREAL_SCOPE(id, condition) \
  const FScopeCycleCounter TL_IMPL_UNIQUE{(condition) ? TL_IMPL_UNREAL_ID(id) : TStatId()};
// A block, as in Unreal, where programs may leave out the semicolon.
#define TL_IMPL_UNREAL_CHANGE(change, id, type, value) \
  { change(id, static_cast<type>(value)); }

#endif
