/* Labels inside a panel. */
#include <math.h>
#include <stdlib.h>

#include "render/figure/marks.h"

static const double margin = 1.5, longest_label = 90;

typedef struct {
    og_canvas *canvas;
    og_box frame;
    size_t first_shape, last_shape; /* of the data */
} placing;

static bool is_free(const placing *work, og_box box) {
    og_box frame = work->frame;
    if (box.left < frame.left || box.right > frame.right || box.top < frame.top ||
        box.bottom > frame.bottom)
        return false;
    const og_drawing *drawing = work->canvas->drawing;
    box.left -= margin;
    box.right += margin;
    for (size_t i = work->last_shape; i < drawing->count; i++)
        if (drawing->shapes[i].kind == OG_SHAPE_TEXT &&
            og_boxes_overlap(box, og_shape_text_box(&drawing->shapes[i])))
            return false;
    return true;
}

/* Rules out most of a curve, much sooner than clipping would. */
static bool is_aside(og_box box, og_point a, og_point b) {
    return (a.x < box.left && b.x < box.left) || (a.x > box.right && b.x > box.right) ||
           (a.y < box.top && b.y < box.top) || (a.y > box.bottom && b.y > box.bottom);
}

/* How many of the data's shapes a label in `box` would touch; rules and muted ones count little. */
static double hidden_by(const placing *work, og_box box) {
    double hidden = 0;
    for (size_t i = work->first_shape; i < work->last_shape; i++) {
        const og_shape *shape = &work->canvas->drawing->shapes[i];
        og_box reach = {box.left - shape->size, box.top - shape->size, box.right + shape->size,
                        box.bottom + shape->size};
        bool touched = false;
        for (size_t p = shape->count > 1; !touched && p < shape->count; p++) {
            og_point from = shape->points[p - (p > 0)], to = shape->points[p];
            touched = !is_aside(reach, from, to) && og_box_clip(reach, &from, &to);
        }
        bool rule = shape->series->kind == OG_X_RULES || shape->series->kind == OG_Y_RULES;
        hidden += !touched ? 0 : rule || shape->series->style == OG_STYLE_MUTED ? 0.1 : 1;
    }
    return hidden;
}

typedef struct {
    og_point at;
    double align;
} spot;

/* At the first of the free spots that hide least, which it gives; NULL when none is free. */
static const spot *place(const placing *work, og_label label, const spot *spots, size_t count) {
    const spot *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < count && least > 0; i++) {
        label.align = spots[i].align;
        og_box box = og_label_box(spots[i].at, label);
        double hidden = is_free(work, box) ? hidden_by(work, box) : INFINITY;
        if (hidden < least) {
            least = hidden;
            best = &spots[i];
        }
    }
    if (best) {
        label.align = best->align;
        og_canvas_label(work->canvas, best->at, label);
    }
    return best;
}

/* Beside the point, or failing that further off with a line to it. */
static void place_by_point(const placing *work, og_label label, og_point at, bool above_first) {
    enum { NEAR = 9 };
    double gap = work->canvas->marker_radius + 2.5, rise = gap + OG_SMALL_FONT / 2 - 1;
    double far = rise + OG_SMALL_FONT + 1;
    const spot spots[] = {
        {{at.x, at.y - rise}, 0.5},   {{at.x + gap, at.y}, 0},      {{at.x - gap, at.y}, 1},
        {{at.x, at.y - rise}, 0.5},   {{at.x, at.y + rise}, 0.5},   {{at.x + 2, at.y - rise}, 0},
        {{at.x - 2, at.y - rise}, 1}, {{at.x + 2, at.y + rise}, 0}, {{at.x - 2, at.y + rise}, 1},
        {{at.x, at.y - far}, 0.5},    {{at.x, at.y + far}, 0.5},    {{at.x, at.y - far}, 0},
        {{at.x, at.y - far}, 1},      {{at.x, at.y + far}, 0},      {{at.x, at.y + far}, 1},
    };
    const spot *taken = above_first ? place(work, label, spots, NEAR)
                                    : place(work, label, spots + 1, OG_LENGTH(spots) - 1);
    if (!taken || taken < spots + NEAR)
        return;
    double towards = taken->at.y < at.y ? -1 : 1;
    og_canvas_line(work->canvas, (og_point){at.x, at.y + towards * (gap - 2)},
                   (og_point){at.x, taken->at.y - towards * OG_SMALL_FONT / 2}, OG_GREY, 0.4, NULL);
}

