#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): asks for realpath

#include "io/write.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/xlsx_out.h"
#include "render/render.h"

/* A folder's list of the files that the latest run wrote, and where the others are moved. */
static const char contents_name[] = "ogive-contents.txt";
static const char earlier_name[] = "earlier";

typedef struct {
    const og_report *report;
    const og_list *inputs;
    og_staging staging;
    og_list made; /* folders that did not exist, innermost first */
} writing;

typedef struct {
    const og_report *report;
    const og_run *run;
    const og_table *table;
    const og_figure *figure;
    og_format format; /* of the whole report, when neither is given */
} content;

static og_status write_content(const void *context, const og_sink *sink, og_error *error) {
    const content *what = context;
    OG_TRY(og_run_tick(what->run, "Writing", 0, 0, error));
    if (what->table)
        return og_csv_write(what->table, what->run, sink, error);
    if (what->figure)
        return og_svg_write(what->figure, sink, error);
    return og_report_render(what->report, what->format, sink, error);
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && og_same_word(dot + 1, extension);
}

bool og_path_is_folder(og_command command, const char *path) {
    return !has_extension(path, "html") && !has_extension(path, "json") &&
           !has_extension(path, "xlsx") && !(command == OG_SIMULATE && has_extension(path, "csv"));
}

bool og_path_holds_figures(og_command command, const char *path) {
    return og_path_is_folder(command, path) || has_extension(path, "html");
}

static const char *parent_of(og_pool *pool, const char *path) {
    char *parent = g_path_get_dirname(path);
    const char *kept = og_pool_text(pool, parent, strlen(parent));
    g_free(parent);
    return kept;
}

static bool is_input(const writing *job, const GStatBuf *file) {
    for (size_t i = 0; i < job->inputs->count; i++) {
        const char *input = job->inputs->entries[i];
        GStatBuf about;
        int failed = strcmp(input, "-") == 0 ? fstat(0, &about) : g_stat(input, &about);
        if (!failed && about.st_dev == file->st_dev && about.st_ino == file->st_ino)
            return true;
    }
    return false;
}

static og_status check_replaceable(writing *job, const char *path, og_error *error) {
    GStatBuf old;
    if (g_stat(path, &old) != 0)
        return OG_OK;
    job->staging.replacing = true;
    if (is_input(job, &old))
        return OG_REFUSE(error,
                         "Writing '%s' would replace a file that this command reads. Give -o "
                         "another name.",
                         path);
    if (!S_ISREG(old.st_mode))
        return OG_REFUSE(error, "Cannot write '%s': something that is not a file has that name.",
                         path);
    return g_access(path, W_OK) == 0 ? OG_OK : og_cannot_write(path, errno, error);
}

/* A symbolic link stays one, and the file behind it is replaced. */
static const char *follow_links(og_pool *pool, const char *path) {
    char *real = realpath(path, NULL);
    if (real)
        path = og_pool_text(pool, real, strlen(real));
    free(real);
    return path;
}

static og_status write_file(writing *job, const char *path, og_error *error) {
    static const char name[] = "file";
    og_staging *staging = &job->staging;
    OG_TRY(check_replaceable(job, path, error));
    const char *target = follow_links(staging->pool, path);
    OG_TRY(og_staging_start(staging, parent_of(staging->pool, target), error));
    content what = {
        .report = job->report,
        .run = &job->report->run,
        .table = has_extension(path, "csv") ? og_report_table(job->report, "ratings") : NULL,
        .format = has_extension(path, "html") ? OG_FORMAT_HTML : OG_FORMAT_JSON,
    };
    OG_TRY(has_extension(path, "xlsx")
               ? og_xlsx_write(job->report, staging, name, error)
               : og_staging_write(staging, name, write_content, &what, error));
    OG_TRY(og_run_tick(&job->report->run, "Writing", 1, 1, error));
    return og_staging_publish(staging, name, target, error);
}

/* ---- A folder ---- */

