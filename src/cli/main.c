/* The program: arguments in, a report out. It holds no statistics. */
#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/help.h"
#include "cli/outputs.h"
#include "cli/terminal.h"
#include "io/write.h"

enum { EXIT_UNUSABLE = 2, EXIT_INCOMPLETE = 3 };

static og_status print_help(cli_arguments *arguments, og_error *error) {
    og_text text = {.pool = &arguments->pool};
    if (arguments->version)
        og_text_add(&text, "ogive %s\n", OG_VERSION);
    else
        cli_help(&text, arguments->command);
    OG_TRY(og_pool_check(text.pool, error));
    og_sink sink = cli_stdout();
    sink.write(sink.context, text.bytes, text.length);
    return cli_stdout_finish(OG_OK, error);
}

/* With a spec of its own, since --sheet or --encoding describe the ratings' file alone. */
static og_status read_anchors(const char *path, og_spec *spec, og_error *error) {
    og_spec *plain = NULL;
    og_data *table = NULL;
    og_status status = og_spec_new("inspect", &plain, error);
    if (status == OG_OK)
        status = og_data_read(path, plain, &table, error);
    if (status == OG_OK)
        status = og_spec_anchor(spec, table, error);
    og_data_free(table);
    og_spec_free(plain);
    return status;
}

static og_status read_ratings(const cli_arguments *arguments, og_ratings **ratings,
                              og_error *error) {
    for (size_t i = 0; i < arguments->anchors.count; i++)
        OG_TRY(read_anchors(arguments->anchors.entries[i], arguments->spec, error));
    og_data *data = NULL;
    og_status status = og_data_read(arguments->file, arguments->spec, &data, error);
    if (status == OG_OK)
        status = og_ratings_new(data, arguments->spec, ratings, error);
    og_data_free(data);
    return status;
}

static og_status print_report(const cli_arguments *arguments, const og_report *report,
                              og_error *error) {
    og_sink sink = cli_stdout();
    if (arguments->json)
        return og_report_render(report, OG_FORMAT_JSON, &sink, error);
    if (arguments->command->command != OG_SIMULATE)
        OG_TRY(og_report_render(report, OG_FORMAT_TEXT, &sink, error));
    else if (arguments->outputs.count == 0)
        OG_TRY(og_table_render_csv(og_report_table(report, "ratings"), &sink, error));
    for (size_t i = 0; i < arguments->outputs.count; i++) {
        const char *path = arguments->outputs.entries[i];
        bool is_folder = og_path_is_folder(arguments->command->command, path);
        cli_say(stdout, is_folder ? "Written to the folder: " : "Written: ", path);
    }
    return OG_OK;
}

static og_status run(cli_arguments *arguments, og_ratings **ratings, og_report **report,
                     og_error *error) {
    OG_TRY(cli_outputs_prepare(arguments, error));
    og_spec *spec = arguments->spec;
    spec->terminal_only = !arguments->json && arguments->outputs.count == 0;
    spec->without_figures = true;
    for (size_t i = 0; i < arguments->outputs.count; i++)
        if (og_path_holds_figures(spec->command, arguments->outputs.entries[i]))
            spec->without_figures = false;
    og_spec_watch(spec, cli_progress, NULL);
    if (arguments->command->command == OG_SIMULATE) {
        OG_TRY(og_simulate(spec, report, error));
    } else {
        OG_TRY(read_ratings(arguments, ratings, error));
        OG_TRY(og_analyse(*ratings, spec, report, error));
    }
    /* Files come first, so that a pager left open or closed early does not cost them. */
    cli_signals_hold();
    og_status status = cli_outputs_write(arguments, *report, error);
    cli_signals_release();
    if (status != OG_OK)
        return status;
    return cli_stdout_finish(print_report(arguments, *report, error), error);
}

static int conclude(og_status status, const og_report *report, const og_error *error) {
    if (status != OG_OK) {
        cli_say(stderr, "ogive: ", error->message);
        return status == OG_BAD_INPUT ? EXIT_UNUSABLE : EXIT_FAILURE;
    }
    if (report && og_report_failures(report)) {
        cli_say(stderr, "ogive: --fail-on: ", og_report_failures(report));
        return EXIT_FAILURE;
    }
    return report && !og_report_complete(report) ? EXIT_INCOMPLETE : EXIT_SUCCESS;
}

/* Each stage then reuses the pages that the last one freed, and does not fault in new ones. */
static void keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

int main(int count, char **words) {
    keep_freed_memory();
    cli_terminal_start();
    cli_arguments arguments = {0};
    og_ratings *ratings = NULL;
    og_report *report = NULL;
    og_error error;
    og_status status = cli_arguments_parse(&arguments, words + (count > 0), &error);
    if (status == OG_OK && (!arguments.command || arguments.help || arguments.version))
        status = print_help(&arguments, &error);
    else if (status == OG_OK)
        status = run(&arguments, &ratings, &report, &error);
    int exit_status = conclude(status, report, &error);
    og_report_free(report);
    og_ratings_free(ratings);
    cli_arguments_free(&arguments);
    return exit_status;
}
