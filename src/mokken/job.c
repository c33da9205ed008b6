#include "mokken/job.h"

#include <math.h>

double og_work_limit(const og_mokken_job *job, unsigned analysis) {
    double ratings = (double)job->data->count;
    if (job->options->all_checks)
        return INFINITY;
    if (analysis == OG_MOKKEN_PMATRIX || analysis == OG_MOKKEN_ASSOCIATION)
        return 1e7 + 10 * ratings;
    return 1e9 + 300 * ratings;
}

bool og_affordable(og_mokken_job *job, unsigned analysis, double work) {
    if (work <= og_work_limit(job, analysis))
        return true;
    job->mokken->too_costly |= analysis;
    return false;
}

size_t og_threads_for(const og_run *run, double work) {
    return work < 5e5 ? 1 : og_run_threads(run);
}

typedef struct {
    og_task *task;
    void *context;
    size_t first;
} wave;

static void run_in_wave(void *context, size_t index, size_t thread) {
    const wave *current = context;
    current->task(current->context, current->first + index, thread);
}

og_status og_run_waves(const og_run *run, const char *stage, double work, size_t count,
                       og_task *task, void *context, og_error *error) {
    size_t threads = og_threads_for(run, work);
    og_run some = {.threads = (int)threads, .team = run->team};
    size_t size = (size_t)((double)count / fmax(work / 2e8, 1));
    size = (size / threads + 1) * threads;
    for (size_t first = 0; first < count; first += size) {
        OG_TRY(og_run_tick(run, stage, first, count, error));
        wave current = {task, context, first};
        og_run_tasks(&some, count - first < size ? count - first : size, run_in_wave, &current);
    }
    return OG_OK;
}
