/* The category table (Linacre 2002, Tables 1 to 3), over the used ratings. One sweep. */
#include <math.h>
#include <string.h>

#include "rasch/statistics.h"
#include "rasch/sweep.h"

/* An expected score of exactly a half rounds up, whatever its rounding error. */
#define ZONE_SLACK 1e-7

/* For each chunk and score, with d = k - E and z = d / sqrt(W): sums over the ratings observed
 * there, and the same weighted by their probability. */
enum { COUNT, ETA, ETA2, D2, Z2, Z4, IN_BOTH, IN_ZONE, P, P_ETA, P_D2, P_Z2, STEP_VARIANCE, SUMS };

enum { FEW_MEMBERS = 4 };

/* How many of a group's members have each score in one entry, whose scores lie `stride` apart. */
OG_INLINE void count_scores(const uint8_t *scores, size_t stride, uint32_t members,
                            const og_lanes *mask, og_lanes *observed, uint32_t width) {
    for (uint32_t k = 0; k < width; k++)
        observed[k] = og_lane_masks[0];
    for (uint32_t m = 0; members <= FEW_MEMBERS && m < members; m++) {
        og_lanes score;
        og_scores_load(scores + m * stride, &score);
        for (uint32_t k = 0; k < width; k++)
            observed[k] += (og_lanes)((score == (double)k) & (og_lane_bits)*mask);
    }
    for (uint32_t m = 0; members > FEW_MEMBERS && m < members; m++)
        for (size_t lane = 0; lane < OG_LANES; lane++)
            observed[scores[m * stride + lane]][lane] += (*mask)[lane];
}

OG_INLINE void add_chunk(og_lanes *restrict sums, const og_lanes *restrict observed,
                         const og_design_curves *curves, size_t j, const og_lanes *measure,
                         const og_lanes *members, uint32_t width) {
    const og_lanes *restrict probability = curves->probability + j * width;
    og_lanes expected = curves->expected[j], precision = 1 / curves->variance[j], above = {0};
    og_lanes eta = *measure, persons = *members;
    for (uint32_t k = width; k-- > 0;) {
        og_lanes *own = sums + (size_t)k * SUMS, p = probability[k];
        og_lanes seen = observed[k], due = persons * p, d = (double)k - expected;
        og_lanes d2 = d * d, z2 = d2 * precision;
        og_lane_bits in_zone = (d > ZONE_SLACK - 0.5) & (d <= ZONE_SLACK + 0.5);
        above += p;
        own[COUNT] += seen;
        own[ETA] += seen * eta;
        own[ETA2] += seen * eta * eta;
        own[D2] += seen * d2;
        own[Z2] += seen * z2;
        own[Z4] += seen * z2 * z2;
        own[IN_BOTH] += (og_lanes)(in_zone & (og_lane_bits)seen);
        own[IN_ZONE] += (og_lanes)(in_zone & (og_lane_bits)persons);
        own[P] += due;
        own[P_ETA] += due * eta;
        own[P_D2] += due * d2;
        own[P_Z2] += due * z2;
        own[STEP_VARIANCE] += persons * above * (1 - above);
    }
}

/* `stride` lies between chunks' sums, and is 0 when they all count towards one table. */
OG_INLINE void tabulate_groups(const og_sweep_block *block, size_t stride, uint32_t width) {
    for (size_t g = block->first; g < block->end; g++) {
        const og_group *group = &block->groups->all[g];
        const og_design *design = &block->groups->designs[group->design];
        og_design_evaluate(block->chunks, design, group->measure, block->curves);
        for (size_t j = 0; j < design->n_entries; j++) {
            size_t chunk = OG_ENTRY_CHUNK(design->entries[j]);
            og_lanes mask = OG_ENTRY_MASK(design->entries[j]), observed[OG_MAX_CATEGORIES];
            og_lanes eta = group->measure - block->chunks->measure[chunk];
            og_lanes persons = (double)group->size * mask;
            count_scores(block->groups->scores[g] + j * OG_LANES,
                         (size_t)design->n_entries * OG_LANES, group->size, &mask, observed, width);
            add_chunk(block->sums + chunk * stride, observed, block->curves, j, &eta, &persons,
                      width);
        }
    }
}

OG_KERNEL static void tabulate_block(const og_sweep_block *block, const void *stride) {
    OG_WITH_WIDTH(block->chunks->width, tabulate_groups(block, *(const size_t *)stride, width));
}

static double ratio(double top, double bottom) {
    return bottom > 0 ? top / bottom : NAN;
}

static void fill_counts(og_category_row *row, const double *sums) {
    double count = sums[COUNT], mean = ratio(sums[ETA], count);
    row->count = (size_t)count;
    row->in_both = (size_t)sums[IN_BOTH];
    row->in_zone = (size_t)sums[IN_ZONE];
    row->average_measure = mean;
    row->average_measure_se =
        sqrt(ratio(fmax(0, sums[ETA2] - count * mean * mean), count * (count - 1)));
    row->expected_measure = ratio(sums[P_ETA], sums[P]);
    if (count > 0) {
        row->infit_mnsq = ratio(sums[D2], sums[P_D2]);
        row->outfit_mnsq = ratio(sums[Z2], sums[P_Z2]);
        row->outfit_se = ratio(sqrt(sums[Z4]), sums[P_Z2]);
    }
    row->coherence_mc = 100 * ratio(sums[IN_BOTH], sums[IN_ZONE]);
    row->coherence_cm = 100 * ratio(sums[IN_BOTH], count);
    if (!isnan(row->threshold))
        row->threshold_se = ratio(1, sqrt(fmax(0, sums[STEP_VARIANCE])));
}

