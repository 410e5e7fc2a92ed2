#include "preload/http/attributes.h"

#include <string.h>

#include "preload/core/letters.h"

static void describe_piece(const tl_step* step, const char* key, Piece piece) {
  if (piece.bytes != 0) tl_impl_describe_step(step, key, (tl_impl_name){piece.text, piece.bytes});
}

void describe_request(const tl_step* step, Piece method, const Target* target) {
  describe_piece(step, "http.request.method", method);
  describe_piece(step, "server.address", target->host);
  describe_piece(step, "url.path", target->path);
  if (options.stores_query) describe_piece(step, "url.query", target->query);
}

void describe_header(const tl_step* step, const char* line) {
  static const char kPrefix[] = "http.request.header.";
  char key[128];
  const size_t name_bytes = strcspn(line, ":");
  if (!options.stores_headers || line[name_bytes] != ':' ||
      sizeof kPrefix + name_bytes > sizeof key)
    return;
  char* next = mempcpy(key, kPrefix, sizeof kPrefix - 1);
  for (const char* letter = line; *letter != ':'; ++letter) *next++ = lower_case(*letter);
  *next = '\0';
  const char* value = line + name_bytes + 1;
  tl_impl_describe_step(step, key, tl_impl_name_of(value + strspn(value, " \t")));
}

void describe_body(const tl_step* step, Piece body) {
  if (body.bytes > kStoredBodyBytes) body.bytes = kStoredBodyBytes;
  if (options.stores_body) describe_piece(step, "http.request.body", body);
}
