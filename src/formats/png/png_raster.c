#include "formats/png/png_raster.h"

#include <glib.h>
#include <stdatomic.h>
#include <string.h>

#include "base/pool.h"
#include "formats/png/alpha.h"

enum {
    BAND_BYTES = 1 << 19, /* an indexed chunk is one band */
    MIN_BAND_ROWS = 32,
    MAX_THREADS = 16,
};

struct buffer {
    void *data;
    size_t capacity;
};

struct png_scratch {
    struct buffer pixels, scanlines;
    struct deflater *deflater;
};

struct png_scratch *png_scratch_new(void)
{
    struct png_scratch *scratch = g_new0(struct png_scratch, 1);
    scratch->deflater = deflater_new();
    return scratch;
}

void png_scratch_free(struct png_scratch *scratch)
{
    deflater_free(scratch->deflater);
    g_free(scratch->pixels.data);
    g_free(scratch->scanlines.data);
    g_free(scratch);
}

static void *reserve(struct buffer *buffer, size_t size)
{
    if (!buffer->data || buffer->capacity < size) {
        g_free(buffer->data);
        *buffer = (struct buffer){g_malloc(size), size};
    }
    return buffer->data;
}

static size_t row_bytes(const struct raster *raster)
{
    return raster->width * (raster->palette ? 1 : sizeof(struct pixel));
}

static struct bounds clip_from(const struct raster *raster, struct span rows)
{
    return bounds_moved(raster->clip, (struct scene_pos){0, -rows.min});
}

static struct png_band make_indexed_band(struct png_scratch *scratch, const struct raster *raster,
                                         struct span rows, bool last)
{
    size_t stride = 1 + row_bytes(raster);
    size_t count = (size_t)(rows.max - rows.min + 1);
    uint8_t *scanlines = reserve(&scratch->scanlines, stride * count);
    scanlines[0] = 0;
    raster->draw(raster, rows, scanlines + 1, stride);
    return png_band_deflate(scratch->deflater,
                            &(struct scanlines){scanlines, stride, count, true, raster->spacing,
                                                clip_from(raster, rows)},
                            last);
}

/* With the row above them. */
static struct pixel_rows draw_straight(struct png_scratch *scratch, const struct raster *raster,
                                       struct span rows)
{
    size_t width = (size_t)raster->width;
    size_t count = (size_t)(rows.max - rows.min + 1);
    struct pixel *pixels =
        (struct pixel *)reserve(&scratch->pixels, row_bytes(raster) * (1 + count)) + width;
    int first = MAX(rows.min - 1, 0);
    if (rows.min == 0)
        memset(pixels - width, 0, row_bytes(raster));
    struct pixel *row = rows.min == 0 ? pixels : pixels - width;
    raster->draw(raster, (struct span){first, rows.max}, row, row_bytes(raster));
    for (int y = first; y <= rows.max; y++, row += width) {
        struct span used = bounds_row(raster->clip, y);
        if (used.min <= used.max)
            alpha_divide(row + used.min, (size_t)(used.max - used.min + 1));
    }
    return (struct pixel_rows){pixels, width, count, clip_from(raster, rows)};
}

static struct png_band make_band(struct png_scratch *scratch, const struct raster *raster,
                                 struct span rows)
{
    bool last = rows.max == raster->height - 1;
    if (raster->palette)
        return make_indexed_band(scratch, raster, rows, last);
    struct pixel_rows drawn = draw_straight(scratch, raster, rows);
    if (rows_are_painted(&drawn))
        return png_band_of_painted(scratch->deflater, &drawn, last);

    /* With no filter: on flat colours, filters cost time and save nothing. */
    size_t size = row_bytes(raster);
    uint8_t *scanlines = reserve(&scratch->scanlines, (1 + size) * drawn.count);
    for (size_t y = 0; y < drawn.count; y++) {
        scanlines[y * (1 + size)] = 0;
        memcpy(scanlines + y * (1 + size) + 1, drawn.pixels + y * drawn.width, size);
    }
    return png_band_deflate(scratch->deflater,
                            &(struct scanlines){scanlines, 1 + size, drawn.count, .indexed = false},
                            last);
}

/* Each thread makes the next band, then waits for its turn to write it. */
struct crew {
    const struct raster *raster;
    int band_rows, band_count;
    struct png_writer *writer; /* for the thread whose turn it is */
    atomic_int next;
    atomic_bool failed;

    pthread_mutex_t lock; /* guards `written` */
    pthread_cond_t turn;
    int written;
};

static void write_in_turn(struct crew *crew, int index, const struct png_band *band)
{
    pthread_mutex_lock(&crew->lock);
    while (crew->written < index)
        pthread_cond_wait(&crew->turn, &crew->lock);
    pthread_mutex_unlock(&crew->lock);

    crew->failed = !png_writer_add(crew->writer, band);

    pthread_mutex_lock(&crew->lock);
    crew->written++;
    pthread_cond_broadcast(&crew->turn);
    pthread_mutex_unlock(&crew->lock);
}

static void work(struct crew *crew, struct png_scratch *scratch)
{
    while (!crew->failed) {
        int index = atomic_fetch_add(&crew->next, 1);
        if (index >= crew->band_count)
            break;
        int first = index * crew->band_rows;
        struct span rows = {first, MIN(first + crew->band_rows, crew->raster->height) - 1};
        struct png_band band = make_band(scratch, crew->raster, rows);
        write_in_turn(crew, index, &band);
    }
}

static void *work_with_own_scratch(void *crew)
{
    struct png_scratch *scratch = png_scratch_new();
    work(crew, scratch);
    png_scratch_free(scratch);
    return NULL;
}

bool png_write(const struct raster *raster, struct png_scratch *scratch, int threads,
               byte_sink *sink, void *context, struct error *err)
{
    int band_rows = MAX((int)(BAND_BYTES / row_bytes(raster)), MIN_BAND_ROWS);
    struct png_header header = {raster->width, raster->height, raster->palette, raster->colours};
    struct crew crew = {raster,
                        band_rows,
                        ceil_div(raster->height, band_rows),
                        png_writer_open(&header, sink, context, err),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .turn = PTHREAD_COND_INITIALIZER};

    pthread_t helpers[MAX_THREADS];
    int helper_count = MIN(MIN(threads, MAX_THREADS), crew.band_count) - 1;
    for (int i = 0; i < helper_count; i++)
        helpers[i] = thread_start(work_with_own_scratch, &crew);
    if (scratch)
        work(&crew, scratch);
    else
        work_with_own_scratch(&crew);
    for (int i = 0; i < helper_count; i++)
        pthread_join(helpers[i], NULL);

    pthread_cond_destroy(&crew.turn);
    pthread_mutex_destroy(&crew.lock);
    return png_writer_close(crew.writer);
}
