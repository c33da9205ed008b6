#include "diagnose/collapse/collapse.h"

#include <math.h>

#include "diagnose/collapse/search.h"

enum { MOST_EXHAUSTIVE = 12, MOST_EXHAUSTIVE_BRIEF = 6, BRIEF_REFITS = 4 };
enum { GUIDED_REFITS = 8, MOST_PRACTICAL = 21 /* categories */ };
enum { RATINGS_PER_BATCH = 4000000 }; /* refitted by each thread between reports of progress */

typedef struct {
    og_status status;
    og_error error;
} outcome;

typedef struct {
    const og_collapse_request *request;
    og_run nested;
    og_holdout holdout;
    og_search search;
    og_collapsing *batch;
    outcome *outcomes; /* by thread */
} comparison;

og_status og_collapse_refit(const og_collapse_request *request, const og_coding *coding,
                            const og_run *run, og_pool *pool, og_fit *fit, og_error *error) {
    og_ratings *view = OG_NEW(pool, og_ratings, 1);
    if (!view)
        return OG_NO_MEMORY(error);
    OG_TRY(og_coding_apply(coding, request->ratings, pool, view, error));
    og_model_options model = *request->model;
    model.n_element_anchors = model.n_threshold_anchors = 0;
    if (og_thresholds_fixed(request->fit))
        model.thresholds = NULL;
    og_fit_request wanted = {.conditional = true, .tolerance = 1e-3};
    return og_fit_estimate(view, &model, &wanted, run, pool, fit, error);
}

static void judge(const og_fit *fit, const og_categories *categories, og_collapsing *row) {
    for (uint32_t scale = 0; scale < fit->n_scales; scale++) {
        og_scale_view view;
        og_scale_view_init(&view, fit, categories, scale);
        for (og_guideline g = OG_FREQUENT; g < OG_GUIDELINES; g++)
            row->verdicts[g] =
                og_verdict_worse(row->verdicts[g], og_guideline_judge(&view, g).verdict);
    }
}

static og_status try_coding(const comparison *c, og_collapsing *row, og_pool *scratch,
                            og_error *error) {
    double score[OG_MAX_CATEGORIES];
    og_search_scores(&c->search, &row->merges, score);
    og_holdout_score held;
    OG_TRY(og_holdout_try(&c->holdout, score, scratch, &held, error));
    row->holdout_r2 = held.r2;
    row->holdout_change = held.change;
    row->holdout_se = held.se;

    og_fit fit;
    og_facet_row persons;
    og_categories categories;
    OG_TRY(og_collapse_refit(c->request, &row->merges, &c->nested, scratch, &fit, error));
    OG_TRY(og_persons_summarise(&fit, &persons, error));
    OG_TRY(og_categories_tabulate(&fit, NULL, &c->nested, scratch, &categories, error));
    row->estimated = fit.n_used > 0;
    row->reliability = persons.reliability;
    row->extreme_persons = persons.extreme;
    judge(&fit, &categories, row);
    for (og_guideline g = OG_FREQUENT; c->request->reversed && g < OG_GUIDELINES; g++)
        row->verdicts[g] = OG_CANNOT_TELL;
    return OG_OK;
}

static void coding_task(void *context, size_t index, size_t thread) {
    const comparison *c = context;
    outcome *own = &c->outcomes[thread];
    og_pool scratch = {0};
    if (own->status == OG_OK)
        own->status = try_coding(c, &c->batch[index], &scratch, &own->error);
    og_pool_free(&scratch);
}

static og_status try_codings(comparison *c, const og_run *run, const og_collapse *collapse,
                             og_pool *scratch, og_error *error) {
    size_t threads = og_run_threads(run);
    size_t batch = threads * (1 + RATINGS_PER_BATCH / (c->holdout.ratings->count + 20000));
    c->outcomes = OG_NEW(scratch, outcome, threads);
    if (!c->outcomes)
        return OG_NO_MEMORY(error);
    for (size_t done = 0; done < collapse->count; done += batch) {
        OG_TRY(og_run_tick(run, "Refitting merged categories", done, collapse->count, error));
        size_t left = collapse->count - done;
        c->batch = collapse->rows + done;
        og_run_tasks(run, left < batch ? left : batch, coding_task, c);
        for (size_t thread = 0; thread < threads; thread++)
            if (c->outcomes[thread].status != OG_OK) {
                og_error_set(error, "%s", c->outcomes[thread].error.message);
                return c->outcomes[thread].status;
            }
    }
    return OG_OK;
}

