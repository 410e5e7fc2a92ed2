#include "sql/sandbox.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>

#include "sql/module.hpp"
#include "sql/tables/table.hpp"

namespace tickline::sql {
namespace {

constexpr int kStepsBetweenChecks = 2000;
constexpr std::int64_t kLimitedMemoryBytes = 128 << 20;

struct Limit {
  int what;
  int most;
  std::string_view refusal;  // How SQLite's message starts, which names no figure.
  std::string_view unit;
  int per_unit = 1;
};

// One step of a statement cannot be interrupted, so these bound what one step can do.
constexpr std::array<Limit, 4> kLimits{{
    {SQLITE_LIMIT_LENGTH, 2 * kMaxTextBytes, "string or blob too big", "MiB for a value or a row",
     1 << 20},
    {SQLITE_LIMIT_COLUMN, 100, "too many columns", "columns"},
    {SQLITE_LIMIT_SQL_LENGTH, 100'000, "statement too long", "bytes for a query"},
    {SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 1000, "LIKE or GLOB pattern", "bytes for a pattern"},
}};

// Empty unless the message is about one of those.
std::string advice_on_limit(std::string_view message) {
  for (const Limit& limit : kLimits) {
    if (!message.starts_with(limit.refusal)) continue;
    return fmt::format("; the limit is {} {}, so narrow the query, or run it with `tickline sql`",
                       limit.most / limit.per_unit, limit.unit);
  }
  return "";
}

bool is_one_of(const char* name, std::initializer_list<const char*> names) {
  const auto is_same = [name](const char* other) { return sqlite3_stricmp(name, other) == 0; };
  return std::any_of(names.begin(), names.end(), is_same);
}

bool is_allowed(int action, const char* first, const char* second) {
  switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
      return true;
    case SQLITE_FUNCTION:
      return !is_one_of(second, {"load_extension", "fts3_tokenizer"});
    case SQLITE_PRAGMA:
      return is_one_of(first, {"table_info", "table_xinfo", "table_list"});
    case SQLITE_UPDATE:
      // Some versions ask this as they set up json_each() and its like, and then write nothing.
      // They refuse a user's own update of that table before they ask.
      return is_one_of(first, {"sqlite_master"});
    default:
      return false;
  }
}

// Ours go too, and so do those that expose SQLite's insides or parse tables of the file.
void drop_modules(sqlite3* connection) {
  std::array<const char*, 3> kept{"json_each", "json_tree", nullptr};
  sqlite3_drop_modules(connection, kept.data());
}

std::string within(const store::View& view, TimeRange window) {
  if (window.from_ns == INT64_MIN && window.to_ns == INT64_MAX) return view.select;
  if (view.name == "site_stats") {
    return "SELECT name, count(*) AS count, sum(duration_ns) AS total_ns, sum(self_ns) AS self_ns, "
           "path, group_name FROM zones GROUP BY group_name, path, name";
  }
  const char* first = view.name == "messages" ? "time_ns" : "start_ns";
  const char* last = view.name == "gaps" ? "start_ns + duration_ns" : first;
  return fmt::format("SELECT * FROM ({}) WHERE {} >= {} AND {} < {}", view.select, last,
                     window.from_ns, first, window.to_ns);
}

}  // namespace

class Sandbox::Tables final : public Host {
 public:
  Tables(store::Reader& reader, TimeRange window)
      : source(std::make_shared<Source>(reader, window)) {}

  std::shared_ptr<Source> open_source() override { return source; }
  void note_failure(const std::exception_ptr& failure) noexcept override {
    if (!first_failure) first_failure = failure;
  }

