#include "render/figure/canvas.h"

#include <math.h>
#include <string.h>

#include "render/number.h"

enum { CIRCLE, OPEN_SQUARE, TRIANGLE, OPEN_DIAMOND, SQUARE, OPEN_CIRCLE, CROSS, DOT };

/* Where text lies about its baseline, in font sizes. */
static const double ascent = 0.8, descent = 0.2, middle = 0.34;

og_style og_style_of(unsigned style) {
    /* Okabe and Ito's colours, which colour-blind readers can tell apart. */
    static const int colours[] = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                  0x333333, 0xE69F00, 0x56B4E9};
    static const char *const dashes[] = {NULL, "42", "12", "6212", "82"};
    switch (style) {
    case OG_STYLE_INK:
        return (og_style){OG_INK, NULL, CIRCLE};
    case OG_STYLE_MUTED:
        return (og_style){0x9A9A9A, NULL, DOT};
    case OG_STYLE_ALERT:
        return (og_style){0xC44500, "42", CROSS};
    default:
        return (og_style){colours[style % OG_LENGTH(colours)], dashes[style % OG_LENGTH(dashes)],
                          style % CROSS};
    }
}

static int blend(int from, int to, double share) {
    int colour = 0;
    for (int shift = 0; shift <= 16; shift += 8) {
        double a = from >> shift & 0xFF, b = to >> shift & 0xFF;
        colour |= (int)lround(a + (b - a) * share) << shift;
    }
    return colour;
}

int og_shade(double value) {
    if (value < 0)
        return blend(0xFDE3CF, 0xE8853A, fmin(-value, 1));
    return value < 0.5 ? blend(0xEAF1F9, 0x74AFD8, 2 * value)
                       : blend(0x74AFD8, 0x0A3A6E, fmin(2 * value - 1, 1));
}

int og_ink_on_shade(double value) {
    return value > 0.62 ? OG_WHITE : OG_INK;
}

static const og_point *keep_points(og_canvas *canvas, const og_point *points, size_t count) {
    enum { CHUNK = 2048 };
    if (count > canvas->n_spare) {
        size_t room = count > CHUNK ? count : CHUNK;
        og_point *chunk = og_pool_resize(canvas->pool, NULL, room, sizeof *chunk);
        if (!chunk)
            return NULL;
        canvas->spare = chunk;
        canvas->n_spare = room;
    }
    canvas->n_spare -= count;
    return memcpy(canvas->spare + canvas->n_spare, points, count * sizeof *points);
}

void og_canvas_add(og_canvas *canvas, og_shape shape) {
    og_drawing *drawing = canvas->drawing;
    og_shape *shapes = og_pool_reserve(canvas->pool, drawing->shapes, &canvas->capacity,
                                       drawing->count + 1, sizeof shape);
    if (!shapes)
        return;
    drawing->shapes = shapes;
    shape.series = canvas->series;
    shape.points = keep_points(canvas, shape.points, shape.count);
    if (shape.points)
        shapes[drawing->count++] = shape;
}

void og_canvas_line(og_canvas *canvas, og_point from, og_point to, int colour, double width,
                    const char *dash) {
    og_canvas_add(canvas, (og_shape){OG_SHAPE_LINE, (og_point[]){from, to}, 2, colour, OG_NO_COLOUR,
                                     .line_width = width, .dash = dash});
}

void og_canvas_box(og_canvas *canvas, og_box box, int fill, int stroke) {
    og_point corners[] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    og_canvas_add(canvas,
                  (og_shape){OG_SHAPE_POLYGON, corners, 4, stroke, fill, .line_width = 0.5});
}

void og_canvas_marker(og_canvas *canvas, og_point centre, unsigned style) {
    static const og_point outlines[][4] = {
        [OPEN_SQUARE] = {{-0.9, -0.9}, {0.9, -0.9}, {0.9, 0.9}, {-0.9, 0.9}},
        [SQUARE] = {{-0.8, -0.8}, {0.8, -0.8}, {0.8, 0.8}, {-0.8, 0.8}},
        [TRIANGLE] = {{0, -1.2}, {1.05, 0.6}, {-1.05, 0.6}},
        [OPEN_DIAMOND] = {{0, -1.25}, {1.25, 0}, {0, 1.25}, {-1.25, 0}},
        [CROSS] = {{-0.95, -0.95}, {0.95, 0.95}, {0.95, -0.95}, {-0.95, 0.95}},
    };
    og_style look = og_style_of(style);
    unsigned marker = look.marker;
    double radius = canvas->marker_radius;
    bool open = marker == OPEN_SQUARE || marker == OPEN_DIAMOND || marker == OPEN_CIRCLE;
    og_shape shape = {OG_SHAPE_CIRCLE,
                      &centre,
                      1,
                      open ? look.colour : OG_NO_COLOUR,
                      open ? OG_WHITE : look.colour,
                      .line_width = 0.9,
                      .size = marker == DOT ? radius / 2 : radius};
    if (marker == CIRCLE || marker == OPEN_CIRCLE || marker == DOT) {
        og_canvas_add(canvas, shape);
        return;
    }
    og_point corners[4];
    for (size_t i = 0; i < 4; i++)
        corners[i] = (og_point){centre.x + radius * outlines[marker][i].x,
                                centre.y + radius * outlines[marker][i].y};
    if (marker == CROSS) {
        og_canvas_line(canvas, corners[0], corners[1], look.colour, 1, NULL);
        og_canvas_line(canvas, corners[2], corners[3], look.colour, 1, NULL);
        return;
    }
    shape.kind = OG_SHAPE_POLYGON;
    shape.points = corners;
    shape.count = marker == TRIANGLE ? 3 : 4;
    og_canvas_add(canvas, shape);
}

