#include "diagnose/guidelines/unexpected.h"

#include <math.h>
#include <stdlib.h>

#include "rasch/sweep.h"

static int by_size(const void *left, const void *right) {
    const og_surprise *a = left, *b = right;
    if (fabs(a->z) != fabs(b->z))
        return fabs(a->z) > fabs(b->z) ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

typedef struct {
    og_pool pool;
    og_surprise *rows;
    size_t count, capacity;
} list;

typedef struct {
    const og_fit *fit;
    double least_square;
    list *lists; /* by thread */
} search;

/* Where a person's rating in one lane of entry j stands among the ratings. */
static size_t rating_index(const og_fit *fit, uint32_t person, const og_design *design, size_t j,
                           size_t lane, uint32_t cell) {
    const og_ratings *ratings = fit->ratings;
    size_t index = ratings->person_start[person], last = ratings->person_start[person + 1] - 1;
    for (size_t end = last; index < end;) {
        size_t middle = index + (end - index) / 2;
        if (ratings->cell[middle] < cell)
            index = middle + 1;
        else
            end = middle;
    }
    bool repeated = index < last && ratings->cell[index + 1] == cell;
    for (size_t before = 0; repeated && before < j; before++)
        index += OG_ENTRY_CHUNK(design->entries[before]) == OG_ENTRY_CHUNK(design->entries[j]) &&
                 OG_ENTRY_HAS(design->entries[before], lane);
    return index;
}

static void add_surprise(const og_sweep_block *block, const search *job, const og_design *design,
                         uint32_t person, size_t j, size_t lane) {
    const og_fit *fit = job->fit;
    const og_ratings *ratings = fit->ratings;
    const og_design_curves *curves = block->curves;
    uint32_t cell = fit->chunks->cell_of_slot[OG_ENTRY_CHUNK(design->entries[j]) * OG_LANES + lane];
    size_t index = rating_index(fit, person, design, j, lane, cell);
    og_surprise row = {.index = index,
                       .element = {person},
                       .scale = fit->cell_scale[cell],
                       .category = ratings->category[index]};
    for (uint32_t facet = 1; facet < ratings->n_facets; facet++)
        row.element[facet] = ratings->facets[facet].of_cell[cell];
    const og_scale *scale = &fit->scales[row.scale];
    row.z = (scale->score_of[row.category] - curves->expected[j][lane]) /
            sqrt(curves->variance[j][lane]);
    row.observed = ratings->codes[row.category].category;
    for (uint32_t k = 0; k <= scale->steps; k++)
        row.expected += curves->probability[j * fit->width + k][lane] *
                        ratings->codes[scale->category_of[k]].category;
    list *own = &job->lists[block->thread];
    og_surprise *rows =
        og_pool_reserve(&own->pool, own->rows, &own->capacity, own->count + 1, sizeof *rows);
    if (rows)
        (own->rows = rows)[own->count++] = row;
}

/* Also sums z^2 by chunk and score. */
OG_KERNEL static void search_block(const og_sweep_block *block, const void *context) {
    const search *job = context;
    size_t width = block->chunks->width;
    const og_groups *groups = block->groups;
    const og_lanes *expected = block->curves->expected, *variance = block->curves->variance;
    for (size_t g = block->first; g < block->end; g++) {
        const og_group *group = &groups->all[g];
        const og_design *design = &groups->designs[group->design];
        const uint8_t *scores = groups->scores[g];
        og_design_evaluate(block->chunks, design, group->measure, block->curves);
        for (size_t m = group->first_member; m < group->first_member + group->size; m++)
            for (size_t j = 0, n = design->n_entries; j < n; j++, scores += OG_LANES) {
                uint32_t entry = design->entries[j];
                og_lanes score, *sums = block->sums + OG_ENTRY_CHUNK(entry) * width;
                og_scores_load(scores, &score);
                og_lanes residual = (score - expected[j]) * OG_ENTRY_MASK(entry);
                og_lanes square = residual * residual / variance[j];
                for (size_t lane = 0; lane < OG_LANES; lane++)
                    sums[scores[lane]][lane] += square[lane];
                og_lane_bits large = square >= job->least_square;
                if (OG_LANE_SUM(large) == 0)
                    continue;
                for (size_t lane = 0; lane < OG_LANES; lane++)
                    if (large[lane] && OG_ENTRY_HAS(entry, lane))
                        add_surprise(block, job, design, groups->members[m], j, lane);
            }
    }
}

static og_status share_outfit(const og_fit *fit, const og_lanes *sums, og_pool *scratch,
                              og_unexpected *unexpected, og_error *error) {
    double *squares = OG_NEW(scratch, double, (size_t)fit->n_scales * fit->width);
    if (!squares)
        return OG_NO_MEMORY(error);
    for (size_t c = 0; c < fit->ratings->n_cells; c++)
        for (size_t k = 0; k < fit->width; k++)
            squares[(size_t)fit->cell_scale[c] * fit->width + k] +=
                OG_SLOT(sums, fit->chunks->slot_of_cell[c], fit->width, k);
    for (og_surprise *row = unexpected->rows; row < unexpected->rows + unexpected->count; row++)
        row->outfit_share = 100 * row->z * row->z /
                            squares[(size_t)row->scale * fit->width +
                                    fit->scales[row->scale].score_of[row->category]];
    return OG_OK;
}

/* Empties the lists. */
static og_status join_lists(list *lists, size_t count, og_pool *pool, og_unexpected *unexpected,
                            og_error *error) {
    size_t total = 0;
    bool failed = false;
    for (size_t i = 0; i < count; i++) {
        total += lists[i].count;
        failed |= lists[i].pool.failed;
    }
    og_surprise *rows = OG_NEW(pool, og_surprise, total);
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; rows && at < lists[i].count; at++)
            rows[unexpected->count++] = lists[i].rows[at];
        og_pool_free(&lists[i].pool);
    }
    unexpected->rows = rows;
    return rows && !failed ? OG_OK : OG_NO_MEMORY(error);
}

