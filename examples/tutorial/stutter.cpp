// A game that stutters. docs/tutorial.md finds out why, and mends it.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>

struct Monster {
  std::string skin;
  int first_frame;
  uint32_t position;
};

// Stands for real work.
uint32_t churn(uint32_t value, int rounds) {
  for (int round = 0; round < rounds; ++round) value = (value ^ (value >> 15)) * 2654435761U + 1;
  return value;
}

uint32_t load_texture(const std::string& file) {
  return churn(static_cast<uint32_t>(file.size()), 25'000'000);
}

uint32_t texture(const std::string& file) {
  static std::map<std::string, uint32_t> loaded;
  if (loaded.count(file) == 0) loaded[file] = load_texture(file);
  return loaded[file];
}

void move(std::vector<Monster>& monsters) {
  for (Monster& monster : monsters) monster.position = churn(monster.position, 500'000);
}

uint32_t draw(const std::vector<Monster>& monsters, int frame) {
  uint32_t picture = 0;
  for (const Monster& monster : monsters) {
    if (frame < monster.first_frame) continue;
    picture += churn(monster.position + texture(monster.skin), 300'000);
  }
  return picture;
}

void wait_for_display(std::chrono::steady_clock::time_point frame_start) {
  std::this_thread::sleep_until(frame_start + std::chrono::microseconds(16'600));
}

int main() {
  std::vector<Monster> monsters{{"rat.png", 30, 1}, {"troll.png", 70, 2}, {"dragon.png", 100, 3}};
  uint32_t pictures = 0;
  for (int frame = 0; frame < 120; ++frame) {
    const auto frame_start = std::chrono::steady_clock::now();
    move(monsters);
    pictures += draw(monsters, frame);
    wait_for_display(frame_start);
  }
  std::printf("Game over: %u points\n", pictures % 1000);
}
