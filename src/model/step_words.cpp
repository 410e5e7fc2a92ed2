#include "model/step_words.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

namespace tickline {
namespace {

constexpr std::size_t kDigitsPerHalf = 16;

bool parse_half(std::string_view digits, std::uint64_t& half) {
  if (digits.empty()) return true;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), half, 16);
  return error == std::errc{} && end == digits.end();
}

}  // namespace

const char* category_name(Category category) {
  static constexpr std::array<const char*, kCategoryCount> kNames{
      "app",     "queue",  "sensor", "disk",  "render",   "radio",  "dns",
      "connect", "uplink", "server", "query", "downlink", "network"};
  return kNames[raw(category) < kNames.size() ? raw(category) : 0];
}

const char* kind_name(StepKind kind) {
  static constexpr std::array kNames{"action", "work",    "hand_off", "wait",    "signal",
                                     "update", "failure", "abandon",  "request", "serve"};
  return kNames[raw(kind) < kNames.size() ? raw(kind) : raw(StepKind::kWork)];
}

std::string trace_id_text(TraceId trace) {
  return fmt::format("{:016x}{:016x}", trace.high, trace.low);
}

std::string step_id_text(StepId step) {
  return fmt::format("{:016x}", step);
}

std::optional<TraceId> parse_trace_id(std::string_view text) {
  if (text.empty() || text.size() > 2 * kDigitsPerHalf) return std::nullopt;
  const std::size_t high_digits = text.size() > kDigitsPerHalf ? text.size() - kDigitsPerHalf : 0;
  TraceId trace;
  if (!parse_half(text.substr(0, high_digits), trace.high) ||
      !parse_half(text.substr(high_digits), trace.low)) {
    return std::nullopt;
  }
  return trace;
}

}  // namespace tickline
