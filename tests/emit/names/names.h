#ifndef NAMES_H
#define NAMES_H

typedef struct key {
    double x, y;
} key;

typedef int cells;
typedef short graph;

#endif
