#pragma once

#include <memory>

#include "store/database.hpp"

namespace tickline::store {

// Copies the log of a live capture into its file so that the file alone, as in a copy without the
// log, is a whole capture whenever the process is killed. SQLite by itself overwrites page after
// page, and under a reader it copies only some of them.
//
// While this lives it stands between the database and its file. Pages beyond the old end, to which
// nothing refers yet, are written first. All others are held back, and written by one system call.
class Checkpoints {
 public:
  // `descriptor` is of the database's file, for reading and writing.
  Checkpoints(Database& database, int descriptor);
  Checkpoints(const Checkpoints&) = delete;
  Checkpoints& operator=(const Checkpoints&) = delete;
  ~Checkpoints();

  // Ends the open transaction, and runs a checkpoint.
  void commit();
  // Copies every commit or, if a reader still needs the old pages, none. Claims the space first.
  void run();

 private:
  struct Relay;

  void claim_space();

  Database& database_;
  std::int64_t claimed_bytes_ = 0;
  std::unique_ptr<Relay> relay_;
};

}  // namespace tickline::store
