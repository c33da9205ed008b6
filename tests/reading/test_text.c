/* Delimited text as people save it, and the rows that are not ratings. */
#include <stdlib.h>

#include "base/random.h"
#include "reading/files.h"

#define HEAD "id,a,b\n"
#define BODY "p1,1,2\np2,2,3\np3,3,\n"
#define RATINGS "p1/a=1 p1/b=2 p2/a=2 p2/b=3 p3/a=3"

static void reads_every_dialect(void **state) {
    (void)state;
    static const saved_file files[] = {
        {HEAD BODY, "", RATINGS},
        {HEAD "p1,1,2\np2,2,3\np3,3", "", RATINGS},
        {"\xEF\xBB\xBF\"id\",a,b\r\np1,1,2\r\np2,2,3\r\np3,3,\r\n", "", RATINGS},
        {"id,a,b\rp1,1,2\rp2,2,3\rp3,3,\r", "", RATINGS},
        {"id,a,b\r\r\np1,1,2\r\r\np2,2,3\r\r\np3,3,\r\r\n\x1A", "", RATINGS},
        {"id;a;b\np1;1,0;2,0\np2;2,0;3,0\np3;3,0;\n", "", RATINGS},
        {"sep=;\nid;a;b\np1;1;2\np2;2;3\np3;3;\n", "", RATINGS},
        {"id\ta\tb\np1\t1\t2\np2\t2\t3\np3\t3\t\n", "", RATINGS},
        {"id|a|b\np1|1|2\np2|2|3\np3|3|\n", "", RATINGS},
        {"| id | a | b |\n|---|---|---|\n| p1 | 1 | 2 |\n| p2 | 2 | 3 |\n| p3 | 3 | |\n", "",
         RATINGS},
        {"id:a:b\np1:1:2\np2:2:3\np3:3:\n", "--delimiter :", RATINGS},
        {"  id  a b\n  p1  1 2\n  p2  2 3\n  p3  3 NA \n", "", RATINGS},
        {"\"a\" \"b\"\n\"p1\" 1 2\n\"p2\" 2 3\n\"p3\" 3 NA\n", "", RATINGS},
        {"id a b\np1 1,0 2,0\np2 2,0 3,0\np3 3,0 .\n", "", RATINGS},
        {"id , a , b\n p1 , 1.0 , \"2\" \np2,\xC2\xA0"
         "2,+3\np3,=\"3\",n/a\n",
         "", RATINGS},
        {"id,a,b,\np1,1,2,\np2,2,3,\np3,3,#DIV/0!,\n", "", RATINGS},
        {HEAD "p1,1,2,\np2,2,3,\np3,3,NaN,\n", "", RATINGS},
        {"id,a,b,why\np1,1,2,5\" nail\np2,2,3,\"two\nlines, \"\"one\"\" cell\"\np3,3,,\"Good\" on "
         "the whole\n",
         "", RATINGS},
        {"id,a,b,why\np1,1,2,\"said \\\"no\\\" to it\"\np2,2,3,\"a \"big\" one, too\"\np3,3,,late, "
         "sorry\n",
         "", RATINGS},
        {"id,a,b,who\np1,1,2,Jos\xE9\np2,2,3,x\np3,3,,y\n", "--encoding windows-1252", RATINGS},
    };
    assert_each_reads(files, OG_LENGTH(files));
}

