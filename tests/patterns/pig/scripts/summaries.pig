-- Summaries, with combiners and without.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
raw = LOAD 'data/ratings.csv' USING PigStorage(',');
everything = GROUP beers ALL;
overall = FOREACH everything GENERATE ROUND_TO(SUM(beers.abv), 4), AVG(beers.sold), MIN(beers.name), MAX(beers.name), SUM(beers.id) / COUNT(beers), (double)SUM(beers.id) / COUNT_STAR(beers);
by_who = GROUP ratings BY who;
busy = FILTER by_who BY COUNT(ratings) > 1;
having = FOREACH busy GENERATE group, AVG(ratings.stars);
beside = FOREACH by_who GENERATE FLATTEN(ratings), SUM(ratings.stars);
best = FOREACH by_who GENERATE group, FLATTEN(TOP(1, 2, ratings));
unique = FOREACH (GROUP ratings ALL) {
    pairs = DISTINCT ratings.(beer, who);
    ids = DISTINCT ratings.beer;
    GENERATE COUNT(pairs), COUNT_STAR(pairs), pairs, COUNT(ids), COUNT_STAR(ids), SUM(ids);
};
thirds = FOREACH ratings GENERATE who, (float)stars / 3 AS third;
floats = FOREACH (GROUP thirds BY who) GENERATE group, SUM(thirds.third), AVG(thirds.third), MIN(thirds.third), ROUND(MAX(thirds.third));
counted = FOREACH (GROUP raw ALL) GENERATE COUNT(raw);
shares = FOREACH raw GENERATE $1, (double)$2 / counted.$0;
sure = FILTER ratings BY beer IS NOT NULL;
dimensions = FOREACH sure GENERATE CubeDimensions(beer, who) AS cubed, RollupDimensions(beer, who) AS rolled;

STORE overall INTO 'out/overall';
STORE having INTO 'out/having';
STORE beside INTO 'out/beside';
STORE best INTO 'out/best';
STORE unique INTO 'out/unique';
STORE floats INTO 'out/floats';
STORE shares INTO 'out/shares';
STORE dimensions INTO 'out/dimensions';
