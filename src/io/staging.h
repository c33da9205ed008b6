/* Files appear whole or not at all: they are written in a hidden folder beside their destination,
 * and renamed only when every one is complete. */
#ifndef OG_IO_STAGING_H
#define OG_IO_STAGING_H

#include <stdio.h>

#include "base/run.h"
#include "base/text.h"

typedef struct {
    og_pool *pool;
    const char *shown; /* the destination, as messages name it */
    char *folder;      /* NULL until it is made */
    og_list names;     /* of the files in it */
    bool replacing;    /* some of them will take the place of others */
} og_staging;

/* A file in the hidden folder. These give false, with errno, when the system refuses. */
typedef struct {
    FILE *file; /* NULL unless it is open */
    bool replacing;
    size_t unsent;
} og_staged_file;

bool og_staged_open(const og_staging *staging, const char *path, og_staged_file *staged);
bool og_staged_write(og_staged_file *staged, const void *bytes, size_t size);
bool og_staged_close(og_staged_file *staged);

typedef og_status og_file_writer(const void *context, const og_sink *sink, og_error *error);

OG_CHECKED og_status og_staging_start(og_staging *staging, const char *parent, og_error *error);
/* The path for a new file, which the caller writes. */
const char *og_staging_add(og_staging *staging, const char *name);
/* Writes a file that has been added. Several threads may each write one. */
OG_CHECKED og_status og_staging_fill(const og_staging *staging, const char *path,
                                     og_file_writer *write, const void *context, og_error *error);
/* Adds a file and fills it. */
OG_CHECKED og_status og_staging_write(og_staging *staging, const char *name, og_file_writer *write,
                                      const void *context, og_error *error);
/* Moves a file into place, with the permissions of any file that it replaces. */
OG_CHECKED og_status og_staging_publish(const og_staging *staging, const char *name,
                                        const char *path, og_error *error);
/* The same for every file, each to its entry in `paths`. The last waits for all the others. */
OG_CHECKED og_status og_staging_publish_all(const og_staging *staging, const og_list *paths,
                                            const og_run *run, og_error *error);
/* Removes the hidden folder with whatever is left in it. */
void og_staging_end(og_staging *staging);

/* Fails with the system's reason for errno `code`. */
OG_CHECKED og_status og_cannot_write(const char *path, int code, og_error *error);

#endif
