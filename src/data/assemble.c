/* Two passes over the rows. The first counts each person's ratings and marks what occurs; the
 * second puts each rating in its place. Neither keeps anything by row. */
#include "data/assemble.h"

#include "base/kernel.h"

enum { BLOCK_ROWS = 512, WIDE = 256, ROWS_A_TICK = 1 << 20, AHEAD = 12, CELLS_A_PART = 50000 };

typedef struct {
    size_t first, count; /* rows */
    uint32_t person[BLOCK_ROWS], context[BLOCK_ROWS];
    uint8_t *category; /* by row and column */
} row_block;

/* Elements of the first key: from `low`, and below `high`. */
typedef struct {
    uint32_t low, high;
} person_range;

/* A context is one combination of the non-person facets that rows give. With a column of scores it
 * makes a cell. */
typedef struct {
    const og_rows *rows;
    og_ratings *ratings;
    og_pool *scratch;
    og_dictionary pairs[OG_MAX_FACETS]; /* the context so far, with the element of one more key */
    size_t n_contexts, used_capacity, example_capacity;
    uint8_t *used;     /* by context and column */
    uint32_t *example; /* by context: one of its rows */
    uint32_t *cell;    /* by context and column */
    uint32_t *person;  /* by element of the first key: its count of ratings, and then its number */

    size_t block_rows;    /* fewer when rows are wide, so that a block stays in the cache */
    person_range *ranges; /* by block */
    row_block *blocks;    /* by part */
} assembly;

static void read_key(const og_key *key, size_t first, size_t count, uint32_t *elements) {
    if (key->codes.width)
        og_codes_read(key->codes, first, count, elements);
    else
        for (size_t i = 0; i < count; i++)
            elements[i] = (uint32_t)(first + i);
    for (size_t i = 0; key->of_code && i < count; i++)
        elements[i] = key->of_code[elements[i]];
}

static void read_scores(const og_scores *scores, size_t first, size_t count, size_t stride,
                        uint8_t *restrict to) {
    const uint8_t *category = scores->category;
    if (scores->codes.width == 1 && first + count <= scores->codes.length) {
        const uint8_t *codes = (const uint8_t *)scores->codes.codes + first;
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            to[i * stride] = category[codes[i]];
    } else {
        for (size_t i = 0; i < count; i++)
            to[i * stride] = category[og_codes_at(scores->codes, first + i)];
    }
}

/* A row that is left out gets the person OG_NONE. The second pass finds every pair known, so it
 * changes nothing that threads share. */
static void read_block(assembly *work, size_t first, person_range wanted, row_block *block) {
    const og_rows *rows = work->rows;
    block->first = first;
    size_t count = block->count =
        rows->rows - first < work->block_rows ? rows->rows - first : work->block_rows;
    uint32_t *person = block->person, *context = block->context, element[BLOCK_ROWS];
    read_key(&rows->keys[OG_PERSON], first, count, person);
    for (size_t i = 0; i < count; i++)
        person[i] = person[i] - wanted.low < wanted.high - wanted.low ? person[i] : OG_NONE;
    for (size_t i = 0; rows->skipped && i < count; i++)
        person[i] = rows->skipped[first + i] ? OG_NONE : person[i];
    bool alone = true;
    for (uint32_t k = 1; k < rows->n_keys; k++) {
        if (rows->keys[k].of_column)
            continue;
        read_key(&rows->keys[k], first, count, element);
        for (size_t i = 0; i < count; i++)
            person[i] = element[i] == OG_NONE ? OG_NONE : person[i];
        if (alone)
            memcpy(context, element, count * sizeof *element);
        for (size_t i = 0; !alone && i < count; i++)
            if (person[i] != OG_NONE)
                context[i] =
                    og_dictionary_pair(&work->pairs[k], work->scratch, context[i], element[i]);
        alone = false;
    }
    for (size_t j = 0; j < rows->n_scores; j++)
        read_scores(&rows->scores[j], first, count, rows->n_scores, block->category + j);
}

static bool reach_context(assembly *work, size_t count) {
    size_t width = work->rows->n_scores;
    work->used = og_pool_reserve(work->scratch, work->used, &work->used_capacity, count, width);
    work->example = og_pool_reserve(work->scratch, work->example, &work->example_capacity, count,
                                    sizeof *work->example);
    if (!work->used || !work->example)
        return false;
    memset(work->used + work->n_contexts * width, 0, (count - work->n_contexts) * width);
    work->n_contexts = count;
    return true;
}

