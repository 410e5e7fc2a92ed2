// Five frames of SDL2. A click and three motions come before the second, which takes long.

#include <SDL.h>

static void push(Uint32 type) {
  SDL_Event event = {.type = type};
  SDL_PushEvent(&event);
}

int main(void) {
  SDL_Window* window;
  SDL_Renderer* renderer;
  if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
      SDL_CreateWindowAndRenderer(64, 64, 0, &window, &renderer) != 0)
    return 1;
  for (int frame = 0; frame < 5; ++frame) {
    if (frame == 1) {
      SDL_Delay(2);  // An event with a time of 0 has none.
      for (int motion = 0; motion < 3; ++motion) push(SDL_MOUSEMOTION);
      push(SDL_MOUSEBUTTONDOWN);
      SDL_Delay(10);
    }
    for (SDL_Event event; SDL_PollEvent(&event);) {
      if (event.type == SDL_MOUSEBUTTONDOWN) SDL_Delay(300);
    }
    SDL_RenderClear(renderer);
    SDL_RenderPresent(renderer);
  }
  push(SDL_KEYDOWN);
  SDL_Event last;
  SDL_WaitEvent(&last);
  SDL_Quit();
}
