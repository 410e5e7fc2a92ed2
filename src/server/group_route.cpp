#include "server/group_route.hpp"

#include <fmt/core.h>

#include <vector>

#include "record/control/control_socket.hpp"
#include "reports/json_writer.hpp"

namespace tickline::server {
namespace {

using record::GroupRule;

GroupRule::Setting setting_named(const std::string& name) {
  if (name == "enable") return GroupRule::Setting::kOn;
  if (name == "disable") return GroupRule::Setting::kOff;
  if (name == "reset") return GroupRule::Setting::kDefault;
  throw RequestError(
      fmt::format("unknown parameter '{}'; a POST here takes enable, disable, reset", name));
}

}  // namespace

Reply switch_groups_reply(const Request& request, ReaderPool& readers) {
  std::vector<GroupRule> rules;
  for (const auto& [name, group] : request.parameters) {
    rules.push_back({setting_named(name), group});
    if (group.empty()) throw RequestError(fmt::format("'{}' needs the name of a group", name));
  }
  if (rules.empty()) throw RequestError("name a group to enable, disable or reset");
  if (!readers.state().is_live) {
    throw RequestError(readers.short_name() +
                       " is not being recorded, so its groups cannot be switched");
  }
  for (const GroupRule& rule : rules) record::switch_group(readers.path(), rule);
  reports::JsonWriter json;
  return {200, kJsonType, json.begin_object().field("switched", rules.size()).end_object().take()};
}

}  // namespace tickline::server
