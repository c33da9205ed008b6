#include "rasch/empirical.h"

#include <math.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "rasch/sweep.h"

enum { LEAST_BINS = 8, MOST_BINS = 32, MOST_CANDIDATES = 2000 };

double og_scale_code(const og_fit *fit, const og_scale *scale, double score) {
    score = fmin(fmax(score, 0), scale->steps);
    uint32_t below = (uint32_t)fmin(score, scale->steps - 1);
    double low = fit->ratings->codes[scale->category_of[below]].category;
    double high = fit->ratings->codes[scale->category_of[below + 1]].category;
    return low + (score - below) * (high - low);
}

/* The lanes of a bin's sums. */
enum { COUNT, ETA, SCORE, SQUARE };

typedef struct {
    double start, width;
    size_t count;
} binning;

/* Bins of a round width that cover every used person against every used cell. */
static binning choose_bins(const og_fit *fit) {
    const og_ratings *ratings = fit->ratings;
    double low = INFINITY, high = -INFINITY, easiest = INFINITY, hardest = -INFINITY;
    for (uint32_t p = 0; p < ratings->facets[OG_PERSON].count; p++)
        if (og_state_used(fit->state[OG_PERSON][p])) {
            double measure = fit->measure[OG_PERSON][p];
            low = measure < low ? measure : low;
            high = measure > high ? measure : high;
        }
    for (uint32_t c = 0; c < ratings->n_cells; c++)
        if (fit->cell_used[c]) {
            easiest = fmin(easiest, fit->cell_measure[c]);
            hardest = fmax(hardest, fit->cell_measure[c]);
        }
    low -= hardest;
    high -= easiest;
    double wanted = fmin(fmax(sqrt((double)fit->n_used / fit->n_scales), LEAST_BINS), MOST_BINS);
    double width = exp2(ceil(log2(fmax((high - low) / wanted, 1e-3))));
    /* Bins are centred on multiples of the width, so that an eta of 0 is on no edge. */
    double start = (floor(low / width) - 0.5) * width;
    return (binning){start, width, (size_t)((high - start) / width) + 2};
}

OG_KERNEL static void sum_bins(const og_sweep_block *block, const void *context) {
    const binning *bins = context;
    const og_chunks *chunks = block->chunks;
    for (size_t g = block->first; g < block->end; g++) {
        const og_group *group = &block->groups->all[g];
        const og_design *design = &block->groups->designs[group->design];
        for (size_t j = 0, n = design->n_entries; j < n; j++) {
            const uint8_t *scores = block->groups->scores[g] + j * OG_LANES;
            og_lanes score, sum = {0}, squares = {0};
            for (size_t m = 0; m < group->size; m++) {
                og_scores_load(scores + m * n * OG_LANES, &score);
                sum += score;
                squares += score * score;
            }
            size_t chunk = OG_ENTRY_CHUNK(design->entries[j]);
            og_lanes eta = group->measure - chunks->measure[chunk];
            og_lanes place = (eta - bins->start) * (1 / bins->width);
            for (unsigned lanes = design->entries[j] % (1 << OG_LANES); lanes; lanes &= lanes - 1) {
                int lane = __builtin_ctz(lanes);
                size_t scale =
                    chunks->cell_scale[chunks->cell_of_slot[chunk * OG_LANES + (size_t)lane]];
                block->sums[scale * bins->count + (size_t)(int)place[lane]] +=
                    (og_lanes){group->size, group->size * eta[lane], sum[lane], squares[lane]};
            }
        }
    }
}

static og_ogive_bin describe_bin(const og_fit *fit, uint32_t s, double from, double to,
                                 const og_lanes *sums) {
    const og_scale *scale = &fit->scales[s];
    double n = (*sums)[COUNT], eta = (*sums)[ETA] / n, mean = (*sums)[SCORE] / n;
    double expected = og_curve_at(scale->cumulative, scale->steps, eta, NULL).expected;
    og_ogive_bin bin = {scale->name,
                        s,
                        (size_t)n,
                        from,
                        to,
                        eta,
                        og_scale_code(fit, scale, mean),
                        NAN,
                        NAN,
                        og_scale_code(fit, scale, expected)};
    double squares = (*sums)[SQUARE] - (*sums)[SCORE] * mean;
    if (squares > 1e-6) {
        double margin = og_t_critical(0.025, n - 1) * sqrt(squares / (n * (n - 1)));
        bin.low = og_scale_code(fit, scale, mean - margin);
        bin.high = og_scale_code(fit, scale, mean + margin);
    }
    return bin;
}

