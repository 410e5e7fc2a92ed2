#include "reports/words.hpp"

#include <initializer_list>

namespace tickline::reports {
namespace {

// A number that a capture should not hold gets the first word.
const char* word(std::size_t number, std::initializer_list<const char*> words) {
  return words.begin()[number < words.size() ? number : 0];
}

}  // namespace

const char* kind_name(TrackKind kind) {
  return word(raw(kind), {"thread", "overflow", "explicit", "async"});
}

const char* unit_name(PlotUnit unit) {
  return word(raw(unit), {"number", "hex", "bytes", "percent", "ns"});
}

const char* severity_name(Severity severity) {
  return word(raw(severity), {"debug", "info", "warning", "error"});
}

const char* reason_name(GapReason reason) {
  return word(raw(reason), {"overflow", "signal", "paused", "damaged"});
}

}  // namespace tickline::reports
