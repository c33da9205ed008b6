#include "rasch/statistics.h"

#include <math.h>

#include "base/numeric.h"
#include "rasch/describe/elements.h"
#include "rasch/sweep.h"

/* Running sums about the first measure, which keeps their digits. */
typedef struct {
    double count, origin, sum, squares, error_variance;
    double weight, weighted_sum, weighted_squares;
} spread;

static void add_measure(spread *sums, double measure, double information, double count) {
    if (sums->count == 0)
        sums->origin = measure;
    double distance = measure - sums->origin;
    sums->count += count;
    sums->sum += count * distance;
    sums->squares += count * distance * distance;
    sums->error_variance += count / information;
    sums->weight += count * information;
    sums->weighted_sum += count * information * distance;
    sums->weighted_squares += count * information * distance * distance;
}

/* Variances have the divisor N, as in Winsteps and Facets' "population" line. */
static og_facet_row summarise(const og_fit *fit, uint32_t f, const spread *sums) {
    og_facet_row row = {
        .facet = fit->ratings->facets[f].name,
        .measured = (uint32_t)sums->count,
        .df = OG_NONE,
        .mean = NAN,
        .sd = NAN,
        .rmse = NAN,
        .true_sd = NAN,
        .separation = NAN,
        .strata = NAN,
        .reliability = NAN,
        .fixed_chisq = NAN,
        .p = NAN,
    };
    for (uint32_t e = 0; e < fit->ratings->facets[f].count; e++)
        row.extreme += fit->state[f][e] == OG_MINIMUM || fit->state[f][e] == OG_MAXIMUM;
    if (sums->count == 0 || fit->n_subsets[f] > 1)
        return row;
    double mean = sums->sum / sums->count, error_variance = sums->error_variance / sums->count;
    double variance = fmax(0, sums->squares / sums->count - mean * mean);
    row.mean = fabs(sums->origin + mean) < 1e-12 ? 0 : sums->origin + mean;
    row.rmse = sqrt(error_variance);
    if (sums->count < 2)
        return row;
    row.sd = sqrt(variance);
    row.true_sd = sqrt(fmax(0, variance - error_variance));
    row.separation = row.true_sd / row.rmse;
    row.strata = (4 * row.separation + 1) / 3;
    row.reliability = 1 - 1 / (1 + row.separation * row.separation);
    row.fixed_chisq =
        fmax(0, sums->weighted_squares - sums->weighted_sum * sums->weighted_sum / sums->weight);
    row.df = row.measured - 1;
    row.p = og_chisq_tail(row.fixed_chisq, row.df);
    return row;
}

og_status og_persons_summarise(const og_fit *fit, og_facet_row *row, og_error *error) {
    spread sums = {0};
    og_pool scratch = {0};
    og_run run = {.threads = 1};
    og_sweep sweep = {0};
    if (fit->n_used > 0)
        sweep = og_sweep_new(fit->chunks, fit->groups, &run, &scratch);
    og_status status = og_pool_check(&scratch, error);
    for (size_t g = 0; status == OG_OK && sweep.curves && g < fit->groups->count; g++) {
        const og_group *group = &fit->groups->all[g];
        og_design_evaluate(fit->chunks, &fit->groups->designs[group->design], group->measure,
                           sweep.curves);
        add_measure(&sums, group->measure, sweep.curves->total.variance, group->size);
    }
    og_pool_free(&scratch);
    *row = summarise(fit, OG_PERSON, &sums);
    return status;
}

typedef struct {
    og_rasch *rasch;
    uint32_t facet;
    size_t blocks;
} starting;

/* In blocks, since touching a million fresh rows takes as long as filling them. */
static void start_rows(void *context, size_t block, size_t thread) {
    (void)thread;
    const starting *job = context;
    og_rasch *rasch = job->rasch;
    uint32_t f = job->facet;
    const og_fit *fit = &rasch->fit;
    const og_facet *facet = &fit->ratings->facets[f];
    bool shared = fit->disconnected && fit->n_subsets[f] == 1;
    size_t end = og_block_start(facet->count, job->blocks, block + 1);
    for (size_t e = og_block_start(facet->count, job->blocks, block); e < end; e++) {
        uint32_t subset = shared || fit->subset[f][e] == OG_NONE ? OG_NONE : fit->subset[f][e] + 1;
        uint8_t state = fit->state[f][e];
        rasch->elements[rasch->first_element[f] + e] = (og_element_row){
            .facet = facet->name,
            .element = facet->labels[e],
            .subset = subset,
            .measure = fit->measure[f][e],
            .status = state,
            .extreme = state == OG_MINIMUM || state == OG_MAXIMUM,
            .score = NAN,
            .observed_average = NAN,
            .fair_average = NAN,
            .se = NAN,
            .infit_mnsq = NAN,
            .infit_zstd = NAN,
            .outfit_mnsq = NAN,
            .outfit_zstd = NAN,
            .point_measure = NAN,
            .displacement = NAN,
        };
    }
}

static og_status describe_elements(og_rasch *rasch, const og_run *run, og_pool *scratch,
                                   og_error *error) {
    OG_TRY(og_elements_observe(rasch, run, scratch, error));
    if (rasch->fit.n_used == 0)
        return OG_OK;
    OG_TRY(og_run_tick(run, "Computing fit", 0, 0, error));
    OG_TRY(og_elements_fit(rasch, run, scratch, error));
    return og_elements_fair(rasch, run, scratch, error);
}

og_status og_rasch_describe(og_rasch *rasch, const og_run *run, og_pool *pool, og_error *error) {
    const og_fit *fit = &rasch->fit;
    uint32_t n_facets = fit->ratings->n_facets;
    rasch->first_element[0] = 0;
    for (uint32_t f = 0; f < n_facets; f++)
        rasch->first_element[f + 1] = rasch->first_element[f] + fit->ratings->facets[f].count;
    rasch->variance_explained = NAN;
    rasch->elements = OG_NEW(pool, og_element_row, rasch->first_element[n_facets]);
    rasch->cell_counts = OG_NEW(pool, double, fit->ratings->n_cells);
    if (!rasch->elements || !rasch->cell_counts)
        return OG_NO_MEMORY(error);
    for (uint32_t f = 0; f < n_facets; f++) {
        starting job = {rasch, f, og_block_count(fit->ratings->facets[f].count, 10000)};
        og_run_tasks(run, job.blocks, start_rows, &job);
    }
    OG_TRY(og_run_tick(run, "Computing fit", 0, 0, error));
    OG_TRY(og_categories_tabulate(fit, NULL, run, pool, &rasch->categories, error));
    og_pool scratch = {0};
    og_status status = describe_elements(rasch, run, &scratch, error);
    og_pool_free(&scratch);
    OG_TRY(status);
    for (uint32_t f = 0; f < n_facets; f++) {
        spread sums = {0};
        for (size_t i = rasch->first_element[f]; i < rasch->first_element[f + 1]; i++) {
            const og_element_row *row = &rasch->elements[i];
            if (!row->extreme && !isnan(row->se))
                add_measure(&sums, row->measure, 1 / (row->se * row->se), 1);
        }
        rasch->facets[f] = summarise(fit, f, &sums);
    }
    return OG_OK;
}
