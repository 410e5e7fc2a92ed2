#include "cli/group_options.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>

namespace tickline::cli {

std::vector<record::GroupRule> group_rules(const Arguments& arguments) {
  using record::GroupRule;
  using Setting = GroupRule::Setting;
  const auto is_for = [](const GroupRule& rule, const std::string& group) {
    return strcasecmp(rule.group.c_str(), group.c_str()) == 0;
  };
  std::vector<GroupRule> rules;
  for (const auto& [option, setting] : {std::pair(kEnableOption, Setting::kOn),
                                        {kDisableOption, Setting::kOff},
                                        {kResetOption, Setting::kDefault}}) {
    for (const std::string& group : arguments.texts(option.name)) {
      for (const GroupRule& earlier : rules) {
        if (earlier.setting == setting || !is_for(earlier, group)) continue;
        throw reports::UsageError(fmt::format("the group '{}' is given two settings", group));
      }
      rules.push_back({setting, group});
    }
  }
  std::stable_partition(rules.begin(), rules.end(),
                        [&](const GroupRule& rule) { return is_for(rule, "all"); });
  return rules;
}

}  // namespace tickline::cli
