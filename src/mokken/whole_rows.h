/* The analyses that need every item of every person, and so rest on the complete rows. Items are
 * numbered here among those that vary. */
#ifndef OG_MOKKEN_WHOLE_ROWS_H
#define OG_MOKKEN_WHOLE_ROWS_H

#include "mokken/job.h"

typedef struct {
    size_t n_rows, n_items, steps;
    uint32_t lowest;
    const uint8_t **rows;  /* each has a category for every item */
    const uint32_t *items; /* their indices among all items */
} og_whole_rows;

enum { OG_STEP_STRETCH = 32 }; /* so many counts may be read from any place in `both` */

/* Who passes each step, and how many pass each two. Step g of item i is number i * steps + g. */
typedef struct {
    size_t count, words;
    uint64_t *bits; /* by step and word */
    uint32_t *both; /* by step and step; the diagonal has each step's own count */
} og_step_table;

OG_CHECKED og_status og_step_table_count(og_mokken_job *job, const og_whole_rows *whole,
                                         og_step_table *table, og_error *error);
double og_step_table_work(const og_whole_rows *whole);
/* The persons who pass all three. */
uint32_t og_step_table_triple(const og_step_table *table, size_t a, size_t b, size_t c);

/* MS and lambda-2. */
OG_CHECKED og_status og_find_reliability(og_mokken_job *job, const og_whole_rows *whole,
                                         const og_step_table *table, og_error *error);
OG_CHECKED og_status og_check_pmatrix(og_mokken_job *job, const og_whole_rows *whole,
                                      const og_step_table *table, og_error *error);
OG_CHECKED og_status og_check_association(og_mokken_job *job, const og_whole_rows *whole,
                                          og_error *error);

#endif
