// Every way in which an item or a tag crosses ranks, in one graph of any size.
$param int n = 8, width = 2, rounds = 3, spray = 5;
$param int failing = -1;                // a cell whose last round fails

// A planned stencil on a ring, whose items are small or travel in pieces.
[uint32_t cell[width] : t, i];
[float total : t] reduce=sum;
env -> [cell : 0, {0..n}], (mix : {0..rounds}, {0..n});
(mix : t, i)
    <- [west @ cell : t, wrap(i - 1, n)], [here @ cell : t, i], [east @ cell : t, wrap(i + 1, n)]
    -> [next @ cell : t + 1, i], [total : t];

// Tags that follow from values, in long and short ranges, most of them put several times.
<probe : k>;
<probe> :: (look), (offer);
[int reach : t];
env -> (steer : {0..rounds});
(steer : t) <- [total : t] -> [reach : t], <probe : {t..t + reach}>;

// Items whose readers are not known: without a refcount, and with one.
[uint32_t gift[width] : k];
[uint32_t ticket[width] : k] refcount=3;
[uint32_t seen : k];
[double check : ()] reduce=sum;
(offer : k) -> [gift : k], [ticket : k], (use : 3 * k), (use : 3 * k + 1), (use : 3 * k + 2);
[gift] -> (look : k) -> [seen : k];
(use : u) <- [ticket : u / 3] -> [check : ()];

[cell : $last, {0..n}], [total], [seen], [check] -> env;
