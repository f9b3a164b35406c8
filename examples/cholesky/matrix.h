/* The matrix that is factored: random and symmetric, with a diagonal that makes it definite. */
#ifndef EXAMPLES_CHOLESKY_MATRIX_H
#define EXAMPLES_CHOLESKY_MATRIX_H

/* Beyond order `n` it is the identity. */
CNC_FUNC double entry(int n, int row, int column)
{
    const uint32_t high = (uint32_t)max(row, column), low = (uint32_t)min(row, column);
    if (high >= (uint32_t)n)
        return row == column;
    uint32_t bits = high * 0x9E3779B1U + low * 0x7FEB352DU;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    bits ^= bits >> 16;
    return bits / 4294967296.0 - 0.5 + (row == column ? n : 0);
}

#endif
