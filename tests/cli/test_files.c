#include "base/error.h"
#include "cli/shell.h"

static void report_is_written_here_unless_told_otherwise(void **state) {
    (void)state;
    shell_expect(0, "mkdir in && mv survey.csv in/wave.1.csv && rm *.csv");
    shell_expect(0, "ogive report in/wave.1.csv --json && ogive rasch in/wave.1.csv");
    assert_string_equal(shell("ls -A").out, "in\n");
    shell_result result = shell_expect(0, "ogive report in/wave.1.csv");
    assert_says(result.out, "wave.1.report.html");
    assert_string_equal(result.err, "");
    shell_expect(0, "ogive report - <in/wave.1.csv && ogive report in/wave.1.csv -o other.html");
    assert_string_equal(shell("ls -A").out,
                        "in\nother.html\nstdin.report.html\nwave.1.report.html\n");
}

static void every_output_is_the_same_on_any_number_of_threads(void **state) {
    (void)state;
    shell_expect(0, "for n in 1 3; do mkdir $n && (cd $n && ogive report ../essays.csv "
                    "--threads $n -o r.html -o r.json -o r.xlsx -o deep/folder >text) || exit; "
                    "done");
    shell_expect(0, "diff -r 1 3 && cd 1 && ls r.html r.json r.xlsx deep/folder/measures.csv");
}

static void an_output_does_not_depend_on_the_others(void **state) {
    (void)state;
    shell_expect(0, "ogive rasch essays.csv -o alone.xlsx && ogive rasch essays.csv -o alone && "
                    "ogive rasch essays.csv -o both.xlsx -o both");
    shell_expect(0, "cmp alone.xlsx both.xlsx && diff -r alone both && ls both/wright_map.svg");
}

static void inputs_are_never_overwritten(void **state) {
    (void)state;
    shell_expect(0,
                 "ogive rasch survey.csv -o old && cp survey.csv measures.csv && "
                 "cp survey.csv data.json && ln -s data.json link.json && "
                 "printf '&INST\\nNI=3\\nITEM1=1\\nNAME1=4\\nDATA=rows.json\\n&END\\n' >c.txt && "
                 "printf '011a\\n101b\\n110c\\n' >rows.json && cksum *.* old/* >sums");
    static const char *const commands[] = {
        "ogive rasch data.json -o data.json",
        "ogive rasch data.json -o old/../link.json",
        "ogive rasch - -o data.json <data.json",
        "ogive rasch measures.csv -o .",
        "ogive rasch c.txt -o rows.json",
        "ogive rasch survey.csv --anchors old/categories.csv -o old/",
    };
    for (size_t i = 0; i < OG_LENGTH(commands); i++) {
        assert_says(shell_expect(2, commands[i]).err, "would replace a file");
        shell_expect(0, "cksum *.* old/* | cmp - sums");
    }
    shell_expect(0, "ogive rasch survey.csv -o .");
}

static void an_unusable_output_is_refused_before_reading(void **state) {
    (void)state;
    assert_says(shell_expect(2, "ogive rasch absent.csv -o no/r.html").err, "no folder 'no'");
    assert_says(shell_expect(2, "ogive rasch absent.csv -o essays.csv/x").err, "is a file");
    assert_says(shell_expect(2, "mkdir r.html; ogive rasch absent.csv -o r.html").err,
                "a folder has that name");
    assert_says(shell_expect(2, "ogive rasch absent.csv -o -").err, "standard output");
}

static void anchors_come_from_several_files(void **state) {
    (void)state;
    shell_expect(0, "ogive rasch survey.csv -o all && grep -v ^person, all/measures.csv >items.csv"
                    " && head -200 survey.csv >part.csv && ogive rasch part.csv --header-row 1 "
                    "--anchors items.csv --anchors all/categories.csv -o part");
    shell_expect(0, "column() { awk -F, -v name=$1 'NR == 1 { while ($++c != name); } "
                    "$1 != \"person\" { printf \"%.6f\\n\", $c }' $2; }; "
                    "cmp <(column measure all/measures.csv) <(column measure part/measures.csv)"
                    " && cmp <(column threshold all/categories.csv) "
                    "<(column threshold part/categories.csv)");
}

static void simulate_prints_what_it_writes(void **state) {
    (void)state;
    shell_expect(0, "ogive simulate --seed 3 -o a.csv && ogive simulate --seed 3 | cmp - a.csv");
    shell_expect(1, "ogive simulate --seed 4 | cmp - a.csv");
}

static void examples_are_what_their_note_says(void **state) {
    (void)state;
    shell_expect(0, "mkdir examples && grep '^ogive simulate' '" OG_SOURCE_DIR
                    "/examples/README.md' | bash -e && cmp {examples,.}/essays.csv && "
                    "cmp {examples,.}/survey.csv");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(report_is_written_here_unless_told_otherwise),
        SHELL_TEST(every_output_is_the_same_on_any_number_of_threads),
        SHELL_TEST(an_output_does_not_depend_on_the_others),
        SHELL_TEST(inputs_are_never_overwritten),
        SHELL_TEST(an_unusable_output_is_refused_before_reading),
        SHELL_TEST(anchors_come_from_several_files),
        SHELL_TEST(simulate_prints_what_it_writes),
        SHELL_TEST(examples_are_what_their_note_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
