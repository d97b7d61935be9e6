-- `*` and ranges where there is no schema.
REGISTER 'data/udfs.py' USING jython AS mine;
raw = LOAD 'data/ratings.csv' USING PigStorage(',');
everything = FOREACH raw GENERATE *, $0;
ranges = FOREACH raw GENERATE $5, $0 .. $1, .. $1;
tuples = FOREACH raw GENERATE TOTUPLE(*), SIZE(TOTUPLE($1 ..)), ($0, $1);
unpivoted = FOREACH raw GENERATE $0, FLATTEN(TOBAG($1 ..));
names = FOREACH raw GENERATE FLATTEN(STRSPLIT((chararray)$1, ';'));
shouted = FOREACH names GENERATE mine.shout(*);

STORE everything INTO 'out/everything';
STORE ranges INTO 'out/ranges';
STORE tuples INTO 'out/tuples';
STORE unpivoted INTO 'out/unpivoted';
STORE shouted INTO 'out/shouted';
