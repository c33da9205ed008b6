#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): asks for fork

#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/random.h"
#include "base/run.h"
#include "support/check.h"

enum { MOST_TASKS = 40, THREADS = 5 };

typedef struct {
    _Atomic int done[MOST_TASKS], busy[THREADS], clashes;
    size_t thread[MOST_TASKS];
    long nanoseconds;
} record;

static void note(void *context, size_t index, size_t thread) {
    record *seen = context;
    seen->clashes += seen->busy[thread]++;
    if (seen->nanoseconds)
        nanosleep(&(struct timespec){.tv_nsec = seen->nanoseconds}, NULL);
    seen->thread[index] = thread;
    seen->done[index]++;
    seen->busy[thread]--;
}

/* Gives how many tasks were not the caller's. */
static size_t check_round(const og_run *run, size_t count, long nanoseconds) {
    record seen = {.nanoseconds = nanoseconds};
    og_run_tasks(run, count, note, &seen);
    size_t helped = 0;
    for (size_t i = 0; i < MOST_TASKS; i++) {
        assert_int_equal(seen.done[i], i < count);
        assert_true(i >= count || (seen.thread[i] < count && seen.thread[i] < og_run_threads(run)));
        helped += seen.thread[i] > 0;
    }
    assert_int_equal(seen.clashes, 0);
    return helped;
}

static void each_task_runs_once_with_scratch_of_its_own(void **state) {
    (void)state;
    og_team team;
    og_run run = og_run_with_team(&(og_run){.threads = THREADS}, &team);
    for (uint64_t round = 0; round < 20000; round++) {
        run.threads = 1 + (int)(og_mix_bits(~round) % THREADS);
        check_round(&run, og_mix_bits(round) % MOST_TASKS, round % 200 == 0 ? 1000 : 0);
    }
    og_team_end(&team);
}

static void helpers_wake_after_a_long_pause(void **state) {
    (void)state;
    og_team team;
    og_run run = og_run_with_team(&(og_run){.threads = 2}, &team);
    for (int round = 0; round < 2; round++) {
        assert_true(check_round(&run, MOST_TASKS, 5000000) > 0);
        nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    }
    og_team_end(&team);
}

/* As R's mclapply does. */
static void a_forked_child_has_threads_too(void **state) {
    (void)state;
    og_run run = {.threads = 3};
    check_round(&run, MOST_TASKS, 1000);
    pid_t child = fork();
    if (child == 0) {
        alarm(30);
        _exit(check_round(&run, MOST_TASKS, 5000000) > 0 ? 0 : 1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_with_scratch_of_its_own),
        cmocka_unit_test(helpers_wake_after_a_long_pause),
        cmocka_unit_test(a_forked_child_has_threads_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
