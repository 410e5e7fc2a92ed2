// The file that `tickline train` writes and a server loads. Every released version must keep
// opening: a change takes a new version number, and the reader of the earlier ones stays.
//
// Version 1 is little-endian 32-bit words. An f marks an IEEE 754 binary32, and times are in ns.
//
//   header     "TLMODEL\n"  version  size in words  checksum  f usual round trip  client's root
//   leaf       0            f error  f base  f per byte  f per round trip  f least  f most
//   threshold  1 + number   f error  right   f threshold
//   choice     4 + name     f error  right   count * 2 + side of the unlisted  key + side ...
//
// The downlink's tree follows the header, and the client's tree follows that. A split is followed
// by its left subtree and then by its right one, which starts at the word `right`. A number goes
// right if it is above the threshold. A choice lists names by ascending key; side 1 is right. A
// leaf predicts base + per byte * size + per round trip * (the round trip, kept between least and
// most). The checksum is tl_text_hash() of all bytes after it.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TL_MODEL_MAGIC "TLMODEL\n"

enum {
  kTlModelVersion = 1,
  kTlModelMaxWords = 16384,
  kTlModelMaxDepth = 16,
};

// Places in the header and in a node.
enum {
  kTlModelVersionAt = 2,
  kTlModelSizeAt,
  kTlModelChecksumAt,
  kTlModelRoundTripAt,
  kTlModelClientRootAt,
  kTlModelHeaderWords,
};
enum { kTlNodeKindAt, kTlNodeErrorAt, kTlNodeRightAt, kTlNodeTestAt, kTlSplitWords };
enum {
  kTlLeafBaseAt = 2,
  kTlLeafPerByteAt,
  kTlLeafPerRoundTripAt,
  kTlLeafLeastAt,
  kTlLeafMostAt,
  kTlLeafWords,
};

enum { kTlResponseBytes, kTlRoundTripNs, kTlConnectionBytes, kTlModelNumbers };
enum { kTlTransactionName, kTlDeviceName, kTlNetworkName, kTlModelNames };
enum {
  kTlLeafKind = 0,
  kTlThresholdKind = 1,
  kTlChoiceKind = kTlThresholdKind + (int)kTlModelNumbers,
  kTlNodeKinds = kTlChoiceKind + (int)kTlModelNames,
};

// What a server knows of a request.
typedef struct TlSituation {
  float numbers[kTlModelNumbers];  // A round trip of 0 is unknown.
  uint32_t names[kTlModelNames];   // From tl_text_hash().
} TlSituation;

typedef struct TlPrediction {
  int64_t ns;
  int64_t error_ns;
} TlPrediction;

typedef enum TlModelTree { kTlDownlinkTree, kTlClientTree } TlModelTree;

typedef enum TlModelFault {
  kTlModelSound,
  kTlModelForeign,  // Some other kind of file.
  kTlModelTooNew,
  kTlModelDamaged,
} TlModelFault;

typedef struct TlModel {
  uint32_t words[kTlModelMaxWords];
} TlModel;

static inline uint32_t tl_model_key(uint32_t name_hash) {
  return name_hash & ~(uint32_t)1;
}

// Of a longer file, the first sizeof(TlModel) + 1 bytes are enough.
TlModelFault tl_model_check(const unsigned char* file, size_t size_bytes);
// The file must be sound.
void tl_model_fill(TlModel* model, const unsigned char* file, size_t size_bytes);
// While another thread fills the model, the answer means nothing, but the call is safe. It has then
// seen all that the other thread did before it began to fill.
TlPrediction tl_model_predict(const TlModel* model, TlModelTree tree, const TlSituation* situation);

#ifdef __cplusplus
}
#endif
