#include "rasch/entries.h"

enum { AHEAD = 8, APART = 32 }; /* members; numbers that keep threads off each other's lines */

/* Where a block writes. Each has room for the worst case, which costs nothing until it is touched.
 */
typedef struct {
    size_t entries, scores;
} block_start;

/* One used rating of a design. */
typedef struct {
    uint32_t rating, place; /* among the person's ratings, and among the design's lanes */
    size_t scores;          /* where its cell starts in the table of scores */
} source;

typedef struct {
    const og_fit *fit;
    const uint8_t *score;
    og_groups *groups;
    size_t blocks;
    block_start *starts;
    uint32_t *entries;
    uint8_t *scores;
    uint32_t
        *latest; /* by thread and chunk: where its last entry was put; a stale one is harmless */
    source *sources; /* by thread */
} laying_out;

static og_design write_entries(const og_fit *fit, uint32_t person, uint32_t *restrict latest,
                               uint32_t *restrict entries, source *restrict sources) {
    const og_ratings *ratings = fit->ratings;
    const uint32_t *cells = ratings->cell + ratings->person_start[person];
    size_t count = ratings->person_start[person + 1] - ratings->person_start[person];
    uint32_t n_entries = 0, length = 0, most = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cell = cells[i], slot = fit->chunks->slot_of_cell[cell];
        if (!fit->cell_used[cell])
            continue;
        uint32_t chunk = slot / OG_LANES, lane = 1U << slot % OG_LANES;
        uint32_t at = latest[chunk];
        if (at >= n_entries || OG_ENTRY_CHUNK(entries[at]) != chunk || entries[at] & lane) {
            at = latest[chunk] = n_entries++;
            entries[at] = chunk << OG_LANES;
        }
        entries[at] |= lane;
        sources[length++] =
            (source){i, at * OG_LANES + slot % OG_LANES, (size_t)cell * ratings->n_categories};
        most += fit->scales[fit->cell_scale[cell]].steps;
    }
    return (og_design){.entries = entries, .n_entries = n_entries, .length = length, .most = most};
}

static uint8_t *write_scores(const laying_out *job, const og_group *group, const og_design *design,
                             const source *restrict sources, uint8_t *restrict scores) {
    const og_ratings *ratings = job->fit->ratings;
    const uint32_t *members = job->groups->members;
    const uint8_t *score = job->score;
    const size_t *start = ratings->person_start, size = (size_t)design->n_entries * OG_LANES;
    memset(scores, 0, group->size * size);
    for (size_t m = group->first_member; m < group->first_member + group->size; m++) {
        if (m + AHEAD < job->groups->n_members) {
            OG_PREFETCH(&start[members[m + AHEAD]]);
            OG_PREFETCH(ratings->category + start[members[m + AHEAD / 2]]);
            OG_PREFETCH(ratings->category + start[members[m + AHEAD / 2] + 1] - 1);
        }
        const uint8_t *category = ratings->category + start[members[m]];
        for (const source *from = sources, *end = from + design->length; from < end; from++)
            scores[from->place] = score[from->scores + category[from->rating]];
        scores += size;
    }
    return scores;
}

static void lay_out_block(void *context, size_t block, size_t thread) {
    const laying_out *job = context;
    og_groups *groups = job->groups;
    uint32_t *latest = job->latest + thread * (job->fit->chunks->count + APART);
    source *sources = job->sources + thread * (job->fit->longest + APART);
    uint32_t *entries = job->entries + job->starts[block].entries;
    uint8_t *scores = job->scores + job->starts[block].scores * OG_LANES;
    size_t first = og_block_start(groups->count, job->blocks, block);
    og_design made = {0};
    for (size_t g = first, end = og_block_start(groups->count, job->blocks, block + 1); g < end;
         g++) {
        const og_group *group = &groups->all[g];
        og_design *design = &groups->designs[group->design];
        if (g == first || g == design->first_group) {
            made = write_entries(job->fit, groups->members[group->first_member], latest, entries,
                                 sources);
            entries += made.n_entries;
        }
        if (g == design->first_group) {
            design->entries = made.entries;
            design->n_entries = made.n_entries;
            design->length = made.length;
            design->most = made.most;
        }
        groups->scores[g] = scores;
        scores = write_scores(job, group, &made, sources, scores);
    }
}

/* Fills `starts`, and gives the room that all the blocks may need. */
static block_start share_room(const laying_out *job) {
    const og_groups *groups = job->groups;
    const size_t *start = job->fit->ratings->person_start;
    block_start room = {0, 0};
    for (size_t block = 0, g = 0; block < job->blocks; block++) {
        job->starts[block] = room;
        for (size_t first = g, end = og_block_start(groups->count, job->blocks, block + 1); g < end;
             g++) {
            const og_group *group = &groups->all[g];
            uint32_t person = groups->members[group->first_member];
            size_t length = start[person + 1] - start[person];
            room.entries += g == first || group->design != group[-1].design ? length : 0;
            room.scores += group->size * length;
        }
    }
    return room;
}

og_status og_groups_lay_out(const og_fit *fit, const uint8_t *score, const og_run *run,
                            og_pool *scratch, og_pool *pool, og_groups *groups, og_error *error) {
    laying_out job = {.fit = fit,
                      .score = score,
                      .groups = groups,
                      .blocks = og_block_count(groups->n_members * fit->longest, 50000)};
    size_t threads = og_run_threads(run) < job.blocks ? og_run_threads(run) : job.blocks;
    job.starts = OG_NEW(scratch, block_start, job.blocks);
    job.latest = OG_NEW(scratch, uint32_t, (threads * (fit->chunks->count + APART)));
    job.sources = OG_NEW(scratch, source, (threads * (fit->longest + APART)));
    OG_TRY(og_pool_check(scratch, error));
    block_start room = share_room(&job);
    job.entries = og_pool_resize(pool, NULL, room.entries, sizeof *job.entries);
    job.scores = og_pool_resize(pool, NULL, room.scores, OG_LANES);
    groups->scores = OG_NEW(pool, const uint8_t *, groups->count);
    OG_TRY(og_pool_check(pool, error));
    og_run_tasks(run, job.blocks, lay_out_block, &job);
    for (const og_design *design = groups->designs; design < groups->designs + groups->n_designs;
         design++) {
        groups->work += (size_t)design->n_groups * design->n_entries;
        if (design->n_entries > groups->most_entries)
            groups->most_entries = design->n_entries;
    }
    return OG_OK;
}
