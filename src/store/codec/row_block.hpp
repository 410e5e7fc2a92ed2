#pragma once

// Blocks of every dense kind but zones: a few integer columns, the first of which is a time.

#include <array>
#include <cstdint>
#include <vector>

#include "model/time.hpp"
#include "store/codec/varint.hpp"
#include "store/schema.hpp"

namespace tickline::store {

inline constexpr std::size_t kMaxBlockRows = 8192;

using Row = std::array<std::int64_t, 8>;

// The columns of each kind. A real is held as its bits.
namespace sample_column {
enum : std::uint8_t { kTime, kIsReal, kInteger, kReal };
}
namespace span_column {
// Also of long zones, whose lane is their depth. Only they have labels.
enum : std::uint8_t { kStart, kDuration, kSite, kLane, kFinished, kIndex, kLabel };
}  // namespace span_column
namespace frame_column {
enum : std::uint8_t { kStart, kDuration, kIndex };
}
namespace message_column {
enum : std::uint8_t { kTime, kFlags, kId };  // The flags of a Mark.
}
namespace link_column {
enum : std::uint8_t { kFromTime, kDelay, kSite, kFromTrack, kFromDepth, kToTrack, kToDepth };
}
namespace attribute_column {
// The time is the start of the owner; the index is a zone's, a span's, or a message's id.
enum : std::uint8_t { kTime, kOwnerKind, kOwnerIndex, kKey, kType, kInteger, kReal, kText };
}  // namespace attribute_column
namespace lock_column {
enum : std::uint8_t { kStart, kDuration, kLock, kRow, kFinished, kAddress, kAction, kIsShared };
}
namespace slice_column {
enum : std::uint8_t { kStart, kDuration, kCore, kState };
}
namespace stack_sample_column {
enum : std::uint8_t { kTime, kStack, kCpu, kPageFaults };
}
namespace allocation_column {
enum : std::uint8_t { kTime, kSite, kTrack, kSize, kAddress, kIsFree };
}
namespace pause_column {
enum : std::uint8_t { kStart, kDuration, kSite, kTrack, kKind, kStopsProcess, kIsDedicated };
}
namespace loop_column {
enum : std::uint8_t { kStart, kDuration, kStep, kTrack, kFlags, kValue, kFrameCount, kSampleRate };
}

enum class AttributeOwner : std::uint8_t { kZone = 0, kSpan = 1, kMessage = 2 };
enum class AttributeType : std::uint8_t { kInteger = 0, kReal = 1, kBoolean = 2, kText = 3 };

// The earliest and the latest moment that the row touches.
std::pair<Nanos, Nanos> row_extent(BlockKind kind, const Row& row);

// Those that tie keep their order.
void sort_by_time(std::vector<Row>& rows);

// The rows are in time order.
Bytes encode_row_block(BlockKind kind, const std::vector<Row>& rows);

// Throws Damage.
std::vector<Row> decode_row_block(BlockKind kind, ByteSpan blob);

}  // namespace tickline::store
