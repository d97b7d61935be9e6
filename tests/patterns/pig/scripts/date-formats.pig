-- Formats of dates as people write them, slips included.
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
one = FILTER beers BY id == 1;
usual = FOREACH one GENERATE ToDate('01/02/2020 13:05', 'MM/dd/yyyy HH:mm'), ToDate('2020-1-2', 'yyyy-MM-dd'), ToDate('Jan 5, 2020', 'MMM d, yyyy'), ToDate('2020-01-02T03:04:05.678', 'yyyy-MM-dd\'T\'HH:mm:ss.SSS');
slips = FOREACH one GENERATE ToDate('2020-03-07', 'YYYY-MM-DD'), ToDate('2020-01-02 03', 'YYYY-mm-dd hh'), ToDate('2020-03-07 12:02', 'yyyy-MM-dd hh:mm'), ToDate('2020-03-07 11:02:33', 'yyyy-MM-dd HH:mm:SS');
zones = FOREACH one GENERATE ToDate('2020-01-02T03:04:05+02:00', 'yyyy-MM-dd\'T\'HH:mm:ssZZ'), ToDate('2020-01-02T03:04:05+02:00'), ToDate('Mon Jan 06 10:00:00 +0100 2020', 'EEE MMM dd HH:mm:ss Z yyyy', 'UTC');
shown = FOREACH beers GENERATE id, ToString(brewed, 'E MMM yy G C'), ToString(brewed, 'h a');
moved = FOREACH beers GENERATE id, AddDuration(brewed, 'PT36H'), AddDuration(brewed, 'P-1D'), SubtractDuration(brewed, 'P1W'), DaysBetween(brewed, ToDate(0L));

STORE usual INTO 'out/usual';
STORE slips INTO 'out/slips';
STORE zones INTO 'out/zones';
STORE shown INTO 'out/shown';
STORE moved INTO 'out/moved';