static person_range cover(person_range a, person_range b) {
    return (person_range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

OG_KERNEL static void count_block(assembly *work, const row_block *block) {
    size_t width = work->rows->n_scores, count = block->count, first = block->first;
    person_range range = {OG_NONE, 0};
    for (size_t i = 0; i < count; i++) {
        uint32_t person = block->person[i], context = block->context[i], ratings = 0;
        if (person == OG_NONE)
            continue;
        if (context >= work->n_contexts && !reach_context(work, (size_t)context + 1))
            return;
        const uint8_t *restrict category = block->category + i * width;
        uint8_t *restrict used = work->used + context * width;
        for (size_t j = 0; j < width; j++) {
            used[j] |= category[j] != OG_NO_RATING;
            ratings += category[j] != OG_NO_RATING;
        }
        work->example[context] = (uint32_t)(first + i);
        work->person[person] += ratings;
        range = cover(range, (person_range){person, person + 1});
    }
    work->ranges[first / work->block_rows] = range;
}

static const char *number_label(og_pool *pool, size_t number) {
    char text[OG_NUMBER_SIZE];
    return og_pool_text(pool, text, og_number_text((double)number, text));
}

/* Gives `facet` the elements whose `number` is not 0, and turns `number` into their new numbers. */
static void keep_elements(const og_key *key, uint32_t *number, og_pool *pool, og_facet *facet) {
    uint32_t count = 0;
    for (uint32_t e = 0; e < key->count; e++)
        count += number[e] != 0;
    facet->name = og_pool_text(pool, key->name, strlen(key->name));
    facet->labels = OG_NEW(pool, const char *, count);
    for (uint32_t e = 0; facet->labels && e < key->count; e++) {
        if (number[e])
            facet->labels[facet->count] =
                key->labels ? og_pool_text(pool, key->labels[e], strlen(key->labels[e]))
                            : number_label(pool, (size_t)e + 1);
        number[e] = number[e] ? facet->count++ : OG_NONE;
    }
}

/* Leaves in person_start[p + 1] the place of person p's first rating, for place_block to move. */
static og_status number_persons(assembly *work, og_error *error) {
    og_ratings *ratings = work->ratings;
    const og_key *key = &work->rows->keys[OG_PERSON];
    size_t persons = 0;
    for (uint32_t e = 0; e < key->count; e++)
        persons += work->person[e] != 0;
    ratings->person_start = OG_NEW(&ratings->pool, size_t, persons + 1);
    if (!ratings->person_start)
        return OG_NO_MEMORY(error);
    for (size_t e = 0, p = 0; e < key->count; e++)
        if (work->person[e]) {
            ratings->person_start[++p] = ratings->count;
            ratings->count += work->person[e];
        }
    keep_elements(key, work->person, &ratings->pool, &ratings->facets[OG_PERSON]);
    return og_pool_check(&ratings->pool, error);
}

/* `slot` is a context and a column, as an index into `used`. */
static uint32_t slot_element(const assembly *work, uint32_t k, size_t slot) {
    const og_key *key = &work->rows->keys[k];
    size_t width = work->rows->n_scores;
    return key->of_column ? key->of_column[slot % width]
                          : og_key_element(key, work->example[slot / width]);
}

/* A stable counting sort. */
static bool sort_slots(const assembly *work, uint32_t k, size_t **slots, size_t count) {
    uint32_t elements = work->rows->keys[k].count;
    size_t *next = OG_NEW(work->scratch, size_t, (size_t)elements + 1);
    size_t *sorted = OG_NEW(work->scratch, size_t, count);
    if (!next || !sorted)
        return false;
    for (size_t i = 0; i < count; i++)
        next[slot_element(work, k, (*slots)[i]) + 1]++;
    for (uint32_t e = 0; e < elements; e++)
        next[e + 1] += next[e];
    for (size_t i = 0; i < count; i++)
        sorted[next[slot_element(work, k, (*slots)[i])]++] = (*slots)[i];
    og_pool_release(work->scratch, next);
    og_pool_release(work->scratch, *slots);
    *slots = sorted;
    return true;
}

/* The slots that hold a rating, by item, then by any further facets, then by rater. */
static size_t *ordered_slots(const assembly *work, size_t *count) {
    size_t all = work->n_contexts * work->rows->n_scores;
    uint32_t rater = work->ratings->rater_facet, item = work->ratings->item_facet;
    size_t used = 0;
    for (size_t slot = 0; slot < all; slot++)
        used += work->used[slot];
    size_t *slots = OG_NEW(work->scratch, size_t, used);
    *count = 0;
    for (size_t slot = 0; slots && slot < all; slot++)
        if (work->used[slot])
            slots[(*count)++] = slot;
    bool sorted = slots && (rater == OG_NONE || sort_slots(work, rater, &slots, *count));
    for (uint32_t k = work->rows->n_keys - 1; sorted && k > 0; k--)
        sorted = k == rater || k == item || sort_slots(work, k, &slots, *count);
    return sorted && (item == OG_NONE || sort_slots(work, item, &slots, *count)) ? slots : NULL;
}

static bool same_cell(const assembly *work, size_t a, size_t b) {
    for (uint32_t k = 1; k < work->rows->n_keys; k++)
        if (slot_element(work, k, a) != slot_element(work, k, b))
            return false;
    return true;
}

static og_status number_cells(assembly *work, og_error *error) {
    og_ratings *ratings = work->ratings;
    size_t count = 0, *slots = ordered_slots(work, &count);
    work->cell = OG_NEW(work->scratch, uint32_t, work->n_contexts * work->rows->n_scores);
    if (!slots || !work->cell)
        return OG_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        size_t slot = slots[i];
        if (i == 0 || !same_cell(work, slots[ratings->n_cells - 1], slot))
            slots[ratings->n_cells++] = slot;
        work->cell[slot] = ratings->n_cells - 1;
    }
    for (uint32_t k = 1; k < ratings->n_facets; k++) {
        og_facet *facet = &ratings->facets[k];
        uint32_t *number = OG_NEW(work->scratch, uint32_t, work->rows->keys[k].count);
        facet->of_cell = OG_NEW(&ratings->pool, uint32_t, ratings->n_cells);
        if (!number || !facet->of_cell)
            return OG_NO_MEMORY(error);
        for (uint32_t cell = 0; cell < ratings->n_cells; cell++)
            number[facet->of_cell[cell] = slot_element(work, k, slots[cell])] = 1;
        keep_elements(&work->rows->keys[k], number, &ratings->pool, facet);
        for (uint32_t cell = 0; cell < ratings->n_cells; cell++)
            facet->of_cell[cell] = number[facet->of_cell[cell]];
    }
    return og_pool_check(&ratings->pool, error);
}

static void place_block(const assembly *work, row_block *block) {
    og_ratings *ratings = work->ratings;
    size_t width = work->rows->n_scores, count = block->count, *next = ratings->person_start + 1;
    uint32_t *person = block->person, *restrict cells = ratings->cell;
    uint8_t *restrict categories = ratings->category;
    /* Shuffled rows miss the cache at every step, so each step is asked for early. */
    for (size_t i = 0; i < count; i++) {
        person[i] = person[i] == OG_NONE ? OG_NONE : work->person[person[i]];
        OG_PREFETCH(next + (person[i] == OG_NONE ? 0 : person[i]));
    }
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count && person[i + AHEAD] != OG_NONE) {
            OG_PREFETCH(cells + next[person[i + AHEAD]]);
            OG_PREFETCH(categories + next[person[i + AHEAD]]);
        }
        if (person[i] == OG_NONE)
            continue;
        const uint8_t *category = block->category + i * width;
        const uint32_t *cell = work->cell + block->context[i] * width;
        size_t start = next[person[i]], at = start, end = width;
        while (end > 0 && category[end - 1] == OG_NO_RATING)
            end--; /* so that each blank is written over, and none is left in the next place */
        for (size_t j = 0; j < end; j++) {
            uint8_t own = category[j];
            cells[at] = cell[j];
            categories[at] = own;
            at += own != OG_NO_RATING;
        }
        next[person[i]] = at;
        while (ratings->group && start < at)
            ratings->group[start++] = og_key_element(&work->rows->group, block->first + i);
    }
}

