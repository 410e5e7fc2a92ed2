#include "record/decode/pools.hpp"

namespace tickline::record {

Pools::Pool& Pools::pool_of(std::uint32_t definition) {
  const auto [entry, is_new] = pools_.try_emplace(definition);
  if (is_new) {
    const auto [path, leaf] =
        split_path(context_.definitions.name(definition, kTlDefinePool).value_or(""));
    entry->second.plot = context_.sink.add_plot({.process = context_.process,
                                                 .name = std::string(leaf),
                                                 .path = std::string(path),
                                                 .unit = PlotUnit::kBytes,
                                                 .kind = PlotKind::kPool,
                                                 .starts_at_zero = true});
  }
  return entry->second;
}

void Pools::add(const TlMemoryRecord& record, TrackId track, Nanos time_ns) {
  Pool& pool = pool_of(record.pool);
  const auto note = [&](SiteId site, std::int64_t change_bytes, bool is_free) {
    pool.used_bytes = saturating_add(pool.used_bytes, change_bytes);
    context_.sink.add_allocation(
        {pool.plot, track, time_ns, site, change_bytes, record.address, is_free});
  };
  const bool is_free = record.site == 0;
  if (const auto ended = pool.live.extract(record.address)) {
    if (!is_free) context_.problems.add(Problem::kMissedFree);
    note(ended.mapped().site, -ended.mapped().size_bytes, true);
    ++room_;
  } else if (is_free) {
    return context_.skip(pool.has_skipped ? Problem::kTooManyBlocks
                                          : context_.unless_late(Problem::kUnmatchedFree));
  } else if (room_ == 0) {
    pool.has_skipped = true;
    return context_.skip(Problem::kTooManyBlocks);
  }
  if (!is_free) {
    --room_;
    const Block block{
        static_cast<std::int64_t>(std::min<std::uint64_t>(record.size_bytes, kMaxTime)),
        context_.definitions.site(record.site).value_or(kUnknownSite)};
    pool.live.emplace(record.address, block);
    note(block.site, block.size_bytes, false);
  }
  context_.sink.add_plot_sample(pool.plot, time_ns, pool.used_bytes);
}

}  // namespace tickline::record
