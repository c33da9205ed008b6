#include "rasch/estimate/newton.h"

#include <math.h>

#include "base/conjugate.h"
#include "rasch/estimate/one_sided.h"
#include "rasch/estimate/runaway.h"

enum { MOST_STEPS = 200, MOST_RETREATS = 20, MOST_SAMPLED_STEPS = 10 };

/* In logits. Beyond these, rounding would soon pass for convergence. */
#define WIDEST_CATEGORY 100.0
#define LONGEST_CLIMB 1000.0

typedef struct {
    og_parameters *parameters;
    double person_tolerance;
} joint_problem;

OG_INLINE void expect_groups(const og_sweep_block *block, double tolerance, uint32_t width) {
    for (size_t g = block->first; g < block->end; g++) {
        og_group *group = &block->groups->all[g];
        const og_design *design = &block->groups->designs[group->design];
        double step = 0, size = group->size;
        if (group->anchored)
            og_design_evaluate(block->chunks, design, group->measure, block->curves);
        else
            step = og_design_solve(block->chunks, design, group->total, tolerance, &group->measure,
                                   block->curves);
        const og_lanes *p = block->curves->probability, *expected = block->curves->expected;
        for (size_t j = 0, n = design->n_entries; j < n; j++, p += width) {
            uint32_t entry = design->entries[j];
            og_lanes *sums = block->sums + OG_ENTRY_CHUNK(entry) * width;
            og_lanes weight = size * OG_ENTRY_MASK(entry), rise = weight * step;
            weight -= rise * expected[j];
            for (uint32_t k = 1; k < width; k++) {
                weight += rise;
                sums[k] += weight * p[k];
            }
        }
    }
}

OG_KERNEL static void expect_block(const og_sweep_block *block, const void *context) {
    const joint_problem *problem = context;
    OG_WITH_WIDTH(block->chunks->width, expect_groups(block, problem->person_tolerance, width));
}

static og_status joint_gradient(void *context, double *gradient, og_error *error) {
    og_parameters *parameters = ((joint_problem *)context)->parameters;
    og_sweep *sweep = &parameters->sweep;
    og_lanes *expected =
        og_sweep_run(sweep, sweep->groups->count, sweep->chunks->count * sweep->chunks->width,
                     expect_block, context);
    if (!expected)
        return OG_NO_MEMORY(error);
    og_parameters_gradient(parameters, expected, gradient);
    return OG_OK;
}

/* The likelihood is concave, so its slope along the step says all that is needed. */
og_status og_climb_step(og_climb *climb, double size, double *direction, double *gradient,
                        og_error *error) {
    const og_parameters *parameters = climb->information->parameters;
    size_t n = parameters->count;
    climb->reach = fmax(climb->reach, 2);
    double slope = og_dot(gradient, direction, n), taken = 0;
    double amount = size > climb->reach ? climb->reach / size : 1;
    int retreats = 0;
    for (;; retreats++) {
        og_parameters_move(parameters, direction, amount - taken);
        taken = amount;
        OG_TRY(climb->evaluate(climb->context, gradient, error));
        og_information_project(climb->information, gradient);
        double there = og_dot(gradient, direction, n);
        if (there >= -0.4 * slope || taken * size < 1e-6 || retreats == MOST_RETREATS)
            break;
        amount *= fmax(0.2, slope / (slope - there));
    }
    climb->reach = retreats > 0 ? climb->reach / 2 : taken < 1 ? climb->reach * 1.5 : climb->reach;
    climb->distance += taken * size;
    for (size_t i = 0; i < n; i++)
        direction[i] *= taken;
    return OG_OK;
}

/* The gradient is in score points. A polynomial term's is scaled to be so too. */
static double total_residual(const og_parameters *parameters, const double *gradient) {
    double total = 0;
    for (size_t i = 0; i < parameters->count; i++)
        total += fabs(gradient[i]);
    for (uint32_t s = 0; s < parameters->fit->n_scales; s++) {
        const og_scale_parameters *own = &parameters->of_scale[s];
        size_t scores = parameters->fit->scales[s].steps + 1;
        for (size_t j = 0; parameters->fit->scales[s].degree > 0 && j < own->count; j++) {
            const double *term = own->basis + j * scores;
            total -= fabs(gradient[own->first + j]) * (1 - 1 / sqrt(og_dot(term, term, scores)));
        }
    }
    return total;
}

