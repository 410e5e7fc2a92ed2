#include "runtime/arguments.h"

#include <errno.h>
#include <wchar.h>

_Static_assert(sizeof(wchar_t) == 4, "wide strings are copied as they are");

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
    plan[count++] = (TlArgumentPlan){(uint16_t)conversion.type, (int16_t)precision};
  }
  return count;
}

// Returns the string's word, and takes its bytes from what the event has left.
static uint64_t measure_string(const void* string, bool is_wide, int64_t precision,
                               size_t* room_bytes) {
  if (string == NULL) return kTlStringIsNull;
  const size_t unit_bytes = is_wide ? sizeof(wchar_t) : 1;
  const size_t room = *room_bytes / unit_bytes;
  const size_t most = precision >= 0 && (uint64_t)precision <= room ? (size_t)precision : room + 1;
  const size_t length = is_wide ? wcsnlen(string, most) : strnlen(string, most);
  const size_t bytes = (length <= room ? length : room) * unit_bytes;
  *room_bytes -= bytes;
  return bytes | (length > room ? kTlStringWasCut : 0);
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
  for (uint32_t index = 0; index < count && index < kTlMaxArguments; ++index) {
    const void* string = NULL;
    // NOLINTBEGIN(bugprone-branch-clone): the branches differ in the type that they fetch.
    switch (plan[index].type) {
      case kTlArgumentInt:
        word = (uint64_t)(int64_t)va_arg(*list, int);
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
        word = measure_string(string, plan[index].type == kTlArgumentWideString, precision,
                              &room_bytes);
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
    memcpy(words, arguments->strings[index], word & kTlStringLengthMask);
    words += words_of_string(word);
  }
}