static og_status make_folders(writing *job, const char *path, og_error *error) {
    og_pool *pool = job->staging.pool;
    og_list missing = {0};
    for (const char *at = path; *at && strcmp(at, ".") != 0 && !g_file_test(at, G_FILE_TEST_EXISTS);
         at = parent_of(pool, at))
        og_list_add(&missing, pool, at);
    OG_TRY(og_pool_check(pool, error));
    job->made = missing;
    return g_mkdir_with_parents(path, 0777) == 0 ? OG_OK : og_cannot_write(path, errno, error);
}

enum { SHORT_TABLE = 4096, FILES_A_TICK = 64 };

typedef struct {
    content what;
    const og_staging *staging;
    const char *path; /* in its hidden folder */
    og_status status;
    og_error error;
} folder_file;

typedef struct {
    folder_file *files;
    size_t count, capacity;
} file_list;

static og_status list_file(writing *job, file_list *list, const char *stem, content what,
                           og_error *error) {
    og_pool *pool = job->staging.pool;
    const char *name = og_pool_format(pool, "%s.%s", stem, what.table ? "csv" : "svg");
    OG_TRY(check_replaceable(job, og_pool_format(pool, "%s/%s", job->staging.shown, name), error));
    list->files =
        og_pool_reserve(pool, list->files, &list->capacity, list->count + 1, sizeof *list->files);
    if (!list->files)
        return OG_NO_MEMORY(error);
    list->files[list->count++] = (folder_file){
        .what = what, .staging = &job->staging, .path = og_staging_add(&job->staging, name)};
    return og_pool_check(pool, error);
}

static bool is_long(const folder_file *file) {
    return file->what.table && file->what.table->rows > SHORT_TABLE;
}

static void fill_file(folder_file *file, const og_run *run) {
    content what = file->what;
    what.run = run;
    file->status = og_staging_fill(file->staging, file->path, write_content, &what, &file->error);
}

typedef struct {
    folder_file *files;
    og_run nested;
} file_batch;

static void fill_short_file(void *context, size_t index, size_t thread) {
    (void)thread;
    const file_batch *batch = context;
    if (!is_long(&batch->files[index]))
        fill_file(&batch->files[index], &batch->nested);
}

/* Short files take a thread each, and a long one takes them all. */
static og_status fill_files(const file_list *list, const og_run *run, og_error *error) {
    for (size_t first = 0; first < list->count; first += FILES_A_TICK) {
        size_t count = MIN(list->count - first, (size_t)FILES_A_TICK);
        file_batch batch = {list->files + first, og_run_nested(run)};
        OG_TRY(og_run_tick(run, "Writing", 0, 0, error));
        og_run_tasks(run, count, fill_short_file, &batch);
        for (folder_file *file = batch.files; file < batch.files + count; file++) {
            if (is_long(file))
                fill_file(file, run);
            if (file->status != OG_OK) {
                og_error_set(error, "%s", file->error.message);
                return file->status;
            }
        }
    }
    return OG_OK;
}

static og_status write_contents(const void *context, const og_sink *sink, og_error *error) {
    const og_list *names = context;
    for (size_t i = 0; i < names->count; i++)
        if (!sink->write(sink->context, names->entries[i], strlen(names->entries[i])) ||
            !sink->write(sink->context, "\n", 1))
            return OG_FAIL(error, "The list of files could not be written.");
    return OG_OK;
}

static og_status stage_folder(writing *job, og_error *error) {
    const og_report *report = job->report;
    file_list list = {0};
    for (size_t t = 0; t <= report->n_tables; t++) {
        const og_table *table = t < report->n_tables ? report->tables[t] : report->findings_table;
        OG_TRY(list_file(job, &list, table->name, (content){.table = table}, error));
    }
    for (size_t s = 0; s < OG_SECTIONS; s++)
        for (const og_block *block = report->sections[s].first; block; block = block->next)
            if (block->figure)
                OG_TRY(list_file(job, &list, block->figure->name,
                                 (content){.figure = block->figure}, error));
    og_team team;
    og_run run = og_run_with_team(&report->run, &team);
    og_status status = fill_files(&list, &run, error);
    og_team_end(&team);
    OG_TRY(status);
    return og_staging_write(&job->staging, contents_name, write_contents, &job->staging.names,
                            error);
}

