#include "preload/threads/hand_offs.h"

#include "preload/core/call.h"
#include "preload/core/loan.h"
#include "preload/core/short_lock.h"

enum { kMailboxOffers = 8, kInAnyLibrary = kInSqlite | kInPostgres | kInCurl | kInPresent };

typedef struct Offer {
  tl_context context;
  uint32_t signals;  // Of its slot, with this one.
} Offer;

// The signals that idle waiters have yet to wake from. They get the mutex one at a time, and so
// take the offers in the order in which they take the jobs.
typedef struct Mailbox {
  ShortLock lock;
  uint32_t first;
  uint32_t count;
  Offer offers[kMailboxOffers];
} Mailbox;

static Mailbox mailboxes[kWatchSlots];

__thread const void* job_queue_mutex;
static __thread const Watched* job_queue;
static __thread uint32_t known_signals;  // Up to the job's own, and those of this thread since.
static __thread bool has_taken_job;

static void leave_job(void) {
  job_queue = NULL;
  job_queue_mutex = NULL;
  end_loan(kLoanOfHandOff);
}

bool become_idle(void) {
  if (is_inside(kInAnyLibrary)) return false;
  if (current_loan().kind == kLoanOfHandOff) leave_job();
  const tl_context context = tl_current_context();
  return !is_transaction(&context);
}

void add_idle_waiter(Watched* slot) {
  __atomic_fetch_add(&slot->idle_waiters, 1, __ATOMIC_RELAXED);
}

void remove_idle_waiter(Watched* slot, const void* mutex) {
  Mailbox* mailbox = &mailboxes[slot - watched];
  const bool is_last = __atomic_sub_fetch(&slot->idle_waiters, 1, __ATOMIC_RELAXED) == 0;
  if (LOAD(mailbox->count) == 0 || !take_short_lock(&mailbox->lock)) return;
  Offer offer = {.signals = 0};
  if (mailbox->count != 0) {
    offer = mailbox->offers[mailbox->first++ % kMailboxOffers];
    STORE(mailbox->count, is_last ? 0 : mailbox->count - 1);
  }
  release_short_lock(&mailbox->lock);
  if (!is_transaction(&offer.context)) return;
  resume_hand_off(&offer.context);
  job_queue = slot;
  job_queue_mutex = mutex;
  known_signals = offer.signals;
  has_taken_job = false;
}

void offer_context(Watched* slot, int waiters) {
  static bool has_seen_transaction;
  const uint32_t signals = __atomic_add_fetch(&slot->signals, 1, __ATOMIC_RELAXED);
  if (slot == job_queue) ++known_signals;
  if (waiters == 0) return;
  const tl_context current = is_inside(kInAnyLibrary) ? (tl_context){0} : live_context();
  if (is_transaction(&current)) STORE(has_seen_transaction, true);
  Mailbox* mailbox = &mailboxes[slot - watched];
  // An offer of no transaction keeps the others in their places.
  if (!LOAD(has_seen_transaction) || LOAD(slot->idle_waiters) <= LOAD(mailbox->count)) return;
  const Offer offer = {is_transaction(&current) ? tl_hand_off("job", TL_CATEGORY_QUEUE) : current,
                       signals};
  if (!take_short_lock(&mailbox->lock)) return;
  if (mailbox->count < kMailboxOffers) {
    mailbox->offers[(mailbox->first + mailbox->count) % kMailboxOffers] = offer;
    STORE(mailbox->count, mailbox->count + 1);
  }
  release_short_lock(&mailbox->lock);
}

void note_job_queue_visited(void) {
  if (has_taken_job && LOAD(job_queue->signals) != known_signals) leave_job();
  has_taken_job = true;
}

void note_job_taken(const Watched* slot) {
  if (slot == job_queue) leave_job();
}
