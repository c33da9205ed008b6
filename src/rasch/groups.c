#include "rasch/groups.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "rasch/entries.h"

typedef struct {
    const og_fit *fit;
    uint32_t *persons;
    size_t count, blocks;
    uint8_t *score;  /* by cell and category; 0 in a cell that is not used */
    uint32_t *total; /* these are by place in `persons` */
    uint32_t *key;   /* a hash of the cells, and then the design */
} sorting;

static void total_block(void *context, size_t block, size_t thread) {
    (void)thread;
    const sorting *job = context;
    const og_ratings *ratings = job->fit->ratings;
    size_t end = og_block_start(job->count, job->blocks, block + 1), n = ratings->n_categories;
    for (size_t at = og_block_start(job->count, job->blocks, block); at < end; at++) {
        uint32_t person = job->persons[at], total = 0;
        uint64_t hash = 1;
        for (size_t i = ratings->person_start[person]; i < ratings->person_start[person + 1]; i++) {
            uint64_t cell = ratings->cell[i];
            total += job->score[cell * n + ratings->category[i]];
            hash = (hash << 7 | hash >> 57) + (cell + 1) * 0x9E3779B97F4A7C15U;
        }
        job->total[at] = total;
        job->key[at] = (uint32_t)og_mix_bits(hash);
    }
}

static bool same_cells(const og_ratings *ratings, uint32_t a, uint32_t b) {
    const size_t *start = ratings->person_start;
    size_t length = start[a + 1] - start[a];
    return length == start[b + 1] - start[b] &&
           memcmp(ratings->cell + start[a], ratings->cell + start[b], length * sizeof(uint32_t)) ==
               0;
}

/* Numbers the designs in order of appearance, and keeps one person of each in `example`. */
static size_t number_designs(sorting *job, uint32_t *example, og_pool *scratch) {
    size_t capacity = 16, n_designs = 0;
    while (capacity < job->count + job->count / 2)
        capacity *= 2;
    struct {
        uint32_t hash, number; /* from 1 */
    } *table = og_pool_table(scratch, capacity, sizeof *table);
    for (size_t at = 0; table && at < job->count; at++) {
        if (at + 8 < job->count)
            OG_PREFETCH(&table[job->key[at + 8] & (capacity - 1)]);
        uint32_t hash = job->key[at], person = job->persons[at];
        size_t slot = hash & (capacity - 1);
        while (table[slot].number &&
               (table[slot].hash != hash ||
                !same_cells(job->fit->ratings, example[table[slot].number - 1], person)))
            slot = (slot + 1) & (capacity - 1);
        if (!table[slot].number) {
            example[n_designs++] = person;
            table[slot].hash = hash;
            table[slot].number = (uint32_t)n_designs;
        }
        job->key[at] = table[slot].number - 1;
    }
    og_pool_release(scratch, table);
    return n_designs;
}

/* A stable counting sort of `from` (NULL: 0, 1, 2...) by keys below `n_keys`. */
static uint32_t *sort_by(const uint32_t *keys, size_t n_keys, const uint32_t *from, size_t count,
                         og_pool *scratch) {
    uint32_t *next = OG_NEW(scratch, uint32_t, n_keys + 1), *to = OG_NEW(scratch, uint32_t, count);
    if (!next || !to)
        return NULL;
    for (size_t i = 0; i < count; i++)
        next[keys[i] + 1]++;
    for (size_t key = 1; key < n_keys; key++)
        next[key] += next[key - 1];
    for (size_t i = 0; i < count; i++) {
        uint32_t at = from ? from[i] : (uint32_t)i;
        to[next[keys[at]]++] = at;
    }
    return to;
}

static bool starts_group(const sorting *job, const uint32_t *order, size_t i) {
    if (i == 0)
        return true;
    uint32_t at = order[i], before = order[i - 1];
    const uint8_t *state = job->fit->state[OG_PERSON];
    return job->key[at] != job->key[before] || job->total[at] != job->total[before] ||
           state[job->persons[at]] == OG_ANCHORED || state[job->persons[before]] == OG_ANCHORED;
}

