/* Numbers as text, the same in every locale. Each function writes at `to`, which must have
 * OG_NUMBER_ROOM bytes, adds no terminator and gives the end. Values must be finite. */
#ifndef OG_RENDER_NUMBER_H
#define OG_RENDER_NUMBER_H

#include "base/text.h"

enum { OG_NUMBER_ROOM = 48 };

/* For files: whole numbers exactly, and others to nine significant digits or three decimals,
 * whichever is more. */
char *og_number_write(char *to, double value);
/* For drawings: to the nearest hundredth, without trailing zeros. */
char *og_number_write_hundredths(char *to, double value);
/* For people: rounded to `decimals`, at most 9. Never "-0.00". */
char *og_number_write_fixed(char *to, double value, int decimals);

/* As og_number_write_fixed, or as og_number_write when `decimals` is negative. */
const char *og_number_string(og_pool *pool, double value, int decimals);

#endif
