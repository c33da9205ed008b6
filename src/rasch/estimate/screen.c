#include "rasch/estimate/screen.h"

#include <math.h>
#include <string.h>

#include "rasch/estimate/scales.h"

typedef struct {
    const og_ratings *ratings;
    uint32_t *counts;
    size_t blocks, stride; /* the stride keeps blocks off each other's cache lines */
} counting;

static void count_block(void *context, size_t block, size_t thread) {
    (void)thread;
    const counting *job = context;
    const uint32_t *cell = job->ratings->cell;
    const uint8_t *category = job->ratings->category;
    size_t width = job->ratings->n_categories, count = job->ratings->count;
    uint32_t *counts = job->counts + block * job->stride;
    size_t end = og_block_start(count, job->blocks, block + 1);
    for (size_t i = og_block_start(count, job->blocks, block); i < end; i++)
        counts[cell[i] * width + category[i]]++;
}

uint32_t *og_screen_count(const og_ratings *ratings, const og_run *run, og_pool *pool) {
    size_t size = (size_t)ratings->n_cells * ratings->n_categories;
    counting job = {ratings, NULL, og_block_count(ratings->count, 200000 + 4 * size), size + 32};
    job.counts = OG_NEW(pool, uint32_t, (job.blocks * job.stride));
    if (!job.counts)
        return NULL;
    og_run_tasks(run, job.blocks, count_block, &job);
    for (size_t block = 1; block < job.blocks; block++)
        for (size_t i = 0; i < size; i++)
            job.counts[i] += job.counts[block * job.stride + i];
    return job.counts;
}

/* What an element's ratings show, as bits. With both it is not extreme. */
enum { ABOVE_LOWEST = 1, BELOW_HIGHEST = 2, INSIDE = 3 };

static unsigned side_of(const og_scale *scale, uint32_t category) {
    uint32_t score = scale->score_of[category];
    return (score > 0 ? ABOVE_LOWEST : 0) | (score < scale->steps ? BELOW_HIGHEST : 0);
}

static uint8_t state_of(unsigned sides) {
    static const uint8_t states[] = {OG_UNMEASURED, OG_MAXIMUM, OG_MINIMUM, OG_ESTIMATED};
    return states[sides];
}

static bool elements_used(const og_fit *fit, uint32_t cell) {
    for (uint32_t f = 1; f < fit->ratings->n_facets; f++)
        if (!og_state_used(fit->state[f][fit->ratings->facets[f].of_cell[cell]]))
            return false;
    return true;
}

/* Lays each scale over the ratings still in use, and says which cells those are. */
static void settle_scales(og_fit *fit, const uint32_t *counts, double *by_scale, bool drop_empty,
                          uint32_t degree) {
    size_t n = fit->ratings->n_categories;
    memset(by_scale, 0, fit->n_scales * n * sizeof *by_scale);
    for (uint32_t c = 0; c < fit->ratings->n_cells; c++) {
        fit->cell_used[c] = false;
        for (size_t k = 0, end = elements_used(fit, c) ? n : 0; k < end; k++) {
            by_scale[fit->cell_scale[c] * n + k] += counts[c * n + k];
            fit->cell_used[c] |= counts[c * n + k] > 0;
        }
    }
    fit->width = 1;
    for (uint32_t s = 0; s < fit->n_scales; s++) {
        og_scale *scale = &fit->scales[s];
        if (scale->state == OG_ESTIMATED)
            og_scale_lay_out(scale, by_scale + s * n, (uint32_t)n, drop_empty, degree);
        if (scale->state == OG_ESTIMATED && scale->steps == 0)
            scale->state = OG_UNMEASURED;
        if (!og_state_used(scale->state))
            scale->steps = 0;
        fit->width = scale->steps < fit->width ? fit->width : scale->steps + 1;
    }
    fit->n_used = 0;
    for (uint32_t c = 0; c < fit->ratings->n_cells; c++) {
        fit->cell_used[c] &= fit->scales[fit->cell_scale[c]].steps > 0;
        for (size_t k = 0; fit->cell_used[c] && k < n; k++)
            fit->n_used += counts[c * n + k];
    }
}

static bool screen_facet(og_fit *fit, uint32_t f, const uint32_t *counts, uint8_t *sides) {
    const og_facet *facet = &fit->ratings->facets[f];
    size_t n = fit->ratings->n_categories;
    memset(sides, 0, facet->count);
    for (uint32_t c = 0; c < fit->ratings->n_cells; c++)
        for (uint32_t k = 0; fit->cell_used[c] && k < n; k++)
            if (counts[c * n + k] > 0)
                sides[facet->of_cell[c]] |= (uint8_t)side_of(&fit->scales[fit->cell_scale[c]], k);
    bool changed = false;
    for (uint32_t e = 0; e < facet->count; e++)
        if (fit->state[f][e] == OG_ESTIMATED && sides[e] != INSIDE) {
            fit->state[f][e] = state_of(sides[e]);
            changed = true;
        }
    return changed;
}

static bool screen_persons(og_fit *fit, uint32_t *counts) {
    const og_ratings *ratings = fit->ratings;
    bool changed = false;
    for (uint32_t p = 0; p < ratings->facets[OG_PERSON].count; p++) {
        if (fit->state[OG_PERSON][p] != OG_ESTIMATED)
            continue;
        size_t first = ratings->person_start[p], end = ratings->person_start[p + 1];
        unsigned sides = 0;
        for (size_t i = first; i < end && sides != INSIDE; i++) {
            uint32_t cell = ratings->cell[i];
            if (fit->cell_used[cell])
                sides |= side_of(&fit->scales[fit->cell_scale[cell]], ratings->category[i]);
        }
        if (sides == INSIDE)
            continue;
        fit->state[OG_PERSON][p] = state_of(sides);
        for (size_t i = first; i < end; i++)
            counts[(size_t)ratings->cell[i] * ratings->n_categories + ratings->category[i]]--;
        changed = true;
    }
    return changed;
}

/* Screening only takes cells and steps away, so while this stays the same, so do they. */
static size_t count_cells_and_steps(const og_fit *fit) {
    size_t count = 0;
    for (uint32_t c = 0; c < fit->ratings->n_cells; c++)
        count += fit->cell_used[c];
    for (uint32_t s = 0; s < fit->n_scales; s++)
        count += fit->scales[s].steps;
    return count;
}

og_status og_screen(og_fit *fit, const og_model_options *options, uint32_t *counts,
                    og_error *error) {
    uint32_t degree = 0;
    OG_TRY(og_scales_degree(options, &degree, error));
    og_pool scratch = {0};
    double *by_scale = OG_NEW(&scratch, double, (size_t)fit->n_scales * fit->ratings->n_categories);
    uint8_t *sides = OG_NEW(&scratch, uint8_t, fit->ratings->n_cells);
    og_status status = og_pool_check(&scratch, error);
    size_t before = SIZE_MAX;
    /* Each round judges every facet on the same ratings, so their order does not matter. */
    for (bool changed = by_scale && sides; changed;) {
        settle_scales(fit, counts, by_scale, options->empty == OG_EMPTY_DROP, degree);
        changed = false;
        for (uint32_t f = 1; f < fit->ratings->n_facets; f++)
            changed |= screen_facet(fit, f, counts, sides);
        size_t left = count_cells_and_steps(fit);
        changed |= left != before && screen_persons(fit, counts);
        before = left;
    }
    og_pool_free(&scratch);
    return status;
}
