#include "report/spec.h"

#include <stdlib.h>
#include <string.h>

const og_command_info og_commands[] = {
    {"report", OG_REPORT, "Everything that applies: a one-screen summary and an HTML report"},
    {"inspect", OG_INSPECT, "How the file will be read, and the options that spell that out"},
    {"rasch", OG_RASCH, "Measures, fit, the category table and Linacre's guidelines"},
    {"mokken", OG_MOKKEN, "Scalability, monotonicity, invariant ordering and item selection"},
    {"raters", OG_RATERS, "One row per rater, and who needs what kind of retraining"},
    {"collapse", OG_COLLAPSE, "Every way to merge neighbouring categories, compared fairly"},
    {"simulate", OG_SIMULATE, "Seeded ratings from a stated model and design"},
    {0}};

static const og_option general_options[] = {
    {"fail-on", "LIST",
     "Exit 1 on any of these: guidelines (3, or 'guidelines'), rater flags (erratic, or "
     "'flags'), or findings as grave as 'problem' or 'warning'",
     OG_MODELLING | OG_MOKKEN, OG_OPTION_LIST, offsetof(og_spec, fail_on), 0, 0},
    {"seed", "N", "Seed of every random draw (default 0)", OG_MODELLING | OG_SIMULATE,
     OG_OPTION_INTEGER, offsetof(og_spec, run.seed), 0, 2147483647},
    {"threads", "N", "Threads to use (default: all, up to 32); results do not depend on it",
     OG_READING | OG_SIMULATE, OG_OPTION_INTEGER, offsetof(og_spec, run.threads), 1, 256},
    {0}};

const og_option_group og_option_groups[] = {
    {"Reading", og_read_option_table, offsetof(og_spec, read)},
    {"Rasch model", og_model_option_table, offsetof(og_spec, model)},
    {"Mokken analysis", og_mokken_option_table, offsetof(og_spec, mokken)},
    {"Raters and groups", og_rater_option_table, offsetof(og_spec, raters)},
    {"Merging categories", og_collapse_option_table, offsetof(og_spec, collapse)},
    {"Simulation", og_simulate_option_table, offsetof(og_spec, simulate)},
    {"General", general_options, 0},
    {0}};

og_status og_spec_new(const char *command, og_spec **spec, og_error *error) {
    *spec = NULL;
    const og_command_info *info = og_commands;
    while (info->name && strcmp(info->name, command) != 0)
        info++;
    if (!info->name)
        return OG_REFUSE(error,
                         "There is no command '%s'. The commands are report, inspect, rasch, "
                         "mokken, raters, collapse and simulate.",
                         command);
    *spec = calloc(1, sizeof **spec);
    if (!*spec)
        return OG_NO_MEMORY(error);
    (*spec)->command = info->command;
    return OG_OK;
}

og_status og_spec_set(og_spec *spec, const char *option, const char *value, og_error *error) {
    unsigned elsewhere = 0;
    for (const og_option_group *group = og_option_groups; group->title; group++)
        for (const og_option *known = group->options; known->name; known++) {
            if (strcmp(known->name, option) != 0)
                continue;
            if (known->commands & spec->command)
                return og_option_store(known, value, &spec->pool, (char *)spec + group->offset,
                                       error);
            elsewhere |= known->commands;
        }
    for (const og_command_info *info = og_commands; info->name; info++)
        if (elsewhere & info->command)
            return OG_REFUSE(error, "--%s has no effect on this command. 'ogive %s' takes it.",
                             option, info->name);
    return OG_REFUSE(error, "There is no option --%s. --help lists the options.", option);
}

og_status og_spec_quote(og_spec *spec, const char *word, og_error *error) {
    og_list_add(&spec->words, &spec->pool, og_pool_text(&spec->pool, word, strlen(word)));
    return og_pool_check(&spec->pool, error);
}

void og_spec_watch(og_spec *spec, og_progress *progress, void *context) {
    spec->run.progress = progress;
    spec->run.context = context;
}

void og_spec_free(og_spec *spec) {
    if (spec)
        og_pool_free(&spec->pool);
    free(spec);
}
