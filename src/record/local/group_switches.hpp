#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "record/control/control_socket.hpp"
#include "record/local/mapped_segment.hpp"
#include "record/packets.hpp"

namespace tickline::record {

// What the user has asked of the groups of all processes, and which groups there are.
class GroupRules {
 public:
  // Throws an Error if there are too many for the environment.
  explicit GroupRules(std::vector<GroupRule> at_start);

  // The value of `groups` in wire/handshake.h.
  std::string setting() const;
  // The same with the later ones after them, for a program on another machine.
  std::string current_setting() const;
  void note_group(const std::string& name, const std::string& identifier);
  // Throws an Error if the rule matches no group that was noted.
  void add(const GroupRule& rule);
  // Those added since the start, which a process does not find in its environment.
  std::span<const GroupRule> later() const { return later_; }
  // A line for each rule from the start that matched nothing.
  std::vector<std::string> complaints() const;

 private:
  bool is_known(const GroupRule& rule) const;
  std::string complaint(const GroupRule& rule) const;

  std::vector<GroupRule> at_start_;
  std::vector<GroupRule> later_;
  std::set<std::pair<std::string, std::string>> groups_;  // Names and identifiers.
};

// The recorder's side of one segment's switches.
class GroupSwitches {
 public:
  GroupSwitches(const MappedSegment& segment, GroupRules& rules)
      : segment_(segment), rules_(rules) {}

  // Finds new groups and changed switches, and returns whether there are any.
  bool scan();
  // Their definitions must have been sent after the scan.
  void copy(std::uint32_t stream, Batch& batch);
  void apply(const GroupRule& rule);

 private:
  struct Switch {
    std::string name;
    std::string identifier;
    bool is_verbose = false;
    std::uint32_t state = 0;
    std::uint32_t sent_state = 0;
  };

  Switch describe(std::uint32_t definition) const;
  void apply(const GroupRule& rule, std::size_t index);

  const MappedSegment& segment_;
  GroupRules& rules_;
  std::vector<Switch> switches_;
};

}  // namespace tickline::record
