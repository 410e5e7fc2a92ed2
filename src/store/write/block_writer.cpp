#include "store/write/block_writer.hpp"

#include <utility>

namespace tickline::store {
namespace {

// Reading a block walks its pack's pages up to the block, so packs stay small.
constexpr std::size_t kFullPackBytes = 48 << 10;
constexpr std::size_t kJobsPerWorker = 2;
// Waking a worker costs more than encoding a small block, so a job takes about this many events.
constexpr std::size_t kEventsPerJob = 8192;
constexpr std::size_t kBlockOverheadEvents = 64;

std::int64_t draft_pack(BlockId block) {
  return -block;
}

}  // namespace

void BlockWriter::write_draft(const BlockEntry& entry, const EncodedBlock& block) {
  write_all_jobs();  // The owner's earlier blocks come first.
  has_drafts_ = true;
  database_.run("REPLACE INTO packs VALUES(?, ?)", draft_pack(entry.id), ByteSpan(block.blob));
  write_entry(entry, draft_pack(entry.id), 0, block.blob.size());
  if (block.tile) tiles_.write(entry.kind, entry.owner, entry.id, *block.tile, true);
}

void BlockWriter::write_final(const BlockEntry& entry, std::function<EncodedBlock()> encode) {
  gathered_.push_back({entry, std::move(encode), {}});
  gathered_weight_ += entry.count + kBlockOverheadEvents;
  if (gathered_weight_ < kEventsPerJob) return;
  submit_gathered();
  while (jobs_.size() > kJobsPerWorker * workers_.size() ||
         (!jobs_.empty() && is_done(jobs_.front().done))) {
    write_oldest_job();
  }
}

void BlockWriter::submit_gathered() {
  Job& job = jobs_.emplace_back(Job{std::exchange(gathered_, {}), {}});
  gathered_weight_ = 0;
  job.done = workers_.submit([&job] {
    for (FinalBlock& block : job.blocks) block.encoded = block.encode();
  });
}

void BlockWriter::write_all_jobs() {
  if (!gathered_.empty()) submit_gathered();
  while (!jobs_.empty()) write_oldest_job();
}

void BlockWriter::flush() {
  write_all_jobs();
  if (!pack_.empty()) write_pack();
}

void BlockWriter::write_oldest_job() {
  Job& job = jobs_.front();
  workers_.wait(job.done);
  for (const auto& [entry, encode, block] : job.blocks) {
    if (has_drafts_) database_.run("DELETE FROM packs WHERE id = ?", draft_pack(entry.id));
    write_entry(entry, pack_id_, pack_.size(), block.blob.size());
    pack_.insert(pack_.end(), block.blob.begin(), block.blob.end());
    if (block.tile) tiles_.write(entry.kind, entry.owner, entry.id, *block.tile, false);
    if (block.terms) block.terms->write(database_, entry.id);
    if (pack_.size() >= kFullPackBytes) write_pack();
  }
  jobs_.pop_front();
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
