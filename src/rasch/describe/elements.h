/* The three parts of an element's row. Each fills its own columns for every facet. */
#ifndef OG_RASCH_DESCRIBE_ELEMENTS_H
#define OG_RASCH_DESCRIBE_ELEMENTS_H

#include "rasch/statistics.h"

/* Count, score, observed average and point-measure correlation, over all ratings. */
OG_CHECKED og_status og_elements_observe(og_rasch *rasch, const og_run *run, og_pool *scratch,
                                         og_error *error);
/* Standard error, infit, outfit and the variance explained, over the used ratings. Needs the
 * category table. */
OG_CHECKED og_status og_elements_fit(og_rasch *rasch, const og_run *run, og_pool *scratch,
                                     og_error *error);
/* The rating expected against average elements of the other facets. Needs the counts. */
OG_CHECKED og_status og_elements_fair(og_rasch *rasch, const og_run *run, og_pool *scratch,
                                      og_error *error);

static inline og_element_row *og_element_of_cell(const og_rasch *rasch, uint32_t f, size_t cell) {
    return &rasch->elements[rasch->first_element[f] + rasch->fit.ratings->facets[f].of_cell[cell]];
}

#endif
