#include "analysis/train/replies.hpp"

#include <algorithm>

#include "analysis/transactions/transaction.hpp"
#include "context/text_hash.h"
#include "store/reader.hpp"

namespace tickline::analysis::train {
namespace {

using store::StepAttribute;
using store::StoredStep;

const StepAttribute* find(const StoredStep& step, std::string_view key, StepAttribute::Type type) {
  const auto found = std::ranges::find_if(step.attributes, [&](const StepAttribute& attribute) {
    return attribute.type == type && attribute.key->text == key;
  });
  return found != step.attributes.end() ? &*found : nullptr;
}

std::optional<float> number_of(const StoredStep& step, std::string_view key) {
  const StepAttribute* attribute = find(step, key, StepAttribute::Type::kInteger);
  if (attribute == nullptr || attribute->bits < 0) return std::nullopt;
  return static_cast<float>(attribute->bits);
}

std::uint32_t hash_of(std::string_view text) {
  return tl_text_hash(text.data(), text.size());
}

std::uint32_t hash_of(const StoredStep& step, std::string_view key) {
  const StepAttribute* attribute = find(step, key, StepAttribute::Type::kText);
  return attribute != nullptr ? hash_of(attribute->text->text) : 0;
}

// What follows a reply to another server is that server's work, which is not predicted.
bool answers_the_client(const Transaction& transaction, const PlacedStep& step) {
  if (step.stored->kind != StepKind::kServe || !step.stored->finished || step.is_detached ||
      step.parent == kNoStep) {
    return false;
  }
  const PlacedStep& request = transaction.steps[step.parent];
  return request.stored->kind == StepKind::kRequest && request.stored->finished &&
         !request.stored->has_error && request.service == transaction.steps.front().service;
}

// For each request, when its last serve ended. Earlier ones were redirected or tried again.
std::vector<Nanos> ends_of_serves_ns(const Transaction& transaction) {
  std::vector<Nanos> ends_ns(transaction.steps.size(), INT64_MIN);
  for (const PlacedStep& step : transaction.steps) {
    if (step.stored->kind != StepKind::kServe || step.parent == kNoStep) continue;
    ends_ns[step.parent] = std::max(ends_ns[step.parent], step.end_ns);
  }
  return ends_ns;
}

// The end of the last request on the critical path.
Nanos end_of_requests_ns(const Transaction& transaction) {
  Nanos end_ns = 0;
  for (const PlacedStep& step : transaction.steps) {
    if (step.is_on_path && step.stored->kind == StepKind::kRequest) {
      end_ns = std::max(end_ns, step.end_ns);
    }
  }
  return end_ns;
}

void add_replies(const Transaction& transaction, const store::Catalog& catalog,
                 std::vector<Reply>& replies) {
  const StoredStep& root = transaction.root();
  const Nanos last_end_ns = end_of_requests_ns(transaction);
  const std::vector<Nanos> served_ns = ends_of_serves_ns(transaction);
  for (const PlacedStep& serve : transaction.steps) {
    if (!answers_the_client(transaction, serve) || serve.end_ns < served_ns[serve.parent]) continue;
    const std::optional<float> size_bytes = number_of(*serve.stored, "tickline.response_bytes");
    if (!size_bytes) continue;
    Reply& reply = replies.emplace_back(Reply{transaction.trace, serve.stored->id});
    reply.situation = {
        {*size_bytes, number_of(*serve.stored, "tickline.round_trip_ns").value_or(0),
         number_of(*serve.stored, "tickline.connection_bytes").value_or(0)},
        {hash_of(catalog[root.site].name), hash_of(root, "device"), hash_of(root, "network")}};
    const PlacedStep& request = transaction.steps[serve.parent];
    if (request.is_split) reply.downlink_ns = std::max<Nanos>(request.end_ns - serve.end_ns, 0);
    if (request.is_on_path && request.end_ns == last_end_ns) {
      reply.client_ns = std::max<Nanos>(transaction.delay_ns.value_or(0) - request.end_ns, 0);
    }
  }
}

}  // namespace

Replies read_replies(store::Reader& reader, TimeRange range) {
  Replies replies;
  for_each_transaction(reader, [&](const Transaction& transaction) {
    if (!range.contains(transaction.start_ns)) return;
    ++replies.transactions;
    const std::size_t count_before = replies.all.size();
    if (transaction.outcome != Outcome::kCompleted) {
      ++replies.not_completed;
      return;
    }
    add_replies(transaction, reader.catalog(), replies.all);
    if (replies.all.size() == count_before) ++replies.without_serve;
  });
  return replies;
}

}  // namespace tickline::analysis::train
