// Speckle-reducing anisotropic diffusion of an image in bands of whole rows. Each iteration measures
// the speckle in one region, finds from that how freely each pixel diffuses, and then diffuses.

$param int rows = 2048, columns = 2048, iterations = 2;
$param int r1 = 0, r2 = 127, c1 = 0, c2 = 127;      // the region; all four are inside it
$param float lambda = 0.5;
$param int band = 0;                                // rows; 0: a 64th of them, and at least 32
$tune band in {8, 16, 32, 64, 128, 256, 1024};
$require(0 <= r1 && r1 <= r2 && r2 < rows && 0 <= c1 && c1 <= c2 && c2 < columns,
         "the region must have a pixel, and lie within the image");
$require(iterations >= 0, "the iterations must not be negative");
$require(band >= 0, "band must not be negative");

$let int height = min(band ? band : max((rows + 63) / 64, 32), rows);
$require(height * columns < 1 << 30, "a band must have fewer than 2^30 pixels");
$let int bands = (rows + height - 1) / height;
$let int first = r1 / height, last = r2 / height;   // the region's bands

[float image[min(height, rows - i * height) * columns] : t, i];
[float diffusivity[min(height, rows - i * height) * columns] : t, i];
[double sums[2] : t, i];                            // of the region's pixels, and of their squares
[float speckle : t];

env -> [image : 0, {0..bands}];
env -> {measure : {0..iterations}, {first..last+1}}, {estimate : {0..iterations}};
env -> {weigh : {0..iterations}, {0..bands}}, {diffuse : {0..iterations}, {0..bands}};

{measure : t, i} parallel=team, threads=1024;
{measure : t, i} <- [image : t, i] -> [sums : t, i];

{estimate : t} <- [sums : t, {first..last+1}] -> [speckle : t];

{weigh : t, i} parallel=grid(height * columns);
{weigh : t, i}
    <- [speckle : t], [here @ image : t, i],
       [above @ image : t, i-1] $when(i > 0), [below @ image : t, i+1] $when(i < bands-1)
    -> [diffusivity : t, i];

{diffuse : t, i} parallel=grid(height * columns);
{diffuse : t, i}
    <- [here @ image : t, i],
       [above @ image : t, i-1] $when(i > 0), [below @ image : t, i+1] $when(i < bands-1),
       [diffusivity : t, i], [diffusivity_below @ diffusivity : t, i+1] $when(i < bands-1)
    -> [next @ image : t+1, i];

[image : iterations, {0..bands}] -> env;
