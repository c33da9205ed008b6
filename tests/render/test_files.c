/* Files appear whole or not at all, and hold what they should. */
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): asks for setrlimit and symlink

#include <expat.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zip.h>

#include "base/random.h"
#include "io/write.h"
#include "render/reports.h"

static const char *const outputs[] = {"r.html", "r.json", "r.xlsx", "folder"};

static const char *inside(og_pool *pool, void **state, const char *name) {
    return og_pool_format(pool, "%s/%s", (const char *)*state, name);
}

static void write_ok(const og_report *report, const char *path) {
    og_error error;
    assert_ok(og_report_write(report, path, &error), &error);
}

static void put_file(const char *path, const char *text) {
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

/* Changes with any name or byte under `path`, whatever the order of the listing. */
static guint64 fingerprint(const char *path) {
    guint64 sum = 0;
    GDir *folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        char *inner = g_build_filename(path, name, NULL);
        sum += g_str_hash(name) * (1 + 2 * fingerprint(inner));
        g_free(inner);
    }
    if (folder)
        g_dir_close(folder);
    og_pool pool = {0};
    size_t size = 0;
    const char *bytes = folder ? NULL : read_whole(&pool, path, &size);
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + (unsigned char)bytes[i];
    og_pool_free(&pool);
    return sum;
}

static analysed small_report(void) {
    return analyse("rasch", SIMULATED(1, .persons = 100, .items = 4, .categories = 3), NULL);
}

static void write_old_results(void **state) {
    analysed old = analyse("mokken", SIMULATED(2, .persons = 60, .items = 3), NULL);
    for (size_t i = 0; i < OG_LENGTH(outputs); i++)
        write_ok(old.report, inside(&old.pool, state, outputs[i]));
    analysed_free(&old);
}

static bool count_down(void *context, const char *stage, size_t done, size_t total) {
    (void)stage, (void)done, (void)total;
    return (*(int *)context)-- > 0;
}

static void cancelling_at_any_point_changes_nothing(void **state) {
    write_old_results(state);
    analysed result = small_report();
    for (size_t i = 0; i <= OG_LENGTH(outputs); i++) {
        const char *path =
            inside(&result.pool, state, i < OG_LENGTH(outputs) ? outputs[i] : "new/er");
        guint64 before = fingerprint(*state);
        og_status status = OG_CANCELLED;
        for (int ticks = 0; status == OG_CANCELLED; ticks += 1 + ticks / 4) {
            int left = ticks;
            result.report->run = (og_run){.progress = count_down, .context = &left};
            og_error error;
            status = og_report_write(result.report, path, &error);
            assert_int_equal(status, left < 0 || ticks == 0 ? OG_CANCELLED : OG_OK);
            assert_int_equal(fingerprint(*state) == before, status == OG_CANCELLED);
        }
    }
    analysed_free(&result);
}

/* A limit on the size of files fails writes as a full disk does. */
static void a_full_disk_changes_nothing(void **state) {
    write_old_results(state);
    analysed result = small_report();
    guint64 before = fingerprint(*state);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < OG_LENGTH(outputs); i++) {
        og_error error;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4000, usual.rlim_max});
        og_status status =
            og_report_write(result.report, inside(&result.pool, state, outputs[i]), &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_int_equal(status, OG_FAILED);
        assert_says(error.message, outputs[i]);
        assert_says(error.message, "Free some space");
        assert_true(fingerprint(*state) == before);
    }
    analysed_free(&result);
}

static void the_same_results_give_the_same_bytes(void **state) {
    write_old_results(state);
    guint64 first = fingerprint(*state);
    write_old_results(state);
    assert_true(fingerprint(*state) == first);

    og_pool pool = {0};
    zip_t *zip = zip_open(inside(&pool, state, "r.xlsx"), ZIP_RDONLY, NULL);
    assert_non_null(zip);
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        zip_stat_t about;
        assert_int_equal(zip_stat_index(zip, i, 0, &about), 0);
        assert_true(about.mtime < 400000000); /* 1980, not today */
    }
    zip_discard(zip);
    og_pool_free(&pool);
}

static void a_replaced_file_keeps_its_link_and_permissions(void **state) {
    analysed result = small_report();
    const char *real = inside(&result.pool, state, "real"),
               *link = inside(&result.pool, state, "r.json");
    put_file(real, "old");
    assert_int_equal(g_chmod(real, 0600), 0);
    assert_int_equal(symlink(real, link), 0);
    write_ok(result.report, link);
    assert_says(read_whole(&result.pool, real, NULL), "\"tables\"");
    GStatBuf about;
    assert_int_equal(g_stat(real, &about), 0);
    assert_int_equal(about.st_mode & 0777, 0600);
    analysed_free(&result);
}

