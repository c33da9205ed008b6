/* What the caller lends to long work: threads, a seed, and a way to watch or cancel it. */
#ifndef OG_BASE_RUN_H
#define OG_BASE_RUN_H

#include <stdint.h>

#include "base/error.h"
#include "base/team.h"

typedef struct {
    int threads; /* 0: all */
    int seed;
    og_progress *progress;
    void *context;
    og_team *team; /* NULL: og_run_tasks starts and ends its own threads */
} og_run;

/* The same run, keeping its threads from one round of tasks to the next. Call og_team_end
 * afterwards. A run that has a team keeps it. */
og_run og_run_with_team(const og_run *run, og_team *team);

/* For work inside og_run_tasks: one thread, and nobody to tell. */
og_run og_run_nested(const og_run *run);
size_t og_run_threads(const og_run *run);

/* Reports progress and gives OG_CANCELLED when the caller wants to stop. Never call it in a task.
 */
OG_CHECKED og_status og_run_tick(const og_run *run, const char *stage, size_t done, size_t total,
                                 og_error *error);

/* Runs tasks 0..count-1 in any order; `thread` is below og_run_threads and picks scratch space.
 * Results stay bit-identical only if the split into tasks depends on the data alone, and sums are
 * kept by task and added up in order. */
void og_run_tasks(const og_run *run, size_t count, og_task *task, void *context);
/* The same in two halves, for a run with a team. Between them the caller may do other work, such as
 * reading or writing, but may run no other tasks. */
void og_run_start(const og_run *run, size_t count, og_task *task, void *context);
void og_run_finish(const og_run *run);

/* How many blocks to split `work` into, so that each has at least `least`: 1 to 32. */
size_t og_block_count(size_t work, size_t least);
/* Block `index` of `blocks` covers og_block_start(index) up to og_block_start(index + 1). */
static inline size_t og_block_start(size_t count, size_t blocks, size_t index) {
    return (size_t)((uint64_t)count * index / blocks);
}

#endif
