#include "preload/threads/hand_offs.h"

#include <dlfcn.h>
#include <link.h>

#include "preload/core/call.h"
#include "preload/core/loan.h"
#include "preload/core/short_lock.h"

enum { kMailboxOffers = 8, kInAnyLibrary = kInSqlite | kInPostgres | kInCurl | kInPresent };

typedef struct Offer {
  tl_context context;
  uint32_t signals;  // Of its slot, with this one.
  // A busy worker has been at the queue, perhaps between the producer's unlock and this signal.
  bool may_be_taken;
} Offer;

// The signals that idle waiters have yet to wake from. They get the mutex one at a time, and so
// take the offers in the order in which they take the jobs.
typedef struct Mailbox {
  ShortLock lock;
  bool was_visited;  // By a busy worker, since the last signal.
  uint32_t first;
  uint32_t count;
  Offer offers[kMailboxOffers];
} Mailbox;

static Mailbox mailboxes[kWatchSlots];

__thread const void* job_queue_mutex;
static __thread const Watched* job_queue;
static __thread uint32_t known_signals;  // Up to the job's own, and those of this thread since.
static __thread bool has_taken_job;

// CPython's lock lies in this variable. A program's own locks and queues are on the heap.
extern __attribute__((weak, visibility("default"))) char python_state[] __asm__("_PyRuntime");
static size_t python_state_bytes;

void start_hand_offs(void) {
  Dl_info place;
  const ElfW(Sym)* symbol = NULL;
  if (python_state != NULL && dladdr1(python_state, &place, (void**)&symbol, RTLD_DL_SYMENT) != 0 &&
      symbol != NULL) {
    python_state_bytes = symbol->st_size;
  }
}

bool may_hand_off(const void* object) {
  return (uintptr_t)object - (uintptr_t)python_state >= python_state_bytes;
}

bool become_idle(void) {
  if (is_inside(kInAnyLibrary)) return false;
  if (current_loan().kind == kLoanOfHandOff) end_any_loan();
  const tl_context context = tl_current_context();
  return !is_transaction(&context);
}

// They keep their places.
static void void_offers(Mailbox* mailbox) {
  for (int index = 0; index < kMailboxOffers; ++index)
    mailbox->offers[index].context = (tl_context){0};
}

void add_idle_waiter(Watched* slot) {
  __atomic_fetch_add(&slot->idle_waiters, 1, __ATOMIC_RELAXED);
}

void remove_idle_waiter(Watched* slot, const void* mutex) {
  Mailbox* mailbox = &mailboxes[slot - watched];
  const bool is_last = __atomic_sub_fetch(&slot->idle_waiters, 1, __ATOMIC_RELAXED) == 0;
  job_queue = slot;
  job_queue_mutex = mutex;
  known_signals = LOAD(slot->signals);
  has_taken_job = false;
  if (LOAD(mailbox->count) == 0 || !take_short_lock(&mailbox->lock)) return;
  Offer offer = {.signals = 0};
  if (mailbox->count != 0) {
    const Offer* oldest = &mailbox->offers[mailbox->first++ % kMailboxOffers];
    if (oldest->may_be_taken && oldest->signals != known_signals) void_offers(mailbox);
    offer = *oldest;
    STORE(mailbox->count, is_last ? 0 : mailbox->count - 1);
  }
  release_short_lock(&mailbox->lock);
  if (!is_transaction(&offer.context)) return;
  resume_hand_off(&offer.context);
  known_signals = offer.signals;
}

void offer_context(Watched* slot, int waiters) {
  static bool has_seen_transaction;
  const uint32_t signals = __atomic_add_fetch(&slot->signals, 1, __ATOMIC_RELAXED);
  if (slot == job_queue) ++known_signals;
  Mailbox* mailbox = &mailboxes[slot - watched];
  const bool was_visited = LOAD(mailbox->was_visited);
  if (was_visited) STORE(mailbox->was_visited, false);
  if (waiters == 0) return;
  const tl_context current = is_inside(kInAnyLibrary) ? (tl_context){0} : live_context();
  if (is_transaction(&current)) STORE(has_seen_transaction, true);
  // An offer of no transaction keeps the others in their places.
  if (!LOAD(has_seen_transaction) || LOAD(slot->idle_waiters) <= LOAD(mailbox->count)) return;
  const Offer offer = {is_transaction(&current) ? tl_hand_off("job", TL_CATEGORY_QUEUE) : current,
                       signals, was_visited};
  if (!take_short_lock(&mailbox->lock)) return;
  if (mailbox->count < kMailboxOffers) {
    mailbox->offers[(mailbox->first + mailbox->count) % kMailboxOffers] = offer;
    STORE(mailbox->count, mailbox->count + 1);
  }
  release_short_lock(&mailbox->lock);
}

// The job may be one for which another worker is being woken, who will then get a later one.
static void take_unknown_job(void) {
  end_loan(kLoanOfHandOff);
  known_signals = LOAD(job_queue->signals);
  Mailbox* mailbox = &mailboxes[job_queue - watched];
  if (LOAD(mailbox->count) == 0 || !take_short_lock(&mailbox->lock)) return;
  void_offers(mailbox);
  release_short_lock(&mailbox->lock);
}

void note_job_queue_visited(void) {
  if (has_taken_job && LOAD(job_queue->signals) != known_signals) take_unknown_job();
  if (has_taken_job) STORE(mailboxes[job_queue - watched].was_visited, true);
  has_taken_job = true;
}

void note_job_taken(const Watched* slot) {
  if (slot == job_queue) take_unknown_job();
}
