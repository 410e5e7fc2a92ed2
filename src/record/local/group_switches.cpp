#include "record/local/group_switches.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>

#include "model/error.hpp"

namespace tickline::record {
namespace {

using Setting = GroupRule::Setting;

constexpr std::size_t kNamesInAComplaint = 20;
constexpr std::size_t kMaxKnownGroups = 8192;
constexpr std::size_t kMaxLaterRuleBytes = 48 << 10;  // So that all fit in one packet.

bool is_same(const std::string& a, const std::string& b) {
  return strcasecmp(a.c_str(), b.c_str()) == 0;
}

bool matches(const GroupRule& rule, const std::string& name, const std::string& identifier) {
  return is_same(rule.group, "all") || is_same(rule.group, name) || is_same(rule.group, identifier);
}

std::string encode(const std::vector<GroupRule>& rules) {
  std::string text;
  for (const GroupRule& rule : rules) {
    text += static_cast<char>(rule.setting);
    for (const unsigned char byte : rule.group) text += fmt::format("{:02x}", byte);
  }
  return text;
}

}  // namespace

GroupRules::GroupRules(std::vector<GroupRule> at_start) : at_start_(std::move(at_start)) {
  if (setting().size() > kTlMaxGroupRuleBytes)
    throw Error("too many groups are enabled or disabled");
}

std::string GroupRules::setting() const {
  return encode(at_start_);
}

std::string GroupRules::current_setting() const {
  return setting() + encode(later_);
}

void GroupRules::note_group(const std::string& name, const std::string& identifier) {
  if (groups_.size() < kMaxKnownGroups) groups_.emplace(name, identifier);
}

void GroupRules::add(const GroupRule& rule) {
  if (!is_known(rule)) throw Error(complaint(rule));
  std::vector<GroupRule> later = later_;
  std::erase_if(later,
                [&](const GroupRule& earlier) { return is_same(earlier.group, rule.group); });
  later.push_back(rule);
  if (encode(later).size() > kMaxLaterRuleBytes) throw Error("too many groups have been switched");
  later_ = std::move(later);
}

std::vector<std::string> GroupRules::complaints() const {
  std::vector<std::string> lines;
  for (const GroupRule& rule : at_start_) {
    if (!is_known(rule)) lines.push_back(complaint(rule));
  }
  return lines;
}

bool GroupRules::is_known(const GroupRule& rule) const {
  return std::any_of(groups_.begin(), groups_.end(),
                     [&](const auto& group) { return matches(rule, group.first, group.second); });
}

std::string GroupRules::complaint(const GroupRule& rule) const {
  std::vector<std::string_view> names;
  for (const auto& [name, identifier] : groups_) {
    if (names.size() < kNamesInAComplaint) names.emplace_back(name);
  }
  if (names.size() < groups_.size()) names.emplace_back("...");
  if (names.empty()) names.emplace_back("none");
  return fmt::format("no group is named '{}'; the program has {}", rule.group,
                     fmt::join(names, ", "));
}

bool GroupSwitches::scan() {
  bool has_news = false;
  for (std::size_t index = 0; index < kTlMaxGroups; ++index) {
    std::uint32_t* const shared = &segment_.header().groups[index];
    if (index == switches_.size()) {
      const std::uint32_t definition = __atomic_load_n(shared, __ATOMIC_ACQUIRE) >> kTlGroupBits;
      if (definition == 0) break;
      const Switch& added = switches_.emplace_back(describe(definition));
      rules_.note_group(added.name, added.identifier);
      for (const GroupRule& rule : rules_.later()) apply(rule, index);
    }
    Switch& known = switches_[index];
    known.state = __atomic_load_n(shared, __ATOMIC_ACQUIRE);
    has_news = has_news || known.state != known.sent_state;
  }
  return has_news;
}

void GroupSwitches::copy(std::uint32_t stream, Batch& batch) {
  for (Switch& known : switches_) {
    if (known.state != known.sent_state)
      batch.add(stream, GroupPacket{known.state, monotonic_ns()});
    known.sent_state = known.state;
  }
}

void GroupSwitches::apply(const GroupRule& rule) {
  for (std::size_t index = 0; index < switches_.size(); ++index) apply(rule, index);
}

void GroupSwitches::apply(const GroupRule& rule, std::size_t index) {
  const Switch& known = switches_[index];
  if (!matches(rule, known.name, known.identifier)) return;
  const bool is_on =
      rule.setting == Setting::kDefault ? !known.is_verbose : rule.setting == Setting::kOn;
  tl_wire_switch_group(&segment_.header().groups[index], is_on ? 1 : 0);
}

GroupSwitches::Switch GroupSwitches::describe(std::uint32_t definition) const {
  const std::span<const char> entry = segment_.definition(definition);
  if (entry.empty()) return {};
  TlDefinition header{};
  std::memcpy(&header, entry.data(), sizeof header);
  const std::string_view text(entry.data() + sizeof header, entry.size() - sizeof header);
  if (header.name_bytes > text.size()) return {};
  return {std::string(text.substr(0, header.name_bytes)),
          std::string(text.substr(header.name_bytes, header.file_bytes)),
          header.traits == TL_MODE_VERBOSE};
}

}  // namespace tickline::record
