// Heat in a square of tiles that pass their edges on.
$param int tiles = 4, size = 128, steps = 200;

[float tile[size * size] : t, i, j];
[float edge[size] : t, i, j, side];     // north, south, west, east
[double heat : ()] reduce=sum;

env -> (warm : {0..tiles}, {0..tiles}), (spread : {0..steps}, {0..tiles}, {0..tiles}),
       (weigh : {0..tiles}, {0..tiles});

(warm : i, j) -> [next @ tile : 0, i, j], [edges @ edge : 0, i, j, {0..4}];
(spread : t, i, j)
    <- [old @ tile : t, i, j],
       [north @ edge : t, wrap(i - 1, tiles), j, 1], [south @ edge : t, wrap(i + 1, tiles), j, 0],
       [west @ edge : t, i, wrap(j - 1, tiles), 3], [east @ edge : t, i, wrap(j + 1, tiles), 2]
    -> [next @ tile : t + 1, i, j], [edges @ edge : t + 1, i, j, {0..4}];
(weigh : i, j) <- [tile : steps, i, j] -> [heat : ()];

[heat : ()] -> env;
