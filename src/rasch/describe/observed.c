/* What each element's ratings show, extreme ones included. One pass. */
#include <math.h>
#include <string.h>

#include "base/conjugate.h"
#include "rasch/describe/elements.h"
#include "rasch/groups.h"

/* Sums in two og_lanes: of all ratings, and of those with a measure. x is the category's index. */
enum { COUNT, X };
enum { PAIRS = 2, PAIRED_X, X2 = 0, ETA, ETA2, X_ETA };

enum { SPARE_CELLS = 2 }; /* keep blocks off each other's cache lines */

typedef struct {
    const og_rasch *rasch;
    size_t blocks;
    og_lanes *cells; /* two for each block and cell */
} observing;

OG_INLINE void fill_row(og_element_row *row, const og_lanes *sums, const og_ratings *ratings) {
    double count = sums[0][COUNT], pairs = sums[0][PAIRS], lowest = ratings->codes[0].category;
    double step = ratings->n_categories > 1 ? ratings->codes[1].category - lowest : 1;
    row->count = (uint32_t)count;
    row->score = count * lowest + step * sums[0][X];
    row->observed_average = row->score / count;
    double x = sums[0][PAIRED_X], eta = sums[1][ETA];
    double x_spread = pairs * sums[1][X2] - x * x, eta_spread = pairs * sums[1][ETA2] - eta * eta;
    bool varied = x_spread > 0 && eta_spread > 1e-12 * pairs * (pairs + sums[1][ETA2]);
    double correlation =
        varied ? (pairs * sums[1][X_ETA] - x * eta) / sqrt(x_spread * eta_spread) : NAN;
    row->point_measure = fabs(correlation) > 1 ? copysign(1, correlation) : correlation;
}

OG_KERNEL static void observe_block(void *context, size_t block, size_t thread) {
    (void)thread;
    const observing *job = context;
    const og_fit *fit = &job->rasch->fit;
    const og_ratings *ratings = fit->ratings;
    const uint32_t *cells = ratings->cell;
    const uint8_t *categories = ratings->category;
    const double *cell_measure = fit->cell_measure;
    og_lanes *by_cell = job->cells + 2 * block * (ratings->n_cells + SPARE_CELLS);
    size_t persons = ratings->facets[OG_PERSON].count;
    for (size_t p = og_block_start(persons, job->blocks, block),
                last = og_block_start(persons, job->blocks, block + 1);
         p < last; p++) {
        og_lanes counts = {0}, products = {0};
        double measure = fit->measure[OG_PERSON][p];
        for (size_t i = ratings->person_start[p], end = ratings->person_start[p + 1]; i < end;
             i++) {
            size_t cell = cells[i];
            double x = categories[i], eta = measure - cell_measure[cell];
            og_lanes count = {1, x, 1, x},
                     product = (og_lanes){x, eta, eta, x} * (og_lanes){x, 1, eta, eta};
            if (isnan(eta)) {
                count = (og_lanes){1, x, 0, 0};
                product = og_lane_masks[0];
            }
            counts += count;
            products += product;
            by_cell[2 * cell] += count;
            by_cell[2 * cell + 1] += product;
        }
        fill_row(&job->rasch->elements[p], (og_lanes[]){counts, products}, ratings);
    }
}

og_status og_elements_observe(og_rasch *rasch, const og_run *run, og_pool *scratch,
                              og_error *error) {
    const og_ratings *ratings = rasch->fit.ratings;
    size_t size = 2 * ((size_t)ratings->n_cells + SPARE_CELLS), first = rasch->first_element[1];
    observing job = {rasch, og_block_count(ratings->count, 50000 + 8 * size), NULL};
    job.cells = og_lanes_new(scratch, job.blocks * size);
    og_lanes *elements =
        og_lanes_new(scratch, 2 * (rasch->first_element[ratings->n_facets] - first));
    if (!job.cells || !elements)
        return OG_NO_MEMORY(error);
    og_run_tasks(run, job.blocks, observe_block, &job);
    for (size_t block = 1; block < job.blocks; block++)
        og_add_scaled((double *)job.cells, 1, (double *)(job.cells + block * size),
                      size * OG_LANES);
    for (size_t c = 0; c < ratings->n_cells; c++) {
        rasch->cell_counts[c] = job.cells[2 * c][COUNT];
        for (uint32_t f = 1; f < ratings->n_facets; f++) {
            size_t at = (size_t)(og_element_of_cell(rasch, f, c) - rasch->elements) - first;
            elements[2 * at] += job.cells[2 * c];
            elements[2 * at + 1] += job.cells[2 * c + 1];
        }
    }
    for (size_t i = first; i < rasch->first_element[ratings->n_facets]; i++)
        fill_row(&rasch->elements[i], elements + 2 * (i - first), ratings);
    return OG_OK;
}
