#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): asks for processor sets
#endif

#include "base/team.h"

#include <sched.h>
#include <unistd.h>

enum { TASK_BITS = 48, LOOKS_BEFORE_SLEEP = 20000 };
static const uint64_t unclaimed_mask = ((uint64_t)1 << TASK_BITS) - 1;

#ifdef __GLIBC__
size_t og_processors(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed)
                                                               : OG_MOST_THREADS;
}

/* Linux may queue a new thread behind its parent for some milliseconds, beside an idle processor.
 */
static void start_elsewhere(pthread_attr_t *attributes) {
    cpu_set_t others;
    int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof others, &others) != 0 || CPU_COUNT(&others) < 2)
        return;
    CPU_CLR(here, &others);
    pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

static void run_anywhere(pthread_t owner) {
    cpu_set_t allowed;
    if (pthread_getaffinity_np(owner, sizeof allowed, &allowed) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
#else
size_t og_processors(void) {
#ifdef _WIN32
    long count = pthread_num_processors_np();
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count > 1 ? (size_t)count : 1;
}

#define start_elsewhere(attributes) ((void)(attributes))
#define run_anywhere(owner) ((void)(owner))
#endif

static bool is_open(uint64_t offer, size_t thread) {
    return (offer & unclaimed_mask) > 0 && thread < offer >> TASK_BITS;
}

/* Thread 0 waits for the end of a round, and the others for the start of one. */
static bool may_go_on(og_team *team, size_t thread) {
    return thread == 0 ? team->unfinished == 0 : team->ending || is_open(team->offer, thread);
}

static void await(og_team *team, size_t thread) {
    for (int looks = 0; looks < LOOKS_BEFORE_SLEEP; looks++) {
        if (may_go_on(team, thread))
            return;
        sched_yield();
    }
    pthread_mutex_lock(&team->lock);
    team->sleepers++;
    while (!may_go_on(team, thread))
        pthread_cond_wait(&team->changed, &team->lock);
    team->sleepers--;
    pthread_mutex_unlock(&team->lock);
}

static void wake_sleepers(og_team *team) {
    if (team->sleepers == 0)
        return;
    pthread_mutex_lock(&team->lock);
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

/* The round is read only after a claim, since it cannot end before the claimed task does. */
static void take_tasks(og_team *team, size_t thread) {
    for (uint64_t offer = team->offer; is_open(offer, thread);) {
        if (!atomic_compare_exchange_weak(&team->offer, &offer, offer - 1))
            continue;
        team->task(team->context, team->count - (size_t)(offer & unclaimed_mask), thread);
        if (--team->unfinished == 0 && thread > 0)
            wake_sleepers(team);
        offer = team->offer;
    }
}

static void *help(void *context) {
    og_team *team = context;
    run_anywhere(team->owner);
    for (size_t thread = ++team->numbered; !team->ending; await(team, thread))
        take_tasks(team, thread);
    return NULL;
}

static bool hire(og_team *team) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    if (team->n_helpers == 0) {
        team->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        team->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
        team->owner = pthread_self();
    }
    start_elsewhere(&attributes);
    bool hired = pthread_create(&team->helpers[team->n_helpers], &attributes, help, team) == 0;
    pthread_attr_destroy(&attributes);
    team->n_helpers += hired;
    return hired;
}

void og_team_start(og_team *team, size_t threads, size_t count, og_task *task, void *context) {
    team->task = task;
    team->context = context;
    team->unfinished = team->count = count;
    team->offer = (uint64_t)threads << TASK_BITS | count;
    wake_sleepers(team);
    while (team->n_helpers + 1 < threads && is_open(team->offer, 0) && hire(team))
        continue;
}

void og_team_finish(og_team *team) {
    take_tasks(team, 0);
    await(team, 0);
}

void og_team_end(og_team *team) {
    if (team->n_helpers == 0)
        return;
    team->ending = true;
    wake_sleepers(team);
    for (size_t helper = 0; helper < team->n_helpers; helper++)
        pthread_join(team->helpers[helper], NULL);
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->lock);
}
