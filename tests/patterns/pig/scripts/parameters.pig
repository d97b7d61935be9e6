-- Parameters and macros.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
%declare DIGIT 5
%default DIGIT 6
%declare TWICE '$DIGIT$DIGIT'
%declare WORDS "x y";
filled = FOREACH ratings GENERATE $DIGIT, '$TWICE', '${DIGIT}th', '\$DIGIT', '$WORDS';
DEFINE above(relation, least) RETURNS fans {
    kept = FILTER $relation BY stars > $least;
    $fans = FOREACH kept GENERATE who, '$least';
};
DEFINE divided(relation) RETURNS high, low {
    SPLIT $relation INTO $high IF stars > 3, $low OTHERWISE;
};
DEFINE above_four(relation) RETURNS fans {
    $fans = above($relation, 4);
};
kept = above(ratings, 3);
keenest = above_four(ratings);
good, poor = divided(ratings);
rest = FOREACH poor GENERATE who, stars;

STORE filled INTO 'out/filled';
STORE kept INTO 'out/kept';
STORE keenest INTO 'out/keenest';
STORE rest INTO 'out/rest';