static og_status fill_bins(const og_fit *fit, binning grid, const og_run *run, og_pool *scratch,
                           og_ogive_bin *bins, size_t *count, og_error *error) {
    OG_TRY(og_run_tick(run, "Preparing figures", 0, 0, error));
    size_t all = fit->n_scales * grid.count;
    og_sweep sweep = og_sweep_of_ratings(fit, run, scratch);
    OG_TRY(og_pool_check(scratch, error));
    const og_lanes *sums = og_sweep_run(&sweep, fit->groups->count, all, sum_bins, &grid);
    if (!sums)
        return OG_NO_MEMORY(error);
    for (size_t i = 0; i < all; i++) {
        double from = grid.start + (double)(i % grid.count) * grid.width;
        if (sums[i][COUNT] > 0)
            bins[(*count)++] =
                describe_bin(fit, (uint32_t)(i / grid.count), from, from + grid.width, sums + i);
    }
    return OG_OK;
}

og_status og_ogive_observe(const og_fit *fit, const og_run *run, og_pool *pool, og_ogive_bin **bins,
                           size_t *count, og_error *error) {
    *count = 0;
    binning grid = fit->n_used > 0 ? choose_bins(fit) : (binning){0};
    *bins = OG_NEW(pool, og_ogive_bin, fit->n_scales * grid.count + 1);
    if (!*bins)
        return OG_NO_MEMORY(error);
    og_pool scratch = {0};
    og_status status =
        fit->n_used > 0 ? fill_bins(fit, grid, run, &scratch, *bins, count, error) : OG_OK;
    og_pool_free(&scratch);
    return status;
}

/* ---- The scalogram ---- */

typedef struct {
    double key;
    size_t index;
} ranked;

static int compare_falling(const void *a, const void *b) {
    const ranked *first = a, *second = b;
    if (first->key != second->key)
        return first->key > second->key ? -1 : 1;
    return (first->index > second->index) - (first->index < second->index);
}

/* Place `index` of `count`, on a line of `places`. */
static size_t spread(size_t index, size_t count, size_t places) {
    return count < 2 ? places / 2 : (index * (places - 1) + (count - 1) / 2) / (count - 1);
}

static void add_row(const og_fit *fit, uint32_t person, ranked *order, og_scalogram *scalogram) {
    const og_ratings *ratings = fit->ratings;
    size_t count = 0;
    for (size_t i = ratings->person_start[person]; i < ratings->person_start[person + 1]; i++)
        if (fit->cell_used[ratings->cell[i]])
            order[count++] =
                (ranked){fit->measure[OG_PERSON][person] - fit->cell_measure[ratings->cell[i]], i};
    qsort(order, count, sizeof *order, compare_falling);
    size_t shown = count < scalogram->columns ? count : scalogram->columns;
    for (size_t j = 0; j < shown; j++) {
        ranked rating = order[spread(j, shown, count)];
        const og_scale *scale = &fit->scales[fit->cell_scale[ratings->cell[rating.index]]];
        double expected = og_curve_at(scale->cumulative, scale->steps, rating.key, NULL).expected;
        scalogram->entries[scalogram->count++] = (og_scalogram_entry){
            scalogram->rows, (uint32_t)spread(j, shown, scalogram->columns),
            ratings->category[rating.index], scale->category_of[(int)(expected + 0.5 + 1e-7)]};
    }
    scalogram->rows++;
}

og_scalogram og_scalogram_excerpt(const og_fit *fit, uint32_t most, og_pool *pool) {
    og_scalogram scalogram = {.columns = fit->longest < most ? (uint32_t)fit->longest : most};
    scalogram.entries = OG_NEW(pool, og_scalogram_entry, ((size_t)most * most));
    ranked *persons = OG_NEW(pool, ranked, MOST_CANDIDATES);
    ranked *order = OG_NEW(pool, ranked, fit->longest);
    if (!scalogram.entries || !persons || !order)
        return (og_scalogram){0};
    uint32_t n_persons = fit->ratings->facets[OG_PERSON].count;
    for (uint32_t p = 0; p < n_persons; p++)
        scalogram.persons += og_state_used(fit->state[OG_PERSON][p]);
    size_t count = 0, stride = scalogram.persons / MOST_CANDIDATES + 1;
    for (size_t p = 0, seen = 0; p < n_persons; p++)
        if (og_state_used(fit->state[OG_PERSON][p]) && seen++ % stride == 0)
            persons[count++] = (ranked){fit->measure[OG_PERSON][p], p};
    qsort(persons, count, sizeof *persons, compare_falling);
    size_t rows = count < most ? count : most;
    for (size_t row = 0; row < rows; row++)
        add_row(fit, (uint32_t)persons[spread(row, rows, count)].index, order, &scalogram);
    return scalogram;
}
