/* For step code that works on blocks of BLOCK by BLOCK, which are small enough for registers. */
#ifndef EXAMPLES_RODINIA_SUPPORT_UNROLLED_H
#define EXAMPLES_RODINIA_SUPPORT_UNROLLED_H

#define IN_BLOCK(v) CNC_UNROLL(BLOCK) for (int v = 0; v < BLOCK; v++)

#endif
