/* Where the points to cluster come from. */
#ifndef EXAMPLES_RODINIA_KMEANS_POINTS_H
#define EXAMPLES_RODINIA_KMEANS_POINTS_H

struct points {
    int count, features; /* both positive */
    float *at;           /* a row for each point; for `free` */
};

/* A line for each point: a name, which is ignored, and then its features. */
struct points read_points(const char *path);

/* The count and the features as int32, and then the floats, in this machine's byte order. */
struct points read_binary_points(const char *path);

struct points make_up_points(int count);

#endif
