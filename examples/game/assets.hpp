#pragma once

#include <map>
#include <memory>
#include <string>

#include "asset_folder.hpp"
#include "navigation.hpp"
#include "sound.hpp"

namespace game {

// Loads assets and keeps them. For the main thread.
class Assets {
 public:
  explicit Assets(Random& random);

  Level load_level(const std::string& name) const;
  void load_sound(const std::string& name);
  void unload_sound(const std::string& name) { sounds_.erase(name); }
  // Blocks to load a sound that is not in memory.
  std::shared_ptr<const Sound> sound(const std::string& name);

 private:
  AssetFolder folder_;
  std::map<std::string, std::shared_ptr<const Sound>> sounds_;
};

}  // namespace game
