// Memory that is reused, or shared with a neighbour, must not show through.
[int row[i % 2 * 4] : i];
[int nothing[<= 4] : i];
[int lengths[2] : ()];

env -> [row : {0..4}], [nothing : 0], {measure : ()};
{measure : ()} <- [rows @ row : {0..4}], [empties @ nothing : {0..1}] -> [lengths];

// Each update finds zeros after what it inherits, in memory that has held other values.
[int dirt[4] : ()];
[int signal : ()];
[int three[3] : ()];
[int grown[<= 4] : t] zeroed;

env -> {soil : ()}, {pass : ()}, {fill : ()}, {widen : ()}, {cut : ()}, {regrow : ()};
{soil : ()} -> [dirt];
{pass : ()} <- [dirt] -> [signal];
{fill : ()} <- [signal] -> [three];
{widen : ()} <- [three] -> [grown : 0] $update(three);
{cut : ()} <- [old @ grown : 0] -> [grown : 1] $update(old);
{regrow : ()} <- [old @ grown : 1] -> [grown : 2] $update(old);

[lengths], [grown : 2] -> env;
