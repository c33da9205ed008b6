/* Numbers, escaping, and the width of text. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "render/escape.h"
#include "render/stream.h"
#include "render/terminal.h"
#include "support/check.h"

static void numbers_are_written_as_people_expect(void **state) {
    (void)state;
    static const struct {
        double value;
        int decimals;
        const char *text;
    } cases[] = {
        {0, -1, "0"},
        {-0.0, -1, "0"},
        {-3, -1, "-3"},
        {2.5, -1, "2.5"},
        {0.1 + 0.2, -1, "0.3"},
        {1.0 / 3, -1, "0.333333333"},
        {0.99999999996, -1, "1"},
        {9.9999999996, -1, "10"},
        {0.099999999996, -1, "0.1"},
        {999999.9999, -1, "1000000"},
        {0.00001234, -1, "0.00001234"},
        {1.5e-7, -1, "1.5e-07"},
        {1e-300, -1, "1e-300"},
        {4123456789.5, -1, "4123456789.5"},
        {9007199254740991.0, -1, "9007199254740991"},
        {-1e100, -1, "-1e+100"},
        {-0.004, 2, "0.00"},
        {-0.006, 2, "-0.01"},
        {99.96, 1, "100.0"},
        {7.5, 0, "8"},
        {1e300, 2, "1e+300"},
    };
    og_pool pool = {0};
    for (size_t i = 0; i < OG_LENGTH(cases); i++)
        assert_string_equal(og_number_string(&pool, cases[i].value, cases[i].decimals),
                            cases[i].text);
    og_pool_free(&pool);
}

static void numbers_keep_nine_digits_at_any_size(void **state) {
    (void)state;
    og_random random = og_random_stream(1, 0);
    for (int i = 0; i < 200000; i++) {
        double reach = i % 4 == 0 ? 300 : 8;
        double value =
            og_random_normal(&random) * pow(10, reach * (2 * og_random_uniform(&random) - 1));
        char text[OG_NUMBER_ROOM], *end = NULL;
        *og_number_write(text, value) = '\0';
        double last_digit = pow(10, floor(log10(fabs(value))) - 8);
        assert_close(strtod(text, &end), value, 0.5001 * last_digit);
        assert_int_equal(*end, '\0');
    }
}

static void lengths_keep_two_decimals_and_no_idle_zeros(void **state) {
    (void)state;
    og_random random = og_random_stream(1, 0);
    for (int i = 0; i < 100000; i++) {
        double value = og_random_normal(&random) * pow(10, i % 10 - 3);
        char text[OG_NUMBER_ROOM], expected[OG_NUMBER_ROOM];
        *og_number_write_hundredths(text, value) = '\0';
        snprintf(expected, sizeof expected, "%.12g", round(value * 100) / 100);
        assert_string_equal(text, strcmp(expected, "-0") == 0 ? "0" : expected);
    }
}

static void each_format_escapes_what_it_must(void **state) {
    (void)state;
    static const struct {
        void (*escape)(og_text *, const char *);
        const char *text, *escaped;
    } cases[] = {
        {og_escape_json, "a\"b\\c\n\x7f", "\"a\\\"b\\\\c\\u000a\\u007f\""},
        {og_escape_json, "é\xE2\x80\xA8", "\"é\\u2028\""},
        {og_escape_json, "\xFF\xED\xA0\x80 \xC3", "\"���� �\""},
        {og_escape_markup, "<a href=\"x\">&\x01", "&lt;a href=&quot;x&quot;&gt;&amp;�"},
        {og_escape_terminal, "a\033[2Jb\tc\xC2\x9B", "a�[2Jb c�"},
        {og_escape_terminal, "\xE2\x80\xAEup\xE2\x80\xAC", "up"},
        {og_escape_csv, "plain", "plain"},
        {og_escape_csv, "", "\"\""},
        {og_escape_csv, "a,\"b\"", "\"a,\"\"b\"\"\""},
        {og_escape_csv, "=1+1", "'=1+1"},
        {og_escape_csv, "'=1+1", "''=1+1"},
        {og_escape_csv, "--reverse a,b", "\"'--reverse a,b\""},
        {og_escape_csv, "\t@x", "\"'\t@x\""},
        {og_escape_csv, "-1", "-1"},
        {og_escape_csv, "'-1", "''-1"},
        {og_escape_csv, "'tis", "'tis"},
    };
    og_pool pool = {0};
    for (size_t i = 0; i < OG_LENGTH(cases); i++) {
        og_text out = {.pool = &pool};
        cases[i].escape(&out, cases[i].text);
        assert_string_equal(og_put_end(&out), cases[i].escaped);
    }
    og_pool_free(&pool);
}

static void width_counts_what_a_terminal_shows(void **state) {
    (void)state;
    assert_close(og_string_width("作文", og_terminal_measure), 4, 0);
    assert_close(og_string_width("e\xCC\x81té", og_terminal_measure), 3, 0);
    assert_close(og_string_width("한국어 ไม่", og_terminal_measure), 9, 0);
}

static void shortening_keeps_both_ends(void **state) {
    (void)state;
    og_pool pool = {0};
    assert_string_equal(og_string_shorten(&pool, "organization:R17", 11, og_terminal_measure),
                        "organi…:R17");
    static const char mixed[] = "作文e\xCC\x81の構成e\xCC\x81 and more 作文";
    for (int width = 1; width < 30; width++)
        assert_true(og_string_width(og_string_shorten(&pool, mixed, width, og_terminal_measure),
                                    og_terminal_measure) <= width);
    og_pool_free(&pool);
}

static void shortening_keeps_what_tells_labels_apart(void **state) {
    (void)state;
    static const char *const labels[] = {"How far do you agree that lectures were well organised?",
                                         "How far do you agree that seminars were well organised?",
                                         NULL};
    og_pool pool = {0};
    assert_string_equal(og_string_focus(&pool, labels[1], labels, 3, 24, og_terminal_measure),
                        "…that seminars were well organised?");
    assert_ptr_equal(og_string_focus(&pool, labels[1], labels, 3, 50, og_terminal_measure),
                     labels[1]);
    og_pool_free(&pool);
}

static void wrapping_keeps_an_option_with_its_value(void **state) {
    (void)state;
    og_pool pool = {0};
    og_list lines = og_string_wrap(
        &pool, "Turn it round: --reverse 'it'\\''s a b' then refit.\n作文の構成作文の構成作文", 20,
        og_terminal_measure);
    static const char *const wanted[] = {"Turn it round:", "--reverse 'it'\\''s a b'",
                                         "then refit.", "作文の構成作文の構成", "作文"};
    assert_int_equal(lines.count, OG_LENGTH(wanted));
    for (size_t i = 0; i < OG_LENGTH(wanted); i++)
        assert_string_equal(lines.entries[i], wanted[i]);
    og_pool_free(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_written_as_people_expect),
        cmocka_unit_test(numbers_keep_nine_digits_at_any_size),
        cmocka_unit_test(lengths_keep_two_decimals_and_no_idle_zeros),
        cmocka_unit_test(each_format_escapes_what_it_must),
        cmocka_unit_test(width_counts_what_a_terminal_shows),
        cmocka_unit_test(shortening_keeps_both_ends),
        cmocka_unit_test(shortening_keeps_what_tells_labels_apart),
        cmocka_unit_test(wrapping_keeps_an_option_with_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
