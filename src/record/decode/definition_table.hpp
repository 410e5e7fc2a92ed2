#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/sink.hpp"
#include "record/decode/problems.hpp"
#include "wire/definition.h"

namespace tickline::record {

struct PathAndLeaf {
  std::string_view path;
  std::string_view leaf;
};

// "(game/ai)think" has the path "game/ai". Without text after the bracket it is all leaf.
PathAndLeaf split_path(std::string_view name);

// One process's definitions. They reach the sink at their first use, so the copies that a forked
// child never uses cost nothing there. A lookup gives nothing if the id is not of that kind.
class DefinitionTable {
 public:
  DefinitionTable(Sink& sink, ProcessId process, Problems& problems)
      : sink_(sink), process_(process), problems_(problems) {}

  void add(std::uint32_t id, std::string_view bytes);

  std::optional<SiteId> site(std::uint32_t id);
  // By id; kUnknownSite where site() has to be asked. Any other call may invalidate it.
  std::span<const SiteId> known_sites() const { return sites_; }
  std::optional<PlotId> plot(std::uint32_t id);
  std::optional<FrameSetId> frame_set(std::uint32_t id);
  std::optional<std::string_view> name(std::uint32_t id, TlDefinitionKind kind);

 private:
  static constexpr std::uint32_t kNotAdded = UINT32_MAX;

  struct Entry {
    std::uint32_t text_offset;
    std::uint32_t place;
    std::uint32_t number;
    std::uint32_t sink_id;  // Of a plot or a frame set.
    std::uint16_t name_bytes;
    std::uint16_t file_bytes;
    std::uint16_t function_bytes;
    std::uint8_t kind;
  };

  Entry* find(std::uint32_t id);
  std::string_view name_of(const Entry& entry) const;

  Sink& sink_;
  ProcessId process_;
  Problems& problems_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> entry_numbers_;  // By id, from 1.
  std::vector<SiteId> sites_;
  std::string text_;
};

}  // namespace tickline::record
