#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace tickline::record {

class Module;

// Lets all processes share what has been read of a file.
class ModuleCache {
 public:
  // A file that is not the one described, as after a rebuild, is left unread.
  struct Wanted {
    std::string path;
    std::string build_id;     // Or empty.
    std::uint64_t inode = 0;  // Or 0.
    std::int64_t pid = 0;     // Of a process that has it, perhaps under another root.
  };

  // A path of another machine says nothing about the file of that name here.
  enum class Files : std::uint8_t { kHere, kElsewhere };

  ModuleCache() = default;
  explicit ModuleCache(Files files) : files_(files) {}

  std::shared_ptr<Module> get(const Wanted& wanted);

 private:
  Files files_ = Files::kHere;
  std::map<std::string, std::shared_ptr<Module>> modules_;
  std::size_t sweep_at_ = 0;
};

}  // namespace tickline::record
