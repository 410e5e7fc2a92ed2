#pragma once

#include <cstdint>
#include <type_traits>

namespace tickline {

// A Sink hands these out in rising order. Distinct types keep one from standing in for another.
enum class ClockId : std::uint32_t {};
enum class ProcessId : std::uint32_t {};
enum class TrackId : std::uint32_t {};
enum class SiteId : std::uint32_t {};
enum class TextId : std::uint32_t {};
enum class PlotId : std::uint32_t {};
enum class FrameSetId : std::uint32_t {};
enum class LockId : std::uint32_t {};
enum class LoopId : std::uint32_t {};
enum class SymbolId : std::uint32_t {};
enum class StackId : std::uint32_t {};

// Exists in every capture, and maps to capture time by a plain shift.
inline constexpr ClockId kMainClock{0};
inline constexpr TextId kNoText{0};
// The empty stack, which is the caller of every outermost function.
inline constexpr StackId kNoStack{0};
// Stands in for a zone whose begin was not recorded, so that its children keep their true depth.
inline constexpr SiteId kUnknownSite{0};

template <typename Enum>
constexpr std::underlying_type_t<Enum> raw(Enum value) {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

}  // namespace tickline
