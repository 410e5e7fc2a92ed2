#include "context/trace_headers.h"

#include <string.h>

enum {
  kNoteFields = 10,
  kStampFields = 4,
  kMaxOtherEntries = 31,  // Ours makes W3C's 32.
  kMaxKeyBytes = 256,
  kMaxValueBytes = 256,
  kLongEntryBytes = 128,  // W3C drops longer ones first.
};

static const char kOurKey[] = "tl=";

typedef struct Text {
  const char* at;
  const char* end;
} Text;

static size_t size_of(Text text) {
  return (size_t)(text.end - text.at);
}

static Text trimmed(const char* at, size_t size_bytes) {
  Text text = {at, at + size_bytes};
  while (text.at < text.end && (*text.at == ' ' || *text.at == '\t')) ++text.at;
  while (text.at < text.end && (text.end[-1] == ' ' || text.end[-1] == '\t')) --text.end;
  return text;
}

static bool skip(Text* text, char expected) {
  if (text->at == text->end || *text->at != expected) return false;
  ++text->at;
  return true;
}

// Returns how many digits there were. W3C allows only lower case.
static int read_hex(Text* text, int most_digits, uint64_t* value) {
  int digits = 0;
  for (*value = 0; digits < most_digits && text->at < text->end; ++digits, ++text->at) {
    const char letter = *text->at;
    const bool is_decimal = letter >= '0' && letter <= '9';
    if (!is_decimal && (letter < 'a' || letter > 'f')) break;
    *value = *value << 4 | (uint64_t)(is_decimal ? letter - '0' : letter - 'a' + 10);
  }
  return digits;
}

static bool read_exact_hex(Text* text, int digits, uint64_t* value) {
  return read_hex(text, digits, value) == digits;
}

static char* write_hex(char* out, uint64_t value, int least_digits) {
  int digits = least_digits;
  while (digits < 16 && value >> (4 * digits) != 0) ++digits;
  while (digits-- > 0) *out++ = "0123456789abcdef"[value >> (4 * digits) & 15];
  return out;
}

// "1.a..3f": the version, then numbers. An empty or missing one is 0, and later ones are skipped.
static bool read_fields(Text text, int most_digits, uint64_t* fields, int count) {
  memset(fields, 0, (size_t)count * sizeof *fields);
  if (!skip(&text, '1')) return false;
  for (int field = 0; field < count && text.at < text.end; ++field) {
    if (!skip(&text, '.')) return false;
    read_hex(&text, most_digits, &fields[field]);
  }
  return text.at == text.end || *text.at == '.';
}

static char* write_fields(char* out, const uint64_t* fields, int count) {
  while (count > 0 && fields[count - 1] == 0) --count;
  *out++ = '1';
  for (int field = 0; field < count; ++field) {
    *out++ = '.';
    out = write_hex(out, fields[field], 0);
  }
  *out = '\0';
  return out;
}

bool tl_read_traceparent(const char* text, TlTraceparent* parent) {
  if (text == NULL) return false;
  Text rest = trimmed(text, strlen(text));
  uint64_t version = 0;
  uint64_t flags = 0;
  if (!read_exact_hex(&rest, 2, &version) || version == 0xff || !skip(&rest, '-') ||
      !read_exact_hex(&rest, 16, &parent->trace_high) ||
      !read_exact_hex(&rest, 16, &parent->trace_low) || !skip(&rest, '-') ||
      !read_exact_hex(&rest, 16, &parent->parent) || !skip(&rest, '-') ||
      !read_exact_hex(&rest, 2, &flags)) {
    return false;
  }
  parent->flags = (uint8_t)flags;
  // A later version may have more fields.
  const bool ends_well = rest.at == rest.end || (version != 0 && *rest.at == '-');
  return ends_well && (parent->trace_high | parent->trace_low) != 0 && parent->parent != 0;
}

void tl_write_traceparent(const TlTraceparent* parent, char* text) {
  text = write_hex(text, 0, 2);
  *text++ = '-';
  text = write_hex(write_hex(text, parent->trace_high, 16), parent->trace_low, 16);
  *text++ = '-';
  text = write_hex(text, parent->parent, 16);
  *text++ = '-';
  *write_hex(text, parent->flags, 2) = '\0';
}

