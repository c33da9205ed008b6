#include "diagnose/guidelines/polarity.h"

#include <math.h>
#include <string.h>

#include "base/kernel.h"
#include "base/numeric.h"
#include "base/partition.h"
#include "base/random.h"

enum { SAMPLE_LEAST = 20000, SAMPLE_PER_ITEM = 100, MOST_ITERATIONS = 20, MOST_ROUNDS = 8 };
static const double FALSE_ALARMS = 0.025; /* for all the items together */

/* A person's mean rating on one item, less the item's mean. */
typedef struct {
    uint32_t item, ratings;
    double value;
} answer;

typedef struct {
    double n, x, rest, xx, rest_rest, x_rest;
} moments;

typedef struct {
    size_t ratings, total;
} tally;

typedef struct {
    const og_ratings *ratings;
    const og_run *run;
    const uint32_t *item_of;
    uint32_t items;
    size_t blocks, stride; /* the stride keeps blocks off each other's cache lines */
    double *mean;
    double *weight; /* in the rest: 1 for the majority, -1 if reversed, 0 while only suspected */
    /* By block and item. */
    tally *tallies;
    moments *sums;
    answer *answers;
    uint32_t *slots;
} check;

static uint32_t choose_facet(const og_ratings *ratings) {
    const uint32_t preferred[] = {ratings->item_facet, ratings->rater_facet};
    for (size_t i = 0; i < OG_LENGTH(preferred); i++)
        if (preferred[i] != OG_NONE && ratings->facets[preferred[i]].count > 1)
            return preferred[i];
    return 1;
}

static size_t first_person(const check *c, size_t block) {
    return og_block_start(c->ratings->facets[OG_PERSON].count, c->blocks, block);
}

static void tally_block(void *context, size_t block, size_t thread) {
    (void)thread;
    const check *c = context;
    const og_ratings *ratings = c->ratings;
    tally *tallies = c->tallies + block * c->stride;
    size_t end = ratings->person_start[first_person(c, block + 1)];
    for (size_t i = ratings->person_start[first_person(c, block)]; i < end; i++) {
        tally *item = &tallies[c->item_of[ratings->cell[i]]];
        item->ratings++;
        item->total += ratings->category[i];
    }
}

static void find_means(check *c) {
    og_run_tasks(c->run, c->blocks, tally_block, c);
    for (uint32_t item = 0; item < c->items; item++) {
        tally all = {0};
        for (size_t block = 0; block < c->blocks; block++) {
            all.ratings += c->tallies[block * c->stride + item].ratings;
            all.total += c->tallies[block * c->stride + item].total;
        }
        c->mean[item] = all.ratings ? (double)all.total / (double)all.ratings : 0;
    }
}

/* One answer for each item that the person has, so that persons are the units of the test. */
OG_INLINE uint32_t gather(const check *c, size_t person, answer *restrict answers,
                          uint32_t *restrict slots) {
    const size_t *start = c->ratings->person_start;
    const uint32_t *cell = c->ratings->cell, *item_of = c->item_of;
    const uint8_t *category = c->ratings->category;
    const double *mean = c->mean;
    uint32_t count = 0, highest = 0;
    for (size_t i = start[person], end = start[person + 1]; i < end; i++) {
        uint32_t item = item_of[cell[i]];
        double value = category[i] - mean[item];
        uint32_t slot = item > highest ? count : slots[item];
        highest = item > highest ? item : highest;
        if (slot < count && answers[slot].item == item) {
            answers[slot].value += (value - answers[slot].value) / ++answers[slot].ratings;
            continue;
        }
        slots[item] = count;
        answers[count++] = (answer){item, 1, value};
    }
    return count;
}

/* ---- Suspects: the minority sign of the first principal component ---- */

typedef struct {
    answer *answers; /* standardised, person after person */
    size_t *start;
    size_t persons;
} sample;

