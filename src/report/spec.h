/* Every option of one command, gathered from the layers that obey them. */
#ifndef OG_REPORT_SPEC_H
#define OG_REPORT_SPEC_H

#include "base/run.h"
#include "data/options.h"
#include "data/simulate/options.h"
#include "diagnose/collapse/options.h"
#include "diagnose/raters/options.h"
#include "mokken/options.h"
#include "rasch/options.h"

struct og_spec {
    og_pool pool;
    og_command command;
    og_list words;      /* the command as the user gave it */
    og_list files_read; /* the files that a control file names */
    og_run run;
    const char *fail_on;
    /* Set by a front end that will print only the terminal text, so that tables and figures
     * which only files show need not be computed. */
    bool terminal_only;
    bool without_figures; /* likewise, when no output can show one */
    og_read_options read;
    og_model_options model;
    og_mokken_options mokken;
    og_rater_options raters;
    og_collapse_options collapse;
    og_simulate_options simulate;
};

typedef struct {
    const char *name; /* NULL ends the table */
    og_command command;
    const char *summary;
} og_command_info;

typedef struct {
    const char *title; /* NULL ends the table */
    const og_option *options;
    size_t offset; /* of their struct in og_spec */
} og_option_group;

extern const og_command_info og_commands[];
extern const og_option_group og_option_groups[];

#endif
