#pragma once

#include "analysis/transactions/outline.hpp"
#include "analysis/transactions/survey.hpp"

namespace tickline::analysis {

// What the groups of a survey share while they are built. The limits bound its memory when names
// hold ids, or every transaction has a shape of its own.
struct SurveyRoom {
  KeyTable keys;
  std::int64_t parts_left = 1'000'000;
  std::int64_t variant_steps_left = 1'000'000;
  std::int64_t unlisted_variants = 0;  // Transactions whose shape or path found no room.
};

// Sums up the transactions of one name.
class GroupBuilder {
 public:
  explicit GroupBuilder(LabelId label) { group_.label = label; }

  // Fills in the largest part of the row.
  void add(const Transaction& transaction, const Outline& outline, TransactionRow row,
           bool is_measured, SurveyRoom& room);

  TransactionSample& sample() { return sample_; }
  TransactionGroup finish(const KeyTable& keys);

 private:
  struct PartSum {
    // Of part × delay, with the delay taken from the first so that the sum keeps its digits.
    double products = 0;
    Nanos current_ns = 0;  // In the transaction in hand.
  };
  struct VariantTable {
    IdTable ids;
    std::vector<Variant> variants;

    // A new one has no steps. Null if there is no room for so many.
    Variant* find_or_add(std::uint64_t id, std::size_t step_count, SurveyRoom& room);
    std::vector<Variant> take(std::span<const TransactionRow> rows,
                              std::uint64_t TransactionRow::*id);
  };

  std::uint32_t part_of(LabelId label, Category category, SurveyRoom& room);
  void add_to_variants(const Outline& outline, SurveyRoom& room);
  void share_out_variance();
  void find_typical_parts(std::span<const SampledTransaction> sample);

  TransactionGroup group_;
  std::vector<TransactionRow> unmeasured_;
  Nanos first_delay_ns_ = 0;
  IdTable part_ids_;
  std::vector<PartSum> part_sums_;
  std::vector<SampledTransaction::KeptPart> current_parts_;
  IdTable path_step_ids_;
  VariantTable shapes_;
  VariantTable paths_;
  TransactionSample sample_;
};

}  // namespace tickline::analysis