static void finds_the_header(void **state) {
    (void)state;
    static const saved_file files[] = {
        {"Pilot study\n\n" HEAD BODY, "", RATINGS},
        {"Pilot, spring\n" HEAD BODY, "", RATINGS},
        {"# made by a script, on Monday\n# second line\n" HEAD BODY, "", RATINGS},
        {"Report,,\nDate:,2026-01-05,\nBy:,Ann,\n,,\n" HEAD BODY, "", RATINGS},
        {",,,\n,id,a,b\n,p1,1,2\n,,,\n,p2,2,3\n,p3,3,\n,,,\n", "", RATINGS},
        {HEAD "Your id,How is a?,How is b?\n{1},{2},{3}\n" BODY, "", RATINGS},
        {"id,Please rate,\n,a,b\n" BODY, "", RATINGS},
        {"x,y,z\n1,2,3\n" HEAD BODY, "--header-row 3", RATINGS},
        {BODY "p4,1,3\n", "",
         "p1/column2=1 p1/column3=2 p2/column2=2 p2/column3=3 p3/column2=3 p4/column2=1 "
         "p4/column3=3"},
        {"1,2,3\n2,2,1\n", "--no-header",
         "1/column1=1 1/column2=2 1/column3=3 2/column1=2 2/column2=2 2/column3=1"},
        {"who,1,2,3\np1,1,2,3\np2,2,2,1\n", "", "p1/1=1 p1/2=2 p1/3=3 p2/1=2 p2/2=2 p2/3=1"},
        {"essay,Rater A,,Rater B,\n,x,y,x,y\ne1,1,2,2,3\ne2,3,3,1,2\n", "",
         "e1/x:Rater A=1 e1/x:Rater B=2 e1/y:Rater A=2 e1/y:Rater B=3 e2/x:Rater A=3 e2/x:Rater "
         "B=1 e2/y:Rater A=3 e2/y:Rater B=2"},
        {HEAD BODY, "--header-row 9", "nothing there"},
    };
    assert_each_reads(files, OG_LENGTH(files));
}

static void leaves_out_summary_rows(void **state) {
    (void)state;
    static const saved_file files[] = {
        {HEAD BODY "Total,6,5\n", "", RATINGS},
        {HEAD BODY "\nMean,2,2.5\nSD,1,0.7\nMax,3,3\n", "", RATINGS},
        {HEAD BODY "\nSource: made up\n", "", RATINGS},
        {HEAD "Max points,3,3\n" BODY, "", RATINGS},
        {HEAD "p1,1,2\n" HEAD "p2,2,3\np3,3,\n", "", RATINGS},
        {HEAD BODY "Max,1,1\n", "", RATINGS " Max/a=1 Max/b=1"},
        {"a,b\n1,2\n2,3\n3,3\n6,8\n", "", "1/a=1 1/b=2 2/a=2 2/b=3 3/a=3 3/b=3"},
        {"id,item,score\np1,a,1\np1,b,2\np1,Total,3\np2,a,2\np2,b,3\np2,Total,5\np3,a,3\np3,Total,"
         "3\n",
         "", RATINGS},
    };
    assert_each_reads(files, OG_LENGTH(files));
}

static void reads_columns_that_name_raters(void **state) {
    (void)state;
    const char *two = "e1/Ann=1 e1/Bob=2 e2/Bob=3 e2/Cy=2 e3/Ann=3";
    const saved_file files[] = {
        {"essay,rater1,score1,rater2,score2\ne1,Ann,1,Bob,2\ne2,Bob,3,Cy,2\ne3,Ann,3,,\n", "", two},
        {"essay,first marker,second marker,mark A,mark "
         "B\ne1,Ann,Bob,1,2\ne2,Bob,Cy,3,2\ne3,Ann,,3,\n",
         "", two},
        {"essay,rater,score,rater,score\ne1,Ann,1,Bob,2\ne2,Bob,3,Cy,2\ne3,Ann,3,,\n", "", two},
        {"essay,w,x,y,z\ne1,Ann,1,Bob,2\ne2,Bob,3,Cy,2\ne3,Ann,3,,\n", "--rater w,y --columns x,z",
         two},
        {"essay,judge1,judge1_score,judge2,judge2_score\ne1,1,1,2,2\ne2,2,3,3,2\n", "",
         "e1/1=1 e1/2=2 e2/2=3 e2/3=2"},
        {"essay,r1_id,r2_id,a_1,a_2,b_1,b_2\ne1,7,8,1,2,3,1\ne2,8,9,2,2,1,3\n", "",
         "e1/a:7=1 e1/a:8=2 e1/b:7=3 e1/b:8=1 e2/a:8=2 e2/a:9=2 e2/b:8=1 e2/b:9=3"},
        {"essay,rater1,rater2,r1\ne1,1,2,3\n", "", "e1/rater1=1 e1/rater2=2 e1/r1=3"},
        {"essay,rater1,score1,rater2,score2\ne1,Ann,1,Bob,2\ne2,Bob,3,,2\n", "", "line 3"},
    };
    assert_each_reads(files, OG_LENGTH(files));
}

