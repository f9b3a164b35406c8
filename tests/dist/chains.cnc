// Chains of updates through three collections, whose keys are laid out differently.
$param int n = 6, m = 5, rounds = 4;

[int64_t first[600] : i, j];
[int64_t state[600] : j, t, i];
[int64_t last[600] : i, j];
env -> [first : {0..n}, {0..m}];
env -> (enter : {0..n}, {0..m}), (turn : {0..rounds}, {0..m}, {0..n}), (leave : {0..m}, {0..n});

(enter : i, j) <- [old @ first : i, j] -> [tile @ state : j, 0, i] $update(old);
(turn : t, j, i) <- [old @ state : j, t, i] -> [tile @ state : j, t + 1, i] $update(old);
(leave : j, i) <- [old @ state : j, rounds, i] -> [tile @ last : i, j] $update(old);

[last : {0..n}, {0..m}] -> env;
