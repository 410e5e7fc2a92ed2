// The buffer swaps of GLX and EGL, also where a program asks those libraries for their addresses.

#include <string.h>

#include "preload/core/library.h"
#include "preload/frames/presents.h"

void glXSwapBuffers(void* display, unsigned long drawable);
void* glXGetProcAddress(const char* name);
void* glXGetProcAddressARB(const char* name);
unsigned eglSwapBuffers(void* display, void* surface);
void* eglGetProcAddress(const char* name);

#define GLX_FUNCTIONS(X) X(glXSwapBuffers) X(glXGetProcAddress) X(glXGetProcAddressARB)
#define EGL_FUNCTIONS(X) X(eglSwapBuffers) X(eglGetProcAddress)

typedef struct GlxApi {
  GLX_FUNCTIONS(LIBRARY_FIELD)
} GlxApi;

typedef struct EglApi {
  EGL_FUNCTIONS(LIBRARY_FIELD)
} EglApi;

static void* fail(void) {
  return NULL;
}

LIBRARY(GlxApi, bind_glx, GLX_FUNCTIONS, fail, false)
LIBRARY(EglApi, bind_egl, EGL_FUNCTIONS, fail, false)

EXPORTED void glXSwapBuffers(void* display, unsigned long drawable) {
  PRESENT("GLX");
  bind_glx(CALLER)->glXSwapBuffers(display, drawable);
}

EXPORTED unsigned eglSwapBuffers(void* display, void* surface) {
  PRESENT("EGL");
  return bind_egl(CALLER)->eglSwapBuffers(display, surface);
}

static void* glx_address(const char* name, void* original) {
  const bool is_swap = original != NULL && strcmp(name, "glXSwapBuffers") == 0;
  return is_swap ? (void*)glXSwapBuffers : original;
}

EXPORTED void* glXGetProcAddress(const char* name) {
  return glx_address(name, bind_glx(CALLER)->glXGetProcAddress(name));
}

EXPORTED void* glXGetProcAddressARB(const char* name) {
  return glx_address(name, bind_glx(CALLER)->glXGetProcAddressARB(name));
}

typedef unsigned (*SwapWithDamage)(void* display, void* surface, const int* rectangles, int count);

#define WRAP_SWAP_WITH_DAMAGE(vendor)                                                             \
  static SwapWithDamage original_##vendor;                                                        \
  static unsigned swap_##vendor(void* display, void* surface, const int* rectangles, int count) { \
    PRESENT("EGL");                                                                               \
    return original_##vendor(display, surface, rectangles, count);                                \
  }

WRAP_SWAP_WITH_DAMAGE(KHR)
WRAP_SWAP_WITH_DAMAGE(EXT)

EXPORTED void* eglGetProcAddress(const char* name) {
  void* original = bind_egl(CALLER)->eglGetProcAddress(name);
  if (original == NULL) return NULL;
  if (strcmp(name, "eglSwapBuffersWithDamageKHR") == 0) {
    original_KHR = (SwapWithDamage)original;
    return (void*)swap_KHR;
  }
  if (strcmp(name, "eglSwapBuffersWithDamageEXT") == 0) {
    original_EXT = (SwapWithDamage)original;
    return (void*)swap_EXT;
  }
  return strcmp(name, "eglSwapBuffers") == 0 ? (void*)eglSwapBuffers : original;
}
