// printf formats. The runtime parses one to learn which arguments to copy, and the recorder parses
// it again to print them, so both use this parser.
//
// Each `*` and each value is one word: an integer widened to 64 bits, a double, or for %m the
// errno. For a string the word holds its length in bytes and the flags below, and the bytes follow,
// padded to a word; a wide string has 32 bits a character. %% and %n have no word.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
  kTlMaxArguments = 32,       // With each `*`. Conversions after that are printed as they stand.
  kTlMaxStringBytes = 16384,  // Of all the strings of one event.
  kTlStringLengthMask = 0xffffff,
  kTlStringIsNull = 1 << 24,
  kTlStringWasCut = 1 << 25,
  kTlMaxFieldWidth = 1 << 20,  // Larger widths and precisions are read as this.
  kTlFieldAbsent = -1,
  kTlFieldInArgument = -2,
};

// The C type in which an argument is passed.
typedef enum TlArgumentType {
  kTlArgumentNone,
  kTlArgumentInt,
  kTlArgumentLong,
  kTlArgumentLongLong,
  kTlArgumentSize,
  kTlArgumentDouble,
  kTlArgumentLongDouble,
  kTlArgumentPointer,
  kTlArgumentString,
  kTlArgumentWideString,
  kTlArgumentErrno,
  kTlArgumentIgnoredPointer,
} TlArgumentType;

typedef struct TlConversion {
  const char* flags;
  size_t flag_count;
  int32_t width;
  int32_t precision;
  char length;  // A length modifier or 0; 'H' stands for hh, and 'q' for ll.
  char letter;
  TlArgumentType type;
} TlConversion;

static inline bool tl_wire_is_one_of(char letter, const char* letters) {
  return letter != '\0' && strchr(letters, letter) != NULL;
}

static inline int32_t tl_wire_parse_field(const char** at, const char* end, int32_t if_absent) {
  if (*at != end && **at == '*') {
    ++*at;
    return kTlFieldInArgument;
  }
  const char* const start = *at;
  int32_t value = 0;
  for (; *at != end && **at >= '0' && **at <= '9'; ++*at) {
    value = value * 10 + (**at - '0');
    if (value > kTlMaxFieldWidth) value = kTlMaxFieldWidth;
  }
  return *at == start ? if_absent : value;
}

static inline TlArgumentType tl_wire_integer_type(char length) {
  if (length == 'l') return kTlArgumentLong;
  if (tl_wire_is_one_of(length, "qjL")) return kTlArgumentLongLong;
  return tl_wire_is_one_of(length, "zt") ? kTlArgumentSize : kTlArgumentInt;
}

// Parses what follows a '%', and returns where it ends. Returns NULL if it is not understood, as
// with "%1$s"; the types of the later arguments are then unknown.
static inline const char* tl_wire_parse_conversion(const char* at, const char* end,
                                                   TlConversion* conversion) {
  conversion->flags = at;
  while (at != end && tl_wire_is_one_of(*at, "-+ #0'")) ++at;
  conversion->flag_count = (size_t)(at - conversion->flags);
  conversion->width = tl_wire_parse_field(&at, end, kTlFieldAbsent);
  conversion->precision = kTlFieldAbsent;
  if (at != end && *at == '.') {
    ++at;
    conversion->precision = tl_wire_parse_field(&at, end, 0);
  }
  char length = 0;
  if (at != end && tl_wire_is_one_of(*at, "hlqjztL")) length = *at++;
  if (at != end && *at == length && tl_wire_is_one_of(length, "hl")) {
    length = *at++ == 'h' ? 'H' : 'q';
  }
  if (at == end) return NULL;
  const char letter = *at++;
  conversion->length = length;
  conversion->letter = letter;

  if (tl_wire_is_one_of(letter, "diouxX")) {
    conversion->type = tl_wire_integer_type(length);
  } else if (tl_wire_is_one_of(letter, "aAeEfFgG")) {
    conversion->type = length == 'L' ? kTlArgumentLongDouble : kTlArgumentDouble;
  } else if (letter == 's') {
    conversion->type = length == 'l' ? kTlArgumentWideString : kTlArgumentString;
  } else if (letter == 'c') {
    conversion->type = kTlArgumentInt;
  } else if (letter == 'p') {
    conversion->type = kTlArgumentPointer;
  } else if (letter == 'm') {
    conversion->type = kTlArgumentErrno;
  } else if (letter == 'n') {
    conversion->type = kTlArgumentIgnoredPointer;
  } else if (letter == '%') {
    conversion->type = kTlArgumentNone;
  } else {
    return NULL;
  }
  return at;
}

// How much of kTlMaxArguments a conversion uses.
static inline uint32_t tl_wire_argument_count(const TlConversion* conversion) {
  return (uint32_t)(conversion->width == kTlFieldInArgument) +
         (uint32_t)(conversion->precision == kTlFieldInArgument) +
         (uint32_t)(conversion->type != kTlArgumentNone);
}
