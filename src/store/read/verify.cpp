#include "store/read/verify.hpp"

namespace tickline::store {

std::int64_t capture_bytes(Reader& reader) {
  Rows pages = reader.database().query("PRAGMA page_count");
  Rows page_size = reader.database().query("PRAGMA page_size");
  return pages.next() && page_size.next() ? pages.integer(0) * page_size.integer(0) : 0;
}

void verify(Reader& reader) {
  Database& database = reader.database();
  if (Rows result = database.query("PRAGMA quick_check(1)"); result.next()) {
    const std::string_view finding = result.text(0);
    if (finding != "ok") database.fail_damaged(finding.substr(finding.rfind('\n') + 1));
  }
  Rows last_block = database.query("SELECT max(id) FROM blocks");
  last_block.next();
  for (Rows rows = database.query("SELECT * FROM blocks"); rows.next();) {
    verify_blob(reader.read_block(BlockRef::from_row(rows)));
    reader.report_progress(rows.real(0) / last_block.real(0));
  }
  Rows blobs = database.query(
      "SELECT data FROM text_blocks UNION ALL SELECT sites FROM stretch_summaries "
      "UNION ALL SELECT tree FROM stretch_summaries WHERE tree IS NOT NULL");
  while (blobs.next()) verify_blob(blobs.blob(0));
}

}  // namespace tickline::store