static sample draw_sample(const check *c, og_pool *scratch) {
    const og_ratings *ratings = c->ratings;
    size_t persons = ratings->facets[OG_PERSON].count, room = 0;
    size_t stride = 1 + ratings->count / (SAMPLE_LEAST + SAMPLE_PER_ITEM * (size_t)c->items);
    sample drawn = {.persons = (persons + stride - 1) / stride};
    size_t *chosen = OG_NEW(scratch, size_t, drawn.persons);
    /* A fixed step could fall in with a rotation of forms. */
    for (size_t i = 0; chosen && i < drawn.persons; i++) {
        size_t left = persons - i * stride;
        chosen[i] = i * stride + og_mix_bits(i) % (left < stride ? left : stride);
        room += ratings->person_start[chosen[i] + 1] - ratings->person_start[chosen[i]];
    }
    drawn.answers = OG_NEW(scratch, answer, room);
    drawn.start = OG_NEW(scratch, size_t, drawn.persons + 1);
    double *squares = OG_NEW(scratch, double, c->items);
    if (scratch->failed)
        return (sample){0};
    for (size_t i = 0; i < drawn.persons; i++)
        drawn.start[i + 1] =
            drawn.start[i] + gather(c, chosen[i], drawn.answers + drawn.start[i], c->slots);
    answer *end = drawn.answers + drawn.start[drawn.persons];
    for (const answer *a = drawn.answers; a < end; a++)
        squares[a->item] += a->value * a->value;
    for (answer *a = drawn.answers; a < end; a++)
        a->value = squares[a->item] > 0 ? a->value / sqrt(squares[a->item]) : 0;
    return drawn;
}

/* Power iteration from near "all agree", which is where it stays when the data say little.
 * Gives the eigenvalue. */
static double find_loadings(const sample *drawn, uint32_t items, double *loading, double *next) {
    og_random random = og_random_stream(0, 0);
    for (uint32_t item = 0; item < items; item++)
        loading[item] = 0.5 + og_random_uniform(&random);
    double eigenvalue = 0;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        memset(next, 0, items * sizeof *next);
        for (size_t p = 0; p < drawn->persons; p++) {
            const answer *first = drawn->answers + drawn->start[p];
            const answer *end = drawn->answers + drawn->start[p + 1];
            double score = 0;
            for (const answer *a = first; a < end; a++)
                score += loading[a->item] * a->value;
            for (const answer *a = first; a < end; a++)
                next[a->item] += score * a->value;
        }
        double before = 0, after = 0, shared = 0;
        for (uint32_t item = 0; item < items; item++) {
            before += loading[item] * loading[item];
            after += next[item] * next[item];
            shared += loading[item] * next[item];
        }
        eigenvalue = shared / before;
        if (after == 0)
            break;
        for (uint32_t item = 0; item < items; item++)
            loading[item] = next[item] / sqrt(after);
        if (shared * shared > (1 - 1e-6) * before * after)
            break;
    }
    return eigenvalue;
}

/* About the largest eigenvalue that unrelated items give, a little beyond the edge of the
 * Marchenko-Pastur law. Signs read from less would only fit the noise, and so convict by chance. */
static double noise_eigenvalue(const sample *drawn, uint32_t items) {
    double answers = (double)drawn->start[drawn->persons], pairs = 0;
    for (size_t p = 0; p < drawn->persons; p++)
        pairs += pow((double)(drawn->start[p + 1] - drawn->start[p]), 2);
    return pow(1 + 1.1 * sqrt(pairs * items) / answers, 2);
}

/* Each set of items that persons connect has its own majority, and its first item as its root. */
static void connect_items(const sample *drawn, uint32_t items, uint32_t *parent) {
    for (uint32_t item = 0; item < items; item++)
        parent[item] = item;
    for (size_t p = 0; p < drawn->persons; p++)
        for (size_t i = drawn->start[p] + 1; i < drawn->start[p + 1]; i++)
            og_partition_join(parent, drawn->answers[i - 1].item, drawn->answers[i].item);
}