static og_status number_groups(assembly *work, og_error *error) {
    og_ratings *ratings = work->ratings;
    uint32_t *group = ratings->group;
    uint32_t *number = OG_NEW(work->scratch, uint32_t, work->rows->group.count);
    if (!number)
        return OG_NO_MEMORY(error);
    for (size_t r = 0; r < ratings->count; r++)
        if (group[r] != OG_NONE)
            number[group[r]] = 1;
    keep_elements(&work->rows->group, number, &ratings->pool, &ratings->groups);
    for (size_t r = 0; r < ratings->count; r++)
        group[r] = group[r] == OG_NONE ? OG_NONE : number[group[r]];
    return og_pool_check(&ratings->pool, error);
}

static og_status count_ratings(assembly *work, const og_run *run, og_error *error) {
    for (size_t first = 0; first < work->rows->rows; first += work->block_rows) {
        if (first % ROWS_A_TICK == 0)
            OG_TRY(og_run_tick(run, "Counting the ratings", first, work->rows->rows, error));
        read_block(work, first, (person_range){0, OG_NONE}, work->blocks);
        OG_TRY(og_pool_check(work->scratch, error));
        count_block(work, work->blocks);
        OG_TRY(og_pool_check(work->scratch, error));
    }
    return OG_OK;
}

