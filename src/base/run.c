#include "base/run.h"

enum { MOST_BLOCKS = 32 };

og_run og_run_nested(const og_run *run) {
    return (og_run){.threads = 1, .seed = run->seed};
}

og_run og_run_with_team(const og_run *run, og_team *team) {
    *team = (og_team){0};
    og_run kept = *run;
    kept.threads = (int)og_run_threads(run);
    kept.team = run->team ? run->team : team;
    return kept;
}

size_t og_run_threads(const og_run *run) {
    if (run->threads > 0)
        return (size_t)run->threads;
    size_t processors = og_processors();
    return processors < MOST_BLOCKS ? processors : MOST_BLOCKS;
}

og_status og_run_tick(const og_run *run, const char *stage, size_t done, size_t total,
                      og_error *error) {
    if (!run->progress || run->progress(run->context, stage, done, total))
        return OG_OK;
    og_error_set(error, "Interrupted.");
    return OG_CANCELLED;
}

void og_run_start(const og_run *run, size_t count, og_task *task, void *context) {
    size_t threads = og_run_threads(run);
    og_team_start(run->team, threads < count ? threads : count, count, task, context);
}

void og_run_finish(const og_run *run) {
    og_team_finish(run->team);
}

void og_run_tasks(const og_run *run, size_t count, og_task *task, void *context) {
    if (count < 2 || run->threads == 1) {
        for (size_t index = 0; index < count; index++)
            task(context, index, 0);
        return;
    }
    og_team team;
    og_run shared = og_run_with_team(run, &team);
    og_run_start(&shared, count, task, context);
    og_run_finish(&shared);
    og_team_end(&team);
}

size_t og_block_count(size_t work, size_t least) {
    size_t blocks = 1;
    while (blocks < MOST_BLOCKS && work / (2 * blocks) >= least)
        blocks *= 2;
    return blocks;
}
