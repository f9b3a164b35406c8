#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct point {
    bool seen;
    long long id;
    float at[3];
} point;
