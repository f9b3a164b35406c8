// Draws the Mandelbrot set in a PGM file. There is a step for each pixel: the runtime makes one
// launch of many on a GPU, so nobody has to cut the picture into tiles.

$param string image = "mandelbrot.pgm";
$param int width = 800, height = 600, limit = 255;
$param double re = -0.7, im = 0, span = 3.2;        // the picture's centre and width
$require(width > 0 && height > 0 && limit > 0, "width, height and limit must be positive");

[int iterations : y, x];
[int64_t inside : ()];                              // the pixels that never escaped

env -> {escape : {0..height}, {0..width}}, (save : ());

{escape : y, x} -> [iterations : y, x];

(save : ()) <- [pixels @ iterations : {0..height}, {0..width}] -> [inside];

[inside] -> env;
