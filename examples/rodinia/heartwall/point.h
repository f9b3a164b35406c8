#ifndef EXAMPLES_RODINIA_HEARTWALL_POINT_H
#define EXAMPLES_RODINIA_HEARTWALL_POINT_H

/* The top left pixel is (1, 1). */
typedef struct point {
    int row, column;
} point;

#endif
