#include "analysis/transactions/factors/sample.hpp"

#include <algorithm>

namespace tickline::analysis {
namespace {

// At the start of a character.
std::string_view shortened(std::string_view text) {
  if (text.size() <= SampledTransaction::kMaxValueBytes) return text;
  std::size_t size = SampledTransaction::kMaxValueBytes;
  while (size > 0 && (text[size] & 0xc0) == 0x80) --size;
  return text.substr(0, size);
}

}  // namespace

void SampledTransaction::keep_steps(const Transaction& transaction, std::span<const LabelId> labels,
                                    KeyTable& keys) {
  std::size_t cell_count = 0;
  for (const PlacedStep& step : transaction.steps) cell_count += step.stored->attributes.size();
  cells.reserve(cell_count);
  steps.reserve(labels.size());
  for (std::uint32_t index = 0; index < labels.size(); ++index) {
    const PlacedStep& step = transaction.steps[index];
    steps.push_back({labels[index], step.end_ns - step.start_ns});
    for (const store::StepAttribute& attribute : step.stored->attributes) {
      const std::string_view whole = attribute.text != nullptr ? attribute.text->text : "";
      const std::string_view text = shortened(whole);
      cells.push_back({attribute.bits, keys.add(*attribute.key), index,
                       static_cast<std::uint32_t>(texts.size()),
                       static_cast<std::uint8_t>(text.size()), attribute.type,
                       text.size() < whole.size()});
      texts += text;
    }
  }
  texts.shrink_to_fit();
}

std::size_t SampledTransaction::size_bytes() const {
  return sizeof(*this) + steps.size() * sizeof(KeptStep) + parts.size() * sizeof(KeptPart) +
         cells.size() * sizeof(Cell) + texts.size();
}

void TransactionSample::add(SampledTransaction transaction) {
  size_bytes_ += transaction.size_bytes();
  kept_.push_back(std::move(transaction));
}

void TransactionSample::thin(std::size_t count) {
  if (kept_.size() <= count) return;
  const auto at = [&](std::size_t rank) {
    return kept_.begin() + static_cast<std::ptrdiff_t>(rank);
  };
  std::ranges::nth_element(kept_, at(count - 1), {}, &SampledTransaction::lot);
  last_lot_ = std::min(last_lot_, at(count - 1)->lot);
  std::ranges::nth_element(kept_, at(count / 8), std::greater(), &SampledTransaction::delay_ns);
  slow_above_ns_ = std::max(slow_above_ns_, at(count / 8)->delay_ns);
  std::erase_if(kept_,
                [&](const SampledTransaction& one) { return !wants(one.lot, one.delay_ns); });
  size_bytes_ = 0;
  for (const SampledTransaction& one : kept_) size_bytes_ += one.size_bytes();
}

std::vector<SampledTransaction> TransactionSample::take(std::size_t group_size) {
  const auto is_drawn = [&](const SampledTransaction& one) {
    return one.delay_ns <= slow_above_ns_;
  };
  const auto drawn = static_cast<std::size_t>(std::ranges::count_if(kept_, is_drawn));
  for (SampledTransaction& one : kept_) {
    if (!is_drawn(one)) continue;
    one.weight =
        static_cast<double>(group_size - (kept_.size() - drawn)) / static_cast<double>(drawn);
  }
  std::ranges::sort(kept_, {},
                    [](const SampledTransaction& one) { return std::pair(one.start_ns, one.lot); });
  size_bytes_ = 0;
  return std::move(kept_);
}

}  // namespace tickline::analysis
