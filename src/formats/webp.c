#include "formats/webp.h"

#include <glib.h>
#include <webp/encode.h>

#include "formats/bleed.h"
#include "formats/png/alpha.h"

enum {
    BAND_ROWS = 64,
    LOSSY_EFFORT = 2, /* of 6 */
    ATLAS_EFFORT = 4,
    ATLAS_DISCOUNT = 5, /* of quality, at which a scene drawn from it is as true as a chunk */
    EXACT_ATLAS_ALPHA_FROM = 90,
    SIXTEEN_LEVELS = 70, /* as an alpha_quality. Clear and opaque stay so */
    LOSSLESS_EFFORT = 2, /* of 9 */
};

struct output {
    byte_sink *sink;
    void *context;
    struct error *err;
    bool gave_up;
};

static int put(const uint8_t *data, size_t size, const WebPPicture *picture)
{
    struct output *output = picture->custom_ptr;
    output->gave_up = output->gave_up || !output->sink(output->context, data, size, output->err);
    return !output->gave_up;
}

static int is_still_wanted(int percent, const WebPPicture *picture)
{
    (void)percent;
    return put((const uint8_t *)"", 0, picture);
}

static uint32_t argb_of(struct pixel pixel)
{
    return (uint32_t)pixel.a << 24 | pixel.r << 16 | pixel.g << 8 | pixel.b;
}

static bool draw(const struct raster *raster, bool bleeds, WebPPicture *picture)
{
    int band_rows = bleeds ? raster->height : BAND_ROWS;
    size_t width = (size_t)raster->width;
    g_autofree struct pixel *band = g_new(struct pixel, width * band_rows);
    const uint8_t *indices = (const uint8_t *)band;
    for (int top = 0; top < raster->height; top += band_rows) {
        if (!is_still_wanted(0, picture))
            return false;
        struct span rows = {top, MIN(top + band_rows, raster->height) - 1};
        size_t count = width * (rows.max - rows.min + 1);
        raster->draw(raster, rows, band, raster->palette ? width : width * sizeof *band);
        if (!raster->palette)
            alpha_divide(band, count);
        if (bleeds)
            bleed_colours(band, raster->width, raster->height);
        uint32_t *argb = picture->argb + top * width;
        for (size_t i = 0; i < count; i++)
            argb[i] = argb_of(raster->palette ? raster->palette[indices[i]] : band[i]);
    }
    return true;
}

static WebPConfig configure(const struct raster *raster, int quality)
{
    WebPConfig config;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, (float)quality))
        g_error("libwebp is of another version than its headers");
    config.method = LOSSY_EFFORT;
    if (raster->palette || raster->shows_indexed_art(raster)) {
        WebPConfigLosslessPreset(&config, LOSSLESS_EFFORT);
    } else if (raster->is_atlas) {
        config.method = ATLAS_EFFORT;
        config.exact = 1; /* keeps what bleed_colours() puts under clear pixels */
        config.quality = (float)MAX(quality - ATLAS_DISCOUNT, 0);
        /* Exact, the alpha of soft shadows takes more bytes than all the colours do. */
        if (quality < EXACT_ATLAS_ALPHA_FROM)
            config.alpha_quality = SIXTEEN_LEVELS;
    }
    return config;
}

bool webp_write(const struct raster *raster, int quality, byte_sink *sink, void *context,
                struct error *err)
{
    WebPConfig config = configure(raster, quality);
    struct output output = {sink, context, err, false};
    g_autofree uint32_t *argb = g_new(uint32_t, (size_t)raster->width * raster->height);
    WebPPicture picture = {.use_argb = 1,
                           .width = raster->width,
                           .height = raster->height,
                           .argb = argb,
                           .argb_stride = raster->width,
                           .writer = put,
                           .custom_ptr = &output,
                           .progress_hook = is_still_wanted};
    bool written = draw(raster, config.exact, &picture) && WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    if (written || output.gave_up)
        return written;
    if (picture.error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW)
        return fail(err, ERROR_INVALID,
                    "%dx%d of this art is more than WebP holds; ask for half the width, or for PNG",
                    raster->width, raster->height);
    return fail(err, ERROR_SYSTEM, "libwebp failed with code %d", picture.error_code);
}
