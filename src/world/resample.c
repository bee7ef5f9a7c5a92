#include "world/resample.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* A pixel's centre often falls on the line between two source pixels. A nudge puts it on the same
 * side for every image, however that is flipped and whatever the rounding. */
#define NUDGE 1e-6

struct affine affine_scale(double x, double y)
{
    return (struct affine){{x, 0}, {0, y}, {0, 0}};
}

struct affine affine_move(double x, double y)
{
    return (struct affine){{1, 0}, {0, 1}, {x, y}};
}

struct affine affine_turn(double degrees)
{
    double sine = sin(degrees * G_PI / 180);
    double cosine = cos(degrees * G_PI / 180);
    if (fmod(degrees, 90) == 0) {
        sine = round(sine);
        cosine = round(cosine);
    }
    return (struct affine){{cosine, sine}, {-sine, cosine}, {0, 0}};
}

struct point affine_apply(const struct affine *affine, double x, double y)
{
    return (struct point){affine->origin.x + x * affine->across.x + y * affine->down.x,
                          affine->origin.y + x * affine->across.y + y * affine->down.y};
}

struct affine affine_then(struct affine first, struct affine second)
{
    struct affine linear = {second.across, second.down, {0, 0}};
    return (struct affine){affine_apply(&linear, first.across.x, first.across.y),
                           affine_apply(&linear, first.down.x, first.down.y),
                           affine_apply(&second, first.origin.x, first.origin.y)};
}

static struct affine inverse(struct affine a)
{
    double area = a.across.x * a.down.y - a.across.y * a.down.x;
    struct affine linear = {
        {a.down.y / area, -a.across.y / area}, {-a.down.x / area, a.across.x / area}, {0, 0}};
    return affine_then(affine_move(-a.origin.x, -a.origin.y), linear);
}

void affine_box(struct affine affine, double width, double height, struct point *min,
                struct point *max)
{
    *min = *max = affine.origin;
    for (int i = 1; i < 4; i++) {
        struct point corner = affine_apply(&affine, i & 1 ? width : 0, i & 2 ? height : 0);
        *min = (struct point){MIN(min->x, corner.x), MIN(min->y, corner.y)};
        *max = (struct point){MAX(max->x, corner.x), MAX(max->y, corner.y)};
    }
}

static bool is_unit_step(struct point step)
{
    return step.x * step.y == 0 && fabs(step.x + step.y) == 1;
}

bool affine_keeps_pixels(struct affine affine)
{
    return is_unit_step(affine.across) && is_unit_step(affine.down);
}

struct sampler {
    const struct pixel *pixels;
    int width, height, stride;
    struct affine back; /* from the result to the source */
    struct point half;  /* of the box in the source that a pixel of the result covers */
    const struct resampling *how;
};

/* NULL outside the source. */
static const struct pixel *pixel_under(const struct sampler *sampler, double x, double y)
{
    struct point at = affine_apply(&sampler->back, x + NUDGE, y + NUDGE);
    if (!(at.x >= 0 && at.y >= 0 && at.x < sampler->width && at.y < sampler->height))
        return NULL;
    return &sampler->pixels[(size_t)at.y * sampler->stride + (size_t)at.x];
}

/* The highest alpha within the slack of a point; -1 if it is all outside the source. */
static int alpha_near(const struct sampler *sampler, double x, double y)
{
    struct point slack = sampler->how->slack;
    int alpha = -1;
    for (int i = 0; i < (slack.x > 0 || slack.y > 0 ? 4 : 1); i++) {
        const struct pixel *pixel = pixel_under(sampler, x + (i & 1 ? slack.x : -slack.x),
                                                y + (i & 2 ? slack.y : -slack.y));
        alpha = pixel ? MAX(alpha, pixel->a) : alpha;
    }
    return alpha;
}

struct sums {
    double r, g, b, a, area;
    bool any_opaque;
};

