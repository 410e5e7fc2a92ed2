#include "store/codec/step_block.hpp"

#include <array>
#include <functional>

namespace tickline::store {
namespace {

enum Column : std::uint8_t {
  kTraceHigh,
  kTraceLow,
  kTraceSteps,
  kId,
  kParent,
  kCause,
  kOtherIds,
  kTrack,
  kSite,
  kFlags,
  kStart,
  kDuration,
  kSpanIndex,
  kAttributeCount,
  kKey,
  kInteger,
  kReal,
  kText,
  kTextSizes,
  kCharacters,
  kColumnCount
};
constexpr std::uint32_t kNoisyColumns = 1U << kStart | 1U << kDuration;

// A parent or a cause is one of these, or 1 more than its distance back in its trace.
constexpr std::uint64_t kNoReference = 0;
constexpr std::uint64_t kInOtherIds = 1;
constexpr std::size_t kLongestLookBack = 32;

constexpr std::size_t kWordBytes = 8;
constexpr std::size_t kMaxBlockAttributes = 1U << 22;

using Type = StepAttribute::Type;

std::uint64_t little_endian(std::uint64_t word) {
  return std::endian::native == std::endian::little ? word : __builtin_bswap64(word);
}

// Ids are mostly random, which varints would only make longer.
void put_word(ByteWriter& out, std::uint64_t word) {
  word = little_endian(word);
  out.put_bytes(&word, kWordBytes);
}

std::uint64_t get_word(ByteReader& in) {
  std::uint64_t word = 0;
  std::memcpy(&word, in.get_bytes(kWordBytes).data(), kWordBytes);
  return little_endian(word);
}

std::uint64_t flags_of(const Step& step) {
  return raw(step.kind) | raw(step.category) << 4 | raw(step.awaited) << 8 |
         (step.is_imported ? 1 << 10 : 0) | (step.has_error ? 1 << 11 : 0) |
         (step.finished ? 0 : 1 << 12);
}

void set_flags(Step& step, std::uint64_t flags) {
  step.kind = static_cast<StepKind>(flags & 15);
  step.category = static_cast<Category>(flags >> 4 & 15);
  step.awaited = static_cast<Awaited>(flags >> 8 & 3);
  step.is_imported = (flags & 1 << 10) != 0;
  step.has_error = (flags & 1 << 11) != 0;
  step.finished = (flags & 1 << 12) == 0;
  expect_intact(step.kind <= StepKind::kServe && raw(step.category) < kCategoryCount &&
                    step.awaited <= Awaited::kUnknown,
                "a step is of no known kind");
}

}  // namespace

StepEncoder::StepEncoder(const StepBatch& batch)
    : batch_(batch), columns_(kColumnCount), numbers_in_block_(batch.text_ends.size()) {}

Bytes StepEncoder::encode(std::span<const std::uint32_t> positions) {
  for (ByteWriter& column : columns_) column.clear();
  for (const std::uint32_t text : block_texts_) numbers_in_block_[text] = 0;
  block_texts_.clear();
  previous_ = {};
  while (!positions.empty()) {
    const TraceId trace = batch_.steps[positions.front()].step.trace;
    std::size_t count = 1;
    while (count < positions.size() && batch_.steps[positions[count]].step.trace == trace) ++count;
    put_word(columns_[kTraceHigh], trace.high);
    put_word(columns_[kTraceLow], trace.low);
    columns_[kTraceSteps].put(count);
    put_trace(positions.first(count));
    positions = positions.subspan(count);
  }
  return pack_columns(columns_, kNoisyColumns);
}

void StepEncoder::put_trace(std::span<const std::uint32_t> positions) {
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const StepBatch::Entry& entry = batch_.steps[positions[i]];
    const Step& step = entry.step;
    put_word(columns_[kId], step.id - previous_.step.id);
    put_reference(kParent, step.parent, positions.first(i));
    put_reference(kCause, step.cause, positions.first(i));
    columns_[kTrack].put(raw(step.track));
    columns_[kSite].put(raw(step.site));
    columns_[kFlags].put(flags_of(step));
    columns_[kStart].put_signed(step.start_ns - previous_.step.start_ns);
    columns_[kDuration].put(step.end_ns - step.start_ns);
    columns_[kSpanIndex].put_signed(entry.span_index - previous_.span_index);
    columns_[kAttributeCount].put(entry.attribute_count);
    for (std::uint32_t j = 0; j < entry.attribute_count; ++j) {
      put_attribute(batch_.attributes[entry.first_attribute + j]);
    }
    previous_ = entry;
  }
}

void StepEncoder::put_reference(std::size_t column, StepId id,
                                std::span<const std::uint32_t> earlier) {
  if (id == 0) {
    columns_[column].put(kNoReference);
    return;
  }
  for (std::size_t back = 1; back <= std::min(earlier.size(), kLongestLookBack); ++back) {
    if (batch_.steps[earlier[earlier.size() - back]].step.id != id) continue;
    columns_[column].put(back + 1);
    return;
  }
  columns_[column].put(kInOtherIds);
  put_word(columns_[kOtherIds], id);
}

