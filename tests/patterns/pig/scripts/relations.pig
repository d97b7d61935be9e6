-- The relational operators that the usual scripts leave out.
SET default_parallel 1;
SET job.name 'relations'
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
summed = FOREACH (GROUP ratings BY who PARALLEL 1) {
    good = FILTER ratings BY stars > 2;
    beers = DISTINCT ratings.beer;
    GENERATE group, COUNT(good), COUNT_STAR(good), MIN(good.stars), COUNT(beers), SUM(ratings.stars) * 2;
}
twice = FOREACH ratings GENERATE *;
two_keys = FOREACH (COGROUP ratings BY (who, stars), twice BY (who, stars)) GENERATE group, COUNT_STAR(ratings), COUNT_STAR(twice);
inner_counts = FOREACH (COGROUP beers BY id INNER, ratings BY beer OUTER) GENERATE group, SIZE(beers), SIZE(ratings);
small = FOREACH beers GENERATE style, SUBSTRING(name, 0, 1) AS letter, sold;
cubes = CUBE small BY CUBE(style, letter);
cubed = FOREACH cubes GENERATE FLATTEN(group), SUM(cube.sold);
rollups = CUBE small BY ROLLUP(style, letter);
rolled = FOREACH rollups GENERATE FLATTEN(group), COUNT_STAR(cube);
SPLIT ratings INTO low IF stars < 3, rest OTHERWISE ALL;
n = FOREACH (GROUP ratings ALL) GENERATE COUNT(ratings) AS all_of_them;
in_order = ORDER ratings BY who DESC, stars, beer DESC;
some_sorted = LIMIT in_order n.all_of_them / 2;
tied = RANK ratings BY stars, who DESC DENSE;
both = JOIN beers BY id, ratings BY beer;
DEFINE of_ratings PluckTuple('ratings::');
plucked = FOREACH both GENERATE FLATTEN(of_ratings(*));
names = FOREACH both GENERATE beers::name, who;
others = FOREACH ratings GENERATE stars, who;
merged = UNION ONSCHEMA names, others;
full_two_keys = JOIN ratings BY (beer, stars) FULL, twice BY (stars, beer);
=> JOIN ratings BY beer + 1L, beers BY id;
by_expression = FOREACH @ GENERATE who, name;
ASSERT others BY who IS NOT NULL, 'everyone has a name';
checked = others;

STORE summed INTO 'out/summed';
STORE two_keys INTO 'out/two_keys';
STORE inner_counts INTO 'out/inner_counts';
STORE cubed INTO 'out/cubed';
STORE rolled INTO 'out/rolled';
STORE low INTO 'out/low';
STORE rest INTO 'out/rest';
STORE some_sorted INTO 'out/some_sorted';
STORE tied INTO 'out/tied';
STORE plucked INTO 'out/plucked';
STORE merged INTO 'out/merged';
STORE full_two_keys INTO 'out/full_two_keys';
STORE by_expression INTO 'out/by_expression';
STORE checked INTO 'out/checked';
