#pragma once

// What can be wrong with a Perfetto trace.

#include "formats/chrome/problems.hpp"

namespace tickline::formats::perfetto {

using chrome::Cause;
using chrome::Problem;
using chrome::Problems;

// The event is skipped.
inline constexpr Cause kBrokenPacket{"broken_packet", "packets that are not valid protobuf", true};
inline constexpr Cause kBrokenCompression{
    "broken_compression", "the rest of compressed packets that are corrupt or nested too deeply",
    true};
inline constexpr Cause kHugePacket{"huge_packet", "packets of over 16 MiB", true};
inline constexpr Cause kLostState{
    "lost_state", "events that need incremental state from packets that are missing", true};
inline constexpr Cause kBadTime{
    "bad_timestamp",
    "events whose time is missing, beyond 146 years, or on a sequence's clock with no snapshot",
    true};
inline constexpr Cause kBadDuration{
    "bad_duration", "X events whose duration is missing, negative or too large", true};
inline constexpr Cause kUnsupportedType{"unsupported_event_type",
                                        "events with no type or an unknown one", true};
inline constexpr Cause kNoId{"missing_id", "legacy async or flow events without an id", true};
inline constexpr Cause kBadCounter{
    "bad_counter_value", "counter values that are missing, not finite, or for no counter track",
    true};
inline constexpr Cause kEndWithoutBegin{"unmatched_end", "slice ends with no begin before them",
                                        true};
inline constexpr Cause kOtherMachine{"other_machine", "events of machines other than the first",
                                     true};
inline constexpr Cause kTooManySequences{"too_many_sequences",
                                         "events of sequences past the first 65,536", true};

// The event is kept, or the problem is not an event's.
inline constexpr Cause kPacketLoss{"packet_loss", "packets were lost while the trace was recorded"};
inline constexpr Cause kUnknownId{"unknown_interned_id",
                                  "left out names and values whose interned id is not defined"};
inline constexpr Cause kUnknownTrack{
    "unknown_track", "events of tracks with no descriptor are on tracks named by their uuid"};
inline constexpr Cause kUnrelatedClock{
    "unrelated_clock",
    "times on a clock that no snapshot ties to the trace's clock are taken as they are"};
inline constexpr Cause kTypedArguments{
    "typed_arguments", "left out typed arguments of events, such as Chromium's own messages"};
inline constexpr Cause kRepairedText{"repaired_text", "repaired text that is not UTF-8"};
inline constexpr Cause kLongText{"text_cut",
                                 "shortened names and values of over 1 MiB, categories of over 1 "
                                 "KiB, or names of tracks of over 255 bytes"};
inline constexpr Cause kLongList{"long_list", "left out an event's flows or counters past 1,024"};
inline constexpr Cause kTooMuchState{
    "too_much_state",
    "left out interned data past 96 MiB, descriptors past 96 MiB, or clock readings past 250,000"};
inline constexpr Cause kFlowOutsideZone{
    "flow_outside_zone", "points of flows that are in no zone of a thread have no link"};
inline constexpr Cause kUnmatchedFlow{"unmatched_flow",
                                      "flows with only one point in a zone have no link"};

}  // namespace tickline::formats::perfetto
