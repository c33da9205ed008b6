#include "rasch/sweep.h"

#include <math.h>
#include <string.h>

#include "base/conjugate.h"

enum { MOST_PERSON_STEPS = 100, LARGEST_EXPONENT = 100 };

/* Left unscaled, which spares a branch that goes either way. */
OG_INLINE void fill_powers(double measure, uint32_t width, double *powers) {
    double ratio = exp(measure), power = 1;
    for (uint32_t k = 0; k < width; k++, power *= ratio)
        powers[k] = power;
}

void og_powers(double measure, uint32_t width, double *powers) {
    double ratio = exp(-fabs(measure)), power = 1;
    for (uint32_t k = 0; k < width; k++, power *= ratio)
        powers[measure > 0 ? width - 1 - k : k] = power;
}

static void evaluate_slowly(const og_chunks *chunks, const og_design *design, double measure,
                            og_design_curves *curves) {
    static const double padding[] = {0};
    uint32_t width = chunks->width;
    curves->total = (og_moments){0, 0};
    for (size_t at = 0; at < (size_t)design->n_entries * OG_LANES; at++) {
        uint32_t entry = design->entries[at / OG_LANES];
        size_t slot = OG_ENTRY_CHUNK(entry) * OG_LANES + at % OG_LANES;
        uint32_t cell = chunks->cell_of_slot[slot];
        const og_scale *scale = cell == OG_NONE ? NULL : &chunks->scales[chunks->cell_scale[cell]];
        double p[OG_MAX_CATEGORIES], eta = measure - OG_SLOT(chunks->measure, slot, 1, 0);
        uint32_t steps = scale ? scale->steps : 0;
        og_moments moments = og_curve_at(scale ? scale->cumulative : padding, steps, eta, p);
        for (uint32_t k = 0; k < chunks->width; k++)
            OG_SLOT(curves->probability, at, chunks->width, k) = k <= steps ? p[k] : 0;
        OG_SLOT(curves->expected, at, 1, 0) = moments.expected;
        OG_SLOT(curves->variance, at, 1, 0) = moments.variance + OG_LEAST_VARIANCE(width);
        if (OG_ENTRY_HAS(entry, at % OG_LANES)) {
            curves->total.expected += moments.expected;
            curves->total.variance += moments.variance + OG_LEAST_VARIANCE(width);
        }
    }
}

OG_INLINE bool evaluate(const og_chunks *chunks, const og_design *design, const double *powers,
                        og_design_curves *curves, uint32_t width) {
    const og_lanes *all_weights = chunks->weights;
    const uint32_t *entries = design->entries;
    og_lanes *p = curves->probability, *expected = curves->expected, *variance = curves->variance;
    og_lanes total = {0}, information = {0}, inverses = {0};
    size_t n = design->n_entries;
    /* In two loops, so that nothing queues behind the divisions. */
    for (size_t j = 0; j < n; j++) {
        const og_lanes *weights = all_weights + OG_ENTRY_CHUNK(entries[j]) * width;
        /* Repeated sums of the upper tails give the moments by additions alone. */
        og_lanes all = weights[width - 1] * powers[width - 1], first = all, second = all;
        for (uint32_t k = width - 2; k > 0; k--) {
            all += weights[k] * powers[k];
            first += all;
            second += first;
        }
        p[j * width] = 1 / (all + weights[0] * powers[0]);
        expected[j] = first;
        variance[j] = second + second - first;
    }
    for (size_t j = 0; j < n; j++, p += width) {
        const og_lanes *weights = all_weights + OG_ENTRY_CHUNK(entries[j]) * width;
        og_lanes inverse = *p, mean = expected[j] * inverse, mask = OG_ENTRY_MASK(entries[j]);
        og_lanes spread = variance[j] * inverse - mean * mean + OG_LEAST_VARIANCE(width);
        for (uint32_t k = 0; k < width; k++)
            p[k] = weights[k] * powers[k] * inverse;
        expected[j] = mean;
        variance[j] = spread;
        total += mean * mask;
        information += spread * mask;
        inverses += inverse;
    }
    curves->total = (og_moments){OG_LANE_SUM(total), OG_LANE_SUM(information)};
    return OG_LANE_SUM(inverses) < 1 / OG_UNDERFLOW;
}

