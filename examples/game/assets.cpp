#include "assets.hpp"

#include "stats.hpp"

namespace game {

Assets::Assets(Random& random) : folder_(random) {
  TL_STAT_SET(SoundBudget, 16 << 20);
}

Level Assets::load_level(const std::string& name) const {
  TL_ZONEF("(assets)load %s", name.c_str());
  return folder_.read(name);
}

void Assets::load_sound(const std::string& name) {
  // All loads are one row of `tickline stats`; `--by label` gives a row to each file.
  TL_ZONEF("(assets)load %s", name.c_str());
  const auto* sound = new Sound(decode_wav(folder_.read(name)));
  const std::size_t size_bytes = sound->size() * sizeof(Sound::value_type);
  TL_ALLOC_AS("(memory)sounds", sound, size_bytes, name);
  TL_STAT_ADD(SoundMemory, size_bytes);
  // The audio thread may be the last to let go of it.
  sounds_[name].reset(sound, [size_bytes](const Sound* unused) {
    TL_STAT_SUB(SoundMemory, size_bytes);
    TL_FREE("(memory)sounds", unused);
    delete unused;
  });
}

std::shared_ptr<const Sound> Assets::sound(const std::string& name) {
  if (!sounds_.contains(name)) {
    TL_MESSAGE_AS(TL_SEVERITY_WARNING, "(assets)%s was not preloaded", name.c_str());
    load_sound(name);
  }
  return sounds_.at(name);
}

}  // namespace game