static void names_the_place_of_a_fault(void **state) {
    (void)state;
    static const saved_file files[] = {
        {"", "", "a.csv is empty"},
        {"\n \n,,\n", "", "a.csv "},
        {HEAD, "", "no rows of data"},
        {HEAD "p1,,\n", "", "No column of a.csv looks like ratings"},
        {HEAD "p1,2,2\np2,2,2\n", "", "no scale"},
        {HEAD "p1,1,2\n\"p2,2,3\np3,3,\n", "", "line 3: a quotation mark"},
        {HEAD "p1,1,2\n\"p2,2,3\np3,3,\n\"p4\",1,1\n", "", "line 3: a quotation mark"},
        {HEAD "p1,1,2\n\"p2,2,3\np3,3,\np4\",1,1\n", "", "line 3: a quotation mark"},
        {HEAD "p1,1,2\np2,2,5,3\np3,3,\n", "", "line 3, has 4 cells where the header has 3"},
        {"id a b\np1 1 2\np2 3\np3 2 2\n", "", "line 3, has 2 cells"},
        {HEAD "p1,1,2\n\n\"p\n2\",2,3\nJos\xE9,3,\n", "", "line 6, is not UTF-8"},
        {HEAD BODY "\x81,1,1\n", "--encoding windows-1252", "line 5, is not windows-1252"},
        {HEAD BODY, "--encoding klingon", "--encoding cannot be 'klingon'"},
        {HEAD BODY, "--delimiter ab", "--delimiter cannot be"},
    };
    assert_each_reads(files, OG_LENGTH(files));
}

static void reads_utf16_only_when_told(void **state) {
    (void)state;
    const char *text = HEAD BODY;
    char wide[100] = "\xFF\xFE";
    for (size_t i = 0; text[i]; i++)
        wide[2 + 2 * i] = text[i];
    assert_says(read_bytes(wide, 2 + 2 * strlen(text), "").error.message, "--encoding utf-16");
    og_pool pool = {0};
    outcome read = read_bytes(wide, 2 + 2 * strlen(text), "--encoding utf-16");
    assert_ok(read.status, &read.error);
    assert_string_equal(list_ratings(&pool, read.ratings), RATINGS);
    og_ratings_free(read.ratings);
    og_pool_free(&pool);
}

static void repeat(og_text *text, const char *part, size_t times) {
    while (times-- > 0)
        og_text_append(text, part, strlen(part));
}

/* The reader's window must be able to end at any byte of a record. */
static void records_cross_the_window(void **state) {
    (void)state;
    const char *tail = "\r\n\"p \"\"2\"\"\",2,\"3\" ,\"x\r\ny\"\r\np3,3,,\r\np4,1,oops,";
    for (size_t shift = 0; shift <= strlen(tail); shift++) {
        og_pool pool = {0};
        og_text text = {.pool = &pool};
        og_text_add(&text, "id,a,b,why\r\np1,1,2,");
        repeat(&text, "x", (1 << 16) - text.length - shift);
        og_text_add(&text, "%s", tail);
        assert_says(read_text(text.bytes, "").error.message, "line 6, column 'b', has 'oops'");
        outcome read = read_text(text.bytes, "--missing oops");
        assert_string_equal(list_ratings(&pool, read.ratings),
                            "p1/a=1 p1/b=2 p \"2\"/a=2 p \"2\"/b=3 p3/a=3 p4/a=1");
        og_ratings_free(read.ratings);
        og_pool_free(&pool);
    }
}