static void name_suspects(check *c, const og_polarity_row *rows, og_pool *scratch) {
    sample drawn = draw_sample(c, scratch);
    double *loading = OG_NEW(scratch, double, c->items), *next = OG_NEW(scratch, double, c->items);
    double *votes = OG_NEW(scratch, double, c->items);
    uint32_t *parent = OG_NEW(scratch, uint32_t, c->items);
    if (!drawn.start || scratch->failed)
        return;
    bool clear =
        find_loadings(&drawn, c->items, loading, next) > noise_eigenvalue(&drawn, c->items);
    connect_items(&drawn, c->items, parent);
    /* A tie goes to the items that the user left alone, and then to the first item. */
    double nudge = 0.5 / c->items;
    for (uint32_t item = 0; item < c->items; item++) {
        uint32_t root = og_partition_root(parent, item);
        double vote = 1 - nudge * rows[item].turned + nudge / 2 * (item == root);
        votes[root] += vote * ((loading[item] > 0) - (loading[item] < 0));
    }
    for (uint32_t item = 0; item < c->items; item++)
        c->weight[item] = !clear || loading[item] * votes[og_partition_root(parent, item)] >= 0;
}

/* ---- The test: each item against the rest ---- */

OG_KERNEL static void correlate_block(void *context, size_t block, size_t thread) {
    (void)thread;
    const check *c = context;
    moments *restrict sums = c->sums + block * c->stride;
    answer *answers = c->answers + block * c->stride;
    const double *restrict weights = c->weight;
    memset(sums, 0, c->items * sizeof *sums);
    for (size_t p = first_person(c, block), end = first_person(c, block + 1); p < end; p++) {
        uint32_t count = gather(c, p, answers, c->slots + block * c->stride);
        double total = 0, members = 0;
        for (uint32_t i = 0; i < count; i++) {
            total += weights[answers[i].item] * answers[i].value;
            members += fabs(weights[answers[i].item]);
        }
        double of_all = members > 0 ? 1 / members : 0;
        double of_others = members > 1 ? 1 / (members - 1) : 0;
        for (uint32_t i = 0; i < count; i++) {
            double weight = weights[answers[i].item], x = answers[i].value;
            double share = weight != 0 ? of_others : of_all, rest = (total - weight * x) * share;
            if (share == 0)
                continue;
            moments *m = &sums[answers[i].item];
            *m = (moments){m->n + 1,
                           m->x + x,
                           m->rest + rest,
                           m->xx + x * x,
                           m->rest_rest + rest * rest,
                           m->x_rest + x * rest};
        }
    }
}

static void correlate(check *c, og_polarity_row *rows) {
    og_run_tasks(c->run, c->blocks, correlate_block, c);
    for (uint32_t item = 0; item < c->items; item++) {
        moments all = {0};
        for (size_t block = 0; block < c->blocks; block++) {
            const moments *m = &c->sums[block * c->stride + item];
            all = (moments){all.n + m->n,
                            all.x + m->x,
                            all.rest + m->rest,
                            all.xx + m->xx,
                            all.rest_rest + m->rest_rest,
                            all.x_rest + m->x_rest};
        }
        double xx = all.n * all.xx - all.x * all.x;
        double rest_rest = all.n * all.rest_rest - all.rest * all.rest;
        double rounding = 1e-10 * all.n * all.n;
        rows[item].persons = (size_t)all.n;
        rows[item].rest_correlation =
            all.n > 2 && xx > rounding && rest_rest > rounding
                ? fmax(-1, fmin(1, (all.n * all.x_rest - all.x * all.rest) / sqrt(xx * rest_rest)))
                : NAN;
    }
}

/* By the variance under permutation, which a few tied ratings cannot fool as they can a t test. */
static double z_of(const og_polarity_row *row) {
    return row->rest_correlation * sqrt((double)row->persons - 1);
}