static bool meets_essentials(const og_collapsing *row) {
    for (og_guideline g = OG_FREQUENT; g < OG_GUIDELINES; g++)
        if (OG_ESSENTIAL >> g & 1 && row->verdicts[g] != OG_MET)
            return false;
    return true;
}

static void recommend(og_collapse *collapse) {
    og_collapsing *best = collapse->rows, *end = collapse->rows + collapse->count;
    for (og_collapsing *row = best + 1; row < end && best == collapse->rows; row++) {
        bool better = row->support > 0 && row->holdout_change >= -row->holdout_se;
        if (row->estimated && (better || !best->estimated))
            best = row;
    }
    if (!best->estimated)
        return;
    best->recommended = true;
    collapse->recommended = best;
    for (const og_collapsing *row = collapse->rows + 1; row < end && !collapse->repair; row++)
        if (!meets_essentials(best) && meets_essentials(row))
            collapse->repair = row;
}

/* Moves those worth a refit to the front and gives their number. After a guided search they are
 * the best supported, and the best of each size that a user might want. */
static size_t shortlist(og_candidate *candidates, size_t count, bool brief, bool exhaustive) {
    if (brief || exhaustive)
        return brief && count > BRIEF_REFITS ? BRIEF_REFITS : count;
    bool seen[OG_MAX_CATEGORIES + 1] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = og_coding_size(&candidates[i].coding);
        if (i < GUIDED_REFITS || (!seen[size] && size <= MOST_PRACTICAL))
            candidates[kept++] = candidates[i];
        seen[size] = true;
    }
    return kept;
}

static og_status compare(const og_collapse_request *request, const og_run *run, og_pool *pool,
                         og_pool *scratch, og_collapse *collapse, og_error *error) {
    const og_ratings *ratings = request->ratings;
    og_bands bands = {.n_categories = ratings->n_categories};
    uint32_t most = request->brief ? MOST_EXHAUSTIVE_BRIEF : MOST_EXHAUSTIVE;
    comparison c = {.request = request, .nested = og_run_nested(run)};
    c.search = (og_search){ratings, &bands, request->pivots, request->model->empty == OG_EMPTY_DROP,
                           ratings->n_categories <= most};
    double score[OG_MAX_CATEGORIES];
    og_search_scores(&c.search, &(og_coding){.n_categories = ratings->n_categories}, score);
    OG_TRY(og_holdout_prepare(ratings, score, scratch, &c.holdout, error));
    OG_TRY(og_bands_count(&c.holdout, request->fit->n_scales == 1, scratch, &bands, error));

    og_candidate *candidates = NULL;
    size_t found = 0;
    OG_TRY(og_search_run(&c.search, run, scratch, &candidates, &found, error));
    collapse->count = shortlist(candidates, found, request->brief, c.search.exhaustive);
    collapse->exhaustive = c.search.exhaustive && collapse->count == found;
    collapse->rows = OG_NEW(pool, og_collapsing, collapse->count);
    if (!collapse->rows)
        return OG_NO_MEMORY(error);
    for (size_t i = 0; i < collapse->count; i++) {
        const og_coding *merges = &candidates[i].coding;
        collapse->rows[i] =
            (og_collapsing){.merges = *merges,
                            .coding = og_coding_list(merges, NULL, ratings, pool),
                            .categories = og_coding_size(merges),
                            .support = bands.n_bands > 1 ? candidates[i].support : NAN};
    }
    OG_TRY(try_codings(&c, run, collapse, scratch, error));
    if (!request->reversed && !isnan(collapse->rows[0].holdout_se))
        recommend(collapse);
    return og_pool_check(pool, error);
}

og_status og_collapse_compare(const og_collapse_request *request, const og_run *run, og_pool *pool,
                              og_collapse *collapse, og_error *error) {
    *collapse = (og_collapse){0};
    og_pool scratch = {0};
    og_status status = compare(request, run, pool, &scratch, collapse, error);
    og_pool_free(&scratch);
    return status;
}
