#pragma once

#include <optional>
#include <string>

#include "analysis/table/frame_window.hpp"
#include "reports/frames/frame_reports.hpp"

namespace tickline::reports {

inline constexpr Option kWindowSetOption{Option::Kind::kValue, "set", "NAME",
                                         "The frame set (default: the first)"};
inline constexpr Option kFrameOption{Option::Kind::kValue, "frame", "N",
                                     "Only the frame with this index"};
inline constexpr Option kFramesOption{Option::Kind::kValue, "frames", "A..B",
                                      "Only the frames from index A to index B, such as 100..159"};
inline constexpr Option kLastOption{Option::Kind::kValue, "last", "N",
                                    "Only the last N frames; 0 is all"};

inline constexpr std::string_view kNoFramesMarked =
    "the capture has no frames; mark them with TL_FRAME";

// What --set, --set-id, --frame, --frames, --last, --from and --to choose.
struct WindowRequest {
  explicit WindowRequest(const Arguments& arguments);

  // Whether any of them but --from and --to was given.
  static bool is_given(const Arguments& arguments);

  // None if the capture has no frames.
  std::optional<FrameSetId> resolve_set(store::Reader& reader) const;
  // Throws a RequestError if it names one frame, and there is no such frame.
  analysis::FrameWindow resolve(store::Reader& reader) const;

  FramesRequest source;
  std::optional<FrameSetId> set;  // Stands before `source`.
  analysis::FrameFilter filter;
};

// "render: 60 frames (540..599), mean 16.7 ms, longest 41.0 ms (frame 571)".
std::string window_text(const store::Catalog& catalog, const analysis::FrameWindow& window);
// The fields `set`, `set_id`, `frames` and so on.
void write_window(JsonWriter& json, const store::Catalog& catalog,
                  const analysis::FrameWindow& window);

}  // namespace tickline::reports
