#pragma once

// Inside the loadable extension every call goes to the host's SQLite, through the table of
// functions that it hands over. A second copy of SQLite would not know the host's connection.
#ifdef TICKLINE_SQLITE_EXTENSION
#include <sqlite3ext.h>
SQLITE_EXTENSION_INIT3
#else
#include <sqlite3.h>
#endif
