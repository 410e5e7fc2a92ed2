#include "store/write/step_writer.hpp"

#include <bit>
#include <tuple>

#include "model/utf8.hpp"

namespace tickline::store {
namespace {

// Either ends a batch early.
constexpr std::size_t kFullBatchAttributes = 1U << 20;
constexpr std::size_t kFullBatchTextBytes = 16U << 20;
// With the two above, these keep a block within what a reader accepts.
constexpr std::size_t kMaxStepAttributes = 1U << 20;
constexpr std::size_t kMaxBatchTextBytes = 48U << 20;
// More than a batch can fill, so that nothing is forgotten.
constexpr std::size_t kTextNumberBytes = 512U << 20;
constexpr std::size_t kTextBytesPerStep = 64;

using Type = StepAttribute::Type;

}  // namespace

StepWriter::StepWriter(Database& database, Ledger& ledger, RowWriter& rows, const Tuning& tuning)
    : database_(database),
      ledger_(ledger),
      rows_(rows),
      tuning_(tuning),
      text_numbers_(kTextNumberBytes) {}

void StepWriter::add(const Step& step, std::int64_t span_index,
                     std::span<const Attribute> attributes) {
  StepBatch::Entry& entry = batch_.steps.emplace_back(
      StepBatch::Entry{step, span_index, static_cast<std::uint32_t>(batch_.attributes.size())});
  entry.step.end_ns = std::max(step.start_ns, step.end_ns);
  for (const Attribute& attribute : attributes) add_attribute(entry, attribute);
  if (batch_.steps.size() >= std::min(tuning_.run_steps, kMaxRunSteps) ||
      batch_.attributes.size() >= kFullBatchAttributes ||
      batch_.characters.size() >= kFullBatchTextBytes) {
    finish_batch();
  }
}

void StepWriter::add_attribute(StepBatch::Entry& entry, const Attribute& attribute) {
  if (entry.attribute_count >= kMaxStepAttributes || batch_.characters.size() >= kMaxBatchTextBytes)
      [[unlikely]] {
    ledger_.warn("step_attributes_cut",
                 "Attributes past a step's first 32 MiB or first million are left out of the "
                 "analysis of transactions");
    return;
  }
  StepBatch::Value value{text_number(attribute.key)};
  if (const auto* text = std::get_if<std::string_view>(&attribute.value)) {
    value = {value.key, Type::kText, text_number(*text)};
  } else if (const auto* real = std::get_if<double>(&attribute.value)) {
    value = {value.key, Type::kReal, std::bit_cast<std::int64_t>(*real)};
  } else if (const auto* truth = std::get_if<bool>(&attribute.value)) {
    value = {value.key, Type::kBoolean, *truth ? 1 : 0};
  } else {
    value.bits = std::get<std::int64_t>(attribute.value);
  }
  if (value.key >= latest_uses_.size()) latest_uses_.resize(value.key + 1);
  std::uint32_t& use = latest_uses_[value.key];
  if (use <= entry.first_attribute) {
    batch_.attributes.emplace_back();
    ++entry.attribute_count;
    use = batch_.attributes.size();
  }
  batch_.attributes[use - 1] = value;
}

std::uint32_t StepWriter::text_number(std::string_view text) {
  if (const std::uint32_t known = text_numbers_.find(text)) return known;
  // The span's copy of the attribute has warned of these.
  if (!is_utf8(text)) return text_number(repair_utf8(text));
  if (text.size() > kMaxTextBytes) return text_number(utf8_prefix(text, kMaxTextBytes));
  const std::uint32_t number = batch_.text_ends.size();
  batch_.characters.put_bytes(text.data(), text.size());
  batch_.text_ends.push_back(batch_.characters.size());
  text_numbers_.add(text, number);
  return number;
}

void StepWriter::write() {
  const std::size_t end = batch_.steps.size();
  if (saved_ == end) return;
  write_spans();
  std::size_t first = saved_;
  while (!short_runs_.empty() && first - short_runs_.back().first <= 2 * (end - first)) {
    first = short_runs_.back().first;
    delete_latest_run();
  }
  write_run(first);
  short_runs_.push_back({last_run_id_, first});
  saved_ = end;
}

void StepWriter::finish_batch() {
  if (batch_.steps.empty()) return;
  write_spans();
  while (!short_runs_.empty()) delete_latest_run();
  write_run(0);
  batch_.steps.clear();
  batch_.attributes.clear();
  batch_.characters.clear();
  batch_.text_ends.resize(1);
  text_numbers_ = InternCache(kTextNumberBytes);
  latest_uses_.clear();
  saved_ = 0;
}

// Steps arrive as they end. Placed by their starts instead, a parent lies above its children.
void StepWriter::write_spans() {
  struct Place {
    TrackId track;
    std::uint32_t position;
    Nanos start_ns;
    Nanos end_ns;
  };
  std::vector<Place> places;
  places.reserve(batch_.steps.size() - saved_);
  for (std::uint32_t position = saved_; position < batch_.steps.size(); ++position) {
    const Step& step = batch_.steps[position].step;
    places.push_back({step.track, position, step.start_ns, step.end_ns});
  }
  std::sort(places.begin(), places.end(), [](const Place& a, const Place& b) {
    return std::tie(a.track, a.start_ns, b.end_ns, b.position) <
           std::tie(b.track, b.start_ns, a.end_ns, a.position);
  });
  for (const Place& place : places) {
    const StepBatch::Entry& entry = batch_.steps[place.position];
    rows_.add(BlockKind::kSpans, raw(place.track),
              {place.start_ns, place.end_ns - place.start_ns, raw(entry.step.site),
               lanes_[place.track].place(place.start_ns, place.end_ns), entry.step.finished ? 1 : 0,
               entry.span_index});
  }
}

void StepWriter::delete_latest_run() {
  const std::int64_t run = short_runs_.back().id;
  database_.run("DELETE FROM step_runs WHERE id = ?", run);
  database_.run("DELETE FROM step_blocks WHERE id >= ? AND id < ?", step_block_id(run, 0),
                step_block_id(run + 1, 0));
  short_runs_.pop_back();
}

void StepWriter::write_run(std::size_t first) {
  const std::size_t count = batch_.steps.size() - first;
  const std::size_t weight =
      std::max(count, first == 0 ? batch_.characters.size() / kTextBytesPerStep : 0);
  const int bits =
      std::min(static_cast<int>(std::bit_width((weight - 1) / tuning_.block_steps)), kMaxRunBits);

  struct Place {
    TraceKey key;
    Nanos start_ns;
    std::uint32_t position;
  };
  std::vector<std::vector<Place>> blocks(std::size_t{1} << bits);
  for (std::uint32_t position = first; position < batch_.steps.size(); ++position) {
    const Step& step = batch_.steps[position].step;
    const TraceKey key = TraceKey::of(step.trace);
    blocks[key.top_bits(bits)].push_back({key, step.start_ns, position});
  }

  const std::int64_t run = ++last_run_id_;
  database_.run("INSERT INTO step_runs VALUES(?, ?, ?, ?, ?)", run, bits, count,
                batch_.steps[first].span_index, batch_.steps.back().span_index);
  StepEncoder encoder(batch_);
  std::vector<std::uint32_t> positions;
  for (std::uint32_t slot = 0; slot < blocks.size(); ++slot) {
    std::vector<Place>& places = blocks[slot];
    // Of two that start together the parent mostly arrives later, and is cheaper to name if first.
    std::sort(places.begin(), places.end(), [](const Place& a, const Place& b) {
      return std::tie(a.key.hash, a.key.high, a.start_ns, b.position) <
             std::tie(b.key.hash, b.key.high, b.start_ns, a.position);
    });
    positions.clear();
    for (const Place& place : places) positions.push_back(place.position);
    database_.run("INSERT INTO step_blocks VALUES(?, ?)", step_block_id(run, slot),
                  ByteSpan(encoder.encode(positions)));
  }
}

}  // namespace tickline::store
