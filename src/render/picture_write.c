#include <glib.h>

#include "base/pool.h"
#include "render/band.h"
#include "render/picture.h"

/* Each thread makes the next band, then waits for its turn to write it. */
struct crew {
    struct band_plan plan;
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

static void *work(void *argument)
{
    struct crew *crew = argument;
    struct band_scratch *scratch = band_scratch_new();
    while (!crew->failed) {
        int index = atomic_fetch_add(&crew->next, 1);
        if (index >= crew->plan.band_count)
            break;
        struct png_band band = band_make(scratch, &crew->plan, index);
        write_in_turn(crew, index, &band);
    }
    band_scratch_free(scratch);
    return NULL;
}

bool picture_write(const struct zone *zone, const struct picture *picture, int threads,
                   picture_sink *sink, void *context, struct error *err)
{
    struct crew crew = {.plan = band_plan(zone, picture, bounds_of_rect(picture->scene)),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .turn = PTHREAD_COND_INITIALIZER};
    crew.writer = png_writer_open(&crew.plan.header, sink, context, err);

    pthread_t helpers[MAX_PICTURE_THREADS];
    int helper_count = MIN(MIN(threads, MAX_PICTURE_THREADS), crew.plan.band_count) - 1;
    for (int i = 0; i < helper_count; i++)
        helpers[i] = thread_start(work, &crew);
    work(&crew);
    for (int i = 0; i < helper_count; i++)
        pthread_join(helpers[i], NULL);
    pthread_cond_destroy(&crew.turn);
    pthread_mutex_destroy(&crew.lock);
    return png_writer_close(crew.writer);
}

struct bytes *picture_render(const struct zone *zone, const struct picture *picture, int threads,
                             struct error *err)
{
    GByteArray *file = g_byte_array_new();
    picture_write(zone, picture, threads, band_collect, file, err);
    return bytes_take_array(file);
}
