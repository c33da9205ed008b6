/* Elements that are infinitely far apart, against the closure of their bounds. */
#include <string.h>

#include "base/random.h"
#include "rasch/estimate/one_sided.h"
#include "rasch/reference.h"

enum { ITEMS = 9, PERSONS = 14, NODES = ITEMS + PERSONS, TOP = 2 };

static void close_over(bool reaches[NODES][NODES]) {
    for (size_t via = 0; via < NODES; via++)
        for (size_t a = 0; a < NODES; a++)
            for (size_t b = 0; b < NODES; b++)
                reaches[a][b] |= a == b || (reaches[a][via] && reaches[via][b]);
}

static void slow_loose(const og_ratings *ratings, bool anchored, bool *loose) {
    bool below[NODES][NODES] = {0}, linked[NODES][NODES] = {0};
    for (uint32_t p = 0; p < PERSONS; p++)
        for (size_t i = ratings->person_start[p]; i < ratings->person_start[p + 1]; i++) {
            uint32_t item = ratings->cell[i];
            below[ITEMS + p][item] = ratings->category[i] < TOP;
            below[item][ITEMS + p] = ratings->category[i] > 0;
            linked[ITEMS + p][item] = linked[item][ITEMS + p] = true;
        }
    below[0][1] = below[1][0] = linked[0][1] = linked[1][0] = anchored;
    close_over(below);
    close_over(linked);
    size_t weight[ITEMS] = {0};
    for (size_t a = 0; a < ITEMS; a++)
        for (size_t b = 0; b < ITEMS; b++)
            weight[a] += below[a][b] && below[b][a] ? (anchored && b == 0 ? ITEMS : 1) : 0;
    for (size_t a = 0; a < ITEMS; a++)
        for (size_t b = 0; b < ITEMS; b++)
            loose[a] |= linked[a][b] && !(below[a][b] && below[b][a]) && weight[b] >= weight[a];
}

/* Every person and item has a rating. */
static og_ratings *draw(og_random *random) {
    char rows[PERSONS * (ITEMS + 1)];
    memset(rows, '.', sizeof rows);
    for (size_t p = 0; p < PERSONS; p++) {
        char *row = rows + p * (ITEMS + 1);
        row[p % ITEMS] = (char)('0' + (TOP + 1) * og_random_uniform(random));
        row[(int)(ITEMS * og_random_uniform(random))] = p % 2 ? '0' : '0' + TOP;
        row[(int)(ITEMS * og_random_uniform(random))] = p % 3 ? '1' : '0' + TOP;
        row[ITEMS] = p + 1 < PERSONS ? ' ' : '\0';
    }
    return ratings_from_rows(rows, 0);
}

static void parts_match_the_closure(void **state) {
    (void)state;
    og_random random = og_random_stream(1, 0);
    size_t split = 0, rounds = 400;
    for (size_t round = 0; round < rounds; round++) {
        og_ratings *ratings = draw(&random);
        uint8_t persons[PERSONS] = {0}, items[ITEMS] = {0};
        uint32_t cell_scale[ITEMS] = {0};
        bool used[ITEMS], loose[ITEMS] = {0}, anchored = round % 2, any = false;
        memset(used, true, sizeof used);
        items[0] = items[1] = anchored ? OG_ANCHORED : OG_ESTIMATED;
        og_scale scale = {.steps = TOP, .score_of = (uint8_t[]){0, 1, TOP}};
        og_fit fit = {.ratings = ratings,
                      .scales = &scale,
                      .cell_scale = cell_scale,
                      .cell_used = used,
                      .state = {persons, items}};
        og_error error;
        assert_ok(og_one_sided_mark(&fit, &any, &error), &error);
        slow_loose(ratings, anchored, loose);
        for (size_t item = 0; item < ITEMS; item++)
            assert_int_equal(items[item] == OG_INFINITE, loose[item]);
        split += any;
        og_ratings_free(ratings);
    }
    assert_true(split > 20 && split < rounds - 20);
}

static og_ratings *backwards(const og_ratings *ratings, og_pool *pool) {
    og_draft draft = {ratings->count, ratings->n_facets, .category = ratings->category,
                      .n_categories = ratings->n_categories};
    for (uint32_t f = 0; f < ratings->n_facets; f++) {
        const og_facet *facet = &ratings->facets[f];
        uint32_t *element = OG_NEW(pool, uint32_t, ratings->count);
        for (uint32_t p = 0; p < ratings->facets[OG_PERSON].count; p++)
            for (size_t i = ratings->person_start[p]; i < ratings->person_start[p + 1]; i++)
                element[i] =
                    facet->count - 1 - (f == OG_PERSON ? p : facet->of_cell[ratings->cell[i]]);
        draft.names[f] = facet->name;
        draft.n_elements[f] = facet->count;
        draft.element[f] = element;
    }
    og_ratings *turned = NULL;
    og_error error;
    assert_ok(og_ratings_assemble(&draft, &turned, &error), &error);
    return turned;
}

static void order_does_not_decide_what_is_infinite(void **state) {
    (void)state;
    for (int seed = 1; seed <= 6; seed++) {
        fitted_case *first =
            fit_case(SIMULATED(seed, .persons = 600, .raters = 150, .items = 2, .categories = 2,
                               .rater_sd = {true, 2}, .design = OG_DESIGN_NEIGHBOURS),
                     (og_model_options){0}, 1);
        fitted_case *second =
            fit_case(backwards(first->ratings, &first->pool), (og_model_options){0}, 1);
        assert_true(first->rasch.fit.infinite && first->rasch.fit.n_used > 0);
        for (uint32_t f = 0; f < first->ratings->n_facets; f++)
            for (uint32_t e = 0, count = first->ratings->facets[f].count; e < count; e++)
                assert_int_equal(first->rasch.fit.state[f][e],
                                 second->rasch.fit.state[f][count - 1 - e]);
        free_case(first);
        free_case(second);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parts_match_the_closure),
                                       cmocka_unit_test(order_does_not_decide_what_is_infinite)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
