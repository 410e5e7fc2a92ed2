// The variable that switches the preloaded library on: a list of `word` and `word=value`, separated
// by commas. docs/automatic.md has the words.

#pragma once

#include <string.h>

#define TL_AUTO_VARIABLE "TICKLINE_AUTO"
#define TL_AUTO_LIBRARY "libtickline_auto.so"
// The path of the locks that it reports. Their holds are only those that made a thread wait.
#define TL_AUTO_LOCK_PATH "auto"
// The noun of a lock that is named for its caller goes on with the calls that led there, innermost
// first: each is this mark and an offset in the same module, in hexadecimal.
#define TL_AUTO_OUTER_CALL_MARK '@'

// What follows the word and its `=`, or null if the list lacks it.
static inline const char* tl_auto_setting(const char* list, const char* word) {
  const size_t word_bytes = strlen(word);
  while (*list != '\0') {
    if (strcspn(list, ",=") == word_bytes && memcmp(list, word, word_bytes) == 0)
      return list + word_bytes + (list[word_bytes] == '=');
    list += strcspn(list, ",");
    list += *list == ',';
  }
  return NULL;
}