/* Left out when so little would remain that it could not be told from another. */
static void place_inside(const placing *work, og_label label, og_box box) {
    og_pool *pool = work->canvas->pool;
    double room = box.right - box.left - 2 * margin, leading = OG_SMALL_FONT * OG_LEADING;
    size_t most_lines = (size_t)fmin(2, (box.bottom - box.top + 1) / leading);
    if (most_lines == 0 || (og_label_width(label) > room && room < 4 * OG_SMALL_FONT))
        return;
    og_list lines = og_label_wrap(pool, label, room, most_lines);
    for (size_t i = 0; i < lines.count; i++) {
        label.text = lines.entries[i];
        double down = ((double)i + 0.5 - (double)lines.count / 2) * leading;
        spot centre = {{(box.left + box.right) / 2, (box.top + box.bottom) / 2 + down}, 0.5};
        place(work, label, &centre, 1);
    }
}

static void place_label(const placing *work, const og_series *series, size_t index, og_box box) {
    og_label label = {.text = series->labels[index]};
    if (series->kind != OG_SPANS) {
        label.text =
            og_label_focus(work->canvas->pool, label, series->labels, series->count, longest_label);
        label.text = og_label_fit(work->canvas->pool, label, longest_label);
    }
    og_point centre = {(box.left + box.right) / 2, (box.top + box.bottom) / 2};
    double rise = OG_SMALL_FONT / 2 + 2;
    switch (series->kind) {
    case OG_BARS:
        place(work, label, &(spot){{centre.x, box.top - rise}, 0.5}, 1);
        break;
    case OG_X_BARS:
        place(work, label, &(spot){{box.right + 3, centre.y}, 0}, 1);
        break;
    case OG_X_RULES:
        label.colour = OG_GREY;
        place(
            work, label,
            (spot[]){{{box.left + 2.5, box.top + rise}, 0}, {{box.left - 2.5, box.top + rise}, 1}},
            2);
        break;
    case OG_Y_RULES:
    case OG_Y_BANDS:
        label.colour = OG_GREY;
        place(work, label,
              (spot[]){{{box.right - 3, box.top - rise}, 1},
                       {{box.left + 3, box.top - rise}, 0},
                       {{box.right - 3, box.top + rise}, 1}},
              3);
        break;
    case OG_X_BANDS:
        label.colour = OG_GREY;
        place_inside(work, label, (og_box){box.left, box.top, box.right, box.top + 2 * rise});
        break;
    case OG_SPANS:
        label.colour = og_ink_on_shade(series->value ? series->value[index] : 0);
        place_inside(work, label, box);
        break;
    case OG_CELLS:
        label.colour = og_ink_on_shade(
            series->value ? og_shade_of(og_marks_shades(series), series->value[index]) : 0);
        place_inside(work, label, box);
        break;
    default:
        place_by_point(work, label, centre, series->kind != OG_POINTS);
    }
}

/* ---- A ruler ---- */

typedef struct {
    double y, row_y;
    size_t order;
    const char *label;
} ruler_entry;

static const double ruler_leading = OG_SMALL_FONT * 1.1, ruler_indent = 16;

static int compare_entries(const void *a, const void *b) {
    const ruler_entry *first = a, *second = b;
    if (first->y != second->y)
        return first->y < second->y ? -1 : 1;
    return (first->order > second->order) - (first->order < second->order);
}

/* Entries that are less than a line apart share a row. Gives whether every row fits `width`. */
static bool share_rows(ruler_entry *entries, size_t count, double top, double width) {
    double row_y = top - ruler_leading, used = 0, comma = og_label_width((og_label){.text = ", "});
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || entries[i].y > row_y + ruler_leading * 0.6) {
            row_y = fmax(entries[i].y, row_y + ruler_leading);
            used = -comma;
        }
        entries[i].row_y = row_y;
        used += comma + og_label_width((og_label){.text = entries[i].label});
        fits &= used <= width;
    }
    return fits;
}

