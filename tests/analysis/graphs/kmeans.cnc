$param int blocks = 8, most = 500;
[float points[64] : b];
[float centres[8] : t];
[int member[8] : t, b];
[float partial[8] : t, b];
[int changed : t];
<pass : t>;
<pass> :: (spread), (gather);
env -> [points : {0..blocks}], [centres : 0], <pass : 0>;
(spread : t) -> {assign : t, {0..blocks}};
{assign : t, b}
    <- [points : b], [centres : t], [before @ member : t-1, b] $when(t > 0)
    -> [member : t, b], [partial : t, b];
(gather : t) <- [partial : t, {0..blocks}]
    -> [centres : t+1], [changed : t], <pass : t+1> $when(changed > 0 && t < most);
[centres : $last] -> env;
[member : $last, {0..blocks}] -> env;
