// An item goes round the ranks. Two of them fetch it in turn, and only its refcount can free it.
$param int laps = 40;

[char baton[100000] : t] refcount=2, rank=t;
[int seen : t];
env -> (hand : {0..laps}), (watch : {0..laps});

(watch : t) rank=t + 1;
(hand : t) rank=t / 2;
[baton] -> (watch : t) -> [seen : t];
(hand : t) <- [baton], [seen : t - 1] $when(t > 0) -> [next @ baton : t];

[seen : laps - 1] -> env;