void StepEncoder::put_attribute(const StepBatch::Value& attribute) {
  columns_[kKey].put(std::uint64_t{number_in_block(attribute.key)} * 4 + raw(attribute.type));
  if (attribute.type == Type::kText) {
    columns_[kText].put(number_in_block(attribute.bits));
  } else if (attribute.type == Type::kReal) {
    put_word(columns_[kReal], attribute.bits);
  } else {
    columns_[kInteger].put_signed(attribute.bits);
  }
}

std::uint32_t StepEncoder::number_in_block(std::uint32_t text) {
  std::uint32_t& number = numbers_in_block_[text];
  if (number == 0) {
    block_texts_.push_back(text);
    number = block_texts_.size();
    const std::uint32_t start = batch_.text_ends[text - 1];
    const std::uint32_t size = batch_.text_ends[text] - start;
    columns_[kTextSizes].put(size);
    columns_[kCharacters].put_bytes(batch_.characters.bytes().data() + start, size);
  }
  return number - 1;
}

void StepBlock::decode(ByteSpan blob, Limits limits, std::uint32_t capture) {
  traces_.clear();
  columns_.emplace(blob);
  decode_texts();
  decode_attributes();
  decode_traces();
  decode_steps(limits, capture);
}

void StepBlock::decode_texts() {
  texts_.clear();
  ByteReader characters = (*columns_)[kCharacters];
  for (ByteReader sizes = (*columns_)[kTextSizes]; sizes.remaining() > 0;) {
    expect_intact(texts_.size() < 2 * kMaxBlockAttributes, "a block has too many texts");
    const ByteSpan bytes = characters.get_bytes(sizes.get());
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    texts_.push_back({text, std::hash<std::string_view>()(text)});
  }
}

void StepBlock::decode_attributes() {
  attributes_.clear();
  ByteReader integers = (*columns_)[kInteger];
  ByteReader reals = (*columns_)[kReal];
  ByteReader texts = (*columns_)[kText];
  for (ByteReader keys = (*columns_)[kKey]; keys.remaining() > 0;) {
    expect_intact(attributes_.size() < kMaxBlockAttributes, "a block has too many attributes");
    const std::uint64_t key = keys.get_below(texts_.size() * 4);
    StepAttribute& attribute = attributes_.emplace_back();
    attribute.key = &texts_[key / 4];
    attribute.type = static_cast<Type>(key % 4);
    if (attribute.type == Type::kText) {
      attribute.text = &texts_[texts.get_below(texts_.size())];
      attribute.bits = static_cast<std::int64_t>(attribute.text->hash);
    } else if (attribute.type == Type::kReal) {
      attribute.bits = static_cast<std::int64_t>(get_word(reals));
    } else {
      attribute.bits = integers.get_signed();
    }
  }
}

void StepBlock::decode_traces() {
  const std::size_t step_count = (*columns_)[kId].remaining() / kWordBytes;
  expect_intact(step_count <= kMaxRunSteps, "a block has too many steps");
  steps_.resize(step_count);
  ByteReader highs = (*columns_)[kTraceHigh];
  ByteReader lows = (*columns_)[kTraceLow];
  ByteReader counts = (*columns_)[kTraceSteps];
  for (std::span<StoredStep> rest = steps_; !rest.empty();) {
    const TraceId trace{get_word(highs), get_word(lows)};
    const TraceKey key = TraceKey::of(trace);
    const std::span<StoredStep> own = rest.first(counts.get_below(rest.size() + 1));
    expect_intact(!own.empty() && (traces_.empty() || traces_.back().key < key),
                  "a trace is out of order");
    for (StoredStep& step : own) step.trace = trace;
    traces_.push_back({key, own});
    rest = rest.subspan(own.size());
  }
}

void StepBlock::decode_steps(Limits limits, std::uint32_t capture) {
  std::array<ByteReader, kColumnCount> in;
  for (std::size_t column = 0; column < in.size(); ++column) in[column] = (*columns_)[column];
  std::span<const StepAttribute> attributes = attributes_;
  StepId id = 0;
  Nanos start_ns = 0;
  std::int64_t span_index = 0;
  std::size_t position = 0;
  for (const Trace& trace : traces_) {
    for (std::size_t i = 0; i < trace.steps.size(); ++i, ++position) {
      const auto get_reference = [&](Column column) -> StepId {
        const std::uint64_t code = in[column].get_below(i + 2);
        if (code == kNoReference) return 0;
        return code == kInOtherIds ? get_word(in[kOtherIds]) : steps_[position + 1 - code].id;
      };
      StoredStep& step = steps_[position];
      step.id = id += get_word(in[kId]);
      step.parent = get_reference(kParent);
      step.cause = get_reference(kCause);
      step.track = static_cast<TrackId>(in[kTrack].get_below(limits.tracks));
      step.site = static_cast<SiteId>(in[kSite].get_below(limits.sites));
      set_flags(step, in[kFlags].get());
      step.start_ns = start_ns = wrapping_add(start_ns, in[kStart].get_signed());
      expect_intact(start_ns >= -kMaxTime && start_ns <= kMaxTime, "a time is out of range");
      step.end_ns = start_ns + static_cast<Nanos>(in[kDuration].get_below(kMaxTime - start_ns + 1));
      step.span_index = span_index = wrapping_add(span_index, in[kSpanIndex].get_signed());
      step.capture = capture;
      step.attributes = attributes.first(in[kAttributeCount].get_below(attributes.size() + 1));
      attributes = attributes.subspan(step.attributes.size());
    }
  }
}

}  // namespace tickline::store
