// The words may change under this code, so no value of theirs can lead it astray: places wrap
// around, and the descent is bounded.

#include "context/deadline_model.h"

#include <string.h>

static uint32_t word_at(const TlModel* model, uint32_t at) {
  return __atomic_load_n(&model->words[at % kTlModelMaxWords], __ATOMIC_ACQUIRE);
}

static float number_at(const TlModel* model, uint32_t at) {
  const uint32_t word = word_at(model, at);
  float number;
  memcpy(&number, &word, sizeof number);
  return number;
}

// Small enough that a few of them add up without overflow.
static int64_t to_duration_ns(double ns) {
  const double longest_ns = 1e18;
  return ns > 0 ? (int64_t)(ns < longest_ns ? ns : longest_ns) : 0;
}

// The entry with the key, if there is one. Without a branch, which would be mispredicted.
static uint32_t nearest_entry(const TlModel* model, uint32_t at, uint32_t count, uint32_t key) {
  while (count > 1) {
    const uint32_t half = count / 2;
    at += tl_model_key(word_at(model, at + half)) <= key ? half : 0;
    count -= half;
  }
  return word_at(model, at);
}

static double leaf_ns(const TlModel* model, uint32_t at, const float* numbers) {
  const float least_ns = number_at(model, at + kTlLeafLeastAt);
  const float most_ns = number_at(model, at + kTlLeafMostAt);
  float round_trip_ns = numbers[kTlRoundTripNs];
  if (round_trip_ns < least_ns) round_trip_ns = least_ns;
  if (round_trip_ns > most_ns) round_trip_ns = most_ns;
  return number_at(model, at + kTlLeafBaseAt) +
         (double)number_at(model, at + kTlLeafPerByteAt) * numbers[kTlResponseBytes] +
         (double)number_at(model, at + kTlLeafPerRoundTripAt) * round_trip_ns;
}

TlPrediction tl_model_predict(const TlModel* model, TlModelTree tree,
                              const TlSituation* situation) {
  float numbers[kTlModelNumbers];
  memcpy(numbers, situation->numbers, sizeof numbers);
  if (numbers[kTlRoundTripNs] <= 0) numbers[kTlRoundTripNs] = number_at(model, kTlModelRoundTripAt);

  uint32_t at = tree == kTlClientTree ? word_at(model, kTlModelClientRootAt) : kTlModelHeaderWords;
  // An unknown name could belong on either side, so the error of the undivided node applies.
  float guess_error_ns = 0;
  for (int depth = 0; depth < kTlModelMaxDepth; ++depth) {
    const uint32_t kind = word_at(model, at + kTlNodeKindAt);
    if (kind == kTlLeafKind || kind >= kTlNodeKinds) break;
    uint32_t left = at + kTlSplitWords;
    bool goes_right;
    if (kind < kTlChoiceKind) {
      goes_right = numbers[kind - kTlThresholdKind] > number_at(model, at + kTlNodeTestAt);
    } else {
      const uint32_t test = word_at(model, at + kTlNodeTestAt);
      const uint32_t key = tl_model_key(situation->names[kind - kTlChoiceKind]);
      const uint32_t entry = nearest_entry(model, left, test / 2, key);
      const bool is_listed = tl_model_key(entry) == key;
      goes_right = (is_listed ? entry : test) % 2 != 0;
      if (!is_listed && guess_error_ns == 0) guess_error_ns = number_at(model, at + kTlNodeErrorAt);
      left += test / 2;
    }
    at = goes_right ? word_at(model, at + kTlNodeRightAt) : left;
  }
  const float error_ns = number_at(model, at + kTlNodeErrorAt);
  return (TlPrediction){to_duration_ns(leaf_ns(model, at, numbers)),
                        to_duration_ns(error_ns > guess_error_ns ? error_ns : guess_error_ns)};
}
