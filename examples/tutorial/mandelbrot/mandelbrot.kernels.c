#include "mandelbrot.cnc.h"

CNC_STEP(escape)
{
    const double c_re = re + ((double)x + 0.5 - width / 2.0) * span / width;
    const double c_im = im - ((double)y + 0.5 - height / 2.0) * span / width;
    double z_re = 0, z_im = 0;
    int count = 0;
    for (; count < limit && z_re * z_re + z_im * z_im <= 4; count++) {
        const double next_re = z_re * z_re - z_im * z_im + c_re;
        z_im = 2 * z_re * z_im + c_im;
        z_re = next_re;
    }
    *iterations = count;
}