  std::shared_ptr<Source> source;
  std::exception_ptr first_failure;
};

Sandbox::Sandbox(store::Reader& reader, const QueryOptions& options)
    : reader_(reader),
      connection_(reader.database().handle()),
      time_limit_(options.time_limit),
      memory_at_start_bytes_(sqlite3_memory_used()),
      tables_(std::make_shared<Tables>(reader, options.window)) {
  tables_->source->before_reading = [this] { check_progress(); };
  try {
    define_tables(options.window);
    restrain();
  } catch (...) {
    release();
    throw;
  }
}

Sandbox::~Sandbox() {
  release();
}

void Sandbox::define_tables(TimeRange window) {
  drop_modules(connection_);
  register_tables(connection_, tables_);
  std::string script;
  for (const Table& table : all_tables()) {
    script += fmt::format("CREATE VIRTUAL TABLE temp.{0} USING {0};", table.name);
    drop_script_ += fmt::format("DROP TABLE IF EXISTS temp.{};", table.name);
  }
  for (const store::View& view : store::public_views()) {
    script += fmt::format("CREATE TEMP VIEW {} AS {};", view.name, within(view, window));
    drop_script_ += fmt::format("DROP VIEW IF EXISTS temp.{};", view.name);
  }
  reader_.database().execute(script);
}

void Sandbox::restrain() {
  const auto limit = [this](int what, int most) {
    former_limits_.emplace_back(what, sqlite3_limit(connection_, what, most));
  };
  limit(SQLITE_LIMIT_ATTACHED, 0);
  if (time_limit_) {
    for (const Limit& each : kLimits) limit(each.what, each.most);
  }
  // This spares the views in `temp`.
  sqlite3_db_config(connection_, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);

  const auto authorize = [](void* self, int action, const char* first, const char* second,
                            const char* /*schema*/, const char* /*view*/) noexcept {
    if (is_allowed(action, first, second)) return SQLITE_OK;
    static_cast<Sandbox*>(self)->refused_ = true;
    return SQLITE_DENY;
  };
  sqlite3_set_authorizer(connection_, authorize, this);

  const auto should_stop = [](void* self) noexcept {
    auto& sandbox = *static_cast<Sandbox*>(self);
    try {
      sandbox.check_progress();
      return 0;
    } catch (...) {
      sandbox.tables_->note_failure(std::current_exception());
      return 1;
    }
  };
  sqlite3_progress_handler(connection_, kStepsBetweenChecks, should_stop, this);
}

void Sandbox::release() noexcept {
  sqlite3_progress_handler(connection_, 0, nullptr, nullptr);
  sqlite3_set_authorizer(connection_, nullptr, nullptr);
  sqlite3_db_config(connection_, SQLITE_DBCONFIG_ENABLE_VIEW, 1, nullptr);
  for (const auto& [what, most] : former_limits_) sqlite3_limit(connection_, what, most);
  sqlite3_exec(connection_, drop_script_.c_str(), nullptr, nullptr, nullptr);
  drop_modules(connection_);
}

void Sandbox::check_progress() {
  reader_.report_progress(-1);
  if (!time_limit_) return;
  if (std::chrono::steady_clock::now() - start_ > *time_limit_) {
    throw QueryError(fmt::format(
        "the query ran past the time limit of {:g} s; narrow it, or run it with `tickline sql`",
        std::chrono::duration<double>(*time_limit_).count()));
  }
  if (sqlite3_memory_used() - memory_at_start_bytes_ > kLimitedMemoryBytes) {
    throw QueryError(fmt::format(
        "the query went past the memory limit of {} MiB; narrow it, or run it with `tickline sql`",
        kLimitedMemoryBytes >> 20));
  }
}

void Sandbox::fail() const {
  if (tables_->first_failure) std::rethrow_exception(tables_->first_failure);
  if (refused_) {
    throw QueryError("SQL is read-only here: it cannot write, attach, load or set pragmas");
  }
  switch (sqlite3_errcode(connection_)) {
    case SQLITE_NOMEM:
      throw std::bad_alloc();
    case SQLITE_ERROR:
    case SQLITE_TOOBIG:
    case SQLITE_MISMATCH: {
      const std::string_view message = sqlite3_errmsg(connection_);
      throw QueryError(
          fmt::format("SQL: {}{}", message, time_limit_ ? advice_on_limit(message) : ""));
    }
    default:
      reader_.database().fail();
  }
}

}  // namespace tickline::sql
