-- Datetimes: zones, formats and durations.
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
parts = FOREACH beers GENERATE id, brewed, GetYear(brewed), GetDay(brewed), GetHour(brewed), GetMinute(brewed), GetSecond(brewed), GetMilliSecond(brewed), GetWeek(brewed), GetWeekYear(brewed), ToUnixTime(brewed), ToMilliSeconds(brewed);
shown = FOREACH beers GENERATE id, ToString(brewed), ToString(brewed, 'EEEE, MMMM d yyyy h:mm a'), ToString(brewed, 'yyMMdd D w e k K SSS S Z ZZ'), ToString(brewed, 'xxxx\'W\'ww');
one = FILTER beers BY id == 1;
parsed = FOREACH one GENERATE ToDate('10/Oct/2000:13:55:36 -0700', 'dd/MMM/yyyy:HH:mm:ss Z'), ToDate('7/4/76 12:05 AM', 'M/d/yy hh:mm a'), ToDate('20240229', 'yyyyMMdd'), ToDate('2024-07-01 12', 'yyyy-MM-dd HH', 'Europe/Oslo'), ToDate('2024-07-01', 'yyyy-MM-dd', '-03:00'), ToDate(1234567890123L), ToDate('2024-05'), ToDate('12:30', 'HH:mm'), ToDate('Tue Mar 05 2024', 'EEE MMM dd yyyy'), ToDate('2024-03-05 01:02:03.4', 'yyyy-MM-dd HH:mm:ss.SSS');
moved = FOREACH beers GENERATE id, AddDuration(brewed, 'P1M'), AddDuration(brewed, 'P1Y2W3DT4H5M6.5S'), SubtractDuration(brewed, 'P1Y1M');
later = FOREACH beers GENERATE id, brewed, ToDate('2021-02-28T12:00:00Z') AS t;
gaps = FOREACH later GENERATE id, YearsBetween(t, brewed), MonthsBetween(t, brewed), WeeksBetween(t, brewed), DaysBetween(t, brewed), HoursBetween(t, brewed), MinutesBetween(t, brewed), SecondsBetween(t, brewed), MilliSecondsBetween(t, brewed);
ends = FOREACH (GROUP beers BY style) GENERATE group, MIN(beers.brewed), MAX(beers.brewed);
times = FOREACH beers GENERATE brewed, id;
by_time_sorted = ORDER times BY brewed DESC;

STORE parts INTO 'out/parts';
STORE shown INTO 'out/shown';
STORE parsed INTO 'out/parsed';
STORE moved INTO 'out/moved';
STORE gaps INTO 'out/gaps';
STORE ends INTO 'out/ends';
STORE by_time_sorted INTO 'out/by_time_sorted';
