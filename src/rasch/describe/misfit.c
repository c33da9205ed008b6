/* Standard errors and fit, with Winsteps' conventions for ZSTD. One sweep. */
#include <math.h>

#include "rasch/describe/elements.h"
#include "rasch/estimate/shifts.h"
#include "rasch/sweep.h"

/* Sums of 1, W, C - W^2 and C / W^2, where C is the fourth central moment; and of r^2 and r^2 / W.
 */
enum { COUNT, VARIANCE, INFIT_VARIANCE, KURTOSIS, SQUARES, STANDARD_SQUARES, SUMS };
enum { MODEL_SUMS = SQUARES, AHEAD = 6 };

/* Wilson and Hilferty's cube root. */
static double standardise(double mean_square, double variance) {
    double q = sqrt(variance < 2 ? variance : 2);
    return variance > 1e-12 ? (cbrt(mean_square) - 1) * 3 / q + q / 3 : NAN;
}

static void fill_row(og_element_row *row, const double *sums) {
    double count = sums[COUNT], variance = sums[VARIANCE];
    if (count == 0)
        return;
    row->se = 1 / sqrt(variance);
    row->infit_mnsq = sums[SQUARES] / variance;
    row->outfit_mnsq = sums[STANDARD_SQUARES] / count;
    row->infit_zstd = standardise(row->infit_mnsq, sums[INFIT_VARIANCE] / (variance * variance));
    row->outfit_zstd = standardise(row->outfit_mnsq, (sums[KURTOSIS] / count - 1) / count);
}

/* Leaves the precisions in place of the variances. */
OG_INLINE void add_model(const og_sweep_block *block, const og_group *group, double *person,
                         uint32_t width) {
    const og_design *design = &block->groups->designs[group->design];
    og_design_evaluate(block->chunks, design, group->measure, block->curves);
    og_lanes totals[MODEL_SUMS] = {{0}};
    const og_lanes least = (og_lanes){0} + 1e-5;
    for (size_t j = 0; j < design->n_entries; j++) {
        og_lanes *sums = block->sums + OG_ENTRY_CHUNK(design->entries[j]) * SUMS;
        const og_lanes *p = block->curves->probability + j * width;
        og_lanes variance = block->curves->variance[j], square = variance * variance;
        og_lanes distance = -block->curves->expected[j], fourth = {0};
        og_lanes mask = OG_ENTRY_MASK(design->entries[j]);
        for (uint32_t k = 0; k < width; k++, distance += 1)
            fourth += p[k] * (distance * distance) * (distance * distance);
        og_lane_bits large = square > least;
        og_lanes floored =
            (og_lanes)((large & (og_lane_bits)square) | (~large & (og_lane_bits)least));
        og_lanes own[MODEL_SUMS] = {mask, mask * variance, mask * (fourth - square),
                                    mask * fourth / floored};
        for (size_t i = 0; i < MODEL_SUMS; i++) {
            totals[i] += own[i];
            sums[i] += own[i] * (double)group->size;
        }
        block->curves->variance[j] = 1 / variance;
    }
    for (size_t i = 0; i < MODEL_SUMS; i++)
        person[i] = OG_LANE_SUM(totals[i]);
}

OG_INLINE void fit_groups(const og_sweep_block *block, og_element_row *persons, uint32_t width) {
    const og_groups *groups = block->groups;
    const og_lanes *expected = block->curves->expected, *precision = block->curves->variance;
    for (size_t g = block->first; g < block->end; g++) {
        const og_group *group = &groups->all[g];
        const og_design *design = &groups->designs[group->design];
        const uint8_t *scores = groups->scores[g];
        double person[SUMS];
        add_model(block, group, person, width);
        for (size_t m = group->first_member; m < group->first_member + group->size; m++) {
            if (m + AHEAD < groups->n_members) {
                OG_PREFETCH(&persons[groups->members[m + AHEAD]].se);
                OG_PREFETCH(&persons[groups->members[m + AHEAD]].outfit_zstd);
            }
            og_lanes squares = {0}, standard_squares = {0}, score;
            for (size_t j = 0, n = design->n_entries; j < n; j++, scores += OG_LANES) {
                uint32_t entry = design->entries[j];
                og_scores_load(scores, &score);
                og_lanes residual = (score - expected[j]) * OG_ENTRY_MASK(entry);
                og_lanes square = residual * residual, standard = square * precision[j];
                squares += square;
                standard_squares += standard;
                block->sums[OG_ENTRY_CHUNK(entry) * SUMS + SQUARES] += square;
                block->sums[OG_ENTRY_CHUNK(entry) * SUMS + STANDARD_SQUARES] += standard;
            }
            person[SQUARES] = OG_LANE_SUM(squares);
            person[STANDARD_SQUARES] = OG_LANE_SUM(standard_squares);
            fill_row(&persons[groups->members[m]], person);
        }
    }
}

