$param int n = 16;
[int down : i];
[int up : i];
env -> [down : 1], (split : 1);
(split : i) <- [own @ down : i]
    -> [halves @ down : {2*i..2*i+2}] $when(i < n), (split : {2*i..2*i+2}) $when(i < n),
       (join : i) $when(i < n), [up : i] $when(i >= n);
(join : i) <- [halves @ up : {2*i..2*i+2}] -> [up : i];
[up : 1] -> env;