static void a_folder_sets_aside_what_is_stale_and_loses_nothing(void **state) {
    write_old_results(state);
    analysed result = small_report();
    og_pool *pool = &result.pool;
    put_file(inside(pool, state, "folder/notes.csv"), "notes");
    put_file(inside(pool, state, "folder/measures.csv"), "my own");
    const char *input = inside(pool, state, "folder/reliability.csv");
    result.report->source = input;
    write_ok(result.report, inside(pool, state, "folder"));
    assert_null(read_whole(pool, inside(pool, state, "folder/scalability.csv"), NULL));
    assert_non_null(read_whole(pool, inside(pool, state, "folder/earlier/scalability.csv"), NULL));
    assert_non_null(read_whole(pool, input, NULL));
    assert_says(read_whole(pool, inside(pool, state, "folder/notes.csv"), NULL), "notes");
    assert_says(read_whole(pool, inside(pool, state, "folder/earlier/1-measures.csv"), NULL),
                "my own");
    assert_says(read_whole(pool, inside(pool, state, "folder/measures.csv"), NULL),
                "facet,element");
    assert_says(read_whole(pool, inside(pool, state, "folder/findings.csv"), NULL),
                "code,severity");

    guint64 before = fingerprint(*state);
    result.report->source = inside(pool, state, "folder/../folder/categories.csv");
    og_error error;
    assert_int_equal(og_report_write(result.report, inside(pool, state, "folder"), &error),
                     OG_BAD_INPUT);
    assert_says(error.message, "a file that this command reads");
    assert_true(fingerprint(*state) == before);
    analysed_free(&result);
}

static void keep_characters(void *context, const char *bytes, int size) {
    og_text_append(context, bytes, (size_t)size);
}

/* The text between the tags. */
static const char *parse_xml(og_pool *pool, const char *xml) {
    og_text text = {.pool = pool};
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &text);
    XML_SetCharacterDataHandler(parser, keep_characters);
    assert_int_equal(XML_Parse(parser, xml, (int)strlen(xml), true), XML_STATUS_OK);
    XML_ParserFree(parser);
    return og_text_string(&text);
}

static const char *read_part(og_pool *pool, const char *path, const char *name) {
    zip_t *zip = zip_open(path, ZIP_RDONLY | ZIP_CHECKCONS, NULL);
    zip_stat_t about;
    assert_non_null(zip);
    assert_int_equal(zip_stat(zip, name, 0, &about), 0);
    char *bytes = OG_NEW(pool, char, about.size + 1);
    zip_file_t *file = zip_fopen(zip, name, 0);
    assert_int_equal(zip_fread(file, bytes, about.size), about.size);
    assert_int_equal(zip_fread(file, bytes + about.size, 1), 0); /* which checks the CRC */
    zip_fclose(file);
    zip_discard(zip);
    return bytes;
}

static void a_workbook_holds_numbers_as_numbers_and_labels_as_text(void **state) {
    og_pool pool = {0};
    static const double values[HOSTILE_LABELS] = {-1.25, NAN};
    static const bool truths[HOSTILE_LABELS] = {true};
    og_table *table = og_table_new(&pool, "labels", "Labels", HOSTILE_LABELS);
    OG_COLUMN_AT(table, "label", hostile_labels, sizeof *hostile_labels, "Label", 0);
    OG_COLUMN_AT(table, "value", values, sizeof *values, "Value", 1);
    OG_COLUMN_AT(table, "truth", truths, sizeof *truths, "Truth", 0);
    og_report *report = report_of(table);
    const char *path = inside(&pool, state, "r.xlsx");
    write_ok(report, path);
    static const char *const parts[] = {"[Content_Types].xml", "_rels/.rels", "xl/workbook.xml",
                                        "xl/styles.xml", "xl/_rels/workbook.xml.rels"};
    for (size_t i = 0; i < OG_LENGTH(parts); i++)
        parse_xml(&pool, read_part(&pool, path, parts[i]));
    const char *sheet = read_part(&pool, path, "xl/worksheets/sheet1.xml");
    assert_says(sheet, "<c r=\"B2\"><v>-1.25</v></c><c r=\"C2\" t=\"b\"><v>1</v></c>");
    assert_says(sheet, "<c r=\"A3\" t=\"inlineStr\"><is><t>=1+1<");
    assert_null(strstr(sheet, "\"B3\""));
    assert_says(parse_xml(&pool, sheet), "<b>bold</b>");
    assert_says(sheet, "_x005F_x0041_");
    og_report_free(report);
    og_pool_free(&pool);
}

