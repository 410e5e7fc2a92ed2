// The model in use, which can be replaced while other threads predict with it.

#pragma once

#include "context/deadline_model.h"

// One copy of the library keeps the model for the process, and all call it through this. They may
// be of different versions, so fields are only ever appended, and TlSituation is frozen.
typedef struct TlLoadedModel {
  uint32_t size_bytes;
  TlModelFault (*load)(const unsigned char* file, size_t size_bytes);
  bool (*exists)(void);
  // Downlink and client together, by one and the same model. There must be one.
  TlPrediction (*predict_remaining)(const TlSituation* situation);
} TlLoadedModel;

const TlLoadedModel* tl_rt_loaded_model(void);
// Whether this copy is the keeper.
bool tl_rt_keeps_model(void);