/* A row each, as near their marks as they can be: a crowd is centred on its mean. */
static void spread_rows(ruler_entry *entries, size_t count, double top, double bottom) {
    for (size_t end = 1; end <= count; end++) {
        double sum = 0;
        for (size_t start = end; start-- > 0;) {
            double size = (double)(end - start), height = (size - 1) * ruler_leading;
            sum += entries[start].y;
            double first = fmin(fmax(sum / size - height / 2, top), bottom - height);
            if (start > 0 && entries[start - 1].row_y + ruler_leading > first - 1e-6)
                continue;
            for (size_t i = start; i < end; i++)
                entries[i].row_y = first + (double)(i - start) * ruler_leading;
            break;
        }
    }
}

/* A row each if that moves none far from its mark, or if shared rows would not hold them. */
static void choose_rows(ruler_entry *entries, size_t count, og_box room) {
    bool spreadable = (double)count * ruler_leading <= room.bottom - room.top;
    double furthest = spreadable ? 0 : INFINITY;
    if (spreadable)
        spread_rows(entries, count, room.top, room.bottom);
    for (size_t i = 0; i < count; i++)
        furthest = fmax(furthest, fabs(entries[i].row_y - entries[i].y));
    if (furthest > 2 * ruler_leading &&
        !share_rows(entries, count, room.top, room.right - room.left) && spreadable)
        spread_rows(entries, count, room.top, room.bottom);
}

/* "a, b +3": as many as fit. */
static const char *row_text(og_pool *pool, const ruler_entry *entries, size_t count, double width) {
    const char *named = entries[0].label, *text = NULL;
    for (size_t shown = 1; shown <= count; shown++) {
        const char *rest = shown < count ? og_pool_format(pool, " +%zu", count - shown) : "";
        double room = width - og_label_width((og_label){.text = rest});
        if (shown > 1 && og_label_width((og_label){.text = named}) > room)
            break;
        text =
            og_pool_format(pool, "%s%s", og_label_fit(pool, (og_label){.text = named}, room), rest);
        if (shown < count)
            named = og_pool_format(pool, "%s, %s", named, entries[shown].label);
    }
    return text;
}

static void label_ruler(const placing *work, const og_panel *panel, const og_series *series,
                        const og_frame *frame) {
    og_canvas *canvas = work->canvas;
    ruler_entry *entries = OG_NEW(canvas->pool, ruler_entry, series->count);
    if (!entries)
        return;
    size_t count = 0;
    og_box box, edge = frame->box;
    double left = edge.left + ruler_indent, width = edge.right - left - margin;
    for (size_t i = 0; i < series->count; i++) {
        og_label label = {.text = series->labels[i]};
        if (!label.text || !og_marks_locate(panel, series, i, frame, &box))
            continue;
        label.text = og_label_focus(canvas->pool, label, series->labels, series->count, width);
        entries[count++] = (ruler_entry){.y = box.top, .order = i, .label = label.text};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    double inset = ruler_leading / 2 + 1;
    choose_rows(entries, count,
                (og_box){left, edge.top + inset, left + width, edge.bottom - inset});

    for (size_t i = 0; i < count; i++)
        og_canvas_line(canvas, (og_point){edge.left + 6, entries[i].y},
                       (og_point){left - 2, entries[i].row_y}, 0x9A9A9A, 0.4, NULL);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].row_y == entries[first].row_y)
            end++;
        og_label label = {.text = row_text(canvas->pool, entries + first, end - first, width)};
        place(work, label, &(spot){{left, entries[first].row_y}, 0}, 1);
    }
}

void og_labels_draw(og_canvas *canvas, const og_panel *panel, const og_frame *frame,
                    size_t first_shape) {
    placing work = {canvas, frame->box, first_shape, canvas->drawing->count};
    for (const og_series *series = panel->first; series; series = series->next) {
        canvas->series = series;
        if (series->labels && series->kind == OG_RULER) {
            label_ruler(&work, panel, series, frame);
            continue;
        }
        og_box box;
        for (size_t i = 0; series->labels && i < series->count; i++)
            if (series->labels[i] && og_marks_locate(panel, series, i, frame, &box))
                place_label(&work, series, i, box);
    }
    canvas->series = NULL;
}
