-- The keywords that may be names, and the rarer spellings of statements.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
odd = LOAD 'data/ratings.csv' USING PigStorage(',') AS (rank:int, end:chararray, in:int);
renamed = FOREACH odd GENERATE rank, end, in AS when, (CASE WHEN rank > 1 THEN end ELSE 'z' END) AS then;
rank = RANK ratings BY stars;
end = FILTER rank BY stars IN (1, 5);
chosen = FOREACH end GENERATE $0, (CASE WHEN (beer > 1) THEN 1 ELSE 0 END) AS in;
bracketed_sorted = ORDER ratings BY (stars DESC), (who), beer;
lower = load 'data/ratings.csv' using PigStorage(',') as (A:INT, B:CHARARRAY);
plain_words = FOREACH lower GENERATE A AS date, B AS set, 1 AS cat, 2 AS dump, 3 AS count;
commented = FOREACH ratings /* a; 'b */ GENERATE '--x', who -- c';
    , 'a;b', 'a\tb\'', '\u00e9';
again = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray);
again = FILTER again BY beer > 1;
again = FOREACH again GENERATE who;
compared = FILTER ratings BY who neq 'bo' AND stars lte 4;

STORE renamed INTO 'out/renamed';
STORE chosen INTO 'out/chosen';
STORE bracketed_sorted INTO 'out/bracketed_sorted';
STORE lower INTO 'out/lower';
STORE plain_words INTO 'out/plain_words';
STORE commented INTO 'out/commented';
STORE again INTO 'out/again';
STORE compared INTO 'out/compared';