double og_font_measure(uint32_t character) {
    /* Helvetica's advances from the space onwards, in hundredths, rounded up. Arial shares them. */
    static const unsigned char advances[] = {
        28, 28, 36, 56, 56, 89, 67, 20, 34, 34, 39, 59, 28, 34,  28, 28, 56, 56, 56,
        56, 56, 56, 56, 56, 56, 56, 28, 28, 59, 59, 59, 56, 102, 67, 67, 73, 73, 67,
        62, 78, 73, 28, 50, 67, 56, 84, 73, 78, 67, 78, 73, 67,  62, 73, 67, 95, 67,
        67, 62, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28,  56, 56, 23, 23, 50,
        23, 84, 56, 56, 56, 56, 34, 50, 28, 56, 50, 73, 50, 50,  50, 34, 26, 34, 59};
    if (character >= ' ' && character - ' ' < sizeof advances)
        return advances[character - ' '] / 100.0;
    if (character == OG_MINUS || character == OG_EN_DASH)
        return 0.59;
    /* Other scripts fall back on fonts that are not known here, so they get ample room. */
    int columns = og_char_columns(character);
    return columns == 0 ? 0 : columns == 2 || character >= 0x900 ? 1.02 : 0.74;
}

static double size_of(og_label label) {
    return label.size > 0 ? label.size : OG_SMALL_FONT;
}

static double em_of(og_label label) {
    return size_of(label) * (label.bold ? 1.1 : 1);
}

double og_label_width(og_label label) {
    return og_string_width(label.text, og_font_measure) * em_of(label);
}

const char *og_label_fit(og_pool *pool, og_label label, double width) {
    return og_string_shorten(pool, label.text, width / em_of(label) + 1e-9, og_font_measure);
}

const char *og_label_focus(og_pool *pool, og_label label, const char *const *peers, size_t count,
                           double width) {
    return og_string_focus(pool, label.text, peers, count, width / em_of(label), og_font_measure);
}

og_list og_label_wrap(og_pool *pool, og_label label, double width, size_t most) {
    og_list fitted = {0};
    if (*label.text && !strpbrk(label.text, " \n") && og_label_width(label) < width) {
        og_list_add(&fitted, pool, label.text);
        return fitted;
    }
    og_list lines = og_string_wrap(pool, label.text, width / em_of(label), og_font_measure);
    const char *rest = label.text;
    for (size_t i = 0; i < lines.count && i < most; i++) {
        rest += strspn(rest, " \n");
        label.text = i + 1 == most ? rest : lines.entries[i];
        rest += strlen(lines.entries[i] + strspn(lines.entries[i], " "));
        og_list_add(&fitted, pool, og_label_fit(pool, label, width));
    }
    return fitted;
}

static og_shape text_shape(og_point *at, og_label label) {
    *(label.upwards ? &at->x : &at->y) += middle * size_of(label);
    return (og_shape){OG_SHAPE_TEXT,
                      at,
                      1,
                      OG_NO_COLOUR,
                      label.colour ? label.colour : OG_INK,
                      .size = size_of(label),
                      .text = label.text,
                      .align = label.align,
                      .upwards = label.upwards,
                      .bold = label.bold};
}

void og_canvas_label(og_canvas *canvas, og_point at, og_label label) {
    if (label.text && *label.text)
        og_canvas_add(canvas, text_shape(&at, label));
}

og_box og_shape_text_box(const og_shape *shape) {
    double width = og_label_width((og_label){shape->text, shape->size, .bold = shape->bold});
    double before = width * shape->align, above = ascent * shape->size;
    double after = width - before, below = descent * shape->size;
    og_point at = shape->points[0];
    return shape->upwards ? (og_box){at.x - above, at.y - after, at.x + below, at.y + before}
                          : (og_box){at.x - before, at.y - above, at.x + after, at.y + below};
}

og_box og_label_box(og_point at, og_label label) {
    og_shape shape = text_shape(&at, label);
    return og_shape_text_box(&shape);
}

const char *og_figure_number(og_pool *pool, double value, int decimals) {
    if (value >= 1e3 && value < 1e15 && value == floor(value))
        return og_count_text(pool, (size_t)value);
    const char *text = og_number_string(pool, value, decimals);
    return *text == '-' ? og_pool_format(pool, "−%s", text + 1) : text;
}

bool og_boxes_overlap(og_box a, og_box b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/* Liang and Barsky's method. */
bool og_box_clip(og_box box, og_point *from, og_point *to) {
    og_point start = *from, step = {to->x - from->x, to->y - from->y};
    const double outwards[] = {-step.x, step.x, -step.y, step.y};
    const double room[] = {start.x - box.left, box.right - start.x, start.y - box.top,
                           box.bottom - start.y};
    double enter = 0, leave = 1;
    for (size_t side = 0; side < 4; side++) {
        if (outwards[side] < 0)
            enter = fmax(enter, room[side] / outwards[side]);
        else if (outwards[side] > 0)
            leave = fmin(leave, room[side] / outwards[side]);
        else if (room[side] < 0)
            return false;
    }
    if (enter > leave)
        return false;
    if (enter > 0)
        *from = (og_point){start.x + enter * step.x, start.y + enter * step.y};
    if (leave < 1)
        *to = (og_point){start.x + leave * step.x, start.y + leave * step.y};
    return true;
}
