#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/transactions/labels.hpp"

namespace tickline::analysis {

using KeyId = std::uint32_t;

class KeyTable {
 public:
  KeyId add(const store::HashedText& key) {
    const auto [id, is_new] = ids_.add(key.hash);
    if (is_new) keys_.emplace_back(key.text);
    return id;
  }
  const std::string& operator[](KeyId id) const { return keys_[id]; }

 private:
  IdTable ids_;
  std::vector<std::string> keys_;
};

// A transaction with all that is too large to keep of every one.
struct SampledTransaction {
  // Longer values are told apart by their hash, and shown cut.
  static constexpr std::size_t kMaxValueBytes = 200;

  struct Cell {
    std::int64_t bits = 0;  // As in StepAttribute.
    KeyId key = 0;
    std::uint32_t step = 0;
    std::uint32_t text_offset = 0;
    std::uint8_t text_size = 0;
    store::StepAttribute::Type type{};
    bool is_cut = false;
  };
  struct KeptStep {
    LabelId label = 0;
    Nanos duration_ns = 0;
  };
  struct KeptPart {
    std::uint32_t part = 0;  // Its position in its group.
    Nanos duration_ns = 0;
  };

  void keep_steps(const Transaction& transaction, std::span<const LabelId> labels, KeyTable& keys);
  std::string_view text(const Cell& cell) const {
    return std::string_view(texts).substr(cell.text_offset, cell.text_size);
  }
  std::size_t size_bytes() const;

  std::uint64_t lot = 0;  // Drawn from its ids, so every run takes the same sample.
  Nanos start_ns = 0;
  Nanos delay_ns = 0;
  double weight = 1;  // How many it stands for.
  std::vector<KeptStep> steps;
  std::vector<KeptPart> parts;
  std::vector<Cell> cells;
  std::string texts;
};

// All of a group's transactions or, of a large group, a uniform sample and all the slowest. The
// slowest hold most of the variance, and a uniform sample alone would miss a rare cause.
class TransactionSample {
 public:
  bool wants(std::uint64_t lot, Nanos delay_ns) const {
    return lot <= last_lot_ || delay_ns > slow_above_ns_;
  }
  void add(SampledTransaction transaction);
  // Keeps this many of the uniform sample, and an eighth as many of the slowest.
  void thin(std::size_t count);

  std::size_t size() const { return kept_.size(); }
  std::size_t size_bytes() const { return size_bytes_; }

  // By their start, and weighted to stand for a group of this size.
  std::vector<SampledTransaction> take(std::size_t group_size);

 private:
  std::vector<SampledTransaction> kept_;
  std::size_t size_bytes_ = 0;
  std::uint64_t last_lot_ = UINT64_MAX;
  Nanos slow_above_ns_ = -1;
};

}  // namespace tickline::analysis
