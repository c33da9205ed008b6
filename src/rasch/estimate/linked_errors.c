#include "rasch/estimate/linked_errors.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

enum { DRAWS = 8, AFFORDABLE_SWEEPS = 1000 };
#define AFFORDABLE_CYCLES 2e8

/* Replaces each value of facet f by the mean over its subset; by 0 where anchors fix the origin. */
static void average_subsets(const og_parameters *parameters, uint32_t f, double *values,
                            double *sums) {
    const og_fit *fit = parameters->fit;
    const uint32_t *index = parameters->of_element[f], *subset = fit->subset[f];
    double *sizes = sums + fit->n_subsets[f];
    memset(sums, 0, 2 * (size_t)fit->n_subsets[f] * sizeof *sums);
    for (uint32_t e = 0; e < fit->ratings->facets[f].count; e++)
        if (subset[e] != OG_NONE) {
            sums[subset[e]] += index[e] == OG_NONE ? 0 : values[index[e]];
            sizes[subset[e]] += index[e] == OG_NONE ? INFINITY : 1;
        }
    for (uint32_t e = 0; e < fit->ratings->facets[f].count; e++)
        if (index[e] != OG_NONE)
            values[index[e]] = sums[subset[e]] / sizes[subset[e]];
}

/* With Z the inverse and m a subset's mean: Var(e - m) = Z_ee - 2 (Z m)_e + m'Z m. */
static og_status invert(og_information *information, double *variance, double *work,
                        og_error *error) {
    const og_parameters *parameters = information->parameters;
    const og_fit *fit = parameters->fit;
    size_t n = parameters->count;
    double *mean = work, *with_mean = work + n, *sums = work + 2 * n;
    OG_TRY(og_information_widen(information, error));
    OG_TRY(og_information_factor(information, true, error));
    for (uint32_t f = 1; f < fit->ratings->n_facets; f++)
        for (uint32_t subset = 0; subset < fit->n_subsets[f]; subset++) {
            const uint32_t *index = parameters->of_element[f];
            double size = 0, own = 0;
            memset(mean, 0, n * sizeof *mean);
            for (uint32_t e = 0; e < fit->ratings->facets[f].count; e++)
                if (fit->subset[f][e] == subset) {
                    size += index[e] == OG_NONE ? INFINITY : 1;
                    if (index[e] != OG_NONE)
                        mean[index[e]] = 1;
                }
            memcpy(with_mean, mean, n * sizeof *mean);
            og_information_precondition(information, with_mean);
            for (size_t p = 0; p < n; p++)
                own += mean[p] * with_mean[p] / size / size;
            for (size_t p = 0; p < n; p++)
                variance[p] += mean[p] * (own - 2 * with_mean[p] / size);
        }
    OG_TRY(og_envelope_inverse_diagonal(&information->factor, sums, error));
    for (size_t p = 0; p < n; p++)
        variance[p] += sums[information->row_of[p]];
    return OG_OK;
}

/* Sums a draw of the gradient, whose covariance is the information: a random sign times the root of
 * each expected count, less what the rating's and the person's totals take back. */
