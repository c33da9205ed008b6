#include "rasch/estimate/information.h"

#include <math.h>
#include <string.h>

#include "base/conjugate.h"

enum { PATIENCE = 24, MOST_ITERATIONS = 20000 };

og_status og_information_new(og_parameters *parameters, const og_subsets *subsets, og_pool *pool,
                             og_information *information, og_error *error) {
    size_t n = parameters->count;
    const og_chunks *chunks = parameters->fit->chunks;
    uint32_t *first = OG_NEW(pool, uint32_t, n), *row_of = OG_NEW(pool, uint32_t, n);
    uint32_t *of_variable = OG_NEW(pool, uint32_t, subsets->shifts.n);
    if (!first || !row_of || !of_variable)
        return OG_NO_MEMORY(error);
    for (uint32_t f = 1; f < parameters->fit->ratings->n_facets; f++)
        for (uint32_t e = 0; e < parameters->fit->ratings->facets[f].count; e++)
            if (subsets->variable[f][e] != OG_NONE)
                of_variable[subsets->variable[f][e]] = parameters->of_element[f][e];
    for (uint32_t p = 0; p < n; p++) {
        row_of[p] = p;
        first[p] = parameters->node_start[parameters->node_of[p]];
    }
    *information = (og_information){.parameters = parameters,
                                    .pool = pool,
                                    .shifts = &subsets->shifts,
                                    .of_variable = of_variable,
                                    .factor = og_envelope_new(first, n, pool),
                                    .row_of = row_of,
                                    .sample = og_sample_draw(parameters, pool),
                                    .stale = true,
                                    .memory = og_memory_new(n, pool),
                                    .learning = og_memory_new(n, pool),
                                    .rows = OG_NEW(pool, double, n),
                                    .tilt = og_lanes_new(pool, chunks->count * chunks->width)};
    return og_pool_check(pool, error);
}

void og_information_project(const og_information *information, double *gradient) {
    const og_null_space *shifts = information->shifts;
    for (size_t v = 0; v < shifts->n; v++)
        information->rows[v] = gradient[information->of_variable[v]];
    og_null_space_fold(shifts, information->rows);
    for (size_t v = 0; v < shifts->n; v++)
        gradient[information->of_variable[v]] -= information->rows[v];
}

/* For a tilt t, one rating adds P_k ((t_k - mean t) - follow (k - E)), where `follow` is how far
 * the person's measure moves to keep the total. */
OG_INLINE void multiply_groups(const og_sweep_block *block, const og_lanes *tilt, uint32_t width) {
    og_design_curves *curves = block->curves;
    og_lanes *mean_tilt = curves->variance; /* which is not needed here */
    for (size_t g = block->first; g < block->end; g++) {
        const og_group *group = &block->groups->all[g];
        const og_design *design = &block->groups->designs[group->design];
        og_design_evaluate(block->chunks, design, group->measure, curves);
        const uint32_t *entries = design->entries;
        const og_lanes *all = curves->probability, *expected = curves->expected;
        size_t n = design->n_entries;
        og_lanes covariance = {0};
        for (size_t j = 0; j < n; j++) {
            const og_lanes *t = tilt + OG_ENTRY_CHUNK(entries[j]) * width, *p = all + j * width;
            og_lanes above = {0}, sum_above = {0};
            for (uint32_t k = width; k-- > 1;) {
                above += p[k] * t[k];
                sum_above += above;
            }
            mean_tilt[j] = above;
            covariance += (sum_above - above * expected[j]) * OG_ENTRY_MASK(entries[j]);
        }
        double follow = group->anchored ? 0 : OG_LANE_SUM(covariance) / curves->total.variance;
        double size = group->size;
        for (size_t j = 0; j < n; j++) {
            size_t at = OG_ENTRY_CHUNK(entries[j]) * width;
            const og_lanes *t = tilt + at, *p = all + j * width;
            og_lanes *sums = block->sums + at, weight = size * OG_ENTRY_MASK(entries[j]);
            og_lanes offset = mean_tilt[j] - follow * expected[j];
            for (uint32_t k = 1; k < width; k++) {
                offset += follow;
                sums[k] += weight * p[k] * (t[k] - offset);
            }
        }
    }
}

