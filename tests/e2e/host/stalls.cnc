// Each parameter makes one put go missing, and the report must lead with it.
$param int no_ping = -1, no_pong = -1, no_ticket = -1, no_vote = -1;

// A loop of two steps with open relations.
[int ping : i];
[int pong : i];
env -> (serve : {0..50}), (reply : {0..50});
[pong] -> (serve : i) -> [ping];
[ping] -> (reply : i) -> [pong];

// Conditions on a value.
[int number : i];
[int ticket : i];
[int votes : ()] reduce=sum, count=10;
env -> (draw : {0..10}), (issue : {0..10}), (use : {0..10}), (tally : ());
(draw : i) -> [number : i];
(issue : i) <- [number : i] -> [ticket : i] $when(number != no_ticket), [votes] $when(number != no_vote);
(use : i) <- [ticket : i];
(tally : ()) <- [votes];

[pong : 49] -> env;
