/* Newton's method on the joint likelihood, with each person's measure solved in turn. */
#ifndef OG_RASCH_ESTIMATE_NEWTON_H
#define OG_RASCH_ESTIMATE_NEWTON_H

#include "rasch/estimate/information.h"

/* When the likelihood has no maximum, `finite` is false, and what runs away has been marked. */
OG_CHECKED og_status og_newton_maximise(og_information *information, double tolerance, bool *finite,
                                        og_error *error);

typedef og_status og_gradient_function(void *context, double *gradient, og_error *error);

typedef struct {
    const og_information *information;
    og_gradient_function *evaluate;
    void *context;
    double reach;    /* the longest step allowed, in logits; 0 to start with */
    double distance; /* the logits moved so far */
} og_climb;

/* Moves along `direction`, which is `size` logits long, but not far past the highest point. Leaves
 * the step taken in `direction` and the new gradient in `gradient`. */
OG_CHECKED og_status og_climb_step(og_climb *climb, double size, double *direction,
                                   double *gradient, og_error *error);

#endif