/* Short and long cells, blanks and ragged rows, over many batches and in no order of persons. */
static void long_files_read_alike_on_any_threads(void **state) {
    (void)state;
    enum { ROWS = 60000, ITEMS = 5, STEP = 7919, BLANK = 12 };
    static uint8_t scores[ROWS][ITEMS];
    og_pool pool = {0};
    og_text text = {.pool = &pool};
    og_random random = og_random_stream(3, 0);
    og_text_add(&text, "person,rater,q1,q2,q3,q4,q5\n");
    for (size_t row = 0; row < ROWS; row++) {
        size_t own = row * STEP % ROWS, cells = row % 50 == 49 ? 2 : ITEMS;
        og_text_add(&text, "%zu,%s", own / 2, own % 2 ? "B" : "\"A, junior\"");
        memset(scores[own], BLANK, ITEMS);
        for (size_t j = 0; j < cells; j++) {
            int score = scores[own][j] = (uint8_t)((BLANK + (j > 0)) * og_random_uniform(&random));
            if (score < BLANK)
                og_text_add(&text, row % 7 ? ",%d" : ", %d", score);
            else
                og_text_add(&text, row % 2 ? "," : ",NA");
        }
        og_text_add(&text, row % 3 ? "\n" : "\r\n");
    }
    for (int threads = 1; threads <= 3; threads += 2) {
        outcome read = read_text(text.bytes, og_pool_format(&pool, "--threads %d", threads));
        assert_ok(read.status, &read.error);
        const og_ratings *ratings = read.ratings;
        const og_facet *raters = &ratings->facets[ratings->rater_facet];
        size_t left = 0;
        for (size_t i = 0; i < sizeof scores; i++)
            left += scores[i / ITEMS][i % ITEMS] != BLANK;
        assert_int_equal(ratings->count, left);
        for (uint32_t p = 0; p < ROWS / 2; p++)
            for (size_t i = ratings->person_start[p]; i < ratings->person_start[p + 1]; i++) {
                uint32_t cell = ratings->cell[i];
                size_t own = 2 * strtoul(ratings->facets[OG_PERSON].labels[p], NULL, 10) +
                             (*raters->labels[raters->of_cell[cell]] == 'B');
                assert_true(i == ratings->person_start[p] || cell > ratings->cell[i - 1]);
                assert_int_equal(ratings->category[i],
                                 scores[own][ratings->facets[ratings->item_facet].of_cell[cell]]);
            }
        og_ratings_free(read.ratings);
    }
    og_text_add(&text, "1,\"B,1,1,1,1,1\n");
    assert_says(read_text(text.bytes, "--threads 3").error.message, "line 60002: a quotation mark");
    og_pool_free(&pool);
}

static void refuses_past_its_limits(void **state) {
    (void)state;
    og_pool pool = {0};
    og_text wide = {.pool = &pool}, lengthy = {.pool = &pool}, fine = {.pool = &pool};
    repeat(&wide, "1,", OG_MAX_COLUMNS + 1);
    assert_says(read_text(wide.bytes, "").error.message, "more than 100,000 columns");
    og_text_add(&lengthy, HEAD "p1,1,");
    repeat(&lengthy, "xxxxxxxx", OG_MAX_FIELD / 8 + 1);
    assert_says(read_text(lengthy.bytes, "").error.message, "line 2, column 3: the cell is longer");
    og_text_add(&fine, HEAD);
    for (int i = 0; i < 300; i++)
        og_text_add(&fine, "p%d,%d,%d\n", i, i * 7 % 300, i * 11 % 300);
    assert_says(read_text(fine.bytes, "").error.message, "more than 255 categories");
    assert_says(read_text(HEAD BODY, "--categories 0..255").error.message, "more than 255");
    og_pool_free(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_every_dialect),
                                       cmocka_unit_test(finds_the_header),
                                       cmocka_unit_test(leaves_out_summary_rows),
                                       cmocka_unit_test(reads_columns_that_name_raters),
                                       cmocka_unit_test(names_the_place_of_a_fault),
                                       cmocka_unit_test(reads_utf16_only_when_told),
                                       cmocka_unit_test(records_cross_the_window),
                                       cmocka_unit_test(long_files_read_alike_on_any_threads),
                                       cmocka_unit_test(refuses_past_its_limits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
