#include "reports/activity/activity_json.hpp"

#include <fmt/core.h>

#include "analysis/locks/holder.hpp"
#include "model/words.hpp"

namespace tickline::reports {
namespace {

void write_place(JsonWriter& json, const store::Catalog& catalog, const LockEvent& event,
                 const std::vector<SiteId>& zones) {
  json.field("track_id", event.track).field("thread", catalog.display_name(event.track));
  json.field("row", event.row).field("action", action_name(event.action));
  json.field("start_ns", event.start_ns).field("duration_ns", analysis::length_ns(event));
  json.field("finished", event.finished).field("is_shared", event.is_shared);
  json.objects("zones", zones, [&](SiteId id) {
    json.field("id", id).field("name", catalog[id].name).field("path", catalog[id].path);
  });
}

}  // namespace

std::string address_text(std::uint64_t address) {
  return fmt::format("{:#x}", address);
}

void write_lock_event(JsonWriter& json, store::Reader& reader, const LockEvent& event) {
  const Lock& lock = reader.catalog()[event.lock];
  json.key("lock").begin_object().field("id", event.lock);
  json.field("name", lock.name).field("path", lock.path).field("is_condition", lock.is_condition);
  json.field("address", address_text(event.address)).end_object();
  write_place(json, reader.catalog(), event, analysis::zones_around(reader, event));
}

void write_holder(JsonWriter& json, store::Reader& reader, const LockEvent& wait,
                  const std::optional<LockEvent>& holder) {
  json.key("holder");
  if (!holder) {
    json.value(nullptr);
    return;
  }
  json.begin_object();
  write_place(json, reader.catalog(), *holder, analysis::holder_zones(reader, wait, *holder));
  json.field("overlap_ns", analysis::overlap_ns(wait, *holder)).end_object();
}

}  // namespace tickline::reports
