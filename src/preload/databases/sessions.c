#include "preload/databases/sessions.h"

#include <stdlib.h>
#include <string.h>

#include "preload/core/handle_map.h"

// Some drivers give every statement a new name, so only the latest to be used are kept.
enum { kMaxPrepared = 1024 };

typedef struct Prepared {
  struct Prepared* next;
  const char* text;
  char name[];
} Prepared;

typedef struct Session {
  HandleEntry entry;
  Prepared* prepared;  // The latest first.
  SentQuery* oldest;
  SentQuery* newest;
} Session;

static HandleMap sessions;

static Session* session_of(const void* connection) {
  Session* session = find_handle(&sessions, connection);
  if (session == NULL && (session = calloc(1, sizeof *session)) != NULL)
    add_handle(&sessions, connection, &session->entry);
  return session;
}

// With `makes_room`, the oldest goes if there are too many.
static Prepared* unlink_prepared(Session* session, const char* name, bool makes_room) {
  Prepared** link = &session->prepared;
  for (int number = 1; *link != NULL && strcmp((*link)->name, name) != 0; ++number) {
    if (makes_room && number == kMaxPrepared) break;
    link = &(*link)->next;
  }
  Prepared* found = *link;
  if (found != NULL) *link = found->next;
  return found;
}

static void put_first(Session* session, Prepared* prepared) {
  prepared->next = session->prepared;
  session->prepared = prepared;
}

void note_prepared(const void* connection, const char* name, const char* text) {
  Session* session = name != NULL && text != NULL && is_active() ? session_of(connection) : NULL;
  if (session == NULL) return;
  free(unlink_prepared(session, name, true));
  Prepared* prepared = malloc(sizeof *prepared + strlen(name) + strlen(text) + 2);
  if (prepared == NULL) return;
  char* copy = stpcpy(prepared->name, name) + 1;
  stpcpy(copy, text);
  prepared->text = copy;
  put_first(session, prepared);
}

const char* prepared_text(const void* connection, const char* name) {
  Session* session = name != NULL ? find_handle(&sessions, connection) : NULL;
  Prepared* prepared = session != NULL ? unlink_prepared(session, name, false) : NULL;
  if (prepared == NULL) return NULL;
  put_first(session, prepared);
  return prepared->text;
}

void note_sent(const void* connection, const char* text, tl_step* step) {
  enum { kMaxTextBytes = 64 << 10 };
  Session* session = session_of(connection);
  const size_t text_bytes = strnlen(text, kMaxTextBytes);
  SentQuery* sent = session != NULL ? calloc(1, sizeof *sent + text_bytes + 1) : NULL;
  if (sent == NULL) return;
  sent->step = *step;
  *step = (tl_step){.id = 0};
  sent->origin = current_loan();
  sent->last_result_ns = TL_IMPL_NOW;
  memcpy(sent->text, text, text_bytes);
  *(session->oldest == NULL ? &session->oldest : &session->newest->next) = sent;
  session->newest = sent;
}

SentQuery* oldest_sent(const void* connection) {
  const Session* session = find_handle(&sessions, connection);
  return session != NULL ? session->oldest : NULL;
}

static void end_oldest(Session* session) {
  SentQuery* sent = session->oldest;
  session->oldest = sent->next;
  tl_impl_close_step(&sent->step, sent->last_result_ns, sent->has_failed);
  free(sent);
}

void end_oldest_sent(const void* connection) {
  end_oldest(find_handle(&sessions, connection));
}

void end_session(const void* connection) {
  Session* session = remove_handle(&sessions, connection);
  if (session == NULL) return;
  while (session->oldest != NULL) end_oldest(session);
  while (session->prepared != NULL) free(unlink_prepared(session, session->prepared->name, false));
  free(session);
}
