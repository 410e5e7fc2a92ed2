#include "analysis/why/grouping.hpp"

namespace tickline::analysis {
namespace {

CauseKey key_of(const store::Catalog& catalog, const Cause& cause) {
  // Which of several workers is the last to finish does not matter.
  const bool has_holder = !cause.holders.empty() && cause.waited_for.empty();
  // Where a thread happens to be preempted is chance.
  return {cause.kind, cause.kind == CauseKind::kPreempted ? std::nullopt : cause.site, cause.lock,
          has_holder ? catalog.display_name(cause.holders.front().place.track) : ""};
}

}  // namespace

GroupKey group_key_of(const store::Catalog& catalog, const std::optional<Cause>& cause) {
  if (!cause) return {};
  if (cause->waited_for.empty()) return {key_of(catalog, *cause), std::nullopt};
  return {key_of(catalog, *cause), key_of(catalog, cause->waited_for.front())};
}

}  // namespace tickline::analysis
