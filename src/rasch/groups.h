/* The ratings arranged so that fitting costs little.
 *
 * Persons with the same cells have the same *design*, and those who also have the same total form
 * a *group* with one measure. Cells are dealt into *chunks* of four, a rater's domains side by
 * side, and a design is a list of *entries*: a chunk, and which of its lanes count. */
#ifndef OG_RASCH_GROUPS_H
#define OG_RASCH_GROUPS_H

#include <string.h>

#include "base/kernel.h"
#include "rasch/fit.h"

typedef struct og_chunks {
    const og_scale *scales;
    const uint32_t *cell_scale;
    size_t count;
    uint32_t width;
    uint32_t *slot_of_cell; /* a slot is chunk * OG_LANES + lane */
    uint32_t *cell_of_slot; /* OG_NONE for padding */
    og_lanes *measure;      /* by chunk: the cells' measures */
    og_lanes *weights;      /* by chunk and score: exp(-k measure - c_k), the largest being 1 */
} og_chunks;

typedef struct {
    const uint32_t *entries;
    uint32_t n_entries;
    uint32_t length, most;          /* its used ratings, and the highest total */
    uint32_t first_group, n_groups; /* in rising order of total */
} og_design;

typedef struct {
    uint32_t design, first_member, size;
    bool anchored; /* then it has one member, whose measure is fixed */
    double total;  /* for extreme scores, already moved inwards */
    double measure;
} og_group;

typedef struct og_groups {
    og_design *designs;
    og_group *all;
    uint32_t *members;
    const uint8_t *
        *scores; /* by group: for each member, entry and lane; 0 where it does not count */
    size_t n_designs, count, n_members;
    size_t most_entries, work; /* entries of one design; entries over all groups */
} og_groups;

#define OG_EXTREME_ADJUSTMENT 0.3

extern const og_lanes og_lane_masks[1 << OG_LANES];
#define OG_ENTRY_CHUNK(entry) ((size_t)((entry) >> OG_LANES))
#define OG_ENTRY_MASK(entry) (og_lane_masks[(entry) & ((1 << OG_LANES) - 1)])
#define OG_ENTRY_HAS(entry, lane) (((entry) >> (lane)) & 1)

/* The value of a slot in an array of `stride` og_lanes a chunk. */
#define OG_SLOT(lanes, slot, stride, k)                                                            \
    ((lanes)[(size_t)(slot) / OG_LANES * (stride) + (k)][(slot) % OG_LANES])

/* Zeroed, and never across two cache lines. It cannot be released early. */
og_lanes *og_lanes_new(og_pool *pool, size_t count);

/* NULL when memory ran out. */
og_chunks *og_chunks_new(const og_fit *fit, og_pool *pool);
/* Takes the fit's present cell measures and thresholds. */
void og_chunks_weigh(og_chunks *chunks, const og_fit *fit);

/* Writes one cell's weights, `stride` apart. */
void og_cell_weigh(const og_scale *scale, double measure, double *weights, size_t stride);

/* Groups the persons in use or, with `extreme`, those with extreme scores. */
OG_CHECKED og_status og_groups_new(const og_fit *fit, bool extreme, const og_run *run,
                                   og_pool *pool, og_groups **groups, og_error *error);

/* The scores of one member in one entry. */
OG_INLINE void og_scores_load(const uint8_t *scores, og_lanes *lanes) {
    typedef int32_t whole_lanes __attribute__((vector_size(16)));
    int32_t packed;
    memcpy(&packed, scores, sizeof packed);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    const whole_lanes shifts = {24, 16, 8, 0};
#else
    const whole_lanes shifts = {0, 8, 16, 24};
#endif
    whole_lanes whole = ((whole_lanes){0} + packed) >> shifts & 255;
    *lanes = (og_lanes){whole[0], whole[1], whole[2], whole[3]};
}

/* The mean, over a design's ratings, of a value that each slot has. */
OG_INLINE double og_design_mean(const og_design *design, const og_lanes *by_chunk) {
    og_lanes sum = {0};
    for (uint32_t j = 0; j < design->n_entries; j++)
        sum += by_chunk[OG_ENTRY_CHUNK(design->entries[j])] * OG_ENTRY_MASK(design->entries[j]);
    return OG_LANE_SUM(sum) / design->length;
}

/* Writes the design's `length` cells. */
void og_design_cells(const og_design *design, const og_chunks *chunks, uint32_t *cells);

#endif
