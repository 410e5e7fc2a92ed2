#include "runtime/arguments.h"

#include <errno.h>
#include <wchar.h>

// Beside the TlArgumentTypes: where `long` or `size_t` has 32 bits, widening must know the sign.
enum { kUnsigned32 = 100 };
enum { kWideUnitBytes = 4 };  // On the wire.

static uint16_t planned_type(const TlConversion* conversion) {
  const bool is_narrow = (conversion->type == kTlArgumentLong && sizeof(long) == 4) ||
                         (conversion->type == kTlArgumentSize && sizeof(size_t) == 4);
  return is_narrow && !tl_wire_is_one_of(conversion->letter, "di") ? kUnsigned32
                                                                   : (uint16_t)conversion->type;
}

// Takes one character, and returns it. On Windows it may have two units.
static uint32_t take_character(const wchar_t** at) {
  const uint32_t first = (uint32_t) * (*at)++;
  if (sizeof(wchar_t) != 2 || (first & 0xfc00) != 0xd800 || (**at & 0xfc00) != 0xdc00) return first;
  return 0x10000 + ((first & 0x3ff) << 10 | (*(*at)++ & 0x3ff));
}

// In characters. It reads at most `most_units`, so it leaves out a pair that those would cut.
static size_t measure_wide(const wchar_t* text, size_t most_units, size_t* units) {
  *units = wcsnlen(text, most_units);
  if (sizeof(wchar_t) != 2) return *units;
  const wchar_t* end = text + *units;
  if (end != text && (end[-1] & 0xfc00) == 0xd800) --end;
  size_t count = 0;
  for (const wchar_t* at = text; at < end; ++count) take_character(&at);
  return count;
}

static void copy_wide(const wchar_t* text, size_t bytes, char* target) {
  for (size_t at = 0; at < bytes; at += kWideUnitBytes) {
    const uint32_t character = take_character(&text);
    memcpy(target + at, &character, kWideUnitBytes);
  }
}

uint32_t tl_rt_plan_arguments(tl_impl_name format, TlArgumentPlan* plan) {
  const char* const end = format.text + format.bytes;
  uint32_t count = 0;
  for (const char* at = format.text; at != end;) {
    if (*at++ != '%') continue;
    TlConversion conversion;
    at = tl_wire_parse_conversion(at, end, &conversion);
    if (at == NULL || count + tl_wire_argument_count(&conversion) > kTlMaxArguments) break;
    const TlArgumentPlan field = {kTlArgumentInt, kTlFieldAbsent};
    if (conversion.width == kTlFieldInArgument) plan[count++] = field;
    if (conversion.precision == kTlFieldInArgument) plan[count++] = field;
    if (conversion.type == kTlArgumentNone) continue;
    const int32_t precision = conversion.precision < INT16_MAX ? conversion.precision : INT16_MAX;
    plan[count++] = (TlArgumentPlan){planned_type(&conversion), (int16_t)precision};
  }
  return count;
}

// Returns the string's word, and takes its bytes from what the event has left.
static uint64_t measure_string(const void* string, bool is_wide, int64_t precision,
                               size_t* room_bytes) {
  if (string == NULL) return kTlStringIsNull;
  const size_t unit_bytes = is_wide ? kWideUnitBytes : 1;
  const size_t room = *room_bytes / unit_bytes;
  const size_t most = precision >= 0 && (uint64_t)precision <= room ? (size_t)precision : room + 1;
  size_t units = is_wide ? 0 : strnlen(string, most);
  const size_t length = is_wide ? measure_wide(string, most, &units) : units;
  const size_t bytes = (length <= room ? length : room) * unit_bytes;
  *room_bytes -= bytes;
  return bytes | (units > room ? kTlStringWasCut : 0);
}

static uint64_t bits_of(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static uint32_t words_of_string(uint64_t word) {
  return (uint32_t)((word & kTlStringLengthMask) + 7) / 8;
}

void tl_rt_fetch_arguments(const TlArgumentPlan* plan, uint32_t count, va_list* list,
                           TlArguments* arguments) {
  size_t room_bytes = kTlMaxStringBytes;
  uint64_t word = 0;
  arguments->count = 0;
  arguments->total_words = 0;
  arguments->wide_strings = 0;
  for (uint32_t index = 0; index < count && index < kTlMaxArguments; ++index) {
    const void* string = NULL;
    // NOLINTBEGIN(bugprone-branch-clone): the branches differ in the type that they fetch.
    switch (plan[index].type) {
      case kTlArgumentInt:
        word = (uint64_t)(int64_t)va_arg(*list, int);
        break;
      case kUnsigned32:
        word = va_arg(*list, uint32_t);
        break;
      case kTlArgumentLong:
        word = (uint64_t)(int64_t)va_arg(*list, long);
        break;
      case kTlArgumentLongLong:
        word = (uint64_t)va_arg(*list, long long);
        break;
      case kTlArgumentSize:
        word = (uint64_t)(int64_t)va_arg(*list, ptrdiff_t);
        break;
      case kTlArgumentDouble:
        word = bits_of(va_arg(*list, double));
        break;
      case kTlArgumentLongDouble:
        word = bits_of((double)va_arg(*list, long double));
        break;
      case kTlArgumentPointer:
        word = (uintptr_t)va_arg(*list, void*);
        break;
      case kTlArgumentErrno:
        word = (uint64_t)errno;
        break;
      case kTlArgumentString:
      case kTlArgumentWideString: {
        const int64_t precision =
            plan[index].precision == kTlFieldInArgument ? (int64_t)word : plan[index].precision;
        string = va_arg(*list, const void*);
        const bool is_wide = plan[index].type == kTlArgumentWideString;
        word = measure_string(string, is_wide, precision, &room_bytes);
        arguments->wide_strings |= (uint32_t)is_wide << arguments->count;
        arguments->total_words += words_of_string(word);
        break;
      }
      default:
        (void)va_arg(*list, void*);
        continue;
    }
    // NOLINTEND(bugprone-branch-clone)
    arguments->words[arguments->count] = word;
    arguments->strings[arguments->count++] = string;
    ++arguments->total_words;
  }
}

void tl_rt_write_arguments(const TlArguments* arguments, uint64_t* words) {
  for (uint32_t index = 0; index < arguments->count; ++index) {
    const uint64_t word = arguments->words[index];
    *words++ = word;
    if (arguments->strings[index] == NULL || words_of_string(word) == 0) continue;
    words[words_of_string(word) - 1] = 0;
    if (sizeof(wchar_t) != kWideUnitBytes && (arguments->wide_strings >> index & 1) != 0) {
      copy_wide(arguments->strings[index], word & kTlStringLengthMask, (char*)words);
    } else {
      memcpy(words, arguments->strings[index], word & kTlStringLengthMask);
    }
    words += words_of_string(word);
  }
}
