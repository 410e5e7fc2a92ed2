#include <strings.h>

#include <algorithm>
#include <thread>

#include "cli/command.hpp"
#include "cli/group_options.hpp"
#include "cli/progress_line.hpp"
#include "cli/terminal.hpp"
#include "cli/top/followed_capture.hpp"

namespace tickline::cli {
namespace {

using namespace std::chrono_literals;
using record::GroupRule;

// The last rule that names the group decides.
bool obeys(const Group& group, const std::vector<GroupRule>& rules) {
  const auto rule = std::find_if(rules.rbegin(), rules.rend(), [&](const GroupRule& candidate) {
    const auto is = [&](const char* name) {
      return strcasecmp(candidate.group.c_str(), name) == 0;
    };
    return is("all") || is(group.name.c_str()) || is(group.identifier.c_str());
  });
  if (rule == rules.rend()) return true;
  if (rule->setting == GroupRule::Setting::kDefault) return group.is_enabled != group.is_verbose;
  return group.is_enabled == (rule->setting == GroupRule::Setting::kOn);
}

// A switch shows in the capture from the recorder's next commit on.
void wait_until_recorded(const std::string& path, const std::vector<GroupRule>& rules) {
  FollowedCapture capture(path);
  const ProgressLine progress(path, "waiting for the recorder");
  for (auto waited = 0ms; waited < 5s; waited += 100ms) {
    bool is_recorded = false;
    capture.read([&](store::Reader& reader) {
      const std::vector<Group>& groups = reader.catalog().groups;
      is_recorded = !groups.empty() && std::ranges::all_of(groups, [&](const Group& group) {
        return obeys(group, rules);
      });
    });
    if (is_recorded || capture.is_over()) return;
    std::this_thread::sleep_for(100ms);
  }
  print_note("the recorder has taken the request, but the capture does not show it yet");
}

}  // namespace

Command groups_command(const reports::Report& report) {
  Command command = report_command(report);
  command.options.insert(command.options.end() - 1, {kEnableOption, kDisableOption, kResetOption});
  command.run = [list = command.run](const Arguments& arguments) {
    const std::string path = arguments.text("file").value_or("");
    const std::vector<GroupRule> rules = group_rules(arguments);
    for (const GroupRule& rule : rules) record::switch_group(path, rule);
    if (!rules.empty()) wait_until_recorded(path, rules);
    return list(arguments);
  };
  return command;
}

}  // namespace tickline::cli
