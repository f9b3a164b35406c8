// Follows points on the wall of a heart through an ultrasound video. In each frame a point moves to
// the nearby patch that is most like its template. The points are independent chains of steps.

$include "point.h";

$param int frames = 20, rows = 656, columns = 744, chains = 51;
$param int radius = 25;                 // of a template
$param int reach = 40;                  // of the window around a point's anchor
$param int moves = 10;                  // the candidates in each direction
$param double inertia = 0.87;           // the old template's share in a renewed one
$require(frames > 0 && chains > 0 && radius > 0 && moves > 0, "all sizes must be positive");

$let int side = 2 * radius + 1, span = side + moves - 1;

[uint8_t frame[rows * columns] : f];
[point place : f, p];
[double pattern[side * side] : r, p];   // the template, as renewed in frame 10 r

env -> [frame : {0..frames}], [place : 0, {0..chains}];
env -> {renew : {0..(frames + 8) / 10}, {0..chains}}, {follow : {1..frames}, {0..chains}};

{renew : r, p} parallel=team, threads=256;
{renew : r, p}
    <- [frame : 10 * r], [place : 10 * r, p], [old @ pattern : r-1, p] $when(r > 0)
    -> [pattern : r, p];

{follow : f, p} parallel=team, threads=128, shared=8 * moves * moves + span * span;
{follow : f, p}
    <- [frame : f], [before @ place : f-1, p],
       [anchor @ place : (f-1) / 10 * 10, p], [pattern : (f-1) / 10, p]
    -> [place : f, p];

[place : {0..frames}, {0..chains}] -> env;
