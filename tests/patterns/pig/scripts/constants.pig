-- Constants, and what parentheses, braces and brackets make.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
one = FILTER ratings BY beer == 9;
numbers = FOREACH one GENERATE 1.5e3, 1E-5, 100000000.0, 0.001, 0.0001f, 1234567.0f, 5L, .5, 1e2f;
tuples = FOREACH one GENERATE (1), (beer), (1, 2), ('a'), (null), (1 + 2), (true), TOTUPLE((1), ('a'));
empty = FOREACH one GENERATE [], {}, ();
made = FOREACH ratings GENERATE (beer, who) AS pair, {(beer), (stars)} AS both, [who, stars] AS lookup, TOTUPLE(beer .. who), TOBAG(*);
flat = FOREACH ratings GENERATE FLATTEN((beer, who)), FLATTEN({beer, stars});
unpivoted = FOREACH ratings GENERATE who, FLATTEN(TOBAG(TOTUPLE('beer', beer), TOTUPLE('stars', stars))) AS (what, value);
chosen = FOREACH ratings GENERATE (stars > 2 ? 'high' : null), (stars > 2 ? {(1)} : {(2), (3)}), (stars > 2 ? (1, 2) : (3, 4)), (stars > 2 ? (1) : (2));
maybe = FOREACH ratings GENERATE beer, FLATTEN((stars > 2 ? {(who)} : {})) AS fan;
fans = FOREACH maybe GENERATE beer, UPPER(fan);
cases = FOREACH ratings GENERATE (CASE stars WHEN 1 THEN 'one' WHEN 5 THEN 'five' END), CASE WHEN stars IS NULL THEN 0 ELSE 1.5 END;

STORE numbers INTO 'out/numbers';
STORE tuples INTO 'out/tuples';
STORE empty INTO 'out/empty';
STORE made INTO 'out/made';
STORE flat INTO 'out/flat';
STORE unpivoted INTO 'out/unpivoted';
STORE chosen INTO 'out/chosen';
STORE fans INTO 'out/fans';
STORE cases INTO 'out/cases';