/* Each part takes its own persons, from the blocks that hold any. */
typedef struct {
    assembly *work;
    size_t first, end, parts; /* rows */
    person_range persons;
} placing;

static void place_part(void *context, size_t part, size_t thread) {
    (void)thread;
    const placing *job = context;
    assembly *work = job->work;
    uint32_t low = job->persons.low, count = job->persons.high - low;
    person_range own = {low + (uint32_t)og_block_start(count, job->parts, part),
                        low + (uint32_t)og_block_start(count, job->parts, part + 1)};
    for (size_t first = job->first; first < job->end; first += work->block_rows) {
        person_range held = work->ranges[first / work->block_rows];
        if (held.high <= own.low || held.low >= own.high)
            continue;
        read_block(work, first, own, &work->blocks[part]);
        place_block(work, &work->blocks[part]);
    }
}

static og_status place_ratings(assembly *work, size_t parts, const og_run *run, og_error *error) {
    for (size_t first = 0, rows = work->rows->rows; first < rows; first += ROWS_A_TICK) {
        OG_TRY(og_run_tick(run, "Sorting the ratings", first, rows, error));
        placing job = {work,
                       first,
                       rows - first < ROWS_A_TICK ? rows : first + ROWS_A_TICK,
                       parts,
                       {OG_NONE, 0}};
        for (size_t row = first; row < job.end; row += work->block_rows)
            job.persons = cover(job.persons, work->ranges[row / work->block_rows]);
        if (job.persons.low < job.persons.high)
            og_run_tasks(run, parts, place_part, &job);
    }
    return OG_OK;
}

static og_status assemble(assembly *work, const og_run *run, og_error *error) {
    const og_rows *rows = work->rows;
    og_ratings *ratings = work->ratings;
    ratings->n_facets = rows->n_keys;
    ratings->rater_facet = ratings->item_facet = OG_NONE;
    for (uint32_t k = 1; k < rows->n_keys; k++)
        if (strcmp(rows->keys[k].name, "rater") == 0)
            ratings->rater_facet = k;
        else if (strcmp(rows->keys[k].name, "item") == 0)
            ratings->item_facet = k;
    work->person = OG_NEW(work->scratch, uint32_t, rows->keys[OG_PERSON].count);
    work->block_rows = rows->n_scores > WIDE ? BLOCK_ROWS / 8 : BLOCK_ROWS;
    work->ranges = OG_NEW(work->scratch, person_range, rows->rows / work->block_rows + 1);
    size_t parts = og_block_count(rows->rows * rows->n_scores, CELLS_A_PART);
    parts = parts < og_run_threads(run) ? parts : og_run_threads(run);
    work->blocks = OG_NEW(work->scratch, row_block, parts);
    for (size_t part = 0; work->blocks && part < parts; part++)
        work->blocks[part].category =
            og_pool_resize(work->scratch, NULL, work->block_rows, rows->n_scores);
    if (work->scratch->failed || !work->blocks || !reach_context(work, 1))
        return OG_NO_MEMORY(error);
    OG_TRY(count_ratings(work, run, error));
    OG_TRY(number_persons(work, error));
    OG_TRY(number_cells(work, error));
    ratings->cell = OG_NEW(&ratings->pool, uint32_t, ratings->count);
    ratings->category = OG_NEW(&ratings->pool, uint8_t, ratings->count);
    if (rows->group.name)
        ratings->group = OG_NEW(&ratings->pool, uint32_t, ratings->count);
    OG_TRY(og_pool_check(&ratings->pool, error));
    OG_TRY(place_ratings(work, parts, run, error));
    return ratings->group ? number_groups(work, error) : OG_OK;
}

og_status og_rows_assemble(const og_rows *rows, const og_run *run, og_ratings *ratings,
                           og_repeated *repeated, og_error *error) {
    og_pool scratch = {0};
    assembly work = {.rows = rows, .ratings = ratings, .scratch = &scratch};
    og_status status = assemble(&work, run, error);
    og_pool_free(&scratch);
    return status == OG_OK ? og_ratings_sort(ratings, run, repeated, error) : status;
}