/* The code for a long sheet comes from a sample of its rows, which here misses the odd one. */
static void a_long_sheet_keeps_a_row_unlike_the_others(void **state) {
    enum { ROWS = 3000, ODD = 1001, ODD_BYTES = 30000 };
    og_pool pool = {0};
    const char **labels = OG_NEW(&pool, const char *, ROWS);
    for (size_t row = 0; row < ROWS; row++)
        labels[row] = "a";
    char *odd = OG_NEW(&pool, char, ODD_BYTES + 1);
    og_random random = og_random_stream(1, 0);
    for (size_t at = 0; at < ODD_BYTES; at += 3)
        g_unichar_to_utf8(0x4E00 + (gunichar)(0x5000 * og_random_uniform(&random)), odd + at);
    labels[ODD] = odd;
    og_table *table = og_table_new(&pool, "labels", "Labels", ROWS);
    OG_COLUMN_AT(table, "label", labels, sizeof *labels, "Label", 0);
    og_report *report = report_of(table);
    const char *path = inside(&pool, state, "r.xlsx");
    write_ok(report, path);
    const char *text = parse_xml(&pool, read_part(&pool, path, "xl/worksheets/sheet1.xml"));
    assert_int_equal(strlen(text), strlen("label") + ROWS - 1 + ODD_BYTES);
    assert_memory_equal(text + strlen("label") + ODD, odd, ODD_BYTES);
    og_report_free(report);
    og_pool_free(&pool);
}

static void a_table_too_long_for_a_sheet_goes_on_in_the_next(void **state) {
    enum { ROWS = 1048577 };
    og_pool pool = {0};
    uint8_t *values = OG_NEW(&pool, uint8_t, ROWS);
    memset(values, UINT8_MAX, ROWS - 3); /* empty cells keep the test quick */
    memcpy(values + ROWS - 3, (uint8_t[]){1, 2, 3}, 3);
    og_table *table = og_table_new(&pool, "long", "Long", ROWS);
    OG_COLUMN_AT(table, "value", values, 1, "Value", 0);
    og_report *report = report_of(table);
    const char *path = inside(&pool, state, "r.xlsx");
    write_ok(report, path);
    assert_says(read_part(&pool, path, "xl/workbook.xml"), "name=\"long 2\"");
    assert_non_null(strstr(read_part(&pool, path, "xl/worksheets/sheet1.xml"),
                           "\"A1048576\"><v>1</v></c></row></sheetData>"));
    assert_string_equal(parse_xml(&pool, read_part(&pool, path, "xl/worksheets/sheet2.xml")),
                        "value23");
    og_report_free(report);
    og_pool_free(&pool);
}

static void figures_are_sound_svg_that_converts_to_pdf(void **state) {
    need_program("rsvg-convert");
    analysed result = hostile_report();
    og_pool *pool = &result.pool;
    write_ok(result.report, *state);
    og_text command = {.pool = pool};
    og_text_add(&command, "rsvg-convert -f pdf -o %s",
                og_shell_word(pool, inside(pool, state, "all.pdf")));
    size_t figures = 0;
    char **names =
        g_strsplit(read_whole(pool, inside(pool, state, "ogive-contents.txt"), NULL), "\n", 0);
    for (char **name = names; *name; name++)
        if (g_str_has_suffix(*name, ".svg")) {
            parse_xml(pool, read_whole(pool, inside(pool, state, *name), NULL));
            og_text_add(&command, " %s", og_shell_word(pool, inside(pool, state, *name)));
            figures++;
        }
    g_strfreev(names);
    assert_true(figures >= 14);
    assert_says(parse_xml(pool, read_whole(pool, inside(pool, state, "wright_map.svg"), NULL)),
                "<b>bold</b>");
    int status = -1;
    assert_true(g_spawn_command_line_sync(command.bytes, NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
    assert_says(read_whole(pool, inside(pool, state, "all.pdf"), NULL), "%PDF");
    analysed_free(&result);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(cancelling_at_any_point_changes_nothing),
        IN_FOLDER(a_full_disk_changes_nothing),
        IN_FOLDER(the_same_results_give_the_same_bytes),
        IN_FOLDER(a_replaced_file_keeps_its_link_and_permissions),
        IN_FOLDER(a_folder_sets_aside_what_is_stale_and_loses_nothing),
        IN_FOLDER(a_workbook_holds_numbers_as_numbers_and_labels_as_text),
        IN_FOLDER(a_long_sheet_keeps_a_row_unlike_the_others),
        IN_FOLDER(a_table_too_long_for_a_sheet_goes_on_in_the_next),
        IN_FOLDER(figures_are_sound_svg_that_converts_to_pdf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
