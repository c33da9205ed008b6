#include "diagnose/residuals/pair_sums.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "rasch/sweep.h"

/* A sample holds about this many ratings, which leaves errors of about 0.01. */
static const double sample_ratings = 4e5, fewest_sampled_persons = 2000;

/* One rating of a design. Those of one row stand together, and its first knows their number. */
typedef struct {
    uint32_t place, column, in_row;
} member_rating;

typedef struct {
    og_lanes *z;   /* by entry */
    og_lanes *row; /* by power and column: the row in hand, zero where it is blank */
    member_rating *ratings;
    uint32_t *head, *next; /* chain the places of each row, from 1 */
    bool *taken;           /* by column */
} workspace;

typedef struct {
    size_t n, lanes; /* the columns, and the og_lanes that hold them */
    uint32_t *row_of_cell, *column_of_cell;
    bool *chosen; /* by person */
    workspace *workspaces;
} summing;

static size_t count_lanes(const summing *job) {
    return job->lanes * (job->n + OG_SUM_POWERS + OG_SUM_POWERS * job->n);
}

static og_pair_sums name_parts(const summing *job, og_lanes *all) {
    og_lanes *everywhere = all + job->n * job->lanes;
    return (og_pair_sums){.stride = job->lanes * OG_LANES,
                          .products = (double *)all,
                          .everywhere = (double *)everywhere,
                          .beside = (double *)(everywhere + OG_SUM_POWERS * job->lanes)};
}

OG_INLINE void add_lanes(og_lanes *restrict to, const og_lanes *restrict from, double factor,
                         size_t count) {
    for (size_t j = 0; j < count; j++)
        to[j] += factor * from[j];
}

OG_INLINE void add_full_row(const summing *job, const og_lanes *row, const og_pair_sums *sums) {
    size_t lanes = job->lanes, width = OG_SUM_POWERS * lanes;
    const og_lanes *z = row + OG_SUM_Z * lanes;
    add_lanes((og_lanes *)sums->everywhere, row, 1, width);
    for (size_t i = 0; i < job->n; i++) {
        size_t first = i / OG_LANES;
        if (((const double *)row)[i] == 0)
            add_lanes((og_lanes *)sums->beside + i * width, row, -1, width);
        else
            add_lanes((og_lanes *)sums->products + i * lanes + first, z + first,
                      ((const double *)z)[i], lanes - first);
    }
}

OG_INLINE void add_row(const summing *job, const workspace *own, const member_rating *first,
                       const og_pair_sums *sums) {
    const member_rating *end = first + first->in_row;
    const double *z = (const double *)own->z;
    double *row = (double *)own->row;
    size_t stride = sums->stride;
    if (2 * (size_t)first->in_row > job->n) {
        memset(row, 0, OG_SUM_POWERS * stride * sizeof *row);
        for (const member_rating *i = first; i < end; i++) {
            row[OG_SUM_COUNT * stride + i->column] = 1;
            row[OG_SUM_Z * stride + i->column] = z[i->place];
            row[OG_SUM_SQUARES * stride + i->column] = z[i->place] * z[i->place];
        }
        add_full_row(job, own->row, sums);
        return;
    }
    for (const member_rating *i = first; i < end; i++) {
        double *beside = sums->beside + (size_t)i->column * OG_SUM_POWERS * stride;
        for (const member_rating *j = first; j < end; j++) {
            sums->products[i->column * stride + j->column] += z[i->place] * z[j->place];
            beside[OG_SUM_COUNT * stride + j->column] += 1;
            beside[OG_SUM_Z * stride + j->column] += z[j->place];
            beside[OG_SUM_SQUARES * stride + j->column] += z[j->place] * z[j->place];
        }
    }
}

static uint32_t cell_at(const og_chunks *chunks, const og_design *design, size_t place) {
    uint32_t entry = design->entries[place / OG_LANES];
    return OG_ENTRY_HAS(entry, place % OG_LANES)
               ? chunks->cell_of_slot[OG_ENTRY_CHUNK(entry) * OG_LANES + place % OG_LANES]
               : OG_NONE;
}

/* Fills `own->ratings`, and gives their end. */
static const member_rating *arrange_rows(const summing *job, const og_chunks *chunks,
                                         const og_design *design, const workspace *own) {
    uint32_t places = design->n_entries * OG_LANES;
    for (uint32_t place = places; place-- > 0;) {
        uint32_t cell = cell_at(chunks, design, place);
        if (cell == OG_NONE)
            continue;
        own->next[place] = own->head[job->row_of_cell[cell]];
        own->head[job->row_of_cell[cell]] = place + 1;
    }
    member_rating *end = own->ratings;
    for (uint32_t place = 0; place < places; place++) {
        uint32_t cell = cell_at(chunks, design, place);
        if (cell == OG_NONE || !own->head[job->row_of_cell[cell]])
            continue;
        member_rating *first = end;
        for (uint32_t *head = &own->head[job->row_of_cell[cell]]; *head;
             *head = own->next[*head - 1]) {
            uint32_t column = job->column_of_cell[cell_at(chunks, design, *head - 1)];
            if (!own->taken[column])
                *end++ = (member_rating){*head - 1, column, 0};
            own->taken[column] = true;
        }
        first->in_row = (uint32_t)(end - first);
        for (; first < end; first++)
            own->taken[first->column] = false;
    }
    return end;
}

static void invert_deviations(const og_design *design, og_design_curves *curves) {
    double *variance = (double *)curves->variance;
    for (size_t place = 0; place < (size_t)design->n_entries * OG_LANES; place++)
        variance[place] = 1 / sqrt(variance[place]);
}

