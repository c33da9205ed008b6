#include "rasch/fit.h"

#include <math.h>
#include <string.h>

#include "rasch/estimate/anchors.h"
#include "rasch/estimate/conditional.h"
#include "rasch/estimate/first_guess.h"
#include "rasch/estimate/linked_errors.h"
#include "rasch/estimate/newton.h"
#include "rasch/estimate/scales.h"
#include "rasch/estimate/screen.h"
#include "rasch/estimate/shifts.h"
#include "rasch/estimate/subsets.h"

/* Each cell costs memory for each score, and each chunk of partial credit for each pair of them. */
#define MOST_CELL_SCORES 4e8

typedef struct {
    const og_model_options *options;
    const og_fit_request *request;
    const og_run *run;
    og_pool *pool, *scratch;
    og_fit *fit;
    uint32_t *counts; /* by cell and category, of the persons in use */
} fitting;

static og_status allocate(og_fit *fit, og_pool *pool, og_error *error) {
    const og_ratings *ratings = fit->ratings;
    fit->cell_used = OG_NEW(pool, bool, ratings->n_cells);
    fit->cell_measure = OG_NEW(pool, double, ratings->n_cells);
    fit->cell_subset = OG_NEW(pool, uint32_t, ratings->n_cells);
    for (uint32_t f = 0; f < ratings->n_facets; f++) {
        size_t count = ratings->facets[f].count;
        fit->measure[f] = OG_NEW(pool, double, count);
        fit->state[f] = OG_NEW(pool, uint8_t, count);
        fit->subset[f] = OG_NEW(pool, uint32_t, count);
        fit->extreme_information[f] = f == OG_PERSON ? NULL : OG_NEW(pool, double, count);
    }
    for (uint32_t s = 0; s < fit->n_scales; s++)
        og_scale_allocate(&fit->scales[s], ratings->n_categories, pool);
    for (uint32_t p = 0; p < ratings->facets[OG_PERSON].count; p++)
        if (ratings->person_start[p + 1] - ratings->person_start[p] > fit->longest)
            fit->longest = ratings->person_start[p + 1] - ratings->person_start[p];
    return og_pool_check(pool, error);
}

static og_status prepare(fitting *job, og_error *error) {
    og_fit *fit = job->fit;
    OG_TRY(og_origins_check(fit->ratings, job->options, error));
    OG_TRY(og_anchor_widen(fit, job->options, job->pool, error));
    OG_TRY(og_scales_assign(fit, job->options, job->pool, error));
    double n = fit->ratings->n_categories;
    if (fit->ratings->n_cells * n * (fit->n_scales > 1 ? n / 2 : 1) > MOST_CELL_SCORES)
        return OG_REFUSE(error,
                         "The model is too large: %u combinations of the facets, with %.0f "
                         "categories. Use one scale for all ratings, leave out a facet, or merge "
                         "categories with --recode.",
                         fit->ratings->n_cells, n);
    OG_TRY(allocate(fit, job->pool, error));
    job->counts = og_screen_count(fit->ratings, job->run, job->scratch);
    if (!job->counts)
        return OG_NO_MEMORY(error);
    OG_TRY(og_anchor_elements(fit, job->options, error));
    return og_anchor_scales(fit, job->options, job->counts, error);
}

static bool same_layout(const og_scale *a, const og_scale *b) {
    bool same = a->steps == b->steps && a->state == b->state && a->degree + b->degree == 0;
    for (uint32_t k = 0; same && k <= a->steps; k++)
        same = isinf(a->cumulative[k]) == isinf(b->cumulative[k]);
    return same;
}

static void set_starting_values(og_fit *fit, const og_fit *start) {
    for (uint32_t f = 0; f < fit->ratings->n_facets; f++) {
        memset(fit->subset[f], 0xFF, fit->ratings->facets[f].count * sizeof(uint32_t));
        fit->n_subsets[f] = 0;
        for (uint32_t e = 0; e < fit->ratings->facets[f].count; e++) {
            bool known = start && og_state_used(start->state[f][e]);
            if (fit->state[f][e] != OG_ANCHORED)
                fit->measure[f][e] = fit->state[f][e] != OG_ESTIMATED ? NAN
                                     : known                          ? start->measure[f][e]
                                                                      : 0;
        }
    }
    for (uint32_t s = 0; start && start->n_scales == fit->n_scales && s < fit->n_scales; s++)
        if (fit->scales[s].state == OG_ESTIMATED && same_layout(&fit->scales[s], &start->scales[s]))
            memcpy(fit->scales[s].cumulative, start->scales[s].cumulative,
                   (fit->scales[s].steps + 1) * sizeof(double));
    fit->disconnected = false;
    fit->iterations = 0;
    fit->score_residual = NAN;
    fit->chunks = NULL;
    fit->groups = NULL;
    og_fit_refresh_cells(fit);
}

