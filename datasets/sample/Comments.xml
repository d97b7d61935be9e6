<?xml version="1.0" encoding="utf-8"?>
<comments>
  <row Id="1" PostId="1" Score="1" Text="Thanks, that fixed it! This fails if the iterator is large." CreationDate="2018-01-08T18:14:38.993" UserId="8" />
  <row Id="2" PostId="1" Score="0" Text="Did you try to read the file?" CreationDate="2018-01-08T19:33:02.716" UserId="9" />
  <row Id="3" PostId="1" Score="0" Text="Thanks, that fixed it! +1 for the malformed partition." CreationDate="2018-01-08T21:20:41.619" UserId="11" />
  <row Id="4" PostId="6" Score="0" Text="Ça marche très bien 🎉" CreationDate="2018-02-01T21:30:41.904" UserId="14" />
  <row Id="5" PostId="6" Score="0" Text="+1 for the remote string. Did you try to partition the list?" CreationDate="2018-02-01T21:35:32.525" UserId="17" />
  <row Id="6" PostId="7" Score="0" Text="This fails if the archive is skewed. Did you try to count the job?" CreationDate="2018-02-01T21:35:28.120" UserId="19" />
  <row Id="7" PostId="7" Score="1" Text="Thanks, that fixed it!" CreationDate="2018-02-01T21:42:40.234" UserId="20" />
  <row Id="8" PostId="8" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-02-01T22:10:01.293" UserId="21" />
  <row Id="9" PostId="8" Score="0" Text="Thanks, that fixed it! +1 for the sparse counter." CreationDate="2018-02-01T22:28:49.880" UserId="22" />
  <row Id="10" PostId="13" Score="0" Text="What do you mean by &quot;duplicate key&quot;?" CreationDate="2018-02-28T09:48:20.298" UserId="28" />
  <row Id="11" PostId="14" Score="1" Text="Which version of statistics is this?" CreationDate="2018-03-03T09:32:18.223" UserId="14" />
  <row Id="12" PostId="14" Score="0" Text="This fails if the buffer is duplicate." CreationDate="2018-03-03T10:50:16.478" UserId="34" />
  <row Id="13" PostId="17" Score="0" Text="Did you try to read the table?" CreationDate="2018-03-13T11:55:09.776" UserDisplayName="user38" />
  <row Id="14" PostId="20" Score="1" Text="+1 for the sorted table." CreationDate="2018-03-23T13:35:27.411" UserId="42" />
  <row Id="15" PostId="20" Score="0" Text="Which version of sql is this?" CreationDate="2018-03-23T13:51:56.921" UserId="43" />
  <row Id="16" PostId="21" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-03-23T16:49:02.680" UserId="45" />
  <row Id="17" PostId="21" Score="0" Text="This fails if the thread is large." CreationDate="2018-03-23T17:22:28.497" UserId="46" />
  <row Id="18" PostId="23" Score="0" Text="+1 for the small schema." CreationDate="2018-04-01T14:04:03.553" UserId="48" />
  <row Id="19" PostId="25" Score="0" Text="What do you mean by &quot;temporary record&quot;?" CreationDate="2018-04-08T04:17:59.985" UserId="14" />
  <row Id="20" PostId="26" Score="0" Text="This fails if the mapper is sparse." CreationDate="2018-04-07T21:03:42.358" UserId="37" />
  <row Id="21" PostId="28" Score="0" Text="Did you try to join the query?" CreationDate="2018-04-13T17:08:01.397" UserId="22" />
  <row Id="22" PostId="28" Score="1" Text="Did you try to cache the job? Thanks, that fixed it!" CreationDate="2018-04-13T17:15:09.285" UserId="53" />
  <row Id="23" PostId="29" Score="1" Text="Πώς μετρώ τις λέξεις;" CreationDate="2018-04-14T07:21:11.877" UserId="54" />
  <row Id="24" PostId="29" Score="0" Text="What do you mean by &quot;nested record&quot;?" CreationDate="2018-04-14T08:04:41.082" UserId="55" />
  <row Id="25" PostId="29" Score="0" Text="+1 for the large split." CreationDate="2018-04-14T09:23:10.852" UserId="57" />
  <row Id="26" PostId="30" Score="0" Text="What do you mean by &quot;small value&quot;?" CreationDate="2018-04-15T20:10:28.979" UserId="58" />
  <row Id="27" PostId="31" Score="0" Text="Did you try to join the column?" CreationDate="2018-04-24T13:21:02.624" UserId="31" />
  <row Id="28" PostId="31" Score="0" Text="What do you mean by &quot;sorted file&quot;?" CreationDate="2018-04-24T13:23:14.671" UserId="60" />
  <row Id="29" PostId="31" Score="2" Text="This fails if the stream is large." CreationDate="2018-04-24T13:26:32.245" UserId="5" />
  <row Id="30" PostId="32" Score="0" Text="Which version of java is this?" CreationDate="2018-04-24T13:03:49.582" UserId="3" />
  <row Id="31" PostId="32" Score="0" Text="What do you mean by &quot;sparse schema&quot;?" CreationDate="2018-04-24T13:12:50.387" UserId="31" />
  <row Id="32" PostId="33" Score="0" Text="+1 for the temporary cache. Did you try to sort the worker?" CreationDate="2018-04-24T13:59:50.454" UserId="62" />
  <row Id="33" PostId="34" Score="1" Text="Did you try to compress the worker?" CreationDate="2018-04-24T14:38:07.197" UserId="64" />
  <row Id="34" PostId="34" Score="0" Text="This fails if the key is remote." CreationDate="2018-04-24T15:51:02.601" UserId="65" />
  <row Id="35" PostId="34" Score="0" Text="+1 for the small record." CreationDate="2018-04-24T15:54:57.514" UserId="66" />
  <row Id="36" PostId="37" Score="1" Text="This fails if the column is temporary." CreationDate="2018-05-10T20:07:06.480" UserId="70" />
  <row Id="37" PostId="38" Score="0" Text="Did you try to count the string?" CreationDate="2018-05-10T22:32:32.779" UserId="71" />
  <row Id="38" PostId="38" Score="0" Text="Did you try to write the column? This fails if the query is large." CreationDate="2018-05-10T22:41:01.705" UserId="72" />
  <row Id="39" PostId="38" Score="0" Text="What do you mean by &quot;sorted heap&quot;? What do you mean by &quot;malformed job&quot;?" CreationDate="2018-05-10T22:43:54.176" UserId="14" />
  <row Id="40" PostId="38" Score="2" Text="This fails if the file is small." CreationDate="2018-05-10T23:17:03.036" UserId="73" />
  <row Id="41" PostId="39" Score="0" Text="Which version of performance is this? See [this article](https://en.m.wikipedia.org/wiki/Amdahl's_law)." CreationDate="2018-05-15T05:08:25.518" UserId="22" />
  <row Id="42" PostId="39" Score="0" Text="What do you mean by &quot;large mapper&quot;?" CreationDate="2018-05-15T05:13:50.920" UserId="75" />
  <row Id="43" PostId="41" Score="0" Text="This fails if the median is large." CreationDate="2018-05-20T13:34:58.944" UserId="14" />
  <row Id="44" PostId="41" Score="0" Text="Thanks, that fixed it! This fails if the buffer is distinct." CreationDate="2018-05-20T15:08:59.440" UserId="67" />
  <row Id="45" PostId="42" Score="0" Text="This fails if the job is duplicate." CreationDate="2018-05-20T11:06:17.061" UserId="74" />
  <row Id="46" PostId="45" Score="0" Text="Which version of sorting is this?" CreationDate="2018-05-26T14:27:03.682" UserId="81" />
  <row Id="47" PostId="47" Score="0" Text="Which version of unicode is this? +1 for the sparse key." CreationDate="2018-06-02T11:28:48.982" UserId="85" />
  <row Id="48" PostId="51" Score="0" Text="This fails if the iterator is large. This fails if the bucket is missing." CreationDate="2018-06-09T14:51:48.052" UserId="17" />
  <row Id="49" PostId="51" Score="0" Text="Did you try to sort the filter?" CreationDate="2018-06-09T15:28:39.575" UserId="86" />
  <row Id="50" PostId="53" Score="1" Text="Thanks, that fixed it! Which version of python is this?" CreationDate="2018-06-17T13:20:46.496" UserId="88" />
  <row Id="51" PostId="56" Score="0" Text="What do you mean by &quot;sorted key&quot;?" CreationDate="2018-06-26T16:25:55.502" UserId="93" />
  <row Id="52" PostId="56" Score="1" Text="+1 for the missing key. See [this article](https://en.wikipedia.org/wiki/Amdahl's_law)." CreationDate="2018-06-26T17:36:38.444" UserId="94" />
  <row Id="53" PostId="56" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2018-07-02T07:19:48.329" UserId="85" />
  <row Id="54" PostId="60" Score="0" Text="Did you try to encode the combiner? +1 for the large value." CreationDate="2018-07-03T15:09:39.206" UserId="97" />
  <row Id="55" PostId="60" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-07-03T15:13:18.561" UserId="3" />
  <row Id="56" PostId="61" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-07-07T01:14:53.444" UserId="100" />
  <row Id="57" PostId="65" Score="0" Text="Which version of hadoop is this? What do you mean by &quot;missing file&quot;?" CreationDate="2018-07-15T11:34:30.661" UserDisplayName="user38" />
  <row Id="58" PostId="65" Score="0" Text="This fails if the heap is sparse. Which version of hadoop is this?" CreationDate="2018-07-15T11:38:35.169" UserId="107" />
  <row Id="59" PostId="65" Score="0" Text="Which version of hadoop is this?" CreationDate="2018-07-15T11:58:01.208" UserId="14" />
  <row Id="60" PostId="65" Score="0" Text="Thanks, that fixed it! This fails if the buffer is sparse." CreationDate="2018-07-15T14:33:00.970" UserId="19" />
  <row Id="61" PostId="65" Score="0" Text="What do you mean by &quot;nested file&quot;?" CreationDate="2018-07-15T15:02:08.113" UserId="9" />
  <row Id="62" PostId="65" Score="1" Text="+1 for the sparse key." CreationDate="2018-07-15T15:33:37.832" UserId="109" />
  <row Id="63" PostId="65" Score="0" Text="+1 for the large parser. Did you try to hash the stream?" CreationDate="2018-07-15T15:39:40.318" UserId="1" />
  <row Id="64" PostId="67" Score="1" Text="大きなファイルを並べ替えたい。" CreationDate="2018-07-15T20:24:20.099" UserDisplayName="user38" />
  <row Id="65" PostId="69" Score="0" Text="Which version of hashing is this?" CreationDate="2018-07-22T15:55:59.728" UserId="20" />
  <row Id="66" PostId="70" Score="1" Text="Thanks, that fixed it!" CreationDate="2018-07-26T18:16:01.249" UserId="1" />
  <row Id="67" PostId="70" Score="1" Text="This fails if the bucket is large." CreationDate="2018-07-26T18:22:40.816" UserId="1" />
  <row Id="68" PostId="72" Score="1" Text="Thanks, that fixed it!" CreationDate="2018-07-27T03:06:14.542" UserId="113" />
  <row Id="69" PostId="74" Score="0" Text="This fails if the file is duplicate. +1 for the nested table." CreationDate="2018-08-02T15:23:20.115" UserId="115" />
  <row Id="70" PostId="75" Score="0" Text="This fails if the bucket is duplicate." CreationDate="2018-08-06T15:57:04.105" UserId="14" />
  <row Id="71" PostId="77" Score="0" Text="This fails if the histogram is empty." CreationDate="2018-08-10T07:08:54.004" UserId="104" />
  <row Id="72" PostId="78" Score="0" Text="Did you try to read the index? This fails if the value is slow." CreationDate="2018-08-10T07:49:22.377" UserId="17" />
  <row Id="73" PostId="78" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-08-10T07:58:12.120" UserId="96" />
  <row Id="74" PostId="78" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;large schema&quot;?" CreationDate="2018-08-10T08:10:50.554" UserId="14" />
  <row Id="75" PostId="78" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-08-10T08:19:19.027" UserId="120" />
  <row Id="76" PostId="79" Score="0" Text="Did you try to filter the partition?" CreationDate="2018-08-10T18:26:26.727" UserId="14" />
  <row Id="77" PostId="79" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-08-10T18:42:08.802" UserId="122" />
  <row Id="78" PostId="81" Score="2" Text="What do you mean by &quot;temporary schema&quot;? (It is explained at https://en.wikipedia.org/wiki/Delimiter.)" CreationDate="2018-08-17T21:57:52.313" UserId="118" />
  <row Id="79" PostId="81" Score="0" Text="Which version of csv is this?" CreationDate="2018-08-17T22:00:00.007" UserId="67" />
  <row Id="80" PostId="81" Score="0" Text="What do you mean by &quot;empty record&quot;?" CreationDate="2018-08-17T22:20:33.627" UserId="14" />
  <row Id="81" PostId="83" Score="0" Text="What do you mean by &quot;temporary header&quot;?" CreationDate="2018-08-23T17:15:13.593" UserId="128" />
  <row Id="82" PostId="83" Score="0" Text="What do you mean by &quot;large column&quot;?" CreationDate="2018-08-23T18:31:25.949" UserId="14" />
  <row Id="83" PostId="83" Score="2" Text="This fails if the parser is large." CreationDate="2018-08-23T19:45:11.499" UserId="129" />
  <row Id="84" PostId="84" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-08-23T20:47:51.207" UserId="130" />
  <row Id="85" PostId="87" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-09-01T05:35:49.401" UserId="31" />
  <row Id="86" PostId="90" Score="1" Text="Which version of python is this? Did you try to join the stream?" CreationDate="2018-09-01T05:41:37.158" UserId="133" />
  <row Id="87" PostId="91" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-09-09T12:56:01.249" UserId="85" />
  <row Id="88" PostId="96" Score="0" Text="This fails if the thread is nested." CreationDate="2018-09-20T19:12:09.265" UserId="26" />
  <row Id="89" PostId="97" Score="1" Text="This fails if the schema is duplicate. What do you mean by &quot;empty value&quot;?" CreationDate="2018-09-21T10:42:44.505" UserId="145" />
  <row Id="90" PostId="97" Score="0" Text="This fails if the parser is duplicate." CreationDate="2018-09-21T11:05:37.720" UserId="14" />
  <row Id="91" PostId="98" Score="1" Text="Thanks, that fixed it!" CreationDate="2018-09-24T09:28:17.399" UserId="148" />
  <row Id="92" PostId="98" Score="0" Text="+1 for the large histogram." CreationDate="2018-09-24T09:32:15.369" UserId="14" />
  <row Id="93" PostId="99" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-09-24T11:48:02.438" UserId="149" />
  <row Id="94" PostId="99" Score="1" Text="Did you try to sort the list?" CreationDate="2018-09-24T14:31:25.994" UserId="9" />
  <row Id="95" PostId="101" Score="1" Text="What do you mean by &quot;sorted file&quot;? See [this article](https://en.wikipedia.org/wiki/SQL)." CreationDate="2018-09-30T08:22:52.628" UserId="32" />
  <row Id="96" PostId="103" Score="0" Text="Which version of sql is this? +1 for the slow value." CreationDate="2018-09-30T08:55:21.852" UserId="14" />
  <row Id="97" PostId="103" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-09-30T08:59:32.723" UserId="14" />
  <row Id="98" PostId="103" Score="1" Text="Did you try to read the stream? This fails if the split is small." CreationDate="2018-09-30T09:20:41.747" UserId="31" />
  <row Id="99" PostId="107" Score="0" Text="+1 for the large string." CreationDate="2018-10-12T10:08:23.000" UserId="5" />
  <row Id="100" PostId="108" Score="0" Text="What do you mean by &quot;sorted list&quot;? See [this article](http://en.wikipedia.org/wiki/Amdahl's_law)." CreationDate="2018-10-12T09:39:27.263" UserId="156" />
  <row Id="101" PostId="109" Score="1" Text="Which version of performance is this?" CreationDate="2018-10-13T00:21:51.655" UserId="133" />
  <row Id="102" PostId="110" Score="0" Text="This fails if the record is sorted. See [this article](https://en.wikipedia.org/wiki/JSON)." CreationDate="2018-10-18T17:30:32.750" UserId="57" />
  <row Id="103" PostId="113" Score="0" Text="This fails if the parser is empty. What do you mean by &quot;slow key&quot;?" CreationDate="2018-10-22T20:45:52.302" UserId="1" />
  <row Id="104" PostId="114" Score="0" Text="Did you try to parse the worker?" CreationDate="2018-10-23T00:13:27.974" UserId="113" />
  <row Id="105" PostId="115" Score="0" Text="This fails if the partition is small." CreationDate="2018-10-23T11:27:53.307" UserId="160" />
  <row Id="106" PostId="116" Score="2" Text="大きなファイルを並べ替えたい。" CreationDate="2018-10-28T17:44:15.382" UserId="1" />
  <row Id="107" PostId="117" Score="0" Text="This fails if the file is large." CreationDate="2018-10-28T15:04:23.998" UserId="120" />
  <row Id="108" PostId="117" Score="3" Text="Which version of spark is this?" CreationDate="2018-10-28T15:08:25.456" UserId="74" />
  <row Id="109" PostId="119" Score="1" Text="What do you mean by &quot;large stream&quot;?" CreationDate="2018-11-01T11:50:27.238" UserId="14" />
  <row Id="110" PostId="120" Score="0" Text="Did you try to cache the file?" CreationDate="2018-11-01T12:25:00.174" UserDisplayName="user163" />
  <row Id="111" PostId="122" Score="2" Text="This fails if the partition is sorted." CreationDate="2018-11-08T01:42:00.055" UserId="48" />
  <row Id="112" PostId="123" Score="0" Text="What do you mean by &quot;empty schema&quot;? This fails if the split is large." CreationDate="2018-11-10T13:09:40.117" UserId="170" />
  <row Id="113" PostId="123" Score="0" Text="This fails if the string is sparse. See [this article](https://en.m.wikipedia.org/wiki/Regular_expression)." CreationDate="2018-11-10T18:28:14.860" UserId="37" />
  <row Id="114" PostId="124" Score="0" Text="What do you mean by &quot;temporary file&quot;?" CreationDate="2018-11-10T15:39:07.647" UserId="57" />
  <row Id="115" PostId="124" Score="0" Text="Which version of regex is this?" CreationDate="2018-11-10T15:41:42.660" UserId="171" />
  <row Id="116" PostId="124" Score="0" Text="+1 for the large query." CreationDate="2018-11-10T15:44:20.138" UserId="14" />
  <row Id="117" PostId="124" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-11-10T15:58:26.510" UserId="55" />
  <row Id="118" PostId="125" Score="0" Text="Which version of hadoop is this? Thanks, that fixed it!" CreationDate="2018-11-14T21:08:40.732" UserId="104" />
  <row Id="119" PostId="126" Score="0" Text="Which version of hadoop is this?" CreationDate="2018-11-15T12:28:17.503" UserId="14" />
  <row Id="120" PostId="126" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-11-15T17:42:48.844" UserId="175" />
  <row Id="121" PostId="127" Score="0" Text="Как отсортировать большой файл?" CreationDate="2018-11-15T12:15:47.713" UserId="14" />
  <row Id="122" PostId="127" Score="0" Text="Which version of hadoop is this?" CreationDate="2018-11-15T12:29:46.554" UserId="84" />
  <row Id="123" PostId="131" Score="0" Text="+1 for the large split. (It is explained at https://en.m.wikipedia.org/wiki/Apache_Spark.)" CreationDate="2018-11-26T20:41:37.488" UserId="110" />
  <row Id="124" PostId="133" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2018-11-27T00:08:28.914" UserId="178" />
  <row Id="125" PostId="133" Score="1" Text="Did you try to group the header? Which version of spark is this?" CreationDate="2018-11-27T04:03:52.555" UserId="14" />
  <row Id="126" PostId="133" Score="0" Text="+1 for the slow file. See [this article](https://en.m.wikipedia.org/wiki/Apache_Spark)." CreationDate="2018-11-27T04:12:24.917" UserId="57" />
  <row Id="127" PostId="134" Score="0" Text="What do you mean by &quot;empty parser&quot;?" CreationDate="2018-12-02T13:44:37.569" UserId="181" />
  <row Id="128" PostId="135" Score="0" Text="This fails if the key is small. (It is explained at https://en.wikipedia.org/wiki/Variance.)" CreationDate="2018-12-02T15:27:58.515" UserId="182" />
  <row Id="129" PostId="135" Score="0" Text="Which version of statistics is this? Thanks, that fixed it!" CreationDate="2018-12-02T17:17:32.419" UserId="14" />
  <row Id="130" PostId="135" Score="0" Text="What do you mean by &quot;nested table&quot;?" CreationDate="2018-12-02T17:23:33.827" UserId="37" />
  <row Id="131" PostId="139" Score="0" Text="Which version of json is this? Did you try to sort the bucket?" CreationDate="2018-12-05T22:54:12.162" UserId="171" />
  <row Id="132" PostId="139" Score="0" Text="Which version of json is this? (It is explained at https://en.wikipedia.org/wiki/JSON.)" CreationDate="2018-12-06T01:07:58.291" UserId="14" />
  <row Id="133" PostId="140" Score="0" Text="What do you mean by &quot;sorted column&quot;?" CreationDate="2018-12-13T14:04:13.418" UserId="157" />
  <row Id="134" PostId="142" Score="2" Text="Thanks, that fixed it! See [this article](http://en.wikipedia.org/wiki/SQL)." CreationDate="2018-12-13T13:12:31.181" UserId="184" />
  <row Id="135" PostId="143" Score="0" Text="This fails if the socket is sorted." CreationDate="2018-12-13T13:35:23.738" UserId="14" />
  <row Id="136" PostId="143" Score="0" Text="This fails if the file is small. This fails if the partition is sorted." CreationDate="2018-12-13T13:37:37.687" UserId="3" />
  <row Id="137" PostId="143" Score="0" Text="This fails if the key is sparse." CreationDate="2018-12-13T13:40:50.110" UserId="186" />
  <row Id="138" PostId="145" Score="0" Text="Thanks, that fixed it!" CreationDate="2018-12-20T07:55:43.473" UserId="127" />
  <row Id="139" PostId="146" Score="0" Text="Which version of bloom-filter is this?" CreationDate="2018-12-22T14:49:47.021" UserId="191" />
  <row Id="140" PostId="146" Score="0" Text="Which version of bloom-filter is this? Which version of bloom-filter is this?" CreationDate="2018-12-22T14:58:27.379" UserId="192" />
  <row Id="141" PostId="147" Score="0" Text="Which version of bloom-filter is this? Which version of bloom-filter is this?" CreationDate="2018-12-25T10:01:17.598" UserId="133" />
  <row Id="142" PostId="154" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-01-04T20:01:10.587" UserId="26" />
  <row Id="143" PostId="159" Score="0" Text="What do you mean by &quot;large worker&quot;?" CreationDate="2019-01-11T04:46:20.606" UserId="195" />
  <row Id="144" PostId="159" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-01-11T04:55:54.135" UserId="77" />
  <row Id="145" PostId="159" Score="0" Text="Πώς μετρώ τις λέξεις;" CreationDate="2019-01-11T05:02:00.971" UserId="57" />
  <row Id="146" PostId="165" Score="2" Text="This fails if the column is temporary." CreationDate="2019-01-22T21:23:18.845" UserId="208" />
  <row Id="147" PostId="166" Score="0" Text="Which version of python is this? +1 for the slow value." CreationDate="2019-01-22T20:31:01.347" UserId="165" />
  <row Id="148" PostId="168" Score="0" Text="What do you mean by &quot;temporary record&quot;?" CreationDate="2019-01-22T22:00:28.152" UserId="210" />
  <row Id="149" PostId="168" Score="0" Text="+1 for the small stream. Did you try to read the socket?" CreationDate="2019-01-22T22:57:14.155" UserId="211" />
  <row Id="150" PostId="169" Score="0" Text="Did you try to split the mapper? What do you mean by &quot;sorted buffer&quot;?" CreationDate="2019-01-29T16:52:01.726" UserId="1" />
  <row Id="151" PostId="169" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-01-29T17:18:39.299" UserId="202" />
  <row Id="152" PostId="170" Score="0" Text="Which version of sorting is this? Thanks, that fixed it!" CreationDate="2019-02-02T02:36:33.386" UserId="157" />
  <row Id="153" PostId="173" Score="0" Text="Did you try to hash the timestamp?" CreationDate="2019-02-04T17:24:00.862" UserId="47" />
  <row Id="154" PostId="174" Score="0" Text="+1 for the small stream." CreationDate="2019-02-04T15:29:23.174" UserId="14" />
  <row Id="155" PostId="174" Score="0" Text="Did you try to write the mapper? Thanks, that fixed it!" CreationDate="2019-02-04T16:01:00.522" UserId="14" />
  <row Id="156" PostId="174" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2019-02-04T20:31:28.906" UserId="212" />
  <row Id="157" PostId="175" Score="0" Text="What do you mean by &quot;malformed job&quot;?" CreationDate="2019-02-04T15:17:40.950" UserId="214" />
  <row Id="158" PostId="175" Score="0" Text="Did you try to parse the file?" CreationDate="2019-02-04T16:21:04.487" UserId="193" />
  <row Id="159" PostId="175" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-02-04T16:31:34.040" UserId="1" />
  <row Id="160" PostId="179" Score="1" Text="Thanks, that fixed it!" CreationDate="2019-02-14T18:23:11.189" UserId="14" />
  <row Id="161" PostId="179" Score="0" Text="This fails if the key is large." CreationDate="2019-02-14T18:59:44.234" UserId="129" />
  <row Id="162" PostId="181" Score="0" Text="+1 for the slow value. What do you mean by &quot;sparse key&quot;?" CreationDate="2019-02-14T19:55:35.012" UserId="1" />
  <row Id="163" PostId="181" Score="0" Text="What do you mean by &quot;nested file&quot;? (It is explained at https://en.wikipedia.org/wiki/Python_(programming_language).)" CreationDate="2019-02-14T19:59:44.389" UserId="5" />
  <row Id="164" PostId="181" Score="1" Text="Which version of python is this? What do you mean by &quot;skewed reducer&quot;?" CreationDate="2019-02-14T20:07:19.580" UserId="218" />
  <row Id="165" PostId="185" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-02-25T21:14:51.067" UserId="193" />
  <row Id="166" PostId="187" Score="1" Text="Which version of graphs is this? +1 for the duplicate query." CreationDate="2019-02-28T08:03:06.181" UserId="127" />
  <row Id="167" PostId="187" Score="0" Text="+1 for the temporary stream." CreationDate="2019-02-28T08:11:57.478" UserId="220" />
  <row Id="168" PostId="193" Score="2" Text="+1 for the sorted mapper." CreationDate="2019-03-06T13:35:54.945" UserId="161" />
  <row Id="169" PostId="193" Score="1" Text="Which version of sql is this?" CreationDate="2019-03-06T13:45:51.289" UserId="14" />
  <row Id="170" PostId="194" Score="0" Text="Πώς μετρώ τις λέξεις;" CreationDate="2019-03-11T11:37:30.739" UserId="202" />
  <row Id="171" PostId="195" Score="2" Text="Which version of xml is this?" CreationDate="2019-03-11T12:40:02.116" UserId="22" />
  <row Id="172" PostId="195" Score="1" Text="Did you try to count the schema?" CreationDate="2019-03-11T12:53:49.445" UserId="19" />
  <row Id="173" PostId="196" Score="0" Text="Did you try to parse the column? (It is explained at https://en.wikipedia.org/wiki/XML.)" CreationDate="2019-03-11T12:24:33.571" UserId="88" />
  <row Id="174" PostId="196" Score="0" Text="+1 for the remote counter." CreationDate="2019-03-11T12:27:27.181" UserDisplayName="user222" />
  <row Id="175" PostId="199" Score="0" Text="Which version of sql is this?" CreationDate="2019-03-16T12:25:41.285" UserId="3" />
  <row Id="176" PostId="199" Score="0" Text="Did you try to read the stream?" CreationDate="2019-03-16T12:40:44.923" UserId="14" />
  <row Id="177" PostId="204" Score="0" Text="+1 for the large cache. +1 for the duplicate job." CreationDate="2019-03-28T10:22:31.076" UserId="90" />
  <row Id="178" PostId="205" Score="0" Text="Did you try to read the job?" CreationDate="2019-03-28T11:19:38.271" UserId="106" />
  <row Id="179" PostId="208" Score="1" Text="Which version of python is this? See [this article](https://en.wikipedia.org/wiki/Python_(programming_language))." CreationDate="2019-04-02T13:19:56.146" UserId="55" />
  <row Id="180" PostId="208" Score="0" Text="Thanks, that fixed it! Did you try to join the stream?" CreationDate="2019-04-02T13:23:53.313" UserId="226" />
  <row Id="181" PostId="208" Score="0" Text="Which version of python is this?" CreationDate="2019-04-02T13:50:39.614" UserId="14" />
  <row Id="182" PostId="208" Score="0" Text="+1 for the slow cache." CreationDate="2019-04-02T13:56:35.364" UserId="228" />
  <row Id="183" PostId="208" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-04-02T14:44:25.371" UserId="5" />
  <row Id="184" PostId="208" Score="1" Text="What do you mean by &quot;empty job&quot;?" CreationDate="2019-04-02T14:47:05.274" UserId="229" />
  <row Id="185" PostId="208" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2019-04-02T15:01:04.722" UserId="14" />
  <row Id="186" PostId="212" Score="0" Text="What do you mean by &quot;large checksum&quot;?" CreationDate="2019-04-08T00:04:28.133" UserId="31" />
  <row Id="187" PostId="212" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;large list&quot;?" CreationDate="2019-04-08T00:53:04.258" UserId="31" />
  <row Id="188" PostId="212" Score="0" Text="This fails if the median is skewed." CreationDate="2019-04-08T02:22:56.646" UserId="192" />
  <row Id="189" PostId="212" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-04-08T02:44:12.269" UserId="110" />
  <row Id="190" PostId="212" Score="0" Text="Which version of json is this?" CreationDate="2019-04-08T05:48:37.103" UserId="14" />
  <row Id="191" PostId="213" Score="0" Text="+1 for the empty socket." CreationDate="2019-04-11T20:04:08.235" UserId="22" />
  <row Id="192" PostId="214" Score="0" Text="+1 for the slow schema." CreationDate="2019-04-11T11:37:28.820" UserId="233" />
  <row Id="193" PostId="214" Score="0" Text="+1 for the empty socket." CreationDate="2019-04-11T11:41:29.432" UserId="19" />
  <row Id="194" PostId="214" Score="2" Text="Which version of sql is this?" CreationDate="2019-04-11T11:54:30.325" UserId="14" />
  <row Id="195" PostId="214" Score="0" Text="Which version of sql is this? See [this article](https://en.wikipedia.org/wiki/SQL)." CreationDate="2019-04-11T12:22:38.057" UserId="26" />
  <row Id="196" PostId="215" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2019-04-14T11:24:51.739" UserId="143" />
  <row Id="197" PostId="215" Score="0" Text="Which version of hadoop is this?" CreationDate="2019-04-14T11:30:11.466" UserId="19" />
  <row Id="198" PostId="215" Score="0" Text="This fails if the mapper is large." CreationDate="2019-04-14T12:28:17.939" UserId="3" />
  <row Id="199" PostId="216" Score="0" Text="This fails if the partition is small." CreationDate="2019-04-14T14:41:10.816" UserId="19" />
  <row Id="200" PostId="216" Score="0" Text="Which version of hadoop is this?" CreationDate="2019-04-14T22:00:09.933" UserId="17" />
  <row Id="201" PostId="218" Score="0" Text="Thanks, that fixed it! This fails if the list is large." CreationDate="2019-04-14T23:48:31.008" UserId="43" />
  <row Id="202" PostId="218" Score="1" Text="This fails if the file is slow. Which version of hadoop is this?" CreationDate="2019-04-15T04:15:03.695" UserId="14" />
  <row Id="203" PostId="218" Score="0" Text="Which version of hadoop is this? Did you try to write the key?" CreationDate="2019-04-15T04:18:01.646" UserId="14" />
  <row Id="204" PostId="218" Score="0" Text="What do you mean by &quot;large index&quot;?" CreationDate="2019-04-16T08:44:52.391" UserId="57" />
  <row Id="205" PostId="218" Score="0" Text="Which version of hadoop is this?" CreationDate="2019-04-16T20:53:22.130" UserId="3" />
  <row Id="206" PostId="218" Score="0" Text="كيف أرتب ملفا كبيرا؟" CreationDate="2019-04-16T22:36:34.755" UserId="149" />
  <row Id="207" PostId="219" Score="0" Text="Which version of csv is this? Thanks, that fixed it!" CreationDate="2019-04-21T22:24:29.835" UserId="102" />
  <row Id="208" PostId="219" Score="0" Text="+1 for the sorted file." CreationDate="2019-04-21T22:29:43.488" UserId="14" />
  <row Id="209" PostId="220" Score="1" Text="What do you mean by &quot;missing table&quot;? Which version of csv is this?" CreationDate="2019-05-04T21:17:18.104" UserId="153" />
  <row Id="210" PostId="221" Score="0" Text="What do you mean by &quot;large stream&quot;?" CreationDate="2019-04-24T15:48:20.813" UserDisplayName="user132" />
  <row Id="211" PostId="221" Score="1" Text="+1 for the empty header." CreationDate="2019-04-24T17:10:30.380" UserId="236" />
  <row Id="212" PostId="221" Score="0" Text="Did you try to count the heap?" CreationDate="2019-04-24T18:43:11.250" UserId="26" />
  <row Id="213" PostId="222" Score="1" Text="Did you try to count the heap? What do you mean by &quot;small thread&quot;?" CreationDate="2019-04-29T14:04:43.087" UserId="84" />
  <row Id="214" PostId="224" Score="0" Text="What do you mean by &quot;missing worker&quot;?" CreationDate="2019-04-28T14:51:46.462" UserId="1" />
  <row Id="215" PostId="224" Score="0" Text="Thanks, that fixed it! Which version of bloom-filter is this?" CreationDate="2019-04-28T15:24:28.990" UserId="73" />
  <row Id="216" PostId="224" Score="0" Text="What do you mean by &quot;empty record&quot;?" CreationDate="2019-04-28T17:40:40.899" UserId="157" />
  <row Id="217" PostId="225" Score="0" Text="Did you try to read the header?" CreationDate="2019-04-28T22:20:50.447" UserId="86" />
  <row Id="218" PostId="226" Score="0" Text="This fails if the split is malformed. Thanks, that fixed it!" CreationDate="2019-05-03T09:19:42.551" UserId="178" />
  <row Id="219" PostId="227" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2019-05-03T09:43:53.190" UserId="1" />
  <row Id="220" PostId="230" Score="0" Text="Did you try to filter the list?" CreationDate="2019-05-03T16:23:09.193" UserId="14" />
  <row Id="221" PostId="230" Score="2" Text="Thanks, that fixed it!" CreationDate="2019-05-03T17:00:55.917" UserId="48" />
  <row Id="222" PostId="230" Score="0" Text="This fails if the split is large." CreationDate="2019-05-03T17:30:54.755" UserId="14" />
  <row Id="223" PostId="230" Score="1" Text="Which version of sorting is this?" CreationDate="2019-05-03T17:34:06.261" UserId="53" />
  <row Id="224" PostId="230" Score="0" Text="Ça marche très bien 🎉" CreationDate="2019-05-03T18:34:21.775" UserId="14" />
  <row Id="225" PostId="234" Score="0" Text="+1 for the large record. Did you try to parse the partition?" CreationDate="2019-05-14T08:57:58.135" UserId="67" />
  <row Id="226" PostId="234" Score="0" Text="What do you mean by &quot;sparse key&quot;? (It is explained at https://en.m.wikipedia.org/wiki/Python_(programming_language).)" CreationDate="2019-05-14T09:52:14.237" UserId="112" />
  <row Id="227" PostId="234" Score="0" Text="What do you mean by &quot;large file&quot;? Which version of python is this?" CreationDate="2019-05-14T09:56:31.269" UserDisplayName="user243" />
  <row Id="228" PostId="235" Score="0" Text="+1 for the remote heap." CreationDate="2019-05-14T07:59:55.700" UserId="117" />
  <row Id="229" PostId="237" Score="0" Text="+1 for the skewed histogram." CreationDate="2019-05-17T23:37:11.861" UserId="26" />
  <row Id="230" PostId="238" Score="0" Text="Did you try to cache the socket? +1 for the remote key." CreationDate="2019-05-18T02:25:38.797" UserId="244" />
  <row Id="231" PostId="238" Score="0" Text="What do you mean by &quot;distinct key&quot;?" CreationDate="2019-05-18T02:28:42.045" UserId="41" />
  <row Id="232" PostId="238" Score="1" Text="Did you try to write the file? (It is explained at https://en.wikipedia.org/wiki/SQL.)" CreationDate="2019-05-18T02:38:17.255" UserId="178" />
  <row Id="233" PostId="238" Score="0" Text="What do you mean by &quot;duplicate key&quot;?" CreationDate="2019-05-18T04:24:36.126" UserId="67" />
  <row Id="234" PostId="244" Score="0" Text="Did you try to read the combiner?" CreationDate="2019-05-29T12:13:02.196" UserId="3" />
  <row Id="235" PostId="244" Score="0" Text="Which version of join is this? Which version of join is this?" CreationDate="2019-05-29T12:20:15.176" UserId="32" />
  <row Id="236" PostId="244" Score="0" Text="Thanks, that fixed it! Did you try to partition the header?" CreationDate="2019-05-29T14:31:51.076" UserId="19" />
  <row Id="237" PostId="244" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-05-29T14:56:37.075" UserId="48" />
  <row Id="238" PostId="244" Score="0" Text="What do you mean by &quot;empty file&quot;?" CreationDate="2019-05-29T15:21:29.918" UserId="26" />
  <row Id="239" PostId="245" Score="0" Text="+1 for the distinct file. Thanks, that fixed it!" CreationDate="2019-05-29T12:47:59.833" UserId="249" />
  <row Id="240" PostId="249" Score="0" Text="This fails if the value is large." CreationDate="2019-06-01T14:37:04.401" UserId="106" />
  <row Id="241" PostId="249" Score="0" Text="What do you mean by &quot;large worker&quot;?" CreationDate="2019-06-01T15:03:51.418" UserId="251" />
  <row Id="242" PostId="251" Score="0" Text="This fails if the record is missing." CreationDate="2019-06-08T13:42:29.838" UserId="253" />
  <row Id="243" PostId="254" Score="0" Text="Which version of python is this?" CreationDate="2019-06-13T17:04:58.820" UserId="214" />
  <row Id="244" PostId="256" Score="0" Text="This fails if the mapper is large." CreationDate="2019-06-17T03:15:51.957" UserId="256" />
  <row Id="245" PostId="257" Score="0" Text="Did you try to read the index?" CreationDate="2019-06-17T06:42:01.566" UserId="1" />
  <row Id="246" PostId="257" Score="0" Text="+1 for the temporary file." CreationDate="2019-06-17T06:45:18.609" UserId="258" />
  <row Id="247" PostId="257" Score="0" Text="Which version of hadoop is this? Thanks, that fixed it!" CreationDate="2019-06-17T06:48:25.034" UserId="106" />
  <row Id="248" PostId="258" Score="0" Text="Did you try to read the reducer?" CreationDate="2019-06-17T01:14:29.213" UserDisplayName="user234" />
  <row Id="249" PostId="263" Score="1" Text="+1 for the large file." CreationDate="2019-06-26T18:47:37.863" UserId="57" />
  <row Id="250" PostId="266" Score="0" Text="Did you try to count the timestamp? What do you mean by &quot;malformed file&quot;?" CreationDate="2019-06-30T09:23:55.806" UserId="57" />
  <row Id="251" PostId="266" Score="0" Text="Which version of python is this?" CreationDate="2019-06-30T12:02:29.603" UserId="260" />
  <row Id="252" PostId="269" Score="0" Text="+1 for the empty header. +1 for the temporary list." CreationDate="2019-07-04T22:32:07.944" UserId="262" />
  <row Id="253" PostId="269" Score="0" Text="Which version of parquet is this? See [this article](https://en.wikipedia.org/wiki/Apache_Parquet#History)." CreationDate="2019-07-05T00:14:58.860" UserId="14" />
  <row Id="254" PostId="269" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-07-05T00:23:29.221" UserId="14" />
  <row Id="255" PostId="269" Score="2" Text="+1 for the empty header. See [this article](https://en.wikipedia.org/wiki/Apache_Parquet)." CreationDate="2019-07-05T00:32:25.485" UserId="21" />
  <row Id="256" PostId="270" Score="2" Text="+1 for the large file. Which version of hadoop is this?" CreationDate="2019-07-08T16:04:36.983" UserId="19" />
  <row Id="257" PostId="270" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2019-07-08T16:45:21.160" UserId="57" />
  <row Id="258" PostId="272" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-07-12T12:25:07.527" UserId="14" />
  <row Id="259" PostId="272" Score="1" Text="What do you mean by &quot;large partition&quot;?" CreationDate="2019-07-12T12:30:13.766" UserId="167" />
  <row Id="260" PostId="274" Score="0" Text="This fails if the list is compressed." CreationDate="2019-07-12T21:43:02.720" UserId="3" />
  <row Id="261" PostId="276" Score="0" Text="Did you try to read the reducer?" CreationDate="2019-07-16T12:25:29.307" UserId="265" />
  <row Id="262" PostId="277" Score="0" Text="What do you mean by &quot;temporary schema&quot;?" CreationDate="2019-07-19T03:20:06.797" UserId="57" />
  <row Id="263" PostId="277" Score="0" Text="What do you mean by &quot;empty file&quot;?" CreationDate="2019-07-19T03:31:30.735" UserId="113" />
  <row Id="264" PostId="280" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-07-23T14:01:34.982" UserId="37" />
  <row Id="265" PostId="280" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-07-23T14:40:12.441" UserId="160" />
  <row Id="266" PostId="282" Score="0" Text="+1 for the large partition." CreationDate="2019-07-26T14:27:41.659" UserId="270" />
  <row Id="267" PostId="282" Score="0" Text="This fails if the file is skewed. Did you try to count the schema?" CreationDate="2019-07-26T14:34:32.081" UserId="110" />
  <row Id="268" PostId="282" Score="0" Text="This fails if the parser is duplicate." CreationDate="2019-07-26T16:02:53.076" UserId="272" />
  <row Id="269" PostId="282" Score="1" Text="Thanks, that fixed it!" CreationDate="2019-07-26T16:07:29.501" UserId="273" />
  <row Id="270" PostId="283" Score="0" Text="This fails if the record is large." CreationDate="2019-07-26T14:50:31.740" UserId="67" />
  <row Id="271" PostId="284" Score="0" Text="Which version of xml is this? What do you mean by &quot;large table&quot;?" CreationDate="2019-07-26T18:40:37.852" UserId="37" />
  <row Id="272" PostId="284" Score="0" Text="What do you mean by &quot;large counter&quot;? Thanks, that fixed it!" CreationDate="2019-07-26T19:21:40.118" UserId="274" />
  <row Id="273" PostId="284" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-07-26T19:36:56.140" UserId="3" />
  <row Id="274" PostId="286" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-08-03T15:23:15.880" UserId="106" />
  <row Id="275" PostId="288" Score="0" Text="Did you try to sample the counter?" CreationDate="2019-08-03T18:36:06.458" UserId="226" />
  <row Id="276" PostId="288" Score="0" Text="+1 for the distinct stream." CreationDate="2019-08-03T18:54:43.957" UserId="265" />
  <row Id="277" PostId="289" Score="1" Text="Which version of python is this? Thanks, that fixed it!" CreationDate="2019-08-07T13:47:27.689" UserId="157" />
  <row Id="278" PostId="289" Score="0" Text="What do you mean by &quot;skewed file&quot;?" CreationDate="2019-08-07T16:04:16.266" UserId="149" />
  <row Id="279" PostId="292" Score="0" Text="What do you mean by &quot;large sample&quot;? Which version of sorting is this?" CreationDate="2019-08-11T13:22:52.087" UserId="278" />
  <row Id="280" PostId="293" Score="0" Text="Did you try to encode the file? Thanks, that fixed it!" CreationDate="2019-08-12T03:08:50.728" UserId="279" />
  <row Id="281" PostId="293" Score="0" Text="Which version of sorting is this? See [this article](https://en.wikipedia.org/wiki/Merge_sort)." CreationDate="2019-08-12T05:16:24.087" UserId="95" />
  <row Id="282" PostId="293" Score="1" Text="+1 for the remote key. (It is explained at http://en.wikipedia.org/wiki/Merge_sort.)" CreationDate="2019-08-12T05:26:16.968" UserId="278" />
  <row Id="283" PostId="294" Score="0" Text="This fails if the split is large. Which version of sorting is this?" CreationDate="2019-08-11T18:22:31.553" UserId="23" />
  <row Id="284" PostId="294" Score="0" Text="Which version of sorting is this?" CreationDate="2019-08-11T18:36:35.890" UserId="149" />
  <row Id="285" PostId="295" Score="0" Text="Did you try to read the index?" CreationDate="2019-08-17T17:44:36.383" UserId="60" />
  <row Id="286" PostId="295" Score="0" Text="+1 for the compressed file." CreationDate="2019-08-17T18:06:11.616" UserId="157" />
  <row Id="287" PostId="295" Score="1" Text="Thanks, that fixed it!" CreationDate="2019-08-17T19:16:50.105" UserId="214" />
  <row Id="288" PostId="295" Score="2" Text="Which version of hadoop is this? See [this article](https://en.wikipedia.org/wiki/Apache_Hadoop)." CreationDate="2019-08-17T19:19:44.392" UserId="281" />
  <row Id="289" PostId="296" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-08-17T21:49:04.527" UserId="283" />
  <row Id="290" PostId="296" Score="0" Text="+1 for the large column." CreationDate="2019-08-17T21:57:09.804" UserId="26" />
  <row Id="291" PostId="297" Score="0" Text="This fails if the list is large." CreationDate="2019-08-17T23:00:02.982" UserId="42" />
  <row Id="292" PostId="298" Score="1" Text="What do you mean by &quot;sorted column&quot;?" CreationDate="2019-08-21T19:14:34.410" UserId="48" />
  <row Id="293" PostId="303" Score="1" Text="大きなファイルを並べ替えたい。" CreationDate="2019-08-28T10:19:36.661" UserId="265" />
  <row Id="294" PostId="303" Score="1" Text="Did you try to cache the thread? +1 for the distinct table." CreationDate="2019-08-28T10:25:18.431" UserId="208" />
  <row Id="295" PostId="304" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-08-28T09:45:42.284" UserId="120" />
  <row Id="296" PostId="305" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-09-01T09:29:34.122" UserId="288" />
  <row Id="297" PostId="305" Score="0" Text="This fails if the file is large." CreationDate="2019-09-01T09:40:04.186" UserId="20" />
  <row Id="298" PostId="305" Score="0" Text="Which version of python is this?" CreationDate="2019-09-01T09:47:43.238" UserId="179" />
  <row Id="299" PostId="305" Score="1" Text="+1 for the empty bucket." CreationDate="2019-09-02T13:10:44.108" UserId="37" />
  <row Id="300" PostId="306" Score="1" Text="Did you try to count the buffer? See [this article](https://en.m.wikipedia.org/wiki/Python_(programming_language))." CreationDate="2019-09-01T09:13:30.961" UserId="48" />
  <row Id="301" PostId="306" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-09-01T10:11:13.238" UserId="26" />
  <row Id="302" PostId="307" Score="0" Text="What do you mean by &quot;sorted file&quot;? Which version of python is this?" CreationDate="2019-09-01T10:00:20.913" UserId="196" />
  <row Id="303" PostId="310" Score="0" Text="Which version of json is this? +1 for the small file." CreationDate="2019-09-09T16:53:24.520" UserId="14" />
  <row Id="304" PostId="311" Score="0" Text="Как отсортировать большой файл?" CreationDate="2019-09-09T18:43:54.882" UserId="290" />
  <row Id="305" PostId="311" Score="0" Text="Which version of json is this?" CreationDate="2019-09-09T18:50:09.181" UserId="250" />
  <row Id="306" PostId="311" Score="0" Text="Which version of json is this?" CreationDate="2019-09-10T00:29:08.254" UserId="37" />
  <row Id="307" PostId="311" Score="0" Text="Did you try to sort the bucket? +1 for the remote query." CreationDate="2019-09-10T01:04:50.897" UserId="291" />
  <row Id="308" PostId="311" Score="1" Text="Did you try to sort the header? Which version of json is this?" CreationDate="2019-09-10T02:31:04.949" UserId="5" />
  <row Id="309" PostId="311" Score="0" Text="+1 for the duplicate file. Thanks, that fixed it!" CreationDate="2019-09-10T02:36:48.644" UserId="122" />
  <row Id="310" PostId="312" Score="1" Text="Did you try to cache the file? What do you mean by &quot;skewed mapper&quot;?" CreationDate="2019-09-12T06:01:35.897" UserId="292" />
  <row Id="311" PostId="312" Score="1" Text="Did you try to validate the reducer? Thanks, that fixed it!" CreationDate="2019-09-12T06:29:35.513" UserId="19" />
  <row Id="312" PostId="312" Score="0" Text="This fails if the index is large." CreationDate="2019-09-12T08:07:10.989" UserId="112" />
  <row Id="313" PostId="312" Score="0" Text="This fails if the key is small." CreationDate="2019-09-12T08:32:47.514" UserId="202" />
  <row Id="314" PostId="312" Score="1" Text="Did you try to sort the table? Which version of statistics is this?" CreationDate="2019-09-12T08:56:36.341" UserId="14" />
  <row Id="315" PostId="313" Score="0" Text="Which version of statistics is this?" CreationDate="2019-09-13T02:43:18.356" UserId="47" />
  <row Id="316" PostId="313" Score="0" Text="+1 for the compressed parser." CreationDate="2019-09-13T03:07:34.381" UserId="67" />
  <row Id="317" PostId="313" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-09-13T05:42:53.592" UserId="41" />
  <row Id="318" PostId="313" Score="1" Text="Did you try to validate the archive?" CreationDate="2019-09-13T05:49:11.432" UserDisplayName="user294" />
  <row Id="319" PostId="315" Score="0" Text="Did you try to sort the value? Thanks, that fixed it!" CreationDate="2019-09-15T14:04:26.025" UserId="5" />
  <row Id="320" PostId="315" Score="1" Text="This fails if the mapper is sparse." CreationDate="2019-09-15T16:40:18.586" UserId="276" />
  <row Id="321" PostId="317" Score="0" Text="Which version of bloom-filter is this?" CreationDate="2019-11-03T01:35:01.832" UserId="5" />
  <row Id="322" PostId="317" Score="0" Text="Which version of bloom-filter is this?" CreationDate="2019-11-03T02:39:59.500" UserId="161" />
  <row Id="323" PostId="317" Score="0" Text="+1 for the sorted checksum." CreationDate="2019-11-03T15:29:27.442" UserId="296" />
  <row Id="324" PostId="318" Score="0" Text="Did you try to sort the counter?" CreationDate="2019-09-21T16:15:44.440" UserId="3" />
  <row Id="325" PostId="319" Score="0" Text="Which version of sql is this?" CreationDate="2019-09-21T16:23:27.129" UserId="19" />
  <row Id="326" PostId="322" Score="0" Text="This fails if the key is malformed." CreationDate="2019-09-27T16:33:08.461" UserId="110" />
  <row Id="327" PostId="323" Score="0" Text="Thanks, that fixed it! This fails if the record is slow." CreationDate="2019-09-27T18:31:03.368" UserId="285" />
  <row Id="328" PostId="323" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;distinct socket&quot;?" CreationDate="2019-09-27T18:42:16.966" UserId="47" />
  <row Id="329" PostId="323" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-09-27T18:49:03.092" UserId="298" />
  <row Id="330" PostId="324" Score="0" Text="+1 for the empty key." CreationDate="2019-09-27T20:01:03.096" UserId="299" />
  <row Id="331" PostId="324" Score="0" Text="This fails if the value is empty." CreationDate="2019-09-27T21:04:13.868" UserId="178" />
  <row Id="332" PostId="327" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2019-10-05T19:10:32.170" UserId="167" />
  <row Id="333" PostId="327" Score="3" Text="Which version of hadoop is this?" CreationDate="2019-10-05T21:04:54.886" UserId="122" />
  <row Id="334" PostId="327" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-10-05T21:14:25.554" UserId="273" />
  <row Id="335" PostId="329" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-10-06T01:06:55.780" UserId="57" />
  <row Id="336" PostId="329" Score="0" Text="What do you mean by &quot;remote record&quot;? Which version of hadoop is this?" CreationDate="2019-10-06T01:19:17.972" UserId="303" />
  <row Id="337" PostId="329" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2019-10-06T01:37:51.481" UserId="167" />
  <row Id="338" PostId="329" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;skewed socket&quot;?" CreationDate="2019-10-06T01:54:33.023" UserId="193" />
  <row Id="339" PostId="329" Score="1" Text="+1 for the large key. Which version of hadoop is this?" CreationDate="2019-10-06T02:17:35.276" UserId="55" />
  <row Id="340" PostId="330" Score="0" Text="Which version of sql is this? +1 for the temporary file." CreationDate="2019-10-10T14:12:24.397" UserId="14" />
  <row Id="341" PostId="331" Score="0" Text="What do you mean by &quot;large filter&quot;?" CreationDate="2019-10-10T13:28:37.262" UserId="287" />
  <row Id="342" PostId="334" Score="1" Text="Which version of xml is this?" CreationDate="2019-10-14T16:58:20.612" UserId="168" />
  <row Id="343" PostId="336" Score="0" Text="Did you try to group the file? See [this article](https://en.wikipedia.org/wiki/C%2B%2B#History)." CreationDate="2019-10-19T09:49:46.885" UserId="133" />
  <row Id="344" PostId="336" Score="0" Text="+1 for the malformed file." CreationDate="2019-10-19T09:53:43.392" UserId="298" />
  <row Id="345" PostId="337" Score="0" Text="+1 for the large record. Which version of c++ is this?" CreationDate="2019-10-19T10:06:57.976" UserId="14" />
  <row Id="346" PostId="337" Score="1" Text="Thanks, that fixed it!" CreationDate="2019-10-19T10:25:34.985" UserId="304" />
  <row Id="347" PostId="337" Score="1" Text="Thanks, that fixed it! Did you try to split the query?" CreationDate="2019-10-19T14:41:50.431" UserId="14" />
  <row Id="348" PostId="337" Score="0" Text="What do you mean by &quot;large stream&quot;? Thanks, that fixed it!" CreationDate="2019-10-19T15:10:41.272" UserId="75" />
  <row Id="349" PostId="339" Score="0" Text="This fails if the schema is large." CreationDate="2019-10-22T19:24:39.879" UserId="173" />
  <row Id="350" PostId="339" Score="0" Text="Ça marche très bien 🎉" CreationDate="2019-10-22T19:31:29.329" UserId="19" />
  <row Id="351" PostId="339" Score="0" Text="如何合并两个表？" CreationDate="2019-10-22T20:36:37.608" UserId="305" />
  <row Id="352" PostId="345" Score="1" Text="Which version of memory is this?" CreationDate="2019-10-29T12:08:56.665" UserId="46" />
  <row Id="353" PostId="346" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-10-29T13:31:10.215" UserId="60" />
  <row Id="354" PostId="346" Score="0" Text="Ça marche très bien 🎉" CreationDate="2019-10-29T13:37:35.879" UserId="59" />
  <row Id="355" PostId="346" Score="0" Text="+1 for the empty value." CreationDate="2019-10-29T13:48:43.215" UserId="6" />
  <row Id="356" PostId="346" Score="0" Text="What do you mean by &quot;duplicate partition&quot;?" CreationDate="2019-10-29T14:08:15.484" UserId="297" />
  <row Id="357" PostId="347" Score="0" Text="Which version of memory is this? See [this article](https://en.wikipedia.org/wiki/Memory_paging#History)." CreationDate="2019-10-29T12:12:41.884" UserId="179" />
  <row Id="358" PostId="348" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-11-03T07:12:06.156" UserId="58" />
  <row Id="359" PostId="349" Score="0" Text="Which version of csv is this?" CreationDate="2019-11-03T07:35:03.538" UserId="11" />
  <row Id="360" PostId="353" Score="0" Text="This fails if the stream is compressed." CreationDate="2019-11-10T04:35:16.001" UserId="58" />
  <row Id="361" PostId="355" Score="0" Text="This fails if the value is temporary." CreationDate="2019-11-13T18:55:03.264" UserId="5" />
  <row Id="362" PostId="356" Score="1" Text="+1 for the nested record." CreationDate="2019-11-13T20:12:13.145" UserId="14" />
  <row Id="363" PostId="356" Score="0" Text="Which version of performance is this?" CreationDate="2019-11-13T20:21:08.638" UserId="14" />
  <row Id="364" PostId="356" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-11-13T20:25:19.489" UserId="313" />
  <row Id="365" PostId="356" Score="1" Text="Thanks, that fixed it! What do you mean by &quot;skewed archive&quot;?" CreationDate="2019-11-13T20:30:13.555" UserId="19" />
  <row Id="366" PostId="357" Score="1" Text="+1 for the temporary file. Did you try to shuffle the reducer?" CreationDate="2019-11-16T23:39:28.794" UserId="14" />
  <row Id="367" PostId="357" Score="1" Text="What do you mean by &quot;large column&quot;?" CreationDate="2019-11-17T00:22:10.906" UserId="14" />
  <row Id="368" PostId="358" Score="0" Text="Which version of graphs is this?" CreationDate="2019-11-17T00:45:45.223" UserId="303" />
  <row Id="369" PostId="358" Score="0" Text="This fails if the record is large. What do you mean by &quot;large column&quot;?" CreationDate="2019-11-17T01:21:59.139" UserId="297" />
  <row Id="370" PostId="360" Score="0" Text="This fails if the sample is large." CreationDate="2019-11-21T12:03:02.225" UserId="244" />
  <row Id="371" PostId="363" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2019-11-21T13:03:32.056" UserId="14" />
  <row Id="372" PostId="364" Score="1" Text="Did you try to compress the mapper?" CreationDate="2019-11-26T19:14:09.955" UserId="193" />
  <row Id="373" PostId="364" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-11-26T20:03:08.674" UserId="90" />
  <row Id="374" PostId="365" Score="0" Text="Which version of python is this? What do you mean by &quot;slow key&quot;?" CreationDate="2019-11-28T14:51:19.822" UserId="107" />
  <row Id="375" PostId="365" Score="1" Text="Which version of python is this? Did you try to sort the list?" CreationDate="2019-11-28T15:50:28.727" UserId="49" />
  <row Id="376" PostId="367" Score="0" Text="What do you mean by &quot;skewed file&quot;?" CreationDate="2019-11-28T15:02:22.908" UserId="54" />
  <row Id="377" PostId="368" Score="0" Text="Did you try to filter the mapper? Thanks, that fixed it!" CreationDate="2019-12-02T15:34:40.523" UserId="309" />
  <row Id="378" PostId="373" Score="0" Text="What do you mean by &quot;missing list&quot;? +1 for the large median." CreationDate="2019-12-05T18:28:04.902" UserId="19" />
  <row Id="379" PostId="374" Score="1" Text="What do you mean by &quot;nested buffer&quot;?" CreationDate="2019-12-05T21:45:23.843" UserId="80" />
  <row Id="380" PostId="376" Score="0" Text="Thanks, that fixed it! This fails if the buffer is skewed." CreationDate="2019-12-11T13:18:56.151" UserId="319" />
  <row Id="381" PostId="378" Score="1" Text="What do you mean by &quot;missing query&quot;?" CreationDate="2019-12-13T02:37:44.035" UserId="1" />
  <row Id="382" PostId="381" Score="0" Text="+1 for the skewed list." CreationDate="2019-12-21T15:06:13.120" UserId="32" />
  <row Id="383" PostId="381" Score="0" Text="Thanks, that fixed it! Did you try to group the worker?" CreationDate="2019-12-21T15:50:36.544" UserId="321" />
  <row Id="384" PostId="381" Score="0" Text="What do you mean by &quot;empty buffer&quot;?" CreationDate="2019-12-21T16:12:41.689" UserId="288" />
  <row Id="385" PostId="381" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-12-24T20:24:30.853" UserDisplayName="user222" />
  <row Id="386" PostId="382" Score="0" Text="Which version of sql is this?" CreationDate="2019-12-18T09:06:02.516" UserId="42" />
  <row Id="387" PostId="384" Score="0" Text="Which version of sampling is this?" CreationDate="2019-12-23T16:03:08.104" UserId="5" />
  <row Id="388" PostId="385" Score="0" Text="Did you try to read the archive? Did you try to count the job?" CreationDate="2019-12-23T18:14:42.122" UserId="14" />
  <row Id="389" PostId="385" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-12-23T18:21:27.640" UserId="14" />
  <row Id="390" PostId="385" Score="0" Text="Thanks, that fixed it! Which version of sampling is this?" CreationDate="2019-12-23T19:30:43.478" UserId="1" />
  <row Id="391" PostId="385" Score="0" Text="This fails if the column is large." CreationDate="2019-12-23T19:48:03.406" UserId="14" />
  <row Id="392" PostId="385" Score="0" Text="This fails if the file is duplicate. This fails if the list is duplicate." CreationDate="2019-12-23T19:50:53.469" UserId="80" />
  <row Id="393" PostId="388" Score="0" Text="Thanks, that fixed it!" CreationDate="2019-12-27T09:35:42.581" UserId="58" />
  <row Id="394" PostId="394" Score="1" Text="+1 for the nested file. +1 for the large table." CreationDate="2020-01-04T15:49:48.944" UserId="1" />
  <row Id="395" PostId="399" Score="0" Text="Did you try to sort the file? (It is explained at https://en.wikipedia.org/wiki/SQL.)" CreationDate="2020-01-12T13:34:06.151" UserId="14" />
  <row Id="396" PostId="404" Score="1" Text="Thanks, that fixed it!" CreationDate="2020-01-21T14:40:47.885" UserId="14" />
  <row Id="397" PostId="404" Score="0" Text="Which version of c++ is this?" CreationDate="2020-01-21T15:00:32.639" UserId="147" />
  <row Id="398" PostId="404" Score="0" Text="This fails if the file is large." CreationDate="2020-01-21T15:30:08.349" UserId="120" />
  <row Id="399" PostId="404" Score="0" Text="What do you mean by &quot;skewed header&quot;?" CreationDate="2020-01-21T15:34:52.517" UserId="115" />
  <row Id="400" PostId="404" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-01-21T15:38:33.374" UserId="14" />
  <row Id="401" PostId="407" Score="0" Text="Which version of python is this?" CreationDate="2020-01-24T16:03:18.711" UserId="1" />
  <row Id="402" PostId="411" Score="1" Text="Thanks, that fixed it!" CreationDate="2020-01-27T15:32:06.492" UserId="322" />
  <row Id="403" PostId="411" Score="0" Text="+1 for the sparse stream." CreationDate="2020-01-27T15:35:42.789" UserId="57" />
  <row Id="404" PostId="413" Score="0" Text="This fails if the worker is temporary." CreationDate="2020-02-03T20:41:23.676" UserId="5" />
  <row Id="405" PostId="413" Score="0" Text="Which version of python is this?" CreationDate="2020-02-03T21:58:50.521" UserId="32" />
  <row Id="406" PostId="417" Score="0" Text="+1 for the remote key. +1 for the large key." CreationDate="2020-02-04T15:29:33.832" UserId="1" />
  <row Id="407" PostId="417" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-02-04T16:14:47.153" UserId="14" />
  <row Id="408" PostId="417" Score="0" Text="Which version of sql is this?" CreationDate="2020-02-04T18:50:35.405" UserId="32" />
  <row Id="409" PostId="417" Score="0" Text="Which version of sql is this?" CreationDate="2020-02-04T18:58:39.798" UserId="48" />
  <row Id="410" PostId="417" Score="0" Text="Which version of sql is this?" CreationDate="2020-02-04T19:58:14.860" UserId="324" />
  <row Id="411" PostId="417" Score="0" Text="This fails if the record is empty." CreationDate="2020-02-04T20:01:44.190" UserId="206" />
  <row Id="412" PostId="417" Score="0" Text="Did you try to merge the histogram?" CreationDate="2020-02-05T11:23:32.021" UserId="326" />
  <row Id="413" PostId="418" Score="0" Text="Did you try to join the filter?" CreationDate="2020-02-15T06:50:01.425" UserId="1" />
  <row Id="414" PostId="419" Score="0" Text="This fails if the key is large." CreationDate="2020-02-09T14:16:46.338" UserId="14" />
  <row Id="415" PostId="419" Score="0" Text="This fails if the string is temporary." CreationDate="2020-02-09T17:12:05.354" UserId="14" />
  <row Id="416" PostId="420" Score="0" Text="+1 for the nested record. See [this article](http://en.wikipedia.org/wiki/MapReduce)." CreationDate="2020-02-11T13:14:02.157" UserId="14" />
  <row Id="417" PostId="420" Score="0" Text="Did you try to count the column?" CreationDate="2020-02-11T14:07:53.277" UserId="276" />
  <row Id="418" PostId="420" Score="0" Text="+1 for the missing combiner." CreationDate="2020-02-11T15:35:27.643" UserId="96" />
  <row Id="419" PostId="421" Score="2" Text="كيف أرتب ملفا كبيرا؟" CreationDate="2020-02-15T21:21:11.149" UserId="295" />
  <row Id="420" PostId="422" Score="0" Text="Did you try to filter the file?" CreationDate="2020-02-14T15:32:01.679" UserId="219" />
  <row Id="421" PostId="422" Score="1" Text="What do you mean by &quot;nested key&quot;? This fails if the value is malformed." CreationDate="2020-02-14T15:35:31.054" UserId="14" />
  <row Id="422" PostId="423" Score="0" Text="This fails if the file is small. +1 for the small parser." CreationDate="2020-02-14T15:48:48.952" UserId="5" />
  <row Id="423" PostId="423" Score="1" Text="Thanks, that fixed it!" CreationDate="2020-02-14T16:46:53.146" UserId="57" />
  <row Id="424" PostId="423" Score="0" Text="Thanks, that fixed it! +1 for the slow combiner." CreationDate="2020-02-14T18:07:22.840" UserId="309" />
  <row Id="425" PostId="423" Score="0" Text="What do you mean by &quot;malformed filter&quot;? This fails if the file is small." CreationDate="2020-02-15T06:37:19.711" UserId="327" />
  <row Id="426" PostId="425" Score="0" Text="Which version of java is this? Did you try to scan the list?" CreationDate="2020-02-17T18:09:45.732" UserId="192" />
  <row Id="427" PostId="426" Score="0" Text="Which version of csv is this?" CreationDate="2020-02-20T16:10:02.174" UserId="14" />
  <row Id="428" PostId="426" Score="0" Text="This fails if the bucket is large." CreationDate="2020-02-20T18:56:10.857" UserId="31" />
  <row Id="429" PostId="429" Score="0" Text="What do you mean by &quot;nested combiner&quot;? Thanks, that fixed it!" CreationDate="2020-02-24T08:44:07.709" UserId="22" />
  <row Id="430" PostId="432" Score="0" Text="Which version of spark is this? Which version of spark is this?" CreationDate="2020-02-28T09:12:53.251" UserId="11" />
  <row Id="431" PostId="434" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-03-02T16:28:15.129" UserId="5" />
  <row Id="432" PostId="434" Score="0" Text="Did you try to hash the mapper?" CreationDate="2020-03-02T18:37:34.866" UserId="14" />
  <row Id="433" PostId="434" Score="0" Text="+1 for the distinct partition. See [this article](https://en.wikipedia.org/wiki/XML)." CreationDate="2020-03-02T18:41:05.088" UserId="333" />
  <row Id="434" PostId="434" Score="0" Text="Did you try to parse the column?" CreationDate="2020-03-02T18:51:15.409" UserId="114" />
  <row Id="435" PostId="434" Score="4" Text="Which version of xml is this? Did you try to sort the file?" CreationDate="2020-03-02T18:59:08.835" UserId="14" />
  <row Id="436" PostId="434" Score="1" Text="What do you mean by &quot;remote combiner&quot;?" CreationDate="2020-03-02T20:40:07.767" UserId="334" />
  <row Id="437" PostId="435" Score="0" Text="What do you mean by &quot;skewed string&quot;? Did you try to scan the list?" CreationDate="2020-03-02T17:30:10.681" UserId="14" />
  <row Id="438" PostId="437" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;remote mapper&quot;?" CreationDate="2020-03-08T03:28:21.447" UserId="26" />
  <row Id="439" PostId="439" Score="0" Text="Did you try to sort the list?" CreationDate="2020-03-08T15:48:30.232" UserId="226" />
  <row Id="440" PostId="439" Score="0" Text="Which version of python is this? What do you mean by &quot;small record&quot;?" CreationDate="2020-03-08T15:51:30.815" UserId="57" />
  <row Id="441" PostId="439" Score="0" Text="+1 for the small string. +1 for the large worker." CreationDate="2020-03-08T18:09:20.111" UserId="95" />
  <row Id="442" PostId="440" Score="0" Text="Did you try to read the record?" CreationDate="2020-03-11T14:18:24.593" UserId="178" />
  <row Id="443" PostId="440" Score="0" Text="Which version of c# is this?" CreationDate="2020-03-11T15:04:10.350" UserId="41" />
  <row Id="444" PostId="440" Score="1" Text="Did you try to count the job?" CreationDate="2020-03-11T19:15:21.047" UserId="338" />
  <row Id="445" PostId="440" Score="0" Text="+1 for the large archive. This fails if the cache is sparse." CreationDate="2020-03-11T19:59:41.607" UserId="321" />
  <row Id="446" PostId="441" Score="0" Text="What do you mean by &quot;skewed sample&quot;? +1 for the empty sample." CreationDate="2020-03-12T14:06:04.234" UserId="14" />
  <row Id="447" PostId="442" Score="0" Text="+1 for the missing reducer." CreationDate="2020-03-12T23:56:39.471" UserId="70" />
  <row Id="448" PostId="442" Score="0" Text="This fails if the list is sparse." CreationDate="2020-03-13T00:02:13.438" UserId="20" />
  <row Id="449" PostId="442" Score="1" Text="+1 for the empty key." CreationDate="2020-03-13T01:12:38.572" UserId="82" />
  <row Id="450" PostId="443" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;slow file&quot;?" CreationDate="2020-03-16T02:38:45.665" UserId="339" />
  <row Id="451" PostId="444" Score="0" Text="Did you try to merge the file?" CreationDate="2020-03-15T12:08:11.762" UserId="14" />
  <row Id="452" PostId="444" Score="0" Text="Did you try to merge the string? What do you mean by &quot;skewed query&quot;?" CreationDate="2020-03-15T14:08:33.037" UserId="118" />
  <row Id="453" PostId="445" Score="0" Text="Which version of hashing is this?" CreationDate="2020-03-15T18:16:15.182" UserId="1" />
  <row Id="454" PostId="446" Score="0" Text="Thanks, that fixed it! See [this article](http://en.wikipedia.org/wiki/Reservoir_sampling)." CreationDate="2020-03-19T10:03:31.292" UserId="281" />
  <row Id="455" PostId="448" Score="0" Text="Which version of java is this? Thanks, that fixed it!" CreationDate="2020-03-21T21:11:24.891" UserId="247" />
  <row Id="456" PostId="449" Score="0" Text="Did you try to read the list? What do you mean by &quot;large split&quot;?" CreationDate="2020-03-21T21:18:21.017" UserId="14" />
  <row Id="457" PostId="453" Score="0" Text="This fails if the header is large." CreationDate="2020-03-25T14:00:04.165" UserId="14" />
  <row Id="458" PostId="454" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-03-28T12:47:33.020" UserId="327" />
  <row Id="459" PostId="454" Score="0" Text="This fails if the filter is compressed. +1 for the skewed table." CreationDate="2020-03-28T13:00:57.654" UserId="341" />
  <row Id="460" PostId="454" Score="0" Text="Did you try to split the table? See [this article](https://en.m.wikipedia.org/wiki/Variance)." CreationDate="2020-03-28T13:07:32.963" UserId="87" />
  <row Id="461" PostId="454" Score="0" Text="Did you try to shuffle the combiner? Thanks, that fixed it!" CreationDate="2020-03-28T13:16:46.107" UserId="41" />
  <row Id="462" PostId="454" Score="0" Text="What do you mean by &quot;large index&quot;?" CreationDate="2020-03-28T13:20:35.860" UserId="14" />
  <row Id="463" PostId="454" Score="1" Text="What do you mean by &quot;sorted file&quot;? Did you try to merge the job?" CreationDate="2020-03-28T13:36:42.040" UserId="223" />
  <row Id="464" PostId="454" Score="0" Text="What do you mean by &quot;nested sample&quot;?" CreationDate="2020-03-28T14:05:03.967" UserId="343" />
  <row Id="465" PostId="459" Score="0" Text="Did you try to parse the index? Thanks, that fixed it!" CreationDate="2020-04-02T16:59:37.410" UserId="344" />
  <row Id="466" PostId="460" Score="1" Text="What do you mean by &quot;large string&quot;?" CreationDate="2020-04-02T17:24:16.590" UserId="57" />
  <row Id="467" PostId="462" Score="0" Text="What do you mean by &quot;remote index&quot;?" CreationDate="2020-04-02T23:31:52.100" UserId="14" />
  <row Id="468" PostId="463" Score="0" Text="Did you try to cache the thread?" CreationDate="2020-04-09T07:22:16.235" UserId="31" />
  <row Id="469" PostId="463" Score="0" Text="Did you try to hash the record? Thanks, that fixed it!" CreationDate="2020-04-09T07:33:44.070" UserId="1" />
  <row Id="470" PostId="463" Score="0" Text="+1 for the large cache. Which version of sql is this?" CreationDate="2020-04-09T07:37:46.457" UserId="3" />
  <row Id="471" PostId="465" Score="1" Text="Как отсортировать большой файл?" CreationDate="2020-04-12T11:34:54.934" UserId="57" />
  <row Id="472" PostId="466" Score="1" Text="Did you try to count the file? This fails if the file is sparse." CreationDate="2020-04-12T20:23:46.448" UserId="118" />
  <row Id="473" PostId="467" Score="0" Text="What do you mean by &quot;slow file&quot;?" CreationDate="2020-04-13T19:06:28.115" UserId="55" />
  <row Id="474" PostId="473" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-04-22T13:41:07.809" UserId="256" />
  <row Id="475" PostId="473" Score="0" Text="What do you mean by &quot;sorted file&quot;?" CreationDate="2020-04-22T13:43:31.660" UserId="253" />
  <row Id="476" PostId="473" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-04-26T06:42:49.398" UserId="57" />
  <row Id="477" PostId="474" Score="0" Text="Which version of sql is this? Which version of sql is this?" CreationDate="2020-04-22T16:04:08.664" UserId="14" />
  <row Id="478" PostId="474" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-04-22T16:34:34.951" UserId="14" />
  <row Id="479" PostId="475" Score="1" Text="This fails if the thread is sparse. Which version of sql is this?" CreationDate="2020-04-22T14:14:10.563" UserId="3" />
  <row Id="480" PostId="475" Score="0" Text="Which version of sql is this? This fails if the job is sorted." CreationDate="2020-04-22T14:49:47.064" UserId="14" />
  <row Id="481" PostId="476" Score="3" Text="Did you try to count the key? This fails if the file is large." CreationDate="2020-04-26T08:24:20.259" UserId="26" />
  <row Id="482" PostId="476" Score="0" Text="Did you try to count the partition?" CreationDate="2020-04-26T08:29:55.544" UserId="57" />
  <row Id="483" PostId="476" Score="1" Text="This fails if the timestamp is slow." CreationDate="2020-04-26T09:44:54.671" UserId="16" />
  <row Id="484" PostId="476" Score="1" Text="+1 for the empty bucket." CreationDate="2020-04-26T10:29:35.460" UserId="88" />
  <row Id="485" PostId="478" Score="0" Text="Which version of bloom-filter is this?" CreationDate="2020-04-29T17:38:21.226" UserId="112" />
  <row Id="486" PostId="480" Score="0" Text="Which version of sql is this? What do you mean by &quot;large checksum&quot;?" CreationDate="2020-05-01T20:06:33.428" UserId="67" />
  <row Id="487" PostId="480" Score="0" Text="Did you try to cache the thread?" CreationDate="2020-05-01T20:09:41.575" UserId="24" />
  <row Id="488" PostId="481" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-05-01T22:50:07.932" UserId="247" />
  <row Id="489" PostId="481" Score="0" Text="This fails if the bucket is distinct." CreationDate="2020-05-02T03:31:27.562" UserId="161" />
  <row Id="490" PostId="485" Score="0" Text="Thanks, that fixed it! Did you try to sort the record?" CreationDate="2020-05-07T20:49:35.622" UserId="14" />
  <row Id="491" PostId="486" Score="1" Text="This fails if the parser is large. Which version of sql is this?" CreationDate="2020-05-08T00:47:18.214" UserId="14" />
  <row Id="492" PostId="486" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-05-08T00:50:16.406" UserId="14" />
  <row Id="493" PostId="486" Score="3" Text="What do you mean by &quot;nested sample&quot;?" CreationDate="2020-05-08T01:34:17.858" UserId="123" />
  <row Id="494" PostId="489" Score="0" Text="Did you try to compress the index? Which version of join is this?" CreationDate="2020-05-11T07:38:25.130" UserId="350" />
  <row Id="495" PostId="495" Score="0" Text="Thanks, that fixed it! See [this article](https://en.wikipedia.org/wiki/Variance)." CreationDate="2020-05-17T08:50:25.931" UserId="273" />
  <row Id="496" PostId="495" Score="1" Text="What do you mean by &quot;large table&quot;?" CreationDate="2020-05-17T08:53:24.452" UserId="252" />
  <row Id="497" PostId="495" Score="0" Text="Πώς μετρώ τις λέξεις;" CreationDate="2020-05-17T11:01:14.092" UserDisplayName="user163" />
  <row Id="498" PostId="496" Score="0" Text="+1 for the distinct stream." CreationDate="2020-05-19T13:41:29.541" UserId="202" />
  <row Id="499" PostId="498" Score="0" Text="Did you try to merge the timestamp? This fails if the file is large." CreationDate="2020-05-21T09:25:00.529" UserId="352" />
  <row Id="500" PostId="503" Score="0" Text="This fails if the counter is skewed." CreationDate="2020-05-29T22:19:01.135" UserId="26" />
  <row Id="501" PostId="505" Score="1" Text="+1 for the large record. (It is explained at https://en.wikipedia.org/wiki/XML.)" CreationDate="2020-05-29T23:00:21.709" UserId="197" />
  <row Id="502" PostId="507" Score="0" Text="Πώς μετρώ τις λέξεις;" CreationDate="2020-06-02T16:05:25.376" UserId="26" />
  <row Id="503" PostId="508" Score="0" Text="What do you mean by &quot;large record&quot;?" CreationDate="2020-06-02T11:29:09.470" UserId="344" />
  <row Id="504" PostId="511" Score="0" Text="Which version of sql is this?" CreationDate="2020-06-05T17:41:39.838" UserId="58" />
  <row Id="505" PostId="512" Score="0" Text="This fails if the bucket is slow." CreationDate="2020-06-05T17:41:28.455" UserId="202" />
  <row Id="506" PostId="516" Score="0" Text="+1 for the large table." CreationDate="2020-06-13T12:16:33.974" UserDisplayName="user320" />
  <row Id="507" PostId="516" Score="0" Text="What do you mean by &quot;large file&quot;? Which version of sql is this?" CreationDate="2020-06-13T12:19:50.164" UserId="14" />
  <row Id="508" PostId="523" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-06-18T19:29:31.653" UserDisplayName="user222" />
  <row Id="509" PostId="526" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-06-24T17:47:25.207" UserId="250" />
  <row Id="510" PostId="526" Score="0" Text="+1 for the distinct thread." CreationDate="2020-06-24T18:00:09.445" UserId="14" />
  <row Id="511" PostId="526" Score="0" Text="Did you try to compress the column? Which version of java is this?" CreationDate="2020-06-24T18:07:55.513" UserId="183" />
  <row Id="512" PostId="526" Score="0" Text="Thanks, that fixed it! This fails if the reducer is large." CreationDate="2020-06-24T18:18:50.979" UserId="287" />
  <row Id="513" PostId="526" Score="0" Text="Did you try to group the job?" CreationDate="2020-06-24T20:41:06.580" UserId="226" />
  <row Id="514" PostId="526" Score="0" Text="This fails if the combiner is large." CreationDate="2020-06-24T21:25:45.659" UserId="276" />
  <row Id="515" PostId="527" Score="0" Text="Which version of java is this? What do you mean by &quot;large record&quot;?" CreationDate="2020-06-24T18:58:58.606" UserId="202" />
  <row Id="516" PostId="528" Score="1" Text="+1 for the large job. (It is explained at https://en.wikipedia.org/wiki/Java_%28programming_language%29.)" CreationDate="2020-06-24T17:56:41.795" UserId="358" />
  <row Id="517" PostId="531" Score="0" Text="Did you try to sample the counter? What do you mean by &quot;small socket&quot;?" CreationDate="2020-06-30T19:19:47.914" UserId="58" />
  <row Id="518" PostId="538" Score="0" Text="Which version of python is this? Which version of python is this?" CreationDate="2020-07-11T19:13:21.701" UserId="40" />
  <row Id="519" PostId="538" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;temporary file&quot;?" CreationDate="2020-07-11T19:58:18.365" UserId="57" />
  <row Id="520" PostId="539" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2020-07-11T19:58:35.537" UserId="25" />
  <row Id="521" PostId="539" Score="0" Text="What do you mean by &quot;large list&quot;?" CreationDate="2020-07-11T20:06:30.897" UserId="362" />
  <row Id="522" PostId="539" Score="0" Text="Which version of python is this?" CreationDate="2020-07-11T23:35:31.528" UserId="174" />
  <row Id="523" PostId="540" Score="1" Text="Thanks, that fixed it!" CreationDate="2020-07-12T02:31:24.879" UserId="217" />
  <row Id="524" PostId="541" Score="0" Text="This fails if the job is large." CreationDate="2020-07-15T15:24:01.843" UserId="14" />
  <row Id="525" PostId="541" Score="0" Text="What do you mean by &quot;large key&quot;?" CreationDate="2020-07-15T16:12:20.848" UserId="14" />
  <row Id="526" PostId="542" Score="0" Text="Which version of java is this? Which version of java is this?" CreationDate="2020-07-15T15:47:55.545" UserId="142" />
  <row Id="527" PostId="545" Score="0" Text="Did you try to join the combiner? This fails if the table is nested." CreationDate="2020-07-19T10:27:48.652" UserId="260" />
  <row Id="528" PostId="545" Score="1" Text="Did you try to read the record? This fails if the worker is sparse." CreationDate="2020-07-19T11:18:58.840" UserId="287" />
  <row Id="529" PostId="545" Score="1" Text="Thanks, that fixed it!" CreationDate="2020-07-19T13:05:01.343" UserId="26" />
  <row Id="530" PostId="545" Score="0" Text="Ça marche très bien 🎉" CreationDate="2020-07-19T13:15:32.778" UserId="57" />
  <row Id="531" PostId="549" Score="0" Text="Did you try to compress the worker?" CreationDate="2020-07-26T18:14:04.102" UserId="202" />
  <row Id="532" PostId="551" Score="0" Text="+1 for the temporary histogram. (It is explained at https://en.wikipedia.org/wiki/Regular_expression.)" CreationDate="2020-07-27T23:15:34.167" UserId="362" />
  <row Id="533" PostId="551" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-07-28T00:44:20.344" UserId="339" />
  <row Id="534" PostId="551" Score="0" Text="This fails if the split is large. +1 for the sorted mapper." CreationDate="2020-07-28T00:53:17.834" UserId="122" />
  <row Id="535" PostId="551" Score="0" Text="+1 for the temporary histogram." CreationDate="2020-07-28T00:56:07.587" UserId="298" />
  <row Id="536" PostId="553" Score="0" Text="What do you mean by &quot;large job&quot;?" CreationDate="2020-07-31T12:57:36.966" UserId="281" />
  <row Id="537" PostId="553" Score="0" Text="What do you mean by &quot;large sample&quot;?" CreationDate="2020-07-31T13:33:48.723" UserId="258" />
  <row Id="538" PostId="553" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-07-31T13:36:27.201" UserId="14" />
  <row Id="539" PostId="553" Score="1" Text="+1 for the large sample." CreationDate="2020-07-31T13:38:38.316" UserId="315" />
  <row Id="540" PostId="553" Score="0" Text="Which version of sorting is this?" CreationDate="2020-07-31T14:06:33.324" UserId="303" />
  <row Id="541" PostId="553" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2020-07-31T14:13:12.166" UserId="124" />
  <row Id="542" PostId="553" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-07-31T14:30:41.031" UserId="41" />
  <row Id="543" PostId="555" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-07-31T13:23:48.569" UserId="14" />
  <row Id="544" PostId="557" Score="0" Text="Thanks, that fixed it! Did you try to read the key?" CreationDate="2020-08-06T20:36:48.837" UserId="41" />
  <row Id="545" PostId="557" Score="1" Text="This fails if the mapper is missing." CreationDate="2020-08-06T23:25:46.276" UserId="109" />
  <row Id="546" PostId="557" Score="1" Text="What do you mean by &quot;large record&quot;?" CreationDate="2020-08-06T23:36:04.763" UserId="31" />
  <row Id="547" PostId="557" Score="1" Text="Thanks, that fixed it!" CreationDate="2020-08-07T01:07:34.256" UserId="214" />
  <row Id="548" PostId="562" Score="1" Text="Which version of python is this?" CreationDate="2020-08-10T10:24:21.596" UserId="35" />
  <row Id="549" PostId="562" Score="2" Text="This fails if the filter is large. See [this article](http://en.wikipedia.org/wiki/Python_(programming_language))." CreationDate="2020-08-10T10:59:11.543" UserId="88" />
  <row Id="550" PostId="562" Score="2" Text="Which version of python is this?" CreationDate="2020-08-10T11:21:50.493" UserId="113" />
  <row Id="551" PostId="562" Score="1" Text="+1 for the empty bucket." CreationDate="2020-08-10T11:28:27.965" UserId="3" />
  <row Id="552" PostId="562" Score="0" Text="What do you mean by &quot;distinct mapper&quot;? +1 for the large worker." CreationDate="2020-08-10T11:45:37.290" UserId="14" />
  <row Id="553" PostId="563" Score="0" Text="Did you try to join the worker?" CreationDate="2020-08-10T10:35:58.718" UserId="260" />
  <row Id="554" PostId="563" Score="0" Text="What do you mean by &quot;large table&quot;?" CreationDate="2020-08-10T14:00:53.645" UserId="31" />
  <row Id="555" PostId="564" Score="0" Text="Did you try to compress the key?" CreationDate="2020-08-14T16:28:29.278" UserId="24" />
  <row Id="556" PostId="565" Score="0" Text="What do you mean by &quot;large table&quot;?" CreationDate="2020-08-14T16:21:46.586" UserId="82" />
  <row Id="557" PostId="565" Score="0" Text="This fails if the filter is duplicate." CreationDate="2020-08-14T17:40:00.136" UserId="41" />
  <row Id="558" PostId="565" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;skewed header&quot;?" CreationDate="2020-08-14T18:10:58.081" UserId="58" />
  <row Id="559" PostId="568" Score="0" Text="Thanks, that fixed it! +1 for the sparse bucket." CreationDate="2020-08-19T21:05:37.637" UserId="26" />
  <row Id="560" PostId="568" Score="0" Text="This fails if the record is nested. Did you try to sort the query?" CreationDate="2020-08-19T21:09:00.909" UserId="26" />
  <row Id="561" PostId="571" Score="0" Text="What do you mean by &quot;slow thread&quot;? Thanks, that fixed it!" CreationDate="2020-08-24T00:15:04.088" UserId="26" />
  <row Id="562" PostId="573" Score="0" Text="What do you mean by &quot;large index&quot;? This fails if the buffer is sparse." CreationDate="2020-08-24T04:41:01.043" UserId="14" />
  <row Id="563" PostId="573" Score="0" Text="This fails if the reducer is empty." CreationDate="2020-08-24T04:44:23.296" UserId="245" />
  <row Id="564" PostId="573" Score="0" Text="Which version of hadoop is this?" CreationDate="2020-08-24T05:38:49.054" UserId="157" />
  <row Id="565" PostId="573" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2020-08-24T06:40:48.931" UserId="26" />
  <row Id="566" PostId="575" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-08-27T15:43:33.161" UserId="349" />
  <row Id="567" PostId="578" Score="0" Text="Thanks, that fixed it! This fails if the string is slow." CreationDate="2020-08-29T19:11:21.479" UserId="164" />
  <row Id="568" PostId="579" Score="0" Text="+1 for the duplicate key. Did you try to read the archive?" CreationDate="2020-08-30T21:33:54.041" UserId="364" />
  <row Id="569" PostId="580" Score="3" Text="Did you try to partition the median? (It is explained at https://en.wikipedia.org/wiki/Computer_cluster.)" CreationDate="2020-09-11T00:23:40.999" UserId="373" />
  <row Id="570" PostId="581" Score="0" Text="Which version of bloom-filter is this?" CreationDate="2020-09-02T16:19:07.659" UserId="260" />
  <row Id="571" PostId="581" Score="0" Text="Did you try to sort the heap?" CreationDate="2020-09-02T16:25:45.128" UserId="32" />
  <row Id="572" PostId="583" Score="0" Text="Which version of join is this?" CreationDate="2020-09-05T18:39:37.840" UserId="55" />
  <row Id="573" PostId="583" Score="0" Text="This fails if the histogram is skewed." CreationDate="2020-09-05T18:46:26.556" UserId="376" />
  <row Id="574" PostId="587" Score="0" Text="What do you mean by &quot;small table&quot;? +1 for the malformed table." CreationDate="2020-09-09T00:56:23.480" UserId="359" />
  <row Id="575" PostId="588" Score="1" Text="Which version of regex is this?" CreationDate="2020-09-12T11:11:28.300" UserId="67" />
  <row Id="576" PostId="588" Score="0" Text="This fails if the sample is large. Did you try to count the file?" CreationDate="2020-09-12T11:16:36.199" UserId="157" />
  <row Id="577" PostId="590" Score="0" Text="What do you mean by &quot;sorted key&quot;?" CreationDate="2020-09-14T18:22:16.266" UserId="67" />
  <row Id="578" PostId="590" Score="0" Text="Which version of hadoop is this?" CreationDate="2020-09-14T18:53:39.747" UserId="157" />
  <row Id="579" PostId="594" Score="0" Text="Which version of java is this?" CreationDate="2020-09-20T10:11:39.301" UserId="361" />
  <row Id="580" PostId="594" Score="0" Text="This fails if the parser is temporary. What do you mean by &quot;sparse schema&quot;?" CreationDate="2020-09-20T10:57:52.265" UserId="14" />
  <row Id="581" PostId="595" Score="1" Text="+1 for the distinct column." CreationDate="2020-09-20T11:11:09.262" UserId="382" />
  <row Id="582" PostId="597" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-09-22T18:20:08.143" UserId="309" />
  <row Id="583" PostId="598" Score="1" Text="What do you mean by &quot;skewed socket&quot;?" CreationDate="2020-09-25T02:03:15.733" UserId="17" />
  <row Id="584" PostId="598" Score="0" Text="Thanks, that fixed it! Did you try to group the stream?" CreationDate="2020-09-25T02:14:08.036" UserId="14" />
  <row Id="585" PostId="599" Score="1" Text="What do you mean by &quot;sorted key&quot;?" CreationDate="2020-09-25T15:43:29.741" UserId="104" />
  <row Id="586" PostId="599" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-09-25T16:07:46.414" UserId="55" />
  <row Id="587" PostId="599" Score="0" Text="Did you try to filter the table?" CreationDate="2020-09-25T16:18:50.612" UserId="57" />
  <row Id="588" PostId="599" Score="1" Text="Did you try to group the socket? Which version of hadoop is this?" CreationDate="2020-09-25T16:32:23.655" UserId="269" />
  <row Id="589" PostId="603" Score="0" Text="Which version of sql is this? +1 for the remote index." CreationDate="2020-09-30T09:24:09.547" UserId="3" />
  <row Id="590" PostId="604" Score="0" Text="This fails if the filter is missing." CreationDate="2020-09-30T09:26:58.753" UserId="14" />
  <row Id="591" PostId="605" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-10-04T17:45:31.395" UserId="133" />
  <row Id="592" PostId="609" Score="0" Text="What do you mean by &quot;temporary file&quot;?" CreationDate="2020-10-08T10:37:15.187" UserId="104" />
  <row Id="593" PostId="610" Score="0" Text="+1 for the skewed histogram. Thanks, that fixed it!" CreationDate="2020-10-10T23:17:08.027" UserId="37" />
  <row Id="594" PostId="610" Score="1" Text="Did you try to count the job?" CreationDate="2020-10-11T00:27:00.128" UserDisplayName="user243" />
  <row Id="595" PostId="611" Score="3" Text="This fails if the bucket is empty." CreationDate="2020-10-11T00:01:04.421" UserId="281" />
  <row Id="596" PostId="613" Score="1" Text="Did you try to read the value?" CreationDate="2020-10-11T00:21:41.595" UserId="296" />
  <row Id="597" PostId="615" Score="0" Text="This fails if the parser is duplicate." CreationDate="2020-10-16T20:12:20.935" UserId="1" />
  <row Id="598" PostId="615" Score="0" Text="What do you mean by &quot;small thread&quot;?" CreationDate="2020-10-16T20:19:54.427" UserId="133" />
  <row Id="599" PostId="619" Score="2" Text="What do you mean by &quot;slow key&quot;? This fails if the stream is distinct." CreationDate="2020-10-20T10:00:28.756" UserId="14" />
  <row Id="600" PostId="622" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-10-22T13:58:15.108" UserId="341" />
  <row Id="601" PostId="626" Score="0" Text="+1 for the slow partition." CreationDate="2020-10-27T20:36:52.920" UserId="14" />
  <row Id="602" PostId="626" Score="0" Text="Did you try to filter the record?" CreationDate="2020-10-27T21:03:52.017" UserId="252" />
  <row Id="603" PostId="626" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-10-27T22:57:25.927" UserId="133" />
  <row Id="604" PostId="629" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-10-30T17:52:37.505" UserId="1" />
  <row Id="605" PostId="632" Score="0" Text="What do you mean by &quot;slow key&quot;?" CreationDate="2020-11-04T01:08:42.309" UserId="26" />
  <row Id="606" PostId="632" Score="0" Text="Did you try to group the file? Thanks, that fixed it!" CreationDate="2020-11-04T01:22:13.234" UserId="129" />
  <row Id="607" PostId="635" Score="2" Text="كيف أرتب ملفا كبيرا؟" CreationDate="2020-11-05T16:06:30.106" UserId="46" />
  <row Id="608" PostId="640" Score="1" Text="This fails if the partition is sorted." CreationDate="2020-11-14T10:19:22.766" UserId="14" />
  <row Id="609" PostId="645" Score="0" Text="Thanks, that fixed it! +1 for the large filter." CreationDate="2020-11-18T22:03:40.220" UserId="14" />
  <row Id="610" PostId="645" Score="0" Text="Which version of bloom-filter is this? See [this article](https://en.wikipedia.org/wiki/Bloom_filter#History)." CreationDate="2020-11-18T22:17:35.286" UserId="102" />
  <row Id="611" PostId="645" Score="0" Text="This fails if the cache is sorted. +1 for the nested column." CreationDate="2020-11-18T22:46:18.302" UserId="313" />
  <row Id="612" PostId="645" Score="2" Text="+1 for the missing heap." CreationDate="2020-11-19T00:34:03.978" UserId="214" />
  <row Id="613" PostId="647" Score="0" Text="Thanks, that fixed it! Which version of java is this?" CreationDate="2020-11-22T14:07:50.321" UserId="145" />
  <row Id="614" PostId="652" Score="0" Text="Which version of sql is this?" CreationDate="2020-11-27T19:13:37.997" UserDisplayName="user294" />
  <row Id="615" PostId="652" Score="1" Text="Did you try to sort the heap? This fails if the file is small." CreationDate="2020-11-27T19:20:01.426" UserId="149" />
  <row Id="616" PostId="652" Score="0" Text="This fails if the file is sorted." CreationDate="2020-11-27T19:36:44.219" UserDisplayName="user389" />
  <row Id="617" PostId="652" Score="0" Text="Did you try to split the table?" CreationDate="2020-11-27T21:31:14.492" UserId="14" />
  <row Id="618" PostId="652" Score="0" Text="This fails if the reducer is sparse. Thanks, that fixed it!" CreationDate="2020-11-27T22:07:51.754" UserId="6" />
  <row Id="619" PostId="654" Score="0" Text="如何合并两个表？" CreationDate="2020-11-30T17:09:00.059" UserId="245" />
  <row Id="620" PostId="654" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;large timestamp&quot;?" CreationDate="2020-11-30T17:18:03.496" UserId="390" />
  <row Id="621" PostId="655" Score="0" Text="Which version of memory is this?" CreationDate="2020-11-30T23:31:58.366" UserId="57" />
  <row Id="622" PostId="655" Score="0" Text="+1 for the missing header. See [this article](https://en.wikipedia.org/wiki/Memory_paging)." CreationDate="2020-12-01T00:12:15.344" UserId="48" />
  <row Id="623" PostId="655" Score="1" Text="+1 for the small query. Which version of memory is this?" CreationDate="2020-12-01T00:19:16.358" UserId="129" />
  <row Id="624" PostId="655" Score="0" Text="Did you try to join the query?" CreationDate="2020-12-01T01:38:48.290" UserId="336" />
  <row Id="625" PostId="655" Score="1" Text="This fails if the thread is nested." CreationDate="2020-12-01T02:01:34.463" UserId="48" />
  <row Id="626" PostId="656" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-12-02T04:53:50.341" UserId="67" />
  <row Id="627" PostId="656" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-12-02T06:01:11.783" UserId="327" />
  <row Id="628" PostId="656" Score="0" Text="This fails if the value is malformed." CreationDate="2020-12-02T07:25:09.972" UserId="362" />
  <row Id="629" PostId="657" Score="1" Text="Which version of mapreduce is this?" CreationDate="2020-12-02T08:40:11.387" UserDisplayName="user243" />
  <row Id="630" PostId="658" Score="0" Text="+1 for the slow reducer." CreationDate="2020-12-02T14:23:04.726" UserId="30" />
  <row Id="631" PostId="658" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-12-02T14:40:38.889" UserId="3" />
  <row Id="632" PostId="659" Score="0" Text="كيف أرتب ملفا كبيرا؟" CreationDate="2020-12-06T07:53:03.611" UserId="102" />
  <row Id="633" PostId="661" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;large file&quot;?" CreationDate="2020-12-09T10:25:55.983" UserId="28" />
  <row Id="634" PostId="662" Score="0" Text="This fails if the partition is nested. +1 for the sorted bucket." CreationDate="2020-12-09T10:21:57.171" UserId="289" />
  <row Id="635" PostId="662" Score="1" Text="+1 for the sorted thread." CreationDate="2020-12-09T10:37:16.906" UserId="333" />
  <row Id="636" PostId="666" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-12-16T00:33:19.812" UserId="14" />
  <row Id="637" PostId="667" Score="0" Text="Did you try to read the schema?" CreationDate="2020-12-15T23:42:37.864" UserId="297" />
  <row Id="638" PostId="667" Score="0" Text="Did you try to read the file?" CreationDate="2020-12-15T23:48:26.980" UserId="110" />
  <row Id="639" PostId="667" Score="0" Text="Did you try to read the partition?" CreationDate="2020-12-16T00:16:01.101" UserId="5" />
  <row Id="640" PostId="667" Score="1" Text="Did you try to read the partition?" CreationDate="2020-12-16T00:31:58.761" UserId="14" />
  <row Id="641" PostId="667" Score="0" Text="Did you try to group the timestamp?" CreationDate="2020-12-16T00:36:12.275" UserId="14" />
  <row Id="642" PostId="667" Score="0" Text="Thanks, that fixed it! This fails if the split is nested." CreationDate="2020-12-16T00:41:23.001" UserId="14" />
  <row Id="643" PostId="668" Score="0" Text="Did you try to read the key? Thanks, that fixed it!" CreationDate="2020-12-18T07:27:16.379" UserId="96" />
  <row Id="644" PostId="671" Score="0" Text="Did you try to shuffle the index?" CreationDate="2020-12-21T10:03:02.224" UserId="14" />
  <row Id="645" PostId="673" Score="0" Text="What do you mean by &quot;distinct job&quot;?" CreationDate="2020-12-24T12:42:24.495" UserId="34" />
  <row Id="646" PostId="675" Score="0" Text="+1 for the distinct value." CreationDate="2020-12-27T21:19:54.076" UserId="47" />
  <row Id="647" PostId="675" Score="0" Text="Did you try to cache the file?" CreationDate="2020-12-27T21:36:54.517" UserId="57" />
  <row Id="648" PostId="675" Score="0" Text="Which version of regex is this?" CreationDate="2020-12-27T22:38:51.013" UserId="391" />
  <row Id="649" PostId="678" Score="1" Text="What do you mean by &quot;missing job&quot;? See [this article](https://en.m.wikipedia.org/wiki/JSON)." CreationDate="2020-12-29T14:30:41.752" UserId="14" />
  <row Id="650" PostId="679" Score="0" Text="Thanks, that fixed it!" CreationDate="2020-12-29T14:06:59.619" UserId="19" />
  <row Id="651" PostId="679" Score="1" Text="Which version of json is this?" CreationDate="2020-12-29T15:34:00.689" UserId="14" />
  <row Id="652" PostId="682" Score="0" Text="+1 for the compressed key. Did you try to read the record?" CreationDate="2021-01-03T12:57:14.627" UserId="14" />
  <row Id="653" PostId="682" Score="0" Text="Did you try to sample the file? Thanks, that fixed it!" CreationDate="2021-01-03T13:19:01.857" UserId="55" />
  <row Id="654" PostId="685" Score="0" Text="This fails if the file is slow." CreationDate="2021-01-06T11:16:12.892" UserId="14" />
  <row Id="655" PostId="686" Score="0" Text="Which version of graphs is this?" CreationDate="2021-01-06T14:16:48.167" UserId="393" />
  <row Id="656" PostId="687" Score="0" Text="Which version of graphs is this?" CreationDate="2021-01-06T15:26:21.855" UserId="81" />
  <row Id="657" PostId="690" Score="1" Text="+1 for the sparse counter." CreationDate="2021-01-11T21:01:51.073" UserId="14" />
  <row Id="658" PostId="691" Score="0" Text="This fails if the worker is empty." CreationDate="2021-01-13T06:21:16.338" UserId="396" />
  <row Id="659" PostId="692" Score="1" Text="Which version of c++ is this?" CreationDate="2021-01-13T06:02:09.471" UserId="106" />
  <row Id="660" PostId="693" Score="0" Text="Did you try to merge the reducer?" CreationDate="2021-01-13T06:08:07.499" UserId="14" />
  <row Id="661" PostId="696" Score="0" Text="Did you try to read the combiner?" CreationDate="2021-01-18T21:18:24.415" UserId="14" />
  <row Id="662" PostId="697" Score="0" Text="Which version of memory is this? Which version of memory is this?" CreationDate="2021-01-18T22:06:34.198" UserId="228" />
  <row Id="663" PostId="697" Score="0" Text="+1 for the slow value." CreationDate="2021-01-18T22:31:26.027" UserId="14" />
  <row Id="664" PostId="697" Score="2" Text="Which version of memory is this?" CreationDate="2021-01-18T23:33:54.340" UserId="14" />
  <row Id="665" PostId="698" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-01-18T21:58:19.916" UserId="67" />
  <row Id="666" PostId="698" Score="0" Text="+1 for the temporary record." CreationDate="2021-01-18T22:17:42.194" UserId="145" />
  <row Id="667" PostId="698" Score="0" Text="This fails if the combiner is large. This fails if the heap is sorted." CreationDate="2021-01-18T23:57:40.595" UserId="14" />
  <row Id="668" PostId="702" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2021-01-23T07:56:34.684" UserId="133" />
  <row Id="669" PostId="706" Score="0" Text="如何合并两个表？" CreationDate="2021-01-27T13:20:00.272" UserId="86" />
  <row Id="670" PostId="706" Score="0" Text="+1 for the large index." CreationDate="2021-01-27T13:28:01.922" UserId="1" />
  <row Id="671" PostId="706" Score="0" Text="+1 for the remote file." CreationDate="2021-01-28T22:47:09.297" UserId="14" />
  <row Id="672" PostId="708" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;large string&quot;?" CreationDate="2021-02-01T11:51:19.673" UserId="17" />
  <row Id="673" PostId="708" Score="2" Text="What do you mean by &quot;large file&quot;?" CreationDate="2021-02-01T12:48:58.996" UserId="362" />
  <row Id="674" PostId="708" Score="1" Text="Which version of c# is this? Thanks, that fixed it!" CreationDate="2021-02-01T13:21:50.286" UserId="398" />
  <row Id="675" PostId="708" Score="0" Text="What do you mean by &quot;large key&quot;?" CreationDate="2021-02-01T13:48:54.026" UserId="145" />
  <row Id="676" PostId="709" Score="0" Text="This fails if the record is empty. See [this article](https://en.wikipedia.org/wiki/C_Sharp_(programming_language))." CreationDate="2021-02-01T12:50:40.444" UserId="379" />
  <row Id="677" PostId="709" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-02-01T13:01:52.828" UserDisplayName="user400" />
  <row Id="678" PostId="709" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2021-02-01T15:02:40.649" UserId="365" />
  <row Id="679" PostId="711" Score="1" Text="+1 for the missing key." CreationDate="2021-02-05T10:19:36.418" UserId="1" />
  <row Id="680" PostId="712" Score="0" Text="+1 for the remote value. This fails if the file is skewed." CreationDate="2021-02-05T12:38:38.800" UserId="14" />
  <row Id="681" PostId="712" Score="0" Text="Did you try to scan the cache? This fails if the file is remote." CreationDate="2021-02-05T12:43:14.624" UserId="265" />
  <row Id="682" PostId="713" Score="0" Text="Which version of performance is this? +1 for the temporary index." CreationDate="2021-02-05T11:22:48.834" UserId="362" />
  <row Id="683" PostId="713" Score="0" Text="Which version of performance is this? +1 for the malformed timestamp." CreationDate="2021-02-05T12:06:07.652" UserId="5" />
  <row Id="684" PostId="715" Score="0" Text="What do you mean by &quot;nested query&quot;?" CreationDate="2021-02-09T12:21:03.250" UserId="313" />
  <row Id="685" PostId="715" Score="0" Text="+1 for the large bucket. Did you try to validate the file?" CreationDate="2021-02-09T13:56:59.302" UserId="112" />
  <row Id="686" PostId="715" Score="0" Text="Which version of sql is this?" CreationDate="2021-02-09T14:02:42.525" UserId="120" />
  <row Id="687" PostId="715" Score="0" Text="Did you try to split the table?" CreationDate="2021-02-09T16:54:11.507" UserId="26" />
  <row Id="688" PostId="715" Score="0" Text="+1 for the large thread." CreationDate="2021-02-09T17:10:20.498" UserId="14" />
  <row Id="689" PostId="715" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2021-02-09T17:20:22.457" UserId="31" />
  <row Id="690" PostId="715" Score="0" Text="+1 for the large cache." CreationDate="2021-02-09T22:55:39.553" UserId="202" />
  <row Id="691" PostId="715" Score="0" Text="This fails if the table is slow." CreationDate="2021-02-09T23:28:46.311" UserId="41" />
  <row Id="692" PostId="715" Score="0" Text="Did you try to stream the archive?" CreationDate="2021-02-09T23:40:51.459" UserId="57" />
  <row Id="693" PostId="717" Score="0" Text="+1 for the empty bucket." CreationDate="2021-02-13T19:23:00.924" UserId="58" />
  <row Id="694" PostId="721" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;skewed archive&quot;?" CreationDate="2021-02-15T13:17:43.729" UserId="1" />
  <row Id="695" PostId="721" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-02-15T14:37:56.671" UserId="21" />
  <row Id="696" PostId="723" Score="1" Text="Which version of python is this? Which version of python is this?" CreationDate="2021-02-19T14:39:54.932" UserId="335" />
  <row Id="697" PostId="723" Score="1" Text="This fails if the file is large. Did you try to join the filter?" CreationDate="2021-02-19T15:03:42.115" UserId="133" />
  <row Id="698" PostId="725" Score="0" Text="What do you mean by &quot;compressed reducer&quot;?" CreationDate="2021-02-21T04:41:26.441" UserId="86" />
  <row Id="699" PostId="726" Score="0" Text="Did you try to merge the combiner? What do you mean by &quot;small key&quot;?" CreationDate="2021-02-21T04:23:51.952" UserId="340" />
  <row Id="700" PostId="727" Score="1" Text="Did you try to read the file?" CreationDate="2021-02-25T00:17:52.903" UserId="110" />
  <row Id="701" PostId="731" Score="0" Text="This fails if the index is remote." CreationDate="2021-02-28T17:02:11.213" UserId="14" />
  <row Id="702" PostId="732" Score="0" Text="+1 for the skewed record." CreationDate="2021-02-28T19:06:44.620" UserId="14" />
  <row Id="703" PostId="734" Score="0" Text="What do you mean by &quot;empty value&quot;? Which version of sampling is this?" CreationDate="2021-03-07T14:48:53.850" UserId="57" />
  <row Id="704" PostId="734" Score="2" Text="Thanks, that fixed it!" CreationDate="2021-03-07T15:02:23.765" UserId="403" />
  <row Id="705" PostId="734" Score="0" Text="This fails if the key is large. What do you mean by &quot;large bucket&quot;?" CreationDate="2021-03-07T15:06:42.516" UserId="17" />
  <row Id="706" PostId="736" Score="0" Text="Which version of c++ is this?" CreationDate="2021-03-07T09:55:15.711" UserId="199" />
  <row Id="707" PostId="736" Score="0" Text="+1 for the slow record. This fails if the file is slow." CreationDate="2021-03-07T10:09:12.755" UserId="321" />
  <row Id="708" PostId="737" Score="2" Text="+1 for the sorted job. What do you mean by &quot;skewed split&quot;?" CreationDate="2021-03-07T10:38:06.323" UserId="14" />
  <row Id="709" PostId="738" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-03-10T04:42:55.179" UserId="285" />
  <row Id="710" PostId="738" Score="0" Text="Which version of join is this?" CreationDate="2021-03-10T04:52:33.204" UserId="31" />
  <row Id="711" PostId="739" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-03-10T09:18:42.641" UserId="52" />
  <row Id="712" PostId="739" Score="0" Text="What do you mean by &quot;empty index&quot;?" CreationDate="2021-03-10T09:25:05.826" UserId="184" />
  <row Id="713" PostId="742" Score="0" Text="Which version of c# is this?" CreationDate="2021-03-12T09:50:10.270" UserId="42" />
  <row Id="714" PostId="743" Score="0" Text="This fails if the file is large." CreationDate="2021-03-17T09:34:03.051" UserId="115" />
  <row Id="715" PostId="743" Score="0" Text="Did you try to read the reducer?" CreationDate="2021-03-17T09:41:58.726" UserId="404" />
  <row Id="716" PostId="748" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;duplicate file&quot;?" CreationDate="2021-03-21T16:05:48.763" UserId="343" />
  <row Id="717" PostId="748" Score="0" Text="This fails if the filter is large." CreationDate="2021-03-21T16:15:40.496" UserId="37" />
  <row Id="718" PostId="748" Score="1" Text="Did you try to encode the cache? Thanks, that fixed it!" CreationDate="2021-03-21T16:18:37.985" UserId="345" />
  <row Id="719" PostId="750" Score="0" Text="Which version of c# is this? See [this article](https://en.wikipedia.org/wiki/C_Sharp_%28programming_language%29)." CreationDate="2021-03-21T20:25:19.908" UserId="347" />
  <row Id="720" PostId="752" Score="1" Text="Thanks, that fixed it!" CreationDate="2021-03-26T17:44:39.039" UserId="37" />
  <row Id="721" PostId="752" Score="0" Text="Which version of json is this? See [this article](https://en.wikipedia.org/wiki/JSON)." CreationDate="2021-03-26T17:51:37.050" UserId="115" />
  <row Id="722" PostId="752" Score="0" Text="Thanks, that fixed it! See [this article](http://en.wikipedia.org/wiki/JSON)." CreationDate="2021-03-26T17:56:10.273" UserId="1" />
  <row Id="723" PostId="752" Score="0" Text="Thanks, that fixed it! See [this article](http://en.wikipedia.org/wiki/JSON)." CreationDate="2021-03-26T18:08:32.331" UserId="1" />
  <row Id="724" PostId="752" Score="0" Text="Did you try to read the column?" CreationDate="2021-03-26T18:18:50.488" UserId="90" />
  <row Id="725" PostId="756" Score="0" Text="+1 for the malformed record. What do you mean by &quot;large reducer&quot;?" CreationDate="2021-03-31T14:05:53.776" UserId="67" />
  <row Id="726" PostId="756" Score="3" Text="This fails if the key is nested." CreationDate="2021-03-31T14:43:07.662" UserId="41" />
  <row Id="727" PostId="756" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-03-31T14:47:15.130" UserId="37" />
  <row Id="728" PostId="758" Score="0" Text="+1 for the large file. What do you mean by &quot;large buffer&quot;?" CreationDate="2021-04-01T21:40:00.611" UserId="14" />
  <row Id="729" PostId="759" Score="1" Text="Thanks, that fixed it! See [this article](https://en.m.wikipedia.org/wiki/Variance)." CreationDate="2021-04-01T22:01:08.941" UserId="86" />
  <row Id="730" PostId="760" Score="0" Text="Thanks, that fixed it! Which version of statistics is this?" CreationDate="2021-04-01T23:25:44.158" UserId="31" />
  <row Id="731" PostId="760" Score="1" Text="Thanks, that fixed it!" CreationDate="2021-04-01T23:54:22.786" UserId="30" />
  <row Id="732" PostId="761" Score="0" Text="Did you try to merge the file?" CreationDate="2021-04-02T08:03:10.714" UserId="57" />
  <row Id="733" PostId="761" Score="1" Text="Which version of statistics is this?" CreationDate="2021-04-02T08:17:12.558" UserId="197" />
  <row Id="734" PostId="761" Score="0" Text="Did you try to read the reducer?" CreationDate="2021-04-02T08:43:18.396" UserId="403" />
  <row Id="735" PostId="763" Score="0" Text="What do you mean by &quot;large stream&quot;? This fails if the thread is skewed." CreationDate="2021-04-07T22:16:34.868" UserId="41" />
  <row Id="736" PostId="765" Score="0" Text="Did you try to read the list?" CreationDate="2021-04-07T22:09:54.187" UserId="57" />
  <row Id="737" PostId="765" Score="1" Text="+1 for the temporary file." CreationDate="2021-04-07T22:39:17.807" UserId="143" />
  <row Id="738" PostId="765" Score="0" Text="Did you try to read the job?" CreationDate="2021-04-08T00:28:17.080" UserId="287" />
  <row Id="739" PostId="765" Score="0" Text="+1 for the temporary value. Did you try to cache the socket?" CreationDate="2021-04-08T00:36:30.118" UserId="408" />
  <row Id="740" PostId="765" Score="0" Text="+1 for the remote key." CreationDate="2021-04-08T00:40:38.545" UserId="153" />
  <row Id="741" PostId="765" Score="0" Text="+1 for the sorted table." CreationDate="2021-04-08T01:17:24.264" UserId="26" />
  <row Id="742" PostId="765" Score="0" Text="如何合并两个表？" CreationDate="2021-04-08T01:20:29.283" UserId="14" />
  <row Id="743" PostId="765" Score="0" Text="Which version of sql is this?" CreationDate="2021-04-08T01:22:43.754" UserId="57" />
  <row Id="744" PostId="765" Score="0" Text="What do you mean by &quot;sorted column&quot;?" CreationDate="2021-04-08T02:16:17.466" UserDisplayName="user366" />
  <row Id="745" PostId="765" Score="0" Text="This fails if the table is slow." CreationDate="2021-04-08T02:21:22.520" UserId="14" />
  <row Id="746" PostId="765" Score="0" Text="This fails if the combiner is nested." CreationDate="2021-04-08T03:26:32.899" UserId="3" />
  <row Id="747" PostId="765" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-04-08T03:48:29.353" UserId="1" />
  <row Id="748" PostId="765" Score="2" Text="Did you try to read the list? +1 for the remote index." CreationDate="2021-04-08T04:10:28.128" UserId="1" />
  <row Id="749" PostId="774" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-04-17T15:57:18.078" UserId="178" />
  <row Id="750" PostId="774" Score="0" Text="This fails if the file is compressed. +1 for the missing file." CreationDate="2021-04-17T16:14:21.879" UserId="59" />
  <row Id="751" PostId="774" Score="0" Text="Thanks, that fixed it! Did you try to stream the partition?" CreationDate="2021-04-17T16:36:45.839" UserId="364" />
  <row Id="752" PostId="779" Score="1" Text="Как отсортировать большой файл?" CreationDate="2021-04-23T15:32:18.729" UserId="183" />
  <row Id="753" PostId="779" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-04-23T15:47:45.441" UserId="14" />
  <row Id="754" PostId="783" Score="0" Text="This fails if the index is temporary." CreationDate="2021-04-30T20:42:22.322" UserId="183" />
  <row Id="755" PostId="788" Score="0" Text="Which version of csv is this?" CreationDate="2021-05-05T14:29:28.512" UserId="47" />
  <row Id="756" PostId="789" Score="0" Text="What do you mean by &quot;empty cache&quot;?" CreationDate="2021-05-08T09:41:37.516" UserId="416" />
  <row Id="757" PostId="790" Score="0" Text="Which version of java is this?" CreationDate="2021-05-08T06:41:32.597" UserId="3" />
  <row Id="758" PostId="791" Score="1" Text="This fails if the value is nested. Did you try to count the file?" CreationDate="2021-05-10T21:36:24.765" UserId="143" />
  <row Id="759" PostId="792" Score="0" Text="This fails if the buffer is large. +1 for the empty schema." CreationDate="2021-05-11T06:19:07.146" UserId="14" />
  <row Id="760" PostId="792" Score="0" Text="This fails if the record is large. See [this article](https://en.wikipedia.org/wiki/MapReduce#History)." CreationDate="2021-05-11T07:29:57.022" UserId="178" />
  <row Id="761" PostId="792" Score="0" Text="What do you mean by &quot;sparse thread&quot;?" CreationDate="2021-05-11T07:56:05.513" UserId="41" />
  <row Id="762" PostId="793" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-05-12T09:03:11.984" UserId="324" />
  <row Id="763" PostId="793" Score="0" Text="What do you mean by &quot;nested key&quot;?" CreationDate="2021-05-12T10:31:34.734" UserId="1" />
  <row Id="764" PostId="795" Score="0" Text="+1 for the large file. What do you mean by &quot;remote value&quot;?" CreationDate="2021-05-14T15:10:51.324" UserId="240" />
  <row Id="765" PostId="796" Score="0" Text="Which version of hadoop is this? This fails if the table is sorted." CreationDate="2021-05-15T11:14:47.321" UserId="253" />
  <row Id="766" PostId="796" Score="0" Text="What do you mean by &quot;slow key&quot;?" CreationDate="2021-05-15T14:10:13.439" UserId="417" />
  <row Id="767" PostId="796" Score="0" Text="Thanks, that fixed it! This fails if the heap is sparse." CreationDate="2021-05-15T14:16:03.757" UserId="319" />
  <row Id="768" PostId="798" Score="1" Text="+1 for the empty partition. What do you mean by &quot;skewed job&quot;?" CreationDate="2021-05-17T14:23:36.602" UserId="418" />
  <row Id="769" PostId="800" Score="0" Text="This fails if the table is large." CreationDate="2021-05-17T21:05:29.926" UserId="46" />
  <row Id="770" PostId="800" Score="0" Text="Which version of unicode is this?" CreationDate="2021-05-17T21:12:52.411" UserId="14" />
  <row Id="771" PostId="801" Score="0" Text="What do you mean by &quot;missing counter&quot;?" CreationDate="2021-05-21T02:52:27.360" UserId="14" />
  <row Id="772" PostId="802" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2021-05-21T03:26:51.900" UserId="419" />
  <row Id="773" PostId="803" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-05-21T05:15:58.889" UserId="183" />
  <row Id="774" PostId="805" Score="1" Text="Thanks, that fixed it!" CreationDate="2021-05-26T14:24:12.594" UserId="31" />
  <row Id="775" PostId="807" Score="0" Text="Which version of python is this?" CreationDate="2021-05-28T14:07:18.607" UserId="62" />
  <row Id="776" PostId="807" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2021-05-28T15:14:53.059" UserId="347" />
  <row Id="777" PostId="808" Score="1" Text="What do you mean by &quot;compressed cache&quot;?" CreationDate="2021-05-28T14:35:08.904" UserId="67" />
  <row Id="778" PostId="808" Score="0" Text="Which version of python is this? See [this article](https://en.wikipedia.org/wiki/Python_(programming_language)#History)." CreationDate="2021-05-28T18:30:06.757" UserId="420" />
  <row Id="779" PostId="808" Score="0" Text="Did you try to join the worker?" CreationDate="2021-05-28T18:50:17.425" UserId="289" />
  <row Id="780" PostId="808" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-05-28T19:34:23.631" UserId="421" />
  <row Id="781" PostId="809" Score="0" Text="+1 for the missing file. Thanks, that fixed it!" CreationDate="2021-05-31T19:08:02.247" UserId="57" />
  <row Id="782" PostId="811" Score="1" Text="+1 for the compressed key." CreationDate="2021-06-02T00:41:48.295" UserId="86" />
  <row Id="783" PostId="814" Score="0" Text="Which version of mapreduce is this?" CreationDate="2021-06-03T23:23:09.631" UserId="14" />
  <row Id="784" PostId="814" Score="0" Text="+1 for the empty sample. Thanks, that fixed it!" CreationDate="2021-06-04T11:46:51.614" UserId="202" />
  <row Id="785" PostId="814" Score="0" Text="Ça marche très bien 🎉" CreationDate="2021-06-04T11:59:21.934" UserId="102" />
  <row Id="786" PostId="814" Score="0" Text="+1 for the missing key." CreationDate="2021-06-04T14:17:29.314" UserId="59" />
  <row Id="787" PostId="814" Score="0" Text="Как отсортировать большой файл?" CreationDate="2021-06-04T14:39:32.896" UserId="70" />
  <row Id="788" PostId="814" Score="1" Text="This fails if the timestamp is sorted. Did you try to count the iterator?" CreationDate="2021-06-04T14:54:12.123" UserId="3" />
  <row Id="789" PostId="814" Score="1" Text="This fails if the filter is large. Which version of mapreduce is this?" CreationDate="2021-06-04T16:39:32.853" UserId="289" />
  <row Id="790" PostId="814" Score="0" Text="This fails if the table is large." CreationDate="2021-06-04T16:41:46.783" UserId="226" />
  <row Id="791" PostId="815" Score="0" Text="Which version of mapreduce is this?" CreationDate="2021-06-03T22:36:44.308" UserId="14" />
  <row Id="792" PostId="818" Score="1" Text="Thanks, that fixed it!" CreationDate="2021-06-09T14:15:10.723" UserId="423" />
  <row Id="793" PostId="821" Score="0" Text="What do you mean by &quot;distinct mapper&quot;?" CreationDate="2021-06-13T16:45:01.124" UserId="329" />
  <row Id="794" PostId="823" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-06-16T14:55:23.834" UserId="156" />
  <row Id="795" PostId="828" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2021-06-20T23:30:57.632" UserId="14" />
  <row Id="796" PostId="828" Score="0" Text="Did you try to read the parser?" CreationDate="2021-06-20T23:48:37.715" UserDisplayName="user400" />
  <row Id="797" PostId="828" Score="0" Text="+1 for the large string." CreationDate="2021-06-21T00:12:14.116" UserId="287" />
  <row Id="798" PostId="828" Score="2" Text="+1 for the large checksum." CreationDate="2021-06-21T01:17:02.764" UserId="335" />
  <row Id="799" PostId="828" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-06-21T01:23:20.582" UserId="42" />
  <row Id="800" PostId="829" Score="0" Text="Which version of sampling is this?" CreationDate="2021-06-23T06:39:56.996" UserId="1" />
  <row Id="801" PostId="831" Score="0" Text="Which version of sampling is this? This fails if the column is temporary." CreationDate="2021-08-04T19:58:38.437" UserId="351" />
  <row Id="802" PostId="833" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-06-26T12:24:27.036" UserId="57" />
  <row Id="803" PostId="834" Score="2" Text="+1 for the slow file." CreationDate="2021-06-29T10:55:54.882" UserId="14" />
  <row Id="804" PostId="835" Score="0" Text="Which version of cluster is this? Did you try to stream the file?" CreationDate="2021-06-30T17:41:58.975" UserId="14" />
  <row Id="805" PostId="836" Score="0" Text="Did you try to validate the column?" CreationDate="2021-06-30T21:20:52.586" UserId="223" />
  <row Id="806" PostId="836" Score="0" Text="What do you mean by &quot;temporary column&quot;? +1 for the sorted thread." CreationDate="2021-06-30T21:23:22.225" UserId="334" />
  <row Id="807" PostId="836" Score="0" Text="What do you mean by &quot;large buffer&quot;?" CreationDate="2021-07-01T01:27:27.080" UserId="212" />
  <row Id="808" PostId="837" Score="0" Text="What do you mean by &quot;large index&quot;?" CreationDate="2021-07-02T15:48:37.312" UserId="19" />
  <row Id="809" PostId="837" Score="0" Text="Did you try to sort the heap?" CreationDate="2021-07-02T18:18:15.493" UserId="21" />
  <row Id="810" PostId="837" Score="1" Text="Did you try to write the record? Thanks, that fixed it!" CreationDate="2021-07-02T18:22:10.126" UserId="427" />
  <row Id="811" PostId="837" Score="0" Text="+1 for the large file. (It is explained at https://en.wikipedia.org/wiki/SQL.)" CreationDate="2021-07-02T21:08:13.331" UserDisplayName="user243" />
  <row Id="812" PostId="839" Score="0" Text="This fails if the partition is sorted." CreationDate="2021-07-02T15:56:13.176" UserId="429" />
  <row Id="813" PostId="841" Score="1" Text="What do you mean by &quot;large split&quot;?" CreationDate="2021-07-07T17:01:13.685" UserId="133" />
  <row Id="814" PostId="841" Score="1" Text="+1 for the empty combiner." CreationDate="2021-07-07T18:42:04.591" UserId="60" />
  <row Id="815" PostId="841" Score="0" Text="Did you try to count the iterator?" CreationDate="2021-07-07T18:44:47.353" UserDisplayName="user234" />
  <row Id="816" PostId="841" Score="0" Text="This fails if the archive is compressed. Did you try to count the column?" CreationDate="2021-07-07T18:47:58.332" UserId="17" />
  <row Id="817" PostId="841" Score="1" Text="This fails if the partition is distinct." CreationDate="2021-07-07T19:16:09.901" UserId="133" />
  <row Id="818" PostId="843" Score="0" Text="+1 for the malformed key. Did you try to split the mapper?" CreationDate="2021-07-07T22:38:27.640" UserId="5" />
  <row Id="819" PostId="843" Score="1" Text="Did you try to shuffle the query?" CreationDate="2021-07-07T23:18:43.677" UserId="45" />
  <row Id="820" PostId="844" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-07-11T22:43:50.313" UserId="94" />
  <row Id="821" PostId="844" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-07-11T23:07:14.041" UserId="82" />
  <row Id="822" PostId="844" Score="1" Text="+1 for the sorted filter." CreationDate="2021-07-11T23:52:04.429" UserId="145" />
  <row Id="823" PostId="845" Score="0" Text="Which version of python is this? See [this article](https://en.m.wikipedia.org/wiki/Python_(programming_language))." CreationDate="2021-07-11T21:40:07.185" UserId="397" />
  <row Id="824" PostId="846" Score="2" Text="Thanks, that fixed it!" CreationDate="2021-07-13T06:52:05.605" UserId="379" />
  <row Id="825" PostId="848" Score="0" Text="What do you mean by &quot;large bucket&quot;?" CreationDate="2021-07-13T10:25:51.141" UserId="57" />
  <row Id="826" PostId="848" Score="2" Text="Πώς μετρώ τις λέξεις;" CreationDate="2021-07-13T10:36:14.411" UserId="57" />
  <row Id="827" PostId="848" Score="0" Text="Did you try to stream the key? Did you try to read the value?" CreationDate="2021-08-22T13:15:54.569" UserId="57" />
  <row Id="828" PostId="848" Score="0" Text="This fails if the key is distinct. Thanks, that fixed it!" CreationDate="2021-08-22T13:21:01.976" UserId="411" />
  <row Id="829" PostId="849" Score="0" Text="+1 for the empty list. What do you mean by &quot;large counter&quot;?" CreationDate="2021-07-13T18:14:30.088" UserId="86" />
  <row Id="830" PostId="849" Score="0" Text="This fails if the record is distinct. What do you mean by &quot;temporary reducer&quot;?" CreationDate="2021-07-13T18:33:48.618" UserId="157" />
  <row Id="831" PostId="851" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2021-07-18T14:50:40.437" UserId="404" />
  <row Id="832" PostId="851" Score="0" Text="Did you try to filter the query?" CreationDate="2021-07-18T14:53:40.687" UserId="48" />
  <row Id="833" PostId="851" Score="0" Text="This fails if the median is skewed." CreationDate="2021-07-18T14:58:29.736" UserId="14" />
  <row Id="834" PostId="853" Score="1" Text="What do you mean by &quot;nested filter&quot;? (It is explained at https://en.wikipedia.org/wiki/Amdahl%27s_law.)" CreationDate="2021-07-20T14:21:21.854" UserId="96" />
  <row Id="835" PostId="853" Score="1" Text="This fails if the worker is distinct." CreationDate="2021-07-20T14:23:47.627" UserId="1" />
  <row Id="836" PostId="853" Score="0" Text="Thanks, that fixed it! +1 for the sorted heap." CreationDate="2021-07-20T16:07:38.679" UserId="432" />
  <row Id="837" PostId="855" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-07-20T16:21:55.785" UserId="110" />
  <row Id="838" PostId="861" Score="0" Text="Which version of sampling is this?" CreationDate="2021-07-30T17:46:05.995" UserId="118" />
  <row Id="839" PostId="861" Score="0" Text="What do you mean by &quot;nested key&quot;?" CreationDate="2021-07-30T18:12:02.331" UserDisplayName="user294" />
  <row Id="840" PostId="861" Score="0" Text="What do you mean by &quot;malformed stream&quot;?" CreationDate="2021-07-30T19:03:29.263" UserId="34" />
  <row Id="841" PostId="861" Score="1" Text="Did you try to write the job? Thanks, that fixed it!" CreationDate="2021-07-30T19:05:43.028" UserId="250" />
  <row Id="842" PostId="861" Score="0" Text="+1 for the remote reducer." CreationDate="2021-07-30T19:28:41.024" UserId="202" />
  <row Id="843" PostId="861" Score="1" Text="+1 for the large file. Thanks, that fixed it!" CreationDate="2021-07-30T19:56:41.437" UserId="14" />
  <row Id="844" PostId="861" Score="0" Text="+1 for the large iterator." CreationDate="2021-07-30T20:27:53.880" UserId="22" />
  <row Id="845" PostId="861" Score="0" Text="+1 for the sorted median. This fails if the list is duplicate." CreationDate="2021-07-30T20:30:02.904" UserId="14" />
  <row Id="846" PostId="862" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-07-30T19:24:57.873" UserId="334" />
  <row Id="847" PostId="862" Score="0" Text="Did you try to filter the socket? What do you mean by &quot;large file&quot;?" CreationDate="2021-07-30T19:29:30.170" UserId="382" />
  <row Id="848" PostId="863" Score="0" Text="Thanks, that fixed it! Which version of mapreduce is this?" CreationDate="2021-08-01T15:33:27.568" UserId="434" />
  <row Id="849" PostId="865" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-08-04T22:01:46.511" UserId="102" />
  <row Id="850" PostId="867" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;temporary query&quot;?" CreationDate="2021-08-04T23:13:01.203" UserId="19" />
  <row Id="851" PostId="868" Score="0" Text="+1 for the large index." CreationDate="2021-08-11T01:41:45.737" UserId="278" />
  <row Id="852" PostId="869" Score="0" Text="+1 for the slow value. This fails if the partition is small." CreationDate="2021-08-09T17:10:10.343" UserId="14" />
  <row Id="853" PostId="872" Score="1" Text="Thanks, that fixed it!" CreationDate="2021-08-12T22:00:47.576" UserId="1" />
  <row Id="854" PostId="876" Score="0" Text="Did you try to cache the record? What do you mean by &quot;compressed iterator&quot;?" CreationDate="2021-08-15T14:48:11.216" UserId="67" />
  <row Id="855" PostId="876" Score="0" Text="Did you try to partition the file? Did you try to scan the file?" CreationDate="2021-08-15T15:38:05.278" UserId="96" />
  <row Id="856" PostId="876" Score="1" Text="Did you try to compress the value?" CreationDate="2021-08-15T16:09:18.751" UserId="69" />
  <row Id="857" PostId="881" Score="0" Text="Which version of python is this?" CreationDate="2021-08-22T12:31:35.175" UserId="438" />
  <row Id="858" PostId="884" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2021-08-22T11:09:06.364" UserId="214" />
  <row Id="859" PostId="884" Score="1" Text="Which version of python is this?" CreationDate="2021-08-22T11:31:57.505" UserId="192" />
  <row Id="860" PostId="885" Score="0" Text="What do you mean by &quot;large file&quot;?" CreationDate="2021-08-26T10:47:44.209" UserId="57" />
  <row Id="861" PostId="885" Score="0" Text="+1 for the large file." CreationDate="2021-08-26T11:10:12.114" UserId="26" />
  <row Id="862" PostId="886" Score="0" Text="+1 for the nested bucket." CreationDate="2021-08-26T10:16:42.568" UserId="439" />
  <row Id="863" PostId="886" Score="0" Text="Thanks, that fixed it! (It is explained at https://en.m.wikipedia.org/wiki/SQL.)" CreationDate="2021-08-26T10:21:36.766" UserId="12" />
  <row Id="864" PostId="888" Score="1" Text="This fails if the file is large." CreationDate="2021-08-26T10:51:00.268" UserId="145" />
  <row Id="865" PostId="889" Score="0" Text="+1 for the large index." CreationDate="2021-08-26T10:56:26.868" UserId="193" />
  <row Id="866" PostId="890" Score="0" Text="Did you try to sort the partition?" CreationDate="2021-09-01T15:52:28.907" UserId="402" />
  <row Id="867" PostId="891" Score="0" Text="Πώς μετρώ τις λέξεις;" CreationDate="2021-09-01T16:21:34.652" UserId="14" />
  <row Id="868" PostId="891" Score="0" Text="Did you try to group the cache?" CreationDate="2021-09-01T16:38:24.937" UserId="106" />
  <row Id="869" PostId="891" Score="1" Text="Which version of mapreduce is this?" CreationDate="2021-09-01T16:55:07.614" UserId="270" />
  <row Id="870" PostId="891" Score="0" Text="What do you mean by &quot;sparse combiner&quot;?" CreationDate="2021-09-02T08:45:04.354" UserId="47" />
  <row Id="871" PostId="893" Score="0" Text="This fails if the job is missing. +1 for the nested cache." CreationDate="2021-09-05T13:31:59.214" UserId="14" />
  <row Id="872" PostId="898" Score="0" Text="Which version of sampling is this? Did you try to sample the key?" CreationDate="2021-09-11T10:10:38.302" UserId="14" />
  <row Id="873" PostId="899" Score="0" Text="Which version of sampling is this? Thanks, that fixed it!" CreationDate="2021-09-11T18:46:44.180" UserDisplayName="user400" />
  <row Id="874" PostId="899" Score="1" Text="This fails if the list is skewed." CreationDate="2021-09-11T22:25:20.988" UserId="167" />
  <row Id="875" PostId="902" Score="0" Text="Did you try to validate the iterator?" CreationDate="2021-09-13T06:33:30.499" UserId="407" />
  <row Id="876" PostId="904" Score="0" Text="Как отсортировать большой файл?" CreationDate="2021-09-17T18:50:19.073" UserId="88" />
  <row Id="877" PostId="904" Score="0" Text="+1 for the large cache. This fails if the partition is large." CreationDate="2021-09-17T18:57:24.744" UserId="174" />
  <row Id="878" PostId="907" Score="0" Text="This fails if the job is large." CreationDate="2021-09-19T21:59:40.427" UserId="292" />
  <row Id="879" PostId="911" Score="0" Text="Did you try to write the mapper? Which version of python is this?" CreationDate="2021-09-23T07:58:48.330" UserId="82" />
  <row Id="880" PostId="912" Score="0" Text="This fails if the worker is distinct. What do you mean by &quot;empty job&quot;?" CreationDate="2021-09-26T12:30:12.966" UserId="407" />
  <row Id="881" PostId="913" Score="1" Text="Which version of regex is this?" CreationDate="2021-09-25T18:13:06.668" UserId="215" />
  <row Id="882" PostId="913" Score="0" Text="What do you mean by &quot;temporary file&quot;?" CreationDate="2021-09-25T18:33:14.786" UserId="118" />
  <row Id="883" PostId="916" Score="2" Text="Did you try to group the file?" CreationDate="2021-09-30T22:15:49.247" UserId="436" />
  <row Id="884" PostId="917" Score="1" Text="Which version of regex is this?" CreationDate="2021-09-30T21:53:52.976" UserId="1" />
  <row Id="885" PostId="917" Score="0" Text="+1 for the temporary thread." CreationDate="2021-09-30T23:53:05.005" UserId="165" />
  <row Id="886" PostId="918" Score="0" Text="This fails if the worker is remote. See [this article](http://en.wikipedia.org/wiki/Hash_function)." CreationDate="2021-10-02T08:48:51.841" UserId="149" />
  <row Id="887" PostId="919" Score="1" Text="What do you mean by &quot;temporary header&quot;? +1 for the large file." CreationDate="2021-10-02T08:55:50.755" UserId="14" />
  <row Id="888" PostId="921" Score="1" Text="What do you mean by &quot;small job&quot;?" CreationDate="2021-10-06T16:17:48.826" UserId="1" />
  <row Id="889" PostId="921" Score="0" Text="Which version of regex is this? +1 for the slow key." CreationDate="2021-10-06T16:36:18.613" UserId="54" />
  <row Id="890" PostId="922" Score="0" Text="What do you mean by &quot;small job&quot;? Did you try to split the stream?" CreationDate="2021-10-06T20:02:04.212" UserId="95" />
  <row Id="891" PostId="922" Score="0" Text="This fails if the query is remote." CreationDate="2021-10-06T20:18:31.836" UserId="59" />
  <row Id="892" PostId="922" Score="1" Text="Thanks, that fixed it!" CreationDate="2021-10-06T20:20:49.558" UserId="318" />
  <row Id="893" PostId="923" Score="0" Text="What do you mean by &quot;large record&quot;? See [this article](https://en.wikipedia.org/wiki/Regular_expression)." CreationDate="2021-10-06T16:53:00.366" UserId="437" />
  <row Id="894" PostId="923" Score="0" Text="What do you mean by &quot;sorted record&quot;?" CreationDate="2021-10-06T16:59:33.496" UserId="48" />
  <row Id="895" PostId="927" Score="0" Text="Which version of spark is this? +1 for the skewed bucket." CreationDate="2021-10-10T16:46:21.293" UserId="395" />
  <row Id="896" PostId="930" Score="1" Text="This fails if the column is empty." CreationDate="2021-10-14T09:12:01.723" UserId="49" />
  <row Id="897" PostId="933" Score="0" Text="What do you mean by &quot;large thread&quot;?" CreationDate="2021-10-16T18:23:37.570" UserId="14" />
  <row Id="898" PostId="933" Score="0" Text="+1 for the distinct file." CreationDate="2021-10-16T18:32:35.470" UserId="42" />
  <row Id="899" PostId="934" Score="0" Text="What do you mean by &quot;empty list&quot;? Thanks, that fixed it!" CreationDate="2021-10-17T18:52:12.167" UserId="14" />
  <row Id="900" PostId="936" Score="1" Text="Как отсортировать большой файл?" CreationDate="2021-10-19T13:51:06.342" UserId="182" />
  <row Id="901" PostId="938" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2021-10-19T08:47:36.351" UserId="437" />
  <row Id="902" PostId="940" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-10-23T21:28:41.387" UserId="25" />
  <row Id="903" PostId="940" Score="0" Text="Did you try to read the checksum?" CreationDate="2021-10-23T21:37:11.212" UserId="215" />
  <row Id="904" PostId="940" Score="0" Text="Which version of java is this? This fails if the column is temporary." CreationDate="2021-10-23T22:29:58.107" UserId="115" />
  <row Id="905" PostId="942" Score="1" Text="Which version of java is this? See [this article](https://en.wikipedia.org/wiki/Java_(programming_language))." CreationDate="2021-10-24T00:48:43.247" UserDisplayName="user132" />
  <row Id="906" PostId="942" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-10-24T01:05:00.607" UserId="368" />
  <row Id="907" PostId="942" Score="0" Text="Which version of java is this?" CreationDate="2021-10-24T01:08:59.729" UserId="19" />
  <row Id="908" PostId="942" Score="0" Text="Did you try to split the bucket?" CreationDate="2021-10-24T01:50:15.122" UserId="265" />
  <row Id="909" PostId="946" Score="0" Text="Did you try to group the cache?" CreationDate="2021-10-30T15:37:11.551" UserId="178" />
  <row Id="910" PostId="946" Score="0" Text="+1 for the distinct schema." CreationDate="2021-10-30T15:42:19.711" UserId="299" />
  <row Id="911" PostId="950" Score="1" Text="This fails if the mapper is nested." CreationDate="2021-11-03T16:57:34.215" UserId="306" />
  <row Id="912" PostId="951" Score="0" Text="+1 for the duplicate job. +1 for the empty list." CreationDate="2021-11-05T11:34:38.508" UserId="14" />
  <row Id="913" PostId="952" Score="0" Text="+1 for the small parser. What do you mean by &quot;nested key&quot;?" CreationDate="2021-11-05T12:24:59.936" UserId="96" />
  <row Id="914" PostId="953" Score="1" Text="What do you mean by &quot;remote key&quot;?" CreationDate="2021-11-05T13:07:58.336" UserId="14" />
  <row Id="915" PostId="953" Score="0" Text="This fails if the split is large." CreationDate="2021-11-05T13:34:33.933" UserId="376" />
  <row Id="916" PostId="953" Score="0" Text="What do you mean by &quot;slow combiner&quot;? Did you try to read the combiner?" CreationDate="2021-11-05T13:46:08.120" UserId="226" />
  <row Id="917" PostId="953" Score="2" Text="+1 for the empty key." CreationDate="2021-11-05T13:55:56.329" UserId="178" />
  <row Id="918" PostId="953" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-11-06T02:44:41.182" UserId="446" />
  <row Id="919" PostId="953" Score="0" Text="+1 for the empty list." CreationDate="2021-11-06T05:25:10.065" UserId="333" />
  <row Id="920" PostId="953" Score="1" Text="Thanks, that fixed it!" CreationDate="2021-11-06T05:28:42.624" UserId="14" />
  <row Id="921" PostId="956" Score="0" Text="Which version of hadoop is this?" CreationDate="2021-11-10T17:29:50.204" UserId="217" />
  <row Id="922" PostId="956" Score="1" Text="What do you mean by &quot;missing sample&quot;?" CreationDate="2021-11-10T17:45:00.846" UserId="14" />
  <row Id="923" PostId="958" Score="0" Text="Thanks, that fixed it! (It is explained at https://en.wikipedia.org/wiki/Apache_Hadoop.)" CreationDate="2021-11-10T23:52:39.995" UserId="447" />
  <row Id="924" PostId="959" Score="0" Text="Which version of hadoop is this? This fails if the split is large." CreationDate="2021-11-11T00:49:32.032" UserId="214" />
  <row Id="925" PostId="959" Score="0" Text="Did you try to group the split?" CreationDate="2021-11-11T01:42:27.032" UserId="178" />
  <row Id="926" PostId="960" Score="0" Text="What do you mean by &quot;large partition&quot;?" CreationDate="2021-11-14T11:58:53.383" UserId="206" />
  <row Id="927" PostId="960" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-11-14T13:12:06.324" UserId="429" />
  <row Id="928" PostId="962" Score="0" Text="This fails if the partition is duplicate." CreationDate="2021-11-17T05:04:36.621" UserId="9" />
  <row Id="929" PostId="962" Score="1" Text="What do you mean by &quot;sorted heap&quot;?" CreationDate="2021-11-17T05:20:28.672" UserId="313" />
  <row Id="930" PostId="962" Score="0" Text="Which version of python is this?" CreationDate="2021-11-17T05:28:47.193" UserId="14" />
  <row Id="931" PostId="967" Score="0" Text="+1 for the large file. Which version of sql is this?" CreationDate="2021-11-21T14:09:00.055" UserId="218" />
  <row Id="932" PostId="968" Score="1" Text="Thanks, that fixed it! See [this article](https://en.wikipedia.org/wiki/Computer_cluster)." CreationDate="2021-11-24T14:01:59.467" UserId="315" />
  <row Id="933" PostId="968" Score="0" Text="Did you try to join the file? Which version of cluster is this?" CreationDate="2021-11-24T14:26:57.631" UserId="14" />
  <row Id="934" PostId="972" Score="0" Text="Did you try to read the buffer?" CreationDate="2021-11-26T14:29:18.080" UserId="14" />
  <row Id="935" PostId="972" Score="0" Text="+1 for the slow record. Which version of parquet is this?" CreationDate="2021-11-26T16:10:24.672" UserId="3" />
  <row Id="936" PostId="972" Score="2" Text="Which version of parquet is this?" CreationDate="2021-11-26T16:17:20.679" UserId="14" />
  <row Id="937" PostId="973" Score="0" Text="+1 for the sparse key." CreationDate="2021-11-28T10:30:18.543" UserId="118" />
  <row Id="938" PostId="973" Score="1" Text="Which version of hadoop is this? Did you try to shuffle the record?" CreationDate="2021-11-28T10:46:29.075" UserId="3" />
  <row Id="939" PostId="974" Score="1" Text="Did you try to hash the thread?" CreationDate="2021-11-28T12:06:57.739" UserId="115" />
  <row Id="940" PostId="974" Score="0" Text="Which version of hadoop is this?" CreationDate="2021-11-28T19:21:50.578" UserId="14" />
  <row Id="941" PostId="974" Score="0" Text="Did you try to join the file? Which version of hadoop is this?" CreationDate="2021-11-28T19:52:28.672" UserId="57" />
  <row Id="942" PostId="974" Score="0" Text="Did you try to read the string? Which version of hadoop is this?" CreationDate="2021-11-29T08:19:39.732" UserId="408" />
  <row Id="943" PostId="977" Score="1" Text="Which version of json is this? What do you mean by &quot;large cache&quot;?" CreationDate="2021-12-02T15:06:27.350" UserId="14" />
  <row Id="944" PostId="978" Score="0" Text="Did you try to stream the buffer?" CreationDate="2021-12-02T15:13:01.822" UserId="386" />
  <row Id="945" PostId="979" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-12-02T19:13:19.960" UserId="178" />
  <row Id="946" PostId="979" Score="0" Text="Which version of json is this?" CreationDate="2021-12-02T19:16:05.933" UserId="64" />
  <row Id="947" PostId="981" Score="0" Text="Which version of sql is this? This fails if the buffer is duplicate." CreationDate="2021-12-07T11:23:58.775" UserId="14" />
  <row Id="948" PostId="983" Score="0" Text="Did you try to count the record?" CreationDate="2021-12-07T10:50:16.061" UserId="178" />
  <row Id="949" PostId="983" Score="0" Text="+1 for the temporary file." CreationDate="2021-12-07T13:51:27.665" UserId="24" />
  <row Id="950" PostId="983" Score="0" Text="Did you try to sort the heap?" CreationDate="2021-12-07T14:47:46.573" UserId="14" />
  <row Id="951" PostId="988" Score="0" Text="Did you try to scan the stream?" CreationDate="2021-12-11T10:27:05.278" UserId="24" />
  <row Id="952" PostId="991" Score="2" Text="Thanks, that fixed it! Did you try to sort the archive?" CreationDate="2021-12-17T01:40:39.981" UserId="193" />
  <row Id="953" PostId="995" Score="0" Text="Which version of unicode is this? This fails if the stream is empty." CreationDate="2021-12-20T19:10:00.364" UserId="3" />
  <row Id="954" PostId="995" Score="0" Text="This fails if the record is empty." CreationDate="2021-12-20T19:23:40.187" UserId="114" />
  <row Id="955" PostId="995" Score="0" Text="Did you try to read the parser? This fails if the file is empty." CreationDate="2021-12-20T21:02:35.299" UserId="3" />
  <row Id="956" PostId="995" Score="2" Text="What do you mean by &quot;duplicate job&quot;?" CreationDate="2021-12-20T21:56:54.563" UserId="14" />
  <row Id="957" PostId="995" Score="2" Text="+1 for the sorted file." CreationDate="2021-12-20T22:07:36.712" UserId="226" />
  <row Id="958" PostId="995" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-12-20T22:33:35.846" UserId="174" />
  <row Id="959" PostId="995" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-12-20T23:29:39.582" UserId="14" />
  <row Id="960" PostId="995" Score="0" Text="What do you mean by &quot;sorted query&quot;? +1 for the large counter." CreationDate="2021-12-21T00:06:06.208" UserId="453" />
  <row Id="961" PostId="996" Score="2" Text="This fails if the file is malformed." CreationDate="2021-12-20T19:10:04.750" UserId="41" />
  <row Id="962" PostId="999" Score="0" Text="What do you mean by &quot;large timestamp&quot;?" CreationDate="2021-12-24T23:39:53.457" UserId="403" />
  <row Id="963" PostId="999" Score="0" Text="Ça marche très bien 🎉" CreationDate="2021-12-24T23:43:05.336" UserId="351" />
  <row Id="964" PostId="999" Score="1" Text="This fails if the split is small." CreationDate="2021-12-24T23:47:26.089" UserId="133" />
  <row Id="965" PostId="1000" Score="0" Text="This fails if the combiner is nested." CreationDate="2021-12-24T23:16:55.873" UserId="82" />
  <row Id="966" PostId="1000" Score="0" Text="+1 for the sorted reducer. What do you mean by &quot;sparse counter&quot;?" CreationDate="2021-12-24T23:44:32.362" UserId="384" />
  <row Id="967" PostId="1000" Score="0" Text="What do you mean by &quot;skewed file&quot;?" CreationDate="2021-12-25T00:25:24.442" UserId="455" />
  <row Id="968" PostId="1000" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-12-25T00:40:36.076" UserId="269" />
  <row Id="969" PostId="1000" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;nested query&quot;?" CreationDate="2021-12-25T00:53:29.593" UserId="164" />
  <row Id="970" PostId="1000" Score="0" Text="What do you mean by &quot;sorted key&quot;?" CreationDate="2021-12-25T01:04:52.608" UserId="392" />
  <row Id="971" PostId="1000" Score="0" Text="+1 for the sorted file. This fails if the mapper is large." CreationDate="2021-12-25T01:39:07.404" UserId="178" />
  <row Id="972" PostId="1001" Score="0" Text="Which version of sql is this? Did you try to split the table?" CreationDate="2021-12-25T00:33:53.725" UserId="112" />
  <row Id="973" PostId="1001" Score="0" Text="Did you try to stream the table?" CreationDate="2021-12-25T02:35:21.835" UserId="345" />
  <row Id="974" PostId="1002" Score="1" Text="+1 for the nested schema." CreationDate="2021-12-28T05:15:38.198" UserId="456" />
  <row Id="975" PostId="1003" Score="0" Text="Did you try to read the key?" CreationDate="2021-12-28T05:25:48.427" UserId="60" />
  <row Id="976" PostId="1003" Score="0" Text="Thanks, that fixed it!" CreationDate="2021-12-28T07:37:54.798" UserDisplayName="user294" />
  <row Id="977" PostId="1003" Score="0" Text="This fails if the index is large." CreationDate="2021-12-28T07:56:47.779" UserId="457" />
  <row Id="978" PostId="1006" Score="0" Text="如何合并两个表？" CreationDate="2022-01-01T16:32:01.533" UserId="3" />
  <row Id="979" PostId="1006" Score="0" Text="Ça marche très bien 🎉" CreationDate="2022-01-01T16:37:43.166" UserId="67" />
  <row Id="980" PostId="1006" Score="0" Text="Which version of hadoop is this?" CreationDate="2022-01-01T19:09:34.466" UserId="133" />
  <row Id="981" PostId="1009" Score="0" Text="Did you try to sort the median?" CreationDate="2022-01-03T12:08:22.423" UserId="14" />
  <row Id="982" PostId="1009" Score="0" Text="Did you try to read the partition?" CreationDate="2022-01-03T12:32:26.345" UserId="380" />
  <row Id="983" PostId="1009" Score="0" Text="What do you mean by &quot;compressed header&quot;?" CreationDate="2022-01-03T12:36:36.799" UserId="14" />
  <row Id="984" PostId="1012" Score="0" Text="This fails if the index is missing. Which version of hashing is this?" CreationDate="2022-01-09T12:10:03.078" UserId="256" />
  <row Id="985" PostId="1012" Score="1" Text="Which version of hashing is this? Thanks, that fixed it!" CreationDate="2022-01-09T12:35:35.863" UserId="408" />
  <row Id="986" PostId="1012" Score="0" Text="+1 for the small sample." CreationDate="2022-01-09T12:45:00.888" UserId="202" />
  <row Id="987" PostId="1014" Score="0" Text="What do you mean by &quot;large worker&quot;?" CreationDate="2022-01-09T14:20:48.024" UserId="287" />
  <row Id="988" PostId="1017" Score="0" Text="Which version of performance is this?" CreationDate="2022-01-15T19:49:18.927" UserId="459" />
  <row Id="989" PostId="1017" Score="0" Text="This fails if the histogram is nested." CreationDate="2022-01-15T20:03:43.032" UserId="460" />
  <row Id="990" PostId="1020" Score="0" Text="Did you try to split the bucket?" CreationDate="2022-01-17T13:52:51.367" UserId="58" />
  <row Id="991" PostId="1020" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-01-17T14:09:41.160" UserId="48" />
  <row Id="992" PostId="1022" Score="1" Text="+1 for the duplicate file." CreationDate="2022-01-19T11:11:27.982" UserId="14" />
  <row Id="993" PostId="1022" Score="2" Text="Thanks, that fixed it! (It is explained at https://en.wikipedia.org/wiki/Erd%C5%91s_number.)" CreationDate="2022-01-19T11:34:32.285" UserId="12" />
  <row Id="994" PostId="1025" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2022-01-22T16:51:27.651" UserId="464" />
  <row Id="995" PostId="1028" Score="0" Text="This fails if the file is nested." CreationDate="2022-01-24T18:45:22.311" UserId="3" />
  <row Id="996" PostId="1030" Score="0" Text="What do you mean by &quot;duplicate record&quot;? What do you mean by &quot;remote reducer&quot;?" CreationDate="2022-01-26T18:39:14.647" UserId="14" />
  <row Id="997" PostId="1032" Score="0" Text="What do you mean by &quot;small partition&quot;?" CreationDate="2022-01-26T19:32:13.917" UserId="31" />
  <row Id="998" PostId="1033" Score="0" Text="+1 for the slow list." CreationDate="2022-01-30T03:54:14.532" UserId="223" />
  <row Id="999" PostId="1033" Score="1" Text="Πώς μετρώ τις λέξεις;" CreationDate="2022-01-30T04:11:52.979" UserId="467" />
  <row Id="1000" PostId="1036" Score="0" Text="+1 for the nested iterator." CreationDate="2022-01-31T12:51:36.065" UserId="14" />
  <row Id="1001" PostId="1036" Score="1" Text="Which version of python is this?" CreationDate="2022-01-31T13:04:58.677" UserId="1" />
  <row Id="1002" PostId="1036" Score="1" Text="Did you try to encode the job? What do you mean by &quot;sorted sample&quot;?" CreationDate="2022-01-31T13:57:13.805" UserId="14" />
  <row Id="1003" PostId="1037" Score="2" Text="Ça marche très bien 🎉" CreationDate="2022-02-03T08:40:09.119" UserId="14" />
  <row Id="1004" PostId="1037" Score="0" Text="Which version of cluster is this?" CreationDate="2022-02-03T08:44:38.885" UserId="469" />
  <row Id="1005" PostId="1038" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-02-03T15:02:32.130" UserId="14" />
  <row Id="1006" PostId="1038" Score="0" Text="Which version of cluster is this? Did you try to count the parser?" CreationDate="2022-02-03T16:01:32.258" UserId="425" />
  <row Id="1007" PostId="1038" Score="0" Text="This fails if the file is empty." CreationDate="2022-02-03T16:05:32.714" UserId="35" />
  <row Id="1008" PostId="1038" Score="0" Text="+1 for the duplicate key." CreationDate="2022-02-03T17:08:56.380" UserId="397" />
  <row Id="1009" PostId="1040" Score="0" Text="Which version of python is this? Thanks, that fixed it!" CreationDate="2022-02-07T05:45:52.717" UserId="470" />
  <row Id="1010" PostId="1040" Score="0" Text="Which version of python is this? Thanks, that fixed it!" CreationDate="2022-02-07T06:26:45.844" UserId="432" />
  <row Id="1011" PostId="1041" Score="2" Text="What do you mean by &quot;large mapper&quot;?" CreationDate="2022-02-07T12:43:34.917" UserId="429" />
  <row Id="1012" PostId="1041" Score="0" Text="This fails if the counter is large. Which version of python is this?" CreationDate="2022-02-07T12:45:55.683" UserId="358" />
  <row Id="1013" PostId="1044" Score="0" Text="This fails if the index is large." CreationDate="2022-03-10T05:49:00.601" UserId="338" />
  <row Id="1014" PostId="1045" Score="1" Text="Which version of json is this? +1 for the large job." CreationDate="2022-02-12T02:00:05.904" UserId="22" />
  <row Id="1015" PostId="1046" Score="1" Text="Which version of hadoop is this?" CreationDate="2022-02-13T04:59:35.134" UserId="104" />
  <row Id="1016" PostId="1046" Score="0" Text="+1 for the large stream." CreationDate="2022-02-13T05:16:22.305" UserId="14" />
  <row Id="1017" PostId="1046" Score="1" Text="Which version of hadoop is this? Which version of hadoop is this?" CreationDate="2022-02-13T06:10:45.262" UserId="471" />
  <row Id="1018" PostId="1046" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2022-02-13T06:30:57.603" UserId="106" />
  <row Id="1019" PostId="1053" Score="0" Text="What do you mean by &quot;skewed table&quot;?" CreationDate="2022-02-21T11:27:45.681" UserId="415" />
  <row Id="1020" PostId="1054" Score="0" Text="Did you try to read the value? What do you mean by &quot;large reducer&quot;?" CreationDate="2022-02-21T11:30:03.013" UserId="1" />
  <row Id="1021" PostId="1054" Score="1" Text="Which version of sorting is this?" CreationDate="2022-02-21T14:04:12.520" UserId="19" />
  <row Id="1022" PostId="1054" Score="0" Text="What do you mean by &quot;nested list&quot;?" CreationDate="2022-02-21T17:09:30.706" UserId="14" />
  <row Id="1023" PostId="1058" Score="2" Text="Thanks, that fixed it!" CreationDate="2022-02-27T15:39:50.720" UserId="441" />
  <row Id="1024" PostId="1058" Score="0" Text="This fails if the file is large." CreationDate="2022-02-27T15:54:38.587" UserId="14" />
  <row Id="1025" PostId="1059" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-02-27T18:48:52.281" UserId="477" />
  <row Id="1026" PostId="1061" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2022-03-01T14:14:00.233" UserId="14" />
  <row Id="1027" PostId="1061" Score="0" Text="如何合并两个表？" CreationDate="2022-03-01T14:21:44.458" UserId="382" />
  <row Id="1028" PostId="1062" Score="0" Text="What do you mean by &quot;distinct list&quot;? What do you mean by &quot;large file&quot;?" CreationDate="2022-03-03T15:06:00.166" UserId="436" />
  <row Id="1029" PostId="1062" Score="0" Text="Which version of graphs is this?" CreationDate="2022-03-03T15:10:52.332" UserId="477" />
  <row Id="1030" PostId="1063" Score="0" Text="+1 for the missing column." CreationDate="2022-03-04T11:51:00.566" UserId="479" />
  <row Id="1031" PostId="1067" Score="0" Text="Which version of python is this?" CreationDate="2022-03-07T17:59:22.095" UserId="19" />
  <row Id="1032" PostId="1068" Score="0" Text="Did you try to read the table?" CreationDate="2022-03-09T15:22:16.474" UserId="88" />
  <row Id="1033" PostId="1069" Score="0" Text="What do you mean by &quot;large key&quot;? Which version of mapreduce is this?" CreationDate="2022-03-09T15:44:33.877" UserId="14" />
  <row Id="1034" PostId="1069" Score="0" Text="Did you try to sort the key?" CreationDate="2022-03-09T15:48:18.455" UserId="408" />
  <row Id="1035" PostId="1069" Score="2" Text="This fails if the column is duplicate." CreationDate="2022-03-09T16:13:56.446" UserId="133" />
  <row Id="1036" PostId="1069" Score="1" Text="Which version of mapreduce is this?" CreationDate="2022-03-09T17:15:03.383" UserId="202" />
  <row Id="1037" PostId="1071" Score="0" Text="What do you mean by &quot;nested record&quot;? What do you mean by &quot;empty counter&quot;?" CreationDate="2022-03-13T15:53:35.113" UserId="5" />
  <row Id="1038" PostId="1075" Score="0" Text="What do you mean by &quot;slow string&quot;?" CreationDate="2022-03-16T21:08:39.418" UserId="481" />
  <row Id="1039" PostId="1077" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;large column&quot;?" CreationDate="2022-03-18T12:58:00.371" UserId="305" />
  <row Id="1040" PostId="1079" Score="0" Text="Did you try to join the timestamp? Thanks, that fixed it!" CreationDate="2022-03-21T15:24:23.025" UserDisplayName="user222" />
  <row Id="1041" PostId="1079" Score="1" Text="+1 for the large median." CreationDate="2022-03-21T15:50:08.749" UserId="427" />
  <row Id="1042" PostId="1082" Score="0" Text="What do you mean by &quot;missing list&quot;? What do you mean by &quot;sorted key&quot;?" CreationDate="2022-03-23T18:55:28.633" UserId="48" />
  <row Id="1043" PostId="1082" Score="0" Text="+1 for the large file. See [this article](http://en.wikipedia.org/wiki/SQL)." CreationDate="2022-03-23T19:31:54.957" UserId="14" />
  <row Id="1044" PostId="1084" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-03-26T01:34:15.890" UserId="458" />
  <row Id="1045" PostId="1084" Score="0" Text="This fails if the value is large. Thanks, that fixed it!" CreationDate="2022-03-26T01:37:05.149" UserId="455" />
  <row Id="1046" PostId="1085" Score="0" Text="+1 for the empty thread." CreationDate="2022-03-26T03:15:51.820" UserId="260" />
  <row Id="1047" PostId="1087" Score="0" Text="This fails if the worker is duplicate." CreationDate="2022-03-30T11:54:22.879" UserId="390" />
  <row Id="1048" PostId="1087" Score="0" Text="What do you mean by &quot;large file&quot;?" CreationDate="2022-03-30T12:12:20.390" UserId="395" />
  <row Id="1049" PostId="1088" Score="1" Text="+1 for the sparse file. Thanks, that fixed it!" CreationDate="2022-03-30T15:23:21.768" UserId="191" />
  <row Id="1050" PostId="1089" Score="1" Text="Did you try to compress the value?" CreationDate="2022-03-30T18:42:46.251" UserId="104" />
  <row Id="1051" PostId="1092" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-04-03T19:10:47.810" UserId="408" />
  <row Id="1052" PostId="1092" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-04-04T00:12:04.209" UserId="483" />
  <row Id="1053" PostId="1094" Score="0" Text="This fails if the bucket is large." CreationDate="2022-04-06T22:36:49.766" UserId="382" />
  <row Id="1054" PostId="1094" Score="0" Text="+1 for the large heap." CreationDate="2022-04-07T00:30:31.507" UserId="287" />
  <row Id="1055" PostId="1094" Score="1" Text="Thanks, that fixed it!" CreationDate="2022-04-07T01:49:12.358" UserId="329" />
  <row Id="1056" PostId="1094" Score="0" Text="Which version of csv is this? Thanks, that fixed it!" CreationDate="2022-04-07T02:09:00.920" UserId="14" />
  <row Id="1057" PostId="1094" Score="2" Text="Did you try to sort the query? Which version of csv is this?" CreationDate="2022-04-07T03:41:38.838" UserId="104" />
  <row Id="1058" PostId="1094" Score="0" Text="What do you mean by &quot;skewed cache&quot;?" CreationDate="2022-04-07T03:43:50.594" UserId="14" />
  <row Id="1059" PostId="1094" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-04-07T04:02:36.927" UserId="110" />
  <row Id="1060" PostId="1094" Score="1" Text="This fails if the file is slow. Did you try to group the stream?" CreationDate="2022-04-07T04:16:07.538" UserDisplayName="user294" />
  <row Id="1061" PostId="1095" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-04-06T22:48:35.648" UserId="14" />
  <row Id="1062" PostId="1095" Score="1" Text="This fails if the mapper is missing." CreationDate="2022-04-07T00:28:13.092" UserId="86" />
  <row Id="1063" PostId="1098" Score="0" Text="What do you mean by &quot;sorted histogram&quot;?" CreationDate="2022-04-11T16:49:11.251" UserId="110" />
  <row Id="1064" PostId="1098" Score="0" Text="Which version of sorting is this? Thanks, that fixed it!" CreationDate="2022-04-11T19:02:49.507" UserId="92" />
  <row Id="1065" PostId="1101" Score="0" Text="Which version of python is this?" CreationDate="2022-04-13T09:05:15.341" UserId="40" />
  <row Id="1066" PostId="1101" Score="0" Text="+1 for the large table. +1 for the small checksum." CreationDate="2022-04-13T09:09:28.330" UserId="145" />
  <row Id="1067" PostId="1101" Score="0" Text="Did you try to count the list?" CreationDate="2022-04-13T09:12:50.625" UserId="19" />
  <row Id="1068" PostId="1110" Score="1" Text="What do you mean by &quot;empty schema&quot;?" CreationDate="2022-04-21T08:04:08.770" UserId="460" />
  <row Id="1069" PostId="1110" Score="0" Text="What do you mean by &quot;remote job&quot;?" CreationDate="2022-04-21T08:26:46.856" UserId="191" />
  <row Id="1070" PostId="1110" Score="0" Text="What do you mean by &quot;large file&quot;? This fails if the histogram is nested." CreationDate="2022-04-21T08:32:45.963" UserId="1" />
  <row Id="1071" PostId="1110" Score="1" Text="What do you mean by &quot;distinct stream&quot;?" CreationDate="2022-04-21T08:35:17.970" UserId="437" />
  <row Id="1072" PostId="1114" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-04-25T11:55:37.283" UserId="26" />
  <row Id="1073" PostId="1114" Score="0" Text="This fails if the file is sorted." CreationDate="2022-04-25T12:28:57.091" UserId="330" />
  <row Id="1074" PostId="1116" Score="0" Text="+1 for the distinct stream." CreationDate="2022-04-27T00:15:23.121" UserId="487" />
  <row Id="1075" PostId="1116" Score="0" Text="Which version of statistics is this?" CreationDate="2022-04-27T00:49:24.741" UserId="14" />
  <row Id="1076" PostId="1126" Score="2" Text="What do you mean by &quot;large list&quot;? What do you mean by &quot;empty schema&quot;?" CreationDate="2022-05-06T10:34:21.775" UserId="14" />
  <row Id="1077" PostId="1130" Score="0" Text="+1 for the nested cache." CreationDate="2022-05-08T11:14:04.910" UserDisplayName="user222" />
  <row Id="1078" PostId="1130" Score="0" Text="Did you try to stream the archive? Did you try to join the key?" CreationDate="2022-05-08T11:24:07.927" UserId="488" />
  <row Id="1079" PostId="1130" Score="1" Text="What do you mean by &quot;sorted file&quot;?" CreationDate="2022-05-08T11:30:27.543" UserId="57" />
  <row Id="1080" PostId="1130" Score="0" Text="What do you mean by &quot;large filter&quot;?" CreationDate="2022-05-08T12:47:54.453" UserId="19" />
  <row Id="1081" PostId="1132" Score="0" Text="This fails if the worker is temporary. What do you mean by &quot;sorted key&quot;?" CreationDate="2022-05-10T12:01:40.717" UserId="392" />
  <row Id="1082" PostId="1132" Score="1" Text="Πώς μετρώ τις λέξεις;" CreationDate="2022-05-10T12:10:47.371" UserId="102" />
  <row Id="1083" PostId="1132" Score="0" Text="What do you mean by &quot;skewed job&quot;? This fails if the record is large." CreationDate="2022-05-10T12:23:34.987" UserId="3" />
  <row Id="1084" PostId="1134" Score="0" Text="Which version of cluster is this?" CreationDate="2022-05-10T16:47:28.802" UserId="55" />
  <row Id="1085" PostId="1137" Score="0" Text="What do you mean by &quot;large column&quot;?" CreationDate="2022-05-15T16:56:26.442" UserId="14" />
  <row Id="1086" PostId="1137" Score="1" Text="What do you mean by &quot;small key&quot;? Did you try to merge the stream?" CreationDate="2022-05-15T18:54:17.385" UserId="178" />
  <row Id="1087" PostId="1137" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-05-15T19:10:50.984" UserDisplayName="user234" />
  <row Id="1088" PostId="1137" Score="0" Text="Did you try to sort the string? See [this article](https://en.wikipedia.org/wiki/Erd%C5%91s_number)." CreationDate="2022-05-15T19:17:59.768" UserId="26" />
  <row Id="1089" PostId="1137" Score="0" Text="Which version of graphs is this? Did you try to read the heap?" CreationDate="2022-05-15T19:30:38.468" UserId="473" />
  <row Id="1090" PostId="1137" Score="0" Text="Which version of graphs is this? Did you try to validate the value?" CreationDate="2022-05-15T19:43:26.433" UserId="14" />
  <row Id="1091" PostId="1137" Score="0" Text="Did you try to read the record? +1 for the missing column." CreationDate="2022-05-15T19:47:54.675" UserId="57" />
  <row Id="1092" PostId="1142" Score="0" Text="Did you try to partition the index?" CreationDate="2022-05-18T15:22:46.181" UserId="26" />
  <row Id="1093" PostId="1142" Score="0" Text="+1 for the missing histogram." CreationDate="2022-05-18T15:26:58.897" UserId="208" />
  <row Id="1094" PostId="1142" Score="0" Text="What do you mean by &quot;empty combiner&quot;?" CreationDate="2022-05-19T00:54:58.432" UserId="226" />
  <row Id="1095" PostId="1142" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-05-19T02:10:48.970" UserId="298" />
  <row Id="1096" PostId="1144" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2022-05-23T13:51:05.900" UserId="339" />
  <row Id="1097" PostId="1147" Score="0" Text="Did you try to filter the mapper? Which version of python is this?" CreationDate="2022-05-26T22:47:55.478" UserId="19" />
  <row Id="1098" PostId="1148" Score="0" Text="What do you mean by &quot;remote table&quot;?" CreationDate="2022-05-26T21:41:52.772" UserId="1" />
  <row Id="1099" PostId="1148" Score="1" Text="+1 for the slow partition." CreationDate="2022-05-26T21:52:28.006" UserId="191" />
  <row Id="1100" PostId="1150" Score="0" Text="Which version of python is this?" CreationDate="2022-05-26T22:51:19.399" UserId="269" />
  <row Id="1101" PostId="1150" Score="0" Text="Which version of python is this? Which version of python is this?" CreationDate="2022-05-26T23:07:41.897" UserId="14" />
  <row Id="1102" PostId="1150" Score="1" Text="+1 for the nested iterator." CreationDate="2022-05-26T23:12:35.090" UserId="31" />
  <row Id="1103" PostId="1150" Score="1" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2022-05-26T23:30:07.048" UserId="14" />
  <row Id="1104" PostId="1150" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-05-27T00:35:05.155" UserId="489" />
  <row Id="1105" PostId="1150" Score="1" Text="+1 for the nested iterator. +1 for the skewed key." CreationDate="2022-05-27T00:39:21.345" UserId="396" />
  <row Id="1106" PostId="1150" Score="1" Text="Which version of python is this?" CreationDate="2022-05-27T00:42:03.546" UserId="47" />
  <row Id="1107" PostId="1150" Score="0" Text="Did you try to hash the thread? This fails if the file is missing." CreationDate="2022-05-27T01:13:02.453" UserId="31" />
  <row Id="1108" PostId="1155" Score="0" Text="What do you mean by &quot;sparse key&quot;? Thanks, that fixed it!" CreationDate="2022-06-03T20:38:47.582" UserId="143" />
  <row Id="1109" PostId="1158" Score="0" Text="Which version of xml is this?" CreationDate="2022-06-05T18:43:51.087" UserId="14" />
  <row Id="1110" PostId="1158" Score="0" Text="What do you mean by &quot;nested file&quot;? Which version of xml is this?" CreationDate="2022-06-05T18:50:13.334" UserId="57" />
  <row Id="1111" PostId="1160" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-06-08T13:05:10.048" UserId="437" />
  <row Id="1112" PostId="1160" Score="0" Text="Did you try to hash the column? What do you mean by &quot;sorted counter&quot;?" CreationDate="2022-06-08T13:31:21.107" UserId="19" />
  <row Id="1113" PostId="1160" Score="0" Text="Which version of python is this?" CreationDate="2022-06-08T13:33:50.858" UserId="115" />
  <row Id="1114" PostId="1161" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-06-08T14:31:30.690" UserId="465" />
  <row Id="1115" PostId="1161" Score="0" Text="This fails if the heap is empty. +1 for the large sample." CreationDate="2022-06-08T14:53:25.408" UserId="253" />
  <row Id="1116" PostId="1161" Score="0" Text="Thanks, that fixed it! This fails if the query is large." CreationDate="2022-06-08T14:57:16.297" UserId="380" />
  <row Id="1117" PostId="1161" Score="0" Text="Which version of python is this?" CreationDate="2022-06-08T14:59:19.729" UserId="151" />
  <row Id="1118" PostId="1162" Score="2" Text="What do you mean by &quot;malformed file&quot;?" CreationDate="2022-06-12T07:02:12.205" UserId="202" />
  <row Id="1119" PostId="1164" Score="0" Text="+1 for the skewed socket." CreationDate="2022-06-14T16:05:59.010" UserId="42" />
  <row Id="1120" PostId="1164" Score="0" Text="+1 for the large list." CreationDate="2022-06-14T16:39:43.813" UserId="32" />
  <row Id="1121" PostId="1164" Score="1" Text="+1 for the large filter. This fails if the split is large." CreationDate="2022-06-15T10:19:04.172" UserId="14" />
  <row Id="1122" PostId="1166" Score="0" Text="Did you try to sort the value?" CreationDate="2022-06-16T12:02:42.133" UserId="392" />
  <row Id="1123" PostId="1166" Score="0" Text="This fails if the file is large. Thanks, that fixed it!" CreationDate="2022-06-16T12:30:25.766" UserId="47" />
  <row Id="1124" PostId="1166" Score="0" Text="+1 for the large file." CreationDate="2022-06-16T12:46:46.187" UserId="5" />
  <row Id="1125" PostId="1166" Score="1" Text="Thanks, that fixed it!" CreationDate="2022-06-16T12:53:52.159" UserId="14" />
  <row Id="1126" PostId="1166" Score="0" Text="What do you mean by &quot;small table&quot;?" CreationDate="2022-06-16T13:26:52.008" UserId="477" />
  <row Id="1127" PostId="1168" Score="0" Text="Did you try to sort the record? What do you mean by &quot;large filter&quot;?" CreationDate="2022-06-18T15:15:33.747" UserId="37" />
  <row Id="1128" PostId="1170" Score="0" Text="What do you mean by &quot;empty index&quot;?" CreationDate="2022-06-21T17:54:26.008" UserId="492" />
  <row Id="1129" PostId="1173" Score="0" Text="+1 for the distinct file." CreationDate="2022-06-23T00:10:53.237" UserId="470" />
  <row Id="1130" PostId="1173" Score="0" Text="Thanks, that fixed it! Did you try to group the file?" CreationDate="2022-06-23T01:16:02.704" UserId="358" />
  <row Id="1131" PostId="1176" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-06-23T00:33:51.165" UserId="425" />
  <row Id="1132" PostId="1176" Score="0" Text="+1 for the nested mapper." CreationDate="2022-06-23T00:49:34.953" UserDisplayName="user243" />
  <row Id="1133" PostId="1176" Score="0" Text="Thanks, that fixed it! Did you try to read the mapper?" CreationDate="2022-06-23T00:52:17.486" UserId="14" />
  <row Id="1134" PostId="1181" Score="0" Text="Which version of c++ is this? Which version of c++ is this?" CreationDate="2022-06-29T18:38:18.432" UserId="493" />
  <row Id="1135" PostId="1182" Score="0" Text="Which version of performance is this?" CreationDate="2022-07-02T23:56:19.748" UserId="496" />
  <row Id="1136" PostId="1182" Score="1" Text="This fails if the value is remote. This fails if the socket is large." CreationDate="2022-07-03T00:02:28.648" UserId="453" />
  <row Id="1137" PostId="1183" Score="0" Text="+1 for the large file. Did you try to encode the mapper?" CreationDate="2022-07-03T01:02:58.170" UserId="57" />
  <row Id="1138" PostId="1185" Score="0" Text="What do you mean by &quot;large sample&quot;?" CreationDate="2022-07-04T17:12:44.315" UserId="299" />
  <row Id="1139" PostId="1187" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-07-06T07:22:49.232" UserId="37" />
  <row Id="1140" PostId="1187" Score="1" Text="Did you try to read the record? What do you mean by &quot;large median&quot;?" CreationDate="2022-07-06T07:25:06.515" UserId="473" />
  <row Id="1141" PostId="1190" Score="0" Text="This fails if the list is nested." CreationDate="2022-07-08T15:10:03.217" UserId="414" />
  <row Id="1142" PostId="1190" Score="1" Text="+1 for the sorted reducer." CreationDate="2022-07-08T15:21:31.689" UserId="174" />
  <row Id="1143" PostId="1192" Score="0" Text="This fails if the file is small." CreationDate="2022-07-11T04:43:30.861" UserId="315" />
  <row Id="1144" PostId="1193" Score="0" Text="Which version of mapreduce is this? Which version of mapreduce is this?" CreationDate="2022-07-11T05:00:21.135" UserId="14" />
  <row Id="1145" PostId="1195" Score="0" Text="Did you try to split the column?" CreationDate="2022-07-13T08:35:22.736" UserId="26" />
  <row Id="1146" PostId="1195" Score="0" Text="Did you try to split the filter?" CreationDate="2022-07-13T10:11:31.697" UserId="317" />
  <row Id="1147" PostId="1195" Score="0" Text="Which version of json is this?" CreationDate="2022-07-13T10:41:01.993" UserId="14" />
  <row Id="1148" PostId="1195" Score="1" Text="What do you mean by &quot;large file&quot;? (It is explained at https://en.wikipedia.org/wiki/JSON#History.)" CreationDate="2022-07-13T12:20:24.338" UserId="292" />
  <row Id="1149" PostId="1196" Score="0" Text="What do you mean by &quot;small parser&quot;? (It is explained at http://en.wikipedia.org/wiki/Regular_expression.)" CreationDate="2022-07-15T14:35:54.880" UserId="459" />
  <row Id="1150" PostId="1196" Score="0" Text="Which version of regex is this?" CreationDate="2022-07-15T15:01:16.209" UserId="54" />
  <row Id="1151" PostId="1203" Score="0" Text="Which version of python is this? Did you try to read the socket?" CreationDate="2022-07-20T19:34:55.256" UserId="429" />
  <row Id="1152" PostId="1207" Score="0" Text="Did you try to write the column?" CreationDate="2022-07-26T10:44:50.951" UserId="1" />
  <row Id="1153" PostId="1207" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;remote file&quot;?" CreationDate="2022-07-26T11:23:45.053" UserId="501" />
  <row Id="1154" PostId="1207" Score="0" Text="Thanks, that fixed it! This fails if the file is missing." CreationDate="2022-07-26T11:40:45.812" UserId="502" />
  <row Id="1155" PostId="1207" Score="0" Text="+1 for the skewed thread." CreationDate="2022-07-26T11:48:34.580" UserId="57" />
  <row Id="1156" PostId="1207" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-07-26T13:12:59.155" UserId="1" />
  <row Id="1157" PostId="1207" Score="0" Text="+1 for the empty job. What do you mean by &quot;distinct mapper&quot;?" CreationDate="2022-07-26T13:16:16.965" UserId="193" />
  <row Id="1158" PostId="1207" Score="0" Text="Did you try to join the worker? +1 for the nested iterator." CreationDate="2022-07-26T13:29:27.722" UserId="67" />
  <row Id="1159" PostId="1207" Score="1" Text="Did you try to parse the partition? +1 for the large worker." CreationDate="2022-07-26T13:43:14.178" UserId="429" />
  <row Id="1160" PostId="1207" Score="1" Text="Thanks, that fixed it! Did you try to read the worker?" CreationDate="2022-07-26T13:56:19.239" UserId="55" />
  <row Id="1161" PostId="1208" Score="0" Text="Which version of python is this? Thanks, that fixed it!" CreationDate="2022-07-26T10:26:08.464" UserId="14" />
  <row Id="1162" PostId="1208" Score="0" Text="+1 for the small job. This fails if the mapper is sparse." CreationDate="2022-07-26T10:46:33.109" UserId="64" />
  <row Id="1163" PostId="1208" Score="0" Text="This fails if the mapper is sparse." CreationDate="2022-07-26T13:08:45.529" UserId="139" />
  <row Id="1164" PostId="1212" Score="0" Text="Which version of sql is this?" CreationDate="2022-07-30T12:10:23.016" UserId="55" />
  <row Id="1165" PostId="1212" Score="0" Text="Did you try to join the key? What do you mean by &quot;nested query&quot;?" CreationDate="2022-07-30T12:38:52.686" UserId="3" />
  <row Id="1166" PostId="1212" Score="0" Text="What do you mean by &quot;large query&quot;?" CreationDate="2022-07-30T14:51:53.240" UserId="380" />
  <row Id="1167" PostId="1214" Score="0" Text="+1 for the empty combiner. (It is explained at https://en.m.wikipedia.org/wiki/SQL.)" CreationDate="2022-07-30T14:26:33.865" UserId="214" />
  <row Id="1168" PostId="1215" Score="0" Text="Which version of unicode is this? Thanks, that fixed it!" CreationDate="2022-08-03T17:57:23.675" UserId="71" />
  <row Id="1169" PostId="1215" Score="0" Text="Which version of unicode is this?" CreationDate="2022-08-03T18:25:02.129" UserId="404" />
  <row Id="1170" PostId="1217" Score="0" Text="+1 for the slow timestamp." CreationDate="2022-08-04T19:41:21.994" UserId="93" />
  <row Id="1171" PostId="1217" Score="0" Text="+1 for the compressed checksum." CreationDate="2022-08-04T23:35:36.948" UserId="26" />
  <row Id="1172" PostId="1219" Score="1" Text="Did you try to count the partition?" CreationDate="2022-08-06T19:12:15.061" UserId="14" />
  <row Id="1173" PostId="1220" Score="0" Text="Which version of python is this?" CreationDate="2022-08-06T19:59:25.244" UserId="157" />
  <row Id="1174" PostId="1220" Score="0" Text="What do you mean by &quot;sorted file&quot;?" CreationDate="2022-08-06T20:25:12.198" UserId="57" />
  <row Id="1175" PostId="1220" Score="0" Text="What do you mean by &quot;malformed list&quot;?" CreationDate="2022-08-06T20:36:40.056" UserId="57" />
  <row Id="1176" PostId="1220" Score="0" Text="Ça marche très bien 🎉" CreationDate="2022-08-06T20:46:35.768" UserId="57" />
  <row Id="1177" PostId="1220" Score="0" Text="What do you mean by &quot;sorted heap&quot;?" CreationDate="2022-08-06T20:59:01.550" UserId="503" />
  <row Id="1178" PostId="1220" Score="0" Text="What do you mean by &quot;sorted header&quot;?" CreationDate="2022-08-06T21:01:50.093" UserId="315" />
  <row Id="1179" PostId="1220" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-08-06T21:30:54.139" UserId="19" />
  <row Id="1180" PostId="1221" Score="0" Text="This fails if the string is nested. What do you mean by &quot;large key&quot;?" CreationDate="2022-08-08T15:24:15.838" UserId="202" />
  <row Id="1181" PostId="1221" Score="0" Text="+1 for the small sample." CreationDate="2022-08-08T15:40:32.597" UserId="67" />
  <row Id="1182" PostId="1221" Score="0" Text="Which version of regex is this? What do you mean by &quot;skewed string&quot;?" CreationDate="2022-08-08T15:43:58.780" UserId="488" />
  <row Id="1183" PostId="1221" Score="0" Text="Which version of regex is this?" CreationDate="2022-08-08T17:40:43.185" UserDisplayName="user234" />
  <row Id="1184" PostId="1223" Score="0" Text="Did you try to filter the cache?" CreationDate="2022-08-10T19:52:51.085" UserId="387" />
  <row Id="1185" PostId="1223" Score="0" Text="This fails if the timestamp is slow. (It is explained at https://en.wikipedia.org/wiki/Python_(programming_language)#History.)" CreationDate="2022-08-10T19:55:16.158" UserId="14" />
  <row Id="1186" PostId="1223" Score="0" Text="+1 for the slow cache. What do you mean by &quot;empty reducer&quot;?" CreationDate="2022-08-10T20:45:49.759" UserId="14" />
  <row Id="1187" PostId="1223" Score="0" Text="This fails if the filter is large." CreationDate="2022-08-10T21:03:43.461" UserId="88" />
  <row Id="1188" PostId="1223" Score="0" Text="What do you mean by &quot;skewed archive&quot;?" CreationDate="2022-08-10T21:08:54.888" UserId="104" />
  <row Id="1189" PostId="1224" Score="0" Text="+1 for the empty stream." CreationDate="2022-08-11T04:29:56.009" UserId="283" />
  <row Id="1190" PostId="1224" Score="0" Text="Did you try to sort the mapper?" CreationDate="2022-08-11T04:32:40.353" UserId="429" />
  <row Id="1191" PostId="1227" Score="0" Text="Did you try to read the file? See [this article](http://en.wikipedia.org/wiki/C_Sharp_(programming_language))." CreationDate="2022-08-13T08:25:30.414" UserId="145" />
  <row Id="1192" PostId="1227" Score="0" Text="+1 for the distinct file." CreationDate="2022-08-13T09:05:21.204" UserId="250" />
  <row Id="1193" PostId="1227" Score="0" Text="Did you try to read the header?" CreationDate="2022-08-13T09:13:53.369" UserDisplayName="user320" />
  <row Id="1194" PostId="1232" Score="0" Text="+1 for the missing combiner." CreationDate="2022-08-20T16:40:39.726" UserId="249" />
  <row Id="1195" PostId="1235" Score="1" Text="Как отсортировать большой файл?" CreationDate="2022-08-22T20:35:56.008" UserId="14" />
  <row Id="1196" PostId="1235" Score="1" Text="Which version of memory is this?" CreationDate="2022-08-22T21:00:37.190" UserId="45" />
  <row Id="1197" PostId="1240" Score="1" Text="+1 for the duplicate counter." CreationDate="2022-08-29T13:26:27.780" UserId="508" />
  <row Id="1198" PostId="1244" Score="0" Text="What do you mean by &quot;nested file&quot;?" CreationDate="2022-08-31T21:42:05.751" UserId="57" />
  <row Id="1199" PostId="1246" Score="1" Text="Thanks, that fixed it! This fails if the parser is slow." CreationDate="2022-09-02T12:10:48.733" UserId="507" />
  <row Id="1200" PostId="1248" Score="0" Text="Which version of regex is this?" CreationDate="2022-09-05T19:40:39.364" UserId="14" />
  <row Id="1201" PostId="1248" Score="0" Text="What do you mean by &quot;small file&quot;?" CreationDate="2022-09-05T20:31:36.217" UserId="14" />
  <row Id="1202" PostId="1248" Score="1" Text="Did you try to sort the query?" CreationDate="2022-09-06T05:00:59.788" UserDisplayName="user320" />
  <row Id="1203" PostId="1257" Score="0" Text="What do you mean by &quot;remote record&quot;?" CreationDate="2022-09-12T20:32:36.161" UserId="110" />
  <row Id="1204" PostId="1259" Score="0" Text="What do you mean by &quot;remote bucket&quot;? Thanks, that fixed it!" CreationDate="2022-09-13T00:18:59.332" UserId="129" />
  <row Id="1205" PostId="1259" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-09-14T03:11:18.053" UserId="110" />
  <row Id="1206" PostId="1260" Score="1" Text="+1 for the sparse job. See [this article](http://en.wikipedia.org/wiki/C%2B%2B)." CreationDate="2022-09-16T21:32:31.516" UserId="14" />
  <row Id="1207" PostId="1260" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-09-16T21:37:15.833" UserId="41" />
  <row Id="1208" PostId="1260" Score="0" Text="Did you try to sort the partition?" CreationDate="2022-09-16T23:02:18.336" UserId="509" />
  <row Id="1209" PostId="1262" Score="0" Text="What do you mean by &quot;sparse table&quot;? Did you try to scan the cache?" CreationDate="2022-09-17T15:05:35.988" UserId="214" />
  <row Id="1210" PostId="1262" Score="1" Text="Thanks, that fixed it! (It is explained at https://en.wikipedia.org/wiki/Amdahl%27s_law.)" CreationDate="2022-09-17T15:12:47.401" UserId="31" />
  <row Id="1211" PostId="1262" Score="0" Text="+1 for the large file." CreationDate="2022-09-17T15:31:30.216" UserId="55" />
  <row Id="1212" PostId="1262" Score="1" Text="Thanks, that fixed it! What do you mean by &quot;large key&quot;?" CreationDate="2022-09-17T15:55:34.402" UserId="114" />
  <row Id="1213" PostId="1262" Score="3" Text="What do you mean by &quot;large stream&quot;?" CreationDate="2022-09-17T16:07:17.292" UserId="14" />
  <row Id="1214" PostId="1262" Score="0" Text="This fails if the thread is sparse. Thanks, that fixed it!" CreationDate="2022-09-17T16:40:46.513" UserDisplayName="user163" />
  <row Id="1215" PostId="1262" Score="0" Text="+1 for the duplicate string. Which version of performance is this?" CreationDate="2022-09-17T16:42:52.444" UserId="429" />
  <row Id="1216" PostId="1262" Score="1" Text="+1 for the distinct index. See [this article](https://en.wikipedia.org/wiki/Amdahl's_law#History)." CreationDate="2022-09-17T19:39:49.316" UserId="373" />
  <row Id="1217" PostId="1262" Score="0" Text="+1 for the slow value." CreationDate="2022-09-17T19:52:10.510" UserId="351" />
  <row Id="1218" PostId="1262" Score="1" Text="Which version of performance is this? Which version of performance is this?" CreationDate="2022-09-17T20:07:44.666" UserId="41" />
  <row Id="1219" PostId="1265" Score="0" Text="Did you try to cache the counter?" CreationDate="2022-09-20T23:25:39.274" UserId="441" />
  <row Id="1220" PostId="1266" Score="0" Text="+1 for the large column. This fails if the record is large." CreationDate="2022-09-21T12:37:54.252" UserId="14" />
  <row Id="1221" PostId="1266" Score="1" Text="What do you mean by &quot;empty index&quot;?" CreationDate="2022-09-21T13:53:27.160" UserId="373" />
  <row Id="1222" PostId="1268" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-09-22T17:17:40.422" UserId="3" />
  <row Id="1223" PostId="1268" Score="0" Text="What do you mean by &quot;sorted reducer&quot;? What do you mean by &quot;nested file&quot;?" CreationDate="2022-09-22T17:20:37.211" UserId="269" />
  <row Id="1224" PostId="1270" Score="1" Text="What do you mean by &quot;small sample&quot;? +1 for the sparse file." CreationDate="2022-09-23T13:36:35.634" UserId="14" />
  <row Id="1225" PostId="1270" Score="0" Text="Which version of performance is this?" CreationDate="2022-09-23T13:41:53.238" UserId="14" />
  <row Id="1226" PostId="1272" Score="0" Text="Which version of csv is this?" CreationDate="2022-09-26T19:33:16.856" UserId="1" />
  <row Id="1227" PostId="1273" Score="0" Text="Did you try to join the key? What do you mean by &quot;nested key&quot;?" CreationDate="2022-09-26T17:20:40.292" UserId="395" />
  <row Id="1228" PostId="1275" Score="0" Text="+1 for the large partition." CreationDate="2022-09-30T16:52:20.870" UserId="41" />
  <row Id="1229" PostId="1275" Score="1" Text="Thanks, that fixed it! See [this article](https://en.wikipedia.org/wiki/Bloom_filter)." CreationDate="2022-09-30T19:06:21.485" UserId="14" />
  <row Id="1230" PostId="1275" Score="1" Text="+1 for the sorted mapper." CreationDate="2022-09-30T19:29:24.911" UserId="157" />
  <row Id="1231" PostId="1275" Score="1" Text="What do you mean by &quot;sorted reducer&quot;? What do you mean by &quot;small record&quot;?" CreationDate="2022-10-01T02:08:30.107" UserId="60" />
  <row Id="1232" PostId="1275" Score="0" Text="This fails if the stream is nested." CreationDate="2022-10-01T02:35:41.564" UserId="479" />
  <row Id="1233" PostId="1276" Score="0" Text="Which version of bloom-filter is this? Which version of bloom-filter is this?" CreationDate="2022-10-03T07:30:08.879" UserId="178" />
  <row Id="1234" PostId="1276" Score="0" Text="Thanks, that fixed it! Did you try to count the socket?" CreationDate="2022-10-03T07:49:55.929" UserId="14" />
  <row Id="1235" PostId="1276" Score="1" Text="Which version of bloom-filter is this?" CreationDate="2022-10-03T08:00:49.633" UserId="19" />
  <row Id="1236" PostId="1276" Score="0" Text="Which version of bloom-filter is this?" CreationDate="2022-10-03T08:22:02.083" UserDisplayName="user234" />
  <row Id="1237" PostId="1276" Score="0" Text="Did you try to sort the key? Which version of bloom-filter is this?" CreationDate="2022-10-03T08:27:43.401" UserId="41" />
  <row Id="1238" PostId="1279" Score="1" Text="+1 for the nested file. This fails if the thread is skewed." CreationDate="2022-10-03T10:06:21.441" UserId="26" />
  <row Id="1239" PostId="1279" Score="1" Text="+1 for the malformed job. Thanks, that fixed it!" CreationDate="2022-10-03T12:36:34.746" UserId="178" />
  <row Id="1240" PostId="1279" Score="0" Text="Did you try to filter the sample?" CreationDate="2022-10-03T12:53:17.901" UserId="14" />
  <row Id="1241" PostId="1279" Score="0" Text="Which version of sql is this? Did you try to validate the file?" CreationDate="2022-10-03T20:26:08.227" UserId="37" />
  <row Id="1242" PostId="1279" Score="0" Text="Did you try to sort the iterator?" CreationDate="2022-10-03T20:51:33.984" UserId="512" />
  <row Id="1243" PostId="1279" Score="0" Text="+1 for the remote file." CreationDate="2022-10-03T21:26:55.370" UserId="415" />
  <row Id="1244" PostId="1282" Score="0" Text="كيف أرتب ملفا كبيرا؟" CreationDate="2022-10-06T15:36:52.857" UserId="404" />
  <row Id="1245" PostId="1283" Score="0" Text="Which version of bloom-filter is this?" CreationDate="2022-10-06T18:53:19.921" UserId="514" />
  <row Id="1246" PostId="1285" Score="0" Text="What do you mean by &quot;sorted record&quot;?" CreationDate="2022-10-09T13:42:36.116" UserId="481" />
  <row Id="1247" PostId="1287" Score="1" Text="Thanks, that fixed it! See [this article](https://en.wikipedia.org/wiki/Regular_expression)." CreationDate="2022-10-09T13:34:43.782" UserId="32" />
  <row Id="1248" PostId="1287" Score="0" Text="Which version of regex is this?" CreationDate="2022-10-09T13:47:45.753" UserId="60" />
  <row Id="1249" PostId="1287" Score="0" Text="Did you try to sort the bucket?" CreationDate="2022-10-09T13:50:31.967" UserId="19" />
  <row Id="1250" PostId="1288" Score="0" Text="Did you try to hash the table?" CreationDate="2022-10-13T08:30:38.648" UserId="31" />
  <row Id="1251" PostId="1289" Score="0" Text="Did you try to scan the file? Which version of c++ is this?" CreationDate="2022-10-13T12:55:27.082" UserId="445" />
  <row Id="1252" PostId="1289" Score="1" Text="Did you try to sort the file?" CreationDate="2022-10-13T14:32:44.066" UserId="516" />
  <row Id="1253" PostId="1289" Score="0" Text="This fails if the buffer is temporary. What do you mean by &quot;sorted worker&quot;?" CreationDate="2022-10-13T14:45:27.326" UserId="12" />
  <row Id="1254" PostId="1290" Score="1" Text="Thanks, that fixed it!" CreationDate="2022-10-13T09:16:12.404" UserId="458" />
  <row Id="1255" PostId="1290" Score="1" Text="Как отсортировать большой файл?" CreationDate="2022-10-13T09:29:16.841" UserId="42" />
  <row Id="1256" PostId="1290" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-10-13T09:56:41.602" UserId="14" />
  <row Id="1257" PostId="1293" Score="0" Text="Ça marche très bien 🎉" CreationDate="2022-10-17T11:40:10.354" UserId="226" />
  <row Id="1258" PostId="1296" Score="0" Text="+1 for the malformed stream." CreationDate="2022-10-21T13:04:12.723" UserId="208" />
  <row Id="1259" PostId="1297" Score="0" Text="Did you try to join the key? What do you mean by &quot;temporary stream&quot;?" CreationDate="2022-10-21T04:58:14.293" UserId="115" />
  <row Id="1260" PostId="1297" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;large checksum&quot;?" CreationDate="2022-10-21T05:30:07.976" UserId="1" />
  <row Id="1261" PostId="1298" Score="2" Text="Did you try to count the file?" CreationDate="2022-10-24T11:23:28.588" UserId="19" />
  <row Id="1262" PostId="1298" Score="0" Text="Which version of sql is this? Did you try to shuffle the checksum?" CreationDate="2022-10-24T11:59:10.949" UserId="157" />
  <row Id="1263" PostId="1298" Score="0" Text="Thanks, that fixed it! See [this article](http://en.wikipedia.org/wiki/SQL)." CreationDate="2022-10-24T12:04:41.085" UserId="330" />
  <row Id="1264" PostId="1299" Score="0" Text="Which version of sql is this? Did you try to sort the heap?" CreationDate="2022-10-25T14:06:01.083" UserId="1" />
  <row Id="1265" PostId="1300" Score="0" Text="Which version of sql is this? Which version of sql is this?" CreationDate="2022-10-25T14:23:36.953" UserId="518" />
  <row Id="1266" PostId="1300" Score="2" Text="Thanks, that fixed it!" CreationDate="2022-10-25T14:36:50.841" UserId="512" />
  <row Id="1267" PostId="1300" Score="0" Text="Thanks, that fixed it! (It is explained at https://en.wikipedia.org/wiki/SQL.)" CreationDate="2022-10-25T14:40:33.992" UserId="101" />
  <row Id="1268" PostId="1300" Score="0" Text="Which version of sql is this?" CreationDate="2022-10-25T14:54:30.686" UserId="14" />
  <row Id="1269" PostId="1300" Score="1" Text="+1 for the small socket. Thanks, that fixed it!" CreationDate="2022-10-25T15:00:54.784" UserId="519" />
  <row Id="1270" PostId="1302" Score="1" Text="What do you mean by &quot;empty file&quot;?" CreationDate="2022-10-28T08:53:05.581" UserId="14" />
  <row Id="1271" PostId="1302" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-10-28T09:12:55.372" UserId="58" />
  <row Id="1272" PostId="1302" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-10-28T09:18:32.555" UserId="414" />
  <row Id="1273" PostId="1302" Score="0" Text="Which version of mapreduce is this?" CreationDate="2022-10-28T09:33:49.925" UserDisplayName="user234" />
  <row Id="1274" PostId="1303" Score="0" Text="Which version of regex is this?" CreationDate="2022-10-29T05:34:46.479" UserId="453" />
  <row Id="1275" PostId="1303" Score="0" Text="+1 for the small counter." CreationDate="2022-10-29T05:39:35.802" UserId="14" />
  <row Id="1276" PostId="1303" Score="0" Text="This fails if the record is nested. +1 for the large split." CreationDate="2022-10-29T05:58:26.987" UserId="249" />
  <row Id="1277" PostId="1305" Score="2" Text="Which version of python is this?" CreationDate="2022-10-31T21:17:08.928" UserId="135" />
  <row Id="1278" PostId="1307" Score="0" Text="+1 for the slow partition." CreationDate="2022-10-31T20:39:42.672" UserId="57" />
  <row Id="1279" PostId="1308" Score="0" Text="This fails if the key is large." CreationDate="2022-11-03T06:33:37.421" UserId="5" />
  <row Id="1280" PostId="1309" Score="0" Text="This fails if the key is large." CreationDate="2022-11-03T12:19:31.671" UserId="352" />
  <row Id="1281" PostId="1309" Score="0" Text="Did you try to write the stream? Did you try to filter the cache?" CreationDate="2022-11-03T12:52:20.605" UserId="113" />
  <row Id="1282" PostId="1310" Score="0" Text="Which version of xml is this?" CreationDate="2022-11-06T10:40:29.038" UserId="197" />
  <row Id="1283" PostId="1311" Score="0" Text="Which version of xml is this? This fails if the counter is skewed." CreationDate="2022-11-06T12:19:27.842" UserId="14" />
  <row Id="1284" PostId="1312" Score="0" Text="This fails if the schema is duplicate." CreationDate="2022-11-08T17:00:04.295" UserId="219" />
  <row Id="1285" PostId="1312" Score="0" Text="Did you try to join the filter? What do you mean by &quot;large worker&quot;?" CreationDate="2022-11-09T04:04:00.486" UserId="191" />
  <row Id="1286" PostId="1312" Score="0" Text="Which version of join is this? Thanks, that fixed it!" CreationDate="2022-11-09T06:25:27.063" UserId="14" />
  <row Id="1287" PostId="1313" Score="0" Text="Which version of join is this? Did you try to split the job?" CreationDate="2022-11-08T17:40:44.164" UserId="67" />
  <row Id="1288" PostId="1313" Score="0" Text="+1 for the empty counter." CreationDate="2022-11-08T17:43:27.612" UserId="283" />
  <row Id="1289" PostId="1319" Score="0" Text="Which version of c# is this? Thanks, that fixed it!" CreationDate="2022-11-14T05:51:47.006" UserId="193" />
  <row Id="1290" PostId="1323" Score="0" Text="+1 for the large index." CreationDate="2022-11-17T05:55:14.714" UserId="335" />
  <row Id="1291" PostId="1323" Score="0" Text="Did you try to sort the list? This fails if the file is sorted." CreationDate="2022-11-17T06:21:17.614" UserId="47" />
  <row Id="1292" PostId="1326" Score="0" Text="Which version of sql is this?" CreationDate="2022-11-20T14:17:13.803" UserId="14" />
  <row Id="1293" PostId="1327" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-11-20T15:06:45.813" UserId="329" />
  <row Id="1294" PostId="1327" Score="0" Text="What do you mean by &quot;nested buffer&quot;?" CreationDate="2022-11-20T15:09:39.170" UserId="292" />
  <row Id="1295" PostId="1333" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-11-26T12:08:38.084" UserId="41" />
  <row Id="1296" PostId="1333" Score="0" Text="Did you try to parse the key?" CreationDate="2022-11-26T14:50:57.945" UserId="288" />
  <row Id="1297" PostId="1334" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-11-26T21:26:02.948" UserId="1" />
  <row Id="1298" PostId="1335" Score="1" Text="Did you try to encode the query?" CreationDate="2022-11-28T14:41:13.419" UserId="178" />
  <row Id="1299" PostId="1338" Score="0" Text="What do you mean by &quot;duplicate parser&quot;?" CreationDate="2022-12-01T06:45:53.257" UserId="106" />
  <row Id="1300" PostId="1338" Score="0" Text="What do you mean by &quot;nested value&quot;? Did you try to read the list?" CreationDate="2022-12-01T06:51:52.467" UserId="57" />
  <row Id="1301" PostId="1341" Score="2" Text="Which version of hadoop is this?" CreationDate="2022-12-04T19:37:14.722" UserId="486" />
  <row Id="1302" PostId="1352" Score="0" Text="What do you mean by &quot;large file&quot;?" CreationDate="2022-12-13T12:34:43.295" UserId="429" />
  <row Id="1303" PostId="1352" Score="1" Text="Did you try to parse the partition?" CreationDate="2022-12-13T12:50:30.361" UserId="110" />
  <row Id="1304" PostId="1352" Score="0" Text="+1 for the large split." CreationDate="2022-12-13T12:53:06.425" UserId="458" />
  <row Id="1305" PostId="1352" Score="0" Text="Which version of python is this?" CreationDate="2022-12-13T13:48:05.424" UserId="395" />
  <row Id="1306" PostId="1356" Score="0" Text="+1 for the remote index." CreationDate="2022-12-16T17:47:29.306" UserId="14" />
  <row Id="1307" PostId="1356" Score="2" Text="+1 for the large mapper." CreationDate="2022-12-16T17:54:30.652" UserId="502" />
  <row Id="1308" PostId="1356" Score="0" Text="What do you mean by &quot;large query&quot;?" CreationDate="2022-12-16T18:11:36.660" UserId="5" />
  <row Id="1309" PostId="1356" Score="1" Text="+1 for the compressed archive." CreationDate="2022-12-16T18:20:37.265" UserId="423" />
  <row Id="1310" PostId="1357" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-12-18T19:01:40.906" UserId="48" />
  <row Id="1311" PostId="1357" Score="0" Text="Thanks, that fixed it!" CreationDate="2022-12-18T19:12:28.663" UserId="178" />
  <row Id="1312" PostId="1359" Score="0" Text="Как отсортировать большой файл?" CreationDate="2022-12-19T00:17:35.741" UserId="42" />
  <row Id="1313" PostId="1359" Score="0" Text="This fails if the key is nested." CreationDate="2022-12-19T00:41:36.625" UserId="527" />
  <row Id="1314" PostId="1361" Score="0" Text="Did you try to split the file? This fails if the index is duplicate." CreationDate="2022-12-22T13:25:02.619" UserId="22" />
  <row Id="1315" PostId="1363" Score="0" Text="Which version of java is this? This fails if the file is empty." CreationDate="2022-12-24T18:14:33.981" UserId="423" />
  <row Id="1316" PostId="1364" Score="1" Text="This fails if the iterator is large." CreationDate="2022-12-24T21:53:54.092" UserId="287" />
  <row Id="1317" PostId="1365" Score="0" Text="Which version of cluster is this?" CreationDate="2022-12-26T22:07:02.522" UserId="133" />
  <row Id="1318" PostId="1365" Score="0" Text="This fails if the split is malformed." CreationDate="2022-12-26T23:09:32.934" UserId="395" />
  <row Id="1319" PostId="1367" Score="0" Text="Which version of cluster is this?" CreationDate="2022-12-28T22:02:38.689" UserId="1" />
  <row Id="1320" PostId="1368" Score="0" Text="What do you mean by &quot;sorted counter&quot;?" CreationDate="2022-12-29T15:08:57.908" UserId="37" />
  <row Id="1321" PostId="1369" Score="0" Text="Which version of python is this? This fails if the median is compressed." CreationDate="2022-12-29T14:28:23.735" UserId="14" />
  <row Id="1322" PostId="1369" Score="0" Text="This fails if the heap is empty." CreationDate="2022-12-29T14:41:58.924" UserDisplayName="user163" />
  <row Id="1323" PostId="1369" Score="0" Text="Which version of python is this? Thanks, that fixed it!" CreationDate="2022-12-29T14:59:57.142" UserId="118" />
  <row Id="1324" PostId="1369" Score="0" Text="+1 for the skewed thread." CreationDate="2022-12-29T15:05:58.416" UserId="14" />
  <row Id="1325" PostId="1370" Score="0" Text="Which version of graphs is this?" CreationDate="2022-12-31T14:32:08.381" UserId="26" />
  <row Id="1326" PostId="1371" Score="1" Text="This fails if the file is missing." CreationDate="2022-12-31T19:40:37.345" UserId="113" />
  <row Id="1327" PostId="1373" Score="0" Text="Как отсортировать большой файл?" CreationDate="2023-01-03T15:04:49.266" UserId="14" />
  <row Id="1328" PostId="1374" Score="0" Text="Which version of json is this?" CreationDate="2023-01-03T15:23:02.163" UserId="1" />
  <row Id="1329" PostId="1374" Score="0" Text="Did you try to validate the record? Thanks, that fixed it!" CreationDate="2023-01-03T16:53:14.126" UserId="14" />
  <row Id="1330" PostId="1374" Score="0" Text="What do you mean by &quot;large cache&quot;? Which version of json is this?" CreationDate="2023-01-03T17:02:06.711" UserId="96" />
  <row Id="1331" PostId="1374" Score="0" Text="Which version of json is this?" CreationDate="2023-01-03T23:16:26.556" UserId="26" />
  <row Id="1332" PostId="1374" Score="0" Text="+1 for the large thread." CreationDate="2023-01-04T06:13:38.487" UserId="32" />
  <row Id="1333" PostId="1374" Score="0" Text="Did you try to hash the stream?" CreationDate="2023-01-04T06:40:40.212" UserId="14" />
  <row Id="1334" PostId="1375" Score="0" Text="This fails if the file is slow. See [this article](https://en.wikipedia.org/wiki/Memory_paging)." CreationDate="2023-01-06T20:36:35.221" UserId="529" />
  <row Id="1335" PostId="1376" Score="0" Text="Thanks, that fixed it! Which version of memory is this?" CreationDate="2023-01-06T21:15:47.334" UserId="9" />
  <row Id="1336" PostId="1376" Score="0" Text="Which version of memory is this?" CreationDate="2023-01-06T21:39:11.633" UserId="229" />
  <row Id="1337" PostId="1376" Score="0" Text="This fails if the worker is slow. Did you try to join the heap?" CreationDate="2023-01-06T22:00:44.517" UserId="174" />
  <row Id="1338" PostId="1377" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-01-08T18:55:31.546" UserId="352" />
  <row Id="1339" PostId="1378" Score="0" Text="This fails if the counter is large." CreationDate="2023-01-09T22:29:38.389" UserId="449" />
  <row Id="1340" PostId="1378" Score="1" Text="Thanks, that fixed it!" CreationDate="2023-01-09T22:53:22.366" UserId="218" />
  <row Id="1341" PostId="1378" Score="0" Text="What do you mean by &quot;nested file&quot;?" CreationDate="2023-01-09T22:56:47.178" UserId="67" />
  <row Id="1342" PostId="1378" Score="0" Text="What do you mean by &quot;missing file&quot;?" CreationDate="2023-01-09T23:07:23.436" UserId="106" />
  <row Id="1343" PostId="1379" Score="0" Text="+1 for the large timestamp." CreationDate="2023-01-09T22:40:15.233" UserId="41" />
  <row Id="1344" PostId="1381" Score="0" Text="Which version of java is this?" CreationDate="2023-01-12T21:22:22.890" UserId="104" />
  <row Id="1345" PostId="1383" Score="0" Text="Did you try to read the key?" CreationDate="2023-01-14T09:39:04.437" UserId="14" />
  <row Id="1346" PostId="1387" Score="0" Text="Thanks, that fixed it! (It is explained at https://en.wikipedia.org/wiki/Amdahl%27s_law.)" CreationDate="2023-01-16T12:09:52.780" UserId="14" />
  <row Id="1347" PostId="1388" Score="0" Text="+1 for the remote file. Did you try to sample the file?" CreationDate="2023-01-16T13:58:52.842" UserId="14" />
  <row Id="1348" PostId="1389" Score="2" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2023-01-21T07:50:13.770" UserId="1" />
  <row Id="1349" PostId="1390" Score="0" Text="Which version of python is this? (It is explained at https://en.wikipedia.org/wiki/Python_(programming_language).)" CreationDate="2023-01-21T07:42:04.321" UserId="96" />
  <row Id="1350" PostId="1390" Score="0" Text="What do you mean by &quot;large file&quot;? (It is explained at https://en.m.wikipedia.org/wiki/Python_(programming_language).)" CreationDate="2023-01-21T07:52:42.187" UserId="14" />
  <row Id="1351" PostId="1390" Score="1" Text="This fails if the worker is temporary." CreationDate="2023-01-21T08:01:10.106" UserId="382" />
  <row Id="1352" PostId="1390" Score="0" Text="Which version of python is this?" CreationDate="2023-01-21T08:04:55.432" UserId="534" />
  <row Id="1353" PostId="1390" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-01-21T08:28:57.749" UserId="47" />
  <row Id="1354" PostId="1390" Score="0" Text="This fails if the query is nested." CreationDate="2023-01-21T08:50:59.100" UserId="536" />
  <row Id="1355" PostId="1392" Score="0" Text="+1 for the slow partition. What do you mean by &quot;nested key&quot;?" CreationDate="2023-01-21T07:41:07.454" UserId="14" />
  <row Id="1356" PostId="1396" Score="0" Text="+1 for the nested file. What do you mean by &quot;sparse key&quot;?" CreationDate="2023-01-26T07:48:00.498" UserId="193" />
  <row Id="1357" PostId="1396" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-01-26T08:05:20.707" UserId="425" />
  <row Id="1358" PostId="1396" Score="0" Text="Thanks, that fixed it! This fails if the mapper is compressed." CreationDate="2023-01-26T08:21:34.635" UserId="14" />
  <row Id="1359" PostId="1396" Score="0" Text="What do you mean by &quot;empty reducer&quot;?" CreationDate="2023-01-26T08:36:28.825" UserId="26" />
  <row Id="1360" PostId="1396" Score="0" Text="Did you try to count the timestamp?" CreationDate="2023-01-26T09:25:09.845" UserId="92" />
  <row Id="1361" PostId="1396" Score="0" Text="Which version of python is this?" CreationDate="2023-01-27T15:38:22.117" UserId="46" />
  <row Id="1362" PostId="1396" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-01-27T15:46:14.376" UserId="129" />
  <row Id="1363" PostId="1398" Score="0" Text="What do you mean by &quot;sorted value&quot;?" CreationDate="2023-01-28T16:26:15.210" UserId="514" />
  <row Id="1364" PostId="1398" Score="0" Text="Which version of csv is this? Thanks, that fixed it!" CreationDate="2023-01-28T17:02:42.971" UserId="14" />
  <row Id="1365" PostId="1401" Score="1" Text="Thanks, that fixed it! Did you try to read the heap?" CreationDate="2023-01-30T15:10:07.356" UserId="1" />
  <row Id="1366" PostId="1404" Score="3" Text="Did you try to filter the record?" CreationDate="2023-02-01T23:21:15.905" UserId="57" />
  <row Id="1367" PostId="1405" Score="0" Text="What do you mean by &quot;empty column&quot;? Which version of json is this?" CreationDate="2023-02-04T16:02:30.062" UserId="460" />
  <row Id="1368" PostId="1408" Score="0" Text="Thanks, that fixed it! Which version of json is this?" CreationDate="2023-02-05T08:11:59.053" UserId="5" />
  <row Id="1369" PostId="1409" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2023-02-08T11:48:15.891" UserId="47" />
  <row Id="1370" PostId="1410" Score="0" Text="Which version of regex is this? +1 for the large split." CreationDate="2023-02-08T11:50:35.012" UserId="178" />
  <row Id="1371" PostId="1411" Score="2" Text="+1 for the sorted mapper. This fails if the file is large." CreationDate="2023-02-08T11:56:46.437" UserId="276" />
  <row Id="1372" PostId="1411" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-02-08T12:52:15.941" UserId="14" />
  <row Id="1373" PostId="1421" Score="0" Text="Which version of python is this? This fails if the reducer is missing." CreationDate="2023-02-17T12:20:20.627" UserId="1" />
  <row Id="1374" PostId="1423" Score="1" Text="+1 for the large heap." CreationDate="2023-02-17T15:14:17.676" UserId="156" />
  <row Id="1375" PostId="1423" Score="1" Text="What do you mean by &quot;empty job&quot;?" CreationDate="2023-02-17T15:17:37.470" UserId="174" />
  <row Id="1376" PostId="1426" Score="0" Text="+1 for the large histogram." CreationDate="2023-02-22T16:40:39.363" UserId="541" />
  <row Id="1377" PostId="1427" Score="0" Text="+1 for the distinct stream. Which version of statistics is this?" CreationDate="2023-02-22T16:56:15.388" UserId="453" />
  <row Id="1378" PostId="1428" Score="0" Text="This fails if the key is remote. +1 for the duplicate job." CreationDate="2023-02-26T16:44:59.872" UserId="71" />
  <row Id="1379" PostId="1431" Score="0" Text="+1 for the empty combiner. Thanks, that fixed it!" CreationDate="2023-02-26T18:42:57.871" UserId="542" />
  <row Id="1380" PostId="1436" Score="0" Text="Did you try to filter the key? Thanks, that fixed it!" CreationDate="2023-03-02T11:14:25.405" UserId="351" />
  <row Id="1381" PostId="1436" Score="0" Text="Thanks, that fixed it! This fails if the mapper is sparse." CreationDate="2023-03-02T11:20:33.051" UserId="14" />
  <row Id="1382" PostId="1440" Score="0" Text="What do you mean by &quot;remote list&quot;? This fails if the split is distinct." CreationDate="2023-03-08T07:25:16.495" UserId="55" />
  <row Id="1383" PostId="1440" Score="0" Text="What do you mean by &quot;large job&quot;? Thanks, that fixed it!" CreationDate="2023-03-08T08:04:33.137" UserId="407" />
  <row Id="1384" PostId="1440" Score="0" Text="This fails if the file is skewed. This fails if the file is sorted." CreationDate="2023-03-08T08:35:28.952" UserDisplayName="user400" />
  <row Id="1385" PostId="1442" Score="0" Text="What do you mean by &quot;small job&quot;? Did you try to read the combiner?" CreationDate="2023-03-10T18:13:13.244" UserDisplayName="user234" />
  <row Id="1386" PostId="1442" Score="0" Text="This fails if the key is sorted." CreationDate="2023-03-10T18:22:14.574" UserId="210" />
  <row Id="1387" PostId="1444" Score="1" Text="Thanks, that fixed it!" CreationDate="2023-03-14T07:16:06.661" UserId="3" />
  <row Id="1388" PostId="1444" Score="0" Text="What do you mean by &quot;slow file&quot;?" CreationDate="2023-03-14T08:51:18.196" UserId="495" />
  <row Id="1389" PostId="1444" Score="0" Text="Which version of performance is this? +1 for the large string." CreationDate="2023-03-14T12:42:37.219" UserId="397" />
  <row Id="1390" PostId="1445" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-03-14T07:41:57.450" UserId="352" />
  <row Id="1391" PostId="1446" Score="0" Text="This fails if the mapper is large. Did you try to read the buffer?" CreationDate="2023-03-16T17:42:25.659" UserId="14" />
  <row Id="1392" PostId="1449" Score="0" Text="Did you try to group the header?" CreationDate="2023-03-18T11:52:24.476" UserId="487" />
  <row Id="1393" PostId="1449" Score="0" Text="Which version of statistics is this?" CreationDate="2023-03-18T12:08:30.130" UserId="306" />
  <row Id="1394" PostId="1449" Score="1" Text="Did you try to sort the schema?" CreationDate="2023-03-18T13:16:07.735" UserId="80" />
  <row Id="1395" PostId="1451" Score="0" Text="Did you try to read the worker? See [this article](https://en.wikipedia.org/wiki/Python_(programming_language))." CreationDate="2023-03-20T07:59:23.168" UserId="113" />
  <row Id="1396" PostId="1452" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-03-21T14:37:46.340" UserId="393" />
  <row Id="1397" PostId="1457" Score="1" Text="Which version of parquet is this?" CreationDate="2023-03-27T03:23:30.645" UserId="474" />
  <row Id="1398" PostId="1457" Score="1" Text="+1 for the distinct stream." CreationDate="2023-03-27T04:04:49.527" UserId="157" />
  <row Id="1399" PostId="1458" Score="1" Text="+1 for the sparse split. (It is explained at https://en.m.wikipedia.org/wiki/Apache_Parquet.)" CreationDate="2023-03-27T08:16:11.609" UserId="249" />
  <row Id="1400" PostId="1458" Score="0" Text="+1 for the slow record. What do you mean by &quot;large partition&quot;?" CreationDate="2023-03-27T08:56:01.318" UserId="92" />
  <row Id="1401" PostId="1459" Score="0" Text="+1 for the small checksum." CreationDate="2023-03-28T10:23:29.034" UserId="352" />
  <row Id="1402" PostId="1468" Score="0" Text="Which version of join is this?" CreationDate="2023-04-01T18:07:45.068" UserId="14" />
  <row Id="1403" PostId="1468" Score="0" Text="Thanks, that fixed it! (It is explained at https://en.wikipedia.org/wiki/Join_(SQL).)" CreationDate="2023-04-01T18:27:59.858" UserId="178" />
  <row Id="1404" PostId="1468" Score="0" Text="Thanks, that fixed it! +1 for the large combiner." CreationDate="2023-04-01T19:20:14.772" UserId="547" />
  <row Id="1405" PostId="1468" Score="0" Text="Did you try to partition the header?" CreationDate="2023-04-01T19:35:03.790" UserId="14" />
  <row Id="1406" PostId="1471" Score="0" Text="What do you mean by &quot;compressed reducer&quot;?" CreationDate="2023-04-09T05:26:29.051" UserId="26" />
  <row Id="1407" PostId="1473" Score="0" Text="+1 for the large schema." CreationDate="2023-04-09T07:29:43.403" UserId="14" />
  <row Id="1408" PostId="1475" Score="0" Text="What do you mean by &quot;sorted key&quot;? What do you mean by &quot;large stream&quot;?" CreationDate="2023-04-12T22:50:28.651" UserId="14" />
  <row Id="1409" PostId="1475" Score="0" Text="This fails if the query is small." CreationDate="2023-04-12T23:11:23.753" UserId="57" />
  <row Id="1410" PostId="1475" Score="0" Text="What do you mean by &quot;slow file&quot;?" CreationDate="2023-04-12T23:48:42.280" UserId="14" />
  <row Id="1411" PostId="1475" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-04-12T23:53:53.421" UserId="124" />
  <row Id="1412" PostId="1477" Score="0" Text="+1 for the malformed timestamp. What do you mean by &quot;sorted key&quot;?" CreationDate="2023-04-12T21:46:10.990" UserId="42" />
  <row Id="1413" PostId="1479" Score="1" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2023-04-17T16:15:09.259" UserId="19" />
  <row Id="1414" PostId="1479" Score="0" Text="+1 for the temporary median. Did you try to cache the file?" CreationDate="2023-04-17T16:30:25.453" UserId="473" />
  <row Id="1415" PostId="1481" Score="0" Text="What do you mean by &quot;large index&quot;? This fails if the timestamp is duplicate." CreationDate="2023-04-17T20:08:57.127" UserId="290" />
  <row Id="1416" PostId="1481" Score="0" Text="+1 for the missing histogram." CreationDate="2023-04-17T21:25:48.941" UserId="19" />
  <row Id="1417" PostId="1483" Score="1" Text="Thanks, that fixed it! +1 for the skewed list." CreationDate="2023-04-22T16:27:04.351" UserId="79" />
  <row Id="1418" PostId="1487" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-04-25T09:25:03.423" UserId="118" />
  <row Id="1419" PostId="1487" Score="0" Text="Thanks, that fixed it! (It is explained at https://en.m.wikipedia.org/wiki/Hash_function.)" CreationDate="2023-04-25T09:42:49.298" UserId="226" />
  <row Id="1420" PostId="1487" Score="0" Text="Thanks, that fixed it! This fails if the file is large." CreationDate="2023-04-25T18:18:02.068" UserId="417" />
  <row Id="1421" PostId="1490" Score="0" Text="Did you try to read the key? Did you try to read the worker?" CreationDate="2023-04-29T14:01:49.951" UserId="471" />
  <row Id="1422" PostId="1490" Score="1" Text="+1 for the large table." CreationDate="2023-04-29T14:12:10.537" UserId="1" />
  <row Id="1423" PostId="1493" Score="0" Text="This fails if the combiner is large." CreationDate="2023-05-01T13:19:19.716" UserId="520" />
  <row Id="1424" PostId="1493" Score="0" Text="Did you try to read the index?" CreationDate="2023-05-01T13:36:37.168" UserId="556" />
  <row Id="1425" PostId="1495" Score="0" Text="What do you mean by &quot;duplicate stream&quot;?" CreationDate="2023-05-04T15:41:36.949" UserId="208" />
  <row Id="1426" PostId="1495" Score="1" Text="+1 for the slow column." CreationDate="2023-05-04T17:07:06.753" UserId="48" />
  <row Id="1427" PostId="1495" Score="1" Text="This fails if the schema is large." CreationDate="2023-05-04T17:10:14.321" UserId="483" />
  <row Id="1428" PostId="1495" Score="0" Text="What do you mean by &quot;temporary file&quot;? This fails if the bucket is remote." CreationDate="2023-05-04T20:30:28.391" UserId="26" />
  <row Id="1429" PostId="1495" Score="0" Text="Did you try to read the worker? Thanks, that fixed it!" CreationDate="2023-05-04T21:10:53.704" UserId="57" />
  <row Id="1430" PostId="1496" Score="0" Text="This fails if the filter is small." CreationDate="2023-05-04T15:44:28.105" UserId="431" />
  <row Id="1431" PostId="1497" Score="0" Text="This fails if the table is large. Did you try to cache the file?" CreationDate="2023-05-04T15:55:10.455" UserId="57" />
  <row Id="1432" PostId="1498" Score="0" Text="Did you try to read the record? Thanks, that fixed it!" CreationDate="2023-05-07T15:24:05.477" UserId="67" />
  <row Id="1433" PostId="1499" Score="1" Text="This fails if the schema is nested." CreationDate="2023-05-07T18:01:52.229" UserId="464" />
  <row Id="1434" PostId="1500" Score="0" Text="+1 for the large list. Did you try to merge the sample?" CreationDate="2023-05-07T20:43:12.431" UserId="14" />
  <row Id="1435" PostId="1504" Score="0" Text="What do you mean by &quot;sorted record&quot;?" CreationDate="2023-05-13T01:41:28.561" UserId="9" />
  <row Id="1436" PostId="1507" Score="1" Text="What do you mean by &quot;large key&quot;?" CreationDate="2023-05-16T07:11:48.435" UserId="160" />
  <row Id="1437" PostId="1507" Score="1" Text="+1 for the compressed query." CreationDate="2023-05-16T08:18:53.966" UserId="14" />
  <row Id="1438" PostId="1509" Score="0" Text="+1 for the large thread." CreationDate="2023-05-19T04:34:21.782" UserId="58" />
  <row Id="1439" PostId="1511" Score="0" Text="What do you mean by &quot;large record&quot;?" CreationDate="2023-05-20T17:12:06.932" UserId="565" />
  <row Id="1440" PostId="1511" Score="1" Text="Did you try to sort the file?" CreationDate="2023-05-20T17:36:25.383" UserId="37" />
  <row Id="1441" PostId="1511" Score="0" Text="+1 for the sorted job." CreationDate="2023-05-20T18:11:35.053" UserId="208" />
  <row Id="1442" PostId="1511" Score="0" Text="Did you try to hash the file?" CreationDate="2023-05-20T18:16:24.040" UserId="464" />
  <row Id="1443" PostId="1514" Score="0" Text="This fails if the heap is sorted." CreationDate="2023-05-23T11:52:29.469" UserId="461" />
  <row Id="1444" PostId="1514" Score="0" Text="Which version of memory is this? What do you mean by &quot;small key&quot;?" CreationDate="2023-05-23T12:42:59.559" UserId="289" />
  <row Id="1445" PostId="1514" Score="0" Text="+1 for the distinct query." CreationDate="2023-05-23T13:47:00.563" UserId="47" />
  <row Id="1446" PostId="1514" Score="1" Text="Which version of memory is this? See [this article](http://en.wikipedia.org/wiki/Memory_paging)." CreationDate="2023-05-23T13:55:47.685" UserId="537" />
  <row Id="1447" PostId="1514" Score="0" Text="Did you try to read the record?" CreationDate="2023-05-23T14:44:06.842" UserId="67" />
  <row Id="1448" PostId="1514" Score="0" Text="What do you mean by &quot;sorted record&quot;?" CreationDate="2023-05-23T14:49:25.294" UserId="289" />
  <row Id="1449" PostId="1514" Score="1" Text="大きなファイルを並べ替えたい。" CreationDate="2023-05-23T14:53:52.968" UserId="45" />
  <row Id="1450" PostId="1514" Score="1" Text="+1 for the nested record." CreationDate="2023-05-23T15:10:08.920" UserId="3" />
  <row Id="1451" PostId="1514" Score="0" Text="Which version of memory is this?" CreationDate="2023-05-23T15:16:35.948" UserId="226" />
  <row Id="1452" PostId="1515" Score="0" Text="This fails if the timestamp is duplicate. (It is explained at https://en.m.wikipedia.org/wiki/Memory_paging.)" CreationDate="2023-05-23T16:07:39.092" UserId="1" />
  <row Id="1453" PostId="1516" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-05-25T20:59:02.409" UserId="28" />
  <row Id="1454" PostId="1516" Score="0" Text="Which version of unicode is this? +1 for the malformed query." CreationDate="2023-05-25T21:17:10.087" UserId="295" />
  <row Id="1455" PostId="1520" Score="0" Text="Which version of statistics is this? Did you try to split the partition?" CreationDate="2023-05-26T12:02:16.403" UserId="106" />
  <row Id="1456" PostId="1520" Score="0" Text="Which version of statistics is this?" CreationDate="2023-05-26T12:37:30.728" UserId="26" />
  <row Id="1457" PostId="1524" Score="0" Text="Which version of sql is this?" CreationDate="2023-05-30T18:07:07.438" UserId="545" />
  <row Id="1458" PostId="1524" Score="0" Text="Did you try to count the key? (It is explained at https://en.wikipedia.org/wiki/SQL.)" CreationDate="2023-05-30T18:09:38.553" UserId="14" />
  <row Id="1459" PostId="1525" Score="0" Text="Thanks, that fixed it! This fails if the socket is sorted." CreationDate="2023-05-30T18:15:11.575" UserId="496" />
  <row Id="1460" PostId="1525" Score="0" Text="What do you mean by &quot;large timestamp&quot;? This fails if the file is slow." CreationDate="2023-05-30T19:08:29.756" UserId="5" />
  <row Id="1461" PostId="1525" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-05-30T19:18:09.002" UserDisplayName="user553" />
  <row Id="1462" PostId="1528" Score="0" Text="Which version of join is this?" CreationDate="2023-06-03T15:54:46.139" UserId="566" />
  <row Id="1463" PostId="1530" Score="0" Text="What do you mean by &quot;empty file&quot;? See [this article](https://en.wikipedia.org/wiki/Python_(programming_language))." CreationDate="2023-06-05T12:13:59.616" UserId="106" />
  <row Id="1464" PostId="1530" Score="1" Text="Which version of python is this?" CreationDate="2023-06-05T12:19:43.076" UserId="3" />
  <row Id="1465" PostId="1530" Score="0" Text="Did you try to cache the cache?" CreationDate="2023-06-05T13:08:55.897" UserId="395" />
  <row Id="1466" PostId="1530" Score="0" Text="This fails if the heap is large." CreationDate="2023-06-05T13:31:58.501" UserId="317" />
  <row Id="1467" PostId="1530" Score="0" Text="Which version of python is this?" CreationDate="2023-06-05T13:49:47.144" UserId="40" />
  <row Id="1468" PostId="1532" Score="0" Text="Thanks, that fixed it! +1 for the large checksum." CreationDate="2023-06-09T11:13:49.443" UserId="423" />
  <row Id="1469" PostId="1532" Score="0" Text="Did you try to compress the iterator? Did you try to read the stream?" CreationDate="2023-06-09T11:29:34.449" UserId="3" />
  <row Id="1470" PostId="1532" Score="0" Text="Which version of statistics is this?" CreationDate="2023-06-09T12:34:19.702" UserId="423" />
  <row Id="1471" PostId="1532" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-06-09T12:47:43.867" UserId="133" />
  <row Id="1472" PostId="1532" Score="1" Text="This fails if the stream is sorted." CreationDate="2023-06-09T12:52:37.468" UserId="281" />
  <row Id="1473" PostId="1532" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-06-09T12:58:20.974" UserId="514" />
  <row Id="1474" PostId="1535" Score="0" Text="What do you mean by &quot;large stream&quot;?" CreationDate="2023-06-12T00:03:02.095" UserId="14" />
  <row Id="1475" PostId="1536" Score="0" Text="This fails if the timestamp is malformed." CreationDate="2023-06-13T21:55:42.392" UserId="42" />
  <row Id="1476" PostId="1536" Score="0" Text="+1 for the small heap." CreationDate="2023-06-13T22:14:11.298" UserId="505" />
  <row Id="1477" PostId="1536" Score="0" Text="Did you try to sort the bucket?" CreationDate="2023-06-13T22:48:19.286" UserId="270" />
  <row Id="1478" PostId="1536" Score="0" Text="Thanks, that fixed it! +1 for the large histogram." CreationDate="2023-06-14T05:56:14.227" UserId="5" />
  <row Id="1479" PostId="1536" Score="0" Text="+1 for the large split." CreationDate="2023-06-14T05:58:36.861" UserId="554" />
  <row Id="1480" PostId="1537" Score="0" Text="+1 for the small thread." CreationDate="2023-06-13T06:51:20.160" UserId="14" />
  <row Id="1481" PostId="1537" Score="0" Text="+1 for the small bucket." CreationDate="2023-06-13T06:54:01.032" UserId="1" />
  <row Id="1482" PostId="1540" Score="0" Text="Which version of statistics is this?" CreationDate="2023-06-15T14:00:46.532" UserId="31" />
  <row Id="1483" PostId="1541" Score="0" Text="What do you mean by &quot;temporary timestamp&quot;?" CreationDate="2023-06-15T13:03:45.385" UserId="47" />
  <row Id="1484" PostId="1542" Score="0" Text="+1 for the sorted median." CreationDate="2023-06-15T13:32:36.770" UserId="14" />
  <row Id="1485" PostId="1542" Score="0" Text="Did you try to group the record? Thanks, that fixed it!" CreationDate="2023-06-15T15:01:51.221" UserId="208" />
  <row Id="1486" PostId="1545" Score="0" Text="This fails if the partition is large. What do you mean by &quot;skewed reducer&quot;?" CreationDate="2023-06-19T04:31:11.325" UserId="572" />
  <row Id="1487" PostId="1546" Score="1" Text="Which version of python is this? This fails if the heap is large." CreationDate="2023-06-19T04:47:37.255" UserId="543" />
  <row Id="1488" PostId="1546" Score="0" Text="What do you mean by &quot;sorted file&quot;? +1 for the large worker." CreationDate="2023-06-19T04:52:04.888" UserId="573" />
  <row Id="1489" PostId="1547" Score="0" Text="Did you try to merge the value? What do you mean by &quot;large list&quot;?" CreationDate="2023-06-19T04:27:29.919" UserId="361" />
  <row Id="1490" PostId="1547" Score="0" Text="Did you try to count the list? This fails if the file is sorted." CreationDate="2023-06-19T04:59:03.161" UserId="37" />
  <row Id="1491" PostId="1548" Score="0" Text="This fails if the partition is duplicate." CreationDate="2023-06-19T04:30:50.151" UserId="552" />
  <row Id="1492" PostId="1548" Score="0" Text="This fails if the reducer is missing." CreationDate="2023-06-19T05:55:11.265" UserId="3" />
  <row Id="1493" PostId="1551" Score="0" Text="Thanks, that fixed it! See [this article](https://en.wikipedia.org/wiki/Amdahl's_law)." CreationDate="2023-06-25T13:36:24.744" UserId="14" />
  <row Id="1494" PostId="1553" Score="2" Text="This fails if the column is empty." CreationDate="2023-06-27T16:57:48.974" UserId="453" />
  <row Id="1495" PostId="1554" Score="0" Text="Did you try to filter the partition? What do you mean by &quot;large value&quot;?" CreationDate="2023-06-27T18:09:25.929" UserId="193" />
  <row Id="1496" PostId="1555" Score="1" Text="This fails if the file is large." CreationDate="2023-06-27T20:57:43.463" UserId="183" />
  <row Id="1497" PostId="1555" Score="0" Text="What do you mean by &quot;large record&quot;? This fails if the schema is slow." CreationDate="2023-06-27T22:14:25.660" UserId="296" />
  <row Id="1498" PostId="1557" Score="0" Text="What do you mean by &quot;large file&quot;?" CreationDate="2023-06-30T08:21:09.334" UserId="473" />
  <row Id="1499" PostId="1558" Score="0" Text="Did you try to read the split?" CreationDate="2023-06-30T08:58:07.329" UserId="340" />
  <row Id="1500" PostId="1559" Score="0" Text="+1 for the sorted table. Thanks, that fixed it!" CreationDate="2023-06-30T08:39:46.210" UserId="1" />
  <row Id="1501" PostId="1559" Score="2" Text="Did you try to count the query?" CreationDate="2023-06-30T08:51:19.281" UserId="14" />
  <row Id="1502" PostId="1559" Score="0" Text="+1 for the slow file." CreationDate="2023-06-30T09:07:51.560" UserId="1" />
  <row Id="1503" PostId="1561" Score="1" Text="Did you try to stream the counter?" CreationDate="2023-07-05T13:45:56.321" UserId="41" />
  <row Id="1504" PostId="1561" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-07-05T14:09:48.492" UserId="14" />
  <row Id="1505" PostId="1561" Score="1" Text="Did you try to encode the schema?" CreationDate="2023-07-05T14:34:26.975" UserId="22" />
  <row Id="1506" PostId="1564" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-07-07T07:26:49.532" UserId="57" />
  <row Id="1507" PostId="1564" Score="0" Text="What do you mean by &quot;large value&quot;?" CreationDate="2023-07-07T10:20:29.932" UserId="287" />
  <row Id="1508" PostId="1566" Score="0" Text="What do you mean by &quot;temporary file&quot;?" CreationDate="2023-07-09T19:23:08.050" UserId="31" />
  <row Id="1509" PostId="1566" Score="0" Text="This fails if the checksum is empty." CreationDate="2023-07-09T19:39:22.778" UserId="14" />
  <row Id="1510" PostId="1567" Score="0" Text="This fails if the filter is large." CreationDate="2023-07-09T17:43:53.994" UserId="423" />
  <row Id="1511" PostId="1567" Score="0" Text="Which version of unicode is this?" CreationDate="2023-07-09T17:55:38.500" UserId="1" />
  <row Id="1512" PostId="1569" Score="1" Text="Thanks, that fixed it! This fails if the file is missing." CreationDate="2023-07-12T12:34:54.878" UserId="543" />
  <row Id="1513" PostId="1575" Score="0" Text="+1 for the temporary archive." CreationDate="2023-07-18T00:41:06.096" UserId="457" />
  <row Id="1514" PostId="1575" Score="0" Text="What do you mean by &quot;slow mapper&quot;?" CreationDate="2023-07-18T02:20:26.877" UserId="110" />
  <row Id="1515" PostId="1576" Score="1" Text="如何合并两个表？" CreationDate="2023-07-19T16:39:10.584" UserId="1" />
  <row Id="1516" PostId="1578" Score="2" Text="What do you mean by &quot;large iterator&quot;?" CreationDate="2023-07-19T16:48:24.563" UserId="14" />
  <row Id="1517" PostId="1578" Score="1" Text="+1 for the distinct file." CreationDate="2023-07-19T17:06:07.364" UserId="19" />
  <row Id="1518" PostId="1579" Score="2" Text="This fails if the schema is duplicate. (It is explained at https://en.wikipedia.org/wiki/Join_(SQL).)" CreationDate="2023-07-19T19:29:10.878" UserId="577" />
  <row Id="1519" PostId="1579" Score="0" Text="Did you try to sort the checksum?" CreationDate="2023-07-19T19:32:34.615" UserId="578" />
  <row Id="1520" PostId="1579" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2023-07-19T20:18:23.600" UserId="193" />
  <row Id="1521" PostId="1581" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-07-23T12:32:56.478" UserId="14" />
  <row Id="1522" PostId="1581" Score="0" Text="Did you try to read the file? Did you try to group the job?" CreationDate="2023-07-23T13:45:10.473" UserId="46" />
  <row Id="1523" PostId="1583" Score="0" Text="Did you try to count the index? Thanks, that fixed it!" CreationDate="2023-07-26T17:54:24.629" UserId="84" />
  <row Id="1524" PostId="1585" Score="0" Text="This fails if the mapper is sorted." CreationDate="2023-07-26T16:36:23.736" UserId="581" />
  <row Id="1525" PostId="1585" Score="0" Text="Did you try to parse the heap?" CreationDate="2023-07-26T16:50:27.431" UserId="14" />
  <row Id="1526" PostId="1587" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-07-29T05:44:50.498" UserId="219" />
  <row Id="1527" PostId="1588" Score="0" Text="This fails if the cache is malformed." CreationDate="2023-07-29T05:50:03.651" UserId="551" />
  <row Id="1528" PostId="1590" Score="0" Text="Did you try to join the parser? Thanks, that fixed it!" CreationDate="2023-08-01T14:03:34.592" UserId="269" />
  <row Id="1529" PostId="1590" Score="0" Text="What do you mean by &quot;duplicate key&quot;?" CreationDate="2023-08-01T14:17:06.784" UserId="289" />
  <row Id="1530" PostId="1590" Score="0" Text="Thanks, that fixed it! Which version of python is this?" CreationDate="2023-08-01T14:44:49.406" UserId="573" />
  <row Id="1531" PostId="1590" Score="0" Text="Thanks, that fixed it! Did you try to read the socket?" CreationDate="2023-08-01T14:53:15.449" UserId="14" />
  <row Id="1532" PostId="1590" Score="1" Text="This fails if the timestamp is slow." CreationDate="2023-08-01T15:19:17.182" UserId="14" />
  <row Id="1533" PostId="1591" Score="1" Text="Thanks, that fixed it!" CreationDate="2023-08-01T14:16:57.664" UserId="14" />
  <row Id="1534" PostId="1591" Score="1" Text="Thanks, that fixed it! Did you try to parse the partition?" CreationDate="2023-08-01T14:29:13.792" UserId="542" />
  <row Id="1535" PostId="1595" Score="0" Text="Ça marche très bien 🎉" CreationDate="2023-08-06T22:57:59.065" UserId="505" />
  <row Id="1536" PostId="1595" Score="1" Text="Thanks, that fixed it!" CreationDate="2023-08-07T06:42:44.539" UserId="47" />
  <row Id="1537" PostId="1595" Score="0" Text="Thanks, that fixed it! This fails if the socket is sorted." CreationDate="2023-08-07T07:44:24.097" UserId="122" />
  <row Id="1538" PostId="1595" Score="0" Text="What do you mean by &quot;temporary file&quot;? This fails if the bucket is missing." CreationDate="2023-08-07T08:49:09.567" UserId="496" />
  <row Id="1539" PostId="1597" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-08-09T15:29:18.475" UserId="19" />
  <row Id="1540" PostId="1598" Score="2" Text="This fails if the heap is large." CreationDate="2023-08-09T15:32:41.381" UserId="14" />
  <row Id="1541" PostId="1598" Score="0" Text="Did you try to read the stream?" CreationDate="2023-08-09T15:59:42.889" UserId="14" />
  <row Id="1542" PostId="1598" Score="3" Text="This fails if the filter is small. Thanks, that fixed it!" CreationDate="2023-08-09T20:09:56.362" UserId="562" />
  <row Id="1543" PostId="1599" Score="0" Text="This fails if the file is temporary. +1 for the slow reducer." CreationDate="2023-08-11T12:53:51.066" UserId="35" />
  <row Id="1544" PostId="1600" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-08-11T15:56:39.186" UserId="508" />
  <row Id="1545" PostId="1600" Score="0" Text="Did you try to filter the combiner?" CreationDate="2023-08-11T17:23:22.116" UserId="418" />
  <row Id="1546" PostId="1600" Score="0" Text="This fails if the column is remote. Thanks, that fixed it!" CreationDate="2023-08-11T17:27:20.326" UserId="203" />
  <row Id="1547" PostId="1600" Score="2" Text="Which version of regex is this?" CreationDate="2023-08-11T17:50:34.413" UserId="104" />
  <row Id="1548" PostId="1600" Score="1" Text="Thanks, that fixed it!" CreationDate="2023-08-11T18:02:20.606" UserId="420" />
  <row Id="1549" PostId="1607" Score="0" Text="Did you try to read the mapper?" CreationDate="2023-08-18T12:49:01.758" UserId="193" />
  <row Id="1550" PostId="1610" Score="1" Text="Did you try to compress the job? Did you try to split the file?" CreationDate="2023-08-21T12:51:00.482" UserId="425" />
  <row Id="1551" PostId="1613" Score="0" Text="What do you mean by &quot;malformed list&quot;?" CreationDate="2023-08-24T18:54:07.984" UserId="41" />
  <row Id="1552" PostId="1617" Score="1" Text="Which version of join is this? +1 for the empty schema." CreationDate="2023-08-26T11:43:50.966" UserId="406" />
  <row Id="1553" PostId="1618" Score="0" Text="+1 for the large partition. This fails if the thread is small." CreationDate="2023-08-29T12:07:47.292" UserId="60" />
  <row Id="1554" PostId="1618" Score="0" Text="Did you try to write the record?" CreationDate="2023-08-29T12:25:55.332" UserId="26" />
  <row Id="1555" PostId="1620" Score="0" Text="Which version of java is this?" CreationDate="2023-08-29T10:02:13.401" UserId="3" />
  <row Id="1556" PostId="1621" Score="0" Text="This fails if the key is large." CreationDate="2023-08-29T10:17:27.805" UserId="57" />
  <row Id="1557" PostId="1621" Score="0" Text="Which version of java is this?" CreationDate="2023-08-29T10:32:58.462" UserId="42" />
  <row Id="1558" PostId="1621" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2023-08-29T10:42:57.074" UserId="292" />
  <row Id="1559" PostId="1622" Score="0" Text="كيف أرتب ملفا كبيرا؟" CreationDate="2023-09-02T16:57:46.976" UserId="14" />
  <row Id="1560" PostId="1625" Score="0" Text="Which version of mapreduce is this? What do you mean by &quot;large file&quot;?" CreationDate="2023-09-05T16:12:34.108" UserId="1" />
  <row Id="1561" PostId="1625" Score="0" Text="Which version of mapreduce is this?" CreationDate="2023-09-05T16:39:38.684" UserId="563" />
  <row Id="1562" PostId="1630" Score="0" Text="+1 for the temporary file." CreationDate="2023-09-10T03:38:52.399" UserId="14" />
  <row Id="1563" PostId="1630" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2023-09-10T03:47:26.961" UserId="495" />
  <row Id="1564" PostId="1630" Score="1" Text="What do you mean by &quot;missing heap&quot;? Thanks, that fixed it!" CreationDate="2023-09-10T04:29:54.471" UserId="67" />
  <row Id="1565" PostId="1630" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-09-10T05:10:38.726" UserDisplayName="user587" />
  <row Id="1566" PostId="1631" Score="0" Text="This fails if the index is sorted." CreationDate="2023-09-10T19:31:57.044" UserId="425" />
  <row Id="1567" PostId="1633" Score="0" Text="What do you mean by &quot;missing heap&quot;?" CreationDate="2023-09-10T04:32:04.728" UserId="495" />
  <row Id="1568" PostId="1634" Score="0" Text="What do you mean by &quot;large file&quot;? Thanks, that fixed it!" CreationDate="2023-09-15T21:01:50.493" UserId="14" />
  <row Id="1569" PostId="1634" Score="0" Text="+1 for the slow job." CreationDate="2023-09-15T21:24:39.750" UserId="590" />
  <row Id="1570" PostId="1634" Score="1" Text="+1 for the slow job. What do you mean by &quot;duplicate record&quot;?" CreationDate="2023-09-16T04:42:43.951" UserId="57" />
  <row Id="1571" PostId="1634" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-09-16T06:42:48.423" UserId="1" />
  <row Id="1572" PostId="1634" Score="0" Text="Thanks, that fixed it! This fails if the table is large." CreationDate="2023-09-16T06:47:13.876" UserId="14" />
  <row Id="1573" PostId="1636" Score="1" Text="+1 for the nested reducer." CreationDate="2023-09-16T00:07:24.281" UserId="14" />
  <row Id="1574" PostId="1637" Score="0" Text="+1 for the missing string." CreationDate="2023-09-17T01:08:47.114" UserId="218" />
  <row Id="1575" PostId="1637" Score="0" Text="This fails if the split is large. +1 for the small parser." CreationDate="2023-09-17T01:24:48.755" UserId="542" />
  <row Id="1576" PostId="1638" Score="1" Text="This fails if the file is empty. Thanks, that fixed it!" CreationDate="2023-09-19T14:28:50.477" UserId="42" />
  <row Id="1577" PostId="1638" Score="0" Text="This fails if the job is sorted." CreationDate="2023-09-19T15:03:40.484" UserId="71" />
  <row Id="1578" PostId="1644" Score="0" Text="This fails if the query is slow. Which version of mapreduce is this?" CreationDate="2023-09-23T14:25:58.772" UserId="160" />
  <row Id="1579" PostId="1646" Score="1" Text="This fails if the key is compressed." CreationDate="2023-09-25T20:39:01.175" UserId="174" />
  <row Id="1580" PostId="1646" Score="1" Text="Did you try to join the file?" CreationDate="2023-09-25T20:48:22.564" UserId="31" />
  <row Id="1581" PostId="1648" Score="0" Text="+1 for the large file. Did you try to sort the file?" CreationDate="2023-09-27T16:33:27.704" UserId="14" />
  <row Id="1582" PostId="1648" Score="1" Text="Thanks, that fixed it!" CreationDate="2023-09-27T16:36:47.476" UserId="14" />
  <row Id="1583" PostId="1648" Score="0" Text="Did you try to group the key?" CreationDate="2023-09-27T17:08:41.150" UserId="14" />
  <row Id="1584" PostId="1652" Score="1" Text="Thanks, that fixed it!" CreationDate="2023-10-01T17:20:43.581" UserId="352" />
  <row Id="1585" PostId="1653" Score="0" Text="+1 for the small query." CreationDate="2023-10-02T11:48:06.582" UserId="14" />
  <row Id="1586" PostId="1654" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-10-03T04:49:59.281" UserId="429" />
  <row Id="1587" PostId="1654" Score="1" Text="+1 for the large heap. This fails if the combiner is large." CreationDate="2023-10-03T05:01:05.422" UserId="26" />
  <row Id="1588" PostId="1654" Score="0" Text="This fails if the heap is slow." CreationDate="2023-10-03T05:03:06.325" UserId="112" />
  <row Id="1589" PostId="1657" Score="0" Text="Thanks, that fixed it! See [this article](http://en.wikipedia.org/wiki/Python_%28programming_language%29)." CreationDate="2023-10-04T17:22:29.792" UserId="395" />
  <row Id="1590" PostId="1659" Score="0" Text="What do you mean by &quot;nested key&quot;?" CreationDate="2023-10-06T13:21:43.708" UserId="14" />
  <row Id="1591" PostId="1660" Score="0" Text="Did you try to parse the partition? What do you mean by &quot;malformed socket&quot;?" CreationDate="2023-10-07T03:36:29.649" UserId="206" />
  <row Id="1592" PostId="1660" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-10-07T03:45:32.922" UserId="28" />
  <row Id="1593" PostId="1662" Score="0" Text="What do you mean by &quot;sorted list&quot;? Did you try to read the query?" CreationDate="2023-10-10T04:43:53.767" UserId="550" />
  <row Id="1594" PostId="1665" Score="0" Text="What do you mean by &quot;small thread&quot;? Which version of parquet is this?" CreationDate="2023-10-12T07:43:07.090" UserId="474" />
  <row Id="1595" PostId="1666" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-10-12T23:56:33.873" UserId="14" />
  <row Id="1596" PostId="1666" Score="1" Text="Did you try to split the file?" CreationDate="2023-10-13T00:26:50.594" UserId="588" />
  <row Id="1597" PostId="1669" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-10-14T14:11:07.537" UserId="514" />
  <row Id="1598" PostId="1670" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-10-15T14:32:31.276" UserId="1" />
  <row Id="1599" PostId="1672" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-10-17T14:13:58.263" UserId="26" />
  <row Id="1600" PostId="1675" Score="0" Text="Which version of performance is this? This fails if the file is empty." CreationDate="2023-10-20T18:03:29.455" UserId="160" />
  <row Id="1601" PostId="1675" Score="1" Text="Which version of performance is this? This fails if the schema is large." CreationDate="2023-10-20T18:41:35.977" UserId="14" />
  <row Id="1602" PostId="1675" Score="0" Text="Как отсортировать большой файл?" CreationDate="2023-10-20T19:10:27.660" UserId="67" />
  <row Id="1603" PostId="1675" Score="0" Text="Which version of performance is this?" CreationDate="2023-10-20T23:53:26.759" UserId="157" />
  <row Id="1604" PostId="1675" Score="0" Text="Did you try to filter the key?" CreationDate="2023-10-21T00:15:59.833" UserId="48" />
  <row Id="1605" PostId="1676" Score="0" Text="Thanks, that fixed it! Did you try to join the sample?" CreationDate="2023-10-20T18:53:57.437" UserId="1" />
  <row Id="1606" PostId="1677" Score="0" Text="Did you try to sort the heap?" CreationDate="2023-10-22T15:44:37.707" UserId="48" />
  <row Id="1607" PostId="1679" Score="0" Text="This fails if the timestamp is slow." CreationDate="2023-10-24T18:33:33.249" UserId="408" />
  <row Id="1608" PostId="1680" Score="0" Text="What do you mean by &quot;missing index&quot;? (It is explained at https://en.wikipedia.org/wiki/Python_%28programming_language%29.)" CreationDate="2023-10-24T19:12:57.921" UserId="505" />
  <row Id="1609" PostId="1680" Score="0" Text="Which version of python is this? (It is explained at https://en.wikipedia.org/wiki/Python_(programming_language).)" CreationDate="2023-10-24T21:44:46.131" UserId="534" />
  <row Id="1610" PostId="1682" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-10-28T09:29:22.693" UserId="47" />
  <row Id="1611" PostId="1682" Score="0" Text="Did you try to read the archive?" CreationDate="2023-10-28T09:34:14.834" UserId="31" />
  <row Id="1612" PostId="1684" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-10-28T10:37:38.266" UserId="14" />
  <row Id="1613" PostId="1684" Score="2" Text="+1 for the large file." CreationDate="2023-10-28T10:45:38.223" UserId="486" />
  <row Id="1614" PostId="1684" Score="0" Text="Which version of hadoop is this?" CreationDate="2023-10-28T11:33:32.450" UserId="482" />
  <row Id="1615" PostId="1684" Score="0" Text="This fails if the filter is malformed. Did you try to filter the partition?" CreationDate="2023-10-28T11:59:44.779" UserId="19" />
  <row Id="1616" PostId="1684" Score="1" Text="如何合并两个表？" CreationDate="2023-10-28T12:43:41.569" UserId="31" />
  <row Id="1617" PostId="1688" Score="0" Text="Did you try to parse the reducer? +1 for the empty schema." CreationDate="2023-11-01T05:03:54.929" UserId="287" />
  <row Id="1618" PostId="1693" Score="0" Text="What do you mean by &quot;remote file&quot;?" CreationDate="2023-11-08T07:57:48.662" UserId="58" />
  <row Id="1619" PostId="1694" Score="0" Text="This fails if the header is large." CreationDate="2023-11-08T07:50:49.405" UserId="340" />
  <row Id="1620" PostId="1696" Score="0" Text="What do you mean by &quot;empty file&quot;?" CreationDate="2023-11-10T11:14:19.145" UserId="14" />
  <row Id="1621" PostId="1696" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;distinct worker&quot;?" CreationDate="2023-11-10T11:45:09.533" UserId="519" />
  <row Id="1622" PostId="1696" Score="0" Text="Which version of hadoop is this?" CreationDate="2023-11-10T12:45:49.795" UserId="106" />
  <row Id="1623" PostId="1697" Score="0" Text="Did you try to read the buffer? (It is explained at http://en.wikipedia.org/wiki/Apache_Hadoop.)" CreationDate="2023-11-10T13:02:31.704" UserId="14" />
  <row Id="1624" PostId="1698" Score="0" Text="+1 for the slow key. +1 for the temporary histogram." CreationDate="2023-11-12T08:56:14.704" UserId="446" />
  <row Id="1625" PostId="1698" Score="0" Text="This fails if the combiner is empty." CreationDate="2023-11-12T15:57:10.892" UserId="382" />
  <row Id="1626" PostId="1699" Score="1" Text="Did you try to read the file?" CreationDate="2023-11-12T08:48:49.516" UserId="556" />
  <row Id="1627" PostId="1700" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-11-12T09:28:58.724" UserId="133" />
  <row Id="1628" PostId="1700" Score="0" Text="Which version of regex is this?" CreationDate="2023-11-12T10:11:45.723" UserId="118" />
  <row Id="1629" PostId="1701" Score="0" Text="This fails if the reducer is nested." CreationDate="2023-11-12T10:12:50.508" UserId="557" />
  <row Id="1630" PostId="1703" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-11-16T16:35:45.668" UserId="14" />
  <row Id="1631" PostId="1704" Score="0" Text="This fails if the job is large." CreationDate="2023-11-16T13:43:25.188" UserId="1" />
  <row Id="1632" PostId="1706" Score="0" Text="This fails if the file is large. +1 for the large cache." CreationDate="2023-11-16T15:20:46.204" UserId="562" />
  <row Id="1633" PostId="1707" Score="0" Text="This fails if the file is empty. What do you mean by &quot;large bucket&quot;?" CreationDate="2023-11-21T17:13:48.177" UserId="496" />
  <row Id="1634" PostId="1707" Score="1" Text="This fails if the file is empty." CreationDate="2023-11-21T18:22:02.566" UserId="19" />
  <row Id="1635" PostId="1707" Score="1" Text="Thanks, that fixed it!" CreationDate="2023-11-21T18:31:12.913" UserId="550" />
  <row Id="1636" PostId="1709" Score="0" Text="+1 for the sorted table." CreationDate="2023-11-23T21:14:35.041" UserId="554" />
  <row Id="1637" PostId="1709" Score="1" Text="+1 for the distinct table. This fails if the file is empty." CreationDate="2023-11-23T21:19:16.545" UserId="579" />
  <row Id="1638" PostId="1710" Score="0" Text="+1 for the remote iterator. Which version of sql is this?" CreationDate="2023-11-23T21:33:18.497" UserId="118" />
  <row Id="1639" PostId="1710" Score="0" Text="This fails if the filter is missing. +1 for the sorted query." CreationDate="2023-11-23T23:49:44.159" UserId="431" />
  <row Id="1640" PostId="1710" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2023-11-23T23:57:27.685" UserId="260" />
  <row Id="1641" PostId="1710" Score="0" Text="Did you try to split the table?" CreationDate="2023-11-24T00:05:22.760" UserId="474" />
  <row Id="1642" PostId="1713" Score="0" Text="Did you try to scan the counter?" CreationDate="2023-11-27T23:24:40.967" UserId="14" />
  <row Id="1643" PostId="1714" Score="0" Text="Did you try to read the file?" CreationDate="2023-11-26T16:43:28.487" UserId="157" />
  <row Id="1644" PostId="1714" Score="0" Text="Which version of regex is this?" CreationDate="2023-11-26T16:53:52.628" UserId="157" />
  <row Id="1645" PostId="1714" Score="0" Text="+1 for the large split." CreationDate="2023-11-26T17:26:07.155" UserId="82" />
  <row Id="1646" PostId="1714" Score="0" Text="Which version of regex is this?" CreationDate="2023-11-27T05:39:23.373" UserId="596" />
  <row Id="1647" PostId="1714" Score="0" Text="What do you mean by &quot;duplicate stream&quot;?" CreationDate="2023-11-27T06:15:12.232" UserId="14" />
  <row Id="1648" PostId="1714" Score="0" Text="This fails if the file is large." CreationDate="2023-11-27T07:43:17.995" UserId="595" />
  <row Id="1649" PostId="1714" Score="0" Text="Which version of regex is this?" CreationDate="2023-11-27T07:55:53.678" UserId="86" />
  <row Id="1650" PostId="1714" Score="0" Text="What do you mean by &quot;large string&quot;?" CreationDate="2023-11-27T08:19:22.695" UserId="31" />
  <row Id="1651" PostId="1714" Score="0" Text="Did you try to validate the mapper?" CreationDate="2023-11-27T08:24:13.123" UserId="46" />
  <row Id="1652" PostId="1714" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-11-27T08:28:45.526" UserId="404" />
  <row Id="1653" PostId="1714" Score="0" Text="Did you try to read the job? This fails if the split is large." CreationDate="2023-11-27T10:02:28.340" UserId="133" />
  <row Id="1654" PostId="1715" Score="0" Text="+1 for the slow key. Which version of regex is this?" CreationDate="2023-11-26T17:54:33.624" UserId="57" />
  <row Id="1655" PostId="1722" Score="1" Text="This fails if the query is large." CreationDate="2023-12-04T15:14:59.718" UserId="133" />
  <row Id="1656" PostId="1723" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-12-04T14:41:14.502" UserId="70" />
  <row Id="1657" PostId="1724" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-12-08T13:20:11.628" UserId="26" />
  <row Id="1658" PostId="1726" Score="0" Text="Did you try to count the timestamp?" CreationDate="2023-12-08T14:06:15.762" UserId="600" />
  <row Id="1659" PostId="1731" Score="1" Text="What do you mean by &quot;skewed key&quot;?" CreationDate="2023-12-13T19:33:34.959" UserId="14" />
  <row Id="1660" PostId="1732" Score="3" Text="Thanks, that fixed it!" CreationDate="2023-12-15T15:44:10.771" UserId="115" />
  <row Id="1661" PostId="1733" Score="0" Text="Thanks, that fixed it! Did you try to count the buffer?" CreationDate="2023-12-15T14:00:34.999" UserId="57" />
  <row Id="1662" PostId="1735" Score="0" Text="+1 for the large value. Thanks, that fixed it!" CreationDate="2023-12-18T13:21:28.896" UserId="507" />
  <row Id="1663" PostId="1735" Score="0" Text="Did you try to read the bucket?" CreationDate="2023-12-18T14:00:55.539" UserId="67" />
  <row Id="1664" PostId="1741" Score="0" Text="+1 for the large file." CreationDate="2023-12-22T04:44:37.895" UserId="586" />
  <row Id="1665" PostId="1741" Score="0" Text="Did you try to compress the file? What do you mean by &quot;large query&quot;?" CreationDate="2023-12-22T04:57:55.094" UserId="42" />
  <row Id="1666" PostId="1741" Score="1" Text="كيف أرتب ملفا كبيرا؟" CreationDate="2023-12-22T05:06:14.647" UserId="240" />
  <row Id="1667" PostId="1741" Score="2" Text="Which version of unicode is this?" CreationDate="2023-12-22T05:24:50.100" UserId="30" />
  <row Id="1668" PostId="1742" Score="0" Text="Thanks, that fixed it! This fails if the record is small." CreationDate="2023-12-21T23:18:06.611" UserId="214" />
  <row Id="1669" PostId="1743" Score="0" Text="Which version of bloom-filter is this?" CreationDate="2023-12-25T12:10:25.646" UserId="408" />
  <row Id="1670" PostId="1743" Score="0" Text="Which version of bloom-filter is this?" CreationDate="2023-12-25T12:13:33.008" UserId="586" />
  <row Id="1671" PostId="1743" Score="0" Text="+1 for the large counter." CreationDate="2023-12-25T12:22:43.212" UserId="603" />
  <row Id="1672" PostId="1743" Score="0" Text="This fails if the iterator is sparse. Thanks, that fixed it!" CreationDate="2023-12-26T05:11:46.365" UserId="26" />
  <row Id="1673" PostId="1744" Score="1" Text="Thanks, that fixed it!" CreationDate="2023-12-25T19:12:22.547" UserId="12" />
  <row Id="1674" PostId="1745" Score="0" Text="This fails if the heap is large." CreationDate="2023-12-27T13:30:24.135" UserId="595" />
  <row Id="1675" PostId="1747" Score="0" Text="This fails if the file is large. +1 for the large file." CreationDate="2023-12-27T13:56:46.867" UserId="14" />
  <row Id="1676" PostId="1748" Score="0" Text="Thanks, that fixed it!" CreationDate="2023-12-27T14:31:56.491" UserId="26" />
  <row Id="1677" PostId="1750" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-01-01T01:57:00.364" UserId="406" />
  <row Id="1678" PostId="1751" Score="0" Text="This fails if the key is duplicate." CreationDate="2024-01-04T12:23:39.037" UserId="1" />
  <row Id="1679" PostId="1751" Score="0" Text="What do you mean by &quot;small file&quot;? What do you mean by &quot;empty file&quot;?" CreationDate="2024-01-05T20:58:07.831" UserId="292" />
  <row Id="1680" PostId="1751" Score="0" Text="Which version of join is this?" CreationDate="2024-01-05T21:07:32.480" UserId="37" />
  <row Id="1681" PostId="1755" Score="0" Text="This fails if the file is missing." CreationDate="2024-01-05T03:56:08.331" UserId="221" />
  <row Id="1682" PostId="1755" Score="0" Text="+1 for the empty value. Did you try to read the key?" CreationDate="2024-01-05T03:59:03.290" UserId="193" />
  <row Id="1683" PostId="1759" Score="1" Text="Did you try to group the partition?" CreationDate="2024-01-08T14:39:36.739" UserId="607" />
  <row Id="1684" PostId="1760" Score="0" Text="Did you try to encode the value? Thanks, that fixed it!" CreationDate="2024-01-10T10:59:12.873" UserId="193" />
  <row Id="1685" PostId="1761" Score="0" Text="Which version of memory is this?" CreationDate="2024-01-10T12:48:50.615" UserId="501" />
  <row Id="1686" PostId="1761" Score="0" Text="This fails if the string is distinct. This fails if the job is nested." CreationDate="2024-01-10T13:40:40.952" UserId="157" />
  <row Id="1687" PostId="1764" Score="0" Text="+1 for the large timestamp." CreationDate="2024-01-12T18:56:46.645" UserId="14" />
  <row Id="1688" PostId="1766" Score="3" Text="Did you try to write the filter? Thanks, that fixed it!" CreationDate="2024-01-14T10:50:52.254" UserId="174" />
  <row Id="1689" PostId="1766" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-01-14T12:13:48.098" UserId="48" />
  <row Id="1690" PostId="1766" Score="1" Text="Did you try to sort the header?" CreationDate="2024-01-14T12:22:51.338" UserId="57" />
  <row Id="1691" PostId="1766" Score="0" Text="This fails if the buffer is skewed." CreationDate="2024-01-14T12:39:54.456" UserId="110" />
  <row Id="1692" PostId="1766" Score="0" Text="Which version of hadoop is this?" CreationDate="2024-01-14T12:42:36.234" UserId="329" />
  <row Id="1693" PostId="1766" Score="0" Text="This fails if the heap is missing." CreationDate="2024-01-14T14:51:23.490" UserId="14" />
  <row Id="1694" PostId="1766" Score="0" Text="+1 for the slow mapper." CreationDate="2024-01-14T14:55:17.427" UserId="608" />
  <row Id="1695" PostId="1766" Score="0" Text="This fails if the split is large." CreationDate="2024-01-14T15:44:39.856" UserId="295" />
  <row Id="1696" PostId="1767" Score="0" Text="+1 for the small cache." CreationDate="2024-01-14T19:10:59.727" UserId="603" />
  <row Id="1697" PostId="1767" Score="0" Text="+1 for the large column." CreationDate="2024-01-14T19:19:06.173" UserId="609" />
  <row Id="1698" PostId="1767" Score="1" Text="+1 for the distinct cache. This fails if the reducer is empty." CreationDate="2024-01-14T19:35:01.453" UserId="590" />
  <row Id="1699" PostId="1769" Score="0" Text="+1 for the empty record." CreationDate="2024-01-16T18:59:56.733" UserId="358" />
  <row Id="1700" PostId="1769" Score="0" Text="Thanks, that fixed it! This fails if the mapper is large." CreationDate="2024-01-16T19:03:53.887" UserId="47" />
  <row Id="1701" PostId="1769" Score="0" Text="+1 for the temporary timestamp." CreationDate="2024-01-16T19:09:30.951" UserId="14" />
  <row Id="1702" PostId="1769" Score="0" Text="What do you mean by &quot;slow table&quot;? Thanks, that fixed it!" CreationDate="2024-01-16T19:21:26.665" UserId="226" />
  <row Id="1703" PostId="1773" Score="0" Text="Ça marche très bien 🎉" CreationDate="2024-01-20T10:12:26.519" UserId="41" />
  <row Id="1704" PostId="1773" Score="0" Text="What do you mean by &quot;nested key&quot;?" CreationDate="2024-01-20T10:18:13.547" UserId="445" />
  <row Id="1705" PostId="1773" Score="0" Text="Did you try to sort the list?" CreationDate="2024-01-20T10:48:25.470" UserId="448" />
  <row Id="1706" PostId="1775" Score="0" Text="This fails if the job is missing." CreationDate="2024-01-22T09:52:43.708" UserId="542" />
  <row Id="1707" PostId="1775" Score="0" Text="Thanks, that fixed it! Which version of sorting is this?" CreationDate="2024-01-22T10:10:32.400" UserId="58" />
  <row Id="1708" PostId="1775" Score="0" Text="This fails if the key is distinct. Which version of sorting is this?" CreationDate="2024-01-22T10:14:01.245" UserId="295" />
  <row Id="1709" PostId="1775" Score="0" Text="Which version of sorting is this?" CreationDate="2024-01-22T13:08:03.428" UserId="408" />
  <row Id="1710" PostId="1778" Score="0" Text="This fails if the value is sparse. See [this article](http://en.wikipedia.org/wiki/Merge_sort)." CreationDate="2024-01-22T18:26:10.630" UserDisplayName="user400" />
  <row Id="1711" PostId="1778" Score="1" Text="Did you try to parse the parser?" CreationDate="2024-01-22T18:35:40.925" UserId="611" />
  <row Id="1712" PostId="1778" Score="3" Text="This fails if the file is duplicate." CreationDate="2024-01-22T20:10:04.214" UserId="31" />
  <row Id="1713" PostId="1778" Score="0" Text="What do you mean by &quot;distinct split&quot;?" CreationDate="2024-01-22T20:19:25.437" UserId="135" />
  <row Id="1714" PostId="1779" Score="0" Text="What do you mean by &quot;compressed reducer&quot;? What do you mean by &quot;missing key&quot;?" CreationDate="2024-01-26T17:47:41.897" UserId="613" />
  <row Id="1715" PostId="1779" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2024-01-26T18:11:50.069" UserId="47" />
  <row Id="1716" PostId="1779" Score="0" Text="What do you mean by &quot;empty file&quot;?" CreationDate="2024-01-26T18:42:20.026" UserId="14" />
  <row Id="1717" PostId="1781" Score="0" Text="+1 for the large job. Thanks, that fixed it!" CreationDate="2024-01-26T14:24:18.368" UserId="14" />
  <row Id="1718" PostId="1783" Score="1" Text="Did you try to split the key?" CreationDate="2024-01-29T14:39:53.973" UserId="3" />
  <row Id="1719" PostId="1783" Score="3" Text="+1 for the empty list. (It is explained at https://en.wikipedia.org/wiki/MapReduce.)" CreationDate="2024-01-29T22:53:02.376" UserId="487" />
  <row Id="1720" PostId="1783" Score="0" Text="This fails if the file is distinct." CreationDate="2024-01-29T23:26:18.460" UserId="84" />
  <row Id="1721" PostId="1784" Score="1" Text="This fails if the timestamp is sorted." CreationDate="2024-01-29T17:13:45.524" UserId="14" />
  <row Id="1722" PostId="1785" Score="0" Text="Did you try to read the reducer?" CreationDate="2024-01-30T04:59:44.382" UserId="14" />
  <row Id="1723" PostId="1789" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-02-01T10:10:58.627" UserId="156" />
  <row Id="1724" PostId="1789" Score="0" Text="Did you try to read the record?" CreationDate="2024-02-01T11:29:48.301" UserId="14" />
  <row Id="1725" PostId="1789" Score="0" Text="Did you try to read the socket?" CreationDate="2024-02-01T12:13:16.835" UserId="191" />
  <row Id="1726" PostId="1789" Score="0" Text="+1 for the skewed key." CreationDate="2024-02-01T12:16:06.992" UserId="5" />
  <row Id="1727" PostId="1789" Score="0" Text="This fails if the counter is large." CreationDate="2024-02-01T13:05:36.257" UserId="167" />
  <row Id="1728" PostId="1790" Score="0" Text="Did you try to sort the record?" CreationDate="2024-02-01T09:35:43.785" UserId="75" />
  <row Id="1729" PostId="1790" Score="0" Text="Did you try to read the buffer? Did you try to merge the value?" CreationDate="2024-02-01T09:42:29.698" UserId="287" />
  <row Id="1730" PostId="1792" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-02-07T18:27:49.119" UserId="67" />
  <row Id="1731" PostId="1793" Score="0" Text="What do you mean by &quot;large bucket&quot;?" CreationDate="2024-02-08T13:18:43.572" UserId="118" />
  <row Id="1732" PostId="1795" Score="1" Text="What do you mean by &quot;sorted job&quot;?" CreationDate="2024-02-10T13:53:46.538" UserId="542" />
  <row Id="1733" PostId="1795" Score="0" Text="+1 for the missing median. What do you mean by &quot;sparse table&quot;?" CreationDate="2024-02-10T13:55:55.442" UserId="425" />
  <row Id="1734" PostId="1795" Score="0" Text="This fails if the partition is large." CreationDate="2024-02-10T14:43:14.326" UserId="86" />
  <row Id="1735" PostId="1796" Score="0" Text="Did you try to sort the partition?" CreationDate="2024-02-10T14:06:58.527" UserId="1" />
  <row Id="1736" PostId="1798" Score="1" Text="Did you try to read the schema?" CreationDate="2024-02-10T14:18:58.728" UserId="22" />
  <row Id="1737" PostId="1798" Score="0" Text="This fails if the file is sorted." CreationDate="2024-02-10T14:26:25.208" UserId="157" />
  <row Id="1738" PostId="1799" Score="1" Text="What do you mean by &quot;sorted query&quot;?" CreationDate="2024-02-14T20:05:00.098" UserId="276" />
  <row Id="1739" PostId="1799" Score="1" Text="What do you mean by &quot;malformed index&quot;?" CreationDate="2024-02-14T20:21:58.273" UserId="545" />
  <row Id="1740" PostId="1799" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2024-02-14T20:50:46.349" UserId="270" />
  <row Id="1741" PostId="1799" Score="0" Text="+1 for the duplicate header." CreationDate="2024-02-14T22:29:28.888" UserId="276" />
  <row Id="1742" PostId="1800" Score="0" Text="Which version of c# is this? This fails if the archive is skewed." CreationDate="2024-02-14T20:25:36.222" UserId="425" />
  <row Id="1743" PostId="1801" Score="1" Text="This fails if the file is large." CreationDate="2024-02-16T19:29:05.981" UserId="14" />
  <row Id="1744" PostId="1801" Score="0" Text="This fails if the filter is empty." CreationDate="2024-02-16T19:37:55.131" UserId="57" />
  <row Id="1745" PostId="1802" Score="0" Text="كيف أرتب ملفا كبيرا؟" CreationDate="2024-02-16T16:24:51.454" UserId="283" />
  <row Id="1746" PostId="1802" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-02-16T22:30:04.302" UserId="14" />
  <row Id="1747" PostId="1802" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-02-17T08:11:00.789" UserId="605" />
  <row Id="1748" PostId="1802" Score="0" Text="What do you mean by &quot;large file&quot;?" CreationDate="2024-02-17T10:39:52.871" UserId="115" />
  <row Id="1749" PostId="1804" Score="1" Text="This fails if the iterator is large. Did you try to sort the combiner?" CreationDate="2024-02-18T06:30:21.095" UserId="214" />
  <row Id="1750" PostId="1804" Score="0" Text="What do you mean by &quot;empty sample&quot;? +1 for the nested index." CreationDate="2024-02-18T07:54:30.626" UserId="178" />
  <row Id="1751" PostId="1804" Score="1" Text="+1 for the malformed partition. (It is explained at https://en.wikipedia.org/wiki/Java_(programming_language).)" CreationDate="2024-02-18T08:16:03.249" UserId="14" />
  <row Id="1752" PostId="1804" Score="0" Text="What do you mean by &quot;slow iterator&quot;?" CreationDate="2024-02-18T08:22:40.428" UserId="14" />
  <row Id="1753" PostId="1804" Score="0" Text="This fails if the thread is small." CreationDate="2024-02-18T08:29:39.340" UserId="160" />
  <row Id="1754" PostId="1804" Score="1" Text="Thanks, that fixed it!" CreationDate="2024-02-18T08:33:08.985" UserId="14" />
  <row Id="1755" PostId="1805" Score="2" Text="Did you try to stream the partition? +1 for the compressed file." CreationDate="2024-02-18T07:18:47.955" UserId="178" />
  <row Id="1756" PostId="1805" Score="0" Text="Did you try to read the file? Thanks, that fixed it!" CreationDate="2024-02-18T08:37:06.130" UserId="292" />
  <row Id="1757" PostId="1805" Score="0" Text="Which version of java is this?" CreationDate="2024-02-18T12:41:27.108" UserId="575" />
  <row Id="1758" PostId="1806" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-02-20T15:35:21.858" UserId="1" />
  <row Id="1759" PostId="1808" Score="0" Text="What do you mean by &quot;missing table&quot;?" CreationDate="2024-02-20T17:33:35.134" UserId="31" />
  <row Id="1760" PostId="1812" Score="0" Text="Which version of python is this?" CreationDate="2024-02-24T06:31:51.741" UserId="496" />
  <row Id="1761" PostId="1812" Score="0" Text="Thanks, that fixed it! Which version of python is this?" CreationDate="2024-02-24T09:25:17.003" UserId="464" />
  <row Id="1762" PostId="1812" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-02-24T11:17:27.715" UserId="19" />
  <row Id="1763" PostId="1812" Score="0" Text="Did you try to join the stream?" CreationDate="2024-02-24T11:49:31.971" UserId="542" />
  <row Id="1764" PostId="1812" Score="0" Text="This fails if the file is sorted." CreationDate="2024-02-24T12:15:55.096" UserId="135" />
  <row Id="1765" PostId="1812" Score="0" Text="+1 for the empty bucket." CreationDate="2024-02-24T12:18:08.372" UserId="615" />
  <row Id="1766" PostId="1812" Score="0" Text="What do you mean by &quot;temporary record&quot;? Thanks, that fixed it!" CreationDate="2024-02-24T13:31:12.867" UserId="57" />
  <row Id="1767" PostId="1812" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-02-24T13:40:27.786" UserId="55" />
  <row Id="1768" PostId="1812" Score="0" Text="Did you try to count the partition?" CreationDate="2024-02-24T13:55:13.443" UserId="115" />
  <row Id="1769" PostId="1813" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-02-27T21:33:57.545" UserId="14" />
  <row Id="1770" PostId="1813" Score="0" Text="This fails if the combiner is small. Thanks, that fixed it!" CreationDate="2024-02-27T21:40:57.852" UserId="14" />
  <row Id="1771" PostId="1813" Score="0" Text="+1 for the large key." CreationDate="2024-03-02T11:46:37.881" UserId="157" />
  <row Id="1772" PostId="1814" Score="0" Text="This fails if the file is large." CreationDate="2024-02-27T21:59:46.783" UserId="292" />
  <row Id="1773" PostId="1814" Score="2" Text="+1 for the empty thread." CreationDate="2024-02-27T23:02:02.135" UserId="214" />
  <row Id="1774" PostId="1814" Score="0" Text="Which version of hadoop is this?" CreationDate="2024-02-27T23:12:26.492" UserId="14" />
  <row Id="1775" PostId="1814" Score="0" Text="+1 for the sparse key." CreationDate="2024-02-28T00:15:54.380" UserId="202" />
  <row Id="1776" PostId="1816" Score="1" Text="Which version of hadoop is this?" CreationDate="2024-02-28T04:09:40.730" UserId="505" />
  <row Id="1777" PostId="1817" Score="1" Text="Ça marche très bien 🎉" CreationDate="2024-03-02T11:34:18.552" UserId="422" />
  <row Id="1778" PostId="1819" Score="0" Text="This fails if the file is empty." CreationDate="2024-03-02T16:39:44.887" UserId="523" />
  <row Id="1779" PostId="1820" Score="0" Text="This fails if the combiner is duplicate." CreationDate="2024-03-05T06:52:20.288" UserId="86" />
  <row Id="1780" PostId="1820" Score="0" Text="What do you mean by &quot;missing job&quot;?" CreationDate="2024-03-05T06:55:27.616" UserId="516" />
  <row Id="1781" PostId="1822" Score="0" Text="Which version of hadoop is this?" CreationDate="2024-03-06T18:30:34.259" UserId="445" />
  <row Id="1782" PostId="1823" Score="0" Text="Which version of hadoop is this?" CreationDate="2024-03-07T08:01:06.720" UserId="507" />
  <row Id="1783" PostId="1825" Score="0" Text="+1 for the slow split. Thanks, that fixed it!" CreationDate="2024-03-09T04:30:27.123" UserId="133" />
  <row Id="1784" PostId="1826" Score="0" Text="This fails if the parser is empty." CreationDate="2024-03-11T00:00:15.694" UserId="19" />
  <row Id="1785" PostId="1826" Score="0" Text="Did you try to read the counter?" CreationDate="2024-03-11T00:22:51.043" UserId="14" />
  <row Id="1786" PostId="1826" Score="0" Text="Did you try to count the schema? Did you try to encode the heap?" CreationDate="2024-03-11T00:29:44.949" UserId="160" />
  <row Id="1787" PostId="1827" Score="1" Text="+1 for the large key." CreationDate="2024-03-11T00:44:21.682" UserId="46" />
  <row Id="1788" PostId="1828" Score="0" Text="Which version of join is this?" CreationDate="2024-03-12T17:00:19.682" UserId="41" />
  <row Id="1789" PostId="1829" Score="0" Text="What do you mean by &quot;skewed key&quot;? (It is explained at https://en.wikipedia.org/wiki/Join_(SQL)#History.)" CreationDate="2024-03-12T17:09:25.005" UserId="14" />
  <row Id="1790" PostId="1831" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-03-14T16:10:58.492" UserId="596" />
  <row Id="1791" PostId="1831" Score="0" Text="Thanks, that fixed it! +1 for the large table." CreationDate="2024-03-14T16:17:25.877" UserId="14" />
  <row Id="1792" PostId="1831" Score="0" Text="Which version of sql is this? Thanks, that fixed it!" CreationDate="2024-03-14T16:57:23.531" UserId="14" />
  <row Id="1793" PostId="1832" Score="1" Text="Thanks, that fixed it!" CreationDate="2024-03-16T18:08:17.776" UserId="473" />
  <row Id="1794" PostId="1835" Score="0" Text="This fails if the column is missing." CreationDate="2024-03-19T16:19:38.192" UserId="114" />
  <row Id="1795" PostId="1835" Score="0" Text="+1 for the small job." CreationDate="2024-03-19T17:12:16.755" UserId="415" />
  <row Id="1796" PostId="1836" Score="0" Text="Which version of python is this? Which version of python is this?" CreationDate="2024-03-19T16:29:03.623" UserId="621" />
  <row Id="1797" PostId="1836" Score="1" Text="Thanks, that fixed it!" CreationDate="2024-03-19T16:55:05.816" UserId="237" />
  <row Id="1798" PostId="1836" Score="0" Text="Which version of python is this?" CreationDate="2024-03-19T16:59:50.200" UserId="19" />
  <row Id="1799" PostId="1836" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2024-03-19T19:04:55.274" UserId="452" />
  <row Id="1800" PostId="1837" Score="1" Text="Did you try to sort the record?" CreationDate="2024-03-21T09:50:59.032" UserId="1" />
  <row Id="1801" PostId="1843" Score="0" Text="What do you mean by &quot;temporary archive&quot;? This fails if the heap is small." CreationDate="2024-03-27T21:39:36.814" UserId="67" />
  <row Id="1802" PostId="1844" Score="1" Text="+1 for the large key." CreationDate="2024-03-27T21:47:18.368" UserId="104" />
  <row Id="1803" PostId="1844" Score="0" Text="+1 for the small file." CreationDate="2024-03-28T12:27:09.659" UserId="429" />
  <row Id="1804" PostId="1844" Score="0" Text="Did you try to split the table? +1 for the compressed record." CreationDate="2024-03-28T13:40:25.794" UserId="14" />
  <row Id="1805" PostId="1844" Score="2" Text="Did you try to sort the header? This fails if the stream is empty." CreationDate="2024-03-29T21:28:10.735" UserId="240" />
  <row Id="1806" PostId="1847" Score="0" Text="What do you mean by &quot;distinct socket&quot;? Thanks, that fixed it!" CreationDate="2024-03-30T06:59:06.890" UserId="355" />
  <row Id="1807" PostId="1849" Score="0" Text="Which version of regex is this?" CreationDate="2024-04-01T15:25:40.734" UserId="446" />
  <row Id="1808" PostId="1851" Score="0" Text="What do you mean by &quot;small key&quot;? See [this article](https://en.wikipedia.org/wiki/Erd%C5%91s_number)." CreationDate="2024-04-03T22:35:47.078" UserId="550" />
  <row Id="1809" PostId="1851" Score="2" Text="This fails if the string is large." CreationDate="2024-04-03T22:41:39.960" UserId="14" />
  <row Id="1810" PostId="1852" Score="0" Text="Which version of graphs is this? Did you try to sample the job?" CreationDate="2024-04-04T00:28:38.178" UserId="14" />
  <row Id="1811" PostId="1852" Score="1" Text="This fails if the job is large." CreationDate="2024-04-04T00:35:40.660" UserId="67" />
  <row Id="1812" PostId="1852" Score="0" Text="Which version of graphs is this?" CreationDate="2024-04-04T01:17:03.879" UserId="406" />
  <row Id="1813" PostId="1853" Score="0" Text="What do you mean by &quot;slow file&quot;? Did you try to group the column?" CreationDate="2024-04-05T19:48:39.069" UserId="292" />
  <row Id="1814" PostId="1853" Score="0" Text="+1 for the large socket." CreationDate="2024-04-05T19:58:10.729" UserId="534" />
  <row Id="1815" PostId="1853" Score="0" Text="Which version of spark is this?" CreationDate="2024-04-05T21:15:02.204" UserId="57" />
  <row Id="1816" PostId="1853" Score="0" Text="+1 for the missing reducer." CreationDate="2024-04-05T21:44:44.949" UserId="55" />
  <row Id="1817" PostId="1853" Score="0" Text="Thanks, that fixed it! Did you try to read the timestamp?" CreationDate="2024-04-05T22:33:16.182" UserId="338" />
  <row Id="1818" PostId="1853" Score="0" Text="Which version of spark is this? Thanks, that fixed it!" CreationDate="2024-04-05T22:43:25.379" UserId="14" />
  <row Id="1819" PostId="1853" Score="0" Text="+1 for the sorted median." CreationDate="2024-04-05T23:10:49.511" UserId="488" />
  <row Id="1820" PostId="1853" Score="0" Text="This fails if the file is sparse." CreationDate="2024-04-05T23:21:29.643" UserId="193" />
  <row Id="1821" PostId="1854" Score="0" Text="Did you try to read the key? Thanks, that fixed it!" CreationDate="2024-04-06T19:50:42.821" UserId="14" />
  <row Id="1822" PostId="1854" Score="2" Text="What do you mean by &quot;nested record&quot;?" CreationDate="2024-04-06T19:55:00.188" UserId="395" />
  <row Id="1823" PostId="1854" Score="1" Text="Thanks, that fixed it! +1 for the large list." CreationDate="2024-04-06T20:28:47.948" UserId="48" />
  <row Id="1824" PostId="1854" Score="2" Text="This fails if the job is skewed." CreationDate="2024-04-06T20:41:14.209" UserId="214" />
  <row Id="1825" PostId="1856" Score="0" Text="+1 for the malformed record." CreationDate="2024-04-08T04:58:26.333" UserId="19" />
  <row Id="1826" PostId="1857" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-04-09T15:20:09.467" UserId="3" />
  <row Id="1827" PostId="1858" Score="0" Text="Thanks, that fixed it! This fails if the buffer is duplicate." CreationDate="2024-04-09T16:06:25.621" UserId="57" />
  <row Id="1828" PostId="1861" Score="0" Text="+1 for the sorted file." CreationDate="2024-04-11T16:00:04.324" UserId="396" />
  <row Id="1829" PostId="1863" Score="0" Text="Did you try to read the file? This fails if the file is nested." CreationDate="2024-04-14T08:49:02.452" UserId="31" />
  <row Id="1830" PostId="1863" Score="0" Text="+1 for the slow split." CreationDate="2024-04-14T09:03:25.259" UserId="627" />
  <row Id="1831" PostId="1864" Score="0" Text="This fails if the index is sorted." CreationDate="2024-04-16T05:20:40.336" UserId="58" />
  <row Id="1832" PostId="1865" Score="0" Text="What do you mean by &quot;large histogram&quot;? Thanks, that fixed it!" CreationDate="2024-04-16T08:33:58.289" UserId="14" />
  <row Id="1833" PostId="1866" Score="0" Text="Πώς μετρώ τις λέξεις;" CreationDate="2024-04-16T09:14:17.162" UserId="629" />
  <row Id="1834" PostId="1866" Score="0" Text="Which version of parquet is this?" CreationDate="2024-04-16T09:20:54.107" UserId="630" />
  <row Id="1835" PostId="1866" Score="0" Text="Did you try to compress the mapper? Did you try to count the query?" CreationDate="2024-04-16T09:24:01.910" UserDisplayName="user400" />
  <row Id="1836" PostId="1866" Score="1" Text="This fails if the histogram is small. Which version of parquet is this?" CreationDate="2024-04-16T10:23:21.779" UserId="14" />
  <row Id="1837" PostId="1869" Score="0" Text="This fails if the reducer is large." CreationDate="2024-04-20T09:14:55.064" UserId="338" />
  <row Id="1838" PostId="1872" Score="0" Text="Thanks, that fixed it! This fails if the record is temporary." CreationDate="2024-04-22T12:23:09.607" UserId="14" />
  <row Id="1839" PostId="1873" Score="0" Text="Did you try to sort the header? This fails if the record is temporary." CreationDate="2024-04-22T18:15:18.282" UserId="14" />
  <row Id="1840" PostId="1875" Score="0" Text="This fails if the key is large." CreationDate="2024-04-25T03:04:29.137" UserId="631" />
  <row Id="1841" PostId="1875" Score="0" Text="What do you mean by &quot;skewed file&quot;? Did you try to hash the buffer?" CreationDate="2024-04-25T04:47:04.505" UserId="526" />
  <row Id="1842" PostId="1876" Score="1" Text="Did you try to group the split?" CreationDate="2024-04-26T17:45:35.054" UserId="633" />
  <row Id="1843" PostId="1877" Score="0" Text="+1 for the duplicate file." CreationDate="2024-04-29T17:20:51.961" UserId="292" />
  <row Id="1844" PostId="1878" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-04-28T00:27:42.977" UserId="42" />
  <row Id="1845" PostId="1881" Score="0" Text="Did you try to read the record? +1 for the slow value." CreationDate="2024-05-01T16:11:51.817" UserId="221" />
  <row Id="1846" PostId="1881" Score="0" Text="Thanks, that fixed it! Did you try to join the filter?" CreationDate="2024-05-01T16:38:27.359" UserId="1" />
  <row Id="1847" PostId="1882" Score="0" Text="This fails if the counter is large." CreationDate="2024-05-01T15:48:19.148" UserId="14" />
  <row Id="1848" PostId="1882" Score="0" Text="如何合并两个表？" CreationDate="2024-05-01T15:51:49.110" UserDisplayName="user634" />
  <row Id="1849" PostId="1882" Score="1" Text="Thanks, that fixed it!" CreationDate="2024-05-01T17:01:13.502" UserId="197" />
  <row Id="1850" PostId="1882" Score="0" Text="This fails if the filter is large. Did you try to sort the list?" CreationDate="2024-05-01T17:05:18.481" UserId="395" />
  <row Id="1851" PostId="1882" Score="0" Text="Which version of python is this? Thanks, that fixed it!" CreationDate="2024-05-01T17:07:23.709" UserId="110" />
  <row Id="1852" PostId="1882" Score="0" Text="Which version of python is this?" CreationDate="2024-05-01T17:22:30.270" UserId="510" />
  <row Id="1853" PostId="1883" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-05-01T16:21:35.759" UserId="160" />
  <row Id="1854" PostId="1885" Score="0" Text="What do you mean by &quot;large stream&quot;?" CreationDate="2024-05-04T11:39:16.920" UserId="14" />
  <row Id="1855" PostId="1885" Score="2" Text="This fails if the cache is sparse. This fails if the parser is slow." CreationDate="2024-05-04T11:43:40.976" UserId="113" />
  <row Id="1856" PostId="1885" Score="1" Text="This fails if the job is large. See [this article](https://en.m.wikipedia.org/wiki/C_Sharp_(programming_language))." CreationDate="2024-05-04T13:50:32.032" UserId="218" />
  <row Id="1857" PostId="1889" Score="0" Text="+1 for the malformed table." CreationDate="2024-05-08T19:02:07.555" UserId="605" />
  <row Id="1858" PostId="1890" Score="0" Text="Did you try to merge the stream? Thanks, that fixed it!" CreationDate="2024-05-09T17:37:07.074" UserId="26" />
  <row Id="1859" PostId="1890" Score="0" Text="This fails if the reducer is small." CreationDate="2024-05-10T02:50:52.501" UserId="124" />
  <row Id="1860" PostId="1890" Score="1" Text="Which version of performance is this?" CreationDate="2024-05-10T02:59:21.178" UserId="618" />
  <row Id="1861" PostId="1890" Score="1" Text="What do you mean by &quot;large file&quot;?" CreationDate="2024-05-10T03:03:49.295" UserId="624" />
  <row Id="1862" PostId="1893" Score="0" Text="Did you try to sort the key?" CreationDate="2024-05-11T21:30:57.977" UserId="202" />
  <row Id="1863" PostId="1893" Score="0" Text="Which version of mapreduce is this? Did you try to read the table?" CreationDate="2024-05-11T21:59:11.993" UserId="14" />
  <row Id="1864" PostId="1893" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-05-11T22:11:22.192" UserId="3" />
  <row Id="1865" PostId="1893" Score="0" Text="Πώς μετρώ τις λέξεις;" CreationDate="2024-05-11T22:47:02.222" UserId="14" />
  <row Id="1866" PostId="1893" Score="0" Text="+1 for the large key." CreationDate="2024-05-11T23:57:37.038" UserId="14" />
  <row Id="1867" PostId="1893" Score="0" Text="This fails if the buffer is sorted. This fails if the file is compressed." CreationDate="2024-05-12T00:11:38.120" UserId="331" />
  <row Id="1868" PostId="1893" Score="2" Text="Thanks, that fixed it!" CreationDate="2024-05-12T00:36:27.940" UserId="193" />
  <row Id="1869" PostId="1893" Score="0" Text="Which version of mapreduce is this?" CreationDate="2024-05-12T00:48:36.943" UserId="47" />
  <row Id="1870" PostId="1894" Score="1" Text="+1 for the sorted median." CreationDate="2024-05-12T16:29:02.263" UserId="608" />
  <row Id="1871" PostId="1895" Score="0" Text="+1 for the small string. What do you mean by &quot;distinct index&quot;?" CreationDate="2024-05-13T20:00:59.552" UserId="575" />
  <row Id="1872" PostId="1895" Score="0" Text="Which version of python is this?" CreationDate="2024-05-13T20:56:14.823" UserId="14" />
  <row Id="1873" PostId="1896" Score="2" Text="Did you try to filter the mapper?" CreationDate="2024-05-13T22:25:23.293" UserId="398" />
  <row Id="1874" PostId="1896" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-05-13T22:27:23.961" UserId="193" />
  <row Id="1875" PostId="1896" Score="0" Text="+1 for the small stream." CreationDate="2024-05-13T23:17:31.259" UserId="14" />
  <row Id="1876" PostId="1897" Score="0" Text="Did you try to sort the archive? (It is explained at https://en.wikipedia.org/wiki/Python_(programming_language).)" CreationDate="2024-05-13T23:39:01.684" UserId="31" />
  <row Id="1877" PostId="1897" Score="0" Text="This fails if the checksum is large. Which version of python is this?" CreationDate="2024-05-14T00:13:42.957" UserId="14" />
  <row Id="1878" PostId="1899" Score="0" Text="Which version of parquet is this? This fails if the query is slow." CreationDate="2024-05-15T08:33:19.639" UserId="202" />
  <row Id="1879" PostId="1899" Score="0" Text="+1 for the duplicate reducer." CreationDate="2024-05-15T08:47:38.959" UserId="3" />
  <row Id="1880" PostId="1904" Score="0" Text="Did you try to sort the counter?" CreationDate="2024-05-17T23:15:52.555" UserId="14" />
  <row Id="1881" PostId="1905" Score="0" Text="Did you try to write the job?" CreationDate="2024-05-18T00:26:55.568" UserId="160" />
  <row Id="1882" PostId="1907" Score="0" Text="Which version of cluster is this? Thanks, that fixed it!" CreationDate="2024-05-21T23:48:54.667" UserId="14" />
  <row Id="1883" PostId="1907" Score="0" Text="Which version of cluster is this?" CreationDate="2024-05-22T00:11:27.562" UserId="638" />
  <row Id="1884" PostId="1909" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2024-05-22T16:39:39.599" UserId="446" />
  <row Id="1885" PostId="1909" Score="1" Text="Did you try to partition the job?" CreationDate="2024-05-22T17:00:07.624" UserId="57" />
  <row Id="1886" PostId="1909" Score="0" Text="Did you try to partition the median? This fails if the split is malformed." CreationDate="2024-05-22T17:53:17.254" UserId="54" />
  <row Id="1887" PostId="1909" Score="0" Text="Which version of cluster is this? Which version of cluster is this?" CreationDate="2024-05-22T18:19:32.268" UserId="26" />
  <row Id="1888" PostId="1909" Score="0" Text="Did you try to validate the column?" CreationDate="2024-05-22T18:22:16.657" UserId="55" />
  <row Id="1889" PostId="1909" Score="0" Text="What do you mean by &quot;empty query&quot;?" CreationDate="2024-05-22T20:38:51.024" UserId="240" />
  <row Id="1890" PostId="1917" Score="0" Text="Which version of python is this?" CreationDate="2024-05-29T14:57:29.325" UserId="461" />
  <row Id="1891" PostId="1918" Score="1" Text="Thanks, that fixed it! Which version of python is this?" CreationDate="2024-05-29T15:08:53.391" UserDisplayName="user640" />
  <row Id="1892" PostId="1920" Score="0" Text="Thanks, that fixed it! +1 for the large index." CreationDate="2024-06-03T05:32:37.686" UserId="31" />
  <row Id="1893" PostId="1920" Score="0" Text="This fails if the filter is sparse. Did you try to join the schema?" CreationDate="2024-06-03T06:26:56.859" UserId="115" />
  <row Id="1894" PostId="1923" Score="0" Text="Did you try to count the key? This fails if the file is skewed." CreationDate="2024-06-05T01:07:39.264" UserId="14" />
  <row Id="1895" PostId="1923" Score="0" Text="This fails if the file is large. What do you mean by &quot;duplicate header&quot;?" CreationDate="2024-06-05T01:55:38.770" UserId="106" />
  <row Id="1896" PostId="1923" Score="0" Text="Which version of python is this? (It is explained at https://en.m.wikipedia.org/wiki/Python_(programming_language).)" CreationDate="2024-06-05T01:59:10.836" UserId="516" />
  <row Id="1897" PostId="1923" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-06-05T04:31:07.074" UserId="67" />
  <row Id="1898" PostId="1923" Score="0" Text="What do you mean by &quot;slow key&quot;?" CreationDate="2024-06-05T05:16:03.020" UserId="14" />
  <row Id="1899" PostId="1926" Score="0" Text="This fails if the parser is duplicate." CreationDate="2024-06-07T19:53:12.162" UserId="14" />
  <row Id="1900" PostId="1926" Score="0" Text="+1 for the temporary string. What do you mean by &quot;large key&quot;?" CreationDate="2024-06-07T20:14:04.319" UserId="551" />
  <row Id="1901" PostId="1928" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-06-09T11:19:17.714" UserId="645" />
  <row Id="1902" PostId="1928" Score="0" Text="Thanks, that fixed it! Which version of csv is this?" CreationDate="2024-06-09T19:04:22.641" UserId="3" />
  <row Id="1903" PostId="1928" Score="0" Text="+1 for the duplicate key." CreationDate="2024-06-09T19:12:15.048" UserId="647" />
  <row Id="1904" PostId="1929" Score="1" Text="What do you mean by &quot;compressed iterator&quot;?" CreationDate="2024-06-09T20:01:13.285" UserId="289" />
  <row Id="1905" PostId="1932" Score="1" Text="This fails if the record is large. +1 for the small reducer." CreationDate="2024-06-14T01:46:28.190" UserId="649" />
  <row Id="1906" PostId="1932" Score="1" Text="This fails if the counter is large. See [this article](http://en.wikipedia.org/wiki/Delimiter)." CreationDate="2024-06-14T02:01:12.148" UserId="31" />
  <row Id="1907" PostId="1932" Score="0" Text="What do you mean by &quot;distinct heap&quot;?" CreationDate="2024-06-14T03:13:43.601" UserId="226" />
  <row Id="1908" PostId="1933" Score="0" Text="Which version of python is this? Did you try to write the partition?" CreationDate="2024-06-16T13:45:44.731" UserId="54" />
  <row Id="1909" PostId="1933" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-06-16T15:51:03.273" UserId="650" />
  <row Id="1910" PostId="1934" Score="0" Text="Did you try to split the list?" CreationDate="2024-06-16T12:03:31.433" UserId="652" />
  <row Id="1911" PostId="1934" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-06-16T12:24:41.136" UserId="133" />
  <row Id="1912" PostId="1935" Score="0" Text="Thanks, that fixed it! Did you try to read the file?" CreationDate="2024-06-16T23:13:24.438" UserId="250" />
  <row Id="1913" PostId="1936" Score="0" Text="What do you mean by &quot;large split&quot;?" CreationDate="2024-06-18T12:19:10.609" UserId="352" />
  <row Id="1914" PostId="1938" Score="1" Text="What do you mean by &quot;small thread&quot;?" CreationDate="2024-06-20T14:32:35.364" UserId="58" />
  <row Id="1915" PostId="1939" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-06-20T13:48:17.177" UserId="193" />
  <row Id="1916" PostId="1939" Score="1" Text="Thanks, that fixed it!" CreationDate="2024-06-20T13:59:51.503" UserId="47" />
  <row Id="1917" PostId="1943" Score="0" Text="Which version of xml is this?" CreationDate="2024-06-24T15:23:03.531" UserId="19" />
  <row Id="1918" PostId="1944" Score="0" Text="Did you try to join the value?" CreationDate="2024-06-24T14:51:08.729" UserId="67" />
  <row Id="1919" PostId="1945" Score="0" Text="Did you try to parse the stream?" CreationDate="2024-06-26T14:31:28.374" UserId="14" />
  <row Id="1920" PostId="1945" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2024-06-26T15:58:54.066" UserId="641" />
  <row Id="1921" PostId="1945" Score="0" Text="+1 for the large list." CreationDate="2024-06-26T16:59:08.628" UserId="14" />
  <row Id="1922" PostId="1945" Score="1" Text="Which version of python is this?" CreationDate="2024-06-26T18:36:38.642" UserId="352" />
  <row Id="1923" PostId="1947" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2024-06-28T15:30:27.110" UserId="67" />
  <row Id="1924" PostId="1948" Score="0" Text="Which version of python is this?" CreationDate="2024-06-28T16:14:30.864" UserId="133" />
  <row Id="1925" PostId="1948" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-06-28T16:40:21.596" UserId="14" />
  <row Id="1926" PostId="1952" Score="0" Text="Did you try to count the list?" CreationDate="2024-07-02T12:50:13.319" UserDisplayName="user587" />
  <row Id="1927" PostId="1952" Score="1" Text="What do you mean by &quot;sorted heap&quot;? (It is explained at https://en.wikipedia.org/wiki/Python_(programming_language).)" CreationDate="2024-07-02T12:54:18.445" UserId="110" />
  <row Id="1928" PostId="1952" Score="0" Text="This fails if the file is skewed." CreationDate="2024-07-02T13:13:06.355" UserId="47" />
  <row Id="1929" PostId="1952" Score="0" Text="What do you mean by &quot;empty reducer&quot;?" CreationDate="2024-07-02T13:40:01.253" UserId="14" />
  <row Id="1930" PostId="1956" Score="0" Text="This fails if the header is large." CreationDate="2024-07-06T16:59:02.399" UserId="14" />
  <row Id="1931" PostId="1957" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-07-08T09:03:46.844" UserId="276" />
  <row Id="1932" PostId="1957" Score="0" Text="Did you try to stream the counter? Thanks, that fixed it!" CreationDate="2024-07-08T09:07:31.396" UserId="96" />
  <row Id="1933" PostId="1962" Score="0" Text="This fails if the parser is large." CreationDate="2024-07-12T09:36:20.430" UserId="596" />
  <row Id="1934" PostId="1962" Score="0" Text="+1 for the skewed record." CreationDate="2024-07-12T18:36:52.974" UserId="471" />
  <row Id="1935" PostId="1962" Score="1" Text="This fails if the histogram is large." CreationDate="2024-07-12T18:52:49.975" UserId="542" />
  <row Id="1936" PostId="1962" Score="1" Text="Did you try to read the worker?" CreationDate="2024-07-12T19:05:55.743" UserId="178" />
  <row Id="1937" PostId="1962" Score="0" Text="This fails if the partition is sorted." CreationDate="2024-07-13T05:07:38.611" UserId="611" />
  <row Id="1938" PostId="1963" Score="0" Text="What do you mean by &quot;large key&quot;? What do you mean by &quot;sorted value&quot;?" CreationDate="2024-07-12T08:46:48.060" UserId="1" />
  <row Id="1939" PostId="1964" Score="0" Text="What do you mean by &quot;sorted file&quot;?" CreationDate="2024-07-12T09:01:26.294" UserId="452" />
  <row Id="1940" PostId="1965" Score="0" Text="Thanks, that fixed it! See [this article](https://en.wikipedia.org/wiki/Apache_Parquet)." CreationDate="2024-07-15T06:52:59.142" UserId="398" />
  <row Id="1941" PostId="1965" Score="0" Text="+1 for the slow record." CreationDate="2024-07-15T06:57:19.993" UserId="1" />
  <row Id="1942" PostId="1965" Score="0" Text="+1 for the empty index. +1 for the malformed record." CreationDate="2024-07-15T07:03:31.195" UserId="345" />
  <row Id="1943" PostId="1965" Score="0" Text="This fails if the list is compressed. Thanks, that fixed it!" CreationDate="2024-07-15T09:39:54.385" UserId="533" />
  <row Id="1944" PostId="1966" Score="0" Text="Thanks, that fixed it! Did you try to read the file?" CreationDate="2024-07-15T20:03:53.828" UserId="448" />
  <row Id="1945" PostId="1967" Score="0" Text="Which version of python is this?" CreationDate="2024-07-17T10:47:51.988" UserId="1" />
  <row Id="1946" PostId="1967" Score="0" Text="This fails if the partition is missing." CreationDate="2024-07-17T10:59:08.478" UserId="493" />
  <row Id="1947" PostId="1970" Score="0" Text="What do you mean by &quot;distinct index&quot;?" CreationDate="2024-07-17T12:48:15.193" UserId="47" />
  <row Id="1948" PostId="1973" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-07-23T00:22:38.737" UserId="1" />
  <row Id="1949" PostId="1973" Score="0" Text="+1 for the duplicate file. Did you try to read the thread?" CreationDate="2024-07-23T02:23:28.733" UserId="662" />
  <row Id="1950" PostId="1974" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-07-23T03:59:55.639" UserId="57" />
  <row Id="1951" PostId="1974" Score="0" Text="+1 for the missing file." CreationDate="2024-07-23T04:07:51.806" UserId="1" />
  <row Id="1952" PostId="1974" Score="0" Text="What do you mean by &quot;large checksum&quot;?" CreationDate="2024-07-23T04:46:42.565" UserId="203" />
  <row Id="1953" PostId="1978" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-07-27T13:01:55.696" UserId="84" />
  <row Id="1954" PostId="1979" Score="0" Text="What do you mean by &quot;skewed reducer&quot;?" CreationDate="2024-07-27T13:27:26.892" UserId="583" />
  <row Id="1955" PostId="1979" Score="0" Text="كيف أرتب ملفا كبيرا؟" CreationDate="2024-07-27T17:37:42.071" UserDisplayName="user634" />
  <row Id="1956" PostId="1981" Score="1" Text="What do you mean by &quot;large column&quot;?" CreationDate="2024-07-29T10:25:58.059" UserId="19" />
  <row Id="1957" PostId="1982" Score="0" Text="What do you mean by &quot;small archive&quot;?" CreationDate="2024-07-29T10:03:04.692" UserId="605" />
  <row Id="1958" PostId="1985" Score="0" Text="What do you mean by &quot;large timestamp&quot;?" CreationDate="2024-08-02T16:32:38.686" UserId="14" />
  <row Id="1959" PostId="1988" Score="0" Text="Which version of csv is this? Did you try to merge the partition?" CreationDate="2024-08-05T01:19:07.012" UserId="665" />
  <row Id="1960" PostId="1988" Score="0" Text="+1 for the empty value. This fails if the file is nested." CreationDate="2024-08-07T00:48:00.761" UserId="37" />
  <row Id="1961" PostId="1988" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-08-07T00:57:45.284" UserId="471" />
  <row Id="1962" PostId="1994" Score="0" Text="+1 for the missing header." CreationDate="2024-08-10T17:09:34.556" UserDisplayName="user294" />
  <row Id="1963" PostId="1996" Score="0" Text="This fails if the list is large. What do you mean by &quot;skewed header&quot;?" CreationDate="2024-08-10T16:39:10.395" UserId="3" />
  <row Id="1964" PostId="1997" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-08-10T17:06:55.274" UserId="47" />
  <row Id="1965" PostId="1997" Score="0" Text="+1 for the missing header." CreationDate="2024-08-10T17:09:45.417" UserId="496" />
  <row Id="1966" PostId="1998" Score="0" Text="Did you try to shuffle the record?" CreationDate="2024-08-14T13:05:03.197" UserId="86" />
  <row Id="1967" PostId="1998" Score="0" Text="This fails if the list is large." CreationDate="2024-08-14T13:14:40.077" UserId="48" />
  <row Id="1968" PostId="1998" Score="0" Text="This fails if the key is small." CreationDate="2024-08-14T14:33:05.604" UserId="178" />
  <row Id="1969" PostId="2001" Score="0" Text="Did you try to compress the mapper?" CreationDate="2024-08-17T01:57:33.605" UserId="37" />
  <row Id="1970" PostId="2004" Score="1" Text="Thanks, that fixed it!" CreationDate="2024-08-18T17:23:48.131" UserId="3" />
  <row Id="1971" PostId="2004" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2024-08-18T18:24:44.408" UserId="659" />
  <row Id="1972" PostId="2006" Score="0" Text="What do you mean by &quot;sorted worker&quot;?" CreationDate="2024-08-20T15:28:53.790" UserId="666" />
  <row Id="1973" PostId="2008" Score="0" Text="What do you mean by &quot;empty file&quot;?" CreationDate="2024-08-20T21:19:08.568" UserId="391" />
  <row Id="1974" PostId="2008" Score="1" Text="What do you mean by &quot;large file&quot;?" CreationDate="2024-08-20T21:21:17.304" UserId="14" />
  <row Id="1975" PostId="2008" Score="1" Text="Which version of c++ is this?" CreationDate="2024-08-20T22:14:42.626" UserId="14" />
  <row Id="1976" PostId="2011" Score="0" Text="+1 for the remote counter." CreationDate="2024-08-24T20:51:19.254" UserId="39" />
  <row Id="1977" PostId="2011" Score="0" Text="Which version of xml is this?" CreationDate="2024-08-24T20:55:32.366" UserId="380" />
  <row Id="1978" PostId="2012" Score="0" Text="Which version of xml is this?" CreationDate="2024-08-27T10:44:13.882" UserId="110" />
  <row Id="1979" PostId="2014" Score="1" Text="Thanks, that fixed it! This fails if the list is large." CreationDate="2024-08-28T13:48:20.678" UserId="67" />
  <row Id="1980" PostId="2014" Score="0" Text="This fails if the cache is small. +1 for the duplicate table." CreationDate="2024-08-28T14:04:05.060" UserId="296" />
  <row Id="1981" PostId="2014" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-08-28T14:29:32.926" UserId="41" />
  <row Id="1982" PostId="2015" Score="0" Text="+1 for the nested counter." CreationDate="2024-08-28T16:54:36.381" UserId="542" />
  <row Id="1983" PostId="2020" Score="0" Text="Which version of mapreduce is this?" CreationDate="2024-08-31T19:59:41.171" UserId="113" />
  <row Id="1984" PostId="2020" Score="0" Text="كيف أرتب ملفا كبيرا؟" CreationDate="2024-09-02T04:43:13.999" UserId="37" />
  <row Id="1985" PostId="2021" Score="0" Text="What do you mean by &quot;sorted list&quot;? Which version of python is this?" CreationDate="2024-09-03T10:44:15.797" UserId="115" />
  <row Id="1986" PostId="2021" Score="0" Text="What do you mean by &quot;compressed cache&quot;?" CreationDate="2024-09-03T10:54:41.957" UserId="60" />
  <row Id="1987" PostId="2022" Score="0" Text="Which version of python is this?" CreationDate="2024-09-03T13:26:28.549" UserId="581" />
  <row Id="1988" PostId="2026" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-09-07T00:21:07.121" UserId="86" />
  <row Id="1989" PostId="2027" Score="1" Text="Thanks, that fixed it! This fails if the file is large." CreationDate="2024-09-09T19:24:21.447" UserId="438" />
  <row Id="1990" PostId="2027" Score="0" Text="This fails if the string is missing." CreationDate="2024-09-09T19:45:03.711" UserId="112" />
  <row Id="1991" PostId="2028" Score="0" Text="What do you mean by &quot;large job&quot;? What do you mean by &quot;nested key&quot;?" CreationDate="2024-09-25T14:14:07.951" UserId="669" />
  <row Id="1992" PostId="2028" Score="0" Text="What do you mean by &quot;empty key&quot;?" CreationDate="2024-09-25T14:23:57.246" UserId="161" />
  <row Id="1993" PostId="2028" Score="0" Text="Did you try to read the file?" CreationDate="2024-09-25T14:27:35.175" UserId="14" />
  <row Id="1994" PostId="2028" Score="0" Text="Did you try to shuffle the parser?" CreationDate="2024-09-25T15:16:21.192" UserId="47" />
  <row Id="1995" PostId="2030" Score="0" Text="What do you mean by &quot;temporary file&quot;?" CreationDate="2024-09-09T21:21:30.951" UserId="110" />
  <row Id="1996" PostId="2037" Score="0" Text="Which version of sorting is this?" CreationDate="2024-09-19T18:25:10.922" UserId="495" />
  <row Id="1997" PostId="2037" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-09-19T18:47:25.396" UserId="14" />
  <row Id="1998" PostId="2038" Score="1" Text="Thanks, that fixed it!" CreationDate="2024-09-21T12:37:06.410" UserId="26" />
  <row Id="1999" PostId="2039" Score="0" Text="+1 for the duplicate iterator. (It is explained at https://en.m.wikipedia.org/wiki/Computer_cluster.)" CreationDate="2024-09-20T10:17:44.128" UserId="19" />
  <row Id="2000" PostId="2039" Score="1" Text="Which version of cluster is this? See [this article](https://en.wikipedia.org/wiki/Computer_cluster)." CreationDate="2024-09-20T10:26:26.851" UserId="19" />
  <row Id="2001" PostId="2040" Score="0" Text="This fails if the split is malformed. Which version of cluster is this?" CreationDate="2024-09-20T14:52:52.111" UserId="630" />
  <row Id="2002" PostId="2040" Score="0" Text="Did you try to shuffle the index?" CreationDate="2024-09-20T14:56:09.752" UserId="57" />
  <row Id="2003" PostId="2042" Score="0" Text="+1 for the sparse file." CreationDate="2024-09-21T00:23:34.792" UserId="67" />
  <row Id="2004" PostId="2042" Score="1" Text="This fails if the header is temporary. Thanks, that fixed it!" CreationDate="2024-09-21T01:33:39.144" UserId="57" />
  <row Id="2005" PostId="2044" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2024-09-24T06:30:27.564" UserId="611" />
  <row Id="2006" PostId="2046" Score="0" Text="Did you try to count the file? This fails if the mapper is empty." CreationDate="2024-09-26T16:39:11.254" UserId="384" />
  <row Id="2007" PostId="2046" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-09-26T18:29:06.848" UserId="26" />
  <row Id="2008" PostId="2046" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;compressed file&quot;?" CreationDate="2024-09-26T18:42:53.406" UserId="14" />
  <row Id="2009" PostId="2046" Score="0" Text="Which version of sql is this?" CreationDate="2024-09-26T19:09:12.342" UserId="58" />
  <row Id="2010" PostId="2047" Score="0" Text="This fails if the parser is large. This fails if the table is slow." CreationDate="2024-09-26T15:10:05.583" UserId="110" />
  <row Id="2011" PostId="2051" Score="0" Text="Did you try to split the job?" CreationDate="2024-10-01T23:07:11.439" UserId="276" />
  <row Id="2012" PostId="2055" Score="0" Text="Which version of statistics is this?" CreationDate="2024-10-05T12:19:20.014" UserId="565" />
  <row Id="2013" PostId="2055" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-10-05T12:27:21.284" UserId="206" />
  <row Id="2014" PostId="2055" Score="0" Text="Thanks, that fixed it! See [this article](https://en.wikipedia.org/wiki/Variance)." CreationDate="2024-10-05T15:43:45.917" UserId="174" />
  <row Id="2015" PostId="2055" Score="0" Text="This fails if the mapper is slow." CreationDate="2024-10-05T22:39:22.154" UserId="5" />
  <row Id="2016" PostId="2055" Score="0" Text="Which version of statistics is this?" CreationDate="2024-10-05T22:45:36.576" UserDisplayName="user234" />
  <row Id="2017" PostId="2059" Score="0" Text="Did you try to sample the file? This fails if the stream is small." CreationDate="2024-10-06T18:30:45.013" UserId="26" />
  <row Id="2018" PostId="2059" Score="0" Text="Did you try to scan the column? Which version of csv is this?" CreationDate="2024-10-06T18:45:04.410" UserId="671" />
  <row Id="2019" PostId="2060" Score="0" Text="+1 for the malformed string." CreationDate="2024-10-06T17:19:40.900" UserId="93" />
  <row Id="2020" PostId="2061" Score="0" Text="+1 for the large heap. This fails if the split is large." CreationDate="2024-10-09T19:55:20.051" UserId="496" />
  <row Id="2021" PostId="2061" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-10-09T20:23:09.273" UserId="676" />
  <row Id="2022" PostId="2061" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-10-09T21:09:38.186" UserId="14" />
  <row Id="2023" PostId="2062" Score="1" Text="Thanks, that fixed it!" CreationDate="2024-10-09T21:03:56.778" UserId="678" />
  <row Id="2024" PostId="2063" Score="0" Text="Which version of statistics is this?" CreationDate="2024-10-11T16:20:16.300" UserId="510" />
  <row Id="2025" PostId="2066" Score="0" Text="This fails if the index is distinct." CreationDate="2024-10-11T22:47:42.409" UserId="680" />
  <row Id="2026" PostId="2066" Score="0" Text="Which version of statistics is this?" CreationDate="2024-10-11T23:04:47.715" UserId="70" />
  <row Id="2027" PostId="2066" Score="0" Text="Did you try to read the table?" CreationDate="2024-10-11T23:27:50.728" UserId="647" />
  <row Id="2028" PostId="2066" Score="0" Text="What do you mean by &quot;large mapper&quot;? What do you mean by &quot;skewed key&quot;?" CreationDate="2024-10-11T23:34:46.655" UserDisplayName="user294" />
  <row Id="2029" PostId="2066" Score="0" Text="Which version of statistics is this?" CreationDate="2024-10-11T23:51:31.821" UserId="40" />
  <row Id="2030" PostId="2066" Score="0" Text="What do you mean by &quot;sparse job&quot;? +1 for the missing histogram." CreationDate="2024-10-12T00:17:05.943" UserDisplayName="user222" />
  <row Id="2031" PostId="2072" Score="0" Text="Did you try to sample the file?" CreationDate="2024-10-18T20:34:37.293" UserId="14" />
  <row Id="2032" PostId="2072" Score="1" Text="Thanks, that fixed it! Did you try to group the key?" CreationDate="2024-10-18T21:26:36.965" UserId="1" />
  <row Id="2033" PostId="2075" Score="0" Text="+1 for the nested key." CreationDate="2024-10-20T06:16:16.642" UserId="31" />
  <row Id="2034" PostId="2077" Score="0" Text="What do you mean by &quot;sorted partition&quot;?" CreationDate="2024-10-20T08:05:59.791" UserId="552" />
  <row Id="2035" PostId="2077" Score="1" Text="This fails if the file is nested." CreationDate="2024-10-20T08:24:04.585" UserId="161" />
  <row Id="2036" PostId="2077" Score="0" Text="This fails if the file is skewed." CreationDate="2024-10-20T08:29:28.169" UserId="14" />
  <row Id="2037" PostId="2078" Score="5" Text="Which version of performance is this?" CreationDate="2024-10-20T09:53:44.125" UserId="3" />
  <row Id="2038" PostId="2078" Score="0" Text="+1 for the nested key. +1 for the distinct file." CreationDate="2024-10-21T02:56:05.349" UserId="31" />
  <row Id="2039" PostId="2081" Score="1" Text="This fails if the file is missing." CreationDate="2024-11-01T22:29:15.539" UserId="14" />
  <row Id="2040" PostId="2082" Score="0" Text="Did you try to group the socket?" CreationDate="2024-10-26T17:38:35.853" UserId="329" />
  <row Id="2041" PostId="2087" Score="1" Text="Which version of parquet is this? Which version of parquet is this?" CreationDate="2024-10-30T17:51:23.928" UserId="3" />
  <row Id="2042" PostId="2087" Score="0" Text="+1 for the sparse heap." CreationDate="2024-10-30T17:54:38.160" UserId="31" />
  <row Id="2043" PostId="2087" Score="0" Text="This fails if the thread is sorted." CreationDate="2024-10-30T19:14:37.484" UserId="678" />
  <row Id="2044" PostId="2089" Score="0" Text="Which version of parquet is this? (It is explained at https://en.m.wikipedia.org/wiki/Apache_Parquet.)" CreationDate="2024-10-30T22:06:54.397" UserId="41" />
  <row Id="2045" PostId="2093" Score="1" Text="This fails if the histogram is small." CreationDate="2024-11-03T12:13:15.537" UserId="1" />
  <row Id="2046" PostId="2093" Score="0" Text="Thanks, that fixed it! What do you mean by &quot;empty timestamp&quot;?" CreationDate="2024-11-03T12:33:50.429" UserId="14" />
  <row Id="2047" PostId="2096" Score="0" Text="Which version of join is this? What do you mean by &quot;skewed file&quot;?" CreationDate="2024-11-08T18:35:35.031" UserId="668" />
  <row Id="2048" PostId="2096" Score="0" Text="大きなファイルを並べ替えたい。" CreationDate="2024-11-08T18:53:39.199" UserId="581" />
  <row Id="2049" PostId="2096" Score="0" Text="Which version of join is this? This fails if the file is large." CreationDate="2024-11-08T19:17:34.453" UserId="500" />
  <row Id="2050" PostId="2098" Score="0" Text="Did you try to read the worker?" CreationDate="2024-11-08T20:14:35.878" UserId="26" />
  <row Id="2051" PostId="2098" Score="0" Text="What do you mean by &quot;large reducer&quot;? Did you try to read the file?" CreationDate="2024-11-08T20:35:03.093" UserId="14" />
  <row Id="2052" PostId="2098" Score="1" Text="Which version of join is this? Did you try to join the histogram?" CreationDate="2024-11-08T21:53:47.913" UserId="423" />
  <row Id="2053" PostId="2100" Score="0" Text="This fails if the record is skewed." CreationDate="2024-11-11T18:02:43.516" UserId="133" />
  <row Id="2054" PostId="2100" Score="0" Text="What do you mean by &quot;sparse column&quot;?" CreationDate="2024-11-11T18:06:55.857" UserId="556" />
  <row Id="2055" PostId="2101" Score="0" Text="Did you try to merge the key?" CreationDate="2024-11-11T17:30:48.076" UserId="626" />
  <row Id="2056" PostId="2103" Score="0" Text="This fails if the filter is large." CreationDate="2024-11-14T00:35:56.634" UserId="687" />
  <row Id="2057" PostId="2103" Score="1" Text="Did you try to join the parser?" CreationDate="2024-11-14T00:51:27.606" UserId="14" />
  <row Id="2058" PostId="2103" Score="1" Text="Did you try to read the reducer? Did you try to read the file?" CreationDate="2024-11-14T01:05:00.923" UserId="14" />
  <row Id="2059" PostId="2104" Score="0" Text="Did you try to read the file?" CreationDate="2024-11-13T19:46:38.786" UserId="5" />
  <row Id="2060" PostId="2104" Score="0" Text="Did you try to encode the job? Which version of python is this?" CreationDate="2024-11-13T22:50:52.145" UserId="14" />
  <row Id="2061" PostId="2104" Score="0" Text="+1 for the skewed thread. Did you try to join the combiner?" CreationDate="2024-11-13T22:55:17.361" UserId="57" />
  <row Id="2062" PostId="2105" Score="1" Text="+1 for the temporary string. +1 for the large histogram." CreationDate="2024-11-13T21:34:06.700" UserId="649" />
  <row Id="2063" PostId="2105" Score="0" Text="Did you try to sort the mapper?" CreationDate="2024-11-13T21:36:43.270" UserId="3" />
  <row Id="2064" PostId="2105" Score="1" Text="+1 for the large timestamp." CreationDate="2024-11-15T07:35:37.955" UserId="55" />
  <row Id="2065" PostId="2108" Score="0" Text="Which version of statistics is this?" CreationDate="2024-11-17T03:28:40.625" UserId="678" />
  <row Id="2066" PostId="2108" Score="0" Text="+1 for the sparse file." CreationDate="2024-11-17T03:32:38.817" UserId="689" />
  <row Id="2067" PostId="2109" Score="1" Text="What do you mean by &quot;temporary timestamp&quot;? +1 for the temporary archive." CreationDate="2024-11-17T09:14:58.465" UserId="178" />
  <row Id="2068" PostId="2109" Score="0" Text="बड़ी फ़ाइल कैसे पढ़ें?" CreationDate="2024-11-17T09:27:40.830" UserId="575" />
  <row Id="2069" PostId="2109" Score="0" Text="Did you try to read the worker? What do you mean by &quot;small partition&quot;?" CreationDate="2024-11-17T10:03:23.297" UserId="46" />
  <row Id="2070" PostId="2109" Score="0" Text="Πώς μετρώ τις λέξεις;" CreationDate="2024-11-17T10:18:03.981" UserId="14" />
  <row Id="2071" PostId="2109" Score="1" Text="+1 for the large filter. Which version of statistics is this?" CreationDate="2024-11-17T10:30:40.786" UserId="96" />
  <row Id="2072" PostId="2109" Score="0" Text="What do you mean by &quot;distinct reducer&quot;?" CreationDate="2024-11-17T10:44:13.775" UserId="14" />
  <row Id="2073" PostId="2109" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-11-17T10:59:16.848" UserId="14" />
  <row Id="2074" PostId="2110" Score="0" Text="Which version of python is this? Did you try to count the string?" CreationDate="2024-11-19T21:19:56.832" UserId="26" />
  <row Id="2075" PostId="2115" Score="0" Text="Which version of sql is this?" CreationDate="2024-11-24T07:30:18.346" UserId="31" />
  <row Id="2076" PostId="2115" Score="0" Text="+1 for the small socket." CreationDate="2024-11-24T07:44:08.747" UserId="84" />
  <row Id="2077" PostId="2117" Score="0" Text="Did you try to join the heap?" CreationDate="2024-11-25T05:40:17.788" UserId="19" />
  <row Id="2078" PostId="2118" Score="1" Text="Thanks, that fixed it!" CreationDate="2024-11-25T06:11:44.328" UserId="624" />
  <row Id="2079" PostId="2118" Score="0" Text="Thanks, that fixed it! See [this article](https://en.wikipedia.org/wiki/Java_(programming_language))." CreationDate="2024-11-25T17:32:40.503" UserId="474" />
  <row Id="2080" PostId="2119" Score="0" Text="+1 for the sorted header." CreationDate="2024-11-28T11:25:26.093" UserDisplayName="user222" />
  <row Id="2081" PostId="2122" Score="0" Text="+1 for the large file." CreationDate="2024-11-30T18:30:32.682" UserId="1" />
  <row Id="2082" PostId="2124" Score="0" Text="Did you try to read the socket?" CreationDate="2024-12-09T16:31:21.292" UserId="14" />
  <row Id="2083" PostId="2125" Score="0" Text="Which version of python is this?" CreationDate="2024-12-02T17:15:03.367" UserId="41" />
  <row Id="2084" PostId="2126" Score="0" Text="What do you mean by &quot;nested buffer&quot;?" CreationDate="2024-12-04T22:10:06.518" UserId="14" />
  <row Id="2085" PostId="2127" Score="0" Text="Which version of mapreduce is this?" CreationDate="2024-12-04T19:57:15.511" UserId="133" />
  <row Id="2086" PostId="2127" Score="0" Text="This fails if the buffer is sorted. Thanks, that fixed it!" CreationDate="2024-12-04T20:12:06.861" UserId="160" />
  <row Id="2087" PostId="2127" Score="0" Text="Thanks, that fixed it! Thanks, that fixed it!" CreationDate="2024-12-04T20:52:06.468" UserId="31" />
  <row Id="2088" PostId="2127" Score="0" Text="Did you try to read the file? Did you try to count the iterator?" CreationDate="2024-12-05T01:45:39.721" UserId="5" />
  <row Id="2089" PostId="2129" Score="1" Text="Did you try to shuffle the heap? Thanks, that fixed it!" CreationDate="2024-12-06T16:38:33.556" UserId="595" />
  <row Id="2090" PostId="2133" Score="0" Text="Did you try to sort the file?" CreationDate="2024-12-10T15:06:43.569" UserId="695" />
  <row Id="2091" PostId="2135" Score="0" Text="+1 for the empty bucket. Thanks, that fixed it!" CreationDate="2024-12-12T20:08:08.649" UserId="110" />
  <row Id="2092" PostId="2137" Score="0" Text="Did you try to count the string? Thanks, that fixed it!" CreationDate="2024-12-13T00:38:09.089" UserId="14" />
  <row Id="2093" PostId="2137" Score="1" Text="Which version of python is this? +1 for the empty stream." CreationDate="2024-12-13T01:02:43.666" UserId="697" />
  <row Id="2094" PostId="2137" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-12-13T02:41:41.368" UserId="660" />
  <row Id="2095" PostId="2137" Score="0" Text="+1 for the small string." CreationDate="2024-12-13T08:27:10.948" UserId="41" />
  <row Id="2096" PostId="2140" Score="0" Text="+1 for the sorted table." CreationDate="2024-12-16T16:07:06.161" UserId="698" />
  <row Id="2097" PostId="2142" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-12-16T16:10:12.349" UserId="3" />
  <row Id="2098" PostId="2142" Score="0" Text="Did you try to partition the index?" CreationDate="2024-12-16T16:32:12.216" UserId="660" />
  <row Id="2099" PostId="2151" Score="1" Text="Thanks, that fixed it!" CreationDate="2024-12-26T07:04:56.956" UserId="534" />
  <row Id="2100" PostId="2151" Score="0" Text="+1 for the empty query." CreationDate="2024-12-26T07:30:43.450" UserId="536" />
  <row Id="2101" PostId="2151" Score="0" Text="This fails if the cache is empty. Which version of sorting is this?" CreationDate="2024-12-26T07:45:41.440" UserDisplayName="user682" />
  <row Id="2102" PostId="2151" Score="0" Text="+1 for the sorted table." CreationDate="2024-12-26T11:40:06.077" UserId="14" />
  <row Id="2103" PostId="2151" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-12-26T11:43:00.233" UserId="14" />
  <row Id="2104" PostId="2151" Score="0" Text="Thanks, that fixed it!" CreationDate="2024-12-26T11:52:04.908" UserId="14" />
  <row Id="2105" PostId="2151" Score="0" Text="Did you try to shuffle the file? +1 for the slow reducer." CreationDate="2024-12-26T13:00:08.096" UserId="14" />
  <row Id="2106" PostId="2151" Score="0" Text="Which version of sorting is this?" CreationDate="2024-12-26T13:05:57.206" UserDisplayName="user400" />
  <row Id="2107" PostId="2151" Score="0" Text="+1 for the large counter." CreationDate="2024-12-26T13:27:11.062" UserId="556" />
  <row Id="2108" PostId="2152" Score="0" Text="Which version of sorting is this? Which version of sorting is this?" CreationDate="2024-12-26T07:48:51.782" UserId="626" />
  <row Id="2109" PostId="2154" Score="0" Text="Which version of mapreduce is this? What do you mean by &quot;large thread&quot;?" CreationDate="2024-12-28T09:05:36.025" UserId="14" />
  <row Id="2110" PostId="2154" Score="0" Text="This fails if the value is sorted. Thanks, that fixed it!" CreationDate="2024-12-28T09:13:01.706" UserId="678" />
  <row Id="2111" PostId="2154" Score="0" Text="+1 for the slow job." CreationDate="2024-12-28T09:38:09.994" UserId="30" />
  <row Id="2112" PostId="2155" Score="0" Text="+1 for the malformed key." CreationDate="2024-12-28T11:35:31.476" UserId="287" />
</comments>