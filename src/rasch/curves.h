/* The curves of one scale, from its cumulative thresholds c_0..c_m (INFINITY: an empty category).
 */
#ifndef OG_RASCH_CURVES_H
#define OG_RASCH_CURVES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double expected, variance;
} og_moments;

/* `probability` has room for steps + 1 values, or is NULL. */
og_moments og_curve_at(const double *cumulative, uint32_t steps, double eta, double *probability);
/* Where the expected score is `score`. */
double og_curve_locate(const double *cumulative, uint32_t steps, double score);
/* Where a score of at least `score` has probability one half. */
double og_curve_thurstone(const double *cumulative, uint32_t steps, uint32_t score);
/* The Andrich threshold: where `score` and the used score below it are equally likely. NaN for
 * score 0 and for an empty category. */
double og_curve_threshold(const double *cumulative, uint32_t score);

/* The search for the place where a rising total, which runs from 0 to `most`, reaches `target`. */
typedef struct {
    double at, low, high, reach;
} og_root;

/* A step no longer than this is plain Newton's. */
#define OG_ROOT_NEAR 0.1

og_root og_root_start(double at);
/* Takes the total and its slope at `root->at`, moves on, and says how far it moved. */
double og_root_step(og_root *root, double target, double most, og_moments total);

#endif