OG_KERNEL static void multiply_block(const og_sweep_block *block, const void *tilt) {
    OG_WITH_WIDTH(block->chunks->width, multiply_groups(block, tilt, width));
}

og_sweep *og_information_sweep(const og_information *information) {
    og_parameters *parameters = information->parameters;
    return information->sample ? og_sample_sweep(information->sample, parameters->fit->groups)
                               : &parameters->sweep;
}

static og_status multiply(void *context, const double *vector, double *product, og_error *error) {
    og_information *information = context;
    og_sweep *sweep = og_information_sweep(information);
    og_parameters_tilt(information->parameters, vector, information->tilt);
    const og_lanes *sums =
        og_sweep_run(sweep, sweep->groups->count, sweep->chunks->count * sweep->chunks->width,
                     multiply_block, information->tilt);
    if (!sums)
        return OG_NO_MEMORY(error);
    og_parameters_gather(information->parameters, sums, product);
    og_information_project(information, product);
    og_memory_add(&information->learning, vector, product);
    return og_run_tick(sweep->run, "Estimating measures", 0, 0, error);
}

void og_information_precondition(const og_information *information, double *vector) {
    for (size_t p = 0; p < information->factor.n; p++)
        information->rows[information->row_of[p]] = vector[p];
    og_envelope_solve(&information->factor, information->rows);
    for (size_t p = 0; p < information->factor.n; p++)
        vector[p] = information->rows[information->row_of[p]];
}

static void apply_factor(void *context, double *vector) {
    og_information_precondition(context, vector);
}

static void precondition(void *context, double *vector) {
    og_memory_apply(&((og_information *)context)->memory, apply_factor, context, vector);
}

double og_information_sweep_cost(const og_information *information) {
    const og_fit *fit = information->parameters->fit;
    return (double)((4 * fit->groups->work + 20 * fit->chunks->count) * fit->width +
                    80 * fit->groups->count);
}

og_status og_information_plan(og_information *information, og_error *error) {
    information->sample = NULL;
    if (information->ordering.row_of)
        return OG_OK;
    return og_ordering_find(information->parameters, information->pool, &information->ordering,
                            error);
}

og_status og_information_widen(og_information *information, og_error *error) {
    if (information->whole)
        return OG_OK;
    information->whole = information->stale = true;
    information->row_of = information->ordering.row_of;
    information->factor =
        og_envelope_new(information->ordering.first, information->factor.n, information->pool);
    return og_pool_check(information->pool, error);
}

og_status og_information_solve(og_information *information, double *right, double tolerance,
                               bool warm, double *solution, og_error *error) {
    og_linear_system system = {
        information->factor.n, multiply, precondition, information, tolerance, PATIENCE, warm};
    og_linear_result result = {0};
    og_information_project(information, right);
    og_memory_copy(&information->memory, &information->learning);
    if (information->stale)
        OG_TRY(og_information_factor(information, false, error));
    if (!information->whole && !information->ordering.row_of) {
        OG_TRY(og_conjugate_solve(&system, right, solution, &result, error));
        if (result.converged)
            return OG_OK;
        system.warm = true;
        OG_TRY(og_information_plan(information, error));
    }
    /* Go on iterating for as long as that is cheaper than factoring the whole matrix. */
    double sweeps = information->ordering.cost / og_information_sweep_cost(information);
    if (!information->whole && sweeps > 2 * PATIENCE) {
        system.most_iterations = (size_t)fmin(sweeps, MOST_ITERATIONS);
        OG_TRY(og_conjugate_solve(&system, right, solution, &result, error));
        if (result.converged || sweeps > MOST_ITERATIONS)
            return OG_OK;
    }
    OG_TRY(og_information_widen(information, error));
    if (information->stale)
        OG_TRY(og_information_factor(information, true, error));
    system.most_iterations = PATIENCE;
    system.warm = false;
    OG_TRY(og_conjugate_solve(&system, right, solution, &result, error));
    information->stale = result.iterations > 6;
    return OG_OK;
}
