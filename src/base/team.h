/* Threads that help the calling one through rounds of tasks. Use it through base/run.h.
 *
 * A round waits for its tasks and never for a thread, and a waiting thread gives way. So a busy
 * machine costs no more than its share, which OpenMP's barriers cannot promise. No thread outlives
 * a call of the library, so a program may fork between calls. */
#ifndef OG_BASE_TEAM_H
#define OG_BASE_TEAM_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OG_MOST_THREADS = 256 };

typedef void og_task(void *context, size_t index, size_t thread);

/* Zeroed, it has no helpers yet. */
typedef struct {
    _Atomic uint64_t offer; /* how many threads may take part, and how many tasks are unclaimed */
    _Atomic size_t unfinished, sleepers, numbered;
    _Atomic bool ending;
    og_task *task;
    void *context;
    size_t count, n_helpers;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t owner, helpers[OG_MOST_THREADS];
} og_team;

/* How many processors this thread may use. */
size_t og_processors(void);

/* Offers tasks 0..count-1 to `threads` - 1 helpers, or to as many as the system will start. */
void og_team_start(og_team *team, size_t threads, size_t count, og_task *task, void *context);
/* Does what nobody has taken, as thread 0, and waits for the rest. */
void og_team_finish(og_team *team);
void og_team_end(og_team *team);

#endif
