#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/train/replies.hpp"
#include "model/events.hpp"

namespace tickline::analysis::train {

inline constexpr std::size_t kLeastReplies = 30;

// Of the absolute difference between prediction and fact.
struct Errors {
  Nanos mean_ns = 0;
  Nanos p50_ns = 0;
  Nanos p90_ns = 0;
};

// How well one time is predicted for transactions that the model has not seen.
struct Score {
  std::int64_t held_out = 0;
  Errors model;
  Errors baseline;  // Of always predicting the median.
};

struct Predictor {
  std::int64_t trained_on = 0;
  std::int64_t leaves = 0;
  std::vector<const char*> features;  // Those that it uses.
  Score score;
};

struct Training {
  std::string model;  // The file's bytes.
  std::int64_t transactions = 0;
  Predictor downlink;
  Predictor client;
  Score remaining;  // Of the two together.
  std::vector<Warning> warnings;
};

// Every fifth transaction is held out. Throws an Error if there is too little to learn from.
Training train(Replies replies);

}  // namespace tickline::analysis::train
