#include "io/formats/json_records.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP_RECORDS = 16, GROUP_BYTES = 1 << 14, GROUPS_A_THREAD = 6, MOST_GROUPS = 48 };

typedef struct {
    const char *start, *end;
    size_t line;
    json_t *parsed; /* NULL until then, and if it is not JSON */
} record;

/* One thread's task. Each record's last value is freed by the task that parses its next. */
typedef struct {
    record records[GROUP_RECORDS];
    size_t count;
} group;

typedef struct {
    group groups[MOST_GROUPS];
    size_t count;
} batch;

typedef struct {
    const og_input *text;
    const og_run *run;
    og_record_taker *take;
    void *context;
    const char *at, *end;
    size_t line;
    batch batches[2];
} walk;

static json_t *parse(const char *start, const char *end, json_error_t *cause) {
    size_t flags = JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES | JSON_DECODE_ANY;
    size_t size = MIN((size_t)(end - start), (size_t)INT_MAX);
    json_t *value = json_loadb(start, size, flags, cause);
    if (!value && json_error_code(cause) == json_error_numeric_overflow)
        value = json_loadb(start, size, flags | JSON_DECODE_INT_AS_REAL, cause);
    return value;
}

static void parse_group(void *context, size_t index, size_t thread) {
    (void)thread;
    group *own = &((batch *)context)->groups[index];
    for (record *each = own->records; each < own->records + GROUP_RECORDS; each++) {
        json_decref(each->parsed);
        each->parsed = each < own->records + own->count
                           ? parse(each->start, each->end, &(json_error_t){0})
                           : NULL;
    }
}

const char *og_json_skip_remark(const char *at, const char *end) {
    bool doubled = end - at >= 2 && at[0] == at[1];
    if (at == end || !(*at == '#' || (doubled && (*at == '/' || *at == '`'))))
        return at;
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

static bool reach_record(walk *state) {
    for (; (state->at = og_json_skip_remark(state->at, state->end)) < state->end; state->at++) {
        if (!strchr("[],\n\r\t ", *state->at))
            return true;
        state->line += *state->at == '\n';
    }
    return false;
}

/* To the brace that closes it. That is right for any sound object, and the rest are refused. */
static void pass_record(walk *state, record *found) {
    const char *at = state->at, *end = state->end;
    size_t lines = 0;
    ptrdiff_t depth = 0;
    do {
        char byte = *at++;
        depth += (byte == '{') - (byte == '}');
        lines += byte == '\n';
        for (bool quoted = byte == '"'; quoted && at < end; at++) {
            quoted = *at != '"';
            at += *at == '\\' && at + 1 < end;
        }
    } while (depth > 0 && at < end);
    *found = (record){state->at, at, state->line, found->parsed};
    state->at = at;
    state->line += lines;
}

static void find_batch(walk *state, batch *next) {
    size_t most = MIN(GROUPS_A_THREAD * og_run_threads(state->run), (size_t)MOST_GROUPS);
    for (next->count = 0; next->count < most && reach_record(state); next->count++) {
        group *own = &next->groups[next->count];
        const char *start = state->at;
        own->count = 0;
        while (own->count < GROUP_RECORDS && state->at - start < GROUP_BYTES && reach_record(state))
            pass_record(state, &own->records[own->count++]);
    }
}

/* Parsed again with all that follows, so that the message is about the text and not the cut. */
static og_status refuse(const walk *state, const record *faulty, og_error *error) {
    json_error_t cause;
    json_t *value = parse(faulty->start, state->end, &cause);
    bool is_json = value != NULL;
    bool no_memory = is_json ? json_is_object(value)
                             : !*cause.text || json_error_code(&cause) == json_error_out_of_memory;
    json_decref(value);
    if (no_memory)
        return OG_NO_MEMORY(error);
    const char *valid = NULL;
    g_utf8_validate(cause.text, -1, &valid);
    return OG_REFUSE(error,
                     "%s, line %zu, is not a JSON record such as {\"essay\": 1, \"score\": "
                     "3}%s%.*s. Mend the line, or delete it if the run was cut short there.",
                     state->text->name, faulty->line, is_json ? "" : ": ",
                     (int)(valid - cause.text), cause.text);
}

static og_status hand_over(const walk *state, const batch *ready, og_error *error) {
    for (const group *own = ready->groups; own < ready->groups + ready->count; own++)
        for (const record *each = own->records; each < own->records + own->count; each++)
            OG_TRY(json_is_object(each->parsed)
                       ? state->take(state->context, each->parsed, each->line)
                       : refuse(state, each, error));
    return og_run_tick(state->run, "Reading", (size_t)(state->at - state->text->bytes),
                       state->text->size, error);
}

/* While one batch is parsed, this thread hands over the one before and finds the one after. */
static og_status walk_records(walk *state, og_error *error) {
    batch *ready = &state->batches[0], *next = &state->batches[1];
    find_batch(state, next);
    while (next->count > 0) {
        og_run_start(state->run, next->count, parse_group, next);
        og_status status = hand_over(state, ready, error);
        find_batch(state, ready);
        og_run_finish(state->run);
        OG_TRY(status);
        batch *found = ready;
        ready = next;
        next = found;
    }
    return hand_over(state, ready, error);
}

og_status og_json_each_record(const og_input *text, const og_run *run, og_record_taker *take,
                              void *context, og_error *error) {
    walk *state = calloc(1, sizeof *state);
    if (!state)
        return OG_NO_MEMORY(error);
    og_team team;
    og_run shared = og_run_with_team(run, &team);
    state->text = text;
    state->run = &shared;
    state->take = take;
    state->context = context;
    state->at = text->bytes;
    state->end = text->bytes + text->size;
    state->line = 1;
    og_status status = walk_records(state, error);
    og_team_end(&team);
    for (size_t b = 0; b < OG_LENGTH(state->batches); b++)
        for (size_t g = 0; g < MOST_GROUPS; g++)
            for (size_t r = 0; r < GROUP_RECORDS; r++)
                json_decref(state->batches[b].groups[g].records[r].parsed);
    free(state);
    return status;
}
