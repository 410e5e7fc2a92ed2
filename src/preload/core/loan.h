// An unmodified program has no scopes that say which transaction a thread works for. So a context
// is lent to the thread, until something shows that it has gone on to other work. A transaction
// that the program made current itself is never replaced.

#pragma once

#include <stdbool.h>

#include "tickline/transactions.h"

typedef enum LoanKind {
  kNoLoan,
  kLoanOfHandOff,  // It lasts until the thread waits for more work.
  kLoanOfRequest,  // Until the reply, or until an event loop turns.
  kLoanOfInput,    // Until the next present.
} LoanKind;

typedef struct Loan {
  LoanKind kind;
  tl_context context;
  // Any thread may end the transaction's part here, and then changes this word. It may be null.
  const uint64_t* open_step;
} Loan;

static inline bool is_transaction(const tl_context* context) {
  return (context->trace_high | context->trace_low) != 0;
}

// It replaces the thread's earlier loan.
void lend(const Loan* loan);
// The same for a hand-off's context. The thread gets a step of its own.
void resume_hand_off(const tl_context* hand_off);
// If the thread's loan is of this kind.
void end_loan(LoanKind kind);
void end_any_loan(void);

// The thread's context, once a loan that is over has been taken back.
tl_context live_context(void);
// Of kNoLoan unless it is the current context.
Loan current_loan(void);
