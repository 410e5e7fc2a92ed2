#pragma once

#include <filesystem>
#include <string>

#include "geometry.hpp"

namespace game {

inline constexpr const char* kArena = R"(levels\arena.map)";
inline constexpr const char* kFootstep = R"(sound\fx\footstep.wav)";
inline constexpr const char* kSiren = R"(sound\fx\siren.wav)";
inline constexpr const char* kRumble = R"(sound\fx\rumble.wav)";
inline constexpr const char* kOvertime = R"(sound\vo\announcer_overtime4.wav)";

// The game's files, made in a temporary folder and removed with it.
class AssetFolder {
 public:
  explicit AssetFolder(Random& random);
  AssetFolder(const AssetFolder&) = delete;
  AssetFolder& operator=(const AssetFolder&) = delete;
  ~AssetFolder();

  std::string read(const std::string& name) const;

 private:
  std::filesystem::path path_of(std::string name) const;
  void write(const std::string& name, const std::string& bytes) const;

  std::filesystem::path root_;
};

}  // namespace game
