/* Grey videos, of which the first frames are held in memory. */
#ifndef EXAMPLES_RODINIA_HEARTWALL_VIDEO_H
#define EXAMPLES_RODINIA_HEARTWALL_VIDEO_H

#include <stdint.h>

struct video {
    int rows, columns;
    int length;      /* all its frames */
    uint8_t *pixels; /* of the frames asked for, each from its top row down; for `free` */
};

/* Reads an AVI file with uncompressed frames of 8 bits a pixel. */
struct video read_avi(const char *path, int frames);

/* Noise, in squares that drift apart. */
struct video make_up_video(uint32_t seed, int frames);

#endif