static void fill_locations(og_category_row *rows, const og_scale *scale) {
    const double *c = scale->cumulative;
    for (uint32_t k = 0, m = scale->steps; k <= m; k++) {
        og_category_row *row = &rows[scale->category_of[k]];
        row->score = k;
        row->threshold = og_curve_threshold(c, k);
        row->threshold_conditional =
            scale->conditional ? og_curve_threshold(scale->conditional, k) : NAN;
        row->category_measure = og_curve_locate(c, m, fmin(fmax(k, 0.25), m - 0.25));
        if (k == 0)
            continue;
        row->thurstone_threshold = og_curve_thurstone(c, m, k);
        row->zone_from = og_curve_locate(c, m, k - 0.5);
        rows[scale->category_of[k - 1]].zone_to = row->zone_from;
    }
}

static void start_rows(const og_fit *fit, og_category_row *rows) {
    for (uint32_t s = 0; s < fit->n_scales; s++)
        for (uint32_t k = 0; k < fit->ratings->n_categories; k++) {
            const og_code *code = &fit->ratings->codes[k];
            *rows++ = (og_category_row){
                .scale = fit->scales[s].name,
                .label = code->label,
                .category = code->category,
                .score = OG_NONE,
                .percent = NAN,
                .average_measure = NAN,
                .expected_measure = NAN,
                .infit_mnsq = NAN,
                .outfit_mnsq = NAN,
                .threshold = NAN,
                .threshold_se = NAN,
                .threshold_conditional = NAN,
                .thurstone_threshold = NAN,
                .zone_from = NAN,
                .zone_to = NAN,
                .category_measure = NAN,
                .coherence_mc = NAN,
                .coherence_cm = NAN,
                .average_measure_se = NAN,
                .outfit_se = NAN,
            };
        }
}

static og_status fill_estimated(const og_fit *fit, const bool *cells, const og_run *run,
                                og_pool *scratch, og_category_row *rows, og_error *error) {
    const og_chunks *chunks = fit->chunks;
    size_t size = (size_t)fit->width * SUMS;
    bool together = fit->n_scales == 1 && !cells;
    og_sweep sweep = og_sweep_of_ratings(fit, run, scratch);
    size_t stride = together ? 0 : size;
    double *by_scale = OG_NEW(scratch, double, (fit->n_scales * size));
    if (!by_scale || scratch->failed)
        return OG_NO_MEMORY(error);
    size_t n_chunks = together ? 1 : chunks->count;
    const og_lanes *sums =
        og_sweep_run(&sweep, fit->groups->count, n_chunks * size, tabulate_block, &stride);
    if (!sums)
        return OG_NO_MEMORY(error);
    for (size_t slot = 0; slot < n_chunks * OG_LANES; slot++) {
        uint32_t cell = chunks->cell_of_slot[slot];
        if (!together && (cell == OG_NONE || (cells && !cells[cell])))
            continue;
        for (size_t i = 0; i < size; i++)
            by_scale[(together ? 0 : fit->cell_scale[cell]) * size + i] +=
                OG_SLOT(sums, slot, size, i);
    }
    for (size_t s = 0; s < fit->n_scales; s++) {
        const og_scale *scale = &fit->scales[s];
        og_category_row *own = rows + s * fit->ratings->n_categories;
        if (scale->steps == 0)
            continue;
        fill_locations(own, scale);
        for (size_t k = 0; k <= scale->steps; k++)
            fill_counts(&own[scale->category_of[k]], by_scale + s * size + k * SUMS);
    }
    return OG_OK;
}

static void count_unestimated(const og_fit *fit, const bool *cells, og_category_row *rows) {
    const og_ratings *ratings = fit->ratings;
    bool any = false;
    for (uint32_t s = 0; s < fit->n_scales; s++)
        any |= fit->scales[s].steps == 0;
    for (size_t i = 0; any && i < ratings->count; i++) {
        size_t s = fit->cell_scale[ratings->cell[i]];
        if (fit->scales[s].steps == 0 && (!cells || cells[ratings->cell[i]]))
            rows[s * ratings->n_categories + ratings->category[i]].count++;
    }
}

og_status og_categories_tabulate(const og_fit *fit, const bool *cells, const og_run *run,
                                 og_pool *pool, og_categories *categories, og_error *error) {
    size_t n = fit->ratings->n_categories;
    og_category_row *rows = OG_NEW(pool, og_category_row, (fit->n_scales * n));
    if (!rows)
        return OG_NO_MEMORY(error);
    *categories = (og_categories){rows, fit->n_scales * n};
    start_rows(fit, rows);
    count_unestimated(fit, cells, rows);
    og_pool scratch = {0};
    og_status status =
        fit->n_used > 0 ? fill_estimated(fit, cells, run, &scratch, rows, error) : OG_OK;
    og_pool_free(&scratch);
    for (size_t s = 0; s < fit->n_scales; s++, rows += n) {
        size_t total = 0;
        for (size_t k = 0; k < n; k++)
            total += rows[k].count;
        for (size_t k = 0; k < n; k++)
            rows[k].percent = 100 * ratio((double)rows[k].count, (double)total);
    }
    return status;
}
