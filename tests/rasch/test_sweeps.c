/* What sweeps find from the scores in lanes, against a walk over the ratings one by one. */
#include <math.h>

#include "base/random.h"
#include "diagnose/guidelines/unexpected.h"
#include "diagnose/residuals/pair_sums.h"
#include "rasch/empirical.h"
#include "rasch/reference.h"

/* Each person meets items at random, so some twice and some never. */
static og_ratings *with_repeats(void) {
    enum { PERSONS = 400, EACH = 12, ITEMS = 7, ALL = PERSONS * EACH };
    static uint32_t person[ALL], item[ALL];
    static uint8_t category[ALL];
    og_random random = og_random_stream(5, 0);
    for (uint32_t i = 0; i < ALL; i++) {
        person[i] = i % PERSONS;
        item[i] = (uint32_t)(ITEMS * og_random_uniform(&random));
        category[i] = (uint8_t)(person[i] % 3 + 3 * og_random_uniform(&random));
        if (og_random_uniform(&random) < 0.02)
            category[i] = 4 - category[i];
    }
    og_draft draft = {ALL,
                      2,
                      {"person", "item"},
                      {PERSONS, ITEMS},
                      .element = {person, item},
                      .category = category,
                      .n_categories = 5};
    og_ratings *ratings = NULL;
    og_error error;
    assert_ok(og_ratings_assemble(&draft, &ratings, &error), &error);
    return ratings;
}

static void each_case(void (*check)(const og_fit *)) {
    fitted_case *cases[] = {
        fit_case(SIMULATED(1, .persons = 9000, .items = 14, .missing = {true, 0.1}),
                 (og_model_options){.model = OG_MODEL_PCM}, 3),
        fit_case(SIMULATED(2, .persons = 12000, .items = 10, .person_sd = {true, 3}),
                 (og_model_options){0}, 3),
        fit_case(SIMULATED(3, .persons = 500, .raters = 7, .items = 3, .categories = 9,
                           .design = OG_DESIGN_RANDOM),
                 (og_model_options){0}, 3),
        fit_case(with_repeats(), (og_model_options){0}, 3)};
    for (size_t i = 0; i < OG_LENGTH(cases); i++) {
        check(&cases[i]->rasch.fit);
        free_case(cases[i]);
    }
}

static double z_of(const slow_rating *rating) {
    return (rating->score - rating->expected) / sqrt(rating->variance);
}

static void check_unexpected(const og_fit *fit) {
    og_pool pool = {0};
    og_error error;
    og_unexpected found, alone;
    assert_ok(og_unexpected_find(fit, 2, &(og_run){.threads = 3}, &pool, &found, &error), &error);
    assert_ok(og_unexpected_find(fit, 2, &(og_run){.threads = 1}, &pool, &alone, &error), &error);
    double *squares = OG_NEW(&pool, double, (size_t)fit->n_scales * fit->width);
    size_t count = 0;
    slow_rating r;
    EACH_RATING(fit, r) {
        if (!r.used)
            continue;
        squares[r.scale * fit->width + r.score] += pow(z_of(&r), 2);
        count += fabs(z_of(&r)) >= 2;
    }
    assert_true(count > 20);
    assert_int_equal(found.count, count);
    bool *listed = OG_NEW(&pool, bool, fit->ratings->count);
    for (size_t i = 0; i < count; i++) {
        const og_surprise *row = &found.rows[i];
        assert_false(listed[row->index]);
        listed[row->index] = true;
        r = slow_rating_at(fit, row->element[OG_PERSON], row->index);
        assert_memory_equal(row->element, r.element, fit->ratings->n_facets * sizeof(uint32_t));
        assert_true(fabs(z_of(&r)) >= 2 && (i == 0 || fabs(row[-1].z) >= fabs(row->z)));
        assert_close(row->z, z_of(&r), 1e-7);
        assert_close(row->observed - row->expected, r.score - r.expected, 1e-9);
        assert_close(row->outfit_share,
                     100 * row->z * row->z / squares[r.scale * fit->width + r.score], 1e-7);
        assert_int_equal(alone.rows[i].index, row->index);
        assert_close(alone.rows[i].outfit_share, row->outfit_share, 0);
    }
    og_pool_free(&pool);
}

