#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): asks for sync_file_range

#include "io/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <string.h>

enum { PATH_ROOM = 4096, SENT_TOGETHER = 1 << 20, PUBLISHERS = 12 };

og_status og_cannot_write(const char *path, int code, og_error *error) {
    bool full = code == ENOSPC || code == EFBIG;
    return OG_FAIL(error, "Cannot write '%s': %s.%s", path, g_strerror(code),
                   full ? " Nothing was replaced. Free some space, or give -o another place." : "");
}

og_status og_staging_start(og_staging *staging, const char *parent, og_error *error) {
    og_text folder = {.pool = staging->pool};
    og_text_add(&folder, "%s/.ogive-XXXXXX", parent);
    OG_TRY(og_pool_check(staging->pool, error));
    staging->folder = g_mkdtemp(folder.bytes);
    return staging->folder ? OG_OK : og_cannot_write(staging->shown, errno, error);
}

const char *og_staging_add(og_staging *staging, const char *name) {
    og_list_add(&staging->names, staging->pool, name);
    return og_pool_format(staging->pool, "%s/%s", staging->folder, name);
}

bool og_staged_open(const og_staging *staging, const char *path, og_staged_file *staged) {
    *staged = (og_staged_file){g_fopen(path, "wb"), staging->replacing, 0};
    return staged->file != NULL;
}

/* Linux sends a file to the disk before it may replace another, and does so for one file at a
 * time. Begun here, that runs beside other work. */
static bool start_sending(og_staged_file *staged) {
    staged->unsent = 0;
    if (fflush(staged->file) != 0)
        return false;
#ifdef SYNC_FILE_RANGE_WRITE
    if (staged->replacing)
        sync_file_range(fileno(staged->file), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
    return true;
}

bool og_staged_write(og_staged_file *staged, const void *bytes, size_t size) {
    staged->unsent += size;
    return fwrite(bytes, 1, size, staged->file) == size &&
           (staged->unsent < SENT_TOGETHER || start_sending(staged));
}

bool og_staged_close(og_staged_file *staged) {
    if (!staged->file)
        return true;
    bool sent = start_sending(staged), closed = fclose(staged->file) == 0;
    staged->file = NULL;
    return sent && closed;
}

typedef struct {
    og_staged_file staged;
    int code; /* errno of a failed write */
} file_sink;

static bool write_bytes(void *context, const char *bytes, size_t size) {
    file_sink *sink = context;
    if (og_staged_write(&sink->staged, bytes, size))
        return true;
    sink->code = errno;
    return false;
}

og_status og_staging_fill(const og_staging *staging, const char *path, og_file_writer *write,
                          const void *context, og_error *error) {
    file_sink target = {0};
    if (!og_staged_open(staging, path, &target.staged))
        return og_cannot_write(staging->shown, errno, error);
    og_status status = write(context, &(og_sink){.write = write_bytes, .context = &target}, error);
    if (!og_staged_close(&target.staged) && status == OG_OK)
        target.code = errno;
    return target.code ? og_cannot_write(staging->shown, target.code, error) : status;
}

og_status og_staging_write(og_staging *staging, const char *name, og_file_writer *write,
                           const void *context, og_error *error) {
    const char *path = og_staging_add(staging, name);
    OG_TRY(og_pool_check(staging->pool, error));
    return og_staging_fill(staging, path, write, context, error);
}

/* Takes no memory, so that publishing and clearing up cannot fail half-way for want of it. */
static const char *staged_path(const og_staging *staging, const char *name, char path[PATH_ROOM]) {
    return snprintf(path, PATH_ROOM, "%s/%s", staging->folder, name) < PATH_ROOM ? path : "";
}

og_status og_staging_publish(const og_staging *staging, const char *name, const char *path,
                             og_error *error) {
    char room[PATH_ROOM];
    const char *staged = staged_path(staging, name, room);
    GStatBuf old;
    if (g_stat(path, &old) == 0)
        g_chmod(staged, (int)(old.st_mode & 0777));
    return g_rename(staged, path) == 0 ? OG_OK : og_cannot_write(path, errno, error);
}

typedef struct {
    const og_staging *staging;
    const og_list *paths;
    atomic_bool failed;
    og_error *error; /* of the first to fail */
} publishing;

static void publish_one(void *context, size_t index, size_t thread) {
    (void)thread;
    publishing *job = context;
    og_error error;
    if (!job->failed &&
        og_staging_publish(job->staging, job->staging->names.entries[index],
                           job->paths->entries[index], &error) != OG_OK &&
        !atomic_exchange(&job->failed, true))
        og_error_set(job->error, "%s", error.message);
}

/* Removing an old file may wait for the disk, so even a small machine gains from many threads. */
og_status og_staging_publish_all(const og_staging *staging, const og_list *paths, const og_run *run,
                                 og_error *error) {
    publishing job = {staging, paths, false, error};
    og_run waiting = *run;
    if (waiting.threads == 0)
        waiting.threads = PUBLISHERS;
    og_run_tasks(staging->replacing ? &waiting : &(og_run){.threads = 1}, paths->count - 1,
                 publish_one, &job);
    publish_one(&job, paths->count - 1, 0);
    return job.failed ? OG_FAILED : OG_OK;
}

void og_staging_end(og_staging *staging) {
    if (!staging->folder || g_rmdir(staging->folder) == 0)
        return;
    char room[PATH_ROOM];
    for (size_t i = 0; i < staging->names.count; i++)
        g_remove(staged_path(staging, staging->names.entries[i], room));
    g_rmdir(staging->folder);
}