static og_status make_groups(const sorting *job, const uint32_t *order, og_pool *pool,
                             og_groups *groups, og_error *error) {
    /* Room for the worst case costs nothing until it is touched. */
    groups->all = og_pool_resize(pool, NULL, job->count, sizeof *groups->all);
    groups->members = OG_NEW(pool, uint32_t, job->count);
    groups->n_members = job->count;
    groups->designs = OG_NEW(pool, og_design, groups->n_designs);
    if (!groups->all || !groups->members || !groups->designs)
        return OG_NO_MEMORY(error);
    for (size_t i = 0; i < job->count; i++) {
        uint32_t at = order[i], person = groups->members[i] = job->persons[at];
        if (!starts_group(job, order, i)) {
            groups->all[groups->count - 1].size++;
            continue;
        }
        og_design *design = &groups->designs[job->key[at]];
        if (i > 0 && job->key[at] == job->key[order[i - 1]])
            design->n_groups++;
        else
            *design = (og_design){.first_group = (uint32_t)groups->count, .n_groups = 1};
        uint8_t state = job->fit->state[OG_PERSON][person];
        double inwards = state == OG_MINIMUM   ? OG_EXTREME_ADJUSTMENT
                         : state == OG_MAXIMUM ? -OG_EXTREME_ADJUSTMENT
                                               : 0;
        groups->all[groups->count++] = (og_group){job->key[at],
                                                  (uint32_t)i,
                                                  1,
                                                  state == OG_ANCHORED,
                                                  job->total[at] + inwards,
                                                  job->fit->measure[OG_PERSON][person]};
    }
    return OG_OK;
}

static bool has_used_rating(const og_fit *fit, uint32_t person) {
    const og_ratings *ratings = fit->ratings;
    for (size_t i = ratings->person_start[person]; i < ratings->person_start[person + 1]; i++)
        if (fit->cell_used[ratings->cell[i]])
            return true;
    return false;
}

/* By cell and category. NULL when memory ran out. */
static uint8_t *cell_scores(const og_fit *fit, og_pool *pool) {
    size_t n = fit->ratings->n_categories;
    uint8_t *scores = OG_NEW(pool, uint8_t, (fit->ratings->n_cells * n));
    for (size_t c = 0; scores && c < fit->ratings->n_cells; c++)
        if (fit->cell_used[c])
            memcpy(scores + c * n, fit->scales[fit->cell_scale[c]].score_of, n);
    return scores;
}

static og_status build(const og_fit *fit, bool extreme, const og_run *run, og_pool *scratch,
                       og_pool *pool, og_groups *groups, og_error *error) {
    const og_ratings *ratings = fit->ratings;
    size_t n_persons = ratings->facets[OG_PERSON].count;
    sorting job = {.fit = fit,
                   .persons = OG_NEW(scratch, uint32_t, n_persons),
                   .score = cell_scores(fit, scratch)};
    if (!job.persons || !job.score)
        return OG_NO_MEMORY(error);
    for (uint32_t p = 0; p < n_persons; p++) {
        uint8_t state = fit->state[OG_PERSON][p];
        bool wanted = extreme ? state == OG_MINIMUM || state == OG_MAXIMUM : og_state_used(state);
        if (wanted && (state == OG_ESTIMATED || has_used_rating(fit, p)))
            job.persons[job.count++] = p;
    }
    job.total = OG_NEW(scratch, uint32_t, job.count);
    job.key = OG_NEW(scratch, uint32_t, job.count);
    uint32_t *example = OG_NEW(scratch, uint32_t, job.count);
    if (!job.total || !job.key || !example)
        return OG_NO_MEMORY(error);
    job.blocks = og_block_count(extreme ? job.count : ratings->count, 100000);
    og_run_tasks(run, job.blocks, total_block, &job);

    groups->n_designs = number_designs(&job, example, scratch);
    OG_TRY(og_pool_check(scratch, error));

    const uint32_t *order = sort_by(job.total, fit->longest * fit->width, NULL, job.count, scratch);
    order = order ? sort_by(job.key, groups->n_designs, order, job.count, scratch) : NULL;
    if (!order)
        return OG_NO_MEMORY(error);
    OG_TRY(make_groups(&job, order, pool, groups, error));
    return og_groups_lay_out(fit, job.score, run, scratch, pool, groups, error);
}

og_status og_groups_new(const og_fit *fit, bool extreme, const og_run *run, og_pool *pool,
                        og_groups **groups, og_error *error) {
    *groups = OG_NEW(pool, og_groups, 1);
    if (!*groups)
        return OG_NO_MEMORY(error);
    og_pool scratch = {0};
    og_status status = build(fit, extreme, run, &scratch, pool, *groups, error);
    og_pool_free(&scratch);
    return status;
}
