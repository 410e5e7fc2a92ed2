// Tracy configures a plot once, by its name; Tickline takes the unit with each sample.

#ifndef TICKLINE_COMPAT_TRACY_PLOTS_H
#define TICKLINE_COMPAT_TRACY_PLOTS_H

#include "registry.h"

typedef enum TracyPlotFormatEnum {
  TracyPlotFormatNumber,
  TracyPlotFormatMemory,
  TracyPlotFormatPercentage,
  TracyPlotFormatWatt
} TracyPlotFormatEnum;

#if TL_IMPL_TRACY_RECORDS

typedef struct tl_impl_tracy_plot {
  tl_impl_tracy_entry entry;
  uint32_t unit;
} tl_impl_tracy_plot;

TL_IMPL_TRACY_SHARED(tl_impl_tracy_table tl_impl_tracy_plots = {{TL_IMPL_NULL}})

// By content (FNV-1a), because equal literals need not have one address.
TL_IMPL_INLINE uint64_t tl_impl_tracy_plot_key(const char* name) {
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (; name != TL_IMPL_NULL && *name != 0; ++name)
    hash = (hash ^ TL_IMPL_CAST(unsigned char, *name)) * UINT64_C(0x100000001b3);
  return hash;
}

TL_IMPL_INLINE void tl_impl_tracy_configure_plot(const char* name, int format) {
  const uint32_t unit = format == TracyPlotFormatMemory       ? TL_UNIT_BYTES
                        : format == TracyPlotFormatPercentage ? TL_UNIT_PERCENT
                                                              : TL_UNIT_NUMBER;
  void* const plot = tl_impl_tracy_find_or_add(&tl_impl_tracy_plots, tl_impl_tracy_plot_key(name),
                                               sizeof(tl_impl_tracy_plot));
  if (plot != TL_IMPL_NULL)
    TL_IMPL_TRACY_STORE(&TL_IMPL_CAST(tl_impl_tracy_plot*, plot)->unit, unit);
}

TL_IMPL_INLINE void tl_impl_tracy_sample(const char* name, tl_impl_number value) {
  if (TL_IMPL_READ_GATE() == TL_IMPL_GATE_OFF) return;
  const tl_impl_tracy_plot* const plot = TL_IMPL_CAST(
      tl_impl_tracy_plot*, tl_impl_tracy_find(&tl_impl_tracy_plots, tl_impl_tracy_plot_key(name)));
  const uint32_t unit = plot != TL_IMPL_NULL ? TL_IMPL_TRACY_LOAD(uint32_t, &plot->unit) : 0;
  tl_impl_plot(tl_impl_name_of(name), value, TL_IMPL_CAST(tl_unit, unit), TL_IMPL_NOW);
}

#define TL_IMPL_TRACY_PLOT(name, value) tl_impl_tracy_sample(name, TL_IMPL_NUMBER(value))

#else

TL_IMPL_INLINE void tl_impl_tracy_configure_plot(const char* name, int format) {
  (void)name, (void)format;
}

#define TL_IMPL_TRACY_PLOT(name, value) TL_IMPL_TRACY_DO((void)(name), (void)(value))

#endif

#endif