static og_status share_out(og_fit *fit, og_pool *scratch, og_error *error) {
    const og_groups *groups = fit->groups;
    uint32_t *cells = OG_NEW(scratch, uint32_t, fit->longest);
    if (!cells)
        return OG_NO_MEMORY(error);
    for (size_t g = 0; g < groups->count; g++)
        for (size_t i = 0; i < groups->all[g].size; i++)
            fit->measure[OG_PERSON][groups->members[groups->all[g].first_member + i]] =
                groups->all[g].measure;
    for (size_t d = 0; fit->n_subsets[OG_PERSON] > 1 && d < groups->n_designs; d++) {
        const og_design *design = &groups->designs[d];
        uint32_t person = groups->members[groups->all[design->first_group].first_member];
        og_design_cells(design, fit->chunks, cells);
        for (size_t i = 0; i < design->length; i++)
            fit->cell_subset[cells[i]] = fit->subset[OG_PERSON][person];
    }
    return OG_OK;
}

static bool has_anchors(const fitting *job) {
    bool any = job->options->n_element_anchors > 0;
    for (uint32_t s = 0; s < job->fit->n_scales; s++)
        any |= job->fit->scales[s].state == OG_ANCHORED;
    return any;
}

/* Fits what the screening left. `done` stays false when something proved infinite. */
static og_status fit_round(const fitting *job, og_pool *round, bool *done, og_error *error) {
    og_fit *fit = job->fit;
    const og_fit_request *request = job->request;
    for (uint32_t s = 0; s < fit->n_scales; s++)
        if (fit->scales[s].degree > 0)
            fit->scales[s].terms = OG_NEW(job->pool, double, fit->scales[s].degree);
    fit->chunks = og_chunks_new(fit, job->pool);
    if (!fit->chunks || job->pool->failed)
        return OG_NO_MEMORY(error);
    og_chunks_weigh(fit->chunks, fit);
    OG_TRY(og_groups_new(fit, false, job->run, job->pool, &fit->groups, error));

    og_subsets subsets;
    og_parameters parameters;
    og_information information;
    OG_TRY(og_subsets_find(fit, round, &subsets, error));
    OG_TRY(og_parameters_new(fit, job->counts, job->run, round, &parameters, error));
    if (!request->start && !has_anchors(job))
        OG_TRY(og_first_guess(&parameters, round, error));

    OG_TRY(og_information_new(&parameters, &subsets, round, &information, error));
    double tolerance = request->tolerance > 0 ? request->tolerance : 1e-7;
    OG_TRY(og_newton_maximise(&information, tolerance, done, error));
    if (!*done)
        return OG_OK;

    /* Conditional thresholds are only judged, so they get their last digits where those are cheap.
     */
    double enough = fmax(tolerance, fit->groups->work < 10000 ? 1e-6 : 1e-4);
    if (request->conditional)
        OG_TRY(og_conditional_estimate(&information, enough, job->pool, error));
    if (request->linked_errors)
        OG_TRY(og_linked_errors(&information, job->pool, request->linked_se, error));
    OG_TRY(og_origins_set(&subsets, job->options, error));
    OG_TRY(share_out(fit, round, error));
    return og_extremes_measure(fit, job->run, job->pool, error);
}

static og_status weigh_cells(og_fit *fit, og_pool *pool, og_error *error) {
    fit->cell_weights = OG_NEW(pool, double, (size_t)fit->ratings->n_cells * fit->width);
    if (!fit->cell_weights)
        return OG_NO_MEMORY(error);
    for (size_t c = 0; c < fit->ratings->n_cells; c++)
        for (uint32_t k = 0; fit->cell_used[c] && k < fit->width; k++)
            fit->cell_weights[c * fit->width + k] =
                OG_SLOT(fit->chunks->weights, fit->chunks->slot_of_cell[c], fit->width, k);
    return OG_OK;
}

static og_status estimate(fitting *job, og_error *error) {
    OG_TRY(prepare(job, error));
    for (bool done = false; !done;) {
        OG_TRY(og_screen(job->fit, job->options, job->counts, error));
        set_starting_values(job->fit, job->request->start);
        if (job->fit->n_used == 0)
            break;
        og_pool round = {0};
        og_status status = fit_round(job, &round, &done, error);
        og_pool_free(&round);
        OG_TRY(status);
    }
    return weigh_cells(job->fit, job->pool, error);
}

og_status og_fit_estimate(const og_ratings *ratings, const og_model_options *options,
                          const og_fit_request *request, const og_run *run, og_pool *pool,
                          og_fit *fit, og_error *error) {
    *fit = (og_fit){.ratings = ratings};
    og_pool scratch = {0};
    fitting job = {options, request, run, pool, &scratch, fit, NULL};
    og_status status = estimate(&job, error);
    og_pool_free(&scratch);
    return status;
}
