#include "preload/core/loan.h"

static __thread Loan loan;
static __thread tl_step resumed;

static bool is_lent(const tl_context* context) {
  return loan.kind != kNoLoan && context->step == loan.context.step;
}

// What a loan that has ended becomes while a step of the program's own lies above it.
static void expire(void) {
  static const uint64_t kNoStep = 0;
  loan.open_step = &kNoStep;
}

void end_any_loan(void) {
  if (loan.kind == kNoLoan) return;
  const tl_context current = tl_current_context();
  if (is_lent(&current) || !is_transaction(&current)) {
    tl_set_context(NULL);
    loan.kind = kNoLoan;
  } else {
    expire();
  }
  const tl_context kept = tl_set_context(NULL);  // Else it would count as the step's cause.
  tl_step_end(&resumed);
  tl_set_context(&kept);
}

void end_loan(LoanKind kind) {
  if (loan.kind == kind) end_any_loan();
}

tl_context live_context(void) {
  if (loan.kind != kNoLoan && loan.open_step != NULL &&
      __atomic_load_n(loan.open_step, __ATOMIC_RELAXED) != loan.context.step) {
    end_any_loan();
  }
  return tl_current_context();
}

Loan current_loan(void) {
  const tl_context current = live_context();
  return is_lent(&current) ? loan : (Loan){.kind = kNoLoan};
}

static bool make_room(void) {
  const tl_context current = tl_current_context();
  if (is_transaction(&current) && !is_lent(&current)) return false;
  end_any_loan();
  return true;
}

void lend(const Loan* offered) {
  if (!make_room()) return;
  loan = *offered;
  tl_set_context(&loan.context);
}

void resume_hand_off(const tl_context* hand_off) {
  if (!is_transaction(hand_off) || !make_room()) return;
  resumed = tl_resume(hand_off);
  loan = (Loan){kLoanOfHandOff, tl_current_context(), NULL};
  tl_step_detach(&resumed);
  tl_set_context(&loan.context);
}
