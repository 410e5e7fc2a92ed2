#include "asset_folder.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <tickline/tickline.hpp>

#include "navigation.hpp"
#include "sound.hpp"

namespace game {

namespace fs = std::filesystem;

AssetFolder::AssetFolder(Random& random) {
  TL_ZONE("(assets)generate");
  std::string name = fs::temp_directory_path() / "tickline-game-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  root_ = name;
  write(kArena, generate_level(random));
  write(kFootstep, synthesize_wav(180, 0.1F));
  write(kSiren, synthesize_wav(880, 0.6F));
  write(kRumble, synthesize_wav(55, 0.6F));
  write(kOvertime, synthesize_wav(220, 6));
}

AssetFolder::~AssetFolder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

fs::path AssetFolder::path_of(std::string name) const {
  std::replace(name.begin(), name.end(), '\\', '/');
  return root_ / name;
}

void AssetFolder::write(const std::string& name, const std::string& bytes) const {
  const fs::path path = path_of(name);
  fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

std::string AssetFolder::read(const std::string& name) const {
  TL_ZONE("(assets)read");
  const fs::path path = path_of(name);
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), std::ssize(bytes))) {
    throw std::runtime_error("cannot read " + path.string());
  }
  return bytes;
}

}  // namespace game
