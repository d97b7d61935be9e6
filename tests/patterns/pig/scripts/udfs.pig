-- Python functions, imported macros and a command with settings.
%default LEAST 3
%declare WHO `echo ann`
REGISTER 'data/udfs.py' USING jython AS mine;
IMPORT 'data/macros.pig';
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
simple = FOREACH ratings GENERATE mine.shout(who), mine.square(stars), mine.untyped(stars), mine.sizes(who), mine.ends(who).last;
flat = FOREACH (FILTER ratings BY who == '$WHO') GENERATE beer, FLATTEN(mine.letters(who));
high = FILTER ratings BY mine.is_high(stars);
totals = FOREACH (GROUP ratings BY who) GENERATE group, mine.total(ratings.stars);
top_sorted = best(ratings, stars, $LEAST);
keep(high, 'kept');
DEFINE swap `awk -F, '{ print toupper($2) ";" $1 }'` INPUT(stdin USING PigStreaming(',')) OUTPUT(stdout USING PigStreaming(';'));
shouted = STREAM ratings THROUGH swap AS (who:chararray, beer:int);

STORE simple INTO 'out/simple';
STORE flat INTO 'out/flat';
STORE high INTO 'out/high';
STORE totals INTO 'out/totals';
STORE top_sorted INTO 'out/top_sorted';
STORE shouted INTO 'out/shouted';
