#pragma once

// An explanation in plain sentences. They hold the capture's text as it is.

#include "analysis/why/explanation.hpp"

namespace tickline::reports {

// Of the hitches in which nothing grew, since typical frames are over the budget too.
inline constexpr const char* kNoCauseTitle = "no longer than typical";

// What is said before the causes, and after them.
struct Narration {
  std::string summary;
  std::vector<std::string> notes;
};

const char* kind_name(analysis::CauseKind kind);

// The label of the zone that the cause is named for, or "".
std::string label_of(const store::Catalog& catalog, const analysis::Cause& cause);
// A few words that hold for all hitches with this cause: "lock 'world', held by 'autosave'".
std::string cause_title(const store::Catalog& catalog, const analysis::Cause& cause);
// One sentence or a few. `thread` is the frame's own, which goes without a name.
std::string cause_text(const store::Catalog& catalog, const analysis::Cause& cause,
                       std::optional<TrackId> thread);

}  // namespace tickline::reports
