#include "preload/http/target.h"

#include <string.h>

static Piece take_until(const char** text, const char* stops) {
  const Piece piece = {*text, strcspn(*text, stops)};
  *text += piece.bytes;
  return piece;
}

// What follows the colon is not a port if a password has a `/`, `?`, `#` or space in it.
static bool ends_in_password(Piece host) {
  size_t at = host.bytes;
  while (at != 0 && host.text[at - 1] != ':' && host.text[at - 1] != ']') --at;
  if (at == 0 || host.text[at - 1] != ':') return false;
  if (at == host.bytes) return strchr(host.text, '@') != NULL;
  return at + strspn(host.text + at, "0123456789") < host.bytes;
}

Target split_target(const char* url) {
  Target target = {{"", 0}, {"", 0}, {"/", 1}, {"", 0}};
  // libcurl takes one to three slashes.
  if (strncmp(url + strcspn(url, ":/?# "), ":/", 2) == 0) {
    target.scheme = take_until(&url, ":");
    url += 1 + strspn(url + 1, "/");
  }
  target.host = take_until(&url, "/?# ");
  for (size_t at = target.host.bytes; at-- > 0;) {
    if (target.host.text[at] != '@') continue;
    target.host = (Piece){target.host.text + at + 1, target.host.bytes - at - 1};
    break;
  }
  if (ends_in_password(target.host)) return (Target){target.scheme, {"", 0}, {"/", 1}, {"", 0}};
  // After a semicolon come parameters, such as a session's id.
  if (*url == '/') target.path = take_until(&url, ";?# ");
  take_until(&url, "?# ");
  if (*url++ == '?') target.query = take_until(&url, "# ");
  return target;
}

// A number, or a long word with several digits. "v2" and "mp3" are words.
static bool looks_like_id(Piece word) {
  size_t digits = 0;
  for (size_t at = 0; at < word.bytes; ++at) digits += word.text[at] >= '0' && word.text[at] <= '9';
  return digits != 0 && (digits == word.bytes || digits >= 4 || (word.bytes >= 16 && digits >= 2));
}

static void append(char* name, size_t* bytes, Piece piece) {
  const size_t room_bytes = kRequestNameBytes - 1 - *bytes;
  const size_t kept_bytes = piece.bytes < room_bytes ? piece.bytes : room_bytes;
  memcpy(name + *bytes, piece.text, kept_bytes);
  *bytes += kept_bytes;
  name[*bytes] = '\0';
}

void name_request(Piece method, Piece path, char name[kRequestNameBytes]) {
  size_t bytes = 0;
  append(name, &bytes, method);
  append(name, &bytes, (Piece){" ", 1});
  for (size_t start = 0, end = 0; start < path.bytes; start = end + 1) {
    for (end = start; end < path.bytes && path.text[end] != '/' && path.text[end] != '.';) ++end;
    const Piece word = {path.text + start, end - start};
    append(name, &bytes, looks_like_id(word) ? (Piece){"{id}", 4} : word);
    if (end < path.bytes) append(name, &bytes, (Piece){path.text + end, 1});
  }
}
