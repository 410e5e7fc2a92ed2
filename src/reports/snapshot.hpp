#pragma once

namespace tickline::reports {

// The server adds this argument, which no user can give. It is the same for as long as the capture
// is, so a report may keep its work under it.
inline constexpr const char* kSnapshotArgument = "snapshot";
inline constexpr const char* kBaselineSnapshotArgument = "baseline snapshot";

}  // namespace tickline::reports