/* Thresholds get this far apart only when the ratings are perfectly ordered. */
static bool has_endless_category(const og_fit *fit) {
    for (uint32_t s = 0; s < fit->n_scales; s++) {
        const double *c = fit->scales[s].cumulative;
        for (uint32_t k = 1; fit->scales[s].state == OG_ESTIMATED && k < fit->scales[s].steps;
             k++) {
            double width = c[k + 1] - 2 * c[k] + c[k - 1];
            if (isfinite(width) && width > WIDEST_CATEGORY)
                return true;
        }
    }
    return false;
}

og_status og_newton_maximise(og_information *information, double tolerance, bool *finite,
                             og_error *error) {
    og_parameters *parameters = information->parameters;
    og_fit *fit = parameters->fit;
    double *gradient = OG_NEW(information->pool, double, parameters->count);
    double *direction = OG_NEW(information->pool, double, parameters->count);
    if (!gradient || !direction)
        return OG_NO_MEMORY(error);
    joint_problem problem = {parameters, 1.0 / fit->width};
    og_climb climb = {information, joint_gradient, &problem, 0, 0};
    OG_TRY(joint_gradient(&problem, gradient, error));

    /* A small step proves little where two panels hang on one shared person. That person's ratings
     * still carry information of about 1, so the residuals of all parameters together are what
     * must be small: as small as asked, or as rounding allows. */
    double goal = tolerance + 2e-14 * (double)fit->n_used * fit->width, size = 1, before = 1;
    bool searched = false, one_sided = false;
    *finite = true;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        if (climb.distance > LONGEST_CLIMB || has_endless_category(fit))
            break;
        double residual = fit->score_residual = total_residual(parameters, gradient);
        if (residual < (size < 1e-11 ? 1e3 * goal : goal) && size * size < tolerance)
            return OG_OK;
        /* A sample is drawn only where every link is strong, and there the steps shrink steadily.
         */
        if (information->sample && size < 100 * tolerance && size * size / before < 3 * tolerance)
            return OG_OK;
        if (steps == MOST_SAMPLED_STEPS)
            information->sample = NULL;
        double share = fmax(fmin(size / 10, 0.05), fmin(0.05, 0.1 * goal / (residual + 1e-300)));
        /* Steps that stay long are on their way to infinity, and each is much like the last. */
        bool steady = steps > 4 && size > 0.3 && size > 0.7 * before;
        if (steady && !searched)
            OG_TRY(og_one_sided_mark(fit, &one_sided, error));
        searched |= steady;
        if (one_sided)
            break;
        OG_TRY(og_information_solve(information, gradient, fmax(share, 1e-6), steady, direction,
                                    error));
        before = size;
        size = og_parameters_size(parameters, direction);
        /* Long steps that gain nothing: the information has gone from this direction. */
        if (!information->sample && size > 0.05 &&
            og_dot(gradient, direction, parameters->count) < 1e-7)
            break;
        /* A person's last step is corrected for to first order, so like Newton's it leaves about
         * its square. */
        double distance =
            information->sample ? 5 * size : fmin(size, 10 * residual / (double)fit->n_used);
        problem.person_tolerance = fmin(fmax(distance, 1e-7), 0.3) * 2 / fit->width;
        OG_TRY(og_climb_step(&climb, size, direction, gradient, error));
        information->stale |= size > 0.3;
        fit->iterations++;
    }
    *finite = false;
    if (!searched)
        OG_TRY(og_one_sided_mark(fit, &one_sided, error));
    if (one_sided)
        return OG_OK;
    information->sample = NULL;
    OG_TRY(og_information_solve(information, gradient, 1e-4, false, direction, error));
    return og_runaway_mark(parameters, direction, error);
}
