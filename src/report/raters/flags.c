/* The raters' flags in words. */
#include <math.h>

#include "report/raters/describe.h"

enum { MOST_NAMED = 5, MOST_IN_ANSWER = 3, LOOKS_NAMED = 3, FEW_SHARED = 50, MOST_TO_PASTE = 10 };

static const char recalibrate[] =
    "Recalibrate on benchmark scripts; until then use measures or fair averages, not raw scores.";

static const struct {
    const char *code, *noun, *one, *several, *meaning, *advice;
} wording[OG_FLAG_KINDS] = {
    [OG_SEVERE] = {"severe_rater", "severity", "is severe", "are severe",
                   "score lower than the others", recalibrate},
    [OG_LENIENT] = {"lenient_rater", "leniency", "is lenient", "are lenient",
                    "score higher than the others", recalibrate},
    [OG_ERRATIC] = {"erratic_rater", "erratic scoring", "is erratic", "are erratic",
                    "disagree with co-raters more than the others do",
                    "No adjustment mends this: retrain on the rubric, and have the work scored "
                    "again."},
    [OG_CENTRAL] = {"central_rater", "central tendency", "is central", "are central",
                    "use less of the scale than the others",
                    "Practise on scripts from both ends of the scale."},
    [OG_HALO] = {"halo_rater", "halo", "shows halo", "show halo",
                 "tell the items apart less than the others do",
                 "Score one item at a time, and practise on scripts with uneven profiles."},
    [OG_DRIFTING] = {"drifting_rater", "drift", "is drifting", "are drifting",
                     "grow more severe or more lenient over time",
                     "Recalibrate now, and seed benchmark scripts into later batches."}};

const char *og_flag_list(og_pool *pool, unsigned flags) {
    og_text list = {.pool = pool};
    for (int kind = 0; kind < OG_FLAG_KINDS; kind++)
        if (flags >> kind & 1U)
            og_text_add(&list, "%s%s", list.length ? ", " : "", og_flag_names[kind]);
    return og_text_string(&list);
}

/* What the rater does, as the predicate of a sentence. */
static const char *conduct_of(const og_analysis *analysis, const og_rater_flag *flag) {
    static const char *const standards[] = {[OG_BY_CO_RATERS] = "co-raters",
                                            [OG_BY_POPULATION] = "the whole panel",
                                            [OG_BY_MODEL] = "the median rater"};
    og_pool *pool = &analysis->report->pool;
    const og_facet *groups = &analysis->ratings->groups;
    const char *others = standards[flag->basis];
    bool lower = flag->own < flag->others;
    switch (flag->flag) {
    case OG_ERRATIC:
        return og_pool_format(
            pool, "is erratic (typically %.2f points from a co-rater, against %.2f in other pairs)",
            flag->own, flag->others);
    case OG_CENTRAL:
        return og_pool_format(pool, "uses less of the scale (an S.D. of %.2f, against %.2f for %s)",
                              flag->own, flag->others, others);
    case OG_HALO:
        return og_pool_format(
            pool,
            "tells the items apart less (an S.D. of %.2f within a person, against %.2f for %s)",
            flag->own, flag->others, others);
    case OG_DRIFTING:
        return og_pool_format(
            pool, "grew more %s, from %+.2f points against %s (%s %s) to %+.2f (%s)",
            lower ? "severe" : "lenient", flag->others, others, groups->name,
            groups->labels[flag->first_group], flag->own, groups->labels[flag->last_group]);
    default:
        return og_pool_format(pool, "scores %.2f points %s %s", fabs(flag->own - flag->others),
                              lower ? "below" : "above", others);
    }
}

static const char *evidence_of(const og_analysis *analysis, const og_raters *raters,
                               const og_rater_flag *flag) {
    static const char *const grounds[] = {[OG_BY_CO_RATERS] = "shared persons",
                                          [OG_BY_POPULATION] = "persons assumed to be typical",
                                          [OG_BY_MODEL] = "shared persons and the model's links"};
    og_pool *pool = &analysis->report->pool;
    return og_pool_format(pool, "Rater %s %s, on %s %s.", raters->rows[flag->rater].rater,
                          conduct_of(analysis, flag), og_count_text(pool, flag->persons),
                          grounds[flag->basis]);
}

static const char *advice_of(const og_analysis *analysis, const og_rater_flag *flag) {
    og_text advice = {.pool = &analysis->report->pool};
    og_text_add(&advice, "%s", wording[flag->flag].advice);
    size_t named = flag->n_looks < LOOKS_NAMED ? flag->n_looks : LOOKS_NAMED;
    if (named > 0)
        og_text_add(&advice, " Look again at ");
    for (size_t i = 0; i < named; i++)
        og_text_add_listed(&advice,
                           analysis->ratings->facets[OG_PERSON].labels[flag->looks[i].person], i,
                           named, named);
    if (named > 0)
        og_text_add(&advice, ".");
    return og_text_string(&advice);
}

