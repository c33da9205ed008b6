/* Preconditioned conjugate gradients, for a positive semi-definite system that has a solution. */
#ifndef OG_BASE_CONJUGATE_H
#define OG_BASE_CONJUGATE_H

#include "base/pool.h"

typedef struct {
    size_t n;
    og_status (*multiply)(void *context, const double *vector, double *product, og_error *error);
    void (*precondition)(void *context, double *vector); /* in place; may be NULL */
    void *context;
    double tolerance; /* the share of the residual that may remain */
    size_t most_iterations;
    bool warm; /* the solution starts as a guess at its direction */
} og_linear_system;

typedef struct {
    size_t iterations;
    bool converged;
} og_linear_result;

OG_CHECKED og_status og_conjugate_solve(const og_linear_system *system, const double *right,
                                        double *solution, og_linear_result *result,
                                        og_error *error);

double og_dot(const double *a, const double *b, size_t n);
/* to += amount * from */
void og_add_scaled(double *restrict to, double amount, const double *restrict from, size_t n);

#endif