static void draw_block(const og_sweep_block *block, const void *context) {
    size_t width = block->chunks->width;
    for (size_t g = block->first; g < block->end; g++) {
        const og_group *group = &block->groups->all[g];
        const og_design *design = &block->groups->designs[group->design];
        og_random random = og_random_stream(*(const uint64_t *)context, g);
        og_design_curves *curves = block->curves;
        og_design_evaluate(block->chunks, design, group->measure, curves);
        og_lanes points = {0};
        for (size_t j = 0; j < design->n_entries; j++) {
            og_lanes *sums = block->sums + OG_ENTRY_CHUNK(design->entries[j]) * width, drawn = {0};
            const og_lanes *p = curves->probability + j * width;
            for (size_t k = 0; k < width; k++) {
                uint64_t bits = og_random_bits(&random);
                og_lanes noise = p[k] * (double)group->size;
                for (size_t lane = 0; lane < OG_LANES; lane++)
                    noise[lane] = sqrt(noise[lane]);
                noise *= (2 * OG_ENTRY_MASK(bits) - 1) * OG_ENTRY_MASK(design->entries[j]);
                sums[k] += noise;
                drawn += noise;
                points += noise * ((double)k - curves->expected[j]);
            }
            for (size_t k = 0; k < width; k++)
                sums[k] -= drawn * p[k];
        }
        double follow = group->anchored ? 0 : OG_LANE_SUM(points) / curves->total.variance;
        for (size_t j = 0; j < design->n_entries; j++)
            for (size_t k = 0; k < width; k++)
                block->sums[OG_ENTRY_CHUNK(design->entries[j]) * width + k] -=
                    follow * OG_ENTRY_MASK(design->entries[j]) *
                    curves->probability[j * width + k] * ((double)k - curves->expected[j]);
    }
}

/* Too large to invert. An error is its node's own, which is exact, plus what the other nodes'
 * errors pass on, which a few draws estimate. */
static og_status sample(og_information *information, double *variance, double *work,
                        og_error *error) {
    og_parameters *parameters = information->parameters;
    og_sweep *sweep = &parameters->sweep;
    size_t n = parameters->count;
    double *own = work, *whole = work + n, *mean = work + 2 * n, *sums = work + 3 * n;
    OG_TRY(og_information_factor(information, true, error));
    for (uint64_t draw = 0; draw < DRAWS; draw++) {
        const og_lanes *noise =
            og_sweep_run(sweep, sweep->groups->count, sweep->chunks->count * sweep->chunks->width,
                         draw_block, &draw);
        if (!noise)
            return OG_NO_MEMORY(error);
        og_parameters_gather(parameters, noise, own);
        OG_TRY(og_information_solve(information, own, 0.01, false, whole, error));
        if (information->whole) { /* it proved cheaper after all */
            memset(variance, 0, n * sizeof *variance);
            return invert(information, variance, work, error);
        }
        og_information_precondition(information, own);
        memcpy(mean, whole, n * sizeof *mean);
        for (uint32_t f = 1; f < parameters->fit->ratings->n_facets; f++)
            average_subsets(parameters, f, mean, sums);
        for (size_t p = 0; p < n; p++)
            variance[p] += pow(whole[p] - mean[p] - own[p], 2) / DRAWS;
    }
    OG_TRY(og_envelope_inverse_diagonal(&information->factor, own, error));
    for (size_t p = 0; p < n; p++)
        variance[p] += own[p];
    return OG_OK;
}

og_status og_linked_errors(og_information *information, og_pool *pool, double **errors,
                           og_error *error) {
    const og_parameters *parameters = information->parameters;
    const og_ratings *ratings = parameters->fit->ratings;
    size_t n = parameters->count;
    double *variance = OG_NEW(information->pool, double, n);
    double *work = OG_NEW(information->pool, double, 3 * n + 2 * (size_t)ratings->n_cells);
    if (!variance || !work)
        return OG_NO_MEMORY(error);
    OG_TRY(og_information_plan(information, error));
    double affordable =
        AFFORDABLE_CYCLES + AFFORDABLE_SWEEPS * og_information_sweep_cost(information);
    if (information->whole || 3 * information->ordering.cost < affordable)
        OG_TRY(invert(information, variance, work, error));
    else
        OG_TRY(sample(information, variance, work, error));
    for (uint32_t f = 1; f < ratings->n_facets; f++) {
        errors[f] = OG_NEW(pool, double, ratings->facets[f].count);
        for (uint32_t e = 0; errors[f] && e < ratings->facets[f].count; e++) {
            uint32_t p = parameters->of_element[f][e];
            errors[f][e] = p != OG_NONE && variance[p] > 1e-12 ? sqrt(variance[p]) : NAN;
        }
    }
    return og_pool_check(pool, error);
}
