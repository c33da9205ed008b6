#include "diagnose/residuals/contrasts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "diagnose/residuals/pair_sums.h"

enum { FEWEST_ROWS = 10 };
/* Christensen, Makransky and Horton (2017): Q3 this far above the mean is rare by chance. */
static const double notable_q3 = 0.2;

/* For i < j. NaN on too few rows, or when a column is constant on them. */
static double correlation(const og_pair_sums *sums, size_t i, size_t j) {
    double count = og_sum_beside(sums, OG_SUM_COUNT, j, i);
    double x = og_sum_beside(sums, OG_SUM_Z, i, j), y = og_sum_beside(sums, OG_SUM_Z, j, i);
    double xx = og_sum_beside(sums, OG_SUM_SQUARES, i, j) - x * x / count;
    double yy = og_sum_beside(sums, OG_SUM_SQUARES, j, i) - y * y / count;
    if (count < FEWEST_ROWS || xx < 1e-9 || yy < 1e-9)
        return NAN;
    return fmax(-1,
                fmin(1, (sums->products[i * sums->stride + j] - x * y / count) / sqrt(xx * yy)));
}

static int compare_pairs(const void *a, const void *b) {
    const og_dependent_pair *first = a, *second = b;
    if (first->q3 != second->q3)
        return first->q3 < second->q3 ? 1 : -1;
    int order = strcmp(first->item_a, second->item_a);
    return order ? order : strcmp(first->item_b, second->item_b);
}

static og_status rank_pairs(og_dependent_pair *pairs, size_t count, og_pool *pool,
                            og_contrasts *contrasts, og_error *error) {
    double mean = 0, critical = og_normal_critical(0.05 / (double)count);
    for (size_t i = 0; i < count; i++)
        mean += pairs[i].q3 / (double)count;
    for (og_dependent_pair *pair = pairs; pair < pairs + count; pair++) {
        pair->q3_star = pair->q3 - mean;
        pair->flagged = pair->q3_star > notable_q3 && pair->q3 > 0 &&
                        (atanh(pair->q3) - atanh(mean)) * sqrt((double)pair->count - 3) > critical;
        contrasts->n_flagged += pair->flagged;
    }
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    contrasts->n_pairs = count < OG_MOST_DEPENDENT_PAIRS ? count : OG_MOST_DEPENDENT_PAIRS;
    contrasts->pairs = og_pool_copy(pool, pairs, contrasts->n_pairs, sizeof *pairs);
    return og_pool_check(pool, error);
}

static og_status decompose(double *matrix, size_t n, double rows, og_pool *scratch,
                           og_contrasts *contrasts, og_error *error) {
    size_t wanted = n - 1 < OG_MOST_CONTRASTS ? n - 1 : OG_MOST_CONTRASTS, largest = 0;
    double *vectors = OG_NEW(scratch, double, wanted *n);
    OG_TRY(og_pool_check(scratch, error));
    OG_TRY(og_symmetric_eigen(matrix, n, wanted, contrasts->eigenvalues, vectors, error));
    contrasts->n_contrasts = (uint32_t)wanted;
    /* The Marchenko-Pastur edge, raised because fitting each person takes one dimension away. */
    contrasts->chance = pow(1 + sqrt((double)n / rows), 2) * (double)n / ((double)n - 1);
    for (size_t i = 1; i < n; i++)
        largest = fabs(vectors[i]) > fabs(vectors[largest]) ? i : largest;
    double scale = copysign(sqrt(contrasts->eigenvalues[0]), vectors[largest]);
    for (size_t i = 0; i < n; i++)
        contrasts->loadings[i].loading = scale * vectors[i];
    return OG_OK;
}

static double ratings_per_person(const og_fit *fit) {
    return (double)fit->ratings->count / fit->ratings->facets[OG_PERSON].count;
}

static og_status correlate(const og_fit *fit, const og_pair_sums *sums, og_pool *scratch,
                           og_pool *pool, og_contrasts *contrasts, og_error *error) {
    size_t n = contrasts->n_columns, all_pairs = n * (n - 1) / 2, count = 0;
    double *matrix = OG_NEW(scratch, double, n *n), inverse_rows = 0;
    og_dependent_pair *pairs = OG_NEW(scratch, og_dependent_pair, all_pairs);
    OG_TRY(og_pool_check(scratch, error));
    for (size_t i = 0; i < n; i++) {
        matrix[i * n + i] = 1;
        for (size_t j = i + 1; j < n; j++) {
            double q3 = correlation(sums, i, j), rows = og_sum_beside(sums, OG_SUM_COUNT, j, i);
            if (isnan(q3))
                continue;
            matrix[i * n + j] = matrix[j * n + i] = q3;
            inverse_rows += 1 / rows;
            pairs[count++] = (og_dependent_pair){contrasts->loadings[i].item,
                                                 contrasts->loadings[j].item,
                                                 (size_t)rows,
                                                 q3,
                                                 NAN,
                                                 false};
        }
    }
    if (count == 0)
        return OG_OK;
    OG_TRY(rank_pairs(pairs, count, pool, contrasts, error));
    /* With few columns to a row, the correlations only mirror the fitting of each person. */
    if (10 * count < 9 * all_pairs || 4 * ratings_per_person(fit) < (double)n)
        return OG_OK;
    return decompose(matrix, n, (double)count / inverse_rows, scratch, contrasts, error);
}

static og_status find(const og_fit *fit, const og_run *run, og_pool *scratch, og_pool *pool,
                      og_contrasts *contrasts, og_error *error) {
    const og_facet *facet = &fit->ratings->facets[contrasts->facet];
    uint32_t *column = OG_NEW(scratch, uint32_t, facet->count), n = 0;
    contrasts->loadings = OG_NEW(pool, og_loading, facet->count);
    OG_TRY(og_pool_check(scratch, error));
    OG_TRY(og_pool_check(pool, error));
    for (uint32_t e = 0; e < facet->count; e++) {
        bool used = fit->n_used > 0 && og_state_used(fit->state[contrasts->facet][e]);
        column[e] = used ? n : OG_NONE;
        if (used)
            contrasts->loadings[n++] =
                (og_loading){facet->labels[e], fit->measure[contrasts->facet][e], NAN};
    }
    contrasts->n_columns = n;
    contrasts->too_wide = n > OG_MOST_CONTRAST_COLUMNS;
    if (n < 3 || fit->longest < 3 || contrasts->too_wide)
        return OG_OK;
    og_pair_sums sums;
    OG_TRY(og_pair_sums_find(fit, contrasts->facet, column, n, run, scratch, &sums, error));
    contrasts->persons = sums.persons;
    contrasts->sampled = sums.sampled;
    return correlate(fit, &sums, scratch, pool, contrasts, error);
}

og_status og_contrasts_find(const og_fit *fit, const og_run *run, og_pool *pool,
                            og_contrasts *contrasts, og_error *error) {
    const og_ratings *ratings = fit->ratings;
    *contrasts = (og_contrasts){.facet = ratings->item_facet != OG_NONE    ? ratings->item_facet
                                         : ratings->rater_facet != OG_NONE ? ratings->rater_facet
                                                                           : 1};
    og_pool scratch = {0};
    og_status status = find(fit, run, &scratch, pool, contrasts, error);
    og_pool_free(&scratch);
    return status;
}
