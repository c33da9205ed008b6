#include "io/staging.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

enum { PATH_ROOM = 4096 };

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

typedef struct {
    FILE *file;
    int code; /* errno of a failed write */
} file_sink;

static bool write_bytes(void *context, const char *bytes, size_t size) {
    file_sink *sink = context;
    if (fwrite(bytes, 1, size, sink->file) == size)
        return true;
    sink->code = errno;
    return false;
}

og_status og_staging_fill(const og_staging *staging, const char *path, og_file_writer *write,
                          const void *context, og_error *error) {
    file_sink target = {.file = g_fopen(path, "wb")};
    if (!target.file)
        return og_cannot_write(staging->shown, errno, error);
    og_status status = write(context, &(og_sink){.write = write_bytes, .context = &target}, error);
    if (fclose(target.file) != 0 && status == OG_OK)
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

void og_staging_end(og_staging *staging) {
    char room[PATH_ROOM];
    for (size_t i = 0; i < staging->names.count; i++)
        g_remove(staged_path(staging, staging->names.entries[i], room));
    if (staging->folder)
        g_rmdir(staging->folder);
}
