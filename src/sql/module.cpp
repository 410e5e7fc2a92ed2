// SQLite's interface for virtual tables. No exception leaves a callback.

#include "sql/module.hpp"

#include <fmt/core.h>

#include <new>

#include "model/short_text.hpp"
#include "sql/tables/pushdown.hpp"
#include "store/sqlite_api.hpp"

namespace tickline::sql {
namespace {

using Relation = Constraint::Relation;
using Subject = Constraint::Subject;

struct Registration {
  const Table* table;
  std::shared_ptr<Host> host;
};

struct VirtualTable : sqlite3_vtab, Registration {};

struct Cursor : sqlite3_vtab_cursor {
  std::shared_ptr<Source> source;
  std::unique_ptr<RowCursor> scan;
  std::string text;
};

RowCursor& scan_of(sqlite3_vtab_cursor* cursor) {
  return *static_cast<Cursor*>(cursor)->scan;
}

int report_failure(sqlite3_vtab* base) noexcept {
  static_cast<VirtualTable*>(base)->host->note_failure(std::current_exception());
  sqlite3_free(base->zErrMsg);
  base->zErrMsg = nullptr;
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return SQLITE_NOMEM;
  } catch (const store::Damage& damage) {
    base->zErrMsg = sqlite3_mprintf("the capture is damaged: %s", damage.what());
  } catch (const std::exception& error) {
    base->zErrMsg = sqlite3_mprintf("%s", error.what());
  } catch (...) {
    base->zErrMsg = sqlite3_mprintf("the query was stopped");
  }
  return SQLITE_ERROR;
}

template <typename Work>
int guarded(sqlite3_vtab* table, Work work) noexcept {
  try {
    work();
    return SQLITE_OK;
  } catch (...) {
    return report_failure(table);
  }
}

int connect(sqlite3* connection, void* data, int /*count*/, const char* const* /*arguments*/,
            sqlite3_vtab** made, char** /*error*/) noexcept {
  const auto& registration = *static_cast<const Registration*>(data);
  char* schema = sqlite3_mprintf("CREATE TABLE x(%s)", registration.table->columns);
  const int status = schema == nullptr ? SQLITE_NOMEM : sqlite3_declare_vtab(connection, schema);
  sqlite3_free(schema);
  if (status != SQLITE_OK) return status;
  // It only reads the file that it is in, so a view of that file may use it.
  sqlite3_vtab_config(connection, SQLITE_VTAB_INNOCUOUS);
  *made = new (std::nothrow) VirtualTable{{}, registration};
  return *made == nullptr ? SQLITE_NOMEM : SQLITE_OK;
}

int disconnect(sqlite3_vtab* table) noexcept {
  sqlite3_free(table->zErrMsg);
  delete static_cast<VirtualTable*>(table);
  return SQLITE_OK;
}

std::optional<Relation> relation_of(int operation) {
  switch (operation) {
    case SQLITE_INDEX_CONSTRAINT_EQ:
    case SQLITE_INDEX_CONSTRAINT_IS:  // These columns are never NULL.
      return Relation::kEqual;
    case SQLITE_INDEX_CONSTRAINT_GT:
      return Relation::kAbove;
    case SQLITE_INDEX_CONSTRAINT_GE:
      return Relation::kAtLeast;
    case SQLITE_INDEX_CONSTRAINT_LT:
      return Relation::kBelow;
    case SQLITE_INDEX_CONSTRAINT_LE:
      return Relation::kAtMost;
    default:
      return std::nullopt;
  }
}

bool gives_order(const Table& table, const sqlite3_index_info& plan, bool has_one_owner) {
  std::span terms(plan.aOrderBy, plan.nOrderBy);
  const auto take = [&terms](int column) {
    const bool is_next = !terms.empty() && terms[0].iColumn == column && terms[0].desc == 0;
    if (is_next) terms = terms.subspan(1);
    return is_next;
  };
  if (take(table.owner_column) || has_one_owner) take(table.time_column);
  return table.is_ordered && plan.nOrderBy > 0 && terms.empty();
}

// SQLite still tests each constraint on the rows that it gets, so its rules have the last word.
void choose_plan(const Table& table, sqlite3_index_info& plan) {
  std::vector<Constraint> used;
  std::string letters;
  bool has_one_owner = false;
  for (int i = 0; i < plan.nConstraint; ++i) {
    const auto& offered = plan.aConstraint[i];
    const std::optional<Relation> relation = relation_of(offered.op);
    const bool is_owner = offered.iColumn == table.owner_column;
    const bool is_trace = offered.iColumn == table.trace_column && relation == Relation::kEqual;
    const bool is_time = offered.iColumn == table.time_column;
    if (offered.usable == 0 || !relation || !(is_owner || is_trace || is_time)) continue;
    used.push_back({is_owner   ? Subject::kOwner
                    : is_trace ? Subject::kTrace
                               : Subject::kTime,
                    *relation});
    letters += {raw(used.back().subject), raw(*relation)};
    plan.aConstraintUsage[i].argvIndex = static_cast<int>(used.size());
    has_one_owner = has_one_owner || (is_owner && relation == Relation::kEqual);
  }
  plan.idxStr = sqlite3_mprintf("%s", letters.c_str());
  if (plan.idxStr == nullptr) throw std::bad_alloc();
  plan.needToFreeIdxStr = 1;
  plan.orderByConsumed = gives_order(table, plan, has_one_owner) ? 1 : 0;
  plan.estimatedCost = estimate_rows(table, used);
  plan.estimatedRows = static_cast<sqlite3_int64>(plan.estimatedCost);
}

int best_index(sqlite3_vtab* table, sqlite3_index_info* plan) noexcept {
  return guarded(table, [&] { choose_plan(*static_cast<VirtualTable*>(table)->table, *plan); });
}

int open_cursor(sqlite3_vtab* base, sqlite3_vtab_cursor** made) noexcept {
  return guarded(base, [&] {
    const auto& table = *static_cast<VirtualTable*>(base);
    auto cursor = std::make_unique<Cursor>();
    cursor->source = table.host->open_source();
    cursor->scan = table.table->open(*cursor->source);
    *made = cursor.release();
  });
}

int close_cursor(sqlite3_vtab_cursor* cursor) noexcept {
  delete static_cast<Cursor*>(cursor);
  return SQLITE_OK;
}

// As it is when compared with an integer column, where '12' is 12.
Value as_operand(sqlite3_value* value) {
  std::unique_ptr<sqlite3_value, void (*)(sqlite3_value*)> copy(nullptr, sqlite3_value_free);
  if (sqlite3_value_type(value) == SQLITE_TEXT) {  // The conversion changes the value.
    copy.reset(sqlite3_value_dup(value));
    if (!copy) throw std::bad_alloc();
    value = copy.get();
  }
  switch (sqlite3_value_numeric_type(value)) {
    case SQLITE_NULL:
      return Null();
    case SQLITE_INTEGER:
      return std::int64_t{sqlite3_value_int64(value)};
    case SQLITE_FLOAT:
      return sqlite3_value_double(value);
    default:
      return std::string_view();
  }
}

// A number narrows nothing: SQLite may compare it with an id that has only decimal digits.
void narrow_by_trace_operand(Bounds& bounds, sqlite3_value* operand) {
  const int type = sqlite3_value_type(operand);
  if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) return;
  const unsigned char* text = type == SQLITE_TEXT ? sqlite3_value_text(operand) : nullptr;
  if (type == SQLITE_TEXT && text == nullptr) throw std::bad_alloc();
  narrow_to_trace(bounds, text == nullptr ? "" : reinterpret_cast<const char*>(text));
}