static og_status find(const og_fit *fit, double least, const og_run *run, og_pool *pool,
                      og_pool *scratch, og_unexpected *unexpected, og_error *error) {
    OG_TRY(og_run_tick(run, "Looking for unexpected ratings", 0, 0, error));
    og_sweep sweep = og_sweep_of_ratings(fit, run, scratch);
    search job = {fit, least * least, OG_NEW(scratch, list, og_sweep_threads(&sweep))};
    if (!job.lists || scratch->failed)
        return OG_NO_MEMORY(error);
    const og_lanes *sums = og_sweep_run(&sweep, fit->groups->count, fit->chunks->count * fit->width,
                                        search_block, &job);
    if (!sums)
        return OG_NO_MEMORY(error);
    OG_TRY(join_lists(job.lists, og_sweep_threads(&sweep), pool, unexpected, error));
    qsort(unexpected->rows, unexpected->count, sizeof *unexpected->rows, by_size);
    return share_outfit(fit, sums, scratch, unexpected, error);
}

og_status og_unexpected_find(const og_fit *fit, double least, const og_run *run, og_pool *pool,
                             og_unexpected *unexpected, og_error *error) {
    *unexpected = (og_unexpected){OG_NEW(pool, og_surprise, 1), 0};
    if (!unexpected->rows)
        return OG_NO_MEMORY(error);
    og_pool scratch = {0};
    og_status status =
        fit->n_used ? find(fit, least, run, pool, &scratch, unexpected, error) : OG_OK;
    og_pool_free(&scratch);
    return status;
}

/* NULL on failure. */
static bool *mark_omitted(og_unexpected *unexpected, const og_ratings *ratings, og_pool *scratch) {
    bool *omitted = OG_NEW(scratch, bool, ratings->count);
    size_t *in_cell = OG_NEW(scratch, size_t, ratings->n_cells), kept = 0;
    size_t *lost = OG_NEW(scratch, size_t, ratings->facets[OG_PERSON].count);
    if (!omitted || !in_cell || !lost)
        return NULL;
    for (size_t i = 0; i < ratings->count; i++)
        in_cell[ratings->cell[i]]++;
    for (size_t i = 0; i < unexpected->count; i++) {
        og_surprise row = unexpected->rows[i];
        uint32_t p = row.element[OG_PERSON], cell = ratings->cell[row.index];
        if (in_cell[cell] == 1 ||
            lost[p] + 1 == ratings->person_start[p + 1] - ratings->person_start[p])
            continue;
        in_cell[cell]--;
        lost[p]++;
        omitted[row.index] = true;
        unexpected->rows[kept++] = row;
    }
    unexpected->count = kept;
    return omitted;
}

static og_status copy_kept(const og_ratings *ratings, const bool *omitted, og_pool *pool,
                           og_ratings *view, og_error *error) {
    uint32_t persons = ratings->facets[OG_PERSON].count;
    *view = *ratings;
    view->count = 0;
    view->person_start = OG_NEW(pool, size_t, (size_t)persons + 1);
    view->cell = OG_NEW(pool, uint32_t, ratings->count);
    view->category = OG_NEW(pool, uint8_t, ratings->count);
    view->group = ratings->group ? OG_NEW(pool, uint32_t, ratings->count) : NULL;
    view->codes = og_pool_copy(pool, ratings->codes, ratings->n_categories, sizeof *view->codes);
    OG_TRY(og_pool_check(pool, error));
    for (uint32_t p = 0; p < persons; p++) {
        for (size_t i = ratings->person_start[p]; i < ratings->person_start[p + 1]; i++) {
            view->codes[ratings->category[i]].count -= omitted[i];
            if (omitted[i])
                continue;
            if (view->group)
                view->group[view->count] = ratings->group[i];
            view->cell[view->count] = ratings->cell[i];
            view->category[view->count++] = ratings->category[i];
        }
        view->person_start[p + 1] = view->count;
    }
    return OG_OK;
}

og_status og_unexpected_omit(og_unexpected *unexpected, const og_ratings *ratings, og_pool *pool,
                             og_ratings *view, og_error *error) {
    og_pool scratch = {0};
    const bool *omitted = mark_omitted(unexpected, ratings, &scratch);
    og_status status =
        omitted ? copy_kept(ratings, omitted, pool, view, error) : OG_NO_MEMORY(error);
    og_pool_free(&scratch);
    return status;
}