static bool is_well_formed(Text entry) {
  const char* equals = memchr(entry.at, '=', size_of(entry));
  if (equals == NULL || equals == entry.at || equals - entry.at > kMaxKeyBytes) return false;
  for (const char* key = entry.at; key < equals; ++key) {
    const bool is_plain = (*key >= 'a' && *key <= 'z') || (*key >= '0' && *key <= '9');
    if (!is_plain && (key == entry.at || strchr("_-*/@", *key) == NULL)) return false;
  }
  for (const char* value = equals + 1; value < entry.end; ++value) {
    if (*value < ' ' || *value > '~' || *value == '=') return false;
  }
  return equals + 1 < entry.end && entry.end - (equals + 1) <= kMaxValueBytes;
}

static bool is_ours(Text entry) {
  return size_of(entry) >= strlen(kOurKey) && memcmp(entry.at, kOurKey, strlen(kOurKey)) == 0;
}

static Text next_entry(const char** list) {
  const size_t size_bytes = strcspn(*list, ",");
  const Text entry = trimmed(*list, size_bytes);
  *list += size_bytes + ((*list)[size_bytes] == ',' ? 1 : 0);
  return entry;
}

// Returns false if they did not all fit.
static bool copy_others(const char* list, size_t longest_bytes, char* others) {
  size_t used_bytes = 0;
  *others = '\0';
  for (int count = 0; *list != '\0' && count < kMaxOtherEntries;) {
    const Text entry = next_entry(&list);
    if (size_of(entry) > longest_bytes || is_ours(entry) || !is_well_formed(entry)) continue;
    if (used_bytes + (count > 0 ? 1 : 0) + size_of(entry) >= kTlOtherVendorsBytes) return false;
    if (count++ > 0) others[used_bytes++] = ',';
    memcpy(others + used_bytes, entry.at, size_of(entry));
    used_bytes += size_of(entry);
    others[used_bytes] = '\0';
  }
  return true;
}

bool tl_read_tracestate(const char* text, TlRequestNote* note, char* others) {
  if (text == NULL) text = "";
  if (!copy_others(text, SIZE_MAX, others)) copy_others(text, kLongEntryBytes, others);
  while (*text != '\0') {
    Text entry = next_entry(&text);
    if (!is_ours(entry)) continue;
    entry.at += strlen(kOurKey);
    uint64_t fields[kNoteFields];
    if (!read_fields(entry, 8, fields, kNoteFields)) return false;
    *note = (TlRequestNote){(uint32_t)fields[0], (uint32_t)fields[1], (uint32_t)fields[2],
                            (uint32_t)fields[3], (uint32_t)fields[4], (uint32_t)fields[5],
                            (uint32_t)fields[6], (uint32_t)fields[7], (uint32_t)fields[8],
                            (uint32_t)fields[9]};
    return true;
  }
  return false;
}

void tl_write_tracestate(const TlRequestNote* note, const char* others, char* text) {
  const uint64_t fields[kNoteFields] = {
      note->request_tag,      note->age_us,        note->age_error_us, note->round_trip_us,
      note->transaction_hash, note->device_hash,   note->network_hash, note->clock_tag,
      note->sent_us,          note->clock_error_us};
  memcpy(text, kOurKey, sizeof kOurKey);
  text = write_fields(text + strlen(kOurKey), fields, kNoteFields);
  if (*others == '\0') return;
  *text++ = ',';
  memcpy(text, others, strlen(others) + 1);
}

bool tl_read_clock_header(const char* text, TlReplyStamp* stamp) {
  uint64_t fields[kStampFields];
  if (text == NULL || !read_fields(trimmed(text, strlen(text)), 16, fields, kStampFields)) {
    return false;
  }
  *stamp = (TlReplyStamp){(uint32_t)fields[0], fields[1], (int64_t)fields[2],
                          (int64_t)(fields[2] + fields[3])};
  return fields[0] <= UINT32_MAX && stamp->clock != 0;
}

void tl_write_clock_header(const TlReplyStamp* stamp, char* text) {
  const uint64_t received_ns = (uint64_t)stamp->received_ns;
  const uint64_t fields[kStampFields] = {stamp->request_tag, stamp->clock, received_ns,
                                         (uint64_t)stamp->answered_ns - received_ns};
  write_fields(text, fields, kStampFields);
}