OG_KERNEL static void sum_block(const og_sweep_block *block, const void *context) {
    const summing *job = context;
    const workspace *own = &job->workspaces[block->thread];
    const og_groups *groups = block->groups;
    const og_pair_sums sums = name_parts(job, block->sums);
    const og_lanes *expected = block->curves->expected, *inverse = block->curves->variance;
    uint32_t arranged = OG_NONE;
    const member_rating *end = own->ratings;
    for (size_t g = block->first; g < block->end; g++) {
        const og_group *group = &groups->all[g];
        const og_design *design = &groups->designs[group->design];
        bool evaluated = false;
        for (size_t m = 0; m < group->size; m++) {
            if (!job->chosen[groups->members[group->first_member + m]])
                continue;
            if (group->design != arranged)
                end = arrange_rows(job, block->chunks, design, own);
            arranged = group->design;
            if (!evaluated) {
                og_design_evaluate(block->chunks, design, group->measure, block->curves);
                invert_deviations(design, block->curves);
                evaluated = true;
            }
            for (size_t j = 0; j < design->n_entries; j++) {
                og_lanes score;
                og_scores_load(groups->scores[g] + (m * design->n_entries + j) * OG_LANES, &score);
                own->z[j] = (score - expected[j]) * inverse[j];
            }
            for (const member_rating *first = own->ratings; first < end; first += first->in_row)
                add_row(job, own, first, &sums);
        }
    }
}

typedef struct {
    uint64_t row;
    uint32_t cell;
} cell_key;

static int compare_keys(const void *a, const void *b) {
    uint64_t first = ((const cell_key *)a)->row, second = ((const cell_key *)b)->row;
    return (first > second) - (first < second);
}

/* Cells that differ only in the columns' facet get one number. */
static void number_rows(const og_ratings *ratings, uint32_t facet, cell_key *keys, uint32_t *row) {
    for (uint32_t f = 1; f < ratings->n_facets; f++) {
        if (f == facet)
            continue;
        for (uint32_t c = 0; c < ratings->n_cells; c++)
            keys[c] = (cell_key){(uint64_t)row[c] << 32 | ratings->facets[f].of_cell[c], c};
        qsort(keys, ratings->n_cells, sizeof *keys, compare_keys);
        for (uint32_t c = 0, number = 0; c < ratings->n_cells; c++) {
            number += c > 0 && keys[c].row != keys[c - 1].row;
            row[keys[c].cell] = number;
        }
    }
}

static bool in_sample(const char *label, double share) {
    uint64_t hash = 0;
    for (; *label; label++)
        hash = hash * 257 + (unsigned char)*label;
    og_random random = {hash};
    return og_random_uniform(&random) < share;
}

static workspace workspace_new(const og_fit *fit, const summing *job, og_pool *pool) {
    enum { APART = 64 }; /* keeps threads off each other's cache lines */
    size_t entries = fit->groups->most_entries + APART;
    return (workspace){og_lanes_new(pool, entries),
                       og_lanes_new(pool, OG_SUM_POWERS * job->lanes + APART),
                       OG_NEW(pool, member_rating, (entries * OG_LANES)),
                       OG_NEW(pool, uint32_t, (size_t)fit->ratings->n_cells + APART),
                       OG_NEW(pool, uint32_t, (entries * OG_LANES)),
                       OG_NEW(pool, bool, job->n + APART)};
}

og_status og_pair_sums_find(const og_fit *fit, uint32_t facet, const uint32_t *column,
                            size_t n_columns, const og_run *run, og_pool *pool, og_pair_sums *sums,
                            og_error *error) {
    OG_TRY(og_run_tick(run, "Correlating residuals", 0, 0, error));
    const og_ratings *ratings = fit->ratings;
    const og_facet *persons = &ratings->facets[OG_PERSON];
    og_sweep sweep = og_sweep_of_ratings(fit, run, pool);
    summing job = {n_columns,
                   (n_columns + OG_LANES - 1) / OG_LANES,
                   OG_NEW(pool, uint32_t, ratings->n_cells),
                   OG_NEW(pool, uint32_t, ratings->n_cells),
                   OG_NEW(pool, bool, persons->count),
                   OG_NEW(pool, workspace, og_sweep_threads(&sweep))};
    for (size_t t = 0; job.workspaces && t < og_sweep_threads(&sweep); t++)
        job.workspaces[t] = workspace_new(fit, &job, pool);
    cell_key *keys = OG_NEW(pool, cell_key, ratings->n_cells);
    OG_TRY(og_pool_check(pool, error));
    number_rows(ratings, facet, keys, job.row_of_cell);
    for (size_t c = 0; c < ratings->n_cells; c++)
        job.column_of_cell[c] = column[ratings->facets[facet].of_cell[c]];

    double share =
        fmax(sample_ratings / (double)fit->n_used, fewest_sampled_persons / persons->count);
    bool sampled = share < 0.5;
    size_t counted = 0;
    for (uint32_t p = 0; p < persons->count; p++)
        job.chosen[p] = !sampled || in_sample(persons->labels[p], share);
    for (size_t m = 0; m < fit->groups->n_members; m++)
        counted += job.chosen[fit->groups->members[m]];

    /* Each block has sums of its own, which its work must outweigh. */
    size_t blocks = og_block_count(counted * fit->longest, 10000 + 4 * count_lanes(&job));
    sweep.blocks = blocks < sweep.blocks ? blocks : sweep.blocks;
    og_lanes *all = og_sweep_run(&sweep, fit->groups->count, count_lanes(&job), sum_block, &job);
    if (!all)
        return OG_NO_MEMORY(error);
    *sums = name_parts(&job, all);
    sums->persons = counted;
    sums->sampled = sampled;
    return OG_OK;
}
