#include "store/write/checkpoints.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <new>
#include <vector>

#include "model/error.hpp"
#include "model/file.hpp"
#include "store/schema.hpp"

namespace tickline::store {
namespace {

constexpr int kPageCountOffset = 28;     // In SQLite's header.
constexpr int kPopulateForWriting = 23;  // MADV_POPULATE_WRITE, which older headers lack.

// Pages that replace some of a file's.
struct HeldPages {
  int page_bytes = 0;
  std::vector<std::int64_t> offsets;  // Ascending.
  std::vector<char> bytes;
};

// A write stops between two pages when its process is killed, and cannot scatter them. A read from
// memory into a mapping of the file does neither. Returns false if the pages are still to be
// written.
bool write_at_once(int descriptor, const HeldPages& held) {
  const FileDescriptor memory(memfd_create("tickline-checkpoint", MFD_CLOEXEC));
  if (!memory ||
      write(memory.get(), held.bytes.data(), held.bytes.size()) != std::ssize(held.bytes))
    return false;
  std::vector<iovec> runs;
  runs.reserve(held.offsets.size());
  const std::int64_t mapped_bytes = held.offsets.back() + held.page_bytes;
  void* mapping = mmap(nullptr, mapped_bytes, PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (mapping == MAP_FAILED) return false;
  madvise(mapping, mapped_bytes, MADV_RANDOM);
  std::int64_t run_end = -1;
  for (const std::int64_t offset : held.offsets) {
    if (offset != run_end) runs.push_back({static_cast<char*>(mapping) + offset, 0});
    runs.back().iov_len += held.page_bytes;
    run_end = offset + held.page_bytes;
  }
  // A page fault would give the kill its chance.
  for (const iovec& run : runs) madvise(run.iov_base, run.iov_len, kPopulateForWriting);
  const bool is_done =
      runs.size() <= IOV_MAX &&
      preadv(memory.get(), runs.data(), static_cast<int>(runs.size()), 0) == std::ssize(held.bytes);
  munmap(mapping, mapped_bytes);
  return is_done;
}

}  // namespace

// SQLite takes this for the file's methods.
struct Checkpoints::Relay : sqlite3_io_methods {
  Relay(sqlite3_file* database_file, int own_descriptor)
      : sqlite3_io_methods(*database_file->pMethods),
        file(database_file),
        usual(database_file->pMethods),
        descriptor(own_descriptor) {
    xFileControl = [](sqlite3_file* self, int request, void* argument) {
      Relay& relay = of(self);
      if (request == SQLITE_FCNTL_CKPT_START) relay.begin();
      if (request == SQLITE_FCNTL_CKPT_DONE) relay.end();
      return relay.usual->xFileControl(self, request, argument);
    };
    xWrite = [](sqlite3_file* self, const void* page, int size_bytes, sqlite3_int64 offset) {
      return of(self).take(static_cast<const char*>(page), size_bytes, offset);
    };
    // SQLite ignores a failure of end(), but calls this next, before it lets go of the log.
    xTruncate = [](sqlite3_file* self, sqlite3_int64 size_bytes) {
      const Relay& relay = of(self);
      return relay.status != SQLITE_OK ? relay.status : relay.usual->xTruncate(self, size_bytes);
    };
  }

  static Relay& of(sqlite3_file* self) {
    return const_cast<Relay&>(static_cast<const Relay&>(*self->pMethods));
  }

  void begin() {
    std::array<std::uint8_t, 4> count{};
    status = usual->xRead(file, count.data(), count.size(), kPageCountOffset);
    old_pages = 0;
    for (const std::uint8_t byte : count) old_pages = old_pages << 8 | byte;
  }

  int take(const char* page, int size_bytes, std::int64_t offset) noexcept {
    if (old_pages == 0) return usual->xWrite(file, page, size_bytes, offset);
    // Every commit changes the first page, and a checkpoint that stops short of the last commit
    // leaves out what that changed. SQLite takes "busy" for a reader, and tries again next time.
    if (may_wait && held.offsets.empty() && offset != 0) return SQLITE_BUSY;
    if (offset >= old_pages * size_bytes)
      return status = usual->xWrite(file, page, size_bytes, offset);
    try {
      held.page_bytes = size_bytes;
      held.offsets.push_back(offset);
      held.bytes.insert(held.bytes.end(), page, page + size_bytes);
    } catch (const std::bad_alloc&) {
      status = SQLITE_NOMEM;
    }
    return status;
  }

  void end() noexcept {
    try {
      if (status == SQLITE_OK && !held.offsets.empty() && !write_at_once(descriptor, held))
        write_one_by_one();
    } catch (const std::bad_alloc&) {
      status = SQLITE_NOMEM;
    }
    held = {};
    old_pages = 0;
  }

  void write_one_by_one() {
    const char* page = held.bytes.data();
    for (const std::int64_t offset : held.offsets) {
      if (status == SQLITE_OK) status = usual->xWrite(file, page, held.page_bytes, offset);
      page += held.page_bytes;
    }
  }

  sqlite3_file* file;
  const sqlite3_io_methods* usual;
  int descriptor;
  bool may_wait = false;       // The checkpoint that closes the log may not.
  std::int64_t old_pages = 0;  // 0 outside a checkpoint.
  HeldPages held;
  int status = SQLITE_OK;
};

Checkpoints::Checkpoints(Database& database, int descriptor) : database_(database) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file);
  relay_ = std::make_unique<Relay>(file, descriptor);
  file->pMethods = relay_.get();
}

Checkpoints::~Checkpoints() {
  relay_->file->pMethods = relay_->usual;
}

void Checkpoints::commit() {
  // This changes the first page; see Relay::take().
  database_.execute(fmt::format("PRAGMA user_version = {}; COMMIT", kFormatVersion));
  run();
}

void Checkpoints::run() {
  claim_space();
  relay_->may_wait = true;
  database_.execute("PRAGMA wal_checkpoint(PASSIVE)");
  relay_->may_wait = false;
}

void Checkpoints::claim_space() {
  Rows size =
      database_.query("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
  const std::int64_t needed_bytes = size.next() ? size.integer(0) : 0;
  if (needed_bytes <= claimed_bytes_) return;
  if (fallocate(relay_->descriptor, 0, claimed_bytes_, needed_bytes - claimed_bytes_) != 0) {
    if (errno == ENOSPC) throw Error(database_.name() + ": cannot write: the disk is full");
    if (errno == EFBIG || errno == EDQUOT) throw_system_error(database_.name() + ": cannot write");
  }
  claimed_bytes_ = needed_bytes;
}

}  // namespace tickline::store
