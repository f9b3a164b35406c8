$param int blocks = 4;
[int edges[] : b];
[int frontier[<= 64] : l, b];
[int found[<= 64] : l, b, c];
[int cost[64] : l, b];
[int active : l] reduce=sum;
env -> [edges : {0..blocks}], [frontier : 0, {0..blocks}], [cost : 0, {0..blocks}], (level : 0);
(level : l) -> {expand : l, {0..blocks}}, {merge : l, {0..blocks}}, (decide : l);
{expand : l, b} <- [edges : b], [frontier : l, b] -> [found : l, b, {0..blocks}];
{merge : l, c} <- [found : l, {0..blocks}, c], [old @ cost : l, c]
    -> [cost : l+1, c] $update(old), [frontier : l+1, c], [active : l];
(decide : l) <- [active : l] -> (level : l+1) $when(active > 0);
[cost : $last, {0..blocks}] -> env;