int filter(sqlite3_vtab_cursor* cursor, int /*number*/, const char* letters, int count,
           sqlite3_value** operands) noexcept {
  return guarded(cursor->pVtab, [&] {
    Bounds bounds;
    for (sqlite3_value* operand : std::span(operands, count)) {
      const Constraint constraint{Subject{letters[0]}, Relation{letters[1]}};
      if (constraint.subject == Subject::kTrace) {
        narrow_by_trace_operand(bounds, operand);
      } else {
        narrow(bounds, constraint, as_operand(operand));
      }
      letters += 2;
    }
    scan_of(cursor).start(bounds);
  });
}

int next(sqlite3_vtab_cursor* cursor) noexcept {
  return guarded(cursor->pVtab, [&] { scan_of(cursor).next(); });
}

int at_end(sqlite3_vtab_cursor* cursor) noexcept {
  return scan_of(cursor).at_end() ? 1 : 0;
}

// Given a size, SQLite leaves out the final zero, and then reallocates to add it in each row.
void give_text(sqlite3_context* result, std::string_view text, std::string& space) {
  const bool has_zero = text.find('\0') != std::string_view::npos;
  if (space.size() <= text.size()) space.resize(text.size() + 1);
  *copy_text(text, space.data()) = '\0';
  sqlite3_result_text(result, space.data(), has_zero ? static_cast<int>(text.size()) : -1,
                      SQLITE_TRANSIENT);
}

int column(sqlite3_vtab_cursor* cursor, sqlite3_context* result, int number) noexcept {
  return guarded(cursor->pVtab, [&] {
    const Value value = scan_of(cursor).column(number);
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
      sqlite3_result_int64(result, *integer);
    } else if (const auto* real = std::get_if<double>(&value)) {
      sqlite3_result_double(result, *real);
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      give_text(result, *text, static_cast<Cursor*>(cursor)->text);
    }
  });
}

int row_id(sqlite3_vtab_cursor* cursor, sqlite3_int64* id) noexcept {
  *id = scan_of(cursor).row_id();
  return SQLITE_OK;
}

constexpr sqlite3_module kModule{.iVersion = 1,
                                 .xCreate = connect,
                                 .xConnect = connect,
                                 .xBestIndex = best_index,
                                 .xDisconnect = disconnect,
                                 .xDestroy = disconnect,
                                 .xOpen = open_cursor,
                                 .xClose = close_cursor,
                                 .xFilter = filter,
                                 .xNext = next,
                                 .xEof = at_end,
                                 .xColumn = column,
                                 .xRowid = row_id};

}  // namespace

void register_tables(sqlite3* connection, const std::shared_ptr<Host>& host) {
  const auto forget = [](void* data) { delete static_cast<Registration*>(data); };
  for (const Table& table : all_tables()) {
    const int status = sqlite3_create_module_v2(connection, table.name, &kModule,
                                                new Registration{&table, host}, forget);
    if (status != SQLITE_OK) {
      throw Error(fmt::format("cannot add the table {}: {}", table.name, sqlite3_errstr(status)));
    }
  }
}

}  // namespace tickline::sql