/* Turns round the items that run against the rest, and says whether there were any. */
static bool convict(check *c, const og_polarity_row *rows, double critical) {
    uint32_t majority = 0, dissenters = 0, worst = OG_NONE;
    bool any = false;
    for (uint32_t item = 0; item < c->items; item++) {
        bool against = z_of(&rows[item]) < -critical;
        majority += c->weight[item] > 0 && !isnan(rows[item].rest_correlation);
        if (against && c->weight[item] == 0) {
            c->weight[item] = -1;
            any = true;
        } else if (against && c->weight[item] > 0) {
            dissenters++;
            if (worst == OG_NONE || z_of(&rows[item]) <= z_of(&rows[worst]))
                worst = item;
        }
    }
    /* The sample missed these. If they are half the majority, they may only oppose each other. */
    for (uint32_t item = 0; item < c->items; item++)
        if (c->weight[item] > 0 && z_of(&rows[item]) < -critical &&
            (2 * dissenters < majority || item == worst))
            c->weight[item] = -1;
    return any || dissenters > 0;
}

static void conclude(check *c, og_polarity *polarity, bool stale) {
    for (uint32_t item = 0; item < c->items; item++)
        if (c->weight[item] == 0) {
            c->weight[item] = 1;
            stale = true;
        }
    if (stale)
        correlate(c, polarity->rows);
    bool doubt = false;
    for (uint32_t item = 0; item < c->items; item++) {
        og_polarity_row *row = &polarity->rows[item];
        row->reversed = (signed char)(isnan(row->rest_correlation) ? -1 : c->weight[item] < 0);
        if (row->reversed < 0)
            continue;
        polarity->n_reversed += (uint32_t)row->reversed;
        if (row->reversed)
            polarity->reversed_correlation =
                fmin(polarity->reversed_correlation, row->rest_correlation);
        doubt |= z_of(row) < og_normal_critical(FALSE_ALARMS);
        if (polarity->weakest == OG_NONE ||
            row->rest_correlation < polarity->rows[polarity->weakest].rest_correlation)
            polarity->weakest = item;
    }
    polarity->borderline = doubt && polarity->n_reversed == 0;
}

static og_status run_check(const og_ratings *ratings, const og_run *run, og_polarity *polarity,
                           og_pool *scratch, og_error *error) {
    const og_facet *facet = &ratings->facets[polarity->facet];
    check c = {.ratings = ratings, .run = run, .item_of = facet->of_cell, .items = facet->count};
    c.blocks = og_block_count(ratings->count, 50000 + 50 * (size_t)c.items);
    c.mean = OG_NEW(scratch, double, c.items);
    c.weight = OG_NEW(scratch, double, c.items);
    c.stride = c.items + 32;
    c.tallies = OG_NEW(scratch, tally, c.blocks * c.stride);
    c.sums = OG_NEW(scratch, moments, c.blocks * c.stride);
    c.answers = OG_NEW(scratch, answer, c.blocks * c.stride);
    c.slots = OG_NEW(scratch, uint32_t, c.blocks * c.stride);
    OG_TRY(og_pool_check(scratch, error));
    find_means(&c);
    name_suspects(&c, polarity->rows, scratch);
    OG_TRY(og_pool_check(scratch, error));

    double critical = og_normal_critical(FALSE_ALARMS / c.items);
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        OG_TRY(og_run_tick(run, "Checking the direction of the items", 0, 0, error));
        correlate(&c, polarity->rows);
        changed = convict(&c, polarity->rows, critical);
    }
    conclude(&c, polarity, changed);
    return OG_OK;
}

og_status og_polarity_check(const og_ratings *ratings, const og_run *run, og_pool *pool,
                            og_polarity *polarity, og_error *error) {
    *polarity = (og_polarity){.facet = choose_facet(ratings), .weakest = OG_NONE};
    const og_facet *facet = &ratings->facets[polarity->facet];
    polarity->count = facet->count;
    polarity->rows = OG_NEW(pool, og_polarity_row, facet->count);
    if (!polarity->rows)
        return OG_NO_MEMORY(error);
    for (uint32_t item = 0; item < facet->count; item++)
        polarity->rows[item].item = facet->labels[item];
    for (uint32_t cell = 0; ratings->reversed && cell < ratings->n_cells; cell++)
        polarity->rows[facet->of_cell[cell]].turned |= ratings->reversed[cell];

    og_pool scratch = {0};
    og_status status = run_check(ratings, run, polarity, &scratch, error);
    og_pool_free(&scratch);
    return status;
}
