// longjmp skips the ends of wrapped calls and of instrumented functions.

#include <setjmp.h>

#include "preload/core/call.h"
#include "preload/functions/hooks.h"

// glibc keeps the stack pointer scrambled with a secret of the process.
static uintptr_t stack_pointer_of(const struct __jmp_buf_tag* target) {
#if defined(__x86_64__)
  enum { kStackPointerWord = 6, kRotation = 17 };
  uintptr_t secret;
  __asm__("mov %%fs:0x30, %0" : "=r"(secret));
  const uintptr_t word = (uintptr_t)target->__jmpbuf[kStackPointerWord];
  return (word >> kRotation | word << (64 - kRotation)) ^ secret;
#else
  enum { kStackPointerWord = 13 };
  jmp_buf own;
  _setjmp(own);
  return target->__jmpbuf[kStackPointerWord] ^ own->__jmpbuf[kStackPointerWord] ^
         tl_impl_stack_pointer();
#endif
}

static void before_jump(const struct __jmp_buf_tag* target) {
  if (!is_active()) return;
  const uintptr_t stack_pointer = stack_pointer_of(target);
  abandon_calls_below(stack_pointer);
  abandon_functions_below(stack_pointer);
}

void __longjmp_chk(struct __jmp_buf_tag target[1], int value);

#define WRAP_JUMP(name)                                            \
  WRAPPER(void, name, struct __jmp_buf_tag target[1], int value) { \
    before_jump(target);                                           \
    ORIGINAL(name)(target, value);                                 \
    __builtin_unreachable();                                       \
  }

WRAP_JUMP(longjmp)
WRAP_JUMP(_longjmp)
WRAP_JUMP(siglongjmp)
WRAP_JUMP(__longjmp_chk)