static struct sums sum_box(const struct sampler *sampler, struct point centre)
{
    double left = CLAMP(centre.x - sampler->half.x, 0, sampler->width);
    double right = CLAMP(centre.x + sampler->half.x, 0, sampler->width);
    double top = CLAMP(centre.y - sampler->half.y, 0, sampler->height);
    double bottom = CLAMP(centre.y + sampler->half.y, 0, sampler->height);
    struct sums sums = {.area = (right - left) * (bottom - top)};
    for (int y = (int)top; y < bottom; y++) {
        double height = MIN(y + 1, bottom) - MAX(y, top);
        for (int x = (int)left; x < right; x++) {
            struct pixel pixel = sampler->pixels[(size_t)y * sampler->stride + x];
            double weight = height * (MIN(x + 1, right) - MAX(x, left));
            sums.r += weight * pixel.r;
            sums.g += weight * pixel.g;
            sums.b += weight * pixel.b;
            sums.a += weight * pixel.a;
            sums.any_opaque |= pixel.a == UINT8_MAX;
        }
    }
    return sums;
}

/* Plain means would leave gaps in the ground, since two half-covered edges blend to three quarters.
 * So an opaque shape that holds the pixel's centre takes the whole pixel: one of them always does.
 * A third of the point is enough, because soft edges share it and may round their halves down. */
static struct pixel mean(const struct sampler *sampler, double x, double y, bool solid)
{
    int centre = alpha_near(sampler, x, y);
    if (centre < 0)
        return (struct pixel){0};
    struct sums sums = sum_box(sampler, affine_apply(&sampler->back, x, y));
    if (sums.a <= 0 || sums.area <= 0)
        return (struct pixel){0};
    bool fills = solid && sums.any_opaque && centre > UINT8_MAX / 3;
    double gain = fills ? UINT8_MAX / sums.a : 1 / sums.area;
    return (struct pixel){(uint8_t)lrint(sums.r * gain), (uint8_t)lrint(sums.g * gain),
                          (uint8_t)lrint(sums.b * gain), (uint8_t)lrint(sums.a * gain)};
}

static struct pixel copy(const struct sampler *sampler, double x, double y)
{
    const struct pixel *pixel = pixel_under(sampler, x, y);
    return pixel ? *pixel : (struct pixel){0};
}

/* The mean over a box of one source pixel is bilinear interpolation. */
static struct point box_size(struct affine back, bool smooth)
{
    return (struct point){MAX(hypot(back.across.x, back.down.x), smooth ? 1 : 0),
                          MAX(hypot(back.across.y, back.down.y), smooth ? 1 : 0)};
}

bool affine_shrinks(struct affine affine)
{
    struct point box = box_size(inverse(affine), false);
    return MAX(box.x, box.y) > 1 + NUDGE;
}

static bool copies(const struct resampling *how)
{
    return how->filter == FILTER_NEAREST || how->filter == FILTER_TILED ||
           affine_keeps_pixels(how->placing);
}

static bool is_near_opaque(const struct image *image, int x, int y)
{
    enum { ACROSS = 4, DOWN = 2 }; /* enough from the tip of a diamond */
    for (int v = MAX(y - DOWN, 0); v <= MIN(y + DOWN, image->height - 1); v++)
        for (int u = MAX(x - ACROSS, 0); u <= MIN(x + ACROSS, image->width - 1); u++)
            if (image->pixels[(size_t)v * image->width + u].a == UINT8_MAX)
                return true;
    return false;
}

/* Ground is art that is opaque over a third of a tile or more. */
static void fill_edges_of_ground(const struct sampler *sampler, struct scene_rect window,
                                 struct image *result)
{
    size_t count = (size_t)window.width * window.height, opaque = 0;
    for (size_t i = 0; i < count; i++)
        opaque += result->pixels[i].a == UINT8_MAX;
    if (opaque < TILE_WIDTH * TILE_HEIGHT / 2 / 3)
        return;
    g_autofree struct image *means =
        g_memdup2(result, sizeof *result + count * sizeof(struct pixel));
    struct pixel *pixel = result->pixels;
    for (int y = 0; y < window.height; y++)
        for (int x = 0; x < window.width; x++, pixel++)
            if (pixel->a > 0 && pixel->a < UINT8_MAX && is_near_opaque(means, x, y))
                *pixel = mean(sampler, window.left + x + 0.5, window.top + y + 0.5, true);
}

/* The most common case by far: a tile as it is on its sheet. */
static bool only_moves(struct affine back)
{
    return back.across.x == 1 && back.down.y == 1 && affine_keeps_pixels(back);
}

