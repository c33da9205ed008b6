/* The information about the parameters once the persons are eliminated, and systems in it.
 *
 * Systems are solved by conjugate gradients, a sweep for each product. Where elements are well
 * linked, the nodes' own blocks precondition that well enough. Where they are not, as in a chain of
 * raters, the whole matrix is narrow, and its factor takes over. */
#ifndef OG_RASCH_ESTIMATE_INFORMATION_H
#define OG_RASCH_ESTIMATE_INFORMATION_H

#include "base/envelope.h"
#include "rasch/estimate/memory.h"
#include "rasch/estimate/ordering.h"
#include "rasch/estimate/sample.h"
#include "rasch/estimate/subsets.h"

typedef struct {
    og_parameters *parameters;
    og_pool *pool;
    const og_null_space *shifts; /* of the elements, which change no probability */
    uint32_t *of_variable;       /* the parameter that each of their variables is */
    og_sample *sample;           /* stands in for all the persons, unless NULL */
    og_ordering ordering;        /* of the whole matrix, once it has been considered */
    bool whole;
    og_envelope factor;
    uint32_t *row_of;           /* by parameter */
    bool stale;                 /* the factor is to be rebuilt before the next solution */
    og_memory memory, learning; /* of earlier systems; the same with the present one */
    double *rows;
    og_lanes *tilt;
} og_information;

OG_CHECKED og_status og_information_new(og_parameters *parameters, const og_subsets *subsets,
                                        og_pool *pool, og_information *information,
                                        og_error *error);
/* Takes from a gradient what points along the shifts. That part is rounding error, and with no
 * curvature to stop it, it would send a solution off to infinity. */
void og_information_project(const og_information *information, double *gradient);
/* Leaves the share `tolerance` of the residual. With `warm`, `solution` starts as a guess. */
OG_CHECKED og_status og_information_solve(og_information *information, double *right,
                                          double tolerance, bool warm, double *solution,
                                          og_error *error);
/* Multiplies by the inverse of the present factor, in place. */
void og_information_precondition(const og_information *information, double *vector);

/* The sweep on which the information is taken. */
og_sweep *og_information_sweep(const og_information *information);
/* In processor cycles, roughly. */
double og_information_sweep_cost(const og_information *information);
/* Gives up any sample, and fills `ordering` unless that has been done. */
OG_CHECKED og_status og_information_plan(og_information *information, og_error *error);
/* Turns to the whole matrix, after og_information_plan. */
OG_CHECKED og_status og_information_widen(og_information *information, og_error *error);
/* Builds the factor at the fit's present values. `eliminated` is implied for the whole matrix; the
 * blocks precondition as well without it, and are much cheaper. */
OG_CHECKED og_status og_information_factor(og_information *information, bool eliminated,
                                           og_error *error);

#endif
