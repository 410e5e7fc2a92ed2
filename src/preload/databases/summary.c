#include "preload/databases/summary.h"

#include <stdbool.h>
#include <string.h>

#include "preload/core/letters.h"

enum { kMaxVerbBytes = 16, kMaxScannedBytes = 4096 };

typedef struct Word {
  const char* text;
  size_t bytes;  // 0 at the end.
  bool is_name;  // Else it is a string, a number or a sign.
} Word;

static bool is_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
         (letter & 0x80) != 0;
}

static const char* past(const char* text, const char* closer) {
  const char* found = strstr(text, closer);
  return found != NULL ? found + strlen(closer) : text + strlen(text);
}

static const char* past_blanks(const char* sql) {
  for (;;) {
    while (*sql == ' ' || (*sql >= '\t' && *sql <= '\r')) ++sql;
    if (sql[0] == '-' && sql[1] == '-') {
      sql = past(sql, "\n");
    } else if (sql[0] == '/' && sql[1] == '*') {
      sql = past(sql + 2, "*/");
    } else {
      return sql;
    }
  }
}

// A name keeps its quotes and its schema.
static Word next_word(const char** sql) {
  const char* const start = past_blanks(*sql);
  const char* end = start;
  const bool is_name = is_letter(*end) || *end == '"' || *end == '`';
  if (!is_name) end = *end == '\'' ? past(end + 1, "'") : end + (*end != '\0');
  while (is_name) {
    if (*end == '"' || *end == '`') {
      end = past(end + 1, *end == '"' ? "\"" : "`");
    } else if (is_letter(*end) || (*end >= '0' && *end <= '9') || *end == '.') {
      ++end;
    } else {
      break;
    }
  }
  *sql = end;
  return (Word){start, (size_t)(end - start), is_name};
}

// The keywords are in capitals, with a space after each.
static bool is_one_of(Word word, const char* keywords) {
  for (; *keywords != '\0'; keywords = strchr(keywords, ' ') + 1) {
    size_t at = 0;
    while (at < word.bytes && keywords[at] != ' ' && upper_case(word.text[at]) == keywords[at])
      ++at;
    if (at == word.bytes && keywords[at] == ' ') return true;
  }
  return false;
}

static Word find_table(const char* sql) {
  const char* const start = sql;
  bool is_due = false;
  for (Word word; sql - start < kMaxScannedBytes && (word = next_word(&sql)).bytes != 0;) {
    const bool is_dollar_string = *word.text == '$' && (*sql < '0' || *sql > '9');
    if (*word.text == ';' || is_dollar_string) break;
    if (!word.is_name) {
      is_due = false;
    } else if (is_one_of(word, "FROM INTO UPDATE TABLE ")) {
      is_due = true;
    } else if (is_due && !is_one_of(word, "IF NOT EXISTS ONLY OR IGNORE REPLACE ")) {
      return word;
    }
  }
  return (Word){"", 0, false};
}

void summarise_sql(const char* sql, char summary[kSummaryBytes]) {
  const char* rest = sql;
  Word verb = next_word(&rest);
  while (*verb.text == '(' || *verb.text == ';') verb = next_word(&rest);
  if (!is_letter(*verb.text) || verb.bytes > kMaxVerbBytes) verb = (Word){"SQL", 3, true};
  size_t bytes = 0;
  for (; bytes < verb.bytes; ++bytes) summary[bytes] = upper_case(verb.text[bytes]);
  const Word table = find_table(sql);
  if (table.bytes != 0 && bytes + table.bytes + 2 <= kSummaryBytes) {
    summary[bytes++] = ' ';
    for (size_t at = 0; at < table.bytes; ++at) {
      if (table.text[at] != '"' && table.text[at] != '`') summary[bytes++] = table.text[at];
    }
  }
  summary[bytes] = '\0';
}
