#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "sql/tables/source.hpp"

namespace tickline::sql {

// The statement is at fault, rather than the capture or the machine.
class QueryError : public Error {
 public:
  using Error::Error;
};

struct QueryOptions {
  TimeRange window;  // The tables and views show only what starts in it.
  // For an asker who must not tie up the process. It brings limits on memory too.
  std::optional<std::chrono::milliseconds> time_limit;
};

// Makes a reader's connection fit for a stranger's statement on a stranger's file, and puts it back
// afterwards. Our tables and views are in the `temp` schema, where they hide the capture's own.
class Sandbox {
 public:
  Sandbox(store::Reader& reader, const QueryOptions& options);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  // Throws the true cause of the connection's latest error.
  [[noreturn]] void fail() const;

 private:
  class Tables;

  void define_tables(TimeRange window);
  void restrain();
  void release() noexcept;
  void check_progress();

  store::Reader& reader_;
  sqlite3* connection_;
  std::optional<std::chrono::milliseconds> time_limit_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::int64_t memory_at_start_bytes_;
  std::shared_ptr<Tables> tables_;
  std::string drop_script_;
  std::vector<std::pair<int, int>> former_limits_;
  bool refused_ = false;
};

}  // namespace tickline::sql
