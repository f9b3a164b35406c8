#include "recursion.cnc.h"

CNC_STEP(split)
{
}

CNC_STEP(add)
{
    *fib = k > 1 ? *a + *b : k;
}

CNC_STEP(grow)
{
    if (leaves)
        *leaves = 1;
}

CNC_STEP(begin)
{
    *term = n;
}

CNC_STEP(advance)
{
    *next = *now % 2 ? 3 * *now + 1 : *now / 2;
}