static void add_flag_table(const og_analysis *analysis, const og_raters *raters) {
    struct {
        const char *rater, *evidence, *advice;
    } *rows = og_pool_alloc(&analysis->report->pool, raters->n_flags + 1, sizeof *rows);
    og_table *table =
        og_report_add_table(analysis->report, OG_SECTION_RATERS, raters->n_flags ? OG_IN_FULL : 0,
                            "rater_flags", "Who needs what", raters->n_flags);
    if (!rows || !table)
        return;
    for (size_t f = 0; f < raters->n_flags; f++) {
        rows[f].rater = raters->rows[raters->flags[f].rater].rater;
        rows[f].evidence = evidence_of(analysis, raters, &raters->flags[f]);
        rows[f].advice = advice_of(analysis, &raters->flags[f]);
    }
    OG_COLUMN(table, rows, rater, "Rater", 0);
    OG_LABEL_COLUMN(table, raters->flags, flag, "Flag", og_flag_names);
    OG_COLUMN(table, rows, evidence, "Evidence", 0);
    OG_COLUMN(table, rows, advice, "What to do", 0);
    OG_COLUMN(table, raters->flags, persons, "Persons", 0);
    OG_COLUMN(table, raters->flags, t, "t", 1);
    OG_COLUMN(table, raters->flags, p, "p", 3);
    og_table_mark(table, "evidence advice", OG_COLUMN_PROSE);
    og_table_mark(table, "persons t p", OG_COLUMN_FILES_ONLY);
    table->interest_column = "t";
    table->interest_words = "clearest";
}

/* The raters with a standing, and with one of `flags` unless that is 0. */
typedef struct {
    size_t count;
    const char *names, *list; /* in prose, and as an option's LIST if they are few */
} rater_set;

static bool belongs(const og_rater *row, og_standing standing, unsigned flags) {
    return row->standing == standing && (!flags || row->flags & flags);
}

static rater_set select_raters(og_pool *pool, const og_raters *raters, og_standing standing,
                               unsigned flags, size_t most) {
    const og_rater *end = raters->rows + raters->count;
    og_text names = {.pool = pool}, list = {.pool = pool};
    size_t count = 0, index = 0;
    for (const og_rater *row = raters->rows; row < end; row++)
        count += belongs(row, standing, flags);
    for (const og_rater *row = raters->rows; row < end; row++)
        if (belongs(row, standing, flags)) {
            og_text_add_listed(&names, row->rater, index++, count, most);
            if (count <= MOST_TO_PASTE)
                og_text_add_entry(&list, row->rater);
        }
    return (rater_set){count, og_text_string(&names), list.bytes};
}

static void find(const og_analysis *analysis, const char *code, og_severity severity,
                 rater_set about, const char *message, const char *advice) {
    og_report_find(analysis->report,
                   (og_finding){code, severity, about.count == 1 ? about.names : NULL, message,
                                advice, OG_SECTION_RATERS});
}

static void find_flag(const og_analysis *analysis, const og_raters *raters, og_flag_kind kind) {
    og_pool *pool = &analysis->report->pool;
    rater_set set = select_raters(pool, raters, OG_FLAGGED, 1U << kind, MOST_NAMED);
    if (set.count == 0)
        return;
    const char *advice = wording[kind].advice;
    if (kind == OG_ERRATIC && set.list)
        advice = og_pool_format(pool, "%s To see the results without them: --drop %s", advice,
                                og_shell_word(pool, og_pool_format(pool, "rater=%s", set.list)));
    const og_rater_flag *first = raters->flags;
    while (first->flag != kind)
        first++;
    find(analysis, wording[kind].code, OG_WARNING, set,
         set.count == 1 ? evidence_of(analysis, raters, first)
                        : og_pool_format(pool, "Raters %s %s.", set.names, wording[kind].meaning),
         advice);
}

static const char *lone_advice(const og_analysis *analysis) {
    return analysis->spec->model.link == OG_LINK_EQUAL_PERSONS
               ? "Have more persons scored twice."
               : "Have more persons scored twice. If persons were dealt to raters at random, "
                 "say so with --link equal-persons";
}

