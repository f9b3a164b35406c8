$param int n = 4, steps = 100, every = 10;
[double u : t, i];
env -> [u : 0, {0..n}], (next : {0..steps}, {0..n});
env -> (save : t in {0..steps}) $when(t % every == 0), (show : {0..steps / every});
(next : t, i) <- [old @ u : t, i] -> [u : t+1, i];
(save : t) <- [u : t, {0..n}];
(show : k) <- [u : 1 + k * every, 0] $when(n > 0 && steps > 0);
