-- UNION, of relations whose schemas differ.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
untyped = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer, who, stars);
nested = LOAD 'data/nested.tsv' AS (id:int, t:(s:chararray, n:int), a:{(s:chararray, n:int)}, b:bag{x:tuple(s:chararray, n:int)}, m:[]);
with_bytes = UNION ratings, untyped;
wide = FOREACH ratings GENERATE (double)beer AS b, who AS w, (long)stars AS s;
widened = UNION ratings, wide;
by_name = UNION ONSCHEMA ratings, untyped;
apart = UNION ONSCHEMA ratings, nested;

STORE with_bytes INTO 'out/with_bytes';
STORE widened INTO 'out/widened';
STORE by_name INTO 'out/by_name';
STORE apart INTO 'out/apart';
