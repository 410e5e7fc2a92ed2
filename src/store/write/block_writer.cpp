#include "store/write/block_writer.hpp"

namespace tickline::store {
namespace {

// Reading a block walks its pack's pages up to the block, so packs stay small.
constexpr std::size_t kFullPackBytes = 48 << 10;
constexpr std::size_t kJobsPerWorker = 2;

std::int64_t draft_pack(BlockId block) {
  return -block;
}

}  // namespace

void BlockWriter::write_draft(const BlockEntry& entry, const EncodedBlock& block) {
  while (!jobs_.empty()) write_oldest_job();  // The owner's earlier blocks come first.
  database_.run("REPLACE INTO packs VALUES(?, ?)", draft_pack(entry.id), ByteSpan(block.blob));
  write_entry(entry, draft_pack(entry.id), 0, block.blob.size());
  if (block.tile) tiles_.write(entry.kind, entry.owner, entry.id, *block.tile, true);
}

void BlockWriter::write_final(const BlockEntry& entry, std::function<EncodedBlock()> encode) {
  Job& job = jobs_.emplace_back(Job{entry, {}, {}});
  job.done = workers_.submit([&job, encode = std::move(encode)] { job.block = encode(); });
  while (jobs_.size() > kJobsPerWorker * workers_.size() ||
         (!jobs_.empty() && is_done(jobs_.front().done))) {
    write_oldest_job();
  }
}

void BlockWriter::flush() {
  while (!jobs_.empty()) write_oldest_job();
  if (!pack_.empty()) write_pack();
}

void BlockWriter::write_oldest_job() {
  Job& job = jobs_.front();
  workers_.wait(job.done);
  database_.run("DELETE FROM packs WHERE id = ?", draft_pack(job.entry.id));
  write_entry(job.entry, pack_id_, pack_.size(), job.block.blob.size());
  pack_.insert(pack_.end(), job.block.blob.begin(), job.block.blob.end());
  if (job.block.tile)
    tiles_.write(job.entry.kind, job.entry.owner, job.entry.id, *job.block.tile, false);
  if (job.block.terms) job.block.terms->write(database_, job.entry.id);
  jobs_.pop_front();
  if (pack_.size() >= kFullPackBytes) write_pack();
}

void BlockWriter::write_pack() {
  database_.run("INSERT INTO packs VALUES(?, ?)", pack_id_++, ByteSpan(pack_));
  pack_.clear();
}

void BlockWriter::write_entry(const BlockEntry& entry, std::int64_t pack, std::size_t offset,
                              std::size_t size) {
  database_.run("REPLACE INTO blocks VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", entry.id, entry.kind,
                entry.owner, entry.first_ns, entry.last_ns, entry.count, entry.stretch, pack,
                offset, size);
}

}  // namespace tickline::store