OG_KERNEL void og_design_evaluate(const og_chunks *chunks, const og_design *design, double measure,
                                  og_design_curves *curves) {
    bool exact = false;
    double powers[OG_MAX_CATEGORIES];
    if (fabs(measure) * chunks->width < LARGEST_EXPONENT) {
        OG_WITH_WIDTH(chunks->width, fill_powers(measure, width, powers);
                      exact = evaluate(chunks, design, powers, curves, width));
    } else {
        og_powers(measure, chunks->width, powers);
        exact = evaluate(chunks, design, powers, curves, chunks->width);
    }
    if (!exact)
        evaluate_slowly(chunks, design, measure, curves);
}

double og_design_solve(const og_chunks *chunks, const og_design *design, double total,
                       double tolerance, double *measure, og_design_curves *curves) {
    og_design_evaluate(chunks, design, *measure, curves);
    double step = (total - curves->total.expected) / curves->total.variance;
    if (fabs(step) < tolerance && fabs(step) <= OG_ROOT_NEAR) { /* as it usually is */
        *measure += step;
        return step;
    }
    og_root root = og_root_start(*measure);
    for (int i = 1;; i++) {
        step = og_root_step(&root, total, design->most, curves->total);
        if (fabs(step) < tolerance || i == MOST_PERSON_STEPS)
            break;
        og_design_evaluate(chunks, design, root.at, curves);
    }
    *measure = root.at;
    return step;
}

size_t og_sweep_threads(const og_sweep *sweep) {
    size_t threads = og_run_threads(sweep->run);
    return threads < sweep->blocks ? threads : sweep->blocks;
}

static og_sweep sweep_for(size_t work, const og_chunks *chunks, const og_groups *groups,
                          const og_run *run, og_pool *pool) {
    /* A block must be worth waking a thread for, and outweigh the adding up of its sums. */
    size_t least = 40000 / chunks->width + 12 * chunks->count;
    og_sweep sweep = {chunks, groups, run, pool, og_block_count(work, least), NULL, NULL, 0};
    size_t threads = og_sweep_threads(&sweep), entries = groups->most_entries;
    sweep.curves = OG_NEW(pool, og_design_curves, threads);
    for (size_t t = 0; sweep.curves && t < threads; t++) {
        og_lanes *room = og_lanes_new(pool, entries * (chunks->width + 2) + 4);
        if (room)
            sweep.curves[t] = (og_design_curves){room + 2 * entries, room, room + entries, {0, 0}};
    }
    return sweep;
}

og_sweep og_sweep_new(const og_chunks *chunks, const og_groups *groups, const og_run *run,
                      og_pool *pool) {
    return sweep_for(groups->work, chunks, groups, run, pool);
}

og_sweep og_sweep_of_ratings(const og_fit *fit, const og_run *run, og_pool *pool) {
    return sweep_for(fit->groups->work + fit->n_used / 16, fit->chunks, fit->groups, run, pool);
}

typedef struct {
    const og_sweep *sweep;
    size_t count, n_sums, stride;
    og_sweep_kernel *kernel;
    const void *context;
} sweeping;

static void sweep_block(void *context, size_t index, size_t thread) {
    const sweeping *job = context;
    const og_sweep *sweep = job->sweep;
    og_design_curves curves = sweep->curves[thread]; /* a copy, so that threads share no line */
    og_sweep_block block = {sweep->chunks,
                            sweep->groups,
                            og_block_start(job->count, sweep->blocks, index),
                            og_block_start(job->count, sweep->blocks, index + 1),
                            thread,
                            &curves,
                            sweep->sums + index * job->stride};
    memset(block.sums, 0, job->n_sums * sizeof *block.sums);
    job->kernel(&block, job->context);
}

og_lanes *og_sweep_run(og_sweep *sweep, size_t count, size_t n_sums, og_sweep_kernel *kernel,
                       const void *context) {
    sweeping job = {sweep, count, n_sums, n_sums + 4, kernel, context};
    if (sweep->capacity < job.stride * sweep->blocks) {
        sweep->sums = og_lanes_new(sweep->pool, job.stride * sweep->blocks);
        sweep->capacity = sweep->sums ? job.stride * sweep->blocks : 0;
    }
    if (!sweep->sums)
        return NULL;
    og_run_tasks(sweep->run, sweep->blocks, sweep_block, &job);
    for (size_t index = 1; index < sweep->blocks; index++)
        og_add_scaled((double *)sweep->sums, 1, (const double *)(sweep->sums + index * job.stride),
                      n_sums * OG_LANES);
    return sweep->sums;
}
