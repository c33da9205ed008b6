/* Finds exactly, without fitting, the elements that only one-sided ratings tie to the rest.
 *
 * A rating below the top keeps the person from rising far above the element, and one above the
 * bottom from falling far below it. Elements have a finite distance only if such bounds lead from
 * each to the other: they are strongly connected (Fischer 1981, Psychometrika 46, 59-77). */
#ifndef OG_RASCH_ESTIMATE_ONE_SIDED_H
#define OG_RASCH_ESTIMATE_ONE_SIDED_H

#include "rasch/fit.h"

/* In each connected set, keeps the part that holds the anchors, or else the one largest part, and
 * gives the other elements the state OG_INFINITE. */
OG_CHECKED og_status og_one_sided_mark(og_fit *fit, bool *any, og_error *error);

#endif
