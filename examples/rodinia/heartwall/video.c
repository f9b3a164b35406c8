#include "examples/rodinia/heartwall/video.h"

#include <stdlib.h>
#include <string.h>

#include "examples/common/reader.h"

/* ---- AVI: a tree of RIFF chunks, each a name, a size, and that many bytes padded to even ---- */

enum { CHUNK_HEADER = 8, BITMAP_HEADER = 40, DEEPEST_LIST = 8, MOST_PIXELS_ACROSS = 1 << 15 };

struct avi {
    const char *path;
    const uint8_t *file;
    struct video video;
    int wanted;  /* frames */
    int streams; /* seen so far */
    int stream;  /* the first with video; or -1 */
    bool top_down;
};

static uint32_t word_at(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool is_named(const uint8_t *bytes, const char *name)
{
    return memcmp(bytes, name, 4) == 0;
}

static _Noreturn void refuse(const struct avi *avi, const uint8_t *at, const char *cause)
{
    die("%s: at byte %td: %s", avi->path, at - avi->file, cause);
}

/* A BITMAPINFOHEADER. */
static void read_format(struct avi *avi, const uint8_t *format, size_t size)
{
    if (size < BITMAP_HEADER)
        refuse(avi, format, "the description of the video is too short");
    const int64_t width = (int32_t)word_at(format + 4), height = (int32_t)word_at(format + 8);
    const uint8_t *coding = format + 16;
    const bool is_luma =
        is_named(coding, "Y800") || is_named(coding, "Y8  ") || is_named(coding, "GREY");
    const bool is_bitmap =
        word_at(coding) == 0 || is_named(coding, "DIB ") || is_named(coding, "RAW ");
    if (word_at(format + 12) >> 16 != 8 || !(is_luma || is_bitmap))
        refuse(avi, format, "the video must be uncompressed, with 8 bits a pixel");
    if (width < 1 || width > MOST_PIXELS_ACROSS || height == 0 ||
        llabs(height) > MOST_PIXELS_ACROSS)
        refuse(avi, format, "a frame must be from 1 to 32768 pixels wide and high");
    avi->video.columns = (int)width;
    avi->video.rows = (int)llabs(height);
    avi->top_down = is_luma || height < 0;
}

/* An empty chunk repeats the frame before it. Rows may be padded to a multiple of four bytes. */
static void read_frame(struct avi *avi, const uint8_t *bytes, size_t size)
{
    struct video *video = &avi->video;
    const size_t rows = video->rows, columns = video->columns, padded = (columns + 3) / 4 * 4;
    const size_t number = video->length++, pitch = size >= rows * padded ? padded : columns;
    if (size < rows * columns && (size > 0 || number == 0))
        refuse(avi, bytes, "this frame has too few pixels");
    if (number >= (size_t)avi->wanted)
        return;

    video->pixels = resize(video->pixels, number + 1, rows * columns);
    uint8_t *frame = video->pixels + number * rows * columns;
    if (size == 0)
        memcpy(frame, frame - rows * columns, rows * columns);
    for (size_t y = 0; size > 0 && y < rows; y++)
        memcpy(frame + y * columns, bytes + (avi->top_down ? y : rows - 1 - y) * pitch, columns);
}

static bool is_frame(const struct avi *avi, const uint8_t *name)
{
    return avi->video.rows > 0 && name[0] == '0' + avi->stream / 10 &&
           name[1] == '0' + avi->stream % 10 && name[2] == 'd' &&
           (name[3] == 'b' || name[3] == 'c');
}

static void read_chunks(struct avi *avi, const uint8_t *bytes, size_t length, int depth)
{
    for (size_t at = 0; at + CHUNK_HEADER <= length;) {
        const uint8_t *name = bytes + at, *body = name + CHUNK_HEADER;
        const size_t size = word_at(name + 4);
        if (size > length - at - CHUNK_HEADER)
            refuse(avi, name, "this chunk is cut short");
        at += CHUNK_HEADER + size + size % 2;

        if ((is_named(name, "RIFF") || is_named(name, "LIST")) && size >= 4) {
            if (depth == DEEPEST_LIST)
                refuse(avi, name, "lists are nested too deeply");
            read_chunks(avi, body + 4, size - 4, depth + 1);
        } else if (is_named(name, "strh")) {
            if (avi->stream < 0 && size >= 4 && is_named(body, "vids"))
                avi->stream = avi->streams;
            avi->streams++;
        } else if (is_named(name, "strf") && avi->stream >= 0 && avi->video.rows == 0) {
            read_format(avi, body, size);
        } else if (is_frame(avi, name)) {
            read_frame(avi, body, size);
        }
    }
}

struct video read_avi(const char *path, int frames)
{
    size_t size;
    uint8_t *file = (uint8_t *)read_file(path, &size);
    if (size < CHUNK_HEADER + 4 || !is_named(file, "RIFF") ||
        !is_named(file + CHUNK_HEADER, "AVI "))
        die("%s: this is not an AVI file", path);
    struct avi avi = {.path = path, .file = file, .wanted = frames, .stream = -1};
    read_chunks(&avi, file, size, 0);
    if (avi.video.length < frames)
        die("%s: the video has %d frames, not the %d asked for", path, avi.video.length, frames);
    free(file);
    return avi.video;
}

/* ---- The synthetic video ---- */

static uint8_t hash(uint32_t a, uint32_t b, uint32_t z)
{
    uint32_t x = 73856093U * a ^ 19349663U * b ^ 83492791U * z;
    x = 2246822519U * (x ^ x >> 15);
    return (uint8_t)(x ^ x >> 13);
}

static int drift(int frame, int position, uint64_t phase)
{
    return frame * ((int)((position / 128 + phase) % 5) - 2) / 2;
}

struct video make_up_video(uint32_t seed, int frames)
{
    enum { ROWS = 656, COLUMNS = 744 };
    const struct video video = {ROWS, COLUMNS, frames, allocate(frames, ROWS * COLUMNS)};
    uint8_t *pixel = video.pixels;
    for (int f = 0; f < frames; f++)
        for (int r = 1; r <= ROWS; r++)
            for (int c = 1; c <= COLUMNS; c++)
                *pixel++ = (hash(r - drift(f, r, seed), c - drift(f, c, 2ULL * seed), seed) +
                            hash(r, c, seed + 1 + f)) /
                           2;
    return video;
}
