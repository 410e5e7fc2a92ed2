#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/sink.hpp"
#include "record/decode/function_filter.hpp"
#include "record/decode/problems.hpp"
#include "record/symbols/module_cache.hpp"
#include "wire/definition.h"

namespace tickline::record {

struct PathAndLeaf {
  std::string_view path;
  std::string_view leaf;
};

// "(game/ai)think" has the path "game/ai". Without text after the bracket it is all leaf.
PathAndLeaf split_path(std::string_view name);

// The fields of a TlDefinition. Its texts are valid until the next definition is added.
struct Definition {
  std::string_view name;
  std::string_view file;
  std::string_view function;
  std::uint32_t number = 0;
  std::uint32_t traits = 0;
  std::uint32_t group = 0;
  std::uint32_t pool = 0;
};

// One process's definitions. They reach the sink at their first use, so the copies that a forked
// child never uses cost nothing there. A lookup gives nothing if the id is not of that kind.
class DefinitionTable {
 public:
  DefinitionTable(Sink& sink, ProcessId process, Problems& problems, ModuleCache& module_cache,
                  std::int64_t pid)
      : sink_(sink),
        process_(process),
        problems_(problems),
        module_cache_(module_cache),
        pid_(pid) {}

  // Before the first site. It must outlive the table.
  void filter_functions(const FunctionFilter& filter) { filter_ = &filter; }
  void add(std::uint32_t id, std::string_view bytes);

  std::optional<SiteId> site(std::uint32_t id);
  // The same, but for the advice that it gives when names ran out.
  std::optional<SiteId> step_site(std::uint32_t id);
  // By id; kUnknownSite where site() has to be asked, as for every site that is_watched(). Any
  // other call may invalidate it.
  std::span<const SiteId> known_sites() const { return sites_; }
  // Whether something more must be done at the end of the site's zones.
  bool is_watched(std::uint32_t id);
  // After site(): how long its zones must be, or FunctionFilter::kNever.
  Nanos least_duration_ns(std::uint32_t id);
  // Of a site of any kind.
  Definition site_definition(std::uint32_t id);
  std::optional<FrameSetId> frame_set(std::uint32_t id);
  // The id is a lock's.
  Lock lock(std::uint32_t id);
  // Null if it is none.
  Module* module(std::uint32_t id);
  std::optional<Definition> get(std::uint32_t id, TlDefinitionKind kind);
  std::optional<std::string_view> name(std::uint32_t id, TlDefinitionKind kind);
  // Empty for none.
  std::string group_name(std::uint32_t id);

 private:
  static constexpr std::uint32_t kNotAdded = UINT32_MAX;

  struct Entry {
    std::uint32_t text_offset;
    std::uint32_t place;
    std::uint32_t number;
    std::uint32_t sink_id;  // Of a site or a frame set.
    std::uint32_t group;
    std::uint32_t pool;
    std::uint16_t traits;
    std::uint16_t name_bytes;
    std::uint16_t file_bytes;
    std::uint16_t function_bytes;
    std::uint8_t kind;
    Nanos least_duration_ns = 0;
  };

  Entry* find(std::uint32_t id);
  Definition view(const Entry& entry) const;
  Site describe_site(Entry& entry);

  Sink& sink_;
  ProcessId process_;
  Problems& problems_;
  ModuleCache& module_cache_;
  std::int64_t pid_;
  const FunctionFilter* filter_ = nullptr;
  std::unordered_map<std::uint32_t, std::shared_ptr<Module>> modules_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> entry_numbers_;  // By id, from 1.
  std::vector<SiteId> sites_;
  std::string text_;
};

}  // namespace tickline::record
