#include "formats/desk.h"

static void records_become_rows(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {
        {"{\"id\":1,\"score\":3}\n{\"score\":2.0,\"id\":2}\n", "id,score/1,3/2,2"},
        {"\xEF\xBB\xBF{\"a\":1}\r\n\r\n{\"b\":\"x\"}", "a,b/1,/,x"},
        {"[{\"a\":1},\n {\"a\":2.5}]", "a/1/2.5"},
        {"{\n \"a\": 1\n}\n{\n \"a\": null\n}", "a/1/"},
        {"{\"s\":{\"x\":1,\"y\":{\"z\":2}},\"t\":true}\n{\"t\":false}",
         "s.x,s.y.z,t/1,2,TRUE/,,FALSE"},
        {"{\"a\":NaN,\"b\":\"\\\"NaN\"}\n{\"a\":1,\"b\":\"Zo\\u00eb\"}", "a,b/,\"NaN/1,Zo\xC3\xAB"},
        {"{\"a\":-Infinity,\"b\":\"Infinity\"}\n{\"a\":Infinity}", "a,b/-Inf,Infinity/Inf,"},
        {"```json\n[{\"a\":1},\n{\"a\":\"# //\"}]\n```", "a/1/# //"},
        {"# a 5\" run\n{\"a\":NaN,\"b\":1} // {\"a\":2}\r\n{\"a\":\"NaN\"}\n#", "a,b/,1/NaN,"},
        {"{\"id\":9007199254740993}\n{\"id\":9007199254740992}",
         "id/9007199254740993/9007199254740992"},
        {"{\"id\":20000000000000000000,\"a\":1}", "id,a/2e+19,1"}};
    for (size_t i = 0; i < OG_LENGTH(cases); i++) {
        assert_ok(desk_read(desk_put("log", cases[i][0]), ""), &desk.error);
        assert_string_equal(desk_grid(), cases[i][1]);
    }
}

static void lists_are_left_out_and_named(void **unused) {
    (void)unused;
    assert_ok(desk_read(desk_put("log", "{\"a\":1,\"tags\":[1]}\n\n{\"a\":2}"), ""), &desk.error);
    assert_string_equal(desk_grid(), "a/1/2");
    assert_says(desk_notes(), "lists were left out: tags");
    assert_int_equal(og_data_line(desk.data, 1), 3);
}

static void bad_lines_are_named(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {
        {"{\"a\":1}\n{\"a\":2}\n{\"a\":", "line 3, is not a JSON record"},
        {"{\"a\":1}\n{\"a\":\n{\"a\":3}\n", "line 2, is not a JSON record"},
        {"{\"a\":1}\n7\n", "line 2, is not a JSON record"},
        {"{'a': 1}\n", "line 1, is not a JSON record"},
        {"{\"a\":1,\"a\":2}\n", "duplicate"},
        {"{\"a\":1}\n{\"a\":\"Zo\xEB\"}\n", "line 2, is not UTF-8"},
        {"{\"results\":[{\"a\":1},{\"a\":2}]}", "one record that holds lists (results)"}};
    for (size_t i = 0; i < OG_LENGTH(cases); i++)
        desk_refuses(desk_put("log", cases[i][0]), "", cases[i][1]);
    desk_refuses(desk_put("log", og_pool_format(&desk.pool, "{\"%01000d\":1}", 0)), "", "limit");
}

/* Records are found by their braces before they are parsed, in batches. */
static void a_long_log_keeps_its_order_and_lines_on_any_threads(void **unused) {
    (void)unused;
    enum { RECORDS = 3000 };
    static const char *const texts[][2] = {
        {"}", "}"}, {"{{", "{{"}, {"\\\"}", "\"}"}, {"\\\\", "\\"}, {"a", "a"}};
    og_text log = {.pool = &desk.pool}, grid = log;
    og_text_add(&grid, "id,why.text");
    for (size_t i = 0; i < RECORDS; i++) {
        const char *const *text = texts[i % OG_LENGTH(texts)];
        og_text_add(&log, "{\"id\":%zu,\n\"why\":{\"text\":\"%s\"}}\n", i, text[0]);
        og_text_add(&grid, "/%zu,%s", i, text[1]);
    }
    const char *broken = og_pool_format(&desk.pool, "%s{\"id\":\"1}\n%s", log.bytes, log.bytes);
    static const char *const threads[] = {"threads=1", "threads=3", "threads=12"};
    for (size_t t = 0; t < OG_LENGTH(threads); t++) {
        assert_ok(desk_read(desk_put("log", log.bytes), threads[t]), &desk.error);
        assert_string_equal(desk_grid(), grid.bytes);
        assert_int_equal(og_data_line(desk.data, RECORDS - 1), 2 * RECORDS - 1);
        desk_refuses(desk_put("log", broken), threads[t], "line 6001, is not a JSON record");
    }
}

static void a_log_of_judges_needs_no_options(void **unused) {
    (void)unused;
    og_text log = {.pool = &desk.pool};
    for (int i = 0; i < 120; i++)
        og_text_add(&log,
                    "{\"essay\":\"e%d\",\"judge\":\"j%d\",\"criterion\":\"c%d\",\"score\":%d,"
                    "\"reason\":\"It reads well, in part %d.\"}\n",
                    i / 6, i / 2 % 3, i % 2, 1 + i * i % 7 % 3, i);
    assert_ok(desk_analyse(desk_put("log", log.bytes), ""), &desk.error);
    assert_close(desk_measure("rater", "j2", "count"), 40, 0);
    assert_close(desk_measure("item", "c0", "count"), 60, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_become_rows), cmocka_unit_test(lists_are_left_out_and_named),
        cmocka_unit_test(bad_lines_are_named),
        cmocka_unit_test(a_long_log_keeps_its_order_and_lines_on_any_threads),
        cmocka_unit_test(a_log_of_judges_needs_no_options)};
    return cmocka_run_group_tests(tests, desk_open, desk_close);
}
