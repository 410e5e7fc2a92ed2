// Unoptimised, so that several functions of std lie between the program and each wait. Its frame
// is late because another thread holds a mutex.

#include <SDL.h>
#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

struct World {
  void save() {
    pthread_setname_np(pthread_self(), "saver");
    const std::lock_guard hold(mutex);
    is_held = true;
    while (!is_wanted) std::this_thread::yield();
    SDL_Delay(300);
  }

  void draw() { const std::unique_lock hold(mutex); }

  void idle() {
    std::unique_lock hold(mutex);
    changed.wait_for(hold, std::chrono::milliseconds(20), [] { return false; });
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<bool> is_held = false;
  std::atomic<bool> is_wanted = false;
};

int main() {
  SDL_Window* window = nullptr;
  SDL_Renderer* renderer = nullptr;
  if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
      SDL_CreateWindowAndRenderer(64, 64, 0, &window, &renderer) != 0)
    return 1;
  World world;
  world.idle();
  for (int frame = 0; frame < 4; ++frame) SDL_RenderPresent(renderer);
  std::thread saver(&World::save, &world);
  while (!world.is_held) std::this_thread::yield();
  SDL_RenderPresent(renderer);
  world.is_wanted = true;
  world.draw();
  SDL_RenderPresent(renderer);
  saver.join();
  SDL_Quit();
}