static void copy_rows(const struct sampler *sampler, struct scene_rect window, struct image *result)
{
    struct point first =
        affine_apply(&sampler->back, window.left + 0.5 + NUDGE, window.top + 0.5 + NUDGE);
    int left = (int)floor(first.x), top = (int)floor(first.y);
    int from = MAX(-left, 0), count = MIN(window.width, sampler->width - left) - from;
    for (int y = MAX(-top, 0); count > 0 && y < MIN(window.height, sampler->height - top); y++)
        memcpy(result->pixels + (size_t)y * window.width + from,
               sampler->pixels + (size_t)(top + y) * sampler->stride + (left + from),
               sizeof(struct pixel) * count);
}

/* The pixels of a row whose centres, at `start` + x * `step` in the source, lie from 0 to `size`.
 * Narrows [*from, *to) to those. A centre on the left or top edge is outside. */
static void narrow_row(double start, double step, int size, double *from, double *to)
{
    if (step == 0) {
        *to = start >= 0 && start < size ? *to : -INFINITY;
        return;
    }
    double a = -start / step, b = (size - start) / step;
    *from = MAX(*from, ceil(MIN(a, b)));
    *to = MIN(*to, ceil(MAX(a, b)));
}

/* Qt, which draws for Tiled, steps along each row in 65,536ths of a source pixel, from just before
 * the first pixel's centre. That decides every centre that is near a line between two. */
static void step_rows(const struct sampler *sampler, struct scene_rect window, struct image *result)
{
    enum { ONE = 1 << 16 };
    struct affine back = sampler->back;
    struct point step = {trunc(back.across.x * ONE), trunc(back.across.y * ONE)};
    for (int y = 0; y < window.height; y++) {
        struct point start = affine_apply(&back, 0.5 - NUDGE, window.top + y + 0.5 - NUDGE);
        double from = -INFINITY, to = window.left + window.width;
        narrow_row(start.x, back.across.x, sampler->width, &from, &to);
        narrow_row(start.y, back.across.y, sampler->height, &from, &to);
        if (!(MAX(from, window.left) < to))
            continue;
        start = affine_apply(&back, from + 0.5, window.top + y + 0.5);
        start = (struct point){trunc(start.x * ONE - 1), trunc(start.y * ONE - 1)};
        struct pixel *row = result->pixels + (size_t)y * window.width;
        for (int x = (int)MAX(from, window.left); x < to; x++) {
            double u = (start.x + (x - from) * step.x) / ONE;
            double v = (start.y + (x - from) * step.y) / ONE;
            row[x - window.left] =
                sampler->pixels[(size_t)CLAMP(v, 0, sampler->height - 1) * sampler->stride +
                                (size_t)CLAMP(u, 0, sampler->width - 1)];
        }
    }
}

double resample_cost(struct scene_rect part, const struct resampling *how, struct scene_rect window)
{
    struct point box = box_size(inverse(how->placing), how->filter == FILTER_SMOOTH);
    double each = (MIN(box.x, part.width) + 1) * (MIN(box.y, part.height) + 1);
    return (copies(how) ? 1 : each) * window.width * window.height;
}

struct image *resample(const struct image *source, struct scene_rect part,
                       const struct resampling *how, struct scene_rect window)
{
    struct affine back = inverse(how->placing);
    struct point box = box_size(back, how->filter == FILTER_SMOOTH);
    struct sampler sampler = {
        .pixels = source->pixels + (size_t)part.top * source->width + part.left,
        .width = part.width,
        .height = part.height,
        .stride = source->width,
        .back = back,
        .half = {box.x / 2, box.y / 2},
        .how = how,
    };
    struct image *result = image_new(window.width, window.height);
    if (how->filter == FILTER_TILED) {
        step_rows(&sampler, window, result);
        return result;
    }
    if (only_moves(back)) {
        copy_rows(&sampler, window, result);
        return result;
    }

    bool copying = copies(how), solid = how->filter == FILTER_SOLID;
    struct pixel *next = result->pixels;
    for (int y = window.top; y < window.top + window.height; y++)
        for (int x = window.left; x < window.left + window.width; x++)
            *next++ = copying ? copy(&sampler, x + 0.5, y + 0.5)
                              : mean(&sampler, x + 0.5, y + 0.5, solid);
    if (how->filter == FILTER_GROUND && !copying)
        fill_edges_of_ground(&sampler, window, result);
    return result;
}