OG_KERNEL static void fit_block(const og_sweep_block *block, const void *context) {
    const og_rasch *rasch = context;
    OG_WITH_WIDTH(block->chunks->width, fit_groups(block, rasch->elements, width));
}

/* The sum of squares of the used ratings about their mean, in categories. */
static double spread_of_ratings(const og_rasch *rasch) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < rasch->categories.count; i++) {
        const og_category_row *row = &rasch->categories.rows[i];
        double x = (double)(i % rasch->fit.ratings->n_categories);
        double count = row->score == OG_NONE ? 0 : (double)row->count;
        sum += count * x;
        squares += count * x * x;
    }
    return squares - sum * sum / (double)rasch->fit.n_used;
}

static og_status fill_elements(og_rasch *rasch, const og_lanes *sums, og_pool *scratch,
                               og_error *error) {
    const og_fit *fit = &rasch->fit;
    size_t first = rasch->first_element[1],
           count = rasch->first_element[fit->ratings->n_facets] - first;
    double *by_element = OG_NEW(scratch, double, (count * SUMS)), squares = 0;
    if (!by_element)
        return OG_NO_MEMORY(error);
    for (size_t c = 0; c < fit->ratings->n_cells; c++) {
        size_t slot = fit->chunks->slot_of_cell[c];
        squares += OG_SLOT(sums, slot, SUMS, SQUARES);
        for (uint32_t f = 1; f < fit->ratings->n_facets; f++) {
            size_t at = (size_t)(og_element_of_cell(rasch, f, c) - rasch->elements) - first;
            for (size_t i = 0; i < SUMS; i++)
                by_element[at * SUMS + i] += OG_SLOT(sums, slot, SUMS, i);
        }
    }
    for (size_t i = 0; i < count; i++)
        fill_row(&rasch->elements[first + i], by_element + i * SUMS);
    double spread = spread_of_ratings(rasch);
    rasch->variance_explained = spread > 0 ? 100 * (1 - squares / spread) : NAN;
    return OG_OK;
}

static void fill_extreme_persons(const og_sweep_block *block, const void *context) {
    const og_rasch *rasch = context;
    for (size_t g = block->first; g < block->end; g++) {
        const og_group *group = &block->groups->all[g];
        og_design_evaluate(block->chunks, &block->groups->designs[group->design], group->measure,
                           block->curves);
        for (size_t m = group->first_member; m < group->first_member + group->size; m++) {
            og_element_row *row = &rasch->elements[block->groups->members[m]];
            row->se = isnan(row->measure) ? NAN : 1 / sqrt(block->curves->total.variance);
        }
    }
}

static void displace_persons(og_rasch *rasch, const og_sweep *sweep) {
    for (size_t g = 0; g < sweep->groups->count; g++) {
        const og_group *group = &sweep->groups->all[g];
        const og_design *design = &sweep->groups->designs[group->design];
        double measure = group->measure;
        if (!group->anchored)
            continue;
        og_design_solve(sweep->chunks, design, og_solvable_total(group->total, design->most), 1e-6,
                        &measure, sweep->curves);
        rasch->elements[sweep->groups->members[group->first_member]].displacement =
            measure - group->measure;
    }
}

static og_status finish_facet(og_rasch *rasch, uint32_t f, og_pool *scratch, og_error *error) {
    const og_fit *fit = &rasch->fit;
    double *displacement = OG_NEW(scratch, double, fit->ratings->facets[f].count);
    if (!displacement)
        return OG_NO_MEMORY(error);
    OG_TRY(og_displacements(fit, f, displacement, error));
    for (uint32_t e = 0; e < fit->ratings->facets[f].count; e++) {
        og_element_row *row = &rasch->elements[rasch->first_element[f] + e];
        row->displacement = displacement[e];
        if (fit->extreme_information[f][e] > 0)
            row->se = 1 / sqrt(fit->extreme_information[f][e]);
    }
    return OG_OK;
}

og_status og_elements_fit(og_rasch *rasch, const og_run *run, og_pool *scratch, og_error *error) {
    const og_fit *fit = &rasch->fit;
    og_sweep sweep = og_sweep_of_ratings(fit, run, scratch);
    og_sweep extremes = og_sweep_new(fit->chunks, fit->extreme_groups, run, scratch);
    OG_TRY(og_pool_check(scratch, error));
    const og_lanes *sums =
        og_sweep_run(&sweep, fit->groups->count, fit->chunks->count * SUMS, fit_block, rasch);
    if (!sums ||
        !og_sweep_run(&extremes, fit->extreme_groups->count, 0, fill_extreme_persons, rasch))
        return OG_NO_MEMORY(error);
    displace_persons(rasch, &sweep);
    for (uint32_t f = 1; f < fit->ratings->n_facets; f++)
        OG_TRY(finish_facet(rasch, f, scratch, error));
    return fill_elements(rasch, sums, scratch, error);
}
