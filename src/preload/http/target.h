// The parts of a URL that may be stored, and a request's name.

#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Piece {
  const char* text;
  size_t bytes;
} Piece;

// A user's name and password are in none of them.
typedef struct Target {
  Piece scheme;
  Piece host;
  Piece path;
  Piece query;
} Target;

// Of a whole URL, one without a scheme, or a path. It ends at a NUL or a space.
Target split_target(const char* url);

enum { kRequestNameBytes = 128 };

// "GET /users/{id}/photos": what looks like an id is left out, so that requests form groups.
void name_request(Piece method, Piece path, char name[kRequestNameBytes]);

#ifdef __cplusplus
}
#endif
