#include <string.h>

#include "context/deadline_model.h"
#include "context/text_hash.h"

typedef struct File {
  const unsigned char* bytes;
  size_t words;
} File;

static uint32_t word_of(const unsigned char* bytes, size_t at) {
  const unsigned char* word = bytes + 4 * at;
  return word[0] | (uint32_t)word[1] << 8 | (uint32_t)word[2] << 16 | (uint32_t)word[3] << 24;
}

static bool are_finite(File file, size_t from, size_t to) {
  const uint32_t exponent = 0x7f800000;
  for (size_t at = from; at < to; ++at) {
    if ((word_of(file.bytes, at) & exponent) == exponent) return false;
  }
  return true;
}

// These return the word after what they check, or 0 if it is not sound.
static size_t check_choices(File file, size_t at, size_t count) {
  if (count == 0 || count > file.words - at) return 0;
  for (size_t next = at + 1; next < at + count; ++next) {
    if (tl_model_key(word_of(file.bytes, next - 1)) >= tl_model_key(word_of(file.bytes, next))) {
      return 0;
    }
  }
  return at + count;
}

static size_t check_tree(File file, size_t at, int depth) {
  if (depth > kTlModelMaxDepth || at + kTlSplitWords > file.words) return 0;
  const uint32_t kind = word_of(file.bytes, at + kTlNodeKindAt);
  if (kind == kTlLeafKind) {
    const size_t end = at + kTlLeafWords;
    return end <= file.words && are_finite(file, at + kTlNodeErrorAt, end) ? end : 0;
  }
  if (kind >= kTlNodeKinds || !are_finite(file, at + kTlNodeErrorAt, at + kTlNodeRightAt)) return 0;
  size_t left = at + kTlSplitWords;
  if (kind >= kTlChoiceKind) {
    left = check_choices(file, left, word_of(file.bytes, at + kTlNodeTestAt) / 2);
  } else if (!are_finite(file, at + kTlNodeTestAt, left)) {
    return 0;
  }
  const size_t right = left != 0 ? check_tree(file, left, depth + 1) : 0;
  if (right == 0 || right != word_of(file.bytes, at + kTlNodeRightAt)) return 0;
  return check_tree(file, right, depth + 1);
}

static bool is_sound(const unsigned char* bytes, size_t size_bytes) {
  const File file = {bytes, size_bytes / 4};
  if (size_bytes % 4 != 0 || file.words < kTlModelHeaderWords || file.words > kTlModelMaxWords ||
      word_of(bytes, kTlModelSizeAt) != file.words) {
    return false;
  }
  const size_t summed_from = 4 * ((size_t)kTlModelChecksumAt + 1);
  if (word_of(bytes, kTlModelChecksumAt) !=
      tl_text_hash((const char*)bytes + summed_from, size_bytes - summed_from)) {
    return false;
  }
  const size_t client_root = check_tree(file, kTlModelHeaderWords, 0);
  return are_finite(file, kTlModelRoundTripAt, kTlModelRoundTripAt + 1) && client_root != 0 &&
         client_root == word_of(bytes, kTlModelClientRootAt) &&
         check_tree(file, client_root, 0) == file.words;
}

TlModelFault tl_model_check(const unsigned char* file, size_t size_bytes) {
  const size_t magic_bytes = sizeof TL_MODEL_MAGIC - 1;
  if (size_bytes < magic_bytes || memcmp(file, TL_MODEL_MAGIC, magic_bytes) != 0) {
    return kTlModelForeign;
  }
  if (size_bytes / 4 <= kTlModelVersionAt) return kTlModelDamaged;
  const uint32_t version = word_of(file, kTlModelVersionAt);
  if (version > kTlModelVersion) return kTlModelTooNew;
  return version != 0 && is_sound(file, size_bytes) ? kTlModelSound : kTlModelDamaged;
}

void tl_model_fill(TlModel* model, const unsigned char* file, size_t size_bytes) {
  for (size_t at = 0; at < size_bytes / 4; ++at) {
    __atomic_store_n(&model->words[at], word_of(file, at), __ATOMIC_RELEASE);
  }
}