static og_list read_contents(og_pool *pool, const char *folder) {
    og_list names = {0};
    FILE *file = g_fopen(og_pool_format(pool, "%s/%s", folder, contents_name), "rb");
    for (char line[256]; file && fgets(line, sizeof line, file);) {
        size_t length = strcspn(line, "\r\n/\\");
        if (line[length] == '\r' || line[length] == '\n')
            og_list_add(&names, pool, og_pool_text(pool, line, length));
    }
    if (file)
        fclose(file);
    return names;
}

static bool lists(const og_list *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->entries[i], name) == 0)
            return true;
    return false;
}

/* A file that ogive did not write gets a number, so that nothing ever replaces it. */
static og_status set_aside(const writing *job, const char *name, bool ours, og_error *error) {
    og_pool *pool = job->staging.pool;
    const char *path = og_pool_format(pool, "%s/%s", job->staging.shown, name);
    GStatBuf file;
    if (g_stat(path, &file) != 0 || !S_ISREG(file.st_mode) || is_input(job, &file))
        return OG_OK;
    const char *earlier = og_pool_format(pool, "%s/%s", job->staging.shown, earlier_name);
    const char *target = og_pool_format(pool, "%s/%s", earlier, name);
    for (int n = 1; !ours && (n == 1 || g_file_test(target, G_FILE_TEST_EXISTS)); n++)
        target = og_pool_format(pool, "%s/%d-%s", earlier, n, name);
    OG_TRY(og_pool_check(pool, error));
    if (g_mkdir_with_parents(earlier, 0777) != 0 || g_rename(path, target) != 0)
        return og_cannot_write(target, errno, error);
    return OG_OK;
}

static og_status write_folder(writing *job, const char *folder, og_error *error) {
    og_staging *staging = &job->staging;
    OG_TRY(make_folders(job, folder, error));
    OG_TRY(og_staging_start(staging, folder, error));
    OG_TRY(stage_folder(job, error));
    const og_list *names = &staging->names;
    og_list before = read_contents(staging->pool, folder), paths = {0};
    for (size_t i = 0; i < names->count; i++)
        og_list_add(&paths, staging->pool,
                    og_pool_format(staging->pool, "%s/%s", folder, names->entries[i]));
    OG_TRY(og_pool_check(staging->pool, error));
    OG_TRY(og_run_tick(&job->report->run, "Writing", 1, 1, error));

    for (size_t i = 0; i < before.count; i++)
        if (!lists(names, before.entries[i]))
            OG_TRY(set_aside(job, before.entries[i], true, error));
    for (size_t i = 0; i < names->count; i++)
        if (!lists(&before, names->entries[i]))
            OG_TRY(set_aside(job, names->entries[i], false, error));
    return og_staging_publish_all(staging, &paths, &job->report->run, error);
}

og_status og_report_write_sparing(const og_report *report, const char *path, const og_list *inputs,
                                  og_error *error) {
    og_pool pool = {0};
    writing job = {.report = report, .inputs = inputs, .staging = {.pool = &pool, .shown = path}};
    og_status status = og_path_is_folder(report->command, path) ? write_folder(&job, path, error)
                                                                : write_file(&job, path, error);
    og_staging_end(&job.staging);
    for (size_t i = 0; status != OG_OK && i < job.made.count; i++)
        g_rmdir(job.made.entries[i]);
    og_pool_free(&pool);
    return status;
}

og_status og_report_write(const og_report *report, const char *path, og_error *error) {
    const char *source = report->source;
    og_list inputs = {.entries = &source, .count = source != NULL};
    return og_report_write_sparing(report, path, &inputs, error);
}