static void check_ogive(const og_fit *fit) {
    og_pool pool = {0};
    og_error error;
    og_ogive_bin *bins = NULL;
    size_t n_bins = 0;
    assert_ok(og_ogive_observe(fit, &(og_run){.threads = 3}, &pool, &bins, &n_bins, &error),
              &error);
    struct {
        double count, eta, code;
    } *sums = og_pool_alloc(&pool, n_bins, sizeof *sums);
    slow_rating r;
    EACH_RATING(fit, r) {
        if (!r.used)
            continue;
        size_t b = 0;
        while (b < n_bins && (bins[b].scale_index != r.scale || r.eta >= bins[b].measure_to))
            b++;
        assert_true(b < n_bins && r.eta >= bins[b].measure_from);
        sums[b].count++, sums[b].eta += r.eta, sums[b].code += r.code;
    }
    for (size_t b = 0; b < n_bins; b++) {
        assert_close((double)bins[b].count, sums[b].count, 0);
        assert_close(bins[b].measure, sums[b].eta / sums[b].count, 1e-9);
        assert_close(bins[b].observed, sums[b].code / sums[b].count, 1e-9);
    }
    og_pool_free(&pool);
}

enum { MOST_ITEMS = 16, MOST_RATERS = 8 };

typedef struct {
    double beside[OG_SUM_POWERS], product;
} pair;

/* A row is one person and rater, with the first of any repeated ratings. */
static void add_person(const og_fit *fit, uint32_t person, pair pairs[MOST_ITEMS][MOST_ITEMS]) {
    const og_ratings *ratings = fit->ratings;
    double z[MOST_RATERS][MOST_ITEMS] = {0};
    bool has[MOST_RATERS][MOST_ITEMS] = {0};
    for (size_t i = ratings->person_start[person + 1]; i-- > ratings->person_start[person];) {
        slow_rating r = slow_rating_at(fit, person, i);
        uint32_t row = ratings->rater_facet == OG_NONE ? 0 : r.element[ratings->rater_facet];
        has[row][r.element[ratings->item_facet]] = r.used;
        z[row][r.element[ratings->item_facet]] = r.used ? z_of(&r) : 0;
    }
    for (size_t row = 0; row < MOST_RATERS; row++)
        for (size_t i = 0; i < MOST_ITEMS; i++)
            for (size_t j = 0; has[row][i] && j < MOST_ITEMS; j++) {
                pairs[i][j].beside[OG_SUM_COUNT] += has[row][j];
                pairs[i][j].beside[OG_SUM_Z] += z[row][j];
                pairs[i][j].beside[OG_SUM_SQUARES] += z[row][j] * z[row][j];
                pairs[i][j].product += z[row][i] * z[row][j];
            }
}

static void check_pairs(const og_fit *fit) {
    const og_ratings *ratings = fit->ratings;
    uint32_t facet = ratings->item_facet, n = ratings->facets[facet].count, column[MOST_ITEMS];
    pair pairs[MOST_ITEMS][MOST_ITEMS] = {0};
    for (uint32_t p = 0; p < ratings->facets[OG_PERSON].count; p++)
        add_person(fit, p, pairs);
    for (uint32_t i = 0; i < n; i++)
        column[i] = i;
    og_pool pool = {0};
    og_error error;
    og_pair_sums sums;
    assert_ok(
        og_pair_sums_find(fit, facet, column, n, &(og_run){.threads = 3}, &pool, &sums, &error),
        &error);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            for (og_sum_power power = OG_SUM_COUNT; power < OG_SUM_POWERS; power++)
                assert_close(og_sum_beside(&sums, power, j, i), pairs[i][j].beside[power], 1e-6);
            if (i < j)
                assert_close(sums.products[i * sums.stride + j], pairs[i][j].product, 1e-6);
        }
    og_pool_free(&pool);
}

static void unexpected_ratings_match(void **state) {
    (void)state;
    each_case(check_unexpected);
}

static void the_empirical_ogive_matches(void **state) {
    (void)state;
    each_case(check_ogive);
}

static void sums_of_residual_pairs_match(void **state) {
    (void)state;
    each_case(check_pairs);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(unexpected_ratings_match),
                                       cmocka_unit_test(the_empirical_ogive_matches),
                                       cmocka_unit_test(sums_of_residual_pairs_match)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
