#include "assets.hpp"

#include <tickline/tickline.hpp>

namespace game {

Level Assets::load_level(const std::string& name) const {
  TL_ZONEF("(assets)load %s", name.c_str());
  return folder_.read(name);
}

void Assets::load_sound(const std::string& name) {
  // All loads are one row of `tickline stats`; `--by label` gives a row to each file.
  TL_ZONEF("(assets)load %s", name.c_str());
  sounds_[name] = std::make_shared<const Sound>(decode_wav(folder_.read(name)));
}

std::shared_ptr<const Sound> Assets::sound(const std::string& name) {
  if (!sounds_.contains(name)) {
    TL_MESSAGE_AS(TL_SEVERITY_WARNING, "(assets)%s was not preloaded", name.c_str());
    load_sound(name);
  }
  return sounds_.at(name);
}

}  // namespace game
