// The loadable extension: the virtual tables, over the capture that its host has open.

#include <exception>
#include <mutex>

#include "sql/module.hpp"
#include "store/read/open_capture.hpp"
#include "store/sqlite_api.hpp"

SQLITE_EXTENSION_INIT1

namespace tickline::sql {
namespace {

// The capture may grow between statements, so it is opened with a statement's first cursor and
// dropped with its last. That also leaves nothing prepared when the host closes its connection.
class ExtensionHost final : public Host {
 public:
  explicit ExtensionHost(sqlite3* connection) : connection_(connection) {}

  std::shared_ptr<Source> open_source() override {
    std::shared_ptr<Snapshot> snapshot = current_.lock();
    if (!snapshot) current_ = snapshot = std::make_shared<Snapshot>(connection_);
    return {snapshot, &snapshot->source};
  }

 private:
  struct Snapshot {
    explicit Snapshot(sqlite3* connection) : reader(store::borrow_capture(connection)) {}

    store::Reader reader;
    Source source{reader, {}};
  };

  sqlite3* connection_;
  std::weak_ptr<Snapshot> current_;
};

void adopt(const sqlite3_api_routines* api) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (sqlite3_api == nullptr) sqlite3_api = api;
  if (sqlite3_api != api) throw Error("it is in use by another copy of SQLite in this process");
}

}  // namespace
}  // namespace tickline::sql

// SQLite derives this name from the file's.
extern "C" int sqlite3_ticklinesqlite_init(sqlite3* connection, char** error,
                                           const sqlite3_api_routines* api) noexcept {
  using namespace tickline::sql;
  try {
    adopt(api);
    register_tables(connection, std::make_shared<ExtensionHost>(connection));
    return SQLITE_OK;
  } catch (const std::exception& failure) {
    if (error != nullptr) *error = api->mprintf("tickline_sqlite: %s", failure.what());
    return SQLITE_ERROR;
  }
}
