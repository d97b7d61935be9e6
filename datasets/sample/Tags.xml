<?xml version="1.0" encoding="utf-8"?>
<tags>
  <row Id="1" TagName="python" Count="264" />
  <row Id="2" TagName="sql" Count="128" />
  <row Id="3" TagName="java" Count="95" />
  <row Id="4" TagName="mapreduce" Count="76" />
  <row Id="5" TagName="hadoop" Count="70" />
  <row Id="6" TagName="performance" Count="82" />
  <row Id="7" TagName="regex" Count="71" />
  <row Id="8" TagName="c#" Count="66" />
  <row Id="9" TagName="sorting" Count="55" />
  <row Id="10" TagName="join" Count="44" />
  <row Id="11" TagName="spark" Count="45" />
  <row Id="12" TagName="xml" Count="50" />
  <row Id="13" TagName="c++" Count="41" />
  <row Id="14" TagName="csv" Count="44" />
  <row Id="15" TagName="statistics" Count="55" />
  <row Id="16" TagName="hashing" Count="34" />
  <row Id="17" TagName="unicode" Count="43" />
  <row Id="18" TagName="memory" Count="44" />
  <row Id="19" TagName="json" Count="40" />
  <row Id="20" TagName="sampling" Count="39" />
  <row Id="21" TagName="parquet" Count="41" />
  <row Id="22" TagName="bloom-filter" Count="39" />
  <row Id="23" TagName="graphs" Count="35" />
  <row Id="24" TagName="cluster" Count="28" />
</tags>