static void find_gaps(const og_analysis *analysis, rater_set undecided, rater_set unchecked) {
    og_pool *pool = &analysis->report->pool;
    if (undecided.count > 0)
        find(analysis, "raters_differ", OG_WARNING, undecided,
             og_pool_format(pool,
                            "Rater%s %s differ%s clearly from their co-raters, but share%s too few "
                            "persons with any sound rater to tell who is off.",
                            og_plural(undecided.count), undecided.names,
                            undecided.count == 1 ? "s" : "", undecided.count == 1 ? "s" : ""),
             "Have a further rater score some of the same persons.");
    if (unchecked.count > 0)
        find(analysis, "raters_unchecked", OG_NOTE, unchecked,
             og_pool_format(pool,
                            "%s rater%s (%s) could not be checked: that takes %d persons whom "
                            "another rater scored on the same items.",
                            og_count_text(pool, unchecked.count), og_plural(unchecked.count),
                            unchecked.names, OG_FEWEST_COMPARED),
             lone_advice(analysis));
}

static void add_flagged(og_text *answer, const og_raters *raters, size_t flagged) {
    og_text_add(answer, "Not all. %s of %s need%s attention", og_count_text(answer->pool, flagged),
                og_count_text(answer->pool, raters->count), flagged == 1 ? "s" : "");
    const char *joint = ": ";
    for (int kind = 0; kind < OG_FLAG_KINDS; kind++) {
        rater_set set = select_raters(answer->pool, raters, OG_FLAGGED, 1U << kind, MOST_IN_ANSWER);
        if (set.count == 0)
            continue;
        og_text_add(answer, "%s%s %s", joint, set.names,
                    set.count == 1 ? wording[kind].one : wording[kind].several);
        joint = "; ";
    }
    og_text_add(answer, ".");
}

static void add_cleared(og_text *answer, const og_raters *raters, size_t clear) {
    size_t tested = 0, index = 0, thin = 0;
    for (int kind = 0; kind < OG_FLAG_KINDS; kind++)
        tested += raters->testable[kind];
    og_text_add(answer, "%s of the %s%s is flagged for ", clear == 2 ? "Neither" : "None",
                og_count_text(answer->pool, clear),
                clear < raters->count ? " who could be checked" : "");
    for (int kind = 0; kind < OG_FLAG_KINDS; kind++)
        if (raters->testable[kind]) {
            index++;
            og_text_add(answer, "%s%s",
                        index == 1        ? ""
                        : index == tested ? " or "
                                          : ", ",
                        wording[kind].noun);
        }
    for (const og_rater *row = raters->rows; row < raters->rows + raters->count; row++)
        thin += row->standing == OG_CLEAR && row->compared_persons < FEW_SHARED;
    og_text_add(answer,
                2 * thin > clear ? ", but on so few persons only gross faults would show." : ".");
}

/* Raters who all score at random differ from nobody. Krippendorff's least acceptable alpha. */
static bool add_agreement(og_text *answer, const og_agreement *all) {
    if (isnan(all->krippendorff_alpha))
        return true;
    bool enough = all->krippendorff_alpha >= 0.667;
    og_text_add(
        answer,
        " Two raters give the same rating %.0f%% of the time (Krippendorff's alpha %.2f%s).",
        all->exact_agreement, all->krippendorff_alpha,
        enough ? "" : ", too low to rely on one rating alone");
    return enough;
}

void og_describe_rater_flags(const og_analysis *analysis, const og_raters *raters) {
    og_pool *pool = &analysis->report->pool;
    rater_set flagged = select_raters(pool, raters, OG_FLAGGED, 0, MOST_NAMED);
    rater_set clear = select_raters(pool, raters, OG_CLEAR, 0, MOST_NAMED);
    rater_set undecided = select_raters(pool, raters, OG_UNDECIDED, 0, MOST_NAMED);
    rater_set unchecked = select_raters(pool, raters, OG_UNCHECKED, 0, MOST_NAMED);
    add_flag_table(analysis, raters);
    for (int kind = 0; kind < OG_FLAG_KINDS; kind++)
        find_flag(analysis, raters, kind);
    find_gaps(analysis, undecided, unchecked);

    og_text answer = {.pool = pool};
    if (flagged.count > 0)
        add_flagged(&answer, raters, flagged.count);
    else if (undecided.count > 0)
        og_text_add(
            &answer,
            "Not all: some differ clearly, and it takes a further rater to tell who is off.");
    else if (clear.count > unchecked.count)
        add_cleared(&answer, raters, clear.count);
    else if (clear.count > 0)
        og_text_add(&answer, "Cannot tell for most: only %s could be checked, and raised no flag.",
                    clear.names);
    else
        og_text_add(&answer, "Cannot tell: no rater shares %d persons and items with others.",
                    OG_FEWEST_COMPARED);
    bool agreed = add_agreement(&answer, raters->agreement);
    analysis->report->answers[OG_SECTION_RATERS] =
        (og_answer){"Can the raters be trusted?", og_text_string(&answer),
                    flagged.count + undecided.count > 0 ? OG_WARNING
                    : unchecked.count > 0 || !agreed    ? OG_NOTE
                                                        : OG_GOOD};
}
