/* The sums from which standardised residuals are correlated. One sweep.
 *
 * The elements of one facet are the columns. A row is a person with one combination of the other
 * facets; a repeated rating counts once. */
#ifndef OG_DIAGNOSE_RESIDUALS_PAIR_SUMS_H
#define OG_DIAGNOSE_RESIDUALS_PAIR_SUMS_H

#include "rasch/fit.h"

/* Sums of 1, z and z squared. */
typedef enum { OG_SUM_COUNT, OG_SUM_Z, OG_SUM_SQUARES, OG_SUM_POWERS } og_sum_power;

typedef struct {
    size_t stride;    /* the columns, padded to whole lanes */
    double *products; /* by pair of columns; only the upper triangle is whole */
    /* Column j's sums over the rows that have column i are everywhere[j] + beside[i][j]. A nearly
     * full row goes into the first and comes off the second at its blanks, so it costs little. */
    double *everywhere, *beside;
    size_t persons;
    bool sampled; /* they are a sample of the persons */
} og_pair_sums;

/* `column` is by element of `facet`, and below `n_columns` for those that are used. */
OG_CHECKED og_status og_pair_sums_find(const og_fit *fit, uint32_t facet, const uint32_t *column,
                                       size_t n_columns, const og_run *run, og_pool *pool,
                                       og_pair_sums *sums, og_error *error);

/* A sum of column j over the rows that also have column i. */
static inline double og_sum_beside(const og_pair_sums *sums, og_sum_power power, size_t j,
                                   size_t i) {
    return sums->everywhere[power * sums->stride + j] +
           sums->beside[(i * OG_SUM_POWERS + power) * sums->stride + j];
}

#endif